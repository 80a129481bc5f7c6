//! Keys with scopes. Storage has their hashes, and memory has the same list, so that checking a key reads nothing.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use croupier_ledger::storage::corrupt;
use croupier_ledger::{Author, Tx, WalletError, sql, stored_as, wraps_wallet_errors};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::Services;

const MAX_KEYS: i64 = 200;
/// A key's last use is written this coarsely, so that a request costs no commit.
const USE_RESOLUTION: Duration = Duration::from_secs(60);
const SELECT_KEYS: &str = "SELECT id, name, key_hash, scopes, suspended, created_at, used_at FROM api_keys";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Launch,
    Cashier,
    Bonuses,
    Protection,
    Reports,
    Privacy,
    Metrics,
}

impl Scope {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Debug)]
pub struct Key {
    pub id: i64,
    pub name: String,
    hash: String,
    pub scopes: BTreeSet<Scope>,
    /// It came back with a restore, and opens nothing until it is confirmed.
    pub suspended: bool,
    pub created_at: Timestamp,
    pub used_at: Option<Timestamp>,
    stored_use: Option<Timestamp>,
}

type Row = (i64, String, String, String, bool, Timestamp, Option<Timestamp>);

stored_as!(
    Key = |(id, name, hash, scopes, suspended, created_at, used_at): Row| {
        let scopes = serde_json::from_str(&scopes)?;
        Key { id, name, hash, scopes, suspended, created_at, used_at, stored_use: used_at }
    }
);

impl Key {
    fn find(tx: &mut Tx, id: i64) -> Result<Key, KeyError> {
        let found = sql!(&format!("{SELECT_KEYS} WHERE id = ?"), id).get_result(tx.db());
        found.optional()?.ok_or(KeyError::NotFound)
    }

    fn subject(&self) -> String {
        format!("key:{}", self.name)
    }

    fn for_log(&self) -> serde_json::Value {
        serde_json::json!({"id": self.id, "scopes": self.scopes, "suspended": self.suspended})
    }
}

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("A key of that name exists")]
    NameTaken,
    #[error("There are {MAX_KEYS} keys already; delete one first")]
    TooMany,
    #[error("Key not found")]
    NotFound,
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(KeyError);

/// Cloning it is cheap.
#[derive(Clone)]
pub struct Keys {
    services: Services,
    by_hash: Arc<Mutex<HashMap<String, Key>>>,
}

impl Keys {
    /// # Errors
    /// The read fails.
    pub async fn load(services: &Services) -> Result<Keys, WalletError> {
        let keys: Vec<Key> = services.readers.read(|db| sql!(SELECT_KEYS).load(db)).await?;
        let by_hash = Arc::new(Mutex::new(keys.into_iter().map(|key| (key.hash.clone(), key)).collect()));
        Ok(Keys { services: services.clone(), by_hash })
    }

    /// Oldest first.
    pub fn list(&self) -> Vec<Key> {
        let mut keys: Vec<Key> = self.by_hash.lock().values().cloned().collect();
        keys.sort_by_key(|key| key.id);
        keys
    }

    /// The key that a request came with. The use is noted, a refused one too, without waiting for the commit.
    pub fn presented(&self, hash: &str) -> Option<Key> {
        let (now, mut keys) = (self.services.clock.now(), self.by_hash.lock());
        let key = keys.get_mut(hash)?;
        key.used_at = Some(now);
        if key.stored_use.is_none_or(|stored| !(stored..stored + USE_RESOLUTION).contains(&now)) {
            key.stored_use = Some(now);
            let used = sql!("UPDATE api_keys SET used_at = ? WHERE id = ?", now, key.id);
            drop(self.services.wallet.request(move |tx| Ok::<_, WalletError>(used.execute(tx.db())?)));
        }
        Some(key.clone())
    }

    /// # Errors
    /// The name is taken, or there are too many keys.
    pub async fn create(
        &self,
        author: Author,
        name: String,
        scopes: BTreeSet<Scope>,
        hash: String,
    ) -> Result<Key, KeyError> {
        let keys = self.by_hash.clone();
        let created = self.services.wallet.request(move |tx| {
            if sql!("SELECT EXISTS (SELECT 1 FROM api_keys WHERE name = ?)", &name).get_result(tx.db())? {
                return Err(KeyError::NameTaken);
            }
            if sql!("SELECT count(*) FROM api_keys").get_result::<i64>(tx.db())? >= MAX_KEYS {
                return Err(KeyError::TooMany);
            }
            let scopes = serde_json::to_string(&scopes).map_err(corrupt)?;
            sql!(
                "INSERT INTO api_keys (name, key_hash, scopes, created_at) VALUES (?, ?, ?, ?)",
                &name,
                &hash,
                &scopes,
                tx.now()
            )
            .execute(tx.db())?;
            let id = tx.db().last_inserted_id()?;
            let key = Key::find(tx, id)?;
            author.record(tx, "key.create", &key.subject(), (), key.for_log())?;
            let listed = key.clone();
            tx.after_commit(move || _ = keys.lock().insert(hash, listed));
            Ok(key)
        });
        created.await
    }

    /// Lifts a restore's suspension.
    ///
    /// # Errors
    /// There is no such key.
    pub async fn confirm(&self, author: Author, id: i64) -> Result<Key, KeyError> {
        let keys = self.by_hash.clone();
        let confirmed = self.services.wallet.request(move |tx| {
            let before = Key::find(tx, id)?;
            let key = Key { suspended: false, ..before.clone() };
            sql!("UPDATE api_keys SET suspended = 0 WHERE id = ?", id).execute(tx.db())?;
            author.record(tx, "key.confirm", &key.subject(), before.for_log(), key.for_log())?;
            tx.after_commit(move || {
                _ = keys.lock().entry(before.hash).and_modify(|key| key.suspended = false)
            });
            Ok(key)
        });
        confirmed.await
    }

    /// # Errors
    /// There is no such key.
    pub async fn delete(&self, author: Author, id: i64) -> Result<Key, KeyError> {
        let keys = self.by_hash.clone();
        let deleted = self.services.wallet.request(move |tx| {
            let key = Key::find(tx, id)?;
            sql!("DELETE FROM api_keys WHERE id = ?", id).execute(tx.db())?;
            author.record(tx, "key.delete", &key.subject(), key.for_log(), ())?;
            let hash = key.hash.clone();
            tx.after_commit(move || _ = keys.lock().remove(&hash));
            Ok(key)
        });
        deleted.await
    }
}
