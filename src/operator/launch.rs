use actix_web::web::Data;
use actix_web::{HttpRequest, post};
use croupier_actors::players::{self, Launch, PlayerError};
use croupier_actors::wallet::AccountKey;
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{ExternalId, MAX_NICKNAME_CHARS};
use crate::app::App;
use crate::settings::WebUrl;
use crate::tokens;
use crate::web::wire::check_text;
use crate::web::{self, ApiError, ApiResult, Body, Operator, ok};

const MAX_URL_CHARS: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Game {
    Mines,
    Color,
    Monopoly,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct LaunchRequest {
    player_id: ExternalId,
    currency: Currency,
    game: Game,
    nickname: Option<String>,
    #[schema(value_type = Option<String>)]
    return_url: Option<WebUrl>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct LaunchReply {
    operator: String,
    auth_token: String,
    url: String,
}

/// Get a link that opens a game for a player, good for an hour.
#[utoipa::path(request_body = LaunchRequest)]
#[post("/api/operator/launch")]
pub async fn launch(
    app: Data<App>,
    _: Operator,
    request: HttpRequest,
    Body(body): Body<LaunchRequest>,
) -> ApiResult<LaunchReply> {
    let LaunchRequest { player_id, currency, game, nickname, return_url } = body;
    let player_id = player_id.checked("playerId")?;
    let return_url = return_url.map(|url| url.0.to_string());
    nickname.as_deref().map(|name| check_text("nickname", name, MAX_NICKNAME_CHARS)).transpose()?;
    return_url.as_deref().map(|url| check_text("returnUrl", url, MAX_URL_CHARS)).transpose()?;
    let color_currency = app.settings.color.currency;
    if game == Game::Color && currency != color_currency {
        return Err(ApiError::bad_request(format!(
            "Invalid currency: colour prediction is played in {color_currency}"
        ))
        .at("currency"));
    }

    let auth_token = Uuid::new_v4().to_string();
    let token_hash = tokens::fingerprint(&auth_token);
    let saved = app.services.wallet.request(move |tx| {
        let account = AccountKey { player: players::find_or_create(tx, &player_id)?.id, currency };
        if let Some(nickname) = nickname {
            players::set_nickname(tx, account.player, &nickname)?;
        }
        players::enter(tx, account)?;
        Ok::<_, PlayerError>(Launch { account, return_url }.save(tx, &token_hash)?)
    });
    saved.await?;

    let page = match game {
        Game::Mines => "mines",
        Game::Color => "color",
        Game::Monopoly => "monopoly",
    };
    let operator = app.operator_id.clone();
    let url = format!(
        "{}/{page}?operator={operator}&authToken={auth_token}&currency={currency}",
        web::origin(&request)
    );
    ok(LaunchReply { operator, auth_token, url })
}
