//! Exact amounts: whole minor units inside, decimal text outside.

mod currency;
mod parse;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

pub use currency::{Currency, Denomination, InvalidCurrency};
pub use parse::{AmountError, parse_decimal};

/// A number of minor units (cents, satoshis). The currency travels beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Money(pub i64);

/// What a round pays on average, in ten-thousandths of a minor unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expectation(pub i128);

impl Expectation {
    /// Of `win`, if that comes in `chances` cases `out_of` some.
    pub fn of(win: Money, chances: usize, out_of: usize) -> Expectation {
        Expectation((i128::from(win.0) * 10_000 * chances as i128).checked_div(out_of as i128).unwrap_or(0))
    }
}

impl Money {
    pub const ZERO: Money = Money(0);
    /// The most that deposits may bring one currency's total to. The rest of `i64` is room for wins.
    pub const MAX_SUPPLY: Money = Money(2_000_000_000_000_000_000);
    /// The highest stake or win cap that an operator can set.
    pub const MAX_LIMIT: Money = Money(1_000_000_000_000_000);

    pub fn checked_add(self, other: Money) -> Option<Money> {
        self.0.checked_add(other.0).map(Money)
    }

    pub fn checked_sub(self, other: Money) -> Option<Money> {
        self.0.checked_sub(other.0).map(Money)
    }

    /// `self * numerator / denominator`, rounded down. `None` if that overflows or divides by zero.
    pub fn scaled(self, numerator: u64, denominator: u64) -> Option<Money> {
        let product = i128::from(self.0) * i128::from(numerator);
        i64::try_from(product.checked_div_euclid(i128::from(denominator))?).ok().map(Money)
    }

    /// The amount in major units, with exactly `decimals` places.
    pub fn to_decimal(self, decimals: u8) -> Decimal {
        Decimal::new(self.0, u32::from(decimals))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_rounds_down_and_reports_overflow() {
        assert_eq!(Money(50).scaled(107, 100), Some(Money(53)));
        assert_eq!(Money(1).scaled(150, 100), Some(Money(1)));
        assert_eq!(Money(i64::MAX).scaled(2, 1), None);
        assert_eq!(Money(1).scaled(1, 0), None);
    }

    #[test]
    fn decimals_are_padded() {
        for (minor, decimals, text) in
            [(0, 2, "0.00"), (500, 0, "500"), (1, 8, "0.00000001"), (-1500, 3, "-1.500")]
        {
            assert_eq!(Money(minor).to_decimal(decimals).to_string(), text);
        }
    }
}
