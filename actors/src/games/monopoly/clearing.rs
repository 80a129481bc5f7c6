//! Clears out free tables some time after they end. No money refers to them.

use std::time::Duration;

use croupier_ledger::runtime::steady_hour;
use croupier_ledger::{GameTx, Kit, WalletError, sql};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

const KEPT_FOR: Duration = Duration::from_secs(30 * 86_400);
/// A table goes whole, so that no reader finds half of one. A job ends with the table that reaches this.
const ROWS_PER_PIECE: usize = 1_000;

pub(super) async fn run(kit: Kit) {
    loop {
        steady_hour(&*kit.clock).await;
        let ended_by = kit.clock.now() - KEPT_FOR;
        let mut tables = 0;
        // After a failure the rest waits for the next hour.
        while let Ok(cleared @ 1..) = kit.wallet.submit(move |tx| clear_piece(tx, ended_by)).await {
            tables += cleared;
        }
        if tables > 0 {
            tracing::info!(tables, "cleared out free Monopoly tables that ended 30 days ago");
        }
    }
}

/// Returns how many tables went.
fn clear_piece(tx: &mut GameTx, ended_by: Timestamp) -> Result<usize, WalletError> {
    let (db, mut tables, mut rows) = (tx.db(), 0, 0);
    while rows < ROWS_PER_PIECE {
        let due = sql!("SELECT id FROM monopoly_tables WHERE temporary AND ended_at <= ? LIMIT 1", ended_by);
        let Some(id) = due.get_result::<i64>(db).optional()? else { break };
        rows += sql!("DELETE FROM monopoly_moves WHERE table_id = ?", id).execute(db)?;
        rows += sql!("DELETE FROM monopoly_seats WHERE table_id = ?", id).execute(db)?;
        rows += sql!("DELETE FROM monopoly_tables WHERE id = ?", id).execute(db)?;
        tables += 1;
    }
    Ok(tables)
}
