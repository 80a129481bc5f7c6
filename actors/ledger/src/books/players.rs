//! Whose money it is.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::Tx;
use crate::error::WalletError;
use crate::storage::{Db, Param};
use crate::stored_as;

/// Begins the ids of guests and registered players. The operator cannot create such an id.
pub const OWN_ID_PREFIX: &str = "croupier:";

diesel::table! {
    players (id) {
        id -> BigInt,
        external_id -> Text,
        uuid -> Text,
        nickname -> Text,
        avatar -> Nullable<Text>,
        username -> Nullable<Text>,
        password_hash -> Nullable<Text>,
        blocked -> Bool,
        created_at -> BigInt,
        launch_country -> Nullable<Text>,
        seen_country -> Nullable<Text>,
        erased_at -> Nullable<BigInt>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub i64);

stored_as!(PlayerId = |id: i64| PlayerId(id));

impl From<i64> for PlayerId {
    fn from(id: i64) -> Self {
        PlayerId(id)
    }
}

impl From<PlayerId> for Param<'_> {
    fn from(id: PlayerId) -> Self {
        Param::Integer(id.0)
    }
}

#[derive(Clone, Debug, Queryable, Selectable)]
#[diesel(table_name = players)]
pub struct Player {
    #[diesel(deserialize_as = i64)]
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
    pub erased_at: Option<i64>,
}

impl Player {
    /// # Errors
    /// There is no such player.
    pub fn find(db: &mut Db, id: PlayerId) -> QueryResult<Player> {
        players::table.find(id.0).select(Player::as_select()).get_result(db)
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
