//! A connection that knows who is using it. SQLite asks [`Rights::allow`] about each statement as it prepares it.
//!
//! diesel's own connection never leaves this folder, since whoever holds one can take its authorizer off.

use std::path::Path;
use std::sync::Arc;

use diesel::connection::{
    AnsiTransactionManager, CacheSize, ConnectionSealed, Instrumentation, LoadConnection, SimpleConnection,
};
use diesel::expression::QueryMetadata;
use diesel::prelude::*;
use diesel::query_builder::{AstPass, Query, QueryFragment, QueryId};
use diesel::sqlite::{AuthorizerDecision, Sqlite};
use libsqlite3_sys::{ErrorCode, sqlite3_errcode, sqlite3_get_autocommit};
use parking_lot::Mutex;

use super::Rights;

/// How long a statement waits for another process, such as an operator's `sqlite3` shell.
pub(crate) const WAIT_FOR_LOCKS: &str = "PRAGMA busy_timeout = 5000;";

pub struct Db {
    pub(super) connection: SqliteConnection,
    rights: Rights,
    /// The authorizer's copy.
    shared_rights: Arc<Mutex<Rights>>,
}

/// SQLite asks only as it prepares, and diesel keeps what was prepared by its type or its text. This changes both, so
/// that nobody runs a statement that was allowed to somebody else.
struct Signed<Q, const IS_GAME: bool>(&'static str, Q);

impl<Q: QueryId, const IS_GAME: bool> QueryId for Signed<Q, IS_GAME> {
    type QueryId = Signed<Q::QueryId, IS_GAME>;
    const HAS_STATIC_QUERY_ID: bool = Q::HAS_STATIC_QUERY_ID;
}

impl<Q: QueryFragment<Sqlite>, const IS_GAME: bool> QueryFragment<Sqlite> for Signed<Q, IS_GAME> {
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Sqlite>) -> QueryResult<()> {
        ["/*", self.0, "*/"].into_iter().for_each(|part| out.push_sql(part));
        self.1.walk_ast(out)
    }
}

impl<Q: Query, const IS_GAME: bool> Query for Signed<Q, IS_GAME> {
    type SqlType = Q::SqlType;
}

/// What SQLite says after a statement without parameters.
pub(crate) struct Aftermath {
    pub code: ErrorCode,
    pub is_in_transaction: bool,
}

impl Db {
    pub(super) fn open(path: &Path) -> Result<Db, super::OpenError> {
        super::tuning::apply();
        let mut connection = SqliteConnection::establish(&path.to_string_lossy())?;
        connection.batch_execute(WAIT_FOR_LOCKS)?;
        let shared_rights = Arc::new(Mutex::new(Rights::Ledger));
        let current = shared_rights.clone();
        connection.on_authorize(move |action| match current.lock().allow(&action) {
            true => AuthorizerDecision::Allow,
            false => AuthorizerDecision::Deny,
        });
        Ok(Db { connection, rights: Rights::Ledger, shared_rights })
    }

    /// The rights hold for as long as the result is borrowed, since nobody else can change them meanwhile.
    pub(crate) fn with(&mut self, rights: Rights) -> &mut Db {
        (self.rights, *self.shared_rights.lock()) = (rights, rights);
        self
    }

    /// The rowid of the latest `INSERT`.
    ///
    /// # Errors
    /// There has been none.
    pub fn last_inserted_id(&self) -> QueryResult<i64> {
        self.connection.last_insert_rowid().map(i64::from).ok_or(diesel::NotFound)
    }

    #[expect(unsafe_code, reason = "diesel keeps only the text of SQLite's errors")]
    pub(crate) fn aftermath(&mut self) -> Aftermath {
        // SAFETY: both calls only read a field of the open connection, which `self` borrows exclusively.
        let (code, autocommit) = unsafe {
            self.connection.with_raw_connection(|raw| (sqlite3_errcode(raw), sqlite3_get_autocommit(raw)))
        };
        Aftermath { code: libsqlite3_sys::Error::new(code).code, is_in_transaction: autocommit == 0 }
    }
}

impl ConnectionSealed for Db {}

impl SimpleConnection for Db {
    fn batch_execute(&mut self, statements: &str) -> QueryResult<()> {
        self.connection.batch_execute(statements)
    }
}

impl Connection for Db {
    type Backend = Sqlite;
    type TransactionManager = AnsiTransactionManager;

    fn establish(_: &str) -> ConnectionResult<Db> {
        Err(ConnectionError::BadConnection("only the ledger opens its database".to_owned()))
    }

    fn execute_returning_count<T: QueryFragment<Sqlite> + QueryId>(
        &mut self,
        source: &T,
    ) -> QueryResult<usize> {
        match self.rights {
            Rights::Game(game) => {
                self.connection.execute_returning_count(&Signed::<_, true>(game.id, source))
            }
            Rights::Host => self.connection.execute_returning_count(&Signed::<_, false>("", source)),
            Rights::Ledger | Rights::Reader => self.connection.execute_returning_count(source),
        }
    }

    fn transaction_state(&mut self) -> &mut AnsiTransactionManager {
        self.connection.transaction_state()
    }

    fn instrumentation(&mut self) -> &mut dyn Instrumentation {
        self.connection.instrumentation()
    }

    fn set_instrumentation(&mut self, instrumentation: impl Instrumentation) {
        self.connection.set_instrumentation(instrumentation);
    }

    fn set_prepared_statement_cache_size(&mut self, size: CacheSize) {
        self.connection.set_prepared_statement_cache_size(size);
    }
}

impl LoadConnection for Db {
    type Cursor<'db, 'query> = <SqliteConnection as LoadConnection>::Cursor<'db, 'query>;
    type Row<'db, 'query> = <SqliteConnection as LoadConnection>::Row<'db, 'query>;

    fn load<'db, 'query, T>(&'db mut self, source: T) -> QueryResult<Self::Cursor<'db, 'query>>
    where
        T: Query + QueryFragment<Sqlite> + QueryId + 'query,
        Sqlite: QueryMetadata<T::SqlType>,
    {
        match self.rights {
            Rights::Game(game) => self.connection.load(Signed::<_, true>(game.id, source)),
            Rights::Host => self.connection.load(Signed::<_, false>("", source)),
            Rights::Ledger | Rights::Reader => self.connection.load(source),
        }
    }
}
