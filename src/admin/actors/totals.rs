//! The figures of each kind of actor, and of the wallet's writer.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use actix_web::get;
use croupier_actors::Services;
use croupier_ledger::runtime::Counters;
use serde::Serialize;
use utoipa::ToSchema;

use crate::access::{Staff, may};
use crate::transport::{ApiResult, Shared, Transport, ok};

/// One kind: its counters since the server started, and its live actors' load at this moment.
#[derive(Default)]
pub struct KindLoad {
    pub kind: &'static str,
    pub counters: Arc<Counters>,
    pub actors: usize,
    pub queued: usize,
    pub deepest: usize,
    pub messages_per_second: f64,
    pub longest_busy: Duration,
}

impl KindLoad {
    pub fn of_each(services: &Services) -> Vec<KindLoad> {
        let (registry, listed) = (&services.registry, services.games.actor_kinds());
        let mut kinds: Vec<_> =
            listed.iter().map(|kind| KindLoad { kind: kind.name, ..KindLoad::default() }).collect();
        for (kind, counters) in registry.totals() {
            match kinds.iter_mut().find(|load| load.kind == kind) {
                Some(load) => load.counters = counters,
                None => kinds.push(KindLoad { kind, counters, ..KindLoad::default() }),
            }
        }
        for row in registry.rows() {
            let Some(load) = kinds.iter_mut().find(|load| load.kind == row.kind) else { continue };
            let depth = row.stats.depth();
            load.actors += 1;
            load.queued += depth;
            load.deepest = load.deepest.max(depth);
            load.messages_per_second += row.stats.messages_per_second();
            load.longest_busy = load.longest_busy.max(row.stats.busy_for().unwrap_or_default());
        }
        kinds
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct KindTotals {
    kind: &'static str,
    actors: usize,
    mailbox_depth: usize,
    messages_handled: u64,
    messages_per_second: f64,
    wait_micros_p99: u64,
    handling_micros_p99: u64,
    longest_busy_ms: u64,
    restarts: u64,
    refusals: u64,
}

impl From<KindLoad> for KindTotals {
    fn from(load: KindLoad) -> Self {
        KindTotals {
            kind: load.kind,
            actors: load.actors,
            mailbox_depth: load.queued,
            messages_handled: load.counters.handled.load(Relaxed),
            messages_per_second: load.messages_per_second,
            wait_micros_p99: load.counters.wait_micros.percentile(99),
            handling_micros_p99: load.counters.handling_micros.percentile(99),
            longest_busy_ms: load.longest_busy.as_millis() as u64,
            restarts: load.counters.restarts.load(Relaxed),
            refusals: load.counters.refusals.load(Relaxed),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct WalletTotals {
    queue: u64,
    failing: bool,
    commits: u64,
    failed_commits: u64,
    batch_size_p50: u64,
    batch_size_p99: u64,
    commit_micros_p50: u64,
    commit_micros_p99: u64,
}

#[derive(Serialize, ToSchema)]
struct Totals {
    sockets: usize,
    actors: usize,
    kinds: Vec<KindTotals>,
    wallet: WalletTotals,
}

/// The totals of each kind of actor since the server started, and the wallet's figures.
#[utoipa::path]
#[get("/api/admin/totals")]
pub async fn totals(
    services: Shared<Services>,
    transport: Shared<Transport>,
    _: Staff<may::View>,
) -> ApiResult<Totals> {
    let (kinds, writer) = (KindLoad::of_each(&services), services.wallet.stats());
    ok(Totals {
        sockets: transport.open_sockets(),
        actors: kinds.iter().map(|load| load.actors).sum(),
        kinds: kinds.into_iter().map(Into::into).collect(),
        wallet: WalletTotals {
            queue: writer.queued.load(Relaxed),
            failing: writer.is_failing(),
            commits: writer.commits.load(Relaxed),
            failed_commits: writer.failed_commits.load(Relaxed),
            batch_size_p50: writer.batch_size.percentile(50),
            batch_size_p99: writer.batch_size.percentile(99),
            commit_micros_p50: writer.commit_micros.percentile(50),
            commit_micros_p99: writer.commit_micros.percentile(99),
        },
    })
}
