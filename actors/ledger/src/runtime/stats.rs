//! An actor's figures. They are atomics, so reading them never goes through a mailbox and a stuck actor
//! still shows.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

/// Two buckets to each power of two, up to about a minute in microseconds.
const BUCKETS: usize = 52;
const RATE_WINDOW_SECONDS: u64 = 2;

/// Counts values in buckets that are each at most half as wide as their lower bound.
pub struct Histogram {
    buckets: [AtomicU64; BUCKETS],
    sum: AtomicU64,
}

impl Default for Histogram {
    fn default() -> Self {
        Histogram { buckets: std::array::from_fn(|_| AtomicU64::new(0)), sum: AtomicU64::new(0) }
    }
}

impl Histogram {
    pub fn record(&self, value: u64) {
        let bucket = match value.checked_ilog2() {
            None | Some(0) => value as usize,
            Some(power) => 2 * power as usize + (value >> (power - 1) & 1) as usize,
        };
        self.buckets[bucket.min(BUCKETS - 1)].fetch_add(1, Relaxed);
        self.sum.fetch_add(value, Relaxed);
    }

    pub fn record_micros(&self, span: Duration) {
        self.record(span.as_micros() as u64);
    }

    /// Each bucket's highest value and its count, in rising order.
    pub fn buckets(&self) -> impl Iterator<Item = (u64, u64)> {
        self.buckets.iter().zip(0_u64..).map(|(count, bucket)| {
            let highest = if bucket < 2 { bucket } else { ((3 + bucket % 2) << (bucket / 2 - 1)) - 1 };
            (highest, count.load(Relaxed))
        })
    }

    pub fn sum(&self) -> u64 {
        self.sum.load(Relaxed)
    }

    /// A value that `percent` of the recorded values do not exceed; 0 when there are none.
    pub fn percentile(&self, percent: u64) -> u64 {
        let rank = (self.buckets().map(|(_, count)| count).sum::<u64>() * percent).div_ceil(100);
        let mut seen = 0;
        let reached = self.buckets().find(|&(_, count)| {
            seen += count;
            seen >= rank
        });
        reached.map_or(0, |(highest, _)| highest)
    }
}

/// Figures that are kept for each actor and again for each kind, where they outlive retired actors.
#[derive(Default)]
pub struct Counters {
    pub handled: AtomicU64,
    pub restarts: AtomicU64,
    pub refusals: AtomicU64,
    pub wait_micros: Histogram,
    pub handling_micros: Histogram,
}

pub struct ActorStats {
    pub own: Counters,
    kind: Arc<Counters>,
    started: Instant,
    /// Messages queued or being handled.
    depth: AtomicUsize,
    high_water: AtomicUsize,
    /// The actor's age in microseconds, plus one, when it took its current message; 0 between messages.
    busy_since: AtomicU64,
    rate_window: AtomicU64,
    handled_this_window: AtomicU64,
    handled_last_window: AtomicU64,
}

impl ActorStats {
    pub(super) fn new(kind: Arc<Counters>) -> Self {
        ActorStats {
            own: Counters::default(),
            kind,
            started: Instant::now(),
            depth: AtomicUsize::new(0),
            high_water: AtomicUsize::new(0),
            busy_since: AtomicU64::new(0),
            rate_window: AtomicU64::new(0),
            handled_this_window: AtomicU64::new(0),
            handled_last_window: AtomicU64::new(0),
        }
    }

    pub fn depth(&self) -> usize {
        self.depth.load(SeqCst)
    }

    pub fn high_water(&self) -> usize {
        self.high_water.load(Relaxed)
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// How long the current message has taken so far.
    pub fn busy_for(&self) -> Option<Duration> {
        let since = self.busy_since.load(Relaxed).checked_sub(1)?;
        Some(self.age().saturating_sub(Duration::from_micros(since)))
    }

    /// The rate over the last whole window.
    pub fn messages_per_second(&self) -> f64 {
        let windows_ago =
            (self.age().as_secs() / RATE_WINDOW_SECONDS).saturating_sub(self.rate_window.load(Relaxed));
        let handled = match windows_ago {
            0 => self.handled_last_window.load(Relaxed),
            1 => self.handled_this_window.load(Relaxed),
            _ => 0,
        };
        handled as f64 / RATE_WINDOW_SECONDS as f64
    }

    /// Takes a place in the queue, unless `capacity` places are taken already.
    pub(super) fn enter(&self, capacity: usize) -> bool {
        let taken = self.depth.fetch_update(SeqCst, SeqCst, |depth| (depth < capacity).then_some(depth + 1));
        taken.inspect(|depth| _ = self.high_water.fetch_max(depth + 1, Relaxed)).is_ok()
    }

    pub(super) fn begin(&self, queued_at: Instant) -> Instant {
        let now = Instant::now();
        self.busy_since.store((now - self.started).as_micros() as u64 + 1, Relaxed);
        self.count(|counters| counters.wait_micros.record_micros(now - queued_at));
        now
    }

    pub(super) fn finish(&self, began: Instant) {
        let now = Instant::now();
        self.count(|counters| {
            counters.handled.fetch_add(1, Relaxed);
            counters.handling_micros.record_micros(now - began);
        });
        let window = (now - self.started).as_secs() / RATE_WINDOW_SECONDS;
        let previous = self.rate_window.swap(window, Relaxed);
        if previous != window {
            let handled = self.handled_this_window.swap(0, Relaxed);
            self.handled_last_window.store(if previous + 1 == window { handled } else { 0 }, Relaxed);
        }
        self.handled_this_window.fetch_add(1, Relaxed);
        self.busy_since.store(0, Relaxed);
        self.depth.fetch_sub(1, SeqCst);
    }

    pub(super) fn refused(&self) {
        self.count(|counters| _ = counters.refusals.fetch_add(1, Relaxed));
    }

    pub(super) fn restarted(&self) {
        self.count(|counters| _ = counters.restarts.fetch_add(1, Relaxed));
    }

    fn count(&self, update: impl Fn(&Counters)) {
        update(&self.own);
        update(&self.kind);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_at_most_half_above_the_truth() {
        for value in (0..200).chain([1_000, 65_535, 65_536, 30_000_000]) {
            let histogram = Histogram::default();
            histogram.record(value);
            assert!((value..=value + value / 2).contains(&histogram.percentile(50)), "{value}");
        }
    }

    #[test]
    fn percentiles_rank_the_values() {
        let histogram = Histogram::default();
        assert_eq!(histogram.percentile(99), 0);
        [3; 98].into_iter().chain([1023; 2]).for_each(|value| histogram.record(value));
        assert_eq!([50, 98, 99].map(|percent| histogram.percentile(percent)), [3, 3, 1023]);
    }
}
