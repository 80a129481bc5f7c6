//! Keys with scopes. Storage has their hashes, and memory has the same list, so that checking a key reads nothing.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{Author, Tx, WalletError, wraps_wallet_errors};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::Services;

const MAX_KEYS: i64 = 200;
/// A key's last use is written this coarsely, so that a request costs no commit.
const USE_RESOLUTION: Duration = Duration::from_secs(60);

diesel::table! {
    api_keys (id) {
        id -> BigInt,
        name -> Text,
        key_hash -> Text,
        scopes -> Text,
        suspended -> Bool,
        created_at -> BigInt,
        used_at -> Nullable<BigInt>,
    }
}

type Row = (i64, String, String, String, bool, i64, Option<i64>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Launch,
    Cashier,
    Bonuses,
    Protection,
    Reports,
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

impl Key {
    fn stored((id, name, hash, scopes, suspended, created_at, used_at): Row) -> QueryResult<Key> {
        let (scopes, used_at) = (serde_json::from_str(&scopes).map_err(corrupt)?, used_at.map(Timestamp));
        let created_at = Timestamp(created_at);
        Ok(Key { id, name, hash, scopes, suspended, created_at, used_at, stored_use: used_at })
    }

    fn find(tx: &mut Tx, id: i64) -> Result<Key, KeyError> {
        let row = api_keys::table.find(id).get_result(tx.db()).optional()?;
        Ok(Key::stored(row.ok_or(KeyError::NotFound)?)?)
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
        let read = |db: &mut Db| {
            let keys = api_keys::table.load(db)?.into_iter().map(Key::stored);
            keys.map(|key| key.map(|key| (key.hash.clone(), key))).collect()
        };
        let by_hash = Arc::new(Mutex::new(services.readers.read(read).await?));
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
            let used = diesel::update(api_keys::table.find(key.id)).set(api_keys::used_at.eq(now.0));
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
            if api_keys::table.filter(api_keys::name.eq(&name)).count().get_result::<i64>(tx.db())? > 0 {
                return Err(KeyError::NameTaken);
            }
            if api_keys::table.count().get_result::<i64>(tx.db())? >= MAX_KEYS {
                return Err(KeyError::TooMany);
            }
            let row = (
                api_keys::name.eq(name),
                api_keys::key_hash.eq(&hash),
                api_keys::scopes.eq(serde_json::to_string(&scopes).map_err(corrupt)?),
                api_keys::created_at.eq(tx.now().0),
            );
            diesel::insert_into(api_keys::table).values(row).execute(tx.db())?;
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
            diesel::update(api_keys::table.find(id)).set(api_keys::suspended.eq(false)).execute(tx.db())?;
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
            diesel::delete(api_keys::table.find(id)).execute(tx.db())?;
            author.record(tx, "key.delete", &key.subject(), key.for_log(), ())?;
            let hash = key.hash.clone();
            tx.after_commit(move || _ = keys.lock().remove(&hash));
            Ok(key)
        });
        deleted.await
    }
}
