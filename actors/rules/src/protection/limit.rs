//! One party's loss limit, and how it changes.

use std::time::Duration;

use super::Party;
use crate::money::Money;
use crate::time::Timestamp;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const LOOSENING_WAIT: Duration = DAY;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Period {
    Daily,
    Weekly,
    Monthly,
}

impl Period {
    pub const ALL: [Period; 3] = [Period::Daily, Period::Weekly, Period::Monthly];

    pub fn name(self) -> &'static str {
        match self {
            Period::Daily => "daily",
            Period::Weekly => "weekly",
            Period::Monthly => "monthly",
        }
    }

    /// The length of the rolling window.
    pub fn span(self) -> Duration {
        match self {
            Period::Daily => DAY,
            Period::Weekly => 7 * DAY,
            Period::Monthly => 30 * DAY,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LossLimit {
    pub period: Period,
    pub party: Party,
    pub amount: Money,
    pub pending: Option<Loosening>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loosening {
    /// `None` removes the limit.
    pub amount: Option<Money>,
    pub at: Timestamp,
}

impl LossLimit {
    /// The limit as it stands at `time`, once a loosening that is due has taken hold.
    pub fn at(self, time: Timestamp) -> Option<LossLimit> {
        match self.pending {
            Some(due) if due.at <= time => {
                due.amount.map(|amount| LossLimit { amount, pending: None, ..self })
            }
            _ => Some(self),
        }
    }

    /// The limit after its party asks for `wanted`, where `None` is no limit. Asking for the amount in force
    /// calls a loosening off.
    pub fn changed_to(self, wanted: Option<Money>, now: Timestamp) -> LossLimit {
        if let Some(amount) = wanted.filter(|&amount| amount <= self.amount) {
            return LossLimit { amount, pending: None, ..self };
        }
        // A request that goes no further than the one already waiting, such as a retry, keeps its place.
        let covers = |waiting: &Loosening| {
            waiting.amount.is_none_or(|waited_for| wanted.is_some_and(|amount| amount <= waited_for))
        };
        let at = self.pending.filter(covers).map_or(now + LOOSENING_WAIT, |waiting| waiting.at);
        LossLimit { pending: Some(Loosening { amount: wanted, at }), ..self }
    }
}

/// The limit of this period that holds at `time`, among those of one currency.
pub fn strictest(limits: &[LossLimit], period: Period, time: Timestamp) -> Option<LossLimit> {
    let standing = limits.iter().filter(|limit| limit.period == period).filter_map(|limit| limit.at(time));
    standing.min_by_key(|limit| (limit.amount, limit.party))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loosening_waits() {
        let (waiting_since, now) = (Timestamp(0), Timestamp(1000));
        let loosening = |amount: Option<i64>, asked: Timestamp| {
            Some(Loosening { amount: amount.map(Money), at: asked + LOOSENING_WAIT })
        };
        // What is pending on a limit of 50, what is asked for, and the limit and what is pending after that.
        let cases = [
            (None, Some(49), 49, None),
            (None, Some(51), 50, loosening(Some(51), now)),
            (None, None, 50, loosening(None, now)),
            (loosening(Some(80), waiting_since), Some(50), 50, None),
            (loosening(None, waiting_since), Some(10), 10, None),
            (loosening(Some(80), waiting_since), Some(80), 50, loosening(Some(80), waiting_since)),
            (loosening(Some(80), waiting_since), Some(60), 50, loosening(Some(60), waiting_since)),
            (loosening(None, waiting_since), None, 50, loosening(None, waiting_since)),
            (loosening(Some(80), waiting_since), Some(81), 50, loosening(Some(81), now)),
            (loosening(Some(80), waiting_since), None, 50, loosening(None, now)),
        ];
        for (pending, wanted, amount, then_pending) in cases {
            let limit = LossLimit { period: Period::Daily, party: Party::Player, amount: Money(50), pending };
            let changed = limit.changed_to(wanted.map(Money), now);
            assert_eq!((changed.amount.0, changed.pending), (amount, then_pending), "{pending:?} {wanted:?}");
        }
    }
}
