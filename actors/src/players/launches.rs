//! Launches: the operator vouches for a player, and the player's page trades that for a token.

use std::time::Duration;

use croupier_ledger::storage::corrupt;
use croupier_ledger::{AccountKey, PlayerId, Sessions, Tx, WalletError};
use diesel::prelude::*;

/// Long enough that reloading the page works.
const LIFETIME: Duration = Duration::from_secs(60 * 60);
/// The operator's wallet may vouch for a launch's token after its hour, so its end is remembered for longer.
const REMEMBERED: Duration = Duration::from_secs(24 * 60 * 60);

diesel::table! {
    launches (token_hash) {
        token_hash -> Text,
        player_id -> BigInt,
        currency -> Text,
        return_url -> Nullable<Text>,
        expires_at -> BigInt,
        ended -> Bool,
        deposit_url -> Nullable<Text>,
        invite_url -> Nullable<Text>,
    }
}

#[derive(Clone, Debug)]
pub struct Launch {
    pub account: AccountKey,
    pub links: CasinoLinks,
}

/// Where a launched page sends its player.
#[derive(Clone, Debug, Default, Queryable)]
pub struct CasinoLinks {
    pub return_url: Option<String>,
    pub deposit_url: Option<String>,
    pub invite_url: Option<String>,
}

impl Launch {
    /// Stores the launch under its token's hash, so that a copy of the database signs nobody in.
    pub fn save(&self, tx: &mut Tx, token_hash: &str) -> Result<(), WalletError> {
        let now = tx.now();
        diesel::delete(launches::table.filter(launches::expires_at.le((now - REMEMBERED).0)))
            .execute(tx.db())?;
        let row = (
            launches::token_hash.eq(token_hash),
            launches::player_id.eq(self.account.player.0),
            launches::currency.eq(self.account.currency.as_str()),
            launches::return_url.eq(&self.links.return_url),
            launches::deposit_url.eq(&self.links.deposit_url),
            launches::invite_url.eq(&self.links.invite_url),
            launches::expires_at.eq((now + LIFETIME).0),
        );
        diesel::insert_into(launches::table).values(row).execute(tx.db())?;
        Ok(())
    }

    /// The launch with this token, unless it has expired.
    ///
    /// # Errors
    /// [`WalletError::SessionEnded`] if it was ended with its player's sessions.
    pub fn find(tx: &mut Tx, token_hash: &str) -> Result<Option<Launch>, WalletError> {
        let links = (launches::return_url, launches::deposit_url, launches::invite_url);
        let columns = (launches::player_id, launches::currency, links, launches::expires_at, launches::ended);
        let row: Option<(i64, String, CasinoLinks, i64, bool)> =
            launches::table.find(token_hash).select(columns).get_result(tx.db()).optional()?;
        match row {
            Some((.., true)) => Err(WalletError::SessionEnded),
            Some((player, currency, links, expires_at, _)) if expires_at > tx.now().0 => {
                let currency = currency.parse().map_err(corrupt)?;
                Ok(Some(Launch { account: AccountKey { player: PlayerId(player), currency }, links }))
            }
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
    let open = launches::table.filter(launches::player_id.eq(player.0).and(launches::ended.eq(false)));
    let live: i64 = open.filter(launches::expires_at.gt(tx.now().0)).count().get_result(tx.db())?;
    diesel::update(open).set(launches::ended.eq(true)).execute(tx.db())?;
    Ok(Ended { sessions: sessions.end_all(tx, player)?, launch_links: live as usize })
}
