//! A file beside the database that says which database belongs there, and how far it had come. Play went on after
//! any copy was made, so a server on a copy would deal seeds that players have seen, and book ids again.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use diesel::prelude::*;

use super::files::{private_file, write_whole};
use super::migrations::{has_column, has_table};
use super::{Db, OpenError, backup};
use crate::sql;

pub const STAMP_FILE: &str = "database.stamp";

/// Why a folder's database must not be played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("has had a database, which is now missing or empty")]
    Lost,
    #[error("holds a copy of a database, such as a backup or a replica, and not one of its own")]
    Copy,
    #[error("holds an older copy of its database than it has had")]
    Older,
}

#[derive(Clone, Debug)]
pub(crate) struct Stamp {
    epoch: String,
    pub commits: i64,
    /// How many of them are known to have left the log for the database's own file.
    pub checkpointed: i64,
}

impl Stamp {
    pub fn of(db: &mut Db) -> QueryResult<Stamp> {
        let counted = if has_column(db, "installation", "commits")? { "commits" } else { "0" };
        let commits = sql!(&format!("SELECT {counted} FROM installation")).get_result(db)?;
        Ok(Stamp { epoch: super::epoch(db)?, commits, checkpointed: 0 })
    }

    pub fn path(database: &Path) -> PathBuf {
        database.with_file_name(STAMP_FILE)
    }

    /// Makes sure that a stamp lies beside the database, and returns it for [`Self::update`].
    pub fn put_beside(&self, database: &Path) -> io::Result<File> {
        let path = Stamp::path(database);
        if !path.exists() {
            write_whole(&path, &self.text())?;
        }
        private_file().open(path)
    }

    /// It needs no sync: it is written after the commit is on disk, and one that lags refuses nothing.
    pub fn update(&self, file: &mut File) -> io::Result<()> {
        file.rewind()?;
        file.write_all(self.text().as_bytes())
    }

    /// Always of one length, so that it can be overwritten in place.
    fn text(&self) -> String {
        format!("{} {:019} {:019}", self.epoch, self.commits, self.checkpointed)
    }

    fn parse(text: &str) -> Option<Stamp> {
        let mut words = text.split_whitespace();
        let epoch = words.next()?.to_owned();
        Some(Stamp { epoch, commits: words.next()?.parse().ok()?, checkpointed: words.next()?.parse().ok()? })
    }

    fn compare(&self, db: &mut Db, least_commits: i64) -> QueryResult<Option<Mismatch>> {
        let found = Stamp::of(db)?;
        Ok(if found.epoch != self.epoch || backup::is_backup(db)? {
            Some(Mismatch::Copy)
        } else {
            (found.commits < least_commits).then_some(Mismatch::Older)
        })
    }
}

/// Looks at a database and its stamp without changing either. `folder_has_served` is the caller's own evidence,
/// which is all there is for a folder from before stamps.
///
/// # Errors
/// One of the two exists and cannot be read.
pub fn find_mismatch(database: &Path, folder_has_served: bool) -> Result<Option<Mismatch>, OpenError> {
    let known = match fs::read_to_string(Stamp::path(database)) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        text => Stamp::parse(&text?),
    };
    let lost = (known.is_some() || folder_has_served).then_some(Mismatch::Lost);
    // Opening an empty file would make SQLite delete the log beside it.
    if !database.try_exists()? || database.metadata()?.len() == 0 {
        return Ok(lost);
    }
    // SQLite would lay the log of a killed server over any file that was put in the database's place. A file that
    // cannot be read alone says nothing: a checkpoint may have been cut short.
    if let Some(known) = &known
        && let Ok(Some(mismatch)) = known.compare(&mut without_its_log(database)?, known.checkpointed)
    {
        return Ok(Some(mismatch));
    }
    let db = &mut super::open_to_inspect(database)?;
    if !has_table(db, "installation")? {
        return Ok(lost);
    }
    Ok(match known {
        Some(known) => known.compare(db, known.commits)?,
        None => {
            (backup::is_backup(db)? || Stamp::of(db)?.commits > 0 || !folder_has_served && has_players(db)?)
                .then_some(Mismatch::Copy)
        }
    })
}

/// Whether the log beside `database` belongs to another file, in whose place this one was put.
pub fn has_foreign_log(database: &Path) -> bool {
    let Ok(mut alone) = without_its_log(database) else { return false };
    let known = fs::read_to_string(Stamp::path(database)).ok().and_then(|text| Stamp::parse(&text));
    let is_older_than_its_log = |known: Stamp| {
        let with_log = super::open_for_reading(database).ok().and_then(|mut db| Stamp::of(&mut db).ok());
        with_log.is_none_or(|found| found.commits >= known.checkpointed)
    };
    backup::is_backup(&mut alone) == Ok(true)
        || known
            .filter(|known| known.compare(&mut alone, known.checkpointed) == Ok(Some(Mismatch::Older)))
            .is_some_and(is_older_than_its_log)
}

fn without_its_log(database: &Path) -> Result<Db, OpenError> {
    let escaped = database.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
    Db::open(Path::new(&format!("file:{escaped}?immutable=1")))
}

fn has_players(db: &mut Db) -> QueryResult<bool> {
    sql!("SELECT EXISTS (SELECT 1 FROM players)").get_result(db)
}
