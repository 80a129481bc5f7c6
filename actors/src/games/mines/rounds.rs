//! Rounds in storage. Each write goes with the money that it moves, in one job.

use std::time::Duration;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{
    AccountKey, Admission, Closure, Ending, GameTx, PlayerId, Stake, StakeId, StakeJob, WalletError, cached,
    row, sql,
};
use croupier_rules::fairness::ServerSeed;
use croupier_rules::mines::{Cell, Deal, MinesCount, Round, Status};
use croupier_rules::money::Money;
use croupier_rules::protection::Refusal;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::result::Error::DeserializationError;

use super::MinesError;
use super::player::{MinesPlayer, NextSeeds};

/// A round with its stake's particulars. Its id is the stake's.
#[derive(Clone)]
pub struct StoredRound {
    pub id: StakeId,
    pub account: AccountKey,
    pub round: Round,
    pub bonus_id: Option<String>,
    pub created_at: Timestamp,
    pub moved_at: Timestamp,
    pub(super) previous: Option<StakeId>,
}

impl StoredRound {
    /// What went back to the player: the win, or a refunded stake that was their own.
    pub fn returned(&self) -> Money {
        match self.round.status() {
            Status::Won => self.round.win(),
            Status::Refunded if self.bonus_id.is_none() => self.round.deal().stake,
            _ => Money::ZERO,
        }
    }
}

const STATUSES: [Status; 4] = [Status::InGame, Status::Won, Status::Lost, Status::Refunded];

fn status_name(status: Status) -> &'static str {
    match status {
        Status::InGame => "in-game",
        Status::Won => "win",
        Status::Lost => "lose",
        Status::Refunded => "refunded",
    }
}

/// Selects the columns of a [`Row`], from `mines_rounds r` and `stakes_as_asked s`.
macro_rules! select_rounds {
    ($rest:literal) => {
        concat!(
            "SELECT r.stake_id, r.previous_id, r.mines_count, r.max_win, r.server_seed, r.client_seed, r.nonce,
                    r.opened, r.status, r.moved_at,
                    s.player_id, s.currency, s.amount, s.bonus_id, s.opened_at, s.status, s.payout
             FROM mines_rounds r JOIN stakes_as_asked s ON s.id = r.stake_id ",
            $rest
        )
    };
}
pub(super) use select_rounds;

row! {
    pub(super) struct Row {
        pub round: RoundColumns,
        pub stake: StakeColumns,
    }
}

row! {
    pub(super) struct RoundColumns {
        pub id: i64,
        previous_id: Option<StakeId>,
        mines_count: i64,
        max_win: Money,
        server_seed: String,
        client_seed: String,
        nonce: i64,
        opened: Vec<u8>,
        pub status: String,
        moved_at: Timestamp,
    }
}

row! {
    pub(super) struct StakeColumns {
        player_id: PlayerId,
        currency: String,
        amount: Money,
        bonus_id: Option<String>,
        opened_at: Timestamp,
        pub status: String,
        pub payout: Option<i64>,
    }
}

impl Row {
    /// Plays the round again from its seeds. `None` if the row is not a possible round.
    pub fn replay(&self) -> Option<StoredRound> {
        let Row { round, stake } = self;
        let deal = Deal {
            stake: stake.amount,
            max_win: round.max_win,
            mines: MinesCount::new(round.mines_count).ok()?,
            server_seed: ServerSeed::from_text(&round.server_seed),
            client_seed: round.client_seed.parse().ok()?,
            nonce: round.nonce.try_into().ok()?,
        };
        let opened: Vec<Cell> =
            round.opened.iter().map(|&position| Cell::new(position.into()).ok()).collect::<Option<_>>()?;
        let status = STATUSES.into_iter().find(|&status| status_name(status) == round.status)?;
        Some(StoredRound {
            id: StakeId(round.id),
            account: AccountKey { player: stake.player_id, currency: stake.currency.parse().ok()? },
            round: Round::replay(deal, &opened, status)?,
            bonus_id: stake.bonus_id.clone(),
            created_at: stake.opened_at,
            moved_at: round.moved_at,
            previous: round.previous_id,
        })
    }
}

pub(super) fn find(db: &mut Db, id: StakeId) -> QueryResult<Option<StoredRound>> {
    let row: Option<Row> = cached!(select_rounds!("WHERE r.stake_id = ?"), id).get_result(db).optional()?;
    row.map(|row| row.replay().ok_or_else(|| corrupt(format!("Mines round {} does not replay", id.0))))
        .transpose()
}

/// `None` if it has ended. One that does not replay could never end, so it is refunded. The audit names it.
pub(super) fn open_or_refund(tx: &mut GameTx, id: StakeId) -> Result<Option<StoredRound>, WalletError> {
    match find(tx.db(), id) {
        Err(DeserializationError(cause)) => {
            let open = sql!("SELECT closed_at IS NULL FROM stakes WHERE id = ?", id);
            if open.get_result(tx.db())? {
                tracing::error!(round = id.0, cause = ?cause.to_string(), "refunding a round that cannot be replayed");
                tx.close_all(&[(id, Ending::Refunded)])?;
            }
            Ok(None)
        }
        found => Ok(found?.filter(|stored| stored.round.status() == Status::InGame)),
    }
}

/// Finished rounds, following the chain back from `newest`.
pub(super) fn history(db: &mut Db, newest: Option<StakeId>, limit: u32) -> QueryResult<Vec<StoredRound>> {
    let (mut next, mut finished) = (newest, Vec::new());
    while let Some(id) = next.filter(|_| finished.len() < limit as usize) {
        let stored = find(db, id)?.ok_or(diesel::NotFound)?;
        next = stored.previous;
        if stored.round.status() != Status::InGame {
            finished.push(stored);
        }
    }
    Ok(finished)
}

/// Begins a round, and commits to the seeds of the one after it.
pub(super) struct Begin {
    pub account: AccountKey,
    pub round: Round,
    pub bonus_id: Option<String>,
    pub stored_player: MinesPlayer,
    pub following: NextSeeds,
    pub min_round: Duration,
}

impl StakeJob for Begin {
    type Output = (MinesPlayer, StoredRound);
    type Error = MinesError;

    fn admit(&self, tx: &mut GameTx) -> Result<Admission<Self::Output>, MinesError> {
        check_pace(tx, self.stored_player.last_rounds.values().max().copied(), self.min_round)?;
        if let Some(bonus_id) = &self.bonus_id {
            tx.check_free_bet(bonus_id, self.account, self.round.deal().stake)?;
        }
        Ok(Admission::Proceed)
    }

    fn record(self, tx: &mut GameTx, stake: &Stake) -> Result<Self::Output, MinesError> {
        let Begin { account, round, bonus_id, mut stored_player, following, .. } = self;
        let previous = stored_player.last_rounds.insert(account.currency, stake.id);
        let stored_player = MinesPlayer { next: following, ..stored_player }.save(tx)?;
        let (deal, now) = (round.deal(), tx.now());
        cached!(
            "INSERT INTO mines_rounds VALUES (?, ?, ?, ?, ?, ?, ?, x'', 'in-game', ?, '')",
            stake.id,
            previous,
            deal.mines.get(),
            deal.max_win,
            deal.server_seed.reveal(),
            deal.client_seed.as_str(),
            deal.nonce as i64,
            now
        )
        .execute(tx.db())?;
        Ok((
            stored_player,
            StoredRound {
                id: stake.id,
                account,
                round,
                bonus_id,
                created_at: stake.opened_at,
                moved_at: now,
                previous,
            },
        ))
    }
}

/// Refuses a round if the player's `latest` began less than `minimum` ago.
fn check_pace(tx: &mut GameTx, latest: Option<StakeId>, minimum: Duration) -> Result<(), WalletError> {
    let Some(latest) = latest.filter(|_| !minimum.is_zero()) else { return Ok(()) };
    let began: Timestamp =
        cached!("SELECT opened_at FROM stakes WHERE id = ?", latest).get_result(tx.db())?;
    // A round that began in the future means that the clock was set back, which must not lock anybody out.
    if (began..began + minimum).contains(&tx.now()) {
        return Err(Refusal::TooSoon(began + minimum).into());
    }
    Ok(())
}

/// Stores a move of the round that had `cells_before` cells open, and pays if the move ended it. With nobody
/// waiting for an answer, a stake that cannot be closed is set aside.
pub(super) fn advance(
    tx: &mut GameTx,
    next: StoredRound,
    cells_before: usize,
    is_awaited: bool,
) -> Result<StoredRound, WalletError> {
    let (status, now) = (next.round.status(), tx.now());
    let opened: Vec<u8> = next.round.opened().iter().map(|cell| cell.position()).collect();
    let replaced = cached!(
        "UPDATE mines_rounds SET opened = ?1, status = ?2, move_times = move_times || (?3 - moved_at) || ' ', moved_at = ?3
         WHERE stake_id = ?4 AND status = 'in-game' AND length(opened) = ?5",
        &opened[..], status_name(status), now, next.id, cells_before as i64
    )
    .execute(tx.db())?;
    if replaced != 1 {
        return Err(WalletError::Stale);
    }
    match status {
        Status::InGame => {}
        Status::Won if !is_awaited => {
            let (ending, expected) = (Ending::Settled(next.round.win()), Some(next.round.expectation()));
            tx.close_all(&[Closure { stake: next.id, ending, expected }])?;
        }
        Status::Refunded if !is_awaited => _ = tx.close_all(&[(next.id, Ending::Refunded)])?,

        Status::Won | Status::Lost => tx.settle(next.id, next.round.win(), next.round.expectation())?,
        Status::Refunded => tx.close(next.id, Ending::Refunded)?,
    }
    Ok(StoredRound { moved_at: now, ..next })
}

/// The open rounds that have waited longest, each with its player and the time of the last move. A move later than
/// `moved_after` counts as the oldest of all.  Those that are set aside are left out.
pub(super) fn longest_waiting(
    db: &mut Db,
    moved_after: Timestamp,

    limit: u32,
) -> QueryResult<Vec<(PlayerId, Timestamp)>> {
    sql!(
        "SELECT s.player_id, iif(r.moved_at > ?, 0, r.moved_at) AS waits_since
         FROM stakes s INDEXED BY stakes_in_play CROSS JOIN mines_rounds r ON r.stake_id = s.id
         WHERE s.closed_at IS NULL AND s.game = 'mines'
           AND s.id NOT IN (SELECT stake_id FROM stakes_set_aside)
         ORDER BY waits_since LIMIT ?",
        moved_after,
        limit
    )
    .load(db)
}
