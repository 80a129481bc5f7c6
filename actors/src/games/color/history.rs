//! Reads for players. None of them scans.

use std::sync::Arc;

use croupier_ledger::storage::Db;
use croupier_ledger::{AccountKey, PlayerId, StakeId, WalletError, sql};
use diesel::prelude::*;

use super::periods::{self, Row, select_periods};
use super::{Bet, ColorTable, ColorTables, Period, bets};

impl ColorTable {
    /// Completed periods, newest first, from below the row id `before`.
    ///
    /// # Errors
    /// The read fails.
    pub async fn completed_periods(
        &self,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Arc<Period>>, WalletError> {
        let (table, before) = (self.id.clone(), before.unwrap_or(i64::MAX));
        let query = select_periods!(
            "WHERE table_id = ? AND id < ? AND status = 'completed' ORDER BY id DESC LIMIT ?"
        );
        let read = move |db: &mut Db| {
            sql!(query, table.as_str(), before, limit).load::<Row>(db)?.iter().map(Row::public).collect()
        };
        self.kit.readers.read(read).await
    }

    /// A player's bets, newest first, as far back as the period with the row id `since_period`. `None` if `before`
    /// is not one of them.
    ///
    /// # Errors
    /// The read fails.
    pub async fn bets_of(
        &self,
        AccountKey { player, currency }: AccountKey,
        since_period: Option<i64>,
        before: Option<StakeId>,
        limit: u32,
    ) -> Result<Option<Vec<Bet>>, WalletError> {
        let chain = self.id.chain(currency);
        let read = move |db: &mut Db| {
            let mut next = match before {
                None => sql!(
                    "SELECT last_bet_id FROM color_bettors WHERE player_id = ? AND chain = ?",
                    player,
                    &chain
                )
                .get_result(db)
                .optional()?,
                Some(before) => {
                    let is_ours = |bet: &Bet| {
                        bet.player == player && bet.period.table.chain(bet.denomination.currency) == chain
                    };
                    match bets::find(db, before)?.filter(is_ours) {
                        Some(_) => bets::find_row(db, before)?.and_then(|row| row.previous_id),
                        None => return Ok(None),
                    }
                }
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
        self.kit.readers.read(read).await
    }

    /// The period, with a page of its bets once it is completed, newest first.
    ///
    /// # Errors
    /// The read fails.
    pub async fn bets_in(
        &self,
        period_id: &str,
        before: Option<StakeId>,
        limit: u32,
    ) -> Result<Option<(Arc<Period>, Vec<Bet>)>, WalletError> {
        let (table, name) = (self.id.clone(), self.id.qualify(period_id));
        let read = move |db: &mut Db| {
            let period = periods::named(db, &name)?.map(|row| row.public()).transpose()?;
            let Some(period) = period.filter(|period| period.table == table) else { return Ok(None) };
            let limit = if period.outcome.is_some() { limit } else { 0 };
            let rows = bets::of_period_before(db, period.id, before.unwrap_or(StakeId(i64::MAX)), limit)?;
            let bets =
                rows.into_iter().map(|row| row.into_bet(period.clone())).collect::<QueryResult<_>>()?;
            Ok(Some((period, bets)))
        };
        self.kit.readers.read(read).await
    }
}

impl ColorTables {
    /// `None` unless it is a bet of this player's.
    ///
    /// # Errors
    /// The read fails.
    pub async fn own_bet(&self, player: PlayerId, id: StakeId) -> Result<Option<Bet>, WalletError> {
        Ok(self.kit.readers.read(move |db| bets::find(db, id)).await?.filter(|bet| bet.player == player))
    }
}
