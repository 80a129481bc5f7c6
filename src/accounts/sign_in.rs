//! The ways to a token: as a guest, with a password, or from an operator's launch.

use actix_web::web::Data;
use actix_web::{HttpRequest, post};
use croupier_actors::players::{self, Credentials, Launch, Profile, SessionKey};
use croupier_actors::wallet::callbacks::SessionToken;
use croupier_actors::wallet::{AccountKey, Tx};
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::profile::User;
use crate::app::App;
use crate::callbacks::Arrival;
use crate::limits::{Act, GUEST_BYTES, Writing};
use crate::openapi::Routes;
use crate::operator::ExternalId;
use crate::tokens::{self, InSession};
use crate::web::{self, ApiError, ApiResult, Bare, Body, ok};

pub fn routes(config: &mut Routes) {
    config.service(guest).service(register).service(login).service(switch_currency).service(trade_launch);
}

#[derive(Serialize, ToSchema)]
pub struct Session {
    token: String,
    user: User,
}

pub fn signed_in(app: &App, (session, profile): (SessionKey, Profile)) -> ApiResult<Session> {
    let account = AccountKey { player: profile.player.id, currency: profile.denomination.currency };
    ok(Session { token: app.tokens.issue(session, account), user: profile.into() })
}

pub fn default_currency(app: &App) -> Currency {
    if app.callbacks.is_some() { Currency::DEMO } else { app.settings.color.currency }
}

/// Opens a session for the account that `admit` names, in the same job.
async fn open_session(
    app: &App,
    admit: impl FnOnce(&mut Tx) -> Result<AccountKey, ApiError> + Send + 'static,
) -> ApiResult<Session> {
    let sessions = app.sessions.clone();
    let opened = app.services.wallet.request(move |tx| {
        let account = admit(tx)?;
        Ok::<_, ApiError>((sessions.open(tx, account.player)?, players::enter(tx, account)?))
    });
    signed_in(app, opened.await?)
}

/// Become a guest, with play money.
#[utoipa::path]
#[post("/api/auth/guest")]
async fn guest(app: Data<App>, request: HttpRequest) -> ApiResult<Session> {
    if !app.settings.demo.enabled {
        return Err(ApiError::forbidden("Guest play is switched off; log in instead"));
    }
    let address = app.limits.allowance(&request);
    address.spend(Act::Guest)?;
    address.store(Writing::Beginning, GUEST_BYTES)?;
    open_session(&app, |tx| {
        Ok(AccountKey { player: players::sign_up(tx, None, true)?, currency: Currency::DEMO })
    })
    .await
}

#[derive(Deserialize, ToSchema)]
struct Login {
    username: String,
    password: String,
    currency: Option<Currency>,
}

/// Create a player account. With a guest's token, the guest becomes that account and keeps everything.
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
    let credentials = Credentials { username, password_hash: app.passwords.hash(body.password).await? };
    let caller = web::bearer(&request).and_then(|token| app.tokens.verify(token)).ok();
    let (sessions, welcome, default) =
        (app.sessions.clone(), app.settings.demo.enabled, default_currency(&app));
    open_session(&app, move |tx| match caller {
        Some(InSession { account, session }) if tx.player(account.player)?.is_guest() => {
            session.check()?;
            players::register_guest(tx, account.player, &credentials)?;
            // A token that was good for play money must not open an account that can hold real money.
            sessions.end_all(tx, account.player)?;
            Ok(AccountKey { currency: body.currency.unwrap_or(account.currency), ..account })
        }
        _ => {
            let player = players::sign_up(tx, Some(&credentials), welcome)?;
            Ok(AccountKey { player, currency: body.currency.unwrap_or(default) })
        }
    })
    .await
}

/// Log in as a player.
#[utoipa::path(request_body = Login)]
#[post("/api/auth/login")]
async fn login(app: Data<App>, request: HttpRequest, Body(body): Body<Login>) -> ApiResult<Session> {
    app.limits.allowance(&request).spend(Act::Login)?;
    let wrong = || ApiError::unauthorized("Wrong username or password");
    let found = app.services.login(body.username.trim().to_owned()).await?;
    let matches = app.passwords.matches(body.password, found.as_ref().map(|(_, hash)| hash.clone())).await?;
    let (player, hash) = found.filter(|_| matches).ok_or_else(wrong)?;
    let account = AccountKey { player, currency: body.currency.unwrap_or(default_currency(&app)) };
    open_session(&app, move |tx| {
        players::still_has_password(tx, player, &hash)?.then_some(account).ok_or_else(wrong)
    })
    .await
}

#[derive(Deserialize, ToSchema)]
struct CurrencyChoice {
    currency: Currency,
}

/// Get a registered player's token in another currency.
///
/// The new token belongs to the same session, so switching cannot keep a stolen token alive.
#[utoipa::path(request_body = CurrencyChoice, security(("player" = [])))]
#[post("/api/auth/currency")]
async fn switch_currency(
    app: Data<App>,
    InSession { account, session }: InSession,
    Body(body): Body<CurrencyChoice>,
) -> ApiResult<Session> {
    if app.services.profile(account).await?.player.username.is_none() {
        return Err(ApiError::forbidden("Only a registered player can switch currency"));
    }
    let account = AccountKey { currency: body.currency, ..account };
    let profile = app.services.wallet.request(move |tx| players::enter(tx, account)).await?;
    signed_in(&app, (session.key(), profile))
}

#[derive(Deserialize, ToSchema)]
struct LaunchTrade {
    operator: String,
    auth_token: ExternalId,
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
    let (currency, token_hash) =
        (body.currency, tokens::fingerprint(&body.auth_token.0.trim().to_ascii_lowercase()));
    let find_launch = move |tx: &mut Tx| match Launch::find(tx, &token_hash)? {
        Some(Launch { account, .. }) if account.currency != currency => {
            Err(ApiError::unauthorized(format!("Unauthorized: this launch is in {}", account.currency)))
        }
        launch => Ok(launch),
    };
    let identity = match app.callbacks.as_ref().filter(|_| currency != Currency::DEMO) {
        Some(callbacks) => {
            app.limits.allowance(&request).spend(Act::Login)?;
            // The wallet is not asked about a launch that would be refused anyway.
            app.services.wallet.request(find_launch.clone()).await?;
            let arrival = Arrival { token: SessionToken(body.auth_token.0), currency, game };
            Some(callbacks.identify(&app.services, &arrival).await?)
        }
        None => None,
    };
    let sessions = app.sessions.clone();
    let opened = app.services.wallet.request(move |tx| {
        let (launched, return_url) =
            find_launch(tx)?.map(|launch| (launch.account, launch.return_url)).unzip();
        let (session, account) = match (identity, launched) {
            (Some(identity), _) => identity.sign_in(tx, &sessions, launched)?,
            (None, Some(account)) => (sessions.open(tx, account.player)?, account),
            (None, None) => {
                return Err(ApiError::unauthorized("Unauthorized: the auth_token is unknown or has expired"));
            }
        };
        Ok((session, account, return_url.flatten()))
    });
    let (session, account, return_url) = opened.await?;
    let reply = LaunchToken { data: app.tokens.issue(session, account), return_url };
    Ok(Bare::new(reply).with_header("country-code", web::country(&request)))
}
