//! The append-only change log. An entry is written in the job that makes its change, so neither can exist
//! without the other.

use croupier_rules::time::Timestamp;
use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::{Bool, Text};
use serde::Serialize;

use super::Tx;
use crate::error::WalletError;
use crate::storage::{Db, Readers, corrupt};

diesel::table! {
    changes (id) {
        id -> BigInt,
        at -> BigInt,
        who -> Text,
        address -> Nullable<Text>,
        action -> Text,
        subject -> Text,
        reason -> Nullable<Text>,
        old_value -> Text,
        new_value -> Text,
    }
}

/// Who makes a change, from where, and why.
#[derive(Clone, Debug)]
pub struct Author {
    /// A member's name, or words that no name can be, such as `operator key`.
    pub who: String,
    pub address: Option<String>,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Queryable)]
pub struct Change {
    pub id: i64,
    pub at: i64,
    pub who: String,
    pub address: Option<String>,
    pub action: String,
    pub subject: String,
    pub reason: Option<String>,
    /// JSON, like `after`.
    pub before: String,
    pub after: String,
}

impl Change {
    /// The ledger's entry, if this is a cashier's change.
    pub fn transaction(&self) -> Option<i64> {
        serde_json::from_str::<serde_json::Value>(&self.after).ok()?.get("transaction")?.as_i64()
    }
}

#[derive(Debug, Default)]
pub struct ChangeFilter {
    pub who: Option<String>,
    /// The beginning of an action: `login` finds `login.failed` too.
    pub action: Option<String>,
    pub subject: Option<String>,
    pub at: Option<Timestamp>,
    pub before: Option<i64>,
}

impl Author {
    pub const PLAYER: &str = "the player";

    pub fn command_line(reason: Option<String>) -> Author {
        Author { who: "command line".to_owned(), address: None, reason }
    }

    /// The player whom the change is about.
    pub fn player() -> Author {
        Author { who: Self::PLAYER.to_owned(), address: None, reason: None }
    }

    /// Logs that `action` (such as `player.block`) took `subject` (such as `player:alice`) from `before` to
    /// `after`. When those two are equal nothing changed, as in a repeated request, and nothing is logged.
    ///
    /// # Errors
    /// Storage fails, and the job must then fail too.
    pub fn record(
        &self,
        tx: &mut Tx,
        action: &'static str,
        subject: &str,
        before: impl Serialize,
        after: impl Serialize,
    ) -> Result<(), WalletError> {
        let now = tx.now();
        Ok(self.append(tx.db(), now, action, subject, before, after)?)
    }

    /// As [`Self::record`], for a game's job or the command line.
    ///
    /// # Errors
    /// Storage fails.
    pub fn append(
        &self,
        db: &mut Db,
        now: Timestamp,
        action: &'static str,
        subject: &str,
        before: impl Serialize,
        after: impl Serialize,
    ) -> QueryResult<()> {
        let before = serde_json::to_string(&before).map_err(corrupt)?;
        let after = serde_json::to_string(&after).map_err(corrupt)?;
        if before == after {
            return Ok(());
        }
        let row = (
            changes::at.eq(now.0),
            changes::who.eq(&self.who),
            changes::address.eq(&self.address),
            changes::action.eq(action),
            changes::subject.eq(subject),
            changes::reason.eq(&self.reason),
            changes::old_value.eq(before),
            changes::new_value.eq(after),
        );
        diesel::insert_into(changes::table).values(row).execute(db).map(drop)
    }
}

impl Readers {
    /// Newest first.
    ///
    /// # Errors
    /// The read fails.
    pub async fn changes(&self, filter: ChangeFilter, limit: u32) -> Result<Vec<Change>, WalletError> {
        let read = move |db: &mut Db| {
            let mut query =
                changes::table.filter(changes::id.lt(filter.before.unwrap_or(i64::MAX))).into_boxed();
            if let Some(who) = filter.who {
                query = query.filter(sql::<Bool>("who COLLATE NOCASE = ").bind::<Text, _>(who));
            }
            if let Some(prefix) = filter.action {
                query = query.filter(changes::action.between(prefix.clone(), format!("{prefix}~")));
            }
            if let Some(subject) = filter.subject {
                query = query.filter(changes::subject.eq(subject));
            }
            if let Some(at) = filter.at {
                query = query.filter(changes::at.eq(at.0));
            }
            query.order(changes::id.desc()).limit(limit.into()).load(db)
        };
        self.read(read).await
    }
}
