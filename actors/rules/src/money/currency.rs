use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize, Serializer};

use super::{AmountError, Money, parse};

const MAX_CODE_LENGTH: usize = 8;

/// An upper-case currency code, such as `USD` or `DEMO`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Currency([u8; MAX_CODE_LENGTH]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Invalid currency: a code has 3 to 8 letters, such as USD")]
pub struct InvalidCurrency;

impl Currency {
    /// Play money.
    pub const DEMO: Currency = Currency(*b"DEMO\0\0\0\0");

    pub fn as_str(&self) -> &str {
        let length = self.0.iter().position(|&byte| byte == 0).unwrap_or(MAX_CODE_LENGTH);
        str::from_utf8(&self.0[..length]).expect("a code holds ASCII letters only")
    }
}

impl FromStr for Currency {
    type Err = InvalidCurrency;

    /// Reads a code in any letter case, ignoring surrounding spaces.
    fn from_str(text: &str) -> Result<Self, InvalidCurrency> {
        let letters = text.trim().as_bytes();
        if !(3..=MAX_CODE_LENGTH).contains(&letters.len()) || !letters.iter().all(u8::is_ascii_alphabetic) {
            return Err(InvalidCurrency);
        }
        let mut code = [0; MAX_CODE_LENGTH];
        code[..letters.len()].copy_from_slice(letters);
        code.make_ascii_uppercase();
        Ok(Currency(code))
    }
}

impl TryFrom<String> for Currency {
    type Error = <Currency as FromStr>::Err;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A currency with its number of decimals: all that is needed to read and write its amounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Denomination {
    pub currency: Currency,
    pub decimals: u8,
}

impl Denomination {
    pub const MAX_DECIMALS: u8 = 8;

    /// Reads an amount above zero. Nothing is rounded.
    ///
    /// # Errors
    /// The text is no number, is not above zero, is too large, or is finer than the currency.
    pub fn parse(self, text: &str) -> Result<Money, AmountError> {
        parse::parse_money(text, self)
    }

    /// As [`Self::parse`], for the few places where zero has a meaning.
    pub fn parse_or_zero(self, text: &str) -> Result<Money, AmountError> {
        match self.parse(text) {
            Err(AmountError::Zero) => Ok(Money::ZERO),
            other => other,
        }
    }

    /// The amount in major units, padded to the currency's decimals.
    pub fn decimal(self, amount: Money) -> Decimal {
        amount.to_decimal(self.decimals)
    }

    /// The amount for a message, such as `1.50 USD`.
    pub fn describe(self, amount: Money) -> String {
        format!("{} {}", self.decimal(amount), self.currency)
    }

    /// Checks a stake against its limits.
    ///
    /// # Errors
    /// The stake is outside them; the error names the limit.
    pub fn check_limits(self, stake: Money, min: Money, max: Money) -> Result<(), AmountError> {
        if stake < min {
            Err(AmountError::BelowMinimum(self.describe(min)))
        } else if stake > max {
            Err(AmountError::AboveMaximum(self.describe(max)))
        } else {
            Ok(())
        }
    }
}
