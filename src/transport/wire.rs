//! Amounts, times and texts as they appear in JSON. No amount passes through a float on the way.

use std::collections::BTreeMap;

use croupier_ledger::{Catalog, WalletError};
use croupier_rules::money::{AmountError, Currency, Denomination, Money};
use croupier_rules::time::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use super::ApiError;

pub const MAX_ID_CHARS: usize = 128;
pub const MAX_NICKNAME_CHARS: usize = 64;

/// An incoming amount, as the text of its JSON number or string. Any other JSON is kept as well, so that the
/// error is an amount's. serde cannot read this inside a tagged enum or a flattened struct.
#[derive(Clone, Debug, ToSchema)]
#[schema(value_type = String, description = "An exact amount. A JSON number is taken too.", example = "1.50")]
pub struct Amount(pub String);

impl Amount {
    pub fn parse(amount: Option<&Amount>, denomination: Denomination) -> Result<Money, AmountError> {
        denomination.parse(&amount.ok_or(AmountError::Missing)?.0)
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw: Box<str> = Box::<RawValue>::deserialize(deserializer)?.into();
        let text = if raw.starts_with('"') {
            serde_json::from_str(&raw).map_err(de::Error::custom)?
        } else {
            raw.into()
        };
        Ok(Amount(text))
    }
}

/// Goes out as a JSON string with all its decimals: `"1.50"`.
#[derive(Clone, Copy, Debug, ToSchema)]
#[schema(as = DecimalText, value_type = String, description = "An exact decimal", example = "1.50")]
pub struct AsText(pub Decimal);

impl AsText {
    pub fn money(denomination: Denomination, amount: Money) -> Self {
        AsText(denomination.decimal(amount))
    }

    /// For a sum that may pass what `Money` holds.
    pub fn sum(minor_units: i128, decimals: u8) -> Result<Self, WalletError> {
        let sum = Decimal::try_from_i128_with_scale(minor_units, decimals.into());
        sum.map(AsText).map_err(|_| WalletError::Storage)
    }
}

impl Serialize for AsText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

#[derive(Serialize, ToSchema)]
pub struct AccountBalance {
    currency: Currency,
    balance: AsText,
}

impl AccountBalance {
    pub fn new(denomination: Denomination, balance: Money) -> Self {
        AccountBalance { currency: denomination.currency, balance: AsText::money(denomination, balance) }
    }
}

/// Goes out as a JSON number with its exact digits: `1.5`.
#[derive(Clone, Copy, Debug, ToSchema)]
#[schema(as = DecimalNumber, value_type = f64, description = "A decimal, written with its exact digits")]
pub struct AsNumber(pub Decimal);

impl AsNumber {
    pub fn money(denomination: Denomination, amount: Money) -> Self {
        AsNumber(denomination.decimal(amount))
    }
}

impl Serialize for AsNumber {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.normalize().to_string())
            .map_err(ser::Error::custom)?
            .serialize(serializer)
    }
}

/// Goes out as `2025-10-18T00:03:00.000Z`, and comes in with any UTC offset.
#[derive(Clone, Copy, Debug, ToSchema)]
#[schema(value_type = String, format = DateTime, description = "A time in ISO 8601")]
pub struct Time(pub Timestamp);

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let time = jiff::Timestamp::from_millisecond(self.0.0).map_err(ser::Error::custom)?;
        serializer.collect_str(&format_args!("{time:.3}"))
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        // The usual way to write "for ever" lies a day past the last time that jiff can hold.
        let text = if text.trim().starts_with("9999-12-31T") { "9999-12-30T00:00:00Z" } else { text.trim() };
        let time = text.parse::<jiff::Timestamp>().map_err(|_| {
            de::Error::custom("a time with its offset is expected, such as 2030-01-31T12:00:00Z")
        })?;
        Ok(Time(Timestamp(time.as_millisecond())))
    }
}

/// An id of the operator's choosing: any text up to 128 characters. A JSON integer stands for its digits.
#[derive(Clone, ToSchema)]
pub struct ExternalId(pub String);

impl<'de> Deserialize<'de> for ExternalId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ExternalId::read(&Box::<RawValue>::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("an id is a string or an integer"))
    }
}

impl ExternalId {
    /// It reads the text, so that an integer of any size keeps its digits.
    pub fn read(json: &RawValue) -> Option<Self> {
        let text = json.get();
        let is_integer = text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        if is_integer { Some(text.to_owned()) } else { serde_json::from_str(text).ok() }.map(ExternalId)
    }

    pub fn checked(self, field: &'static str) -> Result<String, ApiError> {
        check_text(field, &self.0, MAX_ID_CHARS).map(|()| self.0)
    }
}

/// The `?limit=&before=` of a list.
#[derive(Deserialize, IntoParams)]
pub struct Page {
    /// 50 unless told, and at most 500.
    #[param(value_type = Option<u32>)]
    limit: Option<String>,
    /// The `id` of the last row of the page before.
    pub before: Option<i64>,
}

impl Page {
    const DEFAULT_ROWS: u32 = 50;
    pub const MAX_ROWS: u32 = 500;

    pub fn limit(&self) -> Result<u32, ApiError> {
        self.limit_or(Self::DEFAULT_ROWS)
    }

    pub fn limit_or(&self, default_rows: u32) -> Result<u32, ApiError> {
        let Some(text) = self.limit.as_deref().filter(|text| !text.is_empty()) else {
            return Ok(default_rows);
        };
        match text.parse::<u32>() {
            Ok(rows @ 1..) => Ok(rows.min(Self::MAX_ROWS)),
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Ok(Self::MAX_ROWS),
            _ => Err(ApiError::invalid("limit", "it must be a whole number above zero")),
        }
    }
}

/// Tells `null` from a field that was left out.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

/// Checks an id or a name: 1 to `max_chars` characters, none of them a control character.
pub fn check_text(field: &str, text: &str, max_chars: usize) -> Result<(), ApiError> {
    if text.trim().is_empty() || text.chars().count() > max_chars || text.chars().any(char::is_control) {
        let why = format!("it must be 1 to {max_chars} characters, without control characters");
        return Err(ApiError::invalid(field, why));
    }
    Ok(())
}

/// The display rates, as every route and socket shows them.
pub fn rates(catalog: &Catalog) -> BTreeMap<Currency, AsNumber> {
    catalog.rates.iter().map(|(&currency, &rate)| (currency, AsNumber(rate))).collect()
}
