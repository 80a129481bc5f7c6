//! Keeps the casino's brand. Only the edge knows what the document holds.

use croupier_ledger::storage::Db;
use croupier_ledger::{Tx, sql};
use diesel::prelude::*;

/// # Errors
/// Storage fails.
pub fn stored_brand(db: &mut Db) -> QueryResult<Option<String>> {
    sql!("SELECT document FROM brand").get_result(db).optional()
}

/// # Errors
/// Storage fails.
pub fn store_brand(tx: &mut Tx, document: &str) -> QueryResult<()> {
    sql!("INSERT INTO brand VALUES (1, ?1) ON CONFLICT DO UPDATE SET document = ?1", document)
        .execute(tx.db())
        .map(drop)
}
