//! A table's whole story, for settling disputes.

use croupier_rules::money::Money;
use croupier_rules::monopoly::{Event, Move, Payment, Table};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable, Text};

use super::store::{self, TableId, TableRow};
use super::{GameCode, audit, seats};
use crate::storage::cached;
use crate::wallet::{StakeId, WalletError};
use crate::{Services, players};

#[derive(Clone, Copy, Debug)]
pub enum TableKey {
    Code(GameCode),
    Stake(StakeId),
}

#[derive(Debug)]
pub struct Timeline {
    pub code: String,
    pub created_at: Timestamp,
    /// The table after the last entry, with the terms in force. It gives up its seed only once it has ended.
    pub table: Table,
    /// Everyone who sat down or paid, in that order, those who left the lobby included.
    pub seats: Vec<TimelineSeat>,
    /// Every move and chat line, as far as they replay.
    pub entries: Vec<TimelineEntry>,
    /// Where the stored dice, result or payments differ from the replay. Empty for a sound table.
    pub differences: Vec<String>,
}

#[derive(Debug)]
pub struct TimelineEntry {
    pub played: Move,
    pub events: Vec<Event>,
    pub payments: Vec<Payment>,
}

#[derive(Debug)]
pub struct TimelineSeat {
    pub player: String,
    /// Counted from 1. `None` if the player paid and never sat down.
    pub joined_at_move: Option<i64>,
    /// `paid`, `seated` or `freed`.
    pub status: String,
    pub stake: Option<TimelineStake>,
}

#[derive(Debug)]
pub struct TimelineStake {
    pub id: StakeId,
    pub account: players::PlayerId,
    pub currency: String,
    pub amount: Money,
    /// `open`, `settled` or `refunded`.
    pub status: String,
    pub payout: Option<Money>,
}

impl Services {
    /// The timeline of an open or an ended table. `None` if there is no such table.
    ///
    /// # Errors
    /// Storage failed, or the table's rows cannot be read at all.
    pub async fn monopoly_timeline(&self, key: TableKey) -> Result<Option<Timeline>, WalletError> {
        let query = move |db: &mut SqliteConnection| {
            let id = match key {
                TableKey::Code(code) => store::find(db, code)?,
                TableKey::Stake(stake) => seats::table_of(db, stake)?,
            };
            id.map(|id| TableRow::read(db, id).and_then(|row| read(db, id, &row))).transpose()
        };
        self.readers().read(query).await
    }
}

pub(super) fn read(db: &mut SqliteConnection, id: TableId, row: &TableRow) -> QueryResult<Timeline> {
    let mut timeline = Timeline {
        code: row.code.clone(),
        created_at: Timestamp(row.created_at),
        table: row.empty_table()?,
        seats: read_seats(db, id)?,
        entries: Vec::new(),
        differences: Vec::new(),
    };
    for (number, stored) in (1..).zip(store::moves(db, id)?) {
        let step = match timeline.table.apply(&stored.played) {
            Ok(step) => step,
            Err(refusal) => {
                timeline.differences.push(format!("move {number} is not legal: {refusal}"));
                return Ok(timeline);
            }
        };
        if step.die().map(i64::from) != stored.die {
            let [stored, replayed] = [stored.die, step.die().map(i64::from)].map(audit::or_nothing);
            timeline
                .differences
                .push(format!("move {number} rolled {stored}, but the seeds give {replayed}"));
        }
        timeline.table = step.table;
        timeline.entries.push(TimelineEntry {
            played: stored.played,
            events: step.events,
            payments: step.payments,
        });
    }
    let differences = audit::compare(row, &timeline);
    timeline.differences.extend(differences);
    Ok(timeline)
}

fn read_seats(db: &mut SqliteConnection, id: TableId) -> QueryResult<Vec<TimelineSeat>> {
    type StakeColumns = (BigInt, BigInt, Text, BigInt, Text, Nullable<BigInt>);
    type StakeRow = (i64, i64, String, i64, String, Option<i64>);
    let rows: Vec<(String, Option<i64>, String, Option<StakeRow>)> = cached!(
        "SELECT seat.player, seat.joined_at_move, seat.status,
                stake.id, stake.player_id, stake.currency, stake.amount, stake.status, stake.payout
         FROM monopoly_seats AS seat LEFT JOIN stakes AS stake ON stake.id = seat.stake_id
         WHERE seat.table_id = ? ORDER BY seat.id",
        id.0
    )
    .returning::<(Text, Nullable<BigInt>, Text, Nullable<StakeColumns>)>()
    .load(db)?;
    let stake = |(id, account, currency, amount, status, payout): StakeRow| TimelineStake {
        id: StakeId(id),
        account: players::PlayerId(account),
        currency,
        amount: Money(amount),
        status,
        payout: payout.map(Money),
    };
    let seats = rows.into_iter().map(|(player, joined_at_move, status, row)| TimelineSeat {
        player,
        joined_at_move,
        status,
        stake: row.map(stake),
    });
    Ok(seats.collect())
}
