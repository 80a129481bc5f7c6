//! Filters in a query, where a form sends a blank for one that is not set.

use std::str::FromStr;

use crate::transport::ApiError;

pub fn filled(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// `expected` completes the sentence "it must be ...".
pub fn parsed<T: FromStr>(field: &str, text: Option<String>, expected: &str) -> Result<Option<T>, ApiError> {
    let invalid = |_| ApiError::invalid(field, format!("it must be {expected}"));
    filled(text).map(|text| text.parse().map_err(invalid)).transpose()
}

pub const A_CURRENCY: &str = "a currency's code, such as USD";
pub const A_CURSOR: &str = "the `next` of the page before";
