//! SQL that is prepared once. diesel prepares `UPDATE`, upserts and `sql_query` anew on every call, which
//! costs more than running them; a fragment with a `QueryId` of its own is cached.

use std::marker::PhantomData;

use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::QueryResult;
use diesel::connection::LoadConnection;
use diesel::query_builder::{AstPass, Query, QueryFragment, QueryId};
use diesel::query_dsl::RunQueryDslSupport;
use diesel::sql_types::{BigInt, Binary, Nullable, Text, Untyped};
use diesel::sqlite::Sqlite;

use super::{FromRow, corrupt};

/// `cached!("UPDATE t SET a = ? WHERE id = ?", a, id).execute(db)`. A query's rows are read as any [`FromRow`]:
/// `let all: Vec<(i64, Money)> = cached!("SELECT id, a FROM t").load(db)?`.
///
/// It is for what runs with every bet. All else takes [`sql!`](crate::sql), and holds no memory between calls.
#[macro_export]
macro_rules! cached {
    ($sql:expr $(, $param:expr)* $(,)?) => {{
        type Site = [fn(Here); 1];
        struct Here;
        const SQL: &str = $sql;
        $crate::storage::Statement::<Site, _>::new(SQL, [$($crate::storage::Param::from($param)),*])
    }};
}

/// As [`cached!`], but prepared for each call.
#[macro_export]
macro_rules! sql {
    ($sql:expr $(, $param:expr)* $(,)?) => {
        $crate::storage::Statement::<(), _>::new($sql, [$($crate::storage::Param::from($param)),*])
    };
}

/// The conditions of the filters that were given. With `?1 IS NULL OR …` in their place, SQLite would use no index.
pub(crate) fn all_given<const N: usize>(filters: [(bool, &str); N]) -> String {
    filters.map(|(is_given, condition)| if is_given { condition } else { "true" }).join(" AND ")
}

pub enum Param<'a> {
    Null,
    Integer(i64),
    Text(&'a str),
    Blob(&'a [u8]),
}

macro_rules! params {
    ($($type:ty => |$value:ident| $param:expr;)*) => {$(
        impl<'a> From<$type> for Param<'a> {
            fn from($value: $type) -> Self {
                $param
            }
        }
    )*};
}

params! {
    i64 => |value| Param::Integer(value);
    u32 => |value| Param::Integer(value.into());
    u8 => |value| Param::Integer(value.into());
    bool => |value| Param::Integer(value.into());
    Money => |value| Param::Integer(value.0);
    Timestamp => |value| Param::Integer(value.0);
    &'a str => |value| Param::Text(value);
    &'a String => |value| Param::Text(value);
    &'a Currency => |value| Param::Text(value.as_str());
    &'a [u8] => |value| Param::Blob(value);
}

impl<'a, T: Into<Param<'a>>> From<Option<T>> for Param<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Param::Null, Into::into)
    }
}

/// `Site` is a type that exists only at the macro's call site, and is the key of the statement cache. `()` is no key.
pub struct Statement<'a, Site, const PARAMS: usize> {
    sql: &'a str,
    params: [Param<'a>; PARAMS],
    site: PhantomData<Site>,
}

impl<'a, Site: 'static, const PARAMS: usize> Statement<'a, Site, PARAMS> {
    pub fn new(sql: &'a str, params: [Param<'a>; PARAMS]) -> Self {
        Statement { sql, params, site: PhantomData }
    }

    pub fn load_iter<T: FromRow>(
        self,
        db: &mut impl LoadConnection<Backend = Sqlite>,
    ) -> QueryResult<impl Iterator<Item = QueryResult<T>>> {
        Ok(db.load(self)?.map(|row| T::from_row(&row?, &mut 0).map_err(corrupt)))
    }

    pub fn load<T: FromRow>(self, db: &mut impl LoadConnection<Backend = Sqlite>) -> QueryResult<Vec<T>> {
        self.load_iter(db)?.collect()
    }

    /// The first row, or [`diesel::NotFound`].
    pub fn get_result<T: FromRow>(self, db: &mut impl LoadConnection<Backend = Sqlite>) -> QueryResult<T> {
        self.load_iter(db)?.next().ok_or(diesel::NotFound)?
    }
}

impl<Site: 'static, const PARAMS: usize> QueryFragment<Sqlite> for Statement<'_, Site, PARAMS> {
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Sqlite>) -> QueryResult<()> {
        if !Self::HAS_STATIC_QUERY_ID {
            out.unsafe_to_cache_prepared();
        }
        out.push_sql(self.sql);
        // diesel writes a `?` for each value. The statement has its own, so those go into a comment.
        out.push_sql(" -- ");
        self.params.iter().try_for_each(|param| match param {
            Param::Null => out.push_bind_param::<Nullable<BigInt>, Option<i64>>(&None),
            Param::Integer(value) => out.push_bind_param::<BigInt, i64>(value),
            Param::Text(value) => out.push_bind_param::<Text, str>(value),
            Param::Blob(value) => out.push_bind_param::<Binary, [u8]>(value),
        })
    }
}

impl<Site: 'static, const PARAMS: usize> QueryId for Statement<'_, Site, PARAMS> {
    type QueryId = Site;
    const HAS_STATIC_QUERY_ID: bool = size_of::<Site>() > 0;
}

impl<Site, const PARAMS: usize> Query for Statement<'_, Site, PARAMS> {
    type SqlType = Untyped;
}

impl<Site, const PARAMS: usize> RunQueryDslSupport for Statement<'_, Site, PARAMS> {}
