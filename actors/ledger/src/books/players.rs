//! Whose money it is.

use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::Tx;
use crate::error::WalletError;
use crate::storage::{Db, Param};
use crate::text::find_in_any_form;
use crate::{cached, row, stored_as};

/// Begins the ids of guests and registered players. The operator cannot create such an id.
pub const OWN_ID_PREFIX: &str = "croupier:";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub i64);

stored_as!(PlayerId = |id: i64| PlayerId(id));

impl From<PlayerId> for Param<'_> {
    fn from(id: PlayerId) -> Self {
        Param::Integer(id.0)
    }
}

row! {
    #[derive(Clone, Debug)]
    pub struct Player {
        pub id: PlayerId,
        /// The API's `playerId`.
        pub external_id: String,
        pub uuid: String,
        pub nickname: String,
        pub avatar: Option<String>,
        pub username: Option<String>,
        pub blocked: bool,
        /// The latest that a launch named, and the latest that a sign-in came from.
        pub launch_country: Option<String>,
        pub seen_country: Option<String>,
        pub erased_at: Option<Timestamp>,
    }
}

macro_rules! select_player_by {
    ($column:literal) => {
        concat!(
            "SELECT id, external_id, uuid, nickname, avatar, username, blocked, launch_country, seen_country, erased_at
             FROM players WHERE ",
            $column,
            " = ?"
        )
    };
}

impl Player {
    /// # Errors
    /// There is no such player.
    pub fn find(db: &mut Db, id: PlayerId) -> QueryResult<Player> {
        cached!(select_player_by!("id"), id).get_result(db)
    }

    /// # Errors
    /// The read fails.
    pub fn by_external_id(db: &mut Db, external_id: &str) -> QueryResult<Option<Player>> {
        find_in_any_form(external_id, |form| {
            cached!(select_player_by!("external_id"), form).get_result(db).optional()
        })
    }

    /// Whether the player signed up here, as a guest or with a password.
    pub fn is_own(&self) -> bool {
        self.external_id.starts_with(OWN_ID_PREFIX)
    }

    pub fn is_guest(&self) -> bool {
        self.is_own() && self.username.is_none()
    }

    /// `guest`, `registered`, or `operator` for a player of the operator's.
    pub fn kind(&self) -> &'static str {
        match (self.is_own(), &self.username) {
            (false, _) => "operator",
            (true, Some(_)) => "registered",
            (true, None) => "guest",
        }
    }
}

impl Tx<'_> {
    /// # Errors
    /// There is no such player.
    pub fn player(&mut self, id: PlayerId) -> Result<Player, WalletError> {
        Ok(Player::find(self.db(), id)?)
    }
}
