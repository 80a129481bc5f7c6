//! Each player's stakes and wins over some days. SQLite sorts them on disk, so memory does not grow with the players.

use std::ops::Range;

use croupier_ledger::{WalletError, cached, sql};
use croupier_rules::money::Currency;

use super::Digest;

/// Amounts are minor units. Refunded stakes are left out, and the wins of free bets are in.
pub struct PlayerSums {
    pub player_id: String,
    pub stakes: i64,
    pub wins: i64,
    pub rounds: i64,
}

impl Digest {
    /// Hands `take` the players who played on those days, largest winners first.
    ///
    /// # Errors
    /// The read fails, or `take` does.
    pub async fn rank_players<E: From<WalletError> + Send + 'static>(
        &self,
        days: Range<i64>,
        currency: Currency,
        limit: Option<u32>,
        take: impl FnOnce(&mut dyn Iterator<Item = Result<PlayerSums, WalletError>>) -> Result<(), E>
        + Send
        + 'static,
    ) -> Result<(), E> {
        self.read(move |ledger, sums| {
            let ranked = sql!(
                "SELECT player_id, sum(stakes), sum(wins), sum(rounds) FROM player_days
                 WHERE day >= ? AND day < ? AND currency = ? GROUP BY player_id
                 ORDER BY sum(stakes) - sum(wins), player_id LIMIT coalesce(?, -1)",
                days.start,
                days.end,
                &currency,
                limit
            )
            .load_iter::<(i64, i64, i64, i64)>(sums);
            take(&mut ranked.map_err(WalletError::from)?.map(|row| {
                let (player, stakes, wins, rounds) = row?;
                let named = cached!("SELECT external_id FROM players WHERE id = ?", player);
                Ok(PlayerSums { player_id: named.get_result(ledger)?, stakes, wins, rounds })
            }))
        })
        .await
    }
}
