//! The append-only change log. An entry is written in the job that makes its change, so neither can exist
//! without the other.

use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use serde::Serialize;

use super::Tx;
use crate::error::WalletError;
use crate::storage::{Db, Readers, all_given, corrupt};
use crate::{row, sql};

/// Who makes a change, from where, and why.
#[derive(Clone, Debug)]
pub struct Author {
    /// A member's name, or words that no name can be, such as `operator key`.
    pub who: String,
    pub address: Option<String>,
    pub reason: Option<String>,
}

row! {
    #[derive(Clone, Debug)]
    pub struct Change {
        pub id: i64,
        pub at: Timestamp,
        pub who: String,
        pub address: Option<String>,
        pub action: String,
        pub subject: String,
        pub reason: Option<String>,
        /// JSON, like `after`.
        pub before: String,
        pub after: String,
    }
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
        let insert = "INSERT INTO changes (at, who, address, action, subject, reason, old_value, new_value)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let Author { who, address, reason } = self;
        sql!(insert, now, who, address.as_ref(), action, subject, reason.as_ref(), &before, &after)
            .execute(db)
            .map(drop)
    }
}

impl Readers {
    /// Newest first.
    ///
    /// # Errors
    /// The read fails.
    pub async fn changes(&self, filter: ChangeFilter, limit: u32) -> Result<Vec<Change>, WalletError> {
        let ChangeFilter { who, action, subject, at, before } = filter;
        let query = format!(
            "SELECT id, at, who, address, action, subject, reason, old_value, new_value FROM changes
             WHERE {} ORDER BY id DESC LIMIT ?6",
            all_given([
                (who.is_some(), "who COLLATE NOCASE = ?1"),
                (action.is_some(), "action BETWEEN ?2 AND ?2 || '~'"),
                (subject.is_some(), "subject = ?3"),
                (at.is_some(), "at = ?4"),
                (before.is_some(), "id < ?5"),
            ])
        );
        self.read(move |db| {
            sql!(&query, who.as_ref(), action.as_ref(), subject.as_ref(), at, before, limit).load(db)
        })
        .await
    }
}
