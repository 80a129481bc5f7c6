//! A table played again from its stored moves.

use croupier_ledger::storage::Db;
use croupier_ledger::{StakeId, row, sql};
use croupier_rules::money::Money;
use croupier_rules::monopoly::{Event, Move, Payment, Table};
use diesel::prelude::*;

use super::audit;
use super::store::{self, TableId, TableRow};

pub(super) struct Replay {
    /// The table after the last entry, with the terms in force. It gives up its seed only once it has ended.
    pub table: Table,
    /// Everyone who sat down or paid, in that order, those who left the lobby included.
    pub seats: Vec<StoredSeat>,
    /// Every move and chat line, as far as they replay.
    pub entries: Vec<ReplayedMove>,
    /// Where the stored dice, result or payments differ from the replay. Empty for a sound table.
    pub differences: Vec<String>,
}

pub(super) struct ReplayedMove {
    pub played: Move,
    pub events: Vec<Event>,
    pub payments: Vec<Payment>,
}

row! {
    pub(super) struct StoredSeat {
        pub player: String,
        /// Counted from 1. `None` if the player paid and never sat down.
        pub joined_at_move: Option<i64>,
        /// `paid`, `seated` or `freed`.
        pub status: String,
        /// `None` until the table ends, and at tables that ended before this was stored.
        pub forfeited: Option<bool>,
        /// Whether it is listed under another account than the one that paid.
        pub is_misowned: bool,
        pub stake: Option<SeatStake>,
    }
}

row! {
    pub(super) struct SeatStake {
        pub id: StakeId,
        pub currency: String,
        pub amount: Money,
        /// `open`, `settled` or `refunded`.
        pub status: String,
        pub payout: Option<Money>,
    }
}

pub(super) fn read(db: &mut Db, id: TableId, row: &TableRow) -> QueryResult<Replay> {
    let mut replay = Replay {
        table: row.empty_table()?,
        seats: read_seats(db, id)?,
        entries: Vec::new(),
        differences: Vec::new(),
    };
    for (number, stored) in (1..).zip(store::moves(db, id)?) {
        let step = match replay.table.apply(&stored.played) {
            Ok(step) => step,
            Err(refusal) => {
                replay.differences.push(format!("move {number} is not legal: {refusal}"));
                return Ok(replay);
            }
        };
        if step.die().map(i64::from) != stored.die {
            let [stored, replayed] = [stored.die, step.die().map(i64::from)].map(audit::or_nothing);
            replay.differences.push(format!("move {number} rolled {stored}, but the seeds give {replayed}"));
        }
        replay.table = step.table;
        replay.entries.push(ReplayedMove {
            played: stored.played,
            events: step.events,
            payments: step.payments,
        });
    }
    let differences = audit::compare(row, &replay);
    replay.differences.extend(differences);
    Ok(replay)
}

fn read_seats(db: &mut Db, id: TableId) -> QueryResult<Vec<StoredSeat>> {
    sql!(
        "SELECT seat.player, seat.joined_at_move, seat.status, seat.forfeited,
                seat.status = 'seated' AND stake.id IS NOT NULL
                    AND (seat.owner_id, seat.currency) IS NOT (stake.player_id, stake.currency),
                stake.id, stake.currency, stake.amount, stake.status, stake.payout
         FROM monopoly_seats AS seat LEFT JOIN (
             SELECT * FROM stakes_as_asked WHERE id IN (SELECT stake_id FROM monopoly_seats WHERE table_id = ?1)
         ) AS stake ON stake.id = seat.stake_id
         WHERE seat.table_id = ?1 ORDER BY seat.id",
        id.0
    )
    .load(db)
}
