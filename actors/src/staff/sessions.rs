//! Staff sessions. They are read from storage on every request, so a reset made by another process ends
//! them at once.

use std::time::Duration;

use croupier_ledger::storage::Db;
use croupier_ledger::{Author, WalletError};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::roster::{self, Member, Roster, StaffError, StaffId};
use crate::Services;

/// How long a session lasts however busy it is.
const LIFETIME: Duration = Duration::from_secs(12 * 3600);
/// A session's last use is written this coarsely, so that reading a page costs no commit.
const USE_RESOLUTION: Duration = Duration::from_secs(10);

diesel::table! {
    staff_sessions (token_hash) {
        token_hash -> Text,
        staff_id -> BigInt,
        opened_at -> BigInt,
        used_at -> BigInt,
    }
}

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
        let ended = staff_sessions::table.filter(staff_sessions::opened_at.le((self.now - LIFETIME).0));
        diesel::delete(ended).execute(self.db)?;
        let row = (
            staff_sessions::token_hash.eq(token_hash),
            staff_sessions::staff_id.eq(member.id.0),
            staff_sessions::opened_at.eq(self.now.0),
            staff_sessions::used_at.eq(self.now.0),
        );
        diesel::insert_into(staff_sessions::table).values(row).execute(self.db)?;
        author.append(self.db, self.now, "login", &member.subject(), (), "logged in")?;
        Ok(member)
    }

    /// # Errors
    /// Storage fails.
    pub fn log_out(&mut self, token_hash: &str) -> Result<(), WalletError> {
        diesel::delete(staff_sessions::table.find(token_hash)).execute(self.db)?;
        Ok(())
    }

    pub(super) fn end_sessions(&mut self, member: StaffId, except: Option<&str>) -> QueryResult<()> {
        let others = staff_sessions::token_hash.ne(except.unwrap_or_default());
        let ended = staff_sessions::table.filter(staff_sessions::staff_id.eq(member.0).and(others));
        diesel::delete(ended).execute(self.db).map(drop)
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
            let live = staff_sessions::opened_at
                .gt((now - LIFETIME).0)
                .and(staff_sessions::used_at.gt((now - idle).0));
            let row = staff_sessions::table.find(&token_hash).filter(live);
            let row =
                row.select((staff_sessions::staff_id, staff_sessions::used_at)).get_result(db).optional()?;
            let Some((id, used_at)) = row else { return Ok(None) };
            Ok(Some(Session {
                member: roster::find(db, StaffId(id))?,
                token_hash,
                used_at: Timestamp(used_at),
            }))
        };
        self.readers.read(read).await
    }

    /// Notes a use. It does not wait for the commit: the console must answer while the wallet is stuck.
    pub fn keep_staff_session(&self, session: &Session) {
        let (now, token_hash) = (self.clock.now(), session.token_hash.clone());
        if session.used_at + USE_RESOLUTION <= now {
            let used =
                diesel::update(staff_sessions::table.find(token_hash)).set(staff_sessions::used_at.eq(now.0));
            drop(self.wallet.request(move |tx| Ok::<_, WalletError>(used.execute(tx.db())?)));
        }
    }
}
