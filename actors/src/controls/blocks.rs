use diesel::prelude::*;
use serde::Serialize;

use crate::players::{self, Player, PlayerError, players as player_rows};
use crate::staff::Author;
use crate::wallet::Tx;

#[derive(Serialize)]
struct Standing {
    blocked: bool,
}

impl Tx<'_> {
    /// Unlike the operator's API, the console creates no player: a mistyped id must not receive money.
    ///
    /// # Errors
    /// There is no such player.
    pub fn known_player(&mut self, external_id: &str) -> Result<Player, PlayerError> {
        players::find_by_external_id(self.db(), external_id)?.ok_or(PlayerError::NotFound)
    }
}

impl Author {
    /// A blocked player can place no new stake. Their open rounds finish, and the cashier still pays them out.
    ///
    /// # Errors
    /// There is no such player.
    pub fn set_blocked(&self, tx: &mut Tx, external_id: &str, blocked: bool) -> Result<(), PlayerError> {
        let player = tx.known_player(external_id)?;
        diesel::update(player_rows::table.find(player.id.0))
            .set(player_rows::blocked.eq(blocked))
            .execute(tx.db())?;
        let action = if blocked { "player.block" } else { "player.unblock" };
        let [before, after] = [player.blocked, blocked].map(|blocked| Standing { blocked });
        Ok(self.record(tx, action, &players::subject(&player.external_id), before, after)?)
    }
}
