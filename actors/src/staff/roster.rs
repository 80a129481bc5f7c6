//! Staff accounts. Nobody is ever given a password: a one-time link lets each member choose their own.

use std::time::Duration;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{Author, Tx, WalletError, wraps_wallet_errors};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use serde::Serialize;

use super::Role;
use crate::Services;

const LINK_LIFETIME: Duration = Duration::from_secs(24 * 3600);

diesel::table! {
    staff (id) {
        id -> BigInt,
        name -> Text,
        role -> Text,
        disabled -> Bool,
        password_hash -> Nullable<Text>,
        totp_secret -> Nullable<Text>,
        totp_step -> BigInt,
        created_at -> BigInt,
    }
}

diesel::table! {
    staff_links (token_hash) {
        token_hash -> Text,
        staff_id -> Nullable<BigInt>,
        expires_at -> BigInt,
    }
}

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

#[derive(Queryable)]
struct Row {
    id: i64,
    name: String,
    role: String,
    disabled: bool,
    password_hash: Option<String>,
    totp_secret: Option<String>,
    _totp_step: i64,
    created_at: i64,
}

impl Row {
    fn into_member(self) -> QueryResult<Member> {
        let Row { name, disabled, password_hash, totp_secret, .. } = self;
        let (id, role, created_at) =
            (StaffId(self.id), self.role.parse().map_err(corrupt)?, Timestamp(self.created_at));
        Ok(Member { id, name, role, disabled, password_hash, totp_secret, created_at })
    }
}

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
}

impl Roster<'_> {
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
        author.append(
            self.db,
            self.now,
            "staff.reset",
            &after.subject(),
            before.logged(),
            "a new set-up link",
        )?;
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
        self.save(&after)?;
        if before.is_working_admin() && !self.has_admin()? {
            return Err(StaffError::LastAdmin);
        }
        if after.disabled {
            self.end_sessions(after.id, None)?;
            self.drop_link(Some(after.id))?;
        }
        author.append(
            self.db,
            self.now,
            "staff.change",
            &after.subject(),
            before.logged(),
            after.logged(),
        )?;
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
        self.save(&after)?;
        author(&after.name).append(
            self.db,
            self.now,
            "staff.set_up",
            &after.subject(),
            before.logged(),
            after.logged(),
        )?;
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
        self.save(&after)?;
        Ok(author.append(
            self.db,
            self.now,
            "staff.totp",
            &after.subject(),
            before.logged(),
            after.logged(),
        )?)
    }

    /// Uses up the one-time code of `step`, and those before it.
    ///
    /// # Errors
    /// It was used before.
    pub fn spend_code(&mut self, id: StaffId, step: i64) -> Result<(), StaffError> {
        let unspent = staff::table.find(id.0).filter(staff::totp_step.lt(step));
        let spent = diesel::update(unspent).set(staff::totp_step.eq(step)).execute(self.db)?;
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
        let row = (staff::name.eq(name), staff::role.eq(role.name()), staff::created_at.eq(self.now.0));
        diesel::insert_into(staff::table).values(row).execute(self.db)?;
        let member = self.named(name)?;
        self.forget_first_link_for(role)?;
        author.append(self.db, self.now, "staff.add", &member.subject(), (), member.logged())?;
        Ok(member)
    }

    fn save(&mut self, member: &Member) -> QueryResult<()> {
        let row = (
            staff::role.eq(member.role.name()),
            staff::disabled.eq(member.disabled),
            staff::password_hash.eq(&member.password_hash),
            staff::totp_secret.eq(&member.totp_secret),
        );
        diesel::update(staff::table.find(member.id.0)).set(row).execute(self.db)?;
        self.forget_first_link_for(member.role)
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

    fn has_admin(&mut self) -> QueryResult<bool> {
        Ok(all(self.db)?.iter().any(Member::is_working_admin))
    }

    fn replace_link(&mut self, owner: Option<StaffId>, link_hash: &str) -> QueryResult<()> {
        self.drop_link(owner)?;
        let row = (
            staff_links::token_hash.eq(link_hash),
            staff_links::staff_id.eq(owner.map(|id| id.0)),
            staff_links::expires_at.eq((self.now + LINK_LIFETIME).0),
        );
        diesel::insert_into(staff_links::table).values(row).execute(self.db).map(drop)
    }

    fn drop_link(&mut self, owner: Option<StaffId>) -> QueryResult<()> {
        let link = staff_links::table.filter(staff_links::staff_id.is(owner.map(|id| id.0)));
        diesel::delete(link).execute(self.db).map(drop)
    }
}

fn link_owner(db: &mut Db, link_hash: &str, now: Timestamp) -> QueryResult<Option<Option<StaffId>>> {
    let live = staff_links::table.find(link_hash).filter(staff_links::expires_at.gt(now.0));
    let owner: Option<Option<i64>> = live.select(staff_links::staff_id).get_result(db).optional()?;
    Ok(owner.map(|owner| owner.map(StaffId)))
}

pub(super) fn find(db: &mut Db, id: StaffId) -> QueryResult<Member> {
    staff::table.find(id.0).get_result::<Row>(db)?.into_member()
}

fn find_by_name(db: &mut Db, name: &str) -> QueryResult<Option<Member>> {
    let row = staff::table.filter(staff::name.eq(name.trim())).get_result::<Row>(db).optional()?;
    row.map(Row::into_member).transpose()
}

fn all(db: &mut Db) -> QueryResult<Vec<Member>> {
    staff::table.order(staff::name).load::<Row>(db)?.into_iter().map(Row::into_member).collect()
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
