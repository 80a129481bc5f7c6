//! A player's limits and breaks as they stand, with what is left under each limit.

use croupier_rules::money::{Denomination, Money};
use croupier_rules::protection::{Break, LossLimit, Period, lost_within, strictest};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::marks::Marks;
use super::store;
use crate::Services;
use crate::currencies;
use crate::players::PlayerId;
use crate::wallet::{AccountKey, WalletError};

#[derive(Debug)]
pub struct Standing {
    pub at: Timestamp,
    /// Those that are running, of every party.
    pub breaks: Vec<Break>,
    /// Those of every party, whether or not a stricter one overrules them.
    pub limits: Vec<(Denomination, LossLimit)>,
    pub in_force: Vec<LimitInForce>,
}

#[derive(Debug)]
pub struct LimitInForce {
    pub denomination: Denomination,
    pub limit: LossLimit,
    /// Below zero when the player is ahead.
    pub lost: Money,
}

impl Standing {
    pub(super) fn read(db: &mut SqliteConnection, player: PlayerId, now: Timestamp) -> QueryResult<Standing> {
        let breaks = store::breaks(db, player)?.into_iter().filter(|taken| taken.until > now).collect();
        let mut standing = Standing { at: now, breaks, limits: Vec::new(), in_force: Vec::new() };
        for (currency, mut limits) in store::limits(db, player, now)? {
            limits.sort_by_key(|limit| (limit.period, limit.party));
            let denomination = currencies::find(db, currency)?.ok_or(diesel::NotFound)?.denomination;
            let mut marks = Marks::of(db, AccountKey { player, currency })?;
            for limit in Period::ALL.into_iter().filter_map(|period| strictest(&limits, period, now)) {
                let lost = lost_within(&mut marks, limit.period, now)?;
                standing.in_force.push(LimitInForce { denomination, limit, lost });
            }
            standing.limits.extend(limits.into_iter().map(|limit| (denomination, limit)));
        }
        Ok(standing)
    }
}

impl Services {
    pub async fn protection_standing(&self, player: PlayerId) -> Result<Standing, WalletError> {
        let now = self.clock.now();
        self.readers().read(move |db| Standing::read(db, player, now)).await
    }

    /// Returns less stakes over the account's whole life, with open stakes counted as lost.
    pub async fn net_result(&self, account: AccountKey) -> Result<Money, WalletError> {
        let read = move |db: &mut SqliteConnection| {
            Ok(Money(Marks::of(db, account).optional()?.map_or(0, |marks| marks.net_result)))
        };
        self.readers().read(read).await
    }
}
