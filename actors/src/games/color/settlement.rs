//! Pays a period's bets in pieces, between which other players' jobs run. Each piece commits how far it came, so
//! after a crash the next one carries on from there.

use std::collections::BTreeMap;
use std::sync::Arc;

use croupier_ledger::{Closure, Ending, GameTx, GameWallet, Pending, StakeId, WalletError, sql};
use croupier_rules::color::Color;
use croupier_rules::money::{Expectation, Money};
use diesel::prelude::*;

use super::periods::{self, COMPLETED, Row, select_periods};
use super::{Bet, BetStatus, Period, TableId, bets};

/// Each bet costs more in a larger piece, since SQLite walks a job's whole undo log after each statement.
const BETS_PER_PIECE: u32 = 500;
/// Enough to make a commit cheap beside its work, and few enough that others do not notice the wait. The docs promise
/// that a period which fits in these completes before the next starts.
const PIECES_AT_ONCE: usize = 3;

/// What one job paid.
pub(super) struct Piece {
    /// It has its outcome if this piece was its last.
    pub period: Arc<Period>,
    pub bets: Vec<Bet>,
}

/// How a bet ends. A period without a winner was voided.
pub(super) fn ending(period: &Period, winner: Option<Color>, color: Color, amount: Money) -> BetStatus {
    match winner {
        None => BetStatus::Refunded,
        Some(winner) if winner == color => BetStatus::Won(period.multiplier.winnings(amount)),
        Some(_) => BetStatus::Lost,
    }
}

/// Queues the next few pieces together, so that they can share a commit.
pub(super) fn queue_pieces(wallet: &GameWallet, table: &TableId) -> [Pending<Option<Piece>>; PIECES_AT_ONCE] {
    std::array::from_fn(|_| table.clone()).map(|table| wallet.submit(move |tx| pay_piece(tx, &table)))
}

/// Pays the next piece of the oldest period that is being paid. `None` if nothing is owed.
pub(super) fn pay_piece(tx: &mut GameTx, table: &TableId) -> Result<Option<Piece>, WalletError> {
    let unpaid = sql!(
        select_periods!(
            "INDEXED BY color_periods_being_paid WHERE status = 'paying' AND table_id = ? ORDER BY id LIMIT 1"
        ),
        table.as_str()
    );
    let Some(row) = unpaid.get_result::<Row>(tx.db()).optional()? else { return Ok(None) };
    let (id, mut period, winner) = (row.id, row.public()?, row.winner()?);
    let candidates = period.draw_mode.candidates(periods::deciding(&row.totals()?));

    let rows = bets::of_period(tx.db(), id, StakeId(row.paid_through), BETS_PER_PIECE)?;
    let is_last = rows.len() < BETS_PER_PIECE as usize;
    if let Some(last) = rows.last() {
        sql!("UPDATE color_periods SET paid_through = ? WHERE id = ?", last.stake_id, id).execute(tx.db())?;
    }
    if is_last {
        sql!("UPDATE color_periods SET status = ?, completed_at = ? WHERE id = ?", COMPLETED, tx.now(), id)
            .execute(tx.db())?;
        period = periods::load(tx.db(), id)?;
    }
    let (mut bets, mut endings) = (Vec::new(), Vec::new());
    for row in rows {
        let stake = StakeId(row.stake_id);
        match row.into_bet(period.clone()) {
            Ok(bet) if bet.status == BetStatus::Pending => {
                let status = ending(&period, winner, bet.color, bet.amount);
                let ending = match status {
                    BetStatus::Won(payout) => Ending::Settled(payout),
                    BetStatus::Refunded => Ending::Refunded,
                    BetStatus::Lost | BetStatus::Pending => Ending::Settled(Money::ZERO),
                };
                let (win, chances) =
                    (period.multiplier.winnings(bet.amount), candidates.contains(&bet.color));
                let expected = winner.map(|_| Expectation::of(win, chances.into(), candidates.len()));
                endings.push(Closure { stake, ending, expected });
                bets.push(Bet { status, settled_at: Some(tx.now()), ..bet });
            }
            Ok(_) => {}
            Err(cause) => {
                tracing::error!(bet = stake.0, cause = ?cause.to_string(), "refunding a colour bet that cannot be read");
                endings.push((stake, Ending::Refunded).into());
            }
        }
    }
    let unclosed = tx.close_all(&endings)?;
    bets.retain(|bet| !unclosed.contains(&bet.id));
    Ok(Some(Piece { period, bets }))
}

impl Piece {
    /// Call it once the piece is committed.
    pub fn log(&self) {
        let (period, mut winners, mut paid) = (self.period.name(), 0, BTreeMap::new());
        for bet in &self.bets {
            tracing::debug!(period, bet = bet.id.0, player = bet.player.0, status = ?bet.status, "colour bet settled");
            let (_, sum) = paid.entry(bet.denomination.currency).or_insert((bet.denomination, 0_i64));
            if let BetStatus::Won(payout) = bet.status {
                winners += 1;
                *sum = sum.saturating_add(payout.0);
            }
        }
        if !self.bets.is_empty() {
            let paid: Vec<_> =
                paid.values().map(|&(denomination, sum)| denomination.describe(Money(sum))).collect();
            tracing::info!(
                period,
                bets = self.bets.len(),
                winners,
                paid = paid.join(", "),
                "colour bets paid"
            );
        }
        if let Some(outcome) = &self.period.outcome {
            let totals = periods::deciding(&outcome.totals).0;
            let [green, purple, red] =
                totals.map(|total| self.period.denomination.map(|only| only.describe(total)));
            let winner = outcome.winner.map_or("none", Color::name);
            tracing::info!(period, winner, green, purple, red, "colour period completed");
        }
    }
}

/// Pays or refunds every period that has its result, and returns when nothing is owed. No feed hears of it.
pub(super) async fn pay_all(wallet: &GameWallet, table: TableId) -> Result<(), WalletError> {
    let job = move |tx: &mut GameTx| pay_piece(tx, &table);
    while let Some(piece) = wallet.submit(job.clone()).await? {
        piece.log();
    }
    Ok(())
}
