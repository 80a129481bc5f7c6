//! Reads decimal text exactly. `Decimal`'s own parsers round long fractions and accept `1_000`, so the
//! digits are taken apart here.

use rust_decimal::Decimal;

use super::{Currency, Denomination, Money};

/// The most digits, and the finest scale, that a `Decimal` always holds.
const DECIMAL_DIGITS: i64 = 28;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AmountError {
    #[error("Invalid amount: it is missing")]
    Missing,
    #[error("Invalid amount: it is not a number")]
    NotANumber,
    #[error("Invalid amount: a comma is ambiguous; write decimals with a point, as in 1.50")]
    Ambiguous,
    #[error("Invalid amount: it must be above zero")]
    Zero,
    #[error("Invalid amount: it must not be negative")]
    Negative,
    #[error("Invalid amount: it is too large")]
    TooLarge,
    #[error("Invalid amount: it has too many decimal places")]
    TooPrecise,
    #[error("Invalid amount: {currency} has {decimals} decimal places")]
    FinerThanCurrency { currency: Currency, decimals: u8 },
    #[error("Invalid amount: the minimum bet is {0}")]
    BelowMinimum(String),
    #[error("Invalid amount: the maximum bet is {0}")]
    AboveMaximum(String),
}

/// Reads a number above zero, plain or with an exponent, without trailing zeros in its fraction.
///
/// # Errors
/// The text is no number, is not above zero, or cannot be held exactly.
pub fn parse_decimal(text: &str) -> Result<Decimal, AmountError> {
    let text = text.trim();
    if text.contains(',') && text.bytes().all(|byte| byte.is_ascii_digit() || b",.".contains(&byte)) {
        return Err(AmountError::Ambiguous);
    }
    let (negative, unsigned) = split_sign(text);
    let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, parse_exponent(exponent)?),
        None => (unsigned, 0),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    if !is_digits(&digits) {
        return Err(AmountError::NotANumber);
    }
    let without_trailing = digits.trim_end_matches('0');
    let significant = without_trailing.trim_start_matches('0');
    if significant.is_empty() {
        return Err(AmountError::Zero);
    }
    if negative {
        return Err(AmountError::Negative);
    }
    // The value is `significant * 10^power`.
    let power = exponent + whole.len() as i64 - without_trailing.len() as i64;
    let length = significant.len() as i64;
    if length + power > DECIMAL_DIGITS {
        return Err(AmountError::TooLarge);
    }
    if length > DECIMAL_DIGITS || -power > DECIMAL_DIGITS {
        return Err(AmountError::TooPrecise);
    }
    let integer: i128 = significant.parse().map_err(|_| AmountError::NotANumber)?;
    let integer = integer * 10_i128.pow(power.max(0) as u32);
    Decimal::try_from_i128_with_scale(integer, (-power).max(0) as u32).map_err(|_| AmountError::TooLarge)
}

pub(super) fn parse_money(text: &str, denomination: Denomination) -> Result<Money, AmountError> {
    let Denomination { currency, decimals } = denomination;
    let too_fine = AmountError::FinerThanCurrency { currency, decimals };
    let value = match parse_decimal(text) {
        Err(AmountError::TooPrecise) => return Err(too_fine),
        other => other?,
    };
    let padding = u32::from(decimals).checked_sub(value.scale()).ok_or(too_fine)?;
    10_i128
        .checked_pow(padding)
        .and_then(|factor| value.mantissa().checked_mul(factor))
        .and_then(|minor| i64::try_from(minor).ok())
        .map(Money)
        .filter(|&amount| amount <= Money::MAX_SUPPLY)
        .ok_or(AmountError::TooLarge)
}

fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn parse_exponent(text: &str) -> Result<i64, AmountError> {
    let (negative, digits) = split_sign(text);
    if !is_digits(digits) {
        return Err(AmountError::NotANumber);
    }
    // An exponent too long to parse is far out of range either way.
    let size = i64::from(digits.parse().unwrap_or(u32::MAX));
    Ok(if negative { -size } else { size })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const CENTS: Denomination = Denomination { currency: Currency::DEMO, decimals: 2 };

    #[test]
    fn every_spelling_of_an_amount_reads_the_same() {
        let many_zeros = format!("1.{}", "0".repeat(60));
        for text in
            ["1", "1.0", "1.00", "1e0", "1.000", " 1 ", "+1", "1.", "100e-2", "0.01E+2", "001", &many_zeros]
        {
            assert_eq!(CENTS.parse(text), Ok(Money(100)), "{text}");
        }
        assert_eq!(CENTS.parse("0.48"), Ok(Money(48)));
        assert_eq!(CENTS.parse(".5"), Ok(Money(50)));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let too_fine = AmountError::FinerThanCurrency { currency: Currency::DEMO, decimals: 2 };
        let cases = [
            ("1e-8", too_fine.clone()),
            ("0.005", too_fine.clone()),
            ("1.005", too_fine.clone()),
            ("1.00000000000000000000000000000000001", too_fine.clone()),
            ("1e-99999999999999999999", too_fine),
            ("0", AmountError::Zero),
            ("-0.0", AmountError::Zero),
            ("-1", AmountError::Negative),
            ("1e17", AmountError::TooLarge),
            ("1e28", AmountError::TooLarge),
            ("1e400", AmountError::TooLarge),
            ("1,50", AmountError::Ambiguous),
            ("1,000.00", AmountError::Ambiguous),
            ("", AmountError::NotANumber),
            (".", AmountError::NotANumber),
            ("NaN", AmountError::NotANumber),
            ("1_000", AmountError::NotANumber),
            ("1.2.3", AmountError::NotANumber),
            ("1e", AmountError::NotANumber),
        ];
        for (text, error) in cases {
            assert_eq!(CENTS.parse(text), Err(error), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn what_is_written_reads_back(minor in 1..=Money::MAX_SUPPLY.0, decimals in 0..=Denomination::MAX_DECIMALS) {
            let denomination = Denomination { decimals, ..CENTS };
            let text = denomination.decimal(Money(minor)).to_string();
            prop_assert_eq!(denomination.parse(&text), Ok(Money(minor)));
            prop_assert_eq!(denomination.parse(&format!("{minor}e-{decimals}")), Ok(Money(minor)));
        }

        #[test]
        fn whatever_is_accepted_is_in_range(text in "[-+]?[0-9]{0,32}[.,]?[0-9]{0,32}([eE][-+]?[0-9]{0,3})?") {
            if let Ok(amount) = CENTS.parse(&text) {
                prop_assert!(Money::ZERO < amount && amount <= Money::MAX_SUPPLY);
            }
        }
    }
}
