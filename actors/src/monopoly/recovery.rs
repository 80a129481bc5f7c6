//! What is done to open tables while no room is running: after a restart, and after a restore.

use croupier_rules::monopoly::{Command, Move};
use diesel::result::Error::DeserializationError;

use super::store::{self, Stored, TableId};
use super::{GameCode, seats};
use crate::storage::corrupt;
use crate::wallet::{Tx, WalletError};

/// Tells every open table of the restart. Returns those that live on.
pub(super) fn resume_open_tables(tx: &mut Tx) -> Result<Vec<(TableId, GameCode)>, WalletError> {
    apply_to_open_tables(tx, &Command::Restart)?;
    Ok(store::open_tables(tx.db())?)
}

/// Cancels every open table, refunds its stakes, and returns how many there were. It is for a database that no
/// rooms are running on; a live table is cancelled with [`crate::Services::void_monopoly_table`].
///
/// # Errors
/// Storage failed.
pub fn void_open_tables(tx: &mut Tx) -> Result<usize, WalletError> {
    apply_to_open_tables(tx, &Command::Void)
}

fn apply_to_open_tables(tx: &mut Tx, command: &Command) -> Result<usize, WalletError> {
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
    tx: &mut Tx,
    id: TableId,
    code: GameCode,
) -> Result<Option<Stored>, WalletError> {
    match store::load(tx.db(), id) {
        Err(DeserializationError(cause)) => {
            tracing::error!(table = %code, cause = ?cause.to_string(), "refunding a table that cannot be replayed");
            for stake in seats::open_stakes(tx.db(), id)? {
                tx.refund(stake)?;
            }
            let now = tx.now();
            store::close(tx, id, None, now)?;
            Ok(None)
        }
        loaded => Ok(Some(loaded?)),
    }
}
