//! Staff sessions. They are read from storage on every request, so a reset made by another process ends
//! them at once.

use std::time::Duration;

use croupier_ledger::storage::Db;
use croupier_ledger::{Author, WalletError, sql};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::roster::{self, Member, Roster, StaffError, StaffId};
use crate::Services;

/// How long a session lasts however busy it is.
const LIFETIME: Duration = Duration::from_secs(12 * 3600);
/// A session's last use is written this coarsely, so that reading a page costs no commit.
const USE_RESOLUTION: Duration = Duration::from_secs(10);

pub struct Session {
    pub member: Member,
    pub token_hash: String,
    used_at: Timestamp,
}

impl Roster<'_> {
    /// # Errors
    /// The account's credentials are no longer those that `checked` holds.
    pub fn log_in(
        &mut self,
        author: &Author,
        checked: &Member,
        token_hash: &str,
    ) -> Result<Member, StaffError> {
        let member = self.unchanged(checked)?;
        sql!("DELETE FROM staff_sessions WHERE opened_at <= ?", self.now - LIFETIME).execute(self.db)?;
        sql!("INSERT INTO staff_sessions VALUES (?1, ?2, ?3, ?3)", token_hash, member.id.0, self.now)
            .execute(self.db)?;
        author.append(self.db, self.now, "login", &member.subject(), (), "logged in")?;
        Ok(member)
    }

    /// # Errors
    /// Storage fails.
    pub fn log_out(&mut self, token_hash: &str) -> Result<(), WalletError> {
        sql!("DELETE FROM staff_sessions WHERE token_hash = ?", token_hash).execute(self.db)?;
        Ok(())
    }

    pub(super) fn end_sessions(&mut self, member: StaffId, except: Option<&str>) -> QueryResult<()> {
        sql!("DELETE FROM staff_sessions WHERE staff_id = ? AND token_hash IS NOT ?", member.0, except)
            .execute(self.db)
            .map(drop)
    }
}

impl Services {
    /// The session, unless it has ended or gone unused for `idle`.
    ///
    /// # Errors
    /// The read fails.
    pub async fn staff_session(
        &self,
        token_hash: String,
        idle: Duration,
    ) -> Result<Option<Session>, WalletError> {
        let now = self.clock.now();
        let read = move |db: &mut Db| {
            let live = sql!(
                "SELECT staff_id, used_at FROM staff_sessions WHERE token_hash = ? AND opened_at > ? AND used_at > ?",
                &token_hash,
                now - LIFETIME,
                now - idle
            );
            let Some((id, used_at)) = live.get_result(db).optional()? else { return Ok(None) };
            Ok(Some(Session { member: roster::find(db, id)?, token_hash, used_at }))
        };
        self.readers.read(read).await
    }

    /// Notes a use. It does not wait for the commit: the console must answer while the wallet is stuck.
    pub fn keep_staff_session(&self, session: &Session) {
        let (now, token_hash) = (self.clock.now(), session.token_hash.clone());
        if session.used_at + USE_RESOLUTION <= now {
            drop(self.wallet.request(move |tx| {
                let used =
                    sql!("UPDATE staff_sessions SET used_at = ? WHERE token_hash = ?", now, &token_hash);
                Ok::<_, WalletError>(used.execute(tx.db())?)
            }));
        }
    }
}
