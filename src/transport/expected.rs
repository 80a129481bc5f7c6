//! Keeps a change from overwriting a newer one that its sender has not seen.

use std::collections::BTreeMap;

use croupier_rules::money::parse_decimal;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::ApiError;
use super::wire::Amount;

/// Fields as the sender last read them. If one has another value by now, the request gets 409 and changes nothing.
#[derive(Default, Deserialize, ToSchema)]
#[schema(value_type = Object)]
pub struct Expected(BTreeMap<String, Amount>);

impl Expected {
    /// `current` is what a read would give, and must come from the wallet job that makes the change. A field that
    /// it lacks counts as `null`.
    pub fn check(&self, current: impl Serialize) -> Result<(), ApiError> {
        let text = serde_json::to_string(&current).unwrap_or_default();
        let current: BTreeMap<String, Amount> = serde_json::from_str(&text).unwrap_or_default();
        for (field, Amount(seen)) in &self.0 {
            let now = current.get(field).map_or("null", |value| &value.0);
            if !same(seen, now) {
                let message = format!("{field} has been changed since it was read, and is now {now}");
                return Err(ApiError::conflict(message).at(field));
            }
        }
        Ok(())
    }
}

/// A field of a reply may be sent back with a change. One that the route cannot change must then be as it is.
pub fn check_read_only<T: PartialEq>(field: &str, sent: Option<T>, current: T) -> Result<(), ApiError> {
    if sent.is_none_or(|sent| sent == current) {
        return Ok(());
    }
    let message = format!("{field} cannot be changed here: leave it out, or send it as it is now");
    Err(ApiError::conflict(message).at(field))
}

/// `1.5` and `"1.50"` are the same, and so are lists that differ only in their spaces.
fn same(one: &str, other: &str) -> bool {
    let list = |text| serde_json::from_str::<Vec<Value>>(text).ok();
    one == other
        || matches!((parse_decimal(one), parse_decimal(other)), (Ok(one), Ok(other)) if one == other)
        || list(one).is_some_and(|one| Some(one) == list(other))
}
