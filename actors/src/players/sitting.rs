//! A sitting at the games: how long it has lasted and what it has come to, on all of a player's devices together.

use std::time::Duration;

use croupier_ledger::storage::Db;
use croupier_ledger::{PlayerId, Tx, WalletError, sql};
use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use crate::Services;

/// This long without a report ends a sitting.
const AWAY: Duration = Duration::from_secs(30 * 60);
/// A longer gap between two reports counts only as far as the page says that it was on screen.
const LONGEST_GAP: Duration = Duration::from_secs(30);

pub struct Sitting {
    pub started_at: Timestamp,
    seen_at: Timestamp,
    pub played_ms: i64,
    /// `played_ms` when the last reality check was answered.
    pub checked_ms: i64,
    /// Returns less stakes, in each currency where that is not zero.
    pub results: Vec<(Currency, Money)>,
}

/// A page's own count of the sitting that began at `started_at`. It can raise the stored one and never lower it.
pub struct Count {
    pub started_at: Timestamp,
    pub played_ms: u32,
    pub checked_ms: u32,
}

impl Sitting {
    /// Notes that a game is on the player's screen.
    ///
    /// # Errors
    /// Storage fails.
    pub fn attend(tx: &mut Tx, player: PlayerId, count: Option<Count>) -> Result<Sitting, WalletError> {
        let now = tx.now();
        let mut sitting = match Sitting::read(tx.db(), player, now)? {
            Some(running) => running,
            None => Sitting::begin(tx.db(), player, now)?,
        };
        if now <= sitting.seen_at + LONGEST_GAP {
            sitting.played_ms += (now.0 - sitting.seen_at.0).max(0);
        }
        if let Some(count) = count.filter(|count| count.started_at == sitting.started_at) {
            sitting.played_ms = sitting.played_ms.max(count.played_ms.into());
            sitting.checked_ms = sitting.checked_ms.max(count.checked_ms.into()).min(sitting.played_ms);
        }
        let Sitting { started_at, played_ms, checked_ms, .. } = sitting;
        sql!("REPLACE INTO sittings VALUES (?, ?, ?, ?, ?)", player, started_at, now, played_ms, checked_ms)
            .execute(tx.db())?;
        Ok(sitting)
    }

    fn begin(db: &mut Db, player: PlayerId, now: Timestamp) -> QueryResult<Sitting> {
        sql!("REPLACE INTO sitting_openings SELECT id, net_result FROM accounts WHERE player_id = ?", player)
            .execute(db)?;
        Ok(Sitting { started_at: now, seen_at: now, played_ms: 0, checked_ms: 0, results: Vec::new() })
    }

    fn read(db: &mut Db, player: PlayerId, now: Timestamp) -> QueryResult<Option<Sitting>> {
        let row: Option<(Timestamp, Timestamp, i64, i64)> = sql!(
            "SELECT started_at, seen_at, played_ms, checked_ms FROM sittings WHERE player_id = ? AND seen_at > ?",
            player,
            now - AWAY
        )
        .get_result(db)
        .optional()?;
        let Some((started_at, seen_at, played_ms, checked_ms)) = row else { return Ok(None) };
        let results = sql!(
            "SELECT a.currency, a.net_result - coalesce(o.net_result, 0) AS result
             FROM accounts a LEFT JOIN sitting_openings o ON o.account_id = a.id
             WHERE a.player_id = ? AND result <> 0 ORDER BY a.currency",
            player
        )
        .load(db)?;
        Ok(Some(Sitting { started_at, seen_at, played_ms, checked_ms, results }))
    }
}

impl Services {
    /// The player's sitting, if one is running.
    ///
    /// # Errors
    /// The read fails.
    pub async fn sitting(&self, player: PlayerId) -> Result<Option<Sitting>, WalletError> {
        let now = self.clock.now();
        self.readers.read(move |db| Sitting::read(db, player, now)).await
    }
}
