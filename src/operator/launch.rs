use actix_web::{HttpRequest, post};
use croupier_actors::Services;
use croupier_actors::players::{self, CasinoLinks, Launch, PlayerError};
use croupier_ledger::AccountKey;
use croupier_rules::country::Country;
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::access::{Operator, tokens};
use crate::callbacks::Platform;
use crate::pages::Pages;
use crate::settings::WebUrl;
use crate::transport::wire::{ExternalId, MAX_NICKNAME_CHARS, check_text};
use crate::transport::{self, ApiError, ApiResult, Body, Shared, ok};

const MAX_URL_CHARS: usize = 2048;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct LaunchRequest {
    /// Required, as `currency` is, unless `demo` is set.
    player_id: Option<ExternalId>,
    currency: Option<Currency>,
    /// For a new guest with play money, in place of `playerId` and `currency`.
    demo: Option<bool>,
    /// A game's `id`, as `/api/site` lists them.
    game: String,
    /// For a game that has several.
    table: Option<String>,
    nickname: Option<String>,
    return_url: Option<String>,
    deposit_url: Option<String>,
    /// Where an invitation to a table leads.
    invite_url: Option<String>,
    /// A language that we lack gives English.
    lang: Option<String>,
    /// The player's, by its two letters in ISO 3166-1. It holds until a launch names another.
    country: Option<String>,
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
    pages: Shared<Pages>,
    _: Operator,
    request: HttpRequest,
    Body(body): Body<LaunchRequest>,
) -> ApiResult<LaunchReply> {
    let LaunchRequest { game, table, nickname, lang, .. } = body;
    let required = |field| ApiError::bad_request(format!("Invalid request: `{field}` is required")).at(field);
    let (player_id, currency) = match body.demo {
        Some(true) => (None, Currency::DEMO),
        _ => (
            Some(body.player_id.ok_or_else(|| required("playerId"))?.checked("playerId")?),
            body.currency.ok_or_else(|| required("currency"))?,
        ),
    };
    let links = CasinoLinks {
        return_url: checked_url("returnUrl", body.return_url)?,
        deposit_url: checked_url("depositUrl", body.deposit_url)?,
        invite_url: checked_url("inviteUrl", body.invite_url)?,
    };
    // `XX` is how proxies, and our own `country-code`, say that they do not know.
    let country =
        body.country.filter(|code| !["", "XX"].contains(&code.trim())).map(|code| code.parse::<Country>());
    let country = country.transpose().map_err(|cause| ApiError::invalid("country", cause))?;
    nickname.as_deref().map(|name| check_text("nickname", name, MAX_NICKNAME_CHARS)).transpose()?;
    platform.games.check_id(&game, &[])?;
    if let Some(table) = table.clone() {
        let (games, id) = (services.games.clone(), game.clone());
        let fault = services
            .readers
            .read(move |db| games.get(&id).map_or(Ok(None), |game| game.table_fault(db, &table)));
        if let Some(fault) = fault.await? {
            return Err(ApiError::invalid("table", fault));
        }
    }
    let catalogues = pages.current().catalogues()?;
    let lang =
        lang.filter(|tag| !tag.trim().is_empty()).map(|tag| catalogues.choose(Some(&tag)).code.clone());

    let auth_token = Uuid::new_v4().to_string();
    let token_hash = tokens::fingerprint(&auth_token);
    let saved = services.wallet.request(move |tx| {
        let player = match player_id {
            Some(id) => players::find_or_create(tx, &id)?.id,
            None => players::sign_up(tx, None, true)?,
        };
        let account = AccountKey { player, currency };
        if let Some(nickname) = nickname {
            players::set_nickname(tx, player, &nickname)?;
        }
        country.into_iter().try_for_each(|country| tx.set_launch_country(player, country))?;
        players::enter(tx, account)?;
        Ok::<_, PlayerError>(Launch { account, links }.save(tx, &token_hash)?)
    });
    saved.await?;

    let operator = platform.id.clone();
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.extend_pairs([
        ("operator", &*operator),
        ("authToken", &auth_token),
        ("currency", currency.as_str()),
    ]);
    query.extend_pairs(table.map(|table| ("table", table))).extend_pairs(lang.map(|lang| ("lang", lang)));
    let url = format!("{}/{game}?{}", transport::origin(&request), query.finish());
    ok(LaunchReply { operator, auth_token, url })
}

/// A blank one counts as none.
fn checked_url(field: &str, text: Option<String>) -> Result<Option<String>, ApiError> {
    let Some(text) = text.filter(|text| !text.trim().is_empty()) else { return Ok(None) };
    let invalid = |why| ApiError::bad_request(format!("Invalid request: {field}: {why}")).at(field);
    let WebUrl(url) = WebUrl::try_from(text).map_err(invalid)?;
    check_text(field, url.as_str(), MAX_URL_CHARS).map(|()| Some(url.into()))
}
