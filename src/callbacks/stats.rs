//! How the calls to the operator's wallet have ended, and how long they took.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use croupier_ledger::runtime::Histogram;
use croupier_ledger::{Reply, WalletError};

pub struct CallStats {
    pub actions: BTreeMap<&'static str, ActionStats>,
}

#[derive(Default)]
pub struct ActionStats {
    pub micros: Histogram,
    ok: AtomicU64,
    /// By name, as with `INSUFFICIENT_FUNDS`.
    refused: AtomicU64,
    /// A reply that leaves open whether the call was booked.
    error: AtomicU64,
    no_reply: AtomicU64,
}

impl CallStats {
    /// Every count is there from the start, or Prometheus would miss its first rise.
    pub(super) fn new() -> Self {
        let actions = ["init", "bet", "withdraw", "rollback"];
        CallStats { actions: actions.map(|action| (action, ActionStats::default())).into() }
    }

    pub(super) fn record(&self, action: &str, reply: Option<&Reply>, took: Duration) {
        let Some(stats) = self.actions.get(action) else { return };
        let count = match reply.map(Reply::agreed) {
            Some(Ok(())) => &stats.ok,
            Some(Err(WalletError::NoAnswer)) => &stats.error,
            Some(Err(_)) => &stats.refused,
            None => &stats.no_reply,
        };
        count.fetch_add(1, Relaxed);
        stats.micros.record_micros(took);
    }
}

impl ActionStats {
    pub fn outcomes(&self) -> [(&'static str, u64); 4] {
        [("ok", &self.ok), ("refused", &self.refused), ("error", &self.error), ("no_reply", &self.no_reply)]
            .map(|(name, count)| (name, count.load(Relaxed)))
    }
}
