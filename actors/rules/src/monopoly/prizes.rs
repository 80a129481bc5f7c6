//! Rewards, which are scores, and the split of a staked pot in proportion to them.

use rust_decimal::Decimal;

use super::Cash;
use crate::money::Money;

const POOL_PER_SEAT: Cash = Cash::dollars(600);
const WHOLE_POT: u16 = 10_000;

pub fn reward_pool(seats: usize) -> Cash {
    Cash(POOL_PER_SEAT.0 * seats as i64)
}

/// The reward for each place in a game of two or more, from the first player out to the winner.
pub fn rewards(seats: usize) -> Vec<Cash> {
    let mut pool = reward_pool(seats);
    let mut rewards = vec![Cash(0)];
    for remaining in (1..seats as i64 - 1).rev() {
        let reward = Cash(pool.0 / (2 * remaining));
        pool -= reward;
        rewards.push(reward);
    }
    rewards.push(Cash(reward_pool(seats).0 / 2));
    rewards
}

/// The house's share of a pot, in hundredths of a percent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rake(u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a rake is 0 to 100 percent, with at most two decimal places")]
pub struct InvalidRake;

impl Rake {
    pub const NONE: Rake = Rake(0);

    /// # Errors
    /// It is below zero or more than the whole pot.
    pub fn from_hundredths(hundredths: i64) -> Result<Rake, InvalidRake> {
        u16::try_from(hundredths).ok().filter(|&share| share <= WHOLE_POT).map(Rake).ok_or(InvalidRake)
    }

    pub fn hundredths(self) -> u16 {
        self.0
    }

    /// What the players get back of their stakes, taken together.
    pub fn return_basis_points(self) -> u32 {
        10_000 - u32::from(self.0)
    }

    /// The percentage without trailing zeros, such as `2.5`.
    pub fn percent(self) -> Decimal {
        Decimal::new(i64::from(self.0), 2).normalize()
    }
}

/// Where a pot goes. The prizes and the rake add up to the stakes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// From the first player out to the winner.
    pub prizes: Vec<Money>,
    pub rake: Money,
}

impl Split {
    /// Splits the pot of two to four stakes, each at most [`Money::MAX_LIMIT`]. The rake and each share round
    /// down, and the winner takes what is left over.
    pub fn of(stake: Money, seats: usize, rake: Rake) -> Split {
        let part = |amount: Money, numerator: i64, denominator: i64| {
            amount.scaled(numerator as u64, denominator as u64).expect("a few stakes fit in an amount")
        };
        let pot = part(stake, seats as i64, 1);
        let rake = part(pot, rake.0.into(), WHOLE_POT.into());
        let shared = Money(pot.0 - rake.0);
        let rewards = rewards(seats);
        let total = rewards.iter().map(|reward| reward.0).sum();
        let mut prizes: Vec<Money> =
            rewards[..seats - 1].iter().map(|reward| part(shared, reward.0, total)).collect();
        prizes.push(Money(shared.0 - prizes.iter().map(|prize| prize.0).sum::<i64>()));
        Split { prizes, rake }
    }
}
