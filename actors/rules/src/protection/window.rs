//! Whether a stake fits under the loss limits, and if not, when it will.
//!
//! A window's loss is stakes less returns of the rounds that ended in it, plus every open stake.

use super::{LossLimit, Period, strictest};
use crate::money::Money;
use crate::time::Timestamp;

/// A win that leaves one window can close it again while another opens. After this many such turns the answer
/// is a time before which the stake certainly does not fit.
const MAX_TURNS: usize = 8;

/// One account's running loss, counted from its first round.
pub trait Losses {
    type Error;

    /// Everything lost so far, open stakes included. Below zero when the player is ahead.
    fn total(&self) -> Money;

    /// The loss of the rounds that had ended at `time`.
    fn ended_by(&mut self, time: Timestamp) -> Result<Money, Self::Error>;

    /// The first time after `after` at which [`Self::ended_by`] is at least `total`.
    fn first_reaching(&mut self, after: Timestamp, total: Money) -> Result<Option<Timestamp>, Self::Error>;
}

/// Why a stake does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Excess {
    /// Of the limits that refuse it, the one that does so for longest.
    pub limit: LossLimit,
    /// The largest stake that this limit takes now.
    pub remaining: Money,
    /// When every limit takes the stake, if the player stops now and loses what is open. `None` is never.
    pub until: Option<Timestamp>,
}

/// The loss in the window that ends at `now`.
pub fn lost_within<L: Losses>(losses: &mut L, period: Period, now: Timestamp) -> Result<Money, L::Error> {
    Ok(Money(losses.total().0.saturating_sub(losses.ended_by(now - period.span())?.0)))
}

impl LossLimit {
    pub fn remaining(self, lost: Money) -> Money {
        Money(self.amount.0.saturating_sub(lost.0).max(0))
    }
}

/// `None` if losing `stake` would leave the player within all of `limits`, which are those of one currency.
pub fn excess<L: Losses>(
    limits: &[LossLimit],
    losses: &mut L,
    stake: Money,
    now: Timestamp,
) -> Result<Option<Excess>, L::Error> {
    let mut search = Search { limits, losses, stake, now };
    let mut refusing = Vec::new();
    for limit in Period::ALL.into_iter().filter_map(|period| strictest(limits, period, now)) {
        let remaining = limit.remaining(lost_within(search.losses, limit.period, now)?);
        if stake > remaining {
            refusing.push(Excess { limit, remaining, until: search.first_fit(limit.period, now)? });
        }
    }
    let Some(longest) = refusing.into_iter().max_by_key(|excess| (excess.until.is_none(), excess.until))
    else {
        return Ok(None);
    };
    let until = longest.until.map(|from| search.first_fit_of_all(from)).transpose()?.flatten();
    Ok(Some(Excess { until, ..longest }))
}

struct Search<'a, L> {
    limits: &'a [LossLimit],
    losses: &'a mut L,
    stake: Money,
    now: Timestamp,
}

impl<L: Losses> Search<'_, L> {
    fn first_fit_of_all(&mut self, mut time: Timestamp) -> Result<Option<Timestamp>, L::Error> {
        for _ in 0..MAX_TURNS {
            let before = time;
            for period in Period::ALL {
                let Some(fit) = self.first_fit(period, time)? else { return Ok(None) };
                time = fit;
            }
            if time == before {
                break;
            }
        }
        Ok(Some(time))
    }

    /// The first time from `time` on at which this period takes the stake, with its loosenings as they fall due.
    fn first_fit(&mut self, period: Period, mut time: Timestamp) -> Result<Option<Timestamp>, L::Error> {
        while let Some(limit) = strictest(self.limits, period, time) {
            let fit = self.first_fit_under(limit, time)?;
            match limit.pending {
                Some(loosening) if fit.is_none_or(|fit| fit > loosening.at) => time = loosening.at,
                _ => return Ok(fit),
            }
        }
        Ok(Some(time))
    }

    fn first_fit_under(&mut self, limit: LossLimit, time: Timestamp) -> Result<Option<Timestamp>, L::Error> {
        let span = limit.period.span();
        let emptied = self.now + span;
        if time < emptied {
            // This much of the running loss has to lie before the window.
            let needed = Money(self.losses.total().0.saturating_add(self.stake.0 - limit.amount.0));
            if self.losses.ended_by(time - span)? >= needed {
                return Ok(Some(time));
            }
            if let Some(ended) = self.losses.first_reaching(time - span, needed)? {
                return Ok(Some(ended + span));
            }
        }
        Ok((self.stake <= limit.amount).then_some(time.max(emptied)))
    }
}
