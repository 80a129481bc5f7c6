//! Launches: the operator vouches for a player, and the player's page trades that for a token.

use std::time::Duration;

use croupier_ledger::{AccountKey, PlayerId, Sessions, Tx, WalletError, row, sql};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

/// Long enough that reloading the page works.
const LIFETIME: Duration = Duration::from_secs(60 * 60);
/// The operator's wallet may vouch for a launch's token after its hour, so its end is remembered for longer.
const REMEMBERED: Duration = Duration::from_secs(24 * 60 * 60);

row! {
    #[derive(Clone, Debug)]
    pub struct Launch {
        pub account: AccountKey,
        pub links: CasinoLinks,
    }
}

row! {
    /// Where a launched page sends its player.
    #[derive(Clone, Debug, Default)]
    pub struct CasinoLinks {
        pub return_url: Option<String>,
        pub deposit_url: Option<String>,
        pub invite_url: Option<String>,
    }
}

impl Launch {
    /// Stores the launch under its token's hash, so that a copy of the database signs nobody in.
    pub fn save(&self, tx: &mut Tx, token_hash: &str) -> Result<(), WalletError> {
        let (now, Launch { account, links }) = (tx.now(), self);
        sql!("DELETE FROM launches WHERE expires_at <= ?", now - REMEMBERED).execute(tx.db())?;
        sql!(
            "INSERT INTO launches (token_hash, player_id, currency, return_url, deposit_url, invite_url,
                                   expires_at)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
            token_hash,
            account.player,
            &account.currency,
            links.return_url.as_ref(),
            links.deposit_url.as_ref(),
            links.invite_url.as_ref(),
            now + LIFETIME
        )
        .execute(tx.db())?;
        Ok(())
    }

    /// The launch with this token, unless it has expired.
    ///
    /// # Errors
    /// [`WalletError::SessionEnded`] if it was ended with its player's sessions.
    pub fn find(tx: &mut Tx, token_hash: &str) -> Result<Option<Launch>, WalletError> {
        let row = sql!(
            "SELECT player_id, currency, return_url, deposit_url, invite_url, expires_at, ended
             FROM launches WHERE token_hash = ?",
            token_hash
        );
        match row.get_result::<(Launch, Timestamp, bool)>(tx.db()).optional()? {
            Some((.., true)) => Err(WalletError::SessionEnded),
            Some((launch, expires_at, _)) if expires_at > tx.now() => Ok(Some(launch)),
            _ => Ok(None),
        }
    }
}

/// How many had not expired.
#[derive(Clone, Copy, Debug)]
pub struct Ended {
    pub sessions: usize,
    pub launch_links: usize,
}

/// Ends the player's sessions, and the launch links that would open new ones.
///
/// # Errors
/// Storage fails.
pub fn end_sessions(tx: &mut Tx, sessions: &Sessions, player: PlayerId) -> Result<Ended, WalletError> {
    let expiries: Vec<Timestamp> =
        sql!("UPDATE launches SET ended = 1 WHERE player_id = ? AND ended = 0 RETURNING expires_at", player)
            .load(tx.db())?;
    let launch_links = expiries.iter().filter(|&&expires_at| expires_at > tx.now()).count();
    Ok(Ended { sessions: sessions.end_all(tx, player)?, launch_links })
}
