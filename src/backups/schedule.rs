//! Backups at a fixed interval. The files' names hold their times, so the schedule outlasts a restart.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use croupier_actors::runtime::Clock;
use croupier_rules::time::Timestamp;
use jiff::fmt::strtime;
use tokio::sync::oneshot;

use super::{Draft, SERVER_DRAFT, prepare_folder};
use crate::settings::{self, BackupSettings};

const NAME: &str = "croupier-%Y%m%dT%H%M%SZ.db";
/// The latest copy that failed its audit. It is outside the series, so it never pushes a good one out.
const FAILED_AUDIT_NAME: &str = "croupier-failed-audit.db";
const LONGEST_WAIT_AFTER_FAILURE: Duration = Duration::from_secs(15 * 60);

#[derive(Clone)]
pub struct Schedule {
    data: PathBuf,
    settings: BackupSettings,
    interval: Duration,
    due: Timestamp,
}

impl Schedule {
    /// `None` if the settings ask for no backups. A folder that cannot be used is an error now, not hours later.
    pub fn new(data: &Path, settings: &BackupSettings, now: Timestamp) -> anyhow::Result<Option<Schedule>> {
        let Some(minutes) = settings.every_minutes else { return Ok(None) };
        let interval = settings::seconds(minutes) * 60;
        let taken = series(&prepare_folder(data, settings)?)?;
        let latest = taken.iter().rev().map(|&(time, _)| time).find(|&time| time <= now);
        let due = latest.map_or(now, |time| time + interval);
        Ok(Some(Schedule { data: data.to_owned(), settings: settings.clone(), interval, due }))
    }

    pub async fn run(mut self, clock: Arc<dyn Clock>) {
        loop {
            clock.sleep_until(self.due).await;
            let (now, schedule, (done, outcome)) = (clock.now(), self.clone(), oneshot::channel());
            // A thread of its own, since the runtime would wait for one of its pool when the server stops.
            _ = std::thread::Builder::new()
                .name("backup".into())
                .spawn(move || done.send(schedule.back_up(now)));
            self.due = match outcome.await.context("its thread failed").flatten() {
                Ok(()) => now + self.interval,
                Err(cause) => {
                    tracing::error!(cause = ?format!("{cause:#}"), "the scheduled backup failed");
                    now + self.interval.min(LONGEST_WAIT_AFTER_FAILURE)
                }
            };
        }
    }

    fn back_up(&self, now: Timestamp) -> anyhow::Result<()> {
        let folder = prepare_folder(&self.data, &self.settings)?;
        let draft = Draft::write(&self.data, &folder, SERVER_DRAFT)?;
        if let differences @ 1.. = draft.differences() {
            draft.keep_as(&folder.join(FAILED_AUDIT_NAME))?;
            bail!(
                "its audit found {differences} differences, so it is kept as {FAILED_AUDIT_NAME}; run `croupier audit`"
            );
        }
        let path = folder.join(strtime::format(NAME, jiff::Timestamp::from_millisecond(now.0)?)?);
        draft.keep_as(&path)?;
        tracing::info!(file = ?path, "backed up");
        // The new one stays even if a wrong clock once gave others a later name.
        let others = series(&folder)?.into_iter().rev().filter(|(_, other)| *other != path);
        for (_, old) in others.skip(self.settings.keep.get() as usize - 1) {
            fs::remove_file(&old).with_context(|| format!("cannot delete {}", old.display()))?;
        }
        Ok(())
    }
}

/// The scheduled backups in a folder, oldest first. Files with other names are somebody else's.
fn series(folder: &Path) -> anyhow::Result<Vec<(Timestamp, PathBuf)>> {
    let time_of = |name: &str| {
        let time = jiff::civil::DateTime::strptime(NAME, name).ok()?;
        Some(Timestamp(jiff::tz::Offset::UTC.to_timestamp(time).ok()?.as_millisecond()))
    };
    let mut backups = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        backups.extend(time_of(&entry.file_name().to_string_lossy()).map(|time| (time, entry.path())));
    }
    backups.sort();
    Ok(backups)
}
