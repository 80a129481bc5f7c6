//! The last hour's figures, kept in memory for the console's charts.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use actix_web::get;
use croupier_actors::Services;
use croupier_ledger::runtime::Histogram;
use croupier_rules::time::Timestamp;
use parking_lot::Mutex;
use serde::Serialize;
use utoipa::ToSchema;

use super::KindLoad;
use crate::access::{Staff, may};
use crate::transport::wire::Time;
use crate::transport::{ApiResult, Shared, ok};

const INTERVAL: Duration = Duration::from_secs(10);
const SPAN: Duration = Duration::from_secs(3600);

/// Rates and percentiles are those of the time since the sample before.
#[derive(Clone, Serialize, ToSchema)]
struct Sample {
    at: Time,
    kinds: BTreeMap<String, KindSample>,
    wallet: WalletSample,
}

#[derive(Clone, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct KindSample {
    actors: usize,
    mailbox_depth: usize,
    messages_per_second: f64,
    wait_micros_p99: u64,
    handling_micros_p99: u64,
}

#[derive(Clone, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct WalletSample {
    queue: u64,
    batch_size_p99: u64,
    commit_micros_p99: u64,
}

#[derive(Default)]
pub struct History(Arc<Mutex<VecDeque<Sample>>>);

impl History {
    /// Samples for as long as the actix system runs.
    pub fn start(services: &Services) -> History {
        let (history, services) = (History::default(), services.clone());
        let samples = history.0.clone();
        let mut sampler = Sampler { sampled_at: services.clock.now(), counts: BTreeMap::new() };
        actix::spawn(async move {
            loop {
                // A clock that was set back may not reach the time that is due for a year.
                let due = services.clock.sleep_until(sampler.sampled_at + INTERVAL);
                _ = tokio::time::timeout(INTERVAL * 6, due).await;
                let sample = sampler.take(&services);
                let mut samples = samples.lock();
                samples.retain(|kept| (sample.at.0 - SPAN..sample.at.0).contains(&kept.at.0));
                samples.push_back(sample);
            }
        });
        history
    }
}

struct Sampler {
    sampled_at: Timestamp,
    /// Each histogram's buckets at that time, by its owner and name.
    counts: BTreeMap<(&'static str, &'static str), Vec<u64>>,
}

impl Sampler {
    fn take(&mut self, services: &Services) -> Sample {
        let now = services.clock.now();
        let seconds = std::mem::replace(&mut self.sampled_at, now).until(now).max(INTERVAL).as_secs_f64();
        let mut kinds = BTreeMap::new();
        for KindLoad { kind, counters, actors, queued, .. } in KindLoad::of_each(services) {
            let (handled, handling_micros_p99) = self.added((kind, "handling"), &counters.handling_micros);
            let sample = KindSample {
                actors,
                mailbox_depth: queued,
                messages_per_second: (handled as f64 / seconds * 10.0).round() / 10.0,
                wait_micros_p99: self.added((kind, "wait"), &counters.wait_micros).1,
                handling_micros_p99,
            };
            kinds.insert(kind.to_owned(), sample);
        }
        let writer = services.wallet.stats();
        let wallet = WalletSample {
            queue: writer.queued.load(Relaxed),
            batch_size_p99: self.added(("writer", "batch"), &writer.batch_size).1,
            commit_micros_p99: self.added(("writer", "commit"), &writer.commit_micros).1,
        };
        Sample { at: Time(now), kinds, wallet }
    }

    /// How many values a histogram has gained since the last sample, and their 99th percentile.
    fn added(&mut self, key: (&'static str, &'static str), histogram: &Histogram) -> (u64, u64) {
        let (bounds, counts): (Vec<u64>, Vec<u64>) = histogram.buckets().unzip();
        let earlier = self.counts.insert(key, counts.clone()).unwrap_or_else(|| vec![0; counts.len()]);
        let gained: Vec<u64> = counts.iter().zip(earlier).map(|(now, earlier)| now - earlier).collect();
        let (total, mut seen) = (gained.iter().sum::<u64>(), 0);
        let reached = bounds.into_iter().zip(gained).find(|(_, count)| {
            seen += count;
            seen * 100 >= total * 99
        });
        (total, reached.map_or(0, |(highest, _)| highest))
    }
}

/// A sample of the totals for every 10 seconds of the last hour, oldest first.
#[utoipa::path]
#[get("/api/admin/totals/history")]
pub async fn last_hour(Shared(history): Shared<History>, _: Staff<may::View>) -> ApiResult<Vec<Sample>> {
    ok(history.0.lock().iter().cloned().collect())
}
