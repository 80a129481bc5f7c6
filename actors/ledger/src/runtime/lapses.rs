//! Times at which the wall clock moved while the server did not run: a freeze, or a step of the clock either way.
//! Nobody could play in that time, so no timer may count it.

use std::collections::VecDeque;
use std::fmt;
use std::time::{Duration, Instant};

use croupier_rules::time::Timestamp;
use tokio::sync::watch;

use super::Clock;

/// Anything shorter is the ordinary delay of a busy machine.
const SHORTEST: Duration = Duration::from_secs(3);
const REMEMBERED: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lapse {
    /// The clock's last reading before it.
    pub from: Timestamp,
    pub to: Timestamp,
    /// The time really passed, and the clock was not stepped.
    pub froze: bool,
}

impl Lapse {
    /// What happened between two readings of both clocks, which a running server takes in quick succession.
    pub(super) fn between(
        (then, from): (Instant, Timestamp),
        (now, to): (Instant, Timestamp),
    ) -> Option<Lapse> {
        let froze = from.until(to).abs_diff(now - then) < SHORTEST && from < to;
        Some(Lapse { from, to, froze }).filter(|lapse| lapse.span() > SHORTEST)
    }

    pub fn span(&self) -> Duration {
        Duration::from_millis(self.from.0.abs_diff(self.to.0))
    }

    /// Whether it casts doubt on the clock or the machine.
    pub fn is_long(&self) -> bool {
        self.span() >= Duration::from_secs(60)
    }
}

impl fmt::Display for Lapse {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = match self.span().as_secs() {
            seconds @ ..120 => format!("{seconds} s"),
            seconds @ ..7200 => format!("{} min", (seconds + 30) / 60),
            seconds @ ..172_800 => format!("{} h", (seconds + 1800) / 3600),
            seconds => format!("{} days", (seconds + 43_200) / 86_400),
        };
        let [from, to] =
            [self.from, self.to].map(|time| jiff::Timestamp::from_millisecond(time.0).unwrap_or_default());
        if self.froze {
            write!(formatter, "The server stood still for {span}, until {to:.0}")
        } else {
            let way = if from < to { "ahead" } else { "back" };
            write!(formatter, "The clock jumped {span} {way}, from {from:.0} to {to:.0}")
        }
    }
}

#[derive(Default)]
struct Record {
    count: usize,
    newest_first: VecDeque<Lapse>,
}

/// The lapses since the server started.
#[derive(Default)]
pub struct Lapses(watch::Sender<Record>);

impl Lapses {
    pub fn add(&self, lapse: Lapse) {
        self.0.send_modify(|record| {
            record.count += 1;
            record.newest_first.push_front(lapse);
            record.newest_first.truncate(REMEMBERED);
        });
    }

    pub fn count(&self) -> usize {
        self.0.borrow().count
    }

    pub fn newest_first(&self) -> Vec<Lapse> {
        self.0.borrow().newest_first.iter().copied().collect()
    }

    /// Waits until there are more than `seen`. Gives the new ones, oldest first, and counts them as seen.
    pub async fn next(&self, seen: &mut usize) -> Vec<Lapse> {
        let mut changes = self.0.subscribe();
        let record = changes.wait_for(|record| record.count > *seen).await.expect("`self` is the sender");
        let new = record.count - std::mem::replace(seen, record.count);
        record.newest_first.iter().take(new).rev().copied().collect()
    }

    /// A time so early that the server has run for `span` since anything that was stamped by then.
    pub fn before(&self, now: Timestamp, span: Duration) -> Timestamp {
        let mut reading = now - span;
        for lapse in self.newest_first() {
            if lapse.to <= reading {
                break;
            }
            reading = lapse.from - reading.until(lapse.to);
        }
        reading.min(now - span)
    }
}

/// Waits until the clock has gone for an hour without a long lapse. Work that cannot be undone trusts it only then.
pub async fn steady_hour(clock: &dyn Clock) {
    const HOUR: Duration = Duration::from_secs(3600);
    let mut seen = clock.lapses().count();
    let mut due = clock.now() + HOUR;
    while clock.now() < due || clock.lapses().count() > seen {
        tokio::select! {
            () = clock.sleep_until(due) => {}
            new = clock.lapses().next(&mut seen) => {
                if new.iter().any(Lapse::is_long) {
                    due = clock.now() + HOUR;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: i64 = 86_400;

    #[test]
    fn two_clocks_tell_a_freeze_from_a_step() {
        // The seconds that passed, those by which the wall clock moved, and how the lapse is told.
        for (passed, moved, words) in [
            (0, 0, None),
            (2, 2, None),
            (0, -2, None),
            (70, 70, Some("The server stood still for 70 s, until 1970-01-01T00:01:10Z")),
            (
                0,
                3600,
                Some("The clock jumped 60 min ahead, from 1970-01-01T00:00:00Z to 1970-01-01T01:00:00Z"),
            ),
            (
                0,
                -365 * DAY,
                Some("The clock jumped 365 days back, from 1970-01-01T00:00:00Z to 1969-01-01T00:00:00Z"),
            ),
        ] {
            let then = Instant::now();
            let lapse = Lapse::between(
                (then, Timestamp(0)),
                (then + Duration::from_secs(passed), Timestamp(moved * 1000)),
            );
            assert_eq!(lapse.map(|lapse| lapse.to_string()).as_deref(), words);
        }
    }

    #[test]
    fn running_time_leaves_lapses_out() {
        let cases = [
            (&[][..], 1000, 900),
            (&[(500, 800)], 1000, 900),
            (&[(500, 980)], 1000, 420),
            (&[(5000, 980)], 1000, 900),
            (&[(900, 5000), (5010, 990)], 1000, 820),
        ];
        for (steps, now, expected) in cases {
            let lapses = Lapses::default();
            for &(from, to) in steps {
                lapses.add(Lapse { from: Timestamp(from), to: Timestamp(to), froze: false });
            }
            assert_eq!(lapses.before(Timestamp(now), Duration::from_millis(100)).0, expected, "{steps:?}");
        }
    }
}
