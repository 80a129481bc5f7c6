//! Goes through a table in pieces, each of which may be read from a later snapshot than the last.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use crate::storage::Db;

pub const STAKES: Rows = Rows { table: "stakes", finished: "closed_at IS NOT NULL", piece: 500 };

pub struct Rows {
    pub table: &'static str,
    /// The SQL condition of a row that can no longer change.
    pub finished: &'static str,
    /// As many as can be checked in a few milliseconds.
    pub piece: usize,
}

/// Row ids as a JSON array, for `IN (SELECT value FROM json_each(?))`.
pub struct Ids(pub String);

impl Ids {
    fn of(ids: impl Iterator<Item = i64>) -> Ids {
        Ids(serde_json::Value::from_iter(ids).to_string())
    }
}

/// Gives each row once as finished, and until then at the end of each audit.
#[derive(Default, Serialize, Deserialize)]
pub struct Walk {
    through: Option<i64>,
    unfinished: Vec<i64>,
}

impl Walk {
    /// The finished rows of the next piece, and whether more may follow.
    pub fn next(&mut self, db: &mut Db, rows: &Rows) -> QueryResult<(Ids, bool)> {
        let after = self.through.unwrap_or(i64::MIN);
        let piece = load(db, rows, &format!("id > {after} ORDER BY id LIMIT {}", rows.piece))?;
        self.through = piece.last().map(|&(id, _)| id).or(self.through);
        self.unfinished.extend(select(&piece, false));
        Ok((Ids::of(select(&piece, true)), piece.len() == rows.piece))
    }

    /// The rows that were unfinished when they were last seen.
    pub fn revisit(&mut self, db: &mut Db, rows: &Rows) -> QueryResult<Ids> {
        let ids = Ids::of(self.unfinished.drain(..));
        let found = load(db, rows, &format!("id IN (SELECT value FROM json_each('{}'))", ids.0))?;
        self.unfinished.extend(select(&found, false));
        Ok(ids)
    }
}

fn load(db: &mut Db, rows: &Rows, which: &str) -> QueryResult<Vec<(i64, bool)>> {
    let Rows { table, finished, .. } = rows;
    crate::sql!(&format!("SELECT id, {finished} FROM {table} WHERE {which}")).load(db)
}

fn select(rows: &[(i64, bool)], finished: bool) -> impl Iterator<Item = i64> {
    rows.iter().filter(move |row| row.1 == finished).map(|row| row.0)
}
