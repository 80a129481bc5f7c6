//! Reads for players and for staff. None of them scans.

use std::sync::Arc;

use croupier_rules::color::Color;
use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::periods::{self, COMPLETED, Row, color_periods};
use super::{Bet, BetStatus, ColorGame, Period, Status, bets};
use crate::players::PlayerId;
use crate::storage::cached;
use crate::wallet::{StakeId, WalletError};

/// A bet as staff see it.
#[derive(Clone, Debug)]
pub struct BetRecord {
    pub id: StakeId,
    pub player: PlayerId,
    pub period: Arc<Period>,
    /// Withheld until the period is completed.
    pub color: Option<Color>,
    pub amount: Money,
    pub placed_at: Timestamp,
    pub status: BetStatus,
    pub settled_at: Option<Timestamp>,
}

impl From<Bet> for BetRecord {
    fn from(Bet { id, player, period, color, amount, placed_at, status, settled_at }: Bet) -> Self {
        let color = (period.status == Status::Completed).then_some(color);
        BetRecord { id, player, period, color, amount, placed_at, status, settled_at }
    }
}

/// A period, and one page of its bets, oldest first.
#[derive(Clone, Debug)]
pub struct PeriodRecord {
    pub period: Arc<Period>,
    pub bet_count: i64,
    pub bets: Vec<BetRecord>,
}

impl ColorGame {
    /// The period that was opened last, as it is stored.
    ///
    /// # Errors
    /// The read fails.
    pub async fn latest_period(&self) -> Result<Option<Arc<Period>>, WalletError> {
        self.services.readers().read(|db| periods::latest(db)?.map(|row| row.public()).transpose()).await
    }

    /// Completed periods, newest first, from below the row id `before`.
    ///
    /// # Errors
    /// The read fails.
    pub async fn completed_periods(
        &self,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Arc<Period>>, WalletError> {
        let query = color_periods::table
            .filter(color_periods::id.lt(before.unwrap_or(i64::MAX)).and(color_periods::status.eq(COMPLETED)))
            .order(color_periods::id.desc())
            .limit(limit.into());
        self.services.readers().read(move |db| query.load::<Row>(db)?.iter().map(Row::public).collect()).await
    }

    /// A player's bets, newest first, as far back as the period with the row id `since_period`. `None` if `before`
    /// is not one of that player's bets.
    ///
    /// # Errors
    /// The read fails.
    pub async fn bets_of(
        &self,
        player: PlayerId,
        since_period: Option<i64>,
        before: Option<StakeId>,
        limit: u32,
    ) -> Result<Option<Vec<Bet>>, WalletError> {
        let read = move |db: &mut SqliteConnection| {
            let mut next = match before {
                None => cached!("SELECT last_bet_id FROM color_players WHERE player_id = ?", player)
                    .returning::<BigInt>()
                    .get_result(db)
                    .optional()?,
                Some(before) => match bets::find_row(db, before)?.filter(|row| row.player_id == player.0) {
                    Some(row) => row.previous_id,
                    None => return Ok(None),
                },
            };
            let mut page: Vec<Bet> = Vec::new();
            while let Some(id) = next.filter(|_| page.len() < limit as usize) {
                let row = bets::find_row(db, StakeId(id))?.ok_or(diesel::NotFound)?;
                if since_period.is_some_and(|since| row.period < since) {
                    break;
                }
                let period = match page.last().filter(|newer| newer.period.id == row.period) {
                    Some(newer) => newer.period.clone(),
                    None => periods::load(db, row.period)?,
                };
                next = row.previous_id;
                page.push(row.into_bet(period)?);
            }
            Ok(Some(page))
        };
        self.services.readers().read(read).await
    }

    /// For a dispute about one stake. `None` if it is no colour bet.
    ///
    /// # Errors
    /// The read fails.
    pub async fn bet_record(&self, stake: StakeId) -> Result<Option<BetRecord>, WalletError> {
        self.services.readers().read(move |db| Ok(bets::find(db, stake)?.map(BetRecord::from))).await
    }

    /// For a dispute about a period, with its bets from above `after`. `None` if it was never opened.
    ///
    /// # Errors
    /// The read fails.
    pub async fn period_record(
        &self,
        period_id: String,
        after: Option<StakeId>,
        limit: u32,
    ) -> Result<Option<PeriodRecord>, WalletError> {
        let read = move |db: &mut SqliteConnection| {
            let row =
                color_periods::table.filter(color_periods::period_id.eq(period_id)).get_result::<Row>(db);
            let Some(row) = row.optional()? else { return Ok(None) };
            let period = row.public()?;
            let bet_count = cached!("SELECT count(*) FROM color_bets WHERE period = ?", period.id)
                .returning::<BigInt>()
                .get_result(db)?;
            let bets = bets::of_period(db, &period, after.unwrap_or(StakeId(0)), limit)?;
            Ok(Some(PeriodRecord { period, bet_count, bets: bets.into_iter().map(Into::into).collect() }))
        };
        self.services.readers().read(read).await
    }
}
