//! Players' sessions. Storage has one row for each, and memory has the same list, so that checking a token
//! reads nothing.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Weak};
use std::time::Duration;

use croupier_rules::country::Country;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use parking_lot::{Mutex, RwLock};

use super::{PlayerId, Tx};
use crate::error::WalletError;
use crate::storage::Readers;
use crate::{row, sql};

const LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// One more ends the player's oldest, so that nobody can fill the disk by signing in.
const MAX_PER_PLAYER: i64 = 1000;
/// An expired session stays for longer than a game lasts, since a seat whose session is gone counts as signed out.
const KEPT_AFTER_EXPIRY: Duration = Duration::from_secs(24 * 3600);
/// Each new session clears away this many that have expired, so those cannot pile up.
const CLEARED_PER_OPENING: usize = 16;

row! {
    /// What a token says of its session. Keys sort by expiry.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct SessionKey {
        /// A whole second.
        pub expires_at: Timestamp,
        pub id: i64,
    }
}

type OnEnd = dyn Fn() + Send + Sync;

/// A session that was open when it was looked up. While anybody holds it, it is kept past its expiry: an open
/// socket outlives its token, and must still close when the session is ended.
#[derive(Clone)]
pub struct PlayerSession {
    shared: Arc<Shared>,
    /// Where the request or socket that holds this copy comes from.
    pub country: Option<Country>,
}

struct Shared {
    key: SessionKey,
    /// `None` once the session has ended.
    watchers: Mutex<Option<Vec<Weak<OnEnd>>>>,
}

/// Watches until it is dropped.
pub struct SessionWatch {
    _session: PlayerSession,
    _on_end: Arc<OnEnd>,
}

impl PlayerSession {
    fn new(key: SessionKey) -> Self {
        PlayerSession {
            shared: Arc::new(Shared { key, watchers: Mutex::new(Some(Vec::new())) }),
            country: None,
        }
    }

    pub fn key(&self) -> SessionKey {
        self.shared.key
    }

    /// For work that has waited since its token was checked.
    ///
    /// # Errors
    /// The session has ended.
    pub fn check(&self) -> Result<(), WalletError> {
        if self.shared.watchers.lock().is_some() { Ok(()) } else { Err(WalletError::SignedOut) }
    }

    /// Runs `on_end` when the session ends, or at once if it has. That is on the wallet's thread, so it must not wait.
    pub fn watch(&self, on_end: impl Fn() + Send + Sync + 'static) -> SessionWatch {
        let on_end: Arc<OnEnd> = Arc::new(on_end);
        let is_open = self.shared.watchers.lock().as_mut().map(|watchers| {
            watchers.retain(|watcher| watcher.strong_count() > 0);
            watchers.push(Arc::downgrade(&on_end));
        });
        if is_open.is_none() {
            on_end();
        }
        SessionWatch { _session: self.clone(), _on_end: on_end }
    }

    fn end(&self) {
        let watchers = self.shared.watchers.lock().take();
        watchers.iter().flatten().filter_map(Weak::upgrade).for_each(|on_end| on_end());
    }
}

impl fmt::Debug for PlayerSession {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shared.key.fmt(formatter)
    }
}

/// The sessions that have not been ended. Cloning it is cheap.
#[derive(Clone, Default)]
pub struct Sessions(Arc<RwLock<BTreeMap<SessionKey, PlayerSession>>>);

impl Sessions {
    /// # Errors
    /// The read fails.
    pub async fn load(readers: &Readers) -> Result<Self, WalletError> {
        let all = sql!("SELECT expires_at, id FROM player_sessions");
        let rows = readers.read(|db| all.load::<SessionKey>(db));
        let open = rows.await?.into_iter().map(|key| (key, PlayerSession::new(key)));
        Ok(Sessions(Arc::new(RwLock::new(open.collect()))))
    }

    pub fn find(&self, key: SessionKey) -> Option<PlayerSession> {
        self.0.read().get(&key).cloned()
    }

    /// As [`PlayerSession::check`], and it also sees what the earlier jobs of this batch have ended.
    ///
    /// # Errors
    /// The session has ended.
    pub fn check_stored(&self, tx: &mut Tx, key: SessionKey) -> Result<(), WalletError> {
        let stored = sql!("SELECT EXISTS (SELECT 1 FROM player_sessions WHERE id = ?)", key.id);
        if stored.get_result(tx.ledger_db())? { Ok(()) } else { Err(WalletError::SignedOut) }
    }

    /// # Errors
    /// Storage fails.
    pub fn open(&self, tx: &mut Tx, player: PlayerId) -> Result<SessionKey, WalletError> {
        self.clear_expired(tx)?;
        let expires_at = Timestamp((tx.now() + LIFETIME).0 / 1000 * 1000);
        sql!("INSERT INTO player_sessions (player_id, expires_at) VALUES (?, ?)", player, expires_at)
            .execute(tx.ledger_db())?;
        let (key, open) = (SessionKey { expires_at, id: tx.ledger_db().last_inserted_id()? }, self.0.clone());
        tx.after_commit(move || _ = open.write().insert(key, PlayerSession::new(key)));
        self.keep_newest(tx, player, MAX_PER_PLAYER)?;
        Ok(key)
    }

    /// # Errors
    /// Storage fails.
    pub fn end(&self, tx: &mut Tx, key: SessionKey) -> Result<(), WalletError> {
        delete(tx, key)?;
        self.end_after_commit(tx, vec![key]);
        Ok(())
    }

    /// Returns how many there were.
    ///
    /// # Errors
    /// Storage fails.
    pub fn end_all(&self, tx: &mut Tx, player: PlayerId) -> Result<usize, WalletError> {
        Ok(self.keep_newest(tx, player, 0)?)
    }

    /// Returns how many it ended.
    fn keep_newest(&self, tx: &mut Tx, player: PlayerId, kept: i64) -> QueryResult<usize> {
        let ended: Vec<SessionKey> = sql!(
            "DELETE FROM player_sessions
             WHERE id IN (SELECT id FROM player_sessions WHERE player_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)
             RETURNING expires_at, id",
            player,
            kept
        )
        .load(tx.ledger_db())?;
        self.end_after_commit(tx, ended.clone());
        Ok(ended.len())
    }

    fn end_after_commit(&self, tx: &mut Tx, keys: Vec<SessionKey>) {
        let open = self.0.clone();
        tx.after_commit(move || {
            keys.iter().filter_map(|key| open.write().remove(key)).for_each(|session| session.end());
        });
    }

    /// They leave memory at once, so that the next job of the batch takes others. If this job fails, their rows
    /// are found again after the next start.
    fn clear_expired(&self, tx: &mut Tx) -> QueryResult<()> {
        let expired = ..=SessionKey { expires_at: tx.now() - KEPT_AFTER_EXPIRY, id: i64::MAX };
        let unheld = |_: &SessionKey, session: &mut PlayerSession| Arc::strong_count(&session.shared) == 1;
        let cleared: Vec<_> = self.0.write().extract_if(expired, unheld).take(CLEARED_PER_OPENING).collect();
        cleared.into_iter().try_for_each(|(key, _)| delete(tx, key))
    }
}

fn delete(tx: &mut Tx, key: SessionKey) -> QueryResult<()> {
    sql!("DELETE FROM player_sessions WHERE id = ?", key.id).execute(tx.ledger_db()).map(drop)
}
