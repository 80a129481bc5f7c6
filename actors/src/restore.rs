//! Makes a database from a backup safe to play on. Play went on after the backup, so any seed in it may have
//! been revealed since, and any id that it would give out next may have been used.

use std::path::Path;

use croupier_rules::time::Timestamp;
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool, Nullable};
use diesel_migrations::EmbeddedMigrations;
use serde::Serialize;

use crate::runtime::Sources;
use crate::staff::Author;
use crate::storage::{self, OpenError, cached, installation};
use crate::wallet::{Tx, WalletError};
use crate::{Services, color, mines, monopoly};

/// Ids go on from the clock at a rate that no server keeps up, counted from 2026. So they pass those of any lost
/// server, even one that was itself restored from this same backup.
const IDS_PER_MILLISECOND: i64 = 100;
const IDS_COUNTED_FROM: Timestamp = Timestamp(1_767_225_600_000);
/// A transaction id has 48 bits for the stake's.
const HIGHEST_FIRST_ID: i64 = 1 << 47;
/// For a clock that is behind the ids.
const IDS_SKIPPED: i64 = 1_000_000_000;

/// How much was called off or replaced.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Voided {
    pub mines_rounds: usize,
    pub mines_seeds: usize,
    pub color_periods: usize,
    pub monopoly_tables: usize,
}

pub struct Restored {
    pub voided: Voided,
    /// Closing calls to the operator's wallet that now wait for staff.
    pub payments_held: usize,
    /// The last moment that the backup knew of.
    pub through: Option<Timestamp>,
    pub operator_id: Option<String>,
}

/// Refunds every open game, replaces every unused seed, renews the epoch, skips ids and pauses betting. Nothing else
/// may have the database open. Call it inside an actix system.
///
/// # Errors
/// Storage fails.
pub async fn make_safe(
    database: &Path,
    migrations: fn() -> EmbeddedMigrations,
    sources: Sources,
) -> Result<Restored, OpenError> {
    let mut db = storage::open_for_writing(database, &migrations())?;
    storage::migrate(&mut db, migrations())?;
    // Before the wallet opens, since that already gives back the reserved stakes.
    let through = db.transaction(|db| start_afresh(db, sources.clock.now()))?;
    let operator_id = installation::table.select(installation::operator_id).first(&mut db)?;
    drop(db);
    let services = Services::open(database, migrations(), sources).await?;
    let voided = void_open_games(&services).await;
    services.close().await;
    let (voided, payments_held) = voided?;
    Ok(Restored { voided, payments_held, through, operator_id })
}

/// Returns the last moment that the backup knew of.
fn start_afresh(db: &mut SqliteConnection, now: Timestamp) -> QueryResult<Option<Timestamp>> {
    let (highest_id, through): (i64, Option<i64>) = cached!(
        "SELECT max(first_id, coalesce((SELECT max(id) FROM transfers), 0),
                    coalesce((SELECT max(id) FROM color_periods), 0), coalesce((SELECT max(id) FROM monopoly_tables), 0)),
                nullif(max(coalesce((SELECT created_at FROM transfers ORDER BY id DESC LIMIT 1), 0),
                           coalesce((SELECT at FROM changes ORDER BY id DESC LIMIT 1), 0),
                           coalesce((SELECT starts_at FROM color_periods ORDER BY id DESC LIMIT 1), 0)), 0)
         FROM installation"
    )
    .returning::<(BigInt, Nullable<BigInt>)>()
    .get_result(db)?;
    let by_the_clock = ((now.0 - IDS_COUNTED_FROM.0) * IDS_PER_MILLISECOND).min(HIGHEST_FIRST_ID);
    cached!(
        "UPDATE installation SET epoch = lower(hex(randomblob(8))), payments_held = 1,
                                 restored_at = ?, restored_through = ?, first_id = ?",
        now,
        through,
        if by_the_clock > highest_id { by_the_clock } else { highest_id + IDS_SKIPPED }
    )
    .execute(db)?;
    // A session or a link may have been revoked since the backup.
    db.batch_execute(
        "DELETE FROM staff_sessions;
         DELETE FROM staff_links;
         INSERT OR IGNORE INTO pauses (game) VALUES ('all');",
    )?;
    Ok(through.map(Timestamp))
}

async fn void_open_games(services: &Services) -> Result<(Voided, usize), WalletError> {
    let seeds = services.seeds.clone();
    let void = services.wallet.submit(move |tx| {
        let voided = Voided {
            mines_rounds: mines::restore::void_open_rounds(tx)?,
            mines_seeds: mines::restore::replace_unused_seeds(tx, &*seeds)?,
            color_periods: color::void_open_period(tx)?.into_iter().count(),
            monopoly_tables: monopoly::void_open_tables(tx)?,
        };
        let author = Author { who: "command line".to_owned(), address: None, reason: None };
        author.record(tx, "database.restore", "database", (), &voided)?;
        Ok::<_, WalletError>(voided)
    });
    let voided = void.await?;
    // A period that had its result before the backup is paid by it.
    color::pay_all(&services.wallet).await?;
    Ok((voided, services.wallet.submit(|tx| tx.hold_payments_of_restore()).await?))
}

/// A restore after which no game has been resumed.
#[derive(Clone, Copy, Debug)]
pub struct Unfinished {
    /// Both are `None` for a restore that an earlier version made.
    pub restored_at: Option<Timestamp>,
    pub through: Option<Timestamp>,
}

impl Services {
    pub async fn unfinished_restore(&self) -> Result<Option<Unfinished>, WalletError> {
        let read = self.readers().read(|db| {
            cached!("SELECT restored_at, restored_through FROM installation WHERE payments_held")
                .returning::<(Nullable<BigInt>, Nullable<BigInt>)>()
                .get_result::<(Option<i64>, Option<i64>)>(db)
                .optional()
        });
        Ok(read.await?.map(|(at, through)| Unfinished {
            restored_at: at.map(Timestamp),
            through: through.map(Timestamp),
        }))
    }
}

impl Tx<'_> {
    /// Until then no new withdrawal is booked, and nothing is sent to the operator's wallet.
    pub(crate) fn awaits_resume_after_restore(&mut self) -> QueryResult<bool> {
        cached!("SELECT payments_held FROM installation").returning::<Bool>().get_result(self.db())
    }

    pub(crate) fn finish_restore(&mut self) -> QueryResult<()> {
        cached!("UPDATE installation SET payments_held = 0 WHERE payments_held").execute(self.db()).map(drop)
    }
}
