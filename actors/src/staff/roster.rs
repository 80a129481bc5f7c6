//! Staff accounts. Nobody is ever given a password: a one-time link lets each member choose their own.

use std::time::Duration;

use croupier_ledger::storage::Db;
use croupier_ledger::{Author, Tx, WalletError, row, sql, stored_as, wraps_wallet_errors};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use serde::Serialize;

use super::Role;
use crate::Services;

const LINK_LIFETIME: Duration = Duration::from_secs(24 * 3600);
const SELECT_STAFF: &str =
    "SELECT id, name, role, disabled, password_hash, totp_secret, created_at FROM staff";

#[derive(Debug, thiserror::Error)]
pub enum StaffError {
    #[error("Invalid name: use 2 to 64 letters, digits or . _ - @ +")]
    InvalidName,
    #[error("That name is taken")]
    NameTaken,
    #[error("There is no such member of staff")]
    NotFound,
    #[error("This account is disabled")]
    Disabled,
    #[error("This is the only admin who can log in; set up another first")]
    LastAdmin,
    #[error("This link has been used, was replaced or has expired")]
    DeadLink,
    #[error("This code has been used; wait for the next one")]
    CodeUsed,
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(StaffError);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StaffId(pub(super) i64);

row! {
    /// It has no `Debug`, since it holds secrets.
    #[derive(Clone)]
    pub struct Member {
        pub id: StaffId,
        pub name: String,
        pub role: Role,
        pub disabled: bool,
        pub password_hash: Option<String>,
        pub totp_secret: Option<String>,
        pub created_at: Timestamp,
    }
}

stored_as!(StaffId = |id: i64| StaffId(id));
stored_as!(Role = |name: String| name.parse()?);

/// What the change log keeps of an account.
#[derive(Serialize)]
struct LoggedAccount {
    role: Role,
    disabled: bool,
    password: bool,
    totp: bool,
}

impl Member {
    /// How the change log names this account.
    pub fn subject(&self) -> String {
        format!("staff:{}", self.name)
    }

    fn logged(&self) -> LoggedAccount {
        let (password, totp) = (self.password_hash.is_some(), self.totp_secret.is_some());
        LoggedAccount { role: self.role, disabled: self.disabled, password, totp }
    }

    fn is_working_admin(&self) -> bool {
        self.role == Role::Admin && !self.disabled && self.password_hash.is_some()
    }
}

/// The staff's tables and the change log, inside one transaction. It reaches nothing else.
pub struct Roster<'a> {
    pub(super) db: &'a mut Db,
    pub(super) now: Timestamp,
}

impl<'a> Roster<'a> {
    pub fn new(db: &'a mut Db, now: Timestamp) -> Self {
        Roster { db, now }
    }

    pub fn of(tx: &'a mut Tx) -> Self {
        Roster { now: tx.now(), db: tx.db() }
    }

    /// # Errors
    /// Storage fails.
    pub fn log_key_rotation(&mut self, author: &Author) -> Result<(), StaffError> {
        Ok(author.append(self.db, self.now, "key.rotate", "key:operator key", (), "a new key")?)
    }

    /// Adds an account that the link `link_hash` will give its password.
    ///
    /// # Errors
    /// The name is invalid or taken.
    pub fn add(
        &mut self,
        author: &Author,
        name: &str,
        role: Role,
        link_hash: &str,
    ) -> Result<Member, StaffError> {
        let member = self.insert(author, name, role)?;
        self.replace_link(Some(member.id), link_hash)?;
        Ok(member)
    }

    /// Forgets a member's password and second factor, ends their sessions, and gives them a new link.
    ///
    /// # Errors
    /// There is no such member, or they are disabled.
    pub fn reset(&mut self, author: &Author, name: &str, link_hash: &str) -> Result<Member, StaffError> {
        let before = self.named(name)?;
        if before.disabled {
            return Err(StaffError::Disabled);
        }
        let after = Member { password_hash: None, totp_secret: None, ..before.clone() };
        self.save(&after)?;
        self.end_sessions(after.id, None)?;
        self.replace_link(Some(after.id), link_hash)?;
        let subject = after.subject();
        author.append(self.db, self.now, "staff.reset", &subject, before.logged(), "a new set-up link")?;
        Ok(after)
    }

    /// # Errors
    /// There is no such member, or no admin would be left.
    pub fn change(
        &mut self,
        author: &Author,
        name: &str,
        role: Option<Role>,
        disabled: Option<bool>,
    ) -> Result<Member, StaffError> {
        let before = self.named(name)?;
        let after = Member {
            role: role.unwrap_or(before.role),
            disabled: disabled.unwrap_or(before.disabled),
            ..before.clone()
        };
        self.save_and_log(author, "staff.change", &before, &after)?;
        if before.is_working_admin() && !all(self.db)?.iter().any(Member::is_working_admin) {
            return Err(StaffError::LastAdmin);
        }
        if after.disabled {
            self.end_sessions(after.id, None)?;
            self.drop_link(Some(after.id))?;
        }
        Ok(after)
    }

    /// Makes `link_hash` the link that creates the first admin. Returns false if there has been an admin.
    ///
    /// # Errors
    /// Storage fails.
    pub fn invite_first_admin(&mut self, link_hash: &str) -> Result<bool, StaffError> {
        let wanted = !all(self.db)?.iter().any(|member| member.role == Role::Admin);
        if wanted {
            self.replace_link(None, link_hash)?;
        }
        Ok(wanted)
    }

    /// Uses up a link, and sets its member's password. `name` counts only for the first admin.
    ///
    /// # Errors
    /// The link is not live, or the first admin's name is invalid or taken.
    pub fn redeem(
        &mut self,
        address: Option<String>,
        link_hash: &str,
        name: &str,
        password_hash: String,
    ) -> Result<Member, StaffError> {
        let owner = link_owner(self.db, link_hash, self.now)?.ok_or(StaffError::DeadLink)?;
        let author =
            |name: &str| Author { who: name.trim().to_owned(), address: address.clone(), reason: None };
        let before = match owner {
            Some(id) => find(self.db, id)?,
            None => self.insert(&author(name), name, Role::Admin)?,
        };
        self.drop_link(owner)?;
        let after = Member { password_hash: Some(password_hash), ..before.clone() };
        self.save_and_log(&author(&after.name), "staff.set_up", &before, &after)?;
        Ok(after)
    }

    /// Also ends the member's sessions, all but `session_hash`.
    ///
    /// # Errors
    /// The account's credentials are no longer those that `checked` holds.
    pub fn set_password(
        &mut self,
        author: &Author,
        checked: &Member,
        password_hash: String,
        session_hash: &str,
    ) -> Result<(), StaffError> {
        let member = Member { password_hash: Some(password_hash), ..self.unchanged(checked)? };
        self.save(&member)?;
        self.end_sessions(member.id, Some(session_hash))?;
        Ok(author.append(self.db, self.now, "staff.password", &member.subject(), (), "a new password")?)
    }

    /// Switches the second factor on or off.
    ///
    /// # Errors
    /// The account's credentials are no longer those that `checked` holds.
    pub fn set_totp(
        &mut self,
        author: &Author,
        checked: &Member,
        totp_secret: Option<String>,
    ) -> Result<(), StaffError> {
        let before = self.unchanged(checked)?;
        let after = Member { totp_secret, ..before.clone() };
        Ok(self.save_and_log(author, "staff.totp", &before, &after)?)
    }

    /// Uses up the one-time code of `step`, and those before it.
    ///
    /// # Errors
    /// It was used before.
    pub fn spend_code(&mut self, id: StaffId, step: i64) -> Result<(), StaffError> {
        let spent = sql!("UPDATE staff SET totp_step = ?1 WHERE id = ?2 AND totp_step < ?1", step, id.0)
            .execute(self.db)?;
        if spent == 1 { Ok(()) } else { Err(StaffError::CodeUsed) }
    }

    /// A password is checked outside the transaction, and a reset may have come in between.
    pub(super) fn unchanged(&mut self, checked: &Member) -> Result<Member, StaffError> {
        let member = find(self.db, checked.id)?;
        let same =
            (&member.password_hash, &member.totp_secret) == (&checked.password_hash, &checked.totp_secret);
        if same && !member.disabled { Ok(member) } else { Err(WalletError::Stale.into()) }
    }

    fn insert(&mut self, author: &Author, name: &str, role: Role) -> Result<Member, StaffError> {
        let name = name.trim();
        let allowed = |letter: char| letter.is_ascii_alphanumeric() || "._-@+".contains(letter);
        // Dots alone would not survive as a part of a URL.
        if !(2..=64).contains(&name.len()) || !name.chars().all(allowed) || name == ".." {
            return Err(StaffError::InvalidName);
        }
        if find_by_name(self.db, name)?.is_some() {
            return Err(StaffError::NameTaken);
        }
        sql!("INSERT INTO staff (name, role, created_at) VALUES (?, ?, ?)", name, role.name(), self.now)
            .execute(self.db)?;
        let member = self.named(name)?;
        self.forget_first_link_for(role)?;
        author.append(self.db, self.now, "staff.add", &member.subject(), (), member.logged())?;
        Ok(member)
    }

    fn save(&mut self, member: &Member) -> QueryResult<()> {
        sql!(
            "UPDATE staff SET role = ?, disabled = ?, password_hash = ?, totp_secret = ? WHERE id = ?",
            member.role.name(),
            member.disabled,
            member.password_hash.as_ref(),
            member.totp_secret.as_ref(),
            member.id.0
        )
        .execute(self.db)?;
        self.forget_first_link_for(member.role)
    }

    fn save_and_log(
        &mut self,
        by: &Author,
        action: &'static str,
        old: &Member,
        new: &Member,
    ) -> QueryResult<()> {
        self.save(new)?;
        by.append(self.db, self.now, action, &new.subject(), old.logged(), new.logged())
    }

    /// However the first admin came about, the link in the server's output must not make a second.
    fn forget_first_link_for(&mut self, role: Role) -> QueryResult<()> {
        if role == Role::Admin { self.drop_link(None) } else { Ok(()) }
    }

    /// # Errors
    /// There is no such member.
    pub fn named(&mut self, name: &str) -> Result<Member, StaffError> {
        find_by_name(self.db, name)?.ok_or(StaffError::NotFound)
    }

    fn replace_link(&mut self, owner: Option<StaffId>, link_hash: &str) -> QueryResult<()> {
        self.drop_link(owner)?;
        let (owner, expires_at) = (owner.map(|id| id.0), self.now + LINK_LIFETIME);
        sql!("INSERT INTO staff_links VALUES (?, ?, ?)", link_hash, owner, expires_at)
            .execute(self.db)
            .map(drop)
    }

    fn drop_link(&mut self, owner: Option<StaffId>) -> QueryResult<()> {
        sql!("DELETE FROM staff_links WHERE staff_id IS ?", owner.map(|id| id.0)).execute(self.db).map(drop)
    }
}

fn link_owner(db: &mut Db, link_hash: &str, now: Timestamp) -> QueryResult<Option<Option<StaffId>>> {
    sql!("SELECT staff_id FROM staff_links WHERE token_hash = ? AND expires_at > ?", link_hash, now)
        .get_result(db)
        .optional()
}

pub(super) fn find(db: &mut Db, id: StaffId) -> QueryResult<Member> {
    sql!(&format!("{SELECT_STAFF} WHERE id = ?"), id.0).get_result(db)
}

fn find_by_name(db: &mut Db, name: &str) -> QueryResult<Option<Member>> {
    sql!(&format!("{SELECT_STAFF} WHERE name = ?"), name.trim()).get_result(db).optional()
}

fn all(db: &mut Db) -> QueryResult<Vec<Member>> {
    sql!(&format!("{SELECT_STAFF} ORDER BY name")).load(db)
}

impl Services {
    pub async fn staff(&self) -> Result<Vec<Member>, WalletError> {
        self.readers.read(all).await
    }

    /// The member with this name, in any letter case.
    pub async fn staff_member(&self, name: String) -> Result<Option<Member>, WalletError> {
        self.readers.read(move |db| find_by_name(db, &name)).await
    }

    pub async fn staff_link_is_live(&self, link_hash: String) -> Result<bool, WalletError> {
        let now = self.clock.now();
        self.readers.read(move |db| Ok(link_owner(db, &link_hash, now)?.is_some())).await
    }
}
