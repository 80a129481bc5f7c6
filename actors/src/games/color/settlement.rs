//! Pays a period's bets in pieces, between which other players' jobs run. Each piece commits how far it came, so
//! after a crash the next one carries on from there.

use std::sync::Arc;

use croupier_ledger::{Ending, GameTx, GameWallet, StakeId, WalletError, cached};
use croupier_rules::color::Color;
use croupier_rules::money::Money;
use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::periods::{self, COMPLETED, Row, color_periods};
use super::{Bet, BetStatus, Period, bets};

/// Enough to make a piece's commit cheap beside its work, and few enough that others do not notice the wait.
const BETS_PER_PIECE: u32 = 1500;

/// What one job paid.
pub(super) struct Piece {
    /// It has its outcome if this piece was its last.
    pub period: Arc<Period>,
    pub bets: Vec<Bet>,
    /// No period is left to pay.
    pub is_all_owed: bool,
}

/// How a bet ends. A period without a winner was voided.
pub(super) fn ending(period: &Period, winner: Option<Color>, color: Color, amount: Money) -> BetStatus {
    match winner {
        None => BetStatus::Refunded,
        Some(winner) if winner == color => BetStatus::Won(period.multiplier.winnings(amount)),
        Some(_) => BetStatus::Lost,
    }
}

/// Pays the next piece of the oldest period that is being paid. `None` if nothing is owed.
pub(super) fn pay_piece(tx: &mut GameTx) -> Result<Option<Piece>, WalletError> {
    let unpaid = cached!("SELECT id FROM color_periods WHERE status = 'paying' ORDER BY id LIMIT 2")
        .returning::<BigInt>()
        .load::<i64>(tx.db())?;
    let Some(&id) = unpaid.first() else { return Ok(None) };
    let stored = color_periods::table.find(id);
    let row: Row = stored.get_result(tx.db())?;
    let (mut period, winner) = (row.public()?, row.winner()?);

    let rows = bets::of_period(tx.db(), id, StakeId(row.paid_through), BETS_PER_PIECE)?;
    let is_last = rows.len() < BETS_PER_PIECE as usize;
    if let Some(last) = rows.last() {
        diesel::update(stored).set(color_periods::paid_through.eq(last.stake_id)).execute(tx.db())?;
    }
    if is_last {
        let completed = (color_periods::status.eq(COMPLETED), color_periods::completed_at.eq(tx.now().0));
        diesel::update(stored).set(completed).execute(tx.db())?;
        period = periods::load(tx.db(), id)?;
    }
    let (mut bets, mut endings) = (Vec::new(), Vec::new());
    for row in rows {
        let stake = StakeId(row.stake_id);
        match row.into_bet(period.clone()) {
            Ok(bet) if bet.status == BetStatus::Pending => {
                let status = ending(&period, winner, bet.color, bet.amount);
                endings.push((
                    stake,
                    match status {
                        BetStatus::Won(payout) => Ending::Settled(payout),
                        BetStatus::Refunded => Ending::Refunded,
                        BetStatus::Lost | BetStatus::Pending => Ending::Settled(Money::ZERO),
                    },
                ));
                bets.push(Bet { status, settled_at: Some(tx.now()), ..bet });
            }
            Ok(_) => {}
            Err(cause) => tx.set_aside(stake, cause)?,
        }
    }
    let unclosed = tx.close_all(&endings)?;
    bets.retain(|bet| !unclosed.contains(&bet.id));
    Ok(Some(Piece { period, bets, is_all_owed: is_last && unpaid.len() == 1 }))
}

impl Piece {
    /// Call it once the piece is committed.
    pub fn log(&self) {
        let Period { period_id: period, denomination, outcome, .. } = &*self.period;
        let (mut winners, mut paid) = (0, Money::ZERO);
        for bet in &self.bets {
            tracing::debug!(period, bet = bet.id.0, player = bet.player.0, status = ?bet.status, "colour bet settled");
            if let BetStatus::Won(payout) = bet.status {
                winners += 1;
                paid = Money(paid.0.saturating_add(payout.0));
            }
        }
        if !self.bets.is_empty() {
            let paid = denomination.describe(paid);
            tracing::info!(period, bets = self.bets.len(), winners, paid, "colour bets paid");
        }
        if let Some(outcome) = outcome {
            let [green, purple, red] = outcome.totals.0.map(|total| denomination.describe(total));
            let winner = outcome.winner.map_or("none", Color::name);
            tracing::info!(period, winner, green, purple, red, "colour period completed");
        }
    }
}

/// Pays or refunds every period that has its result, and returns when nothing is owed. No feed hears of it.
pub(super) async fn pay_all(wallet: &GameWallet) -> Result<(), WalletError> {
    while let Some(piece) = wallet.submit(pay_piece).await? {
        piece.log();
    }
    Ok(())
}
