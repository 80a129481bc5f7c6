//! What is done to open tables while no room is running: after a restart, and after a restore.

use croupier_ledger::storage::corrupt;
use croupier_ledger::{Ending, GameTx, WalletError};
use croupier_rules::monopoly::{Command, Move};
use diesel::result::Error::DeserializationError;

use super::store::{self, Stored, TableId};
use super::{GameCode, seats};

/// Returns how many there were.
pub(super) fn apply_to_open_tables(tx: &mut GameTx, command: &Command) -> Result<usize, WalletError> {
    for table in seats::tables_with_unseated(tx.db())? {
        seats::refund_unseated(tx, table, &[])?;
    }
    let open = store::open_tables(tx.db())?;
    for &(id, code) in &open {
        if let Some(Stored { table, version }) = load_or_refund(tx, id, code)? {
            let played = Move { at: tx.now(), command: command.clone() };
            store::append(tx, id, version, &played, &table.apply(&played).map_err(corrupt)?)?;
        }
    }
    Ok(open.len())
}

/// Loads a table. One whose rows do not make a legal game could never end, so it is closed and refunded
/// instead. Its rows stay, and the audit names it.
pub(super) fn load_or_refund(
    tx: &mut GameTx,
    id: TableId,
    code: GameCode,
) -> Result<Option<Stored>, WalletError> {
    match store::load(tx.db(), id) {
        Err(DeserializationError(cause)) => {
            tracing::error!(table = %code, cause = ?cause.to_string(), "refunding a table that cannot be replayed");
            let refunds: Vec<_> =
                seats::open_stakes(tx.db(), id)?.into_iter().map(|it| (it, Ending::Refunded)).collect();
            tx.close_all(&refunds)?;
            let now = tx.now();
            store::close(tx, id, None, now)?;
            Ok(None)
        }
        loaded => Ok(Some(loaded?)),
    }
}
