//! Replays every table from its seed and its moves, and compares the dice, the result and the money paid.

use croupier_ledger::audit::{Findings, Ids, Rows};
use croupier_ledger::sql;
use croupier_ledger::storage::Db;
use croupier_rules::monopoly::{Command, Ending, Payment, Stake};
use diesel::prelude::*;
use diesel::result::Error::DeserializationError;

use super::replay::{self, Replay, StoredSeat};
use super::store::{TableId, TableRow};

pub(super) const TABLES: Rows = Rows { table: "monopoly_tables", finished: "ended_at IS NOT NULL", piece: 4 };

pub(super) fn check_tables(db: &mut Db, ids: &Ids, findings: &mut Findings) -> QueryResult<()> {
    let piece: Vec<TableId> =
        sql!("SELECT id FROM monopoly_tables WHERE id IN (SELECT value FROM json_each(?))", &ids.0)
            .load(db)?;
    findings.checked("Monopoly tables", piece.len() as u64);
    for id in piece {
        let row = TableRow::read(db, id)?;
        let differences = match replay::read(db, id, &row) {
            Err(DeserializationError(cause)) => vec![format!("it cannot be read: {cause}")],
            replay => replay?.differences,
        };
        for difference in differences {
            findings.differs(format!("Monopoly table {}: {difference}", row.code));
        }
    }
    Ok(())
}

/// How the stored rows differ from a replay that reached its last move.
pub(super) fn compare(row: &TableRow, replay: &Replay) -> Vec<String> {
    let Replay { table, entries, seats, .. } = replay;
    let mut differences = Vec::new();
    if table.commitment() != row.commitment {
        differences.push("its server seed does not match the published hash".to_owned());
    }
    if entries.len() as i64 != row.version {
        differences.push(format!("it has {} moves, but its version is {}", entries.len(), row.version));
    }
    let stored: Option<Ending> = row.ending.as_deref().and_then(|text| serde_json::from_str(text).ok());
    if stored.as_ref() != table.ending() || row.ended_at.is_some() != table.ending().is_some() {
        let replayed = or_nothing(table.ending().and_then(|ending| serde_json::to_string(ending).ok()));
        let stored = or_nothing(row.ending.as_ref());
        differences.push(format!("its stored result is {stored}, but its moves give {replayed}"));
    }
    for (number, entry) in (1..).zip(entries) {
        let Command::Join(entrant) = &entry.played.command else { continue };
        if !seats
            .iter()
            .any(|seat| seat.joined_at_move == Some(number) && seat.player == entrant.player.as_str())
        {
            differences.push(format!("the player who joined in move {number} has no seat"));
        }
    }
    for seat in seats {
        let has_forfeited =
            table.seat_holders().any(|id| id.as_str() == seat.player && table.has_forfeited(id));
        if seat.forfeited.is_some_and(|stored| stored != has_forfeited) {
            differences
                .push(format!("the forfeit stored for seat {:?} is not what the moves give", seat.player));
        }
        if seat.is_misowned {
            differences
                .push(format!("seat {:?} does not belong to the account that paid for it", seat.player));
        }
        let recorded = seat.stake.as_ref().map(|stake| {
            stake_in_words(
                stake.amount.0,
                &stake.currency,
                &stake.status,
                stake.payout.map(|payout| payout.0),
            )
        });
        let expected = table.terms().stake.map(|stake| expected_stake(replay, seat, stake));
        if recorded != expected {
            let [recorded, expected] = [recorded, expected].map(or_nothing);
            differences.push(format!(
                "the ledger has {recorded} for seat {:?}, but the moves give {expected}",
                seat.player
            ));
        }
    }
    differences
}

fn expected_stake(replay: &Replay, seat: &StoredSeat, Stake { denomination, amount }: Stake) -> String {
    // A player can join, leave and join again, so a seat's payment is the first to them after its own join.
    let since_joining =
        replay.entries.iter().skip(seat.joined_at_move.map_or(usize::MAX, |number| number as usize));
    let payment = since_joining.flat_map(|entry| &entry.payments).find(|payment| {
        let (Payment::Refund { player } | Payment::Prize { player, .. }) = payment;
        player.as_str() == seat.player
    });
    let (status, payout) = match payment {
        Some(Payment::Prize { amount, .. }) => ("settled", Some(amount.0)),
        Some(Payment::Refund { .. }) => ("refunded", Some(amount.0)),
        None if seat.joined_at_move.is_none() && seat.status != "paid" => ("refunded", Some(amount.0)),
        None => ("open", None),
    };
    stake_in_words(amount.0, denomination.currency.as_str(), status, payout)
}

fn stake_in_words(amount: i64, currency: &str, status: &str, payout: Option<i64>) -> String {
    format!("a stake of {amount} minor units of {currency} ({status}, paid {})", or_nothing(payout))
}

pub(super) fn or_nothing(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "nothing".to_owned(), |value| value.to_string())
}
