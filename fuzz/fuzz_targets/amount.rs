//! An amount is taken at exactly the value that another library reads in it, or refused with reason.
#![no_main]

use bigdecimal::{BigDecimal, ToPrimitive};
use croupier_rules::money::{Currency, Denomination, Money};

/// The other library works a power of ten out in full.
const LARGEST_SCALE: i64 = 10_000;

fn minor_units(text: &str, decimals: u8) -> Option<Money> {
    let value: BigDecimal = text.trim().parse().ok()?;
    let scale = value.fractional_digit_count();
    let minor =
        (-LARGEST_SCALE..LARGEST_SCALE).contains(&scale).then(|| value * 10_i64.pow(decimals.into()))?;
    let whole = minor.is_integer().then(|| minor.with_scale(0).to_i64())??;
    Some(Money(whole)).filter(|&amount| Money::ZERO < amount && amount <= Money::MAX_SUPPLY)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for decimals in [0, 2, Denomination::MAX_DECIMALS] {
        let denomination = Denomination { currency: Currency::DEMO, decimals };
        match denomination.parse(text) {
            Ok(amount) => {
                assert_eq!(Some(amount), minor_units(text, decimals));
                assert_eq!(denomination.parse(&denomination.decimal(amount).to_string()), Ok(amount));
            }
            // The other library also takes spellings that we refuse, such as `1_000`.
            Err(_) if text.parse::<serde_json::Number>().is_ok() => {
                assert_eq!(minor_units(text, decimals), None)
            }
            Err(_) => {}
        }
    }
});
