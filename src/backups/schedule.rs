//! Backups at an interval. The files' names hold their times, so the schedule outlasts a restart.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use croupier_actors::audit::Progress;
use croupier_actors::kit::Games;
use croupier_ledger::runtime::{Clock, yield_to_play};
use croupier_ledger::storage::files::{companion, write_whole};
use croupier_rules::time::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::series::Series;
use super::{Draft, SERVER_DRAFT, prepare_folder};
use crate::data_dir;
use crate::settings::BackupSettings;

/// The latest copy that failed its audit. It is outside the series, so it never pushes a good one out.
const FAILED_AUDIT_NAME: &str = "croupier-failed-audit.db";
/// In the data folder. Without it, the next backup audits everything.
const LAST_RUN_FILE: &str = "last-backup.json";
const LONGEST_WAIT_AFTER_FAILURE: Duration = Duration::from_secs(15 * 60);
/// Backups take at most one part in this many of the time.
const SPACING: u32 = 20;
const LOOK_AT_THE_CLOCK_EVERY: Duration = Duration::from_secs(2);

pub struct Schedule {
    data: PathBuf,
    settings: BackupSettings,
    status: Mutex<Status>,
}

#[derive(Clone, Debug, Default)]
pub struct Status {
    /// From one backup to the next, as spaced out. Zero when they are turned off.
    pub interval: Duration,
    pub latest: Option<Timestamp>,
    /// Why the last attempt failed.
    pub failure: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct LastRun {
    took: Duration,
    audited: Progress,
}

impl Schedule {
    /// A folder that cannot be used is an error now, not hours later.
    pub fn new(data: &Path, settings: &BackupSettings, now: Timestamp) -> anyhow::Result<Schedule> {
        let mut schedule =
            Schedule { data: data.to_owned(), settings: settings.clone(), status: Mutex::default() };
        if settings.every_minutes > 0 {
            let latest = Series::read(&prepare_folder(data, settings)?)?.latest(now);
            let interval = schedule.interval_after(schedule.last_run().took);
            *schedule.status.get_mut() = Status { interval, latest, failure: None };
        }
        Ok(schedule)
    }

    pub fn status(&self) -> Status {
        self.status.lock().clone()
    }

    /// The data folder, and that of the backups.
    pub fn folders(&self) -> (PathBuf, PathBuf) {
        (self.data.clone(), super::folder(&self.data, &self.settings))
    }

    pub async fn run(self: Arc<Self>, games: Games, clock: Arc<dyn Clock>) {
        let Status { interval: mut wait, latest: mut last_attempt, .. } = self.status();
        while !wait.is_zero() {
            // A clock that has been set back to before the last attempt ends the wait too.
            while let Some(last) = last_attempt.filter(|&last| (last..last + wait).contains(&clock.now())) {
                _ = tokio::time::timeout(LOOK_AT_THE_CLOCK_EVERY, clock.sleep_until(last + wait)).await;
            }
            let (now, began, (done, outcome)) = (clock.now(), Instant::now(), oneshot::channel());
            let (schedule, games) = (self.clone(), games.clone());
            // A thread of its own, since the runtime would wait for one of its pool when the server stops.
            _ = std::thread::Builder::new().name("backup".into()).spawn(move || {
                yield_to_play();
                done.send(schedule.back_up(&games, now))
            });
            let outcome = outcome.await.context("its thread failed").flatten();
            let mut status = self.status.lock();
            (last_attempt, wait) = (Some(now), self.interval_after(began.elapsed()));
            match outcome {
                Ok(()) => *status = Status { interval: wait, latest: Some(now), failure: None },
                Err(cause) => {
                    tracing::error!(cause = ?format!("{cause:#}"), "the scheduled backup failed");
                    status.failure = Some(format!("{cause:#}"));
                    wait = wait.min(LONGEST_WAIT_AFTER_FAILURE).max(began.elapsed() * SPACING);
                }
            }
        }
    }

    fn interval_after(&self, took: Duration) -> Duration {
        Duration::from_mins(self.settings.every_minutes.into()).max(took.saturating_mul(SPACING))
    }

    fn last_run(&self) -> LastRun {
        let stored = fs::read(self.data.join(LAST_RUN_FILE)).ok();
        stored.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    fn back_up(&self, games: &Games, now: Timestamp) -> anyhow::Result<()> {
        let (began, mut audited) = (Instant::now(), self.last_run().audited);
        let (folder, database) =
            (prepare_folder(&self.data, &self.settings)?, data_dir::database_path(&self.data));
        let files = [companion(&database, "-wal"), database];
        let bytes = files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
        let series = Series::read(&folder)?;
        series.make_room(bytes, now)?;
        let draft = Draft::write(&self.data, &folder, SERVER_DRAFT, games, &mut audited)?;
        if let differences @ 1.. = draft.differences() {
            _ = fs::remove_file(self.data.join(LAST_RUN_FILE));
            draft.keep_as(&folder.join(FAILED_AUDIT_NAME))?;
            bail!(
                "its audit found {differences} differences, so it is kept as {FAILED_AUDIT_NAME}; run `croupier audit`"
            );
        }
        let stakes_audited = draft.audit.as_ref().and_then(|findings| findings.counts.get("stakes").copied());
        let last_run = LastRun { took: began.elapsed(), audited };
        write_whole(&self.data.join(LAST_RUN_FILE), &serde_json::to_string(&last_run)?)
            .with_context(|| format!("cannot write {LAST_RUN_FILE}"))?;
        let path = series.path(now)?;
        draft.keep_as(&path)?;
        tracing::info!(file = ?path, stakes_audited = stakes_audited.unwrap_or(0), took = ?last_run.took, "backed up");
        Series::read(&folder)?.thin(self.settings.keep, now)
    }
}
