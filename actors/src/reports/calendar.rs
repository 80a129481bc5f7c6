//! The days of a report, counted from 1970 in the operator's time zone.

use std::ops::Range;

use croupier_rules::time::Timestamp;
use jiff::SignedDuration;
use jiff::civil::{Date, date};
use jiff::tz::{Offset, TimeZone};

const DAY_SECONDS: i64 = 86_400;
const FIRST_DAY: Date = date(1970, 1, 1);

/// Every offset in use is a whole number of quarter hours, so each day is made of whole rows of revenue.
#[derive(Clone, Debug)]
pub struct Calendar(pub TimeZone);

impl Calendar {
    pub fn day_of(&self, time: Timestamp) -> i64 {
        (time.0.div_euclid(1000) + i64::from(self.offset_at(time).seconds())).div_euclid(DAY_SECONDS)
    }

    /// A day that skips its midnight begins with its first moment. One past all dates never begins.
    pub fn start_of(&self, day: i64) -> Timestamp {
        let start = Calendar::date(day).to_zoned_datetime(self.0.clone());
        Timestamp(start.map_or(i64::MAX, |start| start.timestamp().as_millisecond()))
    }

    pub fn span(&self, days: &Range<i64>) -> Range<Timestamp> {
        self.start_of(days.start)..self.start_of(days.end)
    }

    pub fn offset_at(&self, time: Timestamp) -> Offset {
        self.0.to_offset(jiff::Timestamp::from_millisecond(time.0).unwrap_or_default())
    }

    /// Such as `Europe/Malta` or `+05:30`.
    pub fn name(&self) -> String {
        let offset =
            || jiff::Timestamp::UNIX_EPOCH.to_zoned_datetime(self.0.clone()).strftime("%:z").to_string();
        self.0.iana_name().map_or_else(offset, str::to_owned)
    }

    pub fn date(day: i64) -> Date {
        FIRST_DAY.saturating_add(SignedDuration::from_secs(day * DAY_SECONDS))
    }

    pub fn number(date: Date) -> i64 {
        date.duration_since(FIRST_DAY).as_secs() / DAY_SECONDS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_moment_lies_in_its_day_across_every_change_of_the_clocks() {
        // The last three change at midnight, by half an hour, and at a quarter past.
        for zone in ["Europe/Malta", "America/Havana", "Australia/Lord_Howe", "Pacific/Chatham"] {
            let calendar = Calendar(TimeZone::get(zone).expect("it is bundled"));
            let first = Calendar::number(date(2026, 1, 1));
            let mut odd_days = 0;
            for day in first..first + 365 {
                let Range { start, end } = calendar.span(&(day..day + 1));
                assert_eq!(
                    [start, Timestamp(end.0 - 1)].map(|time| calendar.day_of(time)),
                    [day; 2],
                    "{zone}"
                );
                odd_days += i32::from(end.0 - start.0 != DAY_SECONDS * 1000);
            }
            assert_eq!(odd_days, 2, "{zone}");
        }
    }
}
