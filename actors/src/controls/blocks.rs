use croupier_ledger::{Author, Tx, player_rows};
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
    diesel::update(player_rows::table.find(player.id.0))
        .set(player_rows::blocked.eq(blocked))
        .execute(tx.db())?;
    let action = if blocked { "player.block" } else { "player.unblock" };
    let [before, after] = [player.blocked, blocked].map(|blocked| BlockState { blocked });
    Ok(author.record(tx, action, &players::subject(&player.external_id), before, after)?)
}
