//! The days of a report, counted from 1970 at `reports.utc_offset`.

use croupier_rules::time::Timestamp;
use jiff::civil::{Date, date};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::settings::Settings;
use crate::transport::ApiError;

const DEFAULT_DAYS: i64 = 30;
const DAY_SECONDS: i64 = 86_400;
const FIRST_DAY: Date = date(1970, 1, 1);

#[derive(Deserialize, IntoParams)]
pub struct Days {
    /// The first day, such as `2030-01-01`. Unless told, the report has 30 days.
    from: Option<String>,
    /// The last day. Today unless told.
    to: Option<String>,
}

impl Days {
    /// # Errors
    /// One is not a date, or they are in the wrong order.
    pub fn first_and_last(&self, today: i64) -> Result<(i64, i64), ApiError> {
        let from = read_day("from", self.from.as_deref())?;
        let to = read_day("to", self.to.as_deref())?.unwrap_or(from.map_or(today, |from| from.max(today)));
        let from = from.unwrap_or(to - DEFAULT_DAYS + 1);
        if from > to {
            return Err(ApiError::bad_request("Invalid to: it is before from").at("to"));
        }
        Ok((from, to))
    }
}

fn read_day(field: &'static str, text: Option<&str>) -> Result<Option<i64>, ApiError> {
    let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) else { return Ok(None) };
    let day = Date::strptime("%Y-%m-%d", text).ok().filter(|day| day.year() >= 1000);
    let day = day.ok_or_else(|| {
        ApiError::bad_request(format!("Invalid {field}: a date such as 2030-01-31 is expected")).at(field)
    })?;
    Ok(Some(day.duration_since(FIRST_DAY).as_secs() / DAY_SECONDS))
}

pub fn today(now: Timestamp, settings: &Settings) -> i64 {
    (now.0 / 1000 + i64::from(settings.reports.utc_offset.seconds)).div_euclid(DAY_SECONDS)
}

pub fn start_of(day: i64, settings: &Settings) -> Timestamp {
    Timestamp((day * DAY_SECONDS - i64::from(settings.reports.utc_offset.seconds)) * 1000)
}

pub fn day_name(day: i64) -> String {
    FIRST_DAY.saturating_add(jiff::SignedDuration::from_secs(day * DAY_SECONDS)).to_string()
}
