//! A round as its game tells it to staff. The host adds the money. No story has the secrets of a round that is open.

use croupier_ledger::StakeId;
use croupier_rules::time::Timestamp;

/// A named value, for people to read.
pub type Fact = (&'static str, String);

pub fn fact(name: &'static str, value: impl ToString) -> Fact {
    (name, value.to_string())
}

#[derive(Default)]
pub struct Story {
    /// The id of the shared round. `None` for a round of one stake.
    pub shared_id: Option<String>,
    pub is_open: bool,
    /// The outcome, in a few words.
    pub summary: String,
    /// The settings in force.
    pub settings: Vec<Fact>,
    pub seed_check: Option<SeedCheck>,
    /// For the game's own part of the console to draw.
    pub board: Option<serde_json::Value>,
    /// Those whose money is shown, each with its player's choice.
    pub stakes: Vec<(StakeId, Option<String>)>,
    /// How many stakes there are in all.
    pub stake_count: i64,
    /// Oldest first.
    pub events: Vec<(Timestamp, String)>,
}

pub struct SeedCheck {
    pub commitment: Option<String>,
    /// The seeds and whatever else the draw took, by the names that `/verify` uses. `None` while the round is open.
    pub inputs: Option<Vec<Fact>>,
    pub differences: Vec<String>,
}

impl Story {
    pub fn of_stake(stake: StakeId) -> Story {
        Story { stakes: vec![(stake, None)], stake_count: 1, ..Story::default() }
    }

    pub fn tell(&mut self, at: Timestamp, text: impl Into<String>) {
        self.events.push((at, text.into()));
    }
}
