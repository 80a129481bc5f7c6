//! Grants of free bets, as staff and the operator look through them.

use std::ops::Range;

use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;

use super::free_bets::select_grants;
use super::{Grant, PlayerId};
use crate::error::WalletError;
use crate::storage::{Readers, all_given};
use crate::{row, sql};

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
        let GrantFilter { player, campaign, currency, after } = filter;
        let older = "(created_at, bonus_id) < (SELECT created_at, bonus_id FROM bonuses WHERE bonus_id = ?4)";
        let query = format!(
            select_grants!("WHERE {} ORDER BY created_at DESC, bonus_id DESC LIMIT ?5"),
            all_given([
                (player.is_some(), "player_id = ?1"),
                (campaign.is_some(), "campaign = ?2"),
                (currency.is_some(), "currency = ?3"),
                (after.is_some(), older),
            ])
        );
        self.read(move |db| {
            sql!(&query, player, campaign.as_ref(), currency.as_ref(), after.as_ref(), limit).load(db)
        })
        .await
    }

    /// Of the grants that were made in that time.
    ///
    /// # Errors
    /// The read fails.
    pub async fn campaigns(&self, made: Range<Timestamp>) -> Result<Vec<Campaign>, WalletError> {
        let sums = sql!(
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
