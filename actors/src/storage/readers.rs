use std::path::Path;
use std::sync::Arc;

use diesel::prelude::*;
use diesel::r2d2::{ConnectionManager, CustomizeConnection, Pool};
use diesel::sql_types::Text;
use tokio::sync::Semaphore;

use super::OpenError;
use crate::runtime::Quota;
use crate::wallet::WalletError;

const CONNECTIONS: u32 = 4;
const MAX_WAITING: usize = 4096;

/// A pool of connections that cannot write.
#[derive(Clone)]
pub struct Readers {
    pool: Pool<ConnectionManager<SqliteConnection>>,
    waiting: Quota,
    running: Arc<Semaphore>,
}

diesel::define_sql_function!(fn fold(text: Text) -> Text);

#[derive(Debug)]
struct ReadOnly;

impl CustomizeConnection<SqliteConnection, diesel::r2d2::Error> for ReadOnly {
    fn on_acquire(&self, db: &mut SqliteConnection) -> Result<(), diesel::r2d2::Error> {
        let folding = fold_utils::register_impl(db, crate::text::fold);
        folding.and_then(|()| super::restrict_to_reading(db)).map_err(diesel::r2d2::Error::QueryError)
    }
}

impl Readers {
    pub(crate) fn open(path: &Path) -> Result<Self, OpenError> {
        let pool = Pool::builder()
            .max_size(CONNECTIONS)
            .idle_timeout(None)
            .max_lifetime(None)
            .test_on_check_out(false)
            .connection_customizer(Box::new(ReadOnly))
            .build(ConnectionManager::new(path.to_string_lossy()))?;
        Ok(Readers {
            pool,
            waiting: Quota::new(MAX_WAITING),
            running: Arc::new(Semaphore::new(CONNECTIONS as usize)),
        })
    }

    /// Runs `query` on a blocking thread, against one snapshot that holds everything acknowledged so far.
    ///
    /// # Errors
    /// Too many reads are waiting, or the query fails.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut SqliteConnection) -> QueryResult<T> + Send + 'static,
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
}
