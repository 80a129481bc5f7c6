use actix_web::{HttpRequest, post};
use croupier_actors::Services;
use croupier_actors::players::{self, Launch, PlayerError};
use croupier_ledger::AccountKey;
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::access::{Operator, tokens};
use crate::callbacks::Platform;
use crate::settings::WebUrl;
use crate::transport::wire::{ExternalId, MAX_NICKNAME_CHARS, check_text};
use crate::transport::{self, ApiError, ApiResult, Body, Shared, ok};

const MAX_URL_CHARS: usize = 2048;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct LaunchRequest {
    player_id: ExternalId,
    currency: Currency,
    /// A game's `id`, as `/api/site` lists them.
    game: String,
    /// For a game that has several.
    table: Option<String>,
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
    services: Shared<Services>,
    platform: Shared<Platform>,
    _: Operator,
    request: HttpRequest,
    Body(body): Body<LaunchRequest>,
) -> ApiResult<LaunchReply> {
    let LaunchRequest { player_id, currency, game, table, nickname, return_url } = body;
    let player_id = player_id.checked("playerId")?;
    let return_url = return_url.map(|url| url.0.to_string());
    nickname.as_deref().map(|name| check_text("nickname", name, MAX_NICKNAME_CHARS)).transpose()?;
    return_url.as_deref().map(|url| check_text("returnUrl", url, MAX_URL_CHARS)).transpose()?;
    platform.games.check_id(&game, &[])?;
    if let Some(table) = &table {
        let (games, id) = (services.games.clone(), game.clone());
        let tables = services
            .readers
            .read(move |db| games.get(&id).map_or(Ok(Vec::new()), |game| game.tables(db)))
            .await?;
        let tables: Vec<&str> = tables.iter().map(String::as_str).collect();
        if tables.is_empty() {
            return Err(ApiError::bad_request(format!("Invalid table: {game} has none to name")).at("table"));
        } else if !tables.contains(&&**table) {
            return Err(ApiError::not_one_of("table", &tables));
        }
    }

    let auth_token = Uuid::new_v4().to_string();
    let token_hash = tokens::fingerprint(&auth_token);
    let saved = services.wallet.request(move |tx| {
        let account = AccountKey { player: players::find_or_create(tx, &player_id)?.id, currency };
        if let Some(nickname) = nickname {
            players::set_nickname(tx, account.player, &nickname)?;
        }
        players::enter(tx, account)?;
        Ok::<_, PlayerError>(Launch { account, return_url }.save(tx, &token_hash)?)
    });
    saved.await?;

    let operator = platform.id.clone();
    let url = format!(
        "{}/{game}?operator={operator}&authToken={auth_token}&currency={currency}{}",
        transport::origin(&request),
        table.map(|table| format!("&table={table}")).unwrap_or_default()
    );
    ok(LaunchReply { operator, auth_token, url })
}
