//! The ways to a token: as a guest, with a password, or from an operator's launch.

use actix_web::web::Data;
use actix_web::{HttpRequest, post};
use croupier_actors::players::{self, Credentials, PlayerError, Profile};
use croupier_actors::wallet::AccountKey;
use croupier_actors::wallet::callbacks::SessionToken;
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::profile::User;
use crate::app::App;
use crate::callbacks::Arrival;
use crate::limits::Act;
use crate::openapi::Routes;
use crate::tokens;
use crate::web::{self, ApiError, ApiResult, Bare, Body, SignedIn, ok};

pub fn routes(config: &mut Routes) {
    config.service(guest).service(register).service(login).service(switch_currency).service(trade_launch);
}

#[derive(Serialize, ToSchema)]
struct Session {
    token: String,
    user: User,
}

fn session(app: &App, profile: Profile) -> ApiResult<Session> {
    let token =
        app.tokens.issue(AccountKey { player: profile.player.id, currency: profile.denomination.currency });
    ok(Session { token, user: profile.into() })
}

fn default_currency(app: &App) -> Currency {
    if app.callbacks.is_some() { Currency::DEMO } else { app.settings.color.currency }
}

async fn sign_up(app: &App, credentials: Option<Credentials>, currency: Currency) -> ApiResult<Session> {
    let welcome = app.settings.demo.enabled;
    let created = app.services.wallet.request(move |tx| {
        let player = players::sign_up(tx, credentials.as_ref(), welcome)?;
        Ok::<_, PlayerError>(players::enter(tx, AccountKey { player, currency })?)
    });
    session(app, created.await?)
}

async fn enter(app: &App, account: AccountKey) -> ApiResult<Session> {
    session(app, app.services.wallet.request(move |tx| players::enter(tx, account)).await?)
}

/// Become a guest, with play money.
#[utoipa::path]
#[post("/api/auth/guest")]
async fn guest(app: Data<App>, request: HttpRequest) -> ApiResult<Session> {
    if !app.settings.demo.enabled {
        return Err(ApiError::forbidden("Guest play is switched off; log in instead"));
    }
    app.limits.allowance(&request).spend(Act::Guest)?;
    sign_up(&app, None, Currency::DEMO).await
}

#[derive(Deserialize, ToSchema)]
struct Login {
    username: String,
    password: String,
    currency: Option<Currency>,
}

/// Create a player account.
#[utoipa::path(request_body = Login)]
#[post("/api/auth/register")]
async fn register(app: Data<App>, request: HttpRequest, Body(body): Body<Login>) -> ApiResult<Session> {
    if !app.settings.accounts.registration {
        return Err(ApiError::forbidden("Registration is switched off"));
    }
    let username = body.username.trim().to_owned();
    let allowed = |letter: char| letter.is_ascii_alphanumeric() || "._-@+".contains(letter);
    if !(3..=64).contains(&username.len()) || !username.chars().all(allowed) {
        return Err(ApiError::bad_request("Invalid username: use 3 to 64 letters, digits or . _ - @ +")
            .at("username"));
    }
    app.limits.allowance(&request).spend(Act::SignUp)?;
    let password_hash = app.passwords.hash(body.password).await?;
    sign_up(
        &app,
        Some(Credentials { username, password_hash }),
        body.currency.unwrap_or(default_currency(&app)),
    )
    .await
}

/// Log in as a player.
#[utoipa::path(request_body = Login)]
#[post("/api/auth/login")]
async fn login(app: Data<App>, request: HttpRequest, Body(body): Body<Login>) -> ApiResult<Session> {
    app.limits.allowance(&request).spend(Act::Login)?;
    let (player, stored) = app.services.login(body.username.trim().to_owned()).await?.unzip();
    let matches = app.passwords.matches(body.password, stored).await?;
    let player =
        player.filter(|_| matches).ok_or_else(|| ApiError::unauthorized("Wrong username or password"))?;
    enter(&app, AccountKey { player, currency: body.currency.unwrap_or(default_currency(&app)) }).await
}

#[derive(Deserialize, ToSchema)]
struct CurrencyChoice {
    currency: Currency,
}

/// Get a registered player's token in another currency.
///
/// The new token ends when the old one does, so switching cannot keep a stolen token alive.
#[utoipa::path(request_body = CurrencyChoice, security(("player" = [])))]
#[post("/api/auth/currency")]
async fn switch_currency(
    app: Data<App>,
    request: HttpRequest,
    SignedIn(account): SignedIn,
    Body(body): Body<CurrencyChoice>,
) -> ApiResult<Session> {
    if app.services.profile(account).await?.player.username.is_none() {
        return Err(ApiError::forbidden("Only a registered player can switch currency"));
    }
    let account = AccountKey { currency: body.currency, ..account };
    let profile = app.services.wallet.request(move |tx| players::enter(tx, account)).await?;
    ok(Session {
        token: app.tokens.switch_currency(web::bearer(&request)?, body.currency)?,
        user: profile.into(),
    })
}

#[derive(Deserialize, ToSchema)]
struct LaunchTrade {
    operator: String,
    auth_token: String,
    currency: Currency,
    game_mode: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct LaunchToken {
    data: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    return_url: Option<String>,
}

/// Trade a launch's `auth_token` for a player's token.
#[utoipa::path(request_body = LaunchTrade)]
#[post("/api/auth")]
async fn trade_launch(
    app: Data<App>,
    request: HttpRequest,
    Body(body): Body<LaunchTrade>,
) -> Result<Bare<LaunchToken>, ApiError> {
    let game = match body.game_mode.as_deref() {
        None | Some("platform-mines" | "mines") => "mines",
        Some("color") => "color",
        Some("monopoly") => "monopoly",
        Some(_) => {
            let message = "Invalid game_mode: use platform-mines, color or monopoly";
            return Err(ApiError::bad_request(message).at("game_mode"));
        }
    };
    if !body.operator.trim().eq_ignore_ascii_case(&app.operator_id) {
        return Err(ApiError::unauthorized("Unauthorized: unknown operator"));
    }
    let launch =
        app.services.launch(tokens::fingerprint(&body.auth_token.trim().to_ascii_lowercase())).await?;
    let (launched, return_url) = launch.map(|launch| (launch.account, launch.return_url)).unzip();
    if let Some(AccountKey { currency, .. }) = launched.filter(|account| account.currency != body.currency) {
        return Err(ApiError::unauthorized(format!("Unauthorized: this launch is in {currency}")));
    }
    let account = match app.callbacks.as_ref().filter(|_| body.currency != Currency::DEMO) {
        Some(callbacks) => {
            app.limits.allowance(&request).spend(Act::Login)?;
            let (token, launched) = (SessionToken(body.auth_token), launched.map(|account| account.player));
            callbacks
                .sign_in(&app.services, Arrival { token, currency: body.currency, game, launched })
                .await?
        }
        None => launched.ok_or_else(|| {
            ApiError::unauthorized("Unauthorized: the auth_token is unknown or has expired")
        })?,
    };
    let reply = LaunchToken { data: app.tokens.issue(account), return_url: return_url.flatten() };
    Ok(Bare::new(reply).with_header("country-code", web::country(&request)))
}
