//! Which accounts keep meeting at staked tables, and what passes between them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use croupier_ledger::storage::Db;
use croupier_ledger::{row, sql};
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::store::{self, TableId};
use super::{GameCode, Monopoly, TableError};

const TABLES_PER_PIECE: u32 = 200;
/// It bounds a report's time and memory.
const MAX_TABLES: u32 = 100_000;

pub struct Pair {
    pub currency: Currency,
    /// Whoever lost on balance comes first.
    pub sides: [Side; 2],
    pub games: u32,
    /// Minor units that went from the first side to the second, less those that went back.
    pub net_flow: i128,
    pub last_game: GameCode,
}

pub struct Side {
    pub player_id: String,
    /// The games of this pair that the player gave up.
    pub forfeits: u32,
}

row! {
    struct Outcome {
        table: TableId,
        code: GameCode,
        currency: Currency,
        seat: String,
        player_id: String,
        /// The prize less the stake.
        net: i64,
        forfeited: Option<bool>,
    }
}

impl Monopoly {
    /// The pairs with at least `min_games` among those that `ended` then. Most forfeits come first, then most games.
    ///
    /// # Errors
    /// A read fails, or there are too many games.
    pub async fn pairs(&self, ended: Range<Timestamp>, min_games: u32) -> Result<Vec<Pair>, TableError> {
        let (mut pairs, mut after) = (Pairs::new(), (ended.start.0, 0));
        for _ in 0..=MAX_TABLES / TABLES_PER_PIECE {
            let (outcomes, last) = self.0.read_slowly(move |db| read_piece(db, after, ended.end)).await?;
            let Some(last) = last else { return Ok(ranked(pairs, min_games)) };
            for seats in outcomes.chunk_by(|one, other| one.table == other.table) {
                add_game(&mut pairs, seats);
            }
            after = last;
        }
        Err(TableError::TooManyGames)
    }
}

type Pairs = BTreeMap<(Currency, String, String), Pair>;
/// A table's end and id.
type Cursor = (i64, i64);

/// The settled seats of the next tables, each table's in the order of their players' ids.
fn read_piece(db: &mut Db, after: Cursor, before: Timestamp) -> QueryResult<(Vec<Outcome>, Option<Cursor>)> {
    let tables: Vec<Cursor> = sql!(
        "SELECT ended_at, id FROM monopoly_tables INDEXED BY monopoly_tables_staked
         WHERE stake IS NOT NULL AND (ended_at, id) > (?, ?) AND ended_at < ? ORDER BY ended_at, id LIMIT ?",
        after.0,
        after.1,
        before,
        TABLES_PER_PIECE
    )
    .load(db)?;
    let ids = format!("{:?}", tables.iter().map(|&(_, id)| id).collect::<Vec<_>>());
    let mut outcomes: Vec<Outcome> = sql!(
        "SELECT t.id, t.code, k.currency, s.player, p.external_id, k.payout - k.amount, s.forfeited
         FROM json_each(?) piece CROSS JOIN monopoly_tables t ON t.id = piece.value
         CROSS JOIN monopoly_seats s ON s.table_id = t.id CROSS JOIN stakes k ON k.id = s.stake_id
         CROSS JOIN players p ON p.id = k.player_id
         WHERE k.status = 'settled' ORDER BY piece.key, p.external_id",
        &ids
    )
    .load(db)?;
    for seats in outcomes.chunk_by_mut(|one, other| one.table == other.table) {
        // Older tables have their forfeits only in their moves.
        if seats[0].forfeited.is_none()
            && let Ok(store::Stored { table, .. }) = store::load(db, seats[0].table)
        {
            for outcome in seats {
                outcome.forfeited = outcome.seat.clone().try_into().ok().map(|id| table.has_forfeited(&id));
            }
        }
    }
    Ok((outcomes, tables.last().copied()))
}

/// Each winner's gain is put down to the losers in proportion to their losses.
fn add_game(pairs: &mut Pairs, seats: &[Outcome]) {
    let loss = |seat: &Outcome| i128::from(-seat.net).max(0);
    let losses: i128 = seats.iter().map(loss).sum();
    let flow = |from, to: &Outcome| (loss(from) * i128::from(to.net).max(0)).checked_div(losses).unwrap_or(0);
    for (index, first) in seats.iter().enumerate() {
        let Outcome { currency, code, .. } = *first;
        for second in &seats[index + 1..] {
            let key = (currency, first.player_id.clone(), second.player_id.clone());
            let pair = pairs.entry(key).or_insert_with(|| {
                let sides =
                    [first, second].map(|seat| Side { player_id: seat.player_id.clone(), forfeits: 0 });
                Pair { currency, sides, games: 0, net_flow: 0, last_game: code }
            });
            pair.games += 1;
            pair.net_flow += flow(first, second) - flow(second, first);
            pair.last_game = code;
            for (side, seat) in pair.sides.iter_mut().zip([first, second]) {
                side.forfeits += u32::from(seat.forfeited == Some(true));
            }
        }
    }
}

fn ranked(pairs: Pairs, min_games: u32) -> Vec<Pair> {
    let mut pairs: Vec<Pair> = pairs.into_values().filter(|pair| pair.games >= min_games).collect();
    for pair in pairs.iter_mut().filter(|pair| pair.net_flow < 0) {
        pair.sides.reverse();
        pair.net_flow = -pair.net_flow;
    }
    pairs.sort_by_key(|pair| Reverse((pair.sides[0].forfeits + pair.sides[1].forfeits, pair.games)));
    pairs
}
