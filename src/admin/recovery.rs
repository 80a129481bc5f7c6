//! What the console says of the backups, and of a restore after which betting has not resumed.

use std::time::Duration;

use croupier_actors::Services;
use croupier_ledger::WalletError;
use croupier_rules::time::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use crate::access::keys::KeyRing;
use crate::backups::Status;
use crate::callbacks::Platform;
use crate::transport::wire::Time;

/// The next backup may be under way.
const LATE_AFTER_INTERVALS: u32 = 2;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BackupView {
    /// From one scheduled backup to the next. Zero when they are off.
    interval_seconds: u64,
    latest_at: Option<Time>,
    age_seconds: Option<u64>,
    /// Why the last attempt failed.
    failure: Option<String>,
}

impl BackupView {
    pub fn new(Status { interval, latest, failure }: Status, now: Timestamp) -> Self {
        let age_seconds = latest.map(|latest| latest.until(now).as_secs());
        BackupView { interval_seconds: interval.as_secs(), latest_at: latest.map(Time), age_seconds, failure }
    }

    pub fn warning(&self) -> Option<String> {
        if let Some(cause) = &self.failure {
            return Some(format!("The scheduled backup failed: {cause}."));
        }
        let age = Duration::from_secs(self.age_seconds?);
        (age > Duration::from_secs(self.interval_seconds) * LATE_AFTER_INTERVALS)
            .then(|| format!("The latest backup is {} minutes old.", age.as_secs() / 60))
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RestoreView {
    restored_at: Option<Time>,
    /// The last moment that the backup knew of.
    through: Option<Time>,
    operator_wallet: bool,
    held_payments: i64,
    suspended_keys: usize,
}

impl RestoreView {
    pub const WARNING: &str = "This database was restored, so betting is paused and withdrawals are held. Enter \
        the exclusions made since the backup first; Controls lists the rest.";

    pub async fn read(
        services: &Services,
        keys: &KeyRing,
        platform: &Platform,
    ) -> Result<Option<Self>, WalletError> {
        let Some(restore) = services.readers.unfinished_restore().await? else { return Ok(None) };
        Ok(Some(RestoreView {
            restored_at: restore.restored_at.map(Time),
            through: restore.through.map(Time),
            operator_wallet: platform.wallet.is_some(),
            held_payments: services.readers.payment_backlog(services.clock.now()).await?.held,
            suspended_keys: keys.scoped.list().iter().filter(|key| key.suspended).count(),
        }))
    }
}
