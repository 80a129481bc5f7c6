//! The job that stores a bet with its stake.

use std::sync::Arc;

use croupier_ledger::{AccountKey, Admission, Catalog, GameTx, Stake, StakeJob, StakeRequest, cached};
use croupier_rules::color::{Color, DrawMode};
use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::tables::Exposure;
use super::{Bet, BetError, BetRequest, BetStatus, MAX_BETS_PER_PERIOD, Period, RULES_VERSION};

/// A bet that the clock has admitted.
pub(super) struct Placement {
    pub request: BetRequest,
    pub period: Arc<Period>,
    pub placed_at: Timestamp,
    /// As it was then.
    pub catalog: Arc<Catalog>,
}

impl Placement {
    pub fn stake(&self) -> StakeRequest {
        StakeRequest {
            account: self.request.account,
            session: self.request.session.clone(),
            amount: self.request.amount,
            max_payout: self.win(),
            rules_version: RULES_VERSION,
            bonus_id: None,
            table_id: None,
            return_basis_points: self.period.multiplier.return_basis_points(),
        }
    }

    fn win(&self) -> Money {
        self.period.multiplier.winnings(self.request.amount)
    }

    /// `amount` in the place of the bet's colour, and nothing in the others'.
    fn by_color(&self, amount: Money) -> [Money; 3] {
        Color::ALL.map(|color| if color == self.request.color { amount } else { Money::ZERO })
    }
}

impl StakeJob for Placement {
    type Output = Bet;
    type Error = BetError;

    fn admit(&self, tx: &mut GameTx) -> Result<Admission<Bet>, BetError> {
        let Placement { request: BetRequest { account, color, amount, .. }, period, .. } = self;
        if let Some(bet) = self.request.first_answer(tx, &period.table)? {
            return Ok(Admission::Answered(bet));
        }
        let (terms, chain) = (self.catalog.enabled(account.currency)?, period.table.chain(account.currency));
        let (is_open, placed, would_win): (bool, i64, i64) = cached!(
            "SELECT status = 'active', coalesce(bets, 0),
                    coalesce(CASE ?4 WHEN 'green' THEN green WHEN 'purple' THEN purple ELSE red END, 0)
             FROM color_periods LEFT JOIN color_bettors ON player_id = ?1 AND chain = ?2 AND last_period = ?3
             WHERE id = ?3",
            account.player,
            &chain,
            period.id,
            color.name()
        )
        .get_result(tx.db())?;
        if !is_open {
            return Err(BetError::Closed);
        } else if placed >= MAX_BETS_PER_PERIOD {
            return Err(BetError::TooMany);
        } else if would_win.saturating_add(self.win().0) > terms.max_win.0 {
            return Err(BetError::PastWinCap(terms.denomination.describe(terms.max_win)));
        }
        if period.draw_mode == DrawMode::Random {
            let Exposure { ceiling, mut totals, .. } =
                Exposure::read(tx.db(), &period.table, period.id, terms)?;
            totals.add(*color, *amount);
            if totals.house_loss(*color, period.multiplier) > ceiling {
                return Err(BetError::PastCeiling(color.name()));
            }
        }
        Ok(Admission::Proceed)
    }

    fn record(self, tx: &mut GameTx, stake: &Stake) -> Result<Bet, BetError> {
        let (wins, staked) = (self.by_color(self.win()), self.by_color(self.request.amount));
        let Placement { request, period, placed_at, catalog } = self;
        let BetRequest { account: AccountKey { player, currency }, color, amount, .. } = request;
        let (id, chain, denomination) =
            (stake.id, period.table.chain(currency), catalog.denomination(currency)?);
        cached!(
            "INSERT INTO color_bets (stake_id, period, player_id, color, amount, placed_at, client_seed, previous_id)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, (SELECT last_bet_id FROM color_bettors WHERE player_id = ?3 AND chain = ?8))",
            id,
            period.id,
            player,
            color.name(),
            amount,
            placed_at,
            request.client_seed.as_ref().filter(|_| !period.table.is_classic()).map(|seed| seed.as_str()),
            &chain
        )
        .execute(tx.db())?;
        cached!(
            "INSERT INTO color_bettors VALUES (?1, ?2, ?3, ?4, 1, ?5, ?6, ?7)
             ON CONFLICT DO UPDATE SET last_bet_id = ?3, last_period = ?4, bets = bets * (last_period = ?4) + 1,
                green = green * (last_period = ?4) + ?5, purple = purple * (last_period = ?4) + ?6,
                red = red * (last_period = ?4) + ?7",
            player,
            &chain,
            id,
            period.id,
            wins[0],
            wins[1],
            wins[2]
        )
        .execute(tx.db())?;
        if period.draw_mode == DrawMode::Random {
            cached!(
                "INSERT INTO color_open_totals VALUES (?1, ?2, ?3, ?4, ?5)
                 ON CONFLICT DO UPDATE SET green = green + ?3, purple = purple + ?4, red = red + ?5",
                period.id,
                &currency,
                staked[0],
                staked[1],
                staked[2]
            )
            .execute(tx.db())?;
        }
        if let Some(key) = &request.idempotency_key {
            cached!("INSERT INTO color_bet_keys VALUES (?, ?, ?)", player, key, id).execute(tx.db())?;
        }
        if tracing::enabled!(tracing::Level::DEBUG) {
            let (period, amount) = (period.name(), denomination.describe(amount));
            tx.after_commit(move || {
                tracing::debug!(period, bet = id.0, player = player.0, amount, "colour bet placed");
            });
        }
        let status = BetStatus::Pending;
        Ok(Bet { id, player, period, color, denomination, amount, placed_at, status, settled_at: None })
    }
}
