//! One search for whatever a complaint quotes.

use croupier_ledger::storage::Db;
use croupier_ledger::text::forms;
use croupier_ledger::{Player, PlayerId, StakeId, TransactionId, WalletError, sql};
use diesel::prelude::*;

use super::ledger::{self, Movement, StakeRecord};
use crate::Services;
use crate::kit::{Games, Matches};

const MAX_PLAYERS: u32 = 100;

/// Splits an id from the word before it, as the console and the pages write them: `round 5`, or `Round #5`.
fn last_two_words(text: &str) -> (String, &str) {
    let mut words = text.rsplit([' ', '\u{a0}', '#', ':']).filter(|word| !word.is_empty());
    let id = words.next().unwrap_or_default();
    (words.next().unwrap_or_default().to_ascii_lowercase(), id)
}

#[derive(Debug, Default)]
pub struct Found {
    pub players: Vec<Player>,
    /// The list of players has the rest.
    pub has_more_players: bool,
    pub round: Option<StakeRecord>,
    pub transactions: Vec<Movement>,
    /// By what each game calls its shared rounds.
    pub shared: Vec<(&'static str, Matches)>,
}

fn search(db: &mut Db, games: &Games, text: &str) -> QueryResult<Found> {
    let number = |text: &str| text.trim_start_matches('#').parse::<i64>().ok();
    let (word, id) = last_two_words(text);
    let id_after = |words: &[&str]| if words.contains(&&*word) { id } else { text };
    let (round_id, transaction_id) =
        (id_after(&["round", "bet", "stake"]), id_after(&["transaction", "entry"]));
    // Exact matches come first, and then the newest players whose id or name holds the text.
    let player_ids: Vec<PlayerId> = sql!(
        "SELECT id FROM players
         WHERE id = ?2 OR uuid = lower(?1) OR instr(fold(external_id), fold(?1)) OR instr(fold(nickname), fold(?1))
         ORDER BY external_id = ?1 DESC, fold(nickname) = fold(?1) DESC, id IS ?2 DESC, id DESC LIMIT ?3",
        text,
        number(text),
        MAX_PLAYERS + 1
    )
    .load(db)?;
    let keys = serde_json::Value::from([forms(transaction_id), forms(text)].concat()).to_string();
    let transfer_ids: Vec<i64> = sql!(
        "SELECT id FROM transfers WHERE id = ?
         UNION SELECT transfer_id FROM cashier_orders WHERE source IN ('operator', 'console')
             AND key IN (SELECT value FROM json_each(?))",
        number(transaction_id),
        &keys
    )
    .load(db)?;
    let mut shared = Vec::new();
    for game in games.iter() {
        if let Some(kind) = game.about().shared_round {
            shared.push((kind, if text.is_empty() { Matches::default() } else { game.find(db, text, id)? }));
        }
    }
    let round = match round_id.parse::<TransactionId>() {
        Ok(id) => id.find_stake(db)?,
        Err(_) => number(round_id).map(StakeId),
    };
    Ok(Found {
        shared,
        has_more_players: player_ids.len() > MAX_PLAYERS as usize,
        players: player_ids
            .into_iter()
            .take(MAX_PLAYERS as usize)
            .map(|id| Player::find(db, id))
            .collect::<QueryResult<_>>()?,
        round: round.map_or(Ok(None), |id| ledger::stake(db, id).optional())?,
        transactions: transfer_ids
            .into_iter()
            .map(|id| ledger::movement(db, id))
            .collect::<QueryResult<_>>()?,
    })
}

impl Services {
    /// An empty `text` finds the newest players.
    pub async fn search(&self, text: String) -> Result<Found, WalletError> {
        let games = self.games.clone();
        self.readers.read(move |db| search(db, &games, text.trim())).await
    }

    /// Those of `ids` that exist.
    pub async fn players(&self, ids: Vec<PlayerId>) -> Result<Vec<Player>, WalletError> {
        self.readers
            .read(move |db| {
                ids.into_iter().filter_map(|id| Player::find(db, id).optional().transpose()).collect()
            })
            .await
    }
}
