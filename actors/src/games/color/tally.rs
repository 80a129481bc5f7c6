//! What a period's bets bring to its draw.

use std::collections::BTreeMap;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{GameTx, sql};
use croupier_rules::color::{Color, PLAYERS_SEEDS, Totals, client_seed};
use croupier_rules::money::{Currency, Money};
use diesel::prelude::*;

use super::Period;
use super::periods::{PAYING, deciding};

pub(super) struct Tally {
    pub totals: BTreeMap<Currency, Totals>,
    pub client_seed: String,
}

impl Tally {
    pub fn of(db: &mut Db, period: &Period) -> QueryResult<Tally> {
        // The wallet waits for this. With one currency, there is none to look up and sort by for each bet.
        let only = period.denomination.as_ref().map(|only| &only.currency);
        let group = if only.is_some() { "period" } else { "currency" };
        let query = format!(
            "SELECT coalesce(?2, (SELECT currency FROM stakes WHERE id = stake_id)) AS currency,
                    sum(amount * (color = 'green')), sum(amount * (color = 'purple')), sum(amount * (color = 'red'))
             FROM color_bets WHERE period = ?1 GROUP BY {group} HAVING currency IS NOT NULL"
        );
        let sums: Vec<(Currency, (Money, Money, Money))> = sql!(&query, period.id, only).load(db)?;
        let totals = sums.into_iter().map(|(currency, sums)| (currency, Totals(sums.into()))).collect();
        if period.table.is_classic() {
            return Ok(Tally { totals, client_seed: period.period_id.clone() });
        }
        let first: Vec<String> = sql!(
            "SELECT client_seed FROM color_bets WHERE period = ? AND client_seed IS NOT NULL ORDER BY stake_id LIMIT ?",
            period.id,
            PLAYERS_SEEDS
        )
        .load(db)?;
        Ok(Tally { totals, client_seed: client_seed(period.table.as_str(), &period.period_id, &first) })
    }

    /// Fixes the period's result. Without a winner it is void.
    pub fn store(self, tx: &mut GameTx, period: &Period, winner: Option<Color>) -> QueryResult<()> {
        sql!(
            "UPDATE color_periods SET status = ?, winning_color = ? WHERE id = ?",
            PAYING,
            winner.map(Color::name),
            period.id
        )
        .execute(tx.db())?;
        if period.table.is_classic() {
            let [green, purple, red] = deciding(&self.totals).0;
            let update =
                "UPDATE color_periods SET total_green = ?, total_purple = ?, total_red = ? WHERE id = ?";
            sql!(update, green, purple, red, period.id).execute(tx.db())?;
        } else {
            let totals =
                self.totals.iter().map(|(currency, totals)| (currency, totals.0.map(|total| total.0)));
            let totals = serde_json::to_string(&BTreeMap::from_iter(totals)).map_err(corrupt)?;
            let update = "UPDATE color_periods SET totals = ?, client_seed = ? WHERE id = ?";
            sql!(update, &totals, &self.client_seed, period.id).execute(tx.db())?;
        }
        sql!("DELETE FROM color_open_totals WHERE period = ?", period.id).execute(tx.db()).map(drop)
    }
}
