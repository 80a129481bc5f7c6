use croupier_ledger::{Author, Tx, sql};
use diesel::prelude::*;
use serde::Serialize;

use crate::players::{self, PlayerError};

#[derive(Serialize)]
struct BlockState {
    blocked: bool,
}

/// A blocked player can place no new stake. Their open rounds finish, and the cashier still pays them out.
///
/// # Errors
/// There is no such player.
pub fn set_blocked(
    tx: &mut Tx,
    author: &Author,
    external_id: &str,
    blocked: bool,
) -> Result<(), PlayerError> {
    let player = players::known(tx, external_id)?;
    sql!("UPDATE players SET blocked = ? WHERE id = ?", blocked, player.id).execute(tx.db())?;
    let action = if blocked { "player.block" } else { "player.unblock" };
    let [before, after] = [player.blocked, blocked].map(|blocked| BlockState { blocked });
    Ok(author.record(tx, action, &players::subject(&player.external_id), before, after)?)
}
