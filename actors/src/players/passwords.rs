//! A registered player's password, and the one-time link that replaces a forgotten one.

use std::time::Duration;

use croupier_ledger::storage::Db;
use croupier_ledger::{Player, PlayerId, Tx, WalletError, sql};
use diesel::prelude::*;

use super::PlayerError;
use crate::Services;

const RESET_LIFETIME: Duration = Duration::from_secs(24 * 3600);

fn stored_hash(db: &mut Db, player: PlayerId) -> QueryResult<Option<String>> {
    sql!("SELECT password_hash FROM players WHERE id = ?", player).get_result(db)
}

/// Checking a password takes long enough for it to be changed meanwhile.
///
/// # Errors
/// Storage fails.
pub fn still_has_password(tx: &mut Tx, player: PlayerId, hash: &str) -> Result<bool, WalletError> {
    Ok(stored_hash(tx.db(), player)?.as_deref() == Some(hash))
}

/// It also takes back a reset link.
///
/// # Errors
/// Storage fails.
pub fn set_password(tx: &mut Tx, player: PlayerId, hash: &str) -> Result<(), WalletError> {
    sql!("UPDATE players SET password_hash = ? WHERE id = ?", hash, player).execute(tx.db())?;
    sql!("DELETE FROM password_resets WHERE player_id = ?", player).execute(tx.db())?;
    Ok(())
}

/// Stores a reset link under its token's hash, in place of the player's earlier one.
///
/// # Errors
/// The player has no password.
pub fn offer_reset(tx: &mut Tx, player: &Player, token_hash: &str) -> Result<(), PlayerError> {
    if player.username.is_none() {
        return Err(PlayerError::NoPassword);
    }
    sql!("REPLACE INTO password_resets VALUES (?, ?, ?)", player.id, token_hash, tx.now() + RESET_LIFETIME)
        .execute(tx.db())?;
    Ok(())
}

/// Whose password the link may set.
///
/// # Errors
/// The link is unknown, used or expired.
pub fn owner_of_reset(tx: &mut Tx, token_hash: &str) -> Result<PlayerId, PlayerError> {
    sql!(
        "SELECT player_id FROM password_resets WHERE token_hash = ? AND expires_at > ?",
        token_hash,
        tx.now()
    )
    .get_result(tx.db())
    .optional()?
    .ok_or(PlayerError::DeadResetLink)
}

impl Services {
    /// # Errors
    /// The player has no password.
    pub async fn password_hash(&self, player: PlayerId) -> Result<String, PlayerError> {
        self.readers.read(move |db| stored_hash(db, player)).await?.ok_or(PlayerError::NoPassword)
    }
}
