//! What a restored database needs before Mines can be played on it.

use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::rounds::{self, StoredRound};
use crate::runtime::Seeds;
use crate::storage::cached;
use crate::wallet::{StakeId, Tx, WalletError};

/// Refunds every open round, and returns how many there were. No session may be running.
pub(crate) fn void_open_rounds(tx: &mut Tx) -> Result<usize, WalletError> {
    let open: Vec<i64> =
        cached!("SELECT id FROM stakes WHERE closed_at IS NULL AND game = 'mines' AND status = 'open'")
            .returning::<BigInt>()
            .load(tx.db())?;
    for &id in &open {
        let stored = rounds::find(tx.db(), StakeId(id))?.ok_or(diesel::NotFound)?;
        let cells_open = stored.round.opened().len();
        rounds::advance(tx, StoredRound { round: stored.round.called_off(), ..stored }, cells_open)?;
    }
    Ok(open.len())
}

/// Gives every player's next round a new server seed, and returns how many players there were.
pub(crate) fn replace_unused_seeds(tx: &mut Tx, seeds: &dyn Seeds) -> Result<usize, WalletError> {
    let players: Vec<i64> =
        cached!("SELECT player_id FROM mines_players").returning::<BigInt>().load(tx.db())?;
    for &player in &players {
        let seed = seeds.server_seed();
        cached!(
            "UPDATE mines_players SET version = version + 1, server_seed = ? WHERE player_id = ?",
            seed.reveal(),
            player
        )
        .execute(tx.db())?;
    }
    Ok(players.len())
}
