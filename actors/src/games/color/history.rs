//! Reads for players. None of them scans.

use std::sync::Arc;

use croupier_ledger::storage::Db;
use croupier_ledger::{PlayerId, StakeId, WalletError, sql};
use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::periods::{self, COMPLETED, Row, color_periods};
use super::{Bet, ColorTable, Period, bets};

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
        let query = color_periods::table
            .filter(color_periods::id.lt(before.unwrap_or(i64::MAX)).and(color_periods::status.eq(COMPLETED)))
            .order(color_periods::id.desc())
            .limit(limit.into());
        self.kit.readers.read(move |db| query.load::<Row>(db)?.iter().map(Row::public).collect()).await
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
        let read = move |db: &mut Db| {
            let mut next = match before {
                None => sql!("SELECT last_bet_id FROM color_players WHERE player_id = ?", player)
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
        self.kit.readers.read(read).await
    }
}
