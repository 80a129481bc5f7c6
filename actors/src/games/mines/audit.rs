//! Plays every round again from its seeds and moves, and holds the result against the ledger.

use std::collections::HashMap;

use croupier_ledger::audit::{Audit, Findings, Ids, STAKES, Walk};
use croupier_ledger::storage::Db;
use croupier_ledger::{row, sql};
use croupier_rules::mines::Status;
use diesel::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::rounds::{Row, select_rounds};

const ROUNDS_PER_PIECE: u32 = 500;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct MinesAudit {
    stakes: Walk,
    ordered_through: Option<i64>,
    players: HashMap<i64, Latest>,
}

/// A player's latest nonce, and their latest round in each currency.
#[derive(Default, Serialize, Deserialize)]
struct Latest {
    nonce: i64,
    rounds: HashMap<String, i64>,
}

row! {
    struct Link {
        id: i64,
        is_reserved: bool,
        player: i64,
        currency: String,
        nonce: Option<i64>,
        previous: Option<i64>,
    }
}

impl Audit for MinesAudit {
    fn advance(&mut self, db: &mut Db, findings: &mut Findings) -> QueryResult<bool> {
        let (stakes, more) = self.stakes.next(db, &STAKES)?;
        replay_rounds(db, &stakes, findings)?;
        Ok(self.check_order(db, findings)? || more)
    }

    fn finish(&mut self, db: &mut Db, findings: &mut Findings) -> QueryResult<()> {
        let stakes = self.stakes.revisit(db, &STAKES)?;
        replay_rounds(db, &stakes, findings)
    }

    fn save(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl MinesAudit {
    /// Holds the next piece of rounds against those before them. Returns whether more may follow.
    fn check_order(&mut self, db: &mut Db, findings: &mut Findings) -> QueryResult<bool> {
        let piece: Vec<Link> = sql!(
            "SELECT s.id, s.game = 'mines' AND s.status = 'reserved', s.player_id, s.currency, r.nonce, r.previous_id
             FROM stakes s LEFT JOIN mines_rounds r ON r.stake_id = s.id WHERE s.id > ? ORDER BY s.id LIMIT ?",
            self.ordered_through.unwrap_or(i64::MIN),
            ROUNDS_PER_PIECE
        )
        .load(db)?;
        let more = piece.len() == ROUNDS_PER_PIECE as usize;
        for Link { id, is_reserved, player, currency, nonce, previous } in piece {
            // Its round is yet to be written, and must not be passed over.
            if is_reserved {
                return Ok(false);
            }
            self.ordered_through = Some(id);
            let Some(nonce) = nonce else { continue };
            let latest = self.players.entry(player).or_default();
            let in_sequence = std::mem::replace(&mut latest.nonce, nonce).checked_add(1) == Some(nonce);
            if latest.rounds.insert(currency, id) != previous || !in_sequence {
                findings.differs(format!("Mines round {id} does not follow its player's round before it"));
            }
        }
        Ok(more)
    }
}

fn replay_rounds(db: &mut Db, stakes: &Ids, findings: &mut Findings) -> QueryResult<()> {
    let rows = sql!(select_rounds!("WHERE r.stake_id IN (SELECT value FROM json_each(?))"), &stakes.0);
    for row in rows.load_iter::<Row>(db)? {
        let row = row?;
        let id = row.round.id;
        findings.checked("Mines rounds", 1);
        let Some(stored) = row.replay() else {
            findings.differs(format!(
                "Mines round {id} is stored as {:?}, which its seeds and moves do not give",
                row.round.status
            ));
            continue;
        };
        let expected = match stored.round.status() {
            Status::InGame => ("open", None),
            Status::Won | Status::Lost => ("settled", Some(stored.returned().0)),
            Status::Refunded => ("refunded", Some(stored.returned().0)),
        };
        let booked = (&*row.stake.status, row.stake.payout);
        if booked != expected {
            findings.differs(format!(
                "Mines round {id} replays as {expected:?} in minor units, but its stake is {booked:?}"
            ));
        }
    }
    Ok(())
}
