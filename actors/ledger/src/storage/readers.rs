use std::path::{Path, PathBuf};
use std::sync::Arc;

use diesel::prelude::*;
use diesel::sql_types::Text;
use tokio::sync::Semaphore;

use super::{Db, OpenError};
use crate::error::WalletError;
use crate::runtime::Quota;

const CONNECTIONS: u32 = 4;
const MAX_WAITING: usize = 4096;

/// A pool of connections that cannot write.
#[derive(Clone)]
pub struct Readers {
    pool: r2d2::Pool<Opener>,
    waiting: Quota,
    running: Arc<Semaphore>,
}

diesel::define_sql_function!(fn fold(text: Text) -> Text);

struct Opener(PathBuf);

impl r2d2::ManageConnection for Opener {
    type Connection = Db;
    type Error = OpenError;

    fn connect(&self) -> Result<Db, OpenError> {
        let mut db = super::open_for_reading(&self.0)?;
        fold_utils::register_impl(&mut db.connection, crate::text::fold)?;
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
        let pool = pool.build(Opener(path.to_owned()))?;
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
}
