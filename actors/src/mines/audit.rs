//! Plays every round again from its seeds and moves, and holds the result against the ledger.

use std::collections::HashMap;

use croupier_rules::mines::Status;
use diesel::connection::DefaultLoadingMode;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool, Nullable, Text};
use serde::{Deserialize, Serialize};

use super::rounds::{Row, RowColumns, select_rounds};
use crate::audit::{Findings, Ids};
use crate::storage::cached;

const ROUNDS_PER_PIECE: u32 = 500;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sums {
    ordered_through: Option<i64>,
    players: HashMap<i64, Latest>,
    /// How many of each grant's free bets were settled, and what they won.
    bonuses: HashMap<String, (i64, i128)>,
}

/// A player's latest nonce, and their latest round in each currency.
#[derive(Default, Serialize, Deserialize)]
struct Latest {
    nonce: i64,
    rounds: HashMap<String, i64>,
}

#[derive(Queryable)]
struct Link {
    id: i64,
    is_reserved: bool,
    player: i64,
    currency: String,
    nonce: Option<i64>,
    previous: Option<i64>,
}

impl Sums {
    /// Holds the next piece of rounds against those before them. Returns whether more may follow.
    pub fn check_order(&mut self, db: &mut SqliteConnection, findings: &mut Findings) -> QueryResult<bool> {
        let piece: Vec<Link> = cached!(
            "SELECT s.id, s.game = 'mines' AND s.status = 'reserved', s.player_id, s.currency, r.nonce, r.previous_id
             FROM stakes s LEFT JOIN mines_rounds r ON r.stake_id = s.id WHERE s.id > ? ORDER BY s.id LIMIT ?",
            self.ordered_through.unwrap_or(i64::MIN),
            ROUNDS_PER_PIECE
        )
        .returning::<(BigInt, Bool, BigInt, Text, Nullable<BigInt>, Nullable<BigInt>)>()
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

    pub fn check_stakes(
        &mut self,
        db: &mut SqliteConnection,
        stakes: &Ids,
        findings: &mut Findings,
    ) -> QueryResult<()> {
        replay_rounds(db, stakes, findings)?;
        let without_round: Vec<i64> = cached!(
            "SELECT id FROM stakes WHERE id IN (SELECT value FROM json_each(?))
             AND game = 'mines' AND status IN ('open', 'settled', 'refunded')
             AND NOT EXISTS (SELECT 1 FROM mines_rounds WHERE stake_id = id)",
            &stakes.0
        )
        .returning::<BigInt>()
        .load(db)?;
        for id in without_round {
            findings.differs(format!("stake {id} has no Mines round"));
        }
        let free_bets: Vec<(String, bool, i64)> = cached!(
            "SELECT bonus_id, status = 'settled', coalesce(payout, 0) FROM stakes
             WHERE id IN (SELECT value FROM json_each(?)) AND bonus_id IS NOT NULL AND closed_at IS NOT NULL",
            &stakes.0
        )
        .returning::<(Text, Bool, BigInt)>()
        .load(db)?;
        for (bonus, is_settled, payout) in free_bets {
            let (settled, won) = self.bonuses.entry(bonus).or_default();
            *settled += i64::from(is_settled);
            *won += i128::from(payout);
        }
        Ok(())
    }

    pub fn check_bonuses(&self, db: &mut SqliteConnection, findings: &mut Findings) -> QueryResult<()> {
        let grants = cached!(
            "SELECT bonus_id, count - available - open_rounds, win_sum, open_rounds = coalesce(open, 0)
             FROM bonuses LEFT JOIN (
                 SELECT bonus_id, count(*) AS open FROM stakes
                 WHERE closed_at IS NULL AND status = 'open' AND bonus_id IS NOT NULL GROUP BY bonus_id
             ) USING (bonus_id)"
        )
        .returning::<(Text, BigInt, BigInt, Bool)>();
        for grant in grants.load_iter::<(String, i64, i64, bool), DefaultLoadingMode>(db)? {
            let (id, settled, won, open_ones_match) = grant?;
            if !open_ones_match || self.bonuses.get(&id).copied().unwrap_or_default() != (settled, won.into())
            {
                findings.differs(format!("bonus {id:?} does not match the free bets played on it"));
            }
        }
        Ok(())
    }
}

fn replay_rounds(db: &mut SqliteConnection, stakes: &Ids, findings: &mut Findings) -> QueryResult<()> {
    let rows = cached!(select_rounds!("WHERE r.stake_id IN (SELECT value FROM json_each(?))"), &stakes.0);
    for row in rows.returning::<RowColumns>().load_iter::<Row, DefaultLoadingMode>(db)? {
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
