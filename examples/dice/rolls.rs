//! Seeds and rolls in storage.

use croupier_ledger::storage::Db;
use croupier_ledger::{GameTx, PlayerId, Stake, StakeId, StakeJob, WalletError, cached, row, sql};
use croupier_rules::fairness::{ClientSeed, ServerSeed};
use croupier_rules::money::{Expectation, Money};
use diesel::prelude::*;

use crate::rules;

/// The player's next seed, which is `fresh` if they have none.
pub fn next_seed(tx: &mut GameTx, player: PlayerId, fresh: &ServerSeed) -> Result<ServerSeed, WalletError> {
    sql!("INSERT OR IGNORE INTO dice_seeds VALUES (?, ?)", player, fresh.reveal()).execute(tx.db())?;
    let stored = sql!("SELECT server_seed FROM dice_seeds WHERE player_id = ?", player);
    Ok(ServerSeed::from_text(stored.get_result::<String>(tx.db())?))
}

/// The game's side of a stake. The stake, the roll, its payout and the next seed share one commit.
pub struct RollJob {
    pub player: PlayerId,
    pub under: u32,
    pub win: Money,
    pub client_seed: ClientSeed,
    pub server_seed: ServerSeed,
    pub next_seed: ServerSeed,
}

pub struct Rolled {
    pub id: StakeId,
    pub roll: u32,
    pub payout: Money,
    pub server_seed: ServerSeed,
    pub next_commitment: String,
}

impl StakeJob for RollJob {
    type Output = Rolled;
    type Error = WalletError;

    fn record(self, tx: &mut GameTx, stake: &Stake) -> Result<Rolled, WalletError> {
        let RollJob { player, under, win, client_seed, server_seed, next_seed } = self;
        let (seed, next, client_seed) = (server_seed.reveal(), next_seed.reveal(), client_seed.as_str());
        // It names the seed that it replaces, so that no seed is played twice.
        let replace = cached!(
            "UPDATE dice_seeds SET server_seed = ? WHERE player_id = ? AND server_seed = ?",
            next,
            player,
            seed
        );
        if replace.execute(tx.db())? != 1 {
            return Err(WalletError::Stale);
        }
        let roll = rules::roll(&server_seed, client_seed);
        cached!("INSERT INTO dice_rolls VALUES (?, ?, ?, ?, ?)", stake.id, under, seed, client_seed, roll)
            .execute(tx.db())?;
        let payout = if roll < under { win } else { Money::ZERO };
        tx.settle(stake.id, payout, Expectation::of(win, under as usize, 100))?;
        Ok(Rolled { id: stake.id, roll, payout, server_seed, next_commitment: next_seed.commitment() })
    }
}

row! {
    /// A roll beside its stake.
    pub struct StoredRoll {
        pub id: i64,
        pub under: i64,
        pub server_seed: String,
        pub client_seed: String,
        pub roll: i64,
        amount: Money,
        max_payout: Money,
        payout: Option<i64>,
        pub at: i64,
    }
}

impl StoredRoll {
    /// `ids` is a JSON array of stakes. Those of other games are passed over.
    pub fn load(db: &mut Db, ids: &str) -> QueryResult<Vec<StoredRoll>> {
        sql!(
            "SELECT id, under, server_seed, client_seed, roll, amount, max_payout, payout, opened_at
             FROM dice_rolls JOIN stakes_as_asked ON id = stake_id WHERE stake_id IN (SELECT value FROM json_each(?))",
            ids
        )
        .load(db)
    }

    /// What is wrong, if its seeds do not give its roll and its payout.
    pub fn difference(&self) -> Option<String> {
        // With a second version of the rules, this would choose by the stake's `rules_version`.
        let roll = rules::roll(&ServerSeed::from_text(&self.server_seed), &self.client_seed);
        let under = self.under.try_into().unwrap_or_default();
        let owed = if roll < under { rules::win(self.amount, under, self.max_payout).0 } else { 0 };
        ((self.roll, self.payout) != (roll.into(), Some(owed)))
            .then(|| format!("Dice roll {} replays as {roll}, paying {owed} minor units", self.id))
    }
}
