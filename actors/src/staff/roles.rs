//! Who may do what.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&'static str", try_from = "String")]
pub enum Role {
    Admin,
    Finance,
    Support,
    ReadOnly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Permission {
    /// See actors, players, timelines and settings.
    View,
    /// See revenue, the metrics and the change log.
    Review,
    /// Move a player's money, and grant free bets.
    Pay,
    /// Block or limit a player, and void an open round.
    Assist,
    /// Change settings, currencies and rates, and pause games.
    Configure,
    ManageStaff,
}

#[derive(Debug, thiserror::Error)]
#[error("Invalid role: use admin, finance, support or read-only")]
pub struct UnknownRole;

impl Role {
    const ALL: [Role; 4] = [Role::Admin, Role::Finance, Role::Support, Role::ReadOnly];

    pub fn name(self) -> &'static str {
        match self {
            Role::Admin => "admin",
            Role::Finance => "finance",
            Role::Support => "support",
            Role::ReadOnly => "read-only",
        }
    }

    pub fn permissions(self) -> &'static [Permission] {
        use Permission::*;
        match self {
            Role::Admin => &[View, Review, Pay, Assist, Configure, ManageStaff],
            Role::Finance => &[View, Review, Pay],
            Role::Support => &[View, Assist],
            Role::ReadOnly => &[View, Review],
        }
    }
}

impl FromStr for Role {
    type Err = UnknownRole;

    fn from_str(text: &str) -> Result<Self, UnknownRole> {
        Role::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(text.trim())).ok_or(UnknownRole)
    }
}

impl TryFrom<String> for Role {
    type Error = UnknownRole;

    fn try_from(text: String) -> Result<Self, UnknownRole> {
        text.parse()
    }
}

impl From<Role> for &'static str {
    fn from(role: Role) -> Self {
        role.name()
    }
}
