//! The scheduled backups in a folder, and which of them stay. Their names hold their times.

use std::collections::BTreeSet;
use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use croupier_ledger::storage::backup;
use croupier_ledger::storage::files::disk_space;
use croupier_rules::time::Timestamp;
use jiff::fmt::strtime;

const NAME: &str = "croupier-%Y%m%dT%H%M%SZ.db";
const DAY_MS: i64 = 86_400_000;
/// Unless `backup.keep` is set, these stay: the latest three, and the last of each of the latest four days and
/// three weeks that have any. That is at most eight.
const THINNED: [(i64, usize); 3] = [(1, 3), (DAY_MS, 4), (7 * DAY_MS, 3)];

pub struct Series {
    folder: PathBuf,
    /// Newest first.
    times: Vec<Timestamp>,
}

impl Series {
    /// Files with other names are somebody else's.
    pub fn read(folder: &Path) -> anyhow::Result<Series> {
        let time_of = |name: &str| {
            let time = jiff::civil::DateTime::strptime(NAME, name).ok()?;
            let time = jiff::tz::Offset::UTC.to_timestamp(time).ok()?;
            (strtime::format(NAME, time).ok()? == name).then(|| Timestamp(time.as_millisecond()))
        };
        let mut times = Vec::new();
        for entry in fs::read_dir(folder)? {
            times.extend(time_of(&entry?.file_name().to_string_lossy()));
        }
        times.sort_by(|first, second| second.cmp(first));
        Ok(Series { folder: folder.to_owned(), times })
    }

    pub fn path(&self, time: Timestamp) -> anyhow::Result<PathBuf> {
        Ok(self.folder.join(strtime::format(NAME, jiff::Timestamp::from_millisecond(time.0)?)?))
    }

    /// A wrong clock may once have given others a later name.
    pub fn latest(&self, now: Timestamp) -> Option<Timestamp> {
        self.times.iter().copied().find(|&time| time <= now)
    }

    pub fn thin(&self, keep: Option<NonZeroU32>, now: Timestamp) -> anyhow::Result<()> {
        let staying = staying(&self.times, keep, now);
        self.times.iter().filter(|time| !staying.contains(time)).try_for_each(|&time| self.delete(time))
    }

    /// Deletes the oldest, though never the latest, until the disk can take `bytes` and keep its reserve. If that
    /// would not be enough, it deletes none.
    pub fn make_room(&self, bytes: u64, now: Timestamp) -> anyhow::Result<()> {
        let Some((free, size)) = disk_space(&self.folder) else { return Ok(()) };
        let reserve = backup::reserve(size);
        let latest = self.latest(now).or(self.times.first().copied());
        let (mut lacking, mut going) = ((reserve + bytes).saturating_sub(free), Vec::new());
        for &time in self.times.iter().rev().filter(|&&time| Some(time) != latest) {
            if lacking > 0 {
                lacking = lacking.saturating_sub(self.path(time)?.metadata()?.len());
                going.push(time);
            }
        }
        let [bytes, free, reserve] = [bytes, free, reserve].map(|bytes| bytes.div_ceil(1 << 20));
        ensure!(
            lacking == 0,
            "it needs {bytes} MiB, and of the {free} MiB that are free in {}, {reserve} MiB must stay free",
            self.folder.display()
        );
        going.into_iter().try_for_each(|time| {
            tracing::warn!("deleting the oldest backup, since the disk is short of room");
            self.delete(time)
        })
    }

    fn delete(&self, time: Timestamp) -> anyhow::Result<()> {
        let path = self.path(time)?;
        fs::remove_file(&path).with_context(|| format!("cannot delete {}", path.display()))
    }
}

/// Either those named later than `now` are wrong, or the clock is. So neither kind pushes the other out.
fn staying(newest_first: &[Timestamp], keep: Option<NonZeroU32>, now: Timestamp) -> BTreeSet<Timestamp> {
    let tiers = keep.map_or(THINNED.to_vec(), |keep| vec![(1, keep.get() as usize)]);
    let (later, earlier) = newest_first.split_at(newest_first.partition_point(|&time| time > now));
    let mut staying = BTreeSet::new();
    for times in [later, earlier] {
        for &(span, count) in &tiers {
            let spans = times.chunk_by(|first, second| first.0.div_euclid(span) == second.0.div_euclid(span));
            staying.extend(spans.take(count).map(|span| span[0]));
        }
    }
    staying
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR_MS: i64 = DAY_MS / 24;

    #[test]
    fn hourly_backups_are_thinned_to_eight_that_reach_back_over_a_week() {
        let mut times = Vec::new();
        for hour in 0..24 * 60 {
            let now = Timestamp(hour * HOUR_MS);
            times.insert(0, now);
            times = staying(&times, None, now).into_iter().rev().collect();
            let ages: Vec<_> = times.iter().map(|time| (now.0 - time.0) / HOUR_MS).collect();
            assert!(ages.len() <= 8, "{ages:?}");
            if hour >= 24 * 21 {
                assert_eq!(ages[..3], [0, 1, 2]);
                assert!(
                    ages.iter().any(|age| (25..=48).contains(age)) && ages.last() > Some(&(24 * 7)),
                    "{ages:?}"
                );
            }
        }
    }

    #[test]
    fn backups_named_by_a_clock_that_ran_ahead_push_no_other_out() {
        let times = [9_001, 9_000, 3, 2, 1].map(|hour| Timestamp(hour * HOUR_MS));
        let staying = staying(&times, NonZeroU32::new(2), times[2]);
        assert_eq!(staying, times[..4].iter().copied().collect());
    }
}
