//! The schema that this binary was built with, and how a database's own stands to it.

use std::path::Path;

use diesel::migration::{Migration, MigrationSource};
use diesel::prelude::*;
use diesel::sqlite::Sqlite;
use diesel_migrations::{EmbeddedMigrations, MigrationHarness};

use super::{Db, OpenError};
use crate::sql;

/// Those of the server, and of each game that brings its own.
pub struct Migrations(pub Vec<EmbeddedMigrations>);

impl MigrationSource<Sqlite> for &Migrations {
    fn migrations(&self) -> diesel::migration::Result<Vec<Box<dyn Migration<Sqlite>>>> {
        let lists: Result<Vec<_>, _> = self.0.iter().map(MigrationSource::<Sqlite>::migrations).collect();
        Ok(lists?.into_iter().flatten().collect())
    }
}

impl Migrations {
    pub(crate) fn run(&self, db: &mut Db) -> Result<(), OpenError> {
        db.connection.run_pending_migrations(self).map(drop).map_err(OpenError::Migrate)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Schema {
    /// No migration has run.
    Blank,
    Older {
        next_migration: String,
    },
    Current,
}

impl Schema {
    /// Looks at a database without changing it.
    ///
    /// # Errors
    /// It is missing or unreadable, or was written by a newer version.
    pub fn of(database: &Path, migrations: &Migrations) -> Result<Schema, OpenError> {
        Schema::read(&mut super::open_to_inspect(database)?, migrations)
    }

    pub(crate) fn read(db: &mut Db, migrations: &Migrations) -> Result<Schema, OpenError> {
        // diesel's own way to ask creates this table.
        if !has_table(db, "__diesel_schema_migrations")? {
            return Ok(Schema::Blank);
        }
        let applied: Vec<String> = sql!("SELECT version FROM __diesel_schema_migrations").load(db)?;
        let known = migrations.migrations().map_err(OpenError::Migrate)?;
        let known: Vec<String> = known.iter().map(|known| known.name().version().to_string()).collect();
        if let Some(newer) = applied.iter().find(|version| !known.contains(version)) {
            return Err(OpenError::Newer(newer.clone()));
        }
        Ok(match known.into_iter().filter(|version| !applied.contains(version)).min() {
            _ if applied.is_empty() => Schema::Blank,
            Some(next_migration) => Schema::Older { next_migration },
            None => Schema::Current,
        })
    }
}

pub(super) fn has_column(db: &mut Db, table: &str, name: &str) -> QueryResult<bool> {
    sql!("SELECT EXISTS (SELECT 1 FROM pragma_table_info(?) WHERE name = ?)", table, name).get_result(db)
}

pub(crate) fn has_table(db: &mut Db, name: &str) -> QueryResult<bool> {
    sql!("SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?)", name).get_result(db)
}
