use std::path::{Path, PathBuf};
use std::sync::Arc;

use croupier_rules::money::Money;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable, Text};
use r2d2::ManageConnection;
use tokio::sync::{Semaphore, oneshot};

use super::{Db, OpenError};
use crate::error::WalletError;
use crate::runtime::{Quota, yield_to_play};

const CONNECTIONS: u32 = 4;
const MAX_WAITING: usize = 4096;
const MAX_LONG_READS: usize = 16;

/// A pool of connections that cannot write. They have the SQL functions `fold`, `decimal_text` and `iso_time`.
#[derive(Clone)]
pub struct Readers {
    pool: r2d2::Pool<Opener>,
    waiting: Quota,
    running: Arc<Semaphore>,
    opener: Opener,
    long_reads: Quota,
}

diesel::define_sql_function!(fn fold(text: Text) -> Text);
diesel::define_sql_function!(fn decimal_text(minor_units: Nullable<BigInt>, decimals: BigInt) -> Nullable<Text>);
diesel::define_sql_function!(fn iso_time(millis: Nullable<BigInt>) -> Nullable<Text>);

#[derive(Clone)]
struct Opener(PathBuf);

impl ManageConnection for Opener {
    type Connection = Db;
    type Error = OpenError;

    fn connect(&self) -> Result<Db, OpenError> {
        let mut db = super::open_for_reading(&self.0)?;
        fold_utils::register_impl(&mut db.connection, crate::text::fold)?;
        decimal_text_utils::register_impl(&mut db.connection, |minor_units: Option<i64>, decimals: i64| {
            minor_units.map(|units| Money(units).to_decimal(decimals as u8).to_string())
        })?;
        iso_time_utils::register_impl(&mut db.connection, |millis: Option<i64>| {
            Some(format!("{:.3}", jiff::Timestamp::from_millisecond(millis?).ok()?))
        })?;
        Ok(db)
    }

    fn is_valid(&self, _: &mut Db) -> Result<(), OpenError> {
        Ok(())
    }

    /// A read that panicked has left its snapshot open.
    fn has_broken(&self, db: &mut Db) -> bool {
        db.aftermath().is_in_transaction
    }
}

impl Readers {
    pub(crate) fn open(path: &Path) -> Result<Self, OpenError> {
        let pool = r2d2::Pool::builder().max_size(CONNECTIONS).idle_timeout(None).max_lifetime(None);
        let opener = Opener(path.to_owned());
        Ok(Readers {
            pool: pool.build(opener.clone())?,
            opener,
            long_reads: Quota::new(MAX_LONG_READS),
            waiting: Quota::new(MAX_WAITING),
            running: Arc::new(Semaphore::new(CONNECTIONS as usize)),
        })
    }

    /// Runs `query` on a blocking thread, against one snapshot that holds everything acknowledged so far.
    ///
    /// # Errors
    /// Too many reads are waiting, or the query fails.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db) -> QueryResult<T> + Send + 'static,
    ) -> Result<T, WalletError> {
        let _place = self.waiting.take().ok_or(WalletError::Busy)?;
        let turn = self.running.clone().acquire_owned().await.map_err(|_| WalletError::Storage)?;
        let pool = self.pool.clone();
        let task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let mut db = pool.get().map_err(|cause| WalletError::from(super::corrupt(cause)))?;
            Ok(db.transaction(|db| query(db))?)
        });
        task.await.unwrap_or(Err(WalletError::Storage))
    }

    /// For work that may take minutes. It gets a thread and a connection of its own, and so holds up no other read and
    /// no shutdown. Each of its statements has its own snapshot and must be short, or the write-ahead log grows.
    ///
    /// # Errors
    /// Too much such work is under way, or this fails.
    pub async fn read_at_length<T: Send + 'static, E: From<WalletError> + Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let place = self.long_reads.take().ok_or(WalletError::Busy)?;
        let (opener, (done, outcome)) = (self.opener.clone(), oneshot::channel());
        let read = move || {
            yield_to_play();
            let db = opener.connect().map_err(|cause| WalletError::from(super::corrupt(cause)).into());
            let result = db.and_then(|mut db| work(&mut db));
            drop(place);
            _ = done.send(result);
        };
        std::thread::Builder::new().name("long read".into()).spawn(read).map_err(|_| WalletError::Busy)?;
        outcome.await.unwrap_or(Err(WalletError::Storage.into()))
    }

    pub fn database(&self) -> &Path {
        &self.opener.0
    }
}
