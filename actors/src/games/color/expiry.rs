//! Forgets the idempotency keys of bets that are over a day old.

use std::time::Duration;

use croupier_ledger::runtime::steady_hour;
use croupier_ledger::{GameTx, Kit, WalletError, sql};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

const KEPT_FOR: Duration = Duration::from_hours(25);
const KEYS_PER_PIECE: u32 = 500;

/// A player and a key, which is the table's order.
type Cursor = (i64, String);

pub(super) async fn run(kit: Kit) {
    loop {
        steady_hour(&*kit.clock).await;
        let (placed_by, mut next) = (kit.clock.now() - KEPT_FOR, Some(Cursor::default()));
        // After a failure the rest waits for the next hour.
        while let Some(after) = next {
            next = kit.wallet.submit(move |tx| forget_piece(tx, after, placed_by)).await.ok().flatten();
        }
    }
}

/// Returns where the next piece begins.
fn forget_piece(
    tx: &mut GameTx,
    (player, key): Cursor,
    placed_by: Timestamp,
) -> Result<Option<Cursor>, WalletError> {
    let mut piece: Vec<(i64, String, bool)> = sql!(
        "SELECT k.player_id, k.key, b.placed_at <= ? FROM color_bet_keys k CROSS JOIN color_bets b USING (stake_id)
         WHERE (k.player_id, k.key) > (?, ?) ORDER BY k.player_id, k.key LIMIT ?",
        placed_by,
        player,
        &key,
        KEYS_PER_PIECE
    )
    .load(tx.db())?;
    for (player, key, _) in piece.iter().filter(|&&(.., is_old)| is_old) {
        sql!("DELETE FROM color_bet_keys WHERE player_id = ? AND key = ?", *player, key).execute(tx.db())?;
    }
    Ok(piece.pop().map(|(player, key, _)| (player, key)))
}
