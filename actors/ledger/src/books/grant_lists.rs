//! Grants of free bets, as staff and the operator look through them.

use std::ops::Range;

use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::{Bool, Text};

use super::free_bets::{Row, bonuses};
use super::{Grant, PlayerId};
use crate::error::WalletError;
use crate::row;
use crate::storage::{Db, Readers};

#[derive(Default)]
pub struct GrantFilter {
    pub player: Option<PlayerId>,
    pub campaign: Option<String>,
    pub currency: Option<Currency>,
    /// The `bonus_id` of the last grant of the page before.
    pub after: Option<String>,
}

row! {
    /// The grants of one campaign in one currency.
    pub struct Campaign {
        pub name: Option<String>,
        pub currency: Currency,
        pub grants: i64,
        pub players: i64,
        pub free_bets: i64,
        pub played: i64,
        /// In minor units.
        pub won: i64,
    }
}

impl Readers {
    /// Newest first, ended ones included.
    ///
    /// # Errors
    /// The read fails.
    pub async fn grants(&self, filter: GrantFilter, limit: u32) -> Result<Vec<Grant>, WalletError> {
        let read = move |db: &mut Db| {
            let mut query = bonuses::table.into_boxed();
            if let Some(player) = filter.player {
                query = query.filter(bonuses::player_id.eq(player.0));
            }
            if let Some(campaign) = filter.campaign {
                query = query.filter(bonuses::campaign.eq(campaign));
            }
            if let Some(currency) = filter.currency {
                query = query.filter(bonuses::currency.eq(currency.to_string()));
            }
            if let Some(after) = filter.after {
                let older =
                    "(created_at, bonus_id) < (SELECT created_at, bonus_id FROM bonuses WHERE bonus_id = ";
                query = query.filter(sql::<Bool>(older).bind::<Text, _>(after).sql(")"));
            }
            let newest = query.order((bonuses::created_at.desc(), bonuses::bonus_id.desc()));
            newest.limit(limit.into()).load::<Row>(db)?.into_iter().map(Row::into_grant).collect()
        };
        self.read(read).await
    }

    /// Of the grants that were made in that time.
    ///
    /// # Errors
    /// The read fails.
    pub async fn campaigns(&self, made: Range<Timestamp>) -> Result<Vec<Campaign>, WalletError> {
        let sums = crate::sql!(
            "SELECT campaign, currency, count(*), count(DISTINCT player_id), sum(count),
                    sum(count - available - open_rounds), sum(win_sum)
             FROM bonuses WHERE created_at >= ? AND created_at < ? GROUP BY campaign, currency
             ORDER BY campaign NULLS LAST, currency",
            made.start,
            made.end
        );
        self.read(|db| sums.load(db)).await
    }
}
