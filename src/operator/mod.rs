//! The operator's API: launching games, moving money in and out, and looking a player up.

mod launch;
mod transfers;

use std::collections::BTreeMap;

use actix_web::get;
use actix_web::web::{Data, Path};
use croupier_actors::players::PlayerError;
use croupier_rules::money::Currency;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::app::App;
use crate::openapi::Routes;
use crate::web::wire::{AsText, check_text};
use crate::web::{ApiError, ApiResult, Operator, ok};

pub const MAX_ID_CHARS: usize = 128;
pub const MAX_NICKNAME_CHARS: usize = 64;

pub fn routes(config: &mut Routes) {
    config.service(launch::launch).service(transfers::transfer).service(player);
}

/// An id of the operator's choosing: any text up to 128 characters. A JSON integer stands for its digits.
#[derive(Clone, ToSchema)]
pub struct ExternalId(pub String);

impl<'de> Deserialize<'de> for ExternalId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ExternalId::read(&Box::<RawValue>::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("an id is a string or an integer"))
    }
}

impl ExternalId {
    /// It reads the text, so that an integer of any size keeps its digits.
    pub fn read(json: &RawValue) -> Option<Self> {
        let text = json.get();
        let is_integer = text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        if is_integer { Some(text.to_owned()) } else { serde_json::from_str(text).ok() }.map(ExternalId)
    }

    pub fn checked(self, field: &'static str) -> Result<String, ApiError> {
        check_text(field, &self.0, MAX_ID_CHARS).map(|()| self.0)
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PlayerView {
    player_id: String,
    nickname: String,
    balances: BTreeMap<Currency, AsText>,
}

/// A player's nickname and balances.
#[utoipa::path]
#[get("/api/operator/players/{playerId}")]
async fn player(app: Data<App>, _: Operator, player_id: Path<String>) -> ApiResult<PlayerView> {
    let found =
        app.services.player_by_external_id(player_id.into_inner()).await?.ok_or(PlayerError::NotFound)?;
    let mut balances = BTreeMap::new();
    for (currency, amount) in app.services.wallet.balances(found.id).await? {
        balances.insert(
            currency,
            AsText::money(app.services.currencies.current().denomination(currency)?, amount),
        );
    }
    ok(PlayerView { player_id: found.external_id, nickname: found.nickname, balances })
}
