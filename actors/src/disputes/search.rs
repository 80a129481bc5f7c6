//! One search for whatever a complaint quotes.

use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};

use super::ledger::{self, Movement, StakeRecord};
use crate::Services;
use crate::players::{self, Player, PlayerId};
use crate::storage::cached;
use crate::wallet::callbacks::TransactionId;
use crate::wallet::{StakeId, WalletError};

const MAX_PLAYERS: u32 = 25;

#[derive(Debug, Default)]
pub struct Found {
    pub players: Vec<Player>,
    pub round: Option<StakeRecord>,
    pub period: Option<String>,
    pub room: Option<String>,
    pub transactions: Vec<Movement>,
}

fn search(db: &mut SqliteConnection, text: &str) -> QueryResult<Found> {
    let number = text.trim_start_matches('#').parse::<i64>().ok();
    // Exact matches come first, and then the newest players whose id or name holds the text.
    let player_ids: Vec<i64> = cached!(
        "SELECT id FROM players
         WHERE id = ?2 OR uuid = lower(?1) OR instr(lower(external_id), lower(?1)) OR instr(lower(nickname), lower(?1))
         ORDER BY external_id = ?1 DESC, lower(nickname) = lower(?1) DESC, id IS ?2 DESC, id DESC LIMIT ?3",
        text,
        number,
        MAX_PLAYERS
    )
    .returning::<BigInt>()
    .load(db)?;
    let transfer_ids: Vec<i64> = cached!(
        "SELECT id FROM transfers WHERE id = ?
         UNION SELECT transfer_id FROM cashier_orders WHERE source IN ('operator', 'console') AND key = ?",
        number,
        text
    )
    .returning::<BigInt>()
    .load(db)?;
    let period = cached!("SELECT period_id FROM color_periods WHERE period_id = ?", text).returning::<Text>();
    let room = cached!("SELECT code FROM monopoly_tables WHERE code = upper(?)", text).returning::<Text>();
    let round = match text.parse::<TransactionId>() {
        Ok(id) => id.find_stake(db)?,
        Err(_) => number.map(StakeId),
    };
    Ok(Found {
        players: player_ids
            .into_iter()
            .map(|id| players::find(db, PlayerId(id)))
            .collect::<QueryResult<_>>()?,
        round: round.map_or(Ok(None), |id| ledger::stake(db, id).optional())?,
        period: period.get_result(db).optional()?,
        room: room.get_result(db).optional()?,
        transactions: transfer_ids
            .into_iter()
            .map(|id| ledger::movement(db, id))
            .collect::<QueryResult<_>>()?,
    })
}

impl Services {
    /// An empty `text` finds the newest players.
    pub async fn search(&self, text: String) -> Result<Found, WalletError> {
        self.readers().read(move |db| search(db, text.trim())).await
    }

    /// Those of `ids` that exist.
    pub async fn players(&self, ids: Vec<PlayerId>) -> Result<Vec<Player>, WalletError> {
        self.readers()
            .read(move |db| {
                ids.into_iter().filter_map(|id| players::find(db, id).optional().transpose()).collect()
            })
            .await
    }
}
