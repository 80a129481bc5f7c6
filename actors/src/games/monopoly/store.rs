//! Tables and their moves in storage.

use std::time::Duration;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{Closure, Ending, GameTx, WalletError, cached, next_id, row, sql, stored_as};
use croupier_rules::fairness::ServerSeed;
use croupier_rules::money::{Denomination, Expectation, Money};
use croupier_rules::monopoly::{Event, Listing, Move, Payment, Rake, Stake, Step, Table, Terms};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::{GameCode, seats};

/// Codes are random, and a draw hits a used one once in 400 even with ten million tables stored.
const CODE_DRAWS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TableId(pub i64);

stored_as!(TableId = |id: i64| TableId(id));

row! {
    /// It holds the server seed, so it has no `Debug`.
    pub(super) struct TableRow {
        pub code: String,
        currency: Option<String>,
        decimals: Option<i64>,
        stake: Option<i64>,
        rake_hundredths: i64,
        turn_ms: i64,
        grace_ms: i64,
        lobby_grace_ms: Option<i64>,
        max_turns: i64,
        listing: Option<String>,
        server_seed: String,
        pub commitment: String,
        pub version: i64,
        pub ending: Option<String>,
        pub created_at: Timestamp,
        pub ended_at: Option<i64>,
    }
}

impl TableRow {
    pub fn read(db: &mut Db, id: TableId) -> QueryResult<TableRow> {
        cached!(
            "SELECT code, currency, decimals, stake, rake_hundredths, turn_ms, grace_ms, lobby_grace_ms,
                    max_turns, listing, server_seed, commitment, version, ending, created_at, ended_at
             FROM monopoly_tables WHERE id = ?",
            id.0
        )
        .get_result(db)
    }

    /// The table before its first move.
    pub fn empty_table(&self) -> QueryResult<Table> {
        let stake = match (&self.currency, self.decimals, self.stake) {
            (None, None, None) => None,
            (Some(currency), Some(decimals @ 0..=8), Some(amount)) if amount <= Money::MAX_LIMIT.0 => {
                let denomination =
                    Denomination { currency: currency.parse().map_err(corrupt)?, decimals: decimals as u8 };
                Some(Stake { denomination, amount: Money(amount) })
            }
            _ => return Err(corrupt("the stake is out of range")),
        };
        let span = |millis: i64| u64::try_from(millis).map(Duration::from_millis).map_err(corrupt);
        let terms = Terms {
            stake,
            rake: Rake::from_hundredths(self.rake_hundredths).map_err(corrupt)?,
            turn_time: span(self.turn_ms)?,
            grace: span(self.grace_ms)?,
            lobby_grace: self.lobby_grace_ms.map(span).transpose()?,
            max_turns: self.max_turns.try_into().map_err(corrupt)?,
            listing: [Listing::Public, Listing::Quick]
                .into_iter()
                .find(|&listing| listing_name(listing) == self.listing.as_deref())
                .unwrap_or(Listing::Unlisted),
        };
        Ok(Table::new(terms, ServerSeed::from_text(&self.server_seed), self.created_at))
    }
}

fn listing_name(listing: Listing) -> Option<&'static str> {
    match listing {
        Listing::Unlisted => None,
        Listing::Public => Some("public"),
        Listing::Quick => Some("quick"),
    }
}

pub(super) struct StoredMove {
    pub played: Move,
    pub die: Option<i64>,
}

stored_as!(
    StoredMove = |(at, command, die): (Timestamp, String, Option<i64>)| {
        StoredMove { played: Move { at, command: serde_json::from_str(&command)? }, die }
    }
);

pub(super) fn moves(db: &mut Db, id: TableId) -> QueryResult<Vec<StoredMove>> {
    cached!("SELECT at, command, die FROM monopoly_moves WHERE table_id = ? ORDER BY number", id.0).load(db)
}

/// A table as its stored moves leave it.
pub(super) struct Stored {
    pub table: Table,
    pub version: i64,
}

/// Fails with a `DeserializationError` if the rows do not make a legal game.
pub(super) fn load(db: &mut Db, id: TableId) -> QueryResult<Stored> {
    let (row, moves) = (TableRow::read(db, id)?, moves(db, id)?);
    let table =
        row.empty_table()?.replay(moves.iter().map(|stored| &stored.played), |_| {}).map_err(corrupt)?;
    if moves.len() as i64 != row.version || table.ending().is_some() != row.ended_at.is_some() {
        return Err(corrupt("the moves do not lead to the stored version"));
    }
    Ok(Stored { table, version: row.version })
}

pub(super) fn find(db: &mut Db, code: GameCode) -> QueryResult<Option<TableId>> {
    sql!("SELECT id FROM monopoly_tables WHERE code = ?", &code.to_string()).get_result(db).optional()
}

pub(super) fn open_tables(db: &mut Db) -> QueryResult<Vec<(TableId, GameCode)>> {
    sql!("SELECT id, code FROM monopoly_tables WHERE ended_at IS NULL ORDER BY id").load(db)
}

pub(super) fn open_and_listed(db: &mut Db) -> QueryResult<Vec<GameCode>> {
    sql!("SELECT code FROM monopoly_tables WHERE ended_at IS NULL AND listing IS NOT NULL ORDER BY id")
        .load(db)
}

pub(super) fn create(
    tx: &mut GameTx,
    terms: Terms,
    seed: &ServerSeed,
) -> Result<(TableId, GameCode), WalletError> {
    let denomination = terms.stake.map(|stake| stake.denomination);
    let millis = |span: Duration| (Timestamp(0) + span).0;
    let commitment = seed.commitment();
    for code in std::iter::repeat_with(GameCode::random).take(CODE_DRAWS) {
        let code_text = code.to_string();
        let inserted = cached!(
            concat!(
                "INSERT INTO monopoly_tables (id, code, currency, decimals, stake, rake_hundredths, turn_ms, grace_ms,
                                              max_turns, server_seed, commitment, version, created_at, temporary,
                                              lobby_grace_ms, listing)
                 VALUES (",
                next_id!("monopoly_tables"),
                ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?4 IS NULL, ?, ?) ON CONFLICT (code) DO NOTHING RETURNING id"
            ),
            &code_text,
            denomination.as_ref().map(|denomination| &denomination.currency),
            denomination.map(|denomination| denomination.decimals),
            terms.stake.map(|stake| stake.amount),
            u32::from(terms.rake.hundredths()),
            millis(terms.turn_time),
            millis(terms.grace),
            terms.max_turns,
            seed.reveal(),
            &commitment,
            tx.now(),
            terms.lobby_grace.map(millis),
            listing_name(terms.listing)
        )
        .load(tx.db())?;
        if let [id] = inserted[..] {
            return Ok((id, code));
        }
    }
    Err(WalletError::Busy)
}

/// Writes the move that follows `version`, with its payments.
pub(super) fn append(
    tx: &mut GameTx,
    id: TableId,
    version: i64,
    played: &Move,
    step: &Step,
) -> Result<(), WalletError> {
    let ending = step.table.ending().map(serde_json::to_string).transpose().map_err(corrupt)?;
    let command = serde_json::to_string(&played.command).map_err(corrupt)?;
    let advanced = cached!(
        "UPDATE monopoly_tables SET version = version + 1 WHERE id = ? AND version = ? AND ended_at IS NULL",
        id.0,
        version
    )
    .execute(tx.db())?;
    if advanced != 1 {
        return Err(WalletError::Stale);
    }
    cached!(
        "INSERT INTO monopoly_moves (table_id, number, at, command, die) VALUES (?, ?, ?, ?, ?)",
        id.0,
        version + 1,
        played.at,
        &command,
        step.die()
    )
    .execute(tx.db())?;
    let mut endings = Vec::new();
    for payment in &step.payments {
        let (player, ending, expected) = match payment {
            Payment::Refund { player } => (player, Ending::Refunded, None),
            Payment::Prize { player, amount } => {
                (player, Ending::Settled(*amount), Some(average_prize(step)))
            }
        };
        // A stake whose seat is missing holds up no other. The audit names it.
        endings.extend(seats::stake_of(tx.db(), id, player).optional()?.map(|stake| Closure {
            stake,
            ending,
            expected,
        }));
    }
    tx.close_all(&endings)?;
    for event in &step.events {
        if let Event::Disconnected { player, .. } = event
            && !step.table.has_seat(player)
        {
            seats::free(tx, id, player)?;
        }
    }
    if ending.is_some() {
        close(tx, id, ending, played.at)?;
        for player in step.table.seat_holders().filter(|player| step.table.has_forfeited(player)) {
            seats::mark_forfeited(tx, id, player)?;
        }
    }
    Ok(())
}

pub(super) fn close(tx: &mut GameTx, id: TableId, ending: Option<String>, at: Timestamp) -> QueryResult<()> {
    cached!(
        "UPDATE monopoly_seats SET is_over = 1, forfeited = 0 WHERE table_id = ? AND status = 'seated'",
        id.0
    )
    .execute(tx.db())?;
    cached!("UPDATE monopoly_tables SET ending = ?, ended_at = ? WHERE id = ?", ending.as_ref(), at, id.0)
        .execute(tx.db())
        .map(drop)
}

/// Every prize is paid in the step that ends the game.
fn average_prize(step: &Step) -> Expectation {
    let prize =
        |payment: &Payment| if let Payment::Prize { amount, .. } = payment { Some(amount.0) } else { None };
    let prizes: Vec<i64> = step.payments.iter().filter_map(prize).collect();
    Expectation::of(Money(prizes.iter().sum()), 1, prizes.len())
}
