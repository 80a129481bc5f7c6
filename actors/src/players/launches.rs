//! Launches: the operator vouches for a player, and the player's page trades that for a token.

use std::time::Duration;

use diesel::prelude::*;

use super::PlayerId;
use crate::Services;
use crate::storage::corrupt;
use crate::wallet::{AccountKey, Tx, WalletError};

/// Long enough that reloading the page works.
const LIFETIME: Duration = Duration::from_secs(60 * 60);

diesel::table! {
    launches (token_hash) {
        token_hash -> Text,
        player_id -> BigInt,
        currency -> Text,
        return_url -> Nullable<Text>,
        expires_at -> BigInt,
    }
}

#[derive(Clone, Debug)]
pub struct Launch {
    pub account: AccountKey,
    pub return_url: Option<String>,
}

impl Launch {
    /// Stores the launch under its token's hash, so that a copy of the database signs nobody in.
    pub fn save(&self, tx: &mut Tx, token_hash: &str) -> Result<(), WalletError> {
        let now = tx.now();
        diesel::delete(launches::table.filter(launches::expires_at.le(now.0))).execute(tx.db())?;
        let row = (
            launches::token_hash.eq(token_hash),
            launches::player_id.eq(self.account.player.0),
            launches::currency.eq(self.account.currency.as_str()),
            launches::return_url.eq(&self.return_url),
            launches::expires_at.eq((now + LIFETIME).0),
        );
        diesel::insert_into(launches::table).values(row).execute(tx.db())?;
        Ok(())
    }
}

impl Services {
    /// The launch with this token, unless it has expired.
    pub async fn launch(&self, token_hash: String) -> Result<Option<Launch>, WalletError> {
        let live = launches::table.find(token_hash).filter(launches::expires_at.gt(self.clock.now().0));
        let query = live.select((launches::player_id, launches::currency, launches::return_url));
        let convert = |(player, currency, return_url): (i64, String, Option<String>)| {
            let account =
                AccountKey { player: PlayerId(player), currency: currency.parse().map_err(corrupt)? };
            Ok(Launch { account, return_url })
        };
        self.readers().read(move |db| query.get_result(db).optional()?.map(convert).transpose()).await
    }
}
