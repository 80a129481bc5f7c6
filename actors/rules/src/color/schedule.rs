//! When periods begin and end, and what they are called. Both follow from the wall clock alone.

use crate::time::Timestamp;

pub(super) const DAY_SECONDS: u32 = 86_400;
const DAY_MS: i64 = DAY_SECONDS as i64 * 1000;
const MIN_NUMBER_DIGITS: usize = 3;

/// A grid of periods that starts anew at each midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// Divides a day.
    pub period_seconds: u32,
    pub betting_seconds: u32,
    pub utc_offset_seconds: i32,
}

/// One period's place on a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub schedule: Schedule,
    /// The date in its id, as days since 1970-01-01.
    pub day: i64,
    pub start: Timestamp,
}

impl Schedule {
    pub fn slot_at(self, time: Timestamp) -> Slot {
        let day = self.day_at(time);
        let into_period = (time.0 - self.midnight(day).0) % self.period_ms();
        Slot { schedule: self, day, start: Timestamp(time.0 - into_period) }
    }

    /// The period to open at `now`, or `None` while the last one has not ended.
    ///
    /// So that no id repeats, another duration or offset waits for the first midnight at the new offset that
    /// begins a date not used yet. The old grid goes on until then; if it passes its own midnight into that
    /// date, its day grows longer instead and the numbers keep counting.
    pub fn slot_after(self, last: Option<Slot>, now: Timestamp) -> Option<Slot> {
        let Some(last) = last else { return Some(self.slot_at(now)) };
        if now < last.end() {
            return None;
        }
        let same_duration = self.period_seconds == last.schedule.period_seconds;
        let same_grid = same_duration && self.utc_offset_seconds == last.schedule.utc_offset_seconds;
        let first_new_day = self.day_at(last.start).max(last.day) + 1;
        if same_grid || self.midnight(first_new_day) <= now {
            return Some(self.slot_at(now));
        }
        let betting_seconds =
            if same_duration { self.betting_seconds } else { last.schedule.betting_seconds };
        let slot = Schedule { betting_seconds, ..last.schedule }.slot_at(now);
        Some(Slot { day: slot.day.min(first_new_day - 1), ..slot })
    }

    fn day_at(self, time: Timestamp) -> i64 {
        (time.0 + self.offset_ms()).div_euclid(DAY_MS)
    }

    fn midnight(self, day: i64) -> Timestamp {
        Timestamp(day * DAY_MS - self.offset_ms())
    }

    fn period_ms(self) -> i64 {
        i64::from(self.period_seconds) * 1000
    }

    fn offset_ms(self) -> i64 {
        i64::from(self.utc_offset_seconds) * 1000
    }
}

impl Slot {
    /// The first moment at which a bet is refused.
    pub fn betting_end(self) -> Timestamp {
        Timestamp(self.start.0 + i64::from(self.schedule.betting_seconds) * 1000)
    }

    pub fn end(self) -> Timestamp {
        Timestamp(self.start.0 + self.schedule.period_ms())
    }

    /// Whether it starts so long after `now` that only a clock which has since been set back can have opened it.
    pub fn is_far_off(self, now: Timestamp) -> bool {
        self.start.0 - now.0 > self.schedule.period_ms()
    }

    /// The date and the period's number in it, such as `20251018001`. The number is padded to three digits, or
    /// to as many as the day's last period needs.
    pub fn id(self) -> String {
        self.id_on_lap(0)
    }

    /// The id for a slot that a wrong clock has passed through `lap` times before. Each lap's numbers go on from
    /// the last of the lap before, so no two slots of a day share one.
    pub fn id_on_lap(self, lap: u32) -> String {
        let date = jiff::Timestamp::from_millisecond(self.day * DAY_MS).unwrap_or_default();
        let number = self.number() + i64::from(lap) * self.per_day();
        let digits = self.per_day().to_string().len().max(MIN_NUMBER_DIGITS);
        format!("{}{number:0digits$}", date.strftime("%Y%m%d"))
    }

    /// Whether this is the slot's id on any lap.
    pub fn has_id(self, id: &str) -> bool {
        let number = id.get("YYYYMMDD".len()..).and_then(|digits| digits.parse::<u32>().ok());
        let lap =
            number.and_then(|number| ((i64::from(number) - self.number()) / self.per_day()).try_into().ok());
        lap.is_some_and(|lap| self.id_on_lap(lap) == id)
    }

    fn number(self) -> i64 {
        (self.start.0 - self.schedule.midnight(self.day).0) / self.schedule.period_ms() + 1
    }

    fn per_day(self) -> i64 {
        (DAY_SECONDS / self.schedule.period_seconds).into()
    }
}
