//! Makes a database from a backup safe to play on. Play went on after the backup, so any seed in it may have
//! been revealed since, and any id that it would give out next may have been used.

use std::time::Duration;

use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::Bool;
use serde::Serialize;

use crate::staff::Author;
use crate::storage::cached;
use crate::wallet::{Tx, Wallet, WalletError};
use crate::{Services, color, mines, monopoly};

const RESUME_CHECK_INTERVAL: Duration = Duration::from_millis(250);

/// How much was called off or replaced.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Voided {
    pub mines_rounds: usize,
    pub mines_seeds: usize,
    pub color_periods: usize,
    pub monopoly_tables: usize,
}

impl Services {
    /// Refunds every open game, replaces every unused seed, renews the epoch and pauses betting. No game may have
    /// been started on these services, and none may be afterwards: they still hold the old epoch.
    ///
    /// # Errors
    /// Storage fails.
    pub async fn void_after_restore(&self) -> Result<Voided, WalletError> {
        let seeds = self.seeds.clone();
        let void = self.wallet.submit(move |tx| {
            start_afresh(tx)?;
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
        color::pay_all(&self.wallet).await?;
        Ok(voided)
    }
}

/// A session or a link may have been revoked since the backup.
fn start_afresh(tx: &mut Tx) -> Result<(), WalletError> {
    Ok(tx.db().batch_execute(
        "UPDATE installation SET epoch = lower(hex(randomblob(8))), payments_held = 1;
         DELETE FROM staff_sessions;
         DELETE FROM staff_links;
         INSERT OR IGNORE INTO pauses (game) VALUES ('all');",
    )?)
}

/// Returns at once, unless the database was restored and no game has been resumed since. A copy that is started
/// as a drill would otherwise close the live server's bets at the operator's wallet, under their own ids.
pub(crate) async fn payments_released(wallet: &Wallet) {
    while wallet.submit(release_if_resumed).await != Ok(true) {
        tokio::time::sleep(RESUME_CHECK_INTERVAL).await;
    }
}

fn release_if_resumed(tx: &mut Tx) -> Result<bool, WalletError> {
    cached!(
        "UPDATE installation SET payments_held = 0 WHERE payments_held AND EXISTS (
             SELECT 1 FROM (VALUES (?), (?), (?)) AS games
             WHERE NOT EXISTS (SELECT 1 FROM pauses WHERE game IN ('all', games.column1))
         )",
        mines::GAME,
        color::GAME,
        monopoly::GAME
    )
    .execute(tx.db())?;
    Ok(cached!("SELECT NOT payments_held FROM installation").returning::<Bool>().get_result(tx.db())?)
}
