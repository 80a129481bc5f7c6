//! Makes a database from a backup safe to play on. Play went on after the backup, so any seed in it may have
//! been revealed since, and any id that it would give out next may have been used.

use diesel::connection::SimpleConnection;
use serde::Serialize;

use crate::staff::Author;
use crate::wallet::{Tx, WalletError};
use crate::{Services, color, mines, monopoly};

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
        "UPDATE installation SET epoch = lower(hex(randomblob(8)));
         DELETE FROM staff_sessions;
         DELETE FROM staff_links;
         INSERT OR IGNORE INTO pauses (game) VALUES ('all');",
    )?)
}
