//! One search for whatever a complaint quotes.

use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable, Text};

use super::ledger::{self, Movement, StakeRecord};
use crate::Services;
use crate::players::{self, Player, PlayerId};
use crate::storage::cached;
use crate::text::forms;
use crate::wallet::callbacks::TransactionId;
use crate::wallet::{StakeId, WalletError};

const MAX_PLAYERS: u32 = 25;
const MAX_SEATS: u32 = 25;
/// A seat's name has no index, so only this many of the newest are searched.
const SEATS_SEARCHED: u32 = 200_000;

/// Someone who sat at a Monopoly table under a name of their choosing.
#[derive(Debug)]
pub struct SeatMatch {
    pub name: String,
    pub room: String,
    /// `None` at a free table, whose seats belong to no account.
    pub player_id: Option<String>,
    pub at: Timestamp,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Round,
    Transaction,
    Period,
    Room,
}

/// Reads an id as the console and the pages write it, such as `round 5` or `Mines round #5`.
fn quoted_id(text: &str) -> Option<(Kind, &str)> {
    let mut words = text.rsplit([' ', '\u{a0}', '#', ':']).filter(|word| !word.is_empty());
    let id = words.next()?;
    let kind = match words.next()?.to_ascii_lowercase().as_str() {
        "round" | "bet" | "stake" => Kind::Round,
        "transaction" | "entry" => Kind::Transaction,
        "period" => Kind::Period,
        "room" | "table" => Kind::Room,
        _ => return None,
    };
    Some((kind, id))
}

fn seats(db: &mut SqliteConnection, text: &str) -> QueryResult<Vec<SeatMatch>> {
    let rows: Vec<(String, String, Option<String>, i64)> = cached!(
        "SELECT m.command ->> 'name', (SELECT code FROM monopoly_tables WHERE id = s.table_id),
                (SELECT external_id FROM stakes JOIN players p ON p.id = player_id WHERE stakes.id = s.stake_id), m.at
         FROM monopoly_seats s CROSS JOIN monopoly_moves m ON m.table_id = s.table_id AND m.number = s.joined_at_move
         WHERE s.id >= coalesce((SELECT id FROM monopoly_seats ORDER BY id DESC LIMIT 1 OFFSET ?2), 0)
           AND instr(fold(coalesce(m.command ->> 'name', '')), fold(?1))
         ORDER BY s.id DESC LIMIT ?3",
        text,
        SEATS_SEARCHED,
        MAX_SEATS
    )
    .returning::<(Text, Text, Nullable<Text>, BigInt)>()
    .load(db)?;
    let seat = |(name, room, player_id, at)| SeatMatch { name, room, player_id, at: Timestamp(at) };
    Ok(rows.into_iter().map(seat).collect())
}

#[derive(Debug, Default)]
pub struct Found {
    pub players: Vec<Player>,
    pub round: Option<StakeRecord>,
    pub period: Option<String>,
    pub room: Option<String>,
    pub transactions: Vec<Movement>,
    pub seats: Vec<SeatMatch>,
}

fn search(db: &mut SqliteConnection, text: &str) -> QueryResult<Found> {
    let number = |text: &str| text.trim_start_matches('#').parse::<i64>().ok();
    let id_of = |kind| quoted_id(text).filter(|&(named, _)| named == kind).map_or(text, |(_, id)| id);
    // Exact matches come first, and then the newest players whose id or name holds the text.
    let player_ids: Vec<i64> = cached!(
        "SELECT id FROM players
         WHERE id = ?2 OR uuid = lower(?1) OR instr(fold(external_id), fold(?1)) OR instr(fold(nickname), fold(?1))
         ORDER BY external_id = ?1 DESC, fold(nickname) = fold(?1) DESC, id IS ?2 DESC, id DESC LIMIT ?3",
        text,
        number(text),
        MAX_PLAYERS
    )
    .returning::<BigInt>()
    .load(db)?;
    let keys = serde_json::Value::from([forms(id_of(Kind::Transaction)), forms(text)].concat()).to_string();
    let transfer_ids: Vec<i64> = cached!(
        "SELECT id FROM transfers WHERE id = ?
         UNION SELECT transfer_id FROM cashier_orders WHERE source IN ('operator', 'console')
             AND key IN (SELECT value FROM json_each(?))",
        number(id_of(Kind::Transaction)),
        &keys
    )
    .returning::<BigInt>()
    .load(db)?;
    let period = cached!("SELECT period_id FROM color_periods WHERE period_id = ?", id_of(Kind::Period))
        .returning::<Text>();
    let room = cached!("SELECT code FROM monopoly_tables WHERE code = upper(?)", id_of(Kind::Room))
        .returning::<Text>();
    let round = match id_of(Kind::Round).parse::<TransactionId>() {
        Ok(id) => id.find_stake(db)?,
        Err(_) => number(id_of(Kind::Round)).map(StakeId),
    };
    Ok(Found {
        seats: if text.is_empty() { Vec::new() } else { seats(db, text)? },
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
