//! A player's data, handed over or erased. Both go through their history in pieces, however long it is.

use std::io::Write;

use croupier_ledger::storage::Db;
use croupier_ledger::{
    Author, BonusError, Grant, Player, PlayerId, Sessions, Tx, WalletError, row, sql, wraps_wallet_errors,
};
use croupier_rules::money::Currency;
use diesel::prelude::*;
use serde_json::Value;

use super::records::{OTHERS, PROFILE};
use super::{end_sessions, login_fingerprint, nicknames, set_nickname, subject};
use crate::Services;
use crate::kit::{HostChange, Keys, Records};

const TRANSFERS_PER_PIECE: u32 = 500;

#[derive(Debug, thiserror::Error)]
pub enum PrivacyError {
    #[error("This player still has money in {0}; pay it out first")]
    HasMoney(String),
    #[error("This player has an open round, or joined a table that has not ended; try again when it has")]
    HasOpenRound,
    #[error("A payment to this player has yet to reach the operator's wallet")]
    IsOwed,
    #[error("the export was not read to its end")]
    Unread(#[from] std::io::Error),
    #[error(transparent)]
    Bonus(#[from] BonusError),
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(PrivacyError);

impl Services {
    /// Writes one JSON object. Call it from `Readers::read_at_length`.
    ///
    /// # Errors
    /// Storage fails, or `out` does.
    pub fn export_player(
        &self,
        db: &mut Db,
        player: PlayerId,
        out: &mut dyn Write,
    ) -> Result<(), PrivacyError> {
        let rows = |db: &mut Db, records: &Records, keys: &str| sql!(records.export, keys).load::<String>(db);
        write!(out, "{{\"{}\":{}", PROFILE.name, rows(db, &PROFILE, &only(player.0))?.concat())?;
        for records in OTHERS.iter().chain(self.games.iter().flat_map(|game| game.personal_records())) {
            write!(out, ",\n\"{}\":[", records.name)?;
            let mut separator = "";
            in_pieces(db, player, records.keys, |db, keys, _| {
                for row in rows(db, records, keys)? {
                    write!(out, "{}\n{row}", std::mem::replace(&mut separator, ","))?;
                }
                Ok(())
            })?;
            write!(out, "]")?;
        }
        Ok(write!(out, "}}")?)
    }

    /// Leaves the `playerId`, the ledger, limits and breaks. If it fails part of the way, it can be asked again.
    ///
    /// # Errors
    /// The player has money, an open round or a payment on its way.
    pub async fn erase_player(
        &self,
        sessions: Sessions,
        author: Author,
        player: PlayerId,
    ) -> Result<(), PrivacyError> {
        let (services, runtime) = (self.clone(), tokio::runtime::Handle::current());
        // On a thread that carries on even if the caller goes away.
        let erase_all = move |db: &mut Db| {
            let host = services.clone();
            runtime.block_on(
                services.wallet.request(move |tx| host.erase_profile(tx, &sessions, &author, player)),
            )?;
            for game in services.games.iter() {
                let wallet = services.kit_of(game).wallet;
                for records in game.personal_records().iter().filter(|records| !records.erase.is_empty()) {
                    in_pieces(db, player, records.keys, |_, keys, is_in_play| {
                        let keys = keys.to_owned();
                        if is_in_play {
                            return Err(PrivacyError::HasOpenRound);
                        }
                        runtime.block_on(wallet.submit(move |tx| Ok(erase(tx.db(), records, &keys)?)))
                    })?;
                }
            }
            let host = services.clone();
            runtime.block_on(services.wallet.submit(move |tx| {
                sql!("UPDATE players SET erased_at = ? WHERE id = ?", tx.now(), player).execute(tx.db())?;
                host.announce(tx, HostChange::Erased(player));
                Ok(())
            }))
        };
        self.readers.read_at_length(erase_all).await
    }

    fn erase_profile(
        &self,
        tx: &mut Tx,
        sessions: &Sessions,
        author: &Author,
        id: PlayerId,
    ) -> Result<(), PrivacyError> {
        let (Player { external_id, username, .. }, now) = (tx.player(id)?, tx.now());
        self.check_done_playing(tx.db(), id)?;
        end_sessions(tx, sessions, id)?;
        Grant::cancel_all(tx, id)?;
        set_nickname(tx, id, &nicknames::random())?;
        // Or they could register again, and be rid of their exclusion.
        let fingerprint = username.as_deref().map(login_fingerprint);
        sql!(
            "UPDATE players SET barred_login = iif(
                 EXISTS (SELECT 1 FROM breaks WHERE player_id = ?3 AND until > ?1), coalesce(?2, barred_login), NULL)
             WHERE id = ?3",
            now,
            fingerprint.as_ref(),
            id
        )
        .execute(tx.db())?;
        erase(tx.db(), &PROFILE, &only(id.0))?;
        Ok(author.record(tx, "player.erase", &subject(&external_id), (), "erased")?)
    }

    /// Play money is not owed to anybody.
    fn check_done_playing(&self, db: &mut Db, player: PlayerId) -> Result<(), PrivacyError> {
        let (currencies, mut is_playing, is_owed): (Option<String>, bool, bool) = sql!(
            "SELECT (SELECT group_concat(currency, ' and ') FROM accounts
                     WHERE player_id = ?1 AND currency <> ?2 AND balance <> 0),
                    EXISTS (SELECT 1 FROM stakes INDEXED BY stakes_in_play WHERE closed_at IS NULL AND player_id = ?1),
                    EXISTS (SELECT 1 FROM accounts a JOIN wallet_calls ON account_id = a.id
                            WHERE player_id = ?1 AND due_at IS NOT NULL)",
            player,
            &Currency::DEMO
        )
        .get_result(db)?;
        for records in self.games.iter().flat_map(|game| game.personal_records()) {
            if let Keys::Selected(query) = records.keys {
                is_playing |= selected(db, query, player)?.iter().any(|&(_, is_in_play)| is_in_play);
            }
        }
        match currencies {
            _ if is_playing => Err(PrivacyError::HasOpenRound),
            Some(currencies) => Err(PrivacyError::HasMoney(currencies)),
            None if is_owed => Err(PrivacyError::IsOwed),
            None => Ok(()),
        }
    }
}

fn erase(db: &mut Db, records: &Records, keys: &str) -> QueryResult<()> {
    records.erase.iter().try_for_each(|statement| sql!(statement, keys).execute(db).map(drop))
}

fn only(key: i64) -> String {
    format!("[{key}]")
}

fn selected(db: &mut Db, query: &str, player: PlayerId) -> QueryResult<Vec<(i64, bool)>> {
    sql!(query, player).load(db)
}

/// `take` is also told whether the piece is still in play.
fn in_pieces(
    db: &mut Db,
    player: PlayerId,
    keys: Keys,
    mut take: impl FnMut(&mut Db, &str, bool) -> Result<(), PrivacyError>,
) -> Result<(), PrivacyError> {
    match keys {
        Keys::Player => take(db, &only(player.0), false),
        Keys::Selected(query) => selected(db, query, player)?
            .into_iter()
            .try_for_each(|(key, is_in_play)| take(db, &only(key), is_in_play)),
        Keys::Transfers | Keys::Stakes => {
            let newest =
                sql!("SELECT last_transfer_id FROM accounts WHERE player_id = ? ORDER BY currency", player);
            for mut next in newest.load::<Option<i64>>(db)? {
                while let Some(from) = next {
                    let piece = chain(db, from)?;
                    next = piece.last().and_then(|link| link.previous);
                    let key =
                        |link: &Link| if let Keys::Stakes = keys { link.opened_stake } else { Some(link.id) };
                    take(db, &Value::from_iter(piece.iter().filter_map(key)).to_string(), false)?;
                }
            }
            Ok(())
        }
    }
}

row! {
    struct Link {
        id: i64,
        previous: Option<i64>,
        opened_stake: Option<i64>,
    }
}

fn chain(db: &mut Db, from: i64) -> QueryResult<Vec<Link>> {
    sql!(
        "WITH RECURSIVE chain (id, previous_id, stake_id, escrow) AS (
             SELECT id, previous_id, stake_id, escrow FROM transfers WHERE id = ?
             UNION ALL
             SELECT t.id, t.previous_id, t.stake_id, t.escrow FROM chain JOIN transfers t ON t.id = chain.previous_id
             LIMIT ?
         )
         SELECT id, previous_id, iif(escrow > 0, stake_id, NULL) FROM chain",
        from,
        TRANSFERS_PER_PIECE
    )
    .load(db)
}
