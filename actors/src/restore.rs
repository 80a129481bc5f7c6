//! Makes a database from a backup safe to play on. Play went on after the backup, so any seed in it may have
//! been revealed since, and any id that it would give out next may have been used.

use std::collections::BTreeMap;
use std::path::Path;

use croupier_ledger::runtime::Sources;
use croupier_ledger::storage::OpenError;
use croupier_ledger::{Author, Ledger, Restored, WalletError};
use diesel::connection::SimpleConnection;

use crate::Services;
use crate::kit::{Games, Undone};

pub struct Report {
    pub backup: Restored,
    /// What the games called off or replaced.
    pub voided: Vec<Undone>,
    /// Closing calls to the operator's wallet that now wait for staff.
    pub payments_held: i64,
}

/// Refunds every open game, replaces every unused seed, renews the epoch, skips ids and pauses betting. Nothing else
/// may have the database open. Call it inside an actix system.
///
/// # Errors
/// Storage fails.
pub async fn make_safe(database: &Path, games: &Games, sources: Sources) -> Result<Report, OpenError> {
    let backup = Ledger::start_afresh(database, games.migrations(), sources.clock.now())?;
    let services = Services::open(database, games.clone(), sources).await?;
    let outcome = void_open_games(&services).await;
    services.close().await;
    let (voided, payments_held) = outcome?;
    Ok(Report { backup, voided, payments_held })
}

async fn void_open_games(services: &Services) -> Result<(Vec<Undone>, i64), WalletError> {
    let (games, seeds) = (services.games.clone(), services.seeds.clone());
    let void = services.wallet.submit(move |tx| {
        // A session or a link may have been revoked since the backup.
        tx.db().batch_execute(
            "DELETE FROM staff_sessions; DELETE FROM staff_links; INSERT OR IGNORE INTO pauses VALUES ('all');",
        )?;
        let mut voided = Vec::new();
        for game in games.iter() {
            voided.extend(game.after_restore(&mut tx.for_game(game.about().scope), &*seeds)?);
        }
        let counts = BTreeMap::from_iter(voided.iter().map(|undone| (undone.key, undone.count)));
        Author::command_line(None).record(tx, "database.restore", "database", (), counts)?;
        Ok::<_, WalletError>(voided)
    });
    let voided = void.await?;
    // A round that had its result before the backup is paid by it.
    services.recover_games().await?;
    services.wallet.submit(|tx| tx.refund_all_open()).await?;
    let backlog = services.readers.payment_backlog(services.clock.now()).await?;
    Ok((voided, backlog.held))
}
