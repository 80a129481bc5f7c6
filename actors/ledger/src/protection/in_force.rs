//! A player's limits and breaks as they stand, with what is left under each limit.

use croupier_rules::money::{Denomination, Money};
use croupier_rules::protection::{Break, LossLimit, Period, lost_within, strictest};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use crate::Ledger;
use crate::books::loss_marks::Marks;
use crate::books::{AccountKey, CurrencyTerms, PlayerId, limits as limit_rows};
use crate::error::WalletError;
use crate::storage::Db;

#[derive(Debug)]
pub struct LimitsAndBreaks {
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

impl LimitsAndBreaks {
    pub(super) fn read(db: &mut Db, player: PlayerId, now: Timestamp) -> QueryResult<LimitsAndBreaks> {
        let breaks = limit_rows::breaks(db, player)?.into_iter().filter(|taken| taken.until > now).collect();
        let mut found = LimitsAndBreaks { at: now, breaks, limits: Vec::new(), in_force: Vec::new() };
        for (currency, mut limits) in limit_rows::limits(db, player, now)? {
            limits.sort_by_key(|limit| (limit.period, limit.party));
            let denomination = CurrencyTerms::find(db, currency)?.ok_or(diesel::NotFound)?.denomination;
            let mut marks = Marks::of(db, AccountKey { player, currency })?;
            for limit in Period::ALL.into_iter().filter_map(|period| strictest(&limits, period, now)) {
                let lost = lost_within(&mut marks, limit.period, now)?;
                found.in_force.push(LimitInForce { denomination, limit, lost });
            }
            found.limits.extend(limits.into_iter().map(|limit| (denomination, limit)));
        }
        Ok(found)
    }
}

impl Ledger {
    pub async fn limits_and_breaks(&self, player: PlayerId) -> Result<LimitsAndBreaks, WalletError> {
        let now = self.clock.now();
        self.readers.read(move |db| LimitsAndBreaks::read(db, player, now)).await
    }

    /// Returns less stakes over the account's whole life, with open stakes counted as lost.
    pub async fn net_result(&self, account: AccountKey) -> Result<Money, WalletError> {
        let read = move |db: &mut Db| {
            Ok(Money(Marks::of(db, account).optional()?.map_or(0, |marks| marks.net_result)))
        };
        self.readers.read(read).await
    }
}
