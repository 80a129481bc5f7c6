//! The days that a report is asked for.

use std::ops::Range;

use croupier_actors::reports::Calendar;
use croupier_rules::time::Timestamp;
use jiff::civil::Date;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::transport::ApiError;

const DEFAULT_DAYS: i64 = 30;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Days {
    /// The first day, such as `2030-01-01`. Unless told, the report has 30 days.
    from: Option<String>,
    /// The last day. Today unless told.
    to: Option<String>,
}

impl Days {
    /// # Errors
    /// One is not a date, or they are in the wrong order.
    pub fn range(&self, calendar: &Calendar, now: Timestamp) -> Result<Range<i64>, ApiError> {
        let today = calendar.day_of(now);
        let from = read_day("from", self.from.as_deref())?;
        let to = read_day("to", self.to.as_deref())?.unwrap_or(from.map_or(today, |from| from.max(today)));
        let from = from.unwrap_or(to - DEFAULT_DAYS + 1);
        if from > to {
            return Err(ApiError::invalid("to", "it is before from"));
        }
        Ok(from..to + 1)
    }

    pub fn are_given(&self) -> bool {
        [&self.from, &self.to].into_iter().flatten().any(|text| !text.trim().is_empty())
    }
}

fn read_day(field: &'static str, text: Option<&str>) -> Result<Option<i64>, ApiError> {
    let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) else { return Ok(None) };
    let day = Date::strptime("%Y-%m-%d", text).ok().filter(|day| day.year() >= 1000);
    let day = day.ok_or_else(|| ApiError::invalid(field, "a date such as 2030-01-31 is expected"))?;
    Ok(Some(Calendar::number(day)))
}

/// For a file: `ggr-2030-01-01-to-2030-01-31`.
pub fn named(report: &str, days: &Range<i64>) -> String {
    format!("{report}-{}-to-{}", Calendar::date(days.start), Calendar::date(days.end - 1))
}
