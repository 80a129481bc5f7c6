//! The ways to a token: as a guest, with a password, or from an operator's launch.

use std::sync::Arc;

use actix_web::{HttpRequest, post};
use croupier_actors::Services;
use croupier_actors::kit::Writing;
use croupier_actors::players::{self, CasinoLinks, Credentials, Launch, Profile};
use croupier_ledger::{AccountKey, SessionKey, SessionToken, Tx};
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::profile::User;
use crate::access::{self, InSession, Passwords, Tokens, tokens};
use crate::callbacks::{Arrival, Platform};
use crate::settings::Settings;
use crate::transport::limits::{Act, Allowance, GUEST_BYTES};
use crate::transport::wire::ExternalId;
use crate::transport::{self, ApiError, ApiResult, Bare, Body, Reason, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(guest).service(register).service(login).service(switch_currency).service(trade_launch);
}

#[derive(Serialize, ToSchema)]
pub struct Session {
    token: String,
    user: User,
}

/// Opens players' sessions, and hands out their tokens.
pub struct SignIn {
    pub(super) services: Services,
    pub(super) tokens: Arc<Tokens>,
    /// For a request that names none.
    pub(super) default_currency: Currency,
}

impl SignIn {
    pub fn new(services: Services, tokens: Arc<Tokens>, platform: &Platform) -> Self {
        // With the operator's wallet, our own accounts hold no other than DEMO.
        let wanted = platform.games.iter().find_map(|(_, game)| game.card().login_currency);
        SignIn {
            services,
            tokens,
            default_currency: wanted.filter(|_| platform.wallet.is_none()).unwrap_or(Currency::DEMO),
        }
    }

    pub(super) fn reply(&self, (session, profile): (SessionKey, Profile)) -> ApiResult<Session> {
        let account = AccountKey { player: profile.player.id, currency: profile.denomination.currency };
        ok(Session { token: self.tokens.issue(session, account), user: profile.into() })
    }

    /// Opens a session for the account that `admit` names, in the same job.
    async fn open(
        &self,
        request: &HttpRequest,
        admit: impl FnOnce(&mut Tx) -> Result<AccountKey, ApiError> + Send + 'static,
    ) -> ApiResult<Session> {
        let (sessions, country) = (self.tokens.sessions.clone(), access::country(request));
        let opened = self.services.wallet.request(move |tx| {
            let account = admit(tx)?;
            tx.admit_from(account.player, country)?;
            Ok::<_, ApiError>((sessions.open(tx, account.player)?, players::enter(tx, account)?))
        });
        self.reply(opened.await?)
    }
}

/// Become a guest, with play money.
#[utoipa::path]
#[post("/api/auth/guest")]
async fn guest(
    sign_in: Shared<SignIn>,
    settings: Shared<Settings>,
    allowance: Allowance,
    request: HttpRequest,
) -> ApiResult<Session> {
    if !settings.demo.enabled {
        return Err(ApiError::forbidden("Guest play is switched off; log in instead")
            .because(Reason::new("guests_off")));
    }

    allowance.spend(Act::Guest)?;
    allowance.store(Writing::Beginning, GUEST_BYTES)?;
    sign_in
        .open(&request, |tx| {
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
async fn register(
    sign_in: Shared<SignIn>,
    settings: Shared<Settings>,
    passwords: Shared<Passwords>,
    allowance: Allowance,
    request: HttpRequest,
    Body(body): Body<Login>,
) -> ApiResult<Session> {
    if !settings.accounts.registration {
        return Err(
            ApiError::forbidden("Registration is switched off").because(Reason::new("registration_off"))
        );
    }
    let username = body.username.trim().to_owned();
    let allowed = |letter: char| letter.is_ascii_alphanumeric() || "._-@+".contains(letter);
    if !(3..=64).contains(&username.len()) || !username.chars().all(allowed) {
        return Err(ApiError::invalid("username", "use 3 to 64 letters, digits or . _ - @ +")
            .because(Reason::new("invalid_username")));
    }
    allowance.spend(Act::SignUp)?;
    let credentials = Credentials { username, password_hash: passwords.hash(body.password).await? };
    let caller = access::bearer(&request).and_then(|token| sign_in.tokens.verify(token)).ok();
    let (sessions, welcome, default) =
        (sign_in.tokens.sessions.clone(), settings.demo.enabled, sign_in.default_currency);
    sign_in
        .open(&request, move |tx| match caller {
            Some(InSession { account, session }) if tx.player(account.player)?.is_guest() => {
                session.check()?;
                players::register_guest(tx, account.player, &credentials)?;
                // A token that was good for play money must not open an account that can hold real money.
                players::end_sessions(tx, &sessions, account.player)?;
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
async fn login(
    sign_in: Shared<SignIn>,
    passwords: Shared<Passwords>,
    allowance: Allowance,
    request: HttpRequest,
    Body(body): Body<Login>,
) -> ApiResult<Session> {
    allowance.spend(Act::Login)?;
    let wrong = || ApiError::unauthorized("Wrong username or password").because(Reason::new("wrong_login"));
    let found = sign_in.services.login(body.username.trim().to_owned()).await?;
    let matches = passwords.matches(body.password, found.as_ref().map(|(_, hash)| hash.clone())).await?;
    let (player, hash) = found.filter(|_| matches).ok_or_else(wrong)?;
    let account = AccountKey { player, currency: body.currency.unwrap_or(sign_in.default_currency) };
    sign_in
        .open(&request, move |tx| {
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
    services: Shared<Services>,
    sign_in: Shared<SignIn>,
    InSession { account, session }: InSession,
    Body(body): Body<CurrencyChoice>,
) -> ApiResult<Session> {
    if services.profile(account).await?.player.username.is_none() {
        return Err(ApiError::forbidden("Only a registered player can switch currency"));
    }
    let account = AccountKey { currency: body.currency, ..account };
    let entered = services.wallet.request(move |tx| {
        tx.admit_from(account.player, session.country)?;
        Ok::<_, ApiError>((session.key(), players::enter(tx, account)?))
    });
    sign_in.reply(entered.await?)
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
    #[serde(skip_serializing_if = "Option::is_none")]
    deposit_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    invite_url: Option<String>,
    user: User,
}

/// Trade a launch's `auth_token` for a player's token.
#[utoipa::path(request_body = LaunchTrade)]
#[post("/api/auth")]
async fn trade_launch(
    services: Shared<Services>,
    tokens: Shared<Tokens>,
    platform: Shared<Platform>,
    allowance: Allowance,
    request: HttpRequest,
    Body(body): Body<LaunchTrade>,
) -> Result<Bare<LaunchToken>, ApiError> {
    let modes = || platform.games.iter().map(|(id, game)| (id, game.card().game_mode));
    let named =
        modes().find(|&(id, mode)| body.game_mode.as_deref().is_none_or(|name| name == id || name == mode));
    let (_, game_mode) = named.ok_or_else(|| {
        ApiError::not_one_of("game_mode", &modes().map(|(_, mode)| mode).collect::<Vec<_>>())
    })?;
    if !body.operator.trim().eq_ignore_ascii_case(&platform.id) {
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
    let identity = match platform.wallet.as_ref().filter(|_| currency != Currency::DEMO) {
        Some(callbacks) => {
            allowance.spend(Act::Login)?;
            // The wallet is not asked about a launch that would be refused anyway.
            services.wallet.request(find_launch.clone()).await?;
            let arrival =
                Arrival { token: SessionToken(body.auth_token.0), currency, game_mode, is_refresh: false };
            Some(callbacks.identify(&services, &arrival).await?)
        }
        None => None,
    };
    let (sessions, country) = (tokens.sessions.clone(), access::country(&request));
    let opened = services.wallet.request(move |tx| {
        let (launched, links) = find_launch(tx)?.map(|launch| (launch.account, launch.links)).unzip();
        let (session, account) = match (identity, launched) {
            (Some(identity), _) => identity.sign_in(tx, &sessions, launched)?,
            (None, Some(account)) => (sessions.open(tx, account.player)?, account),
            (None, None) => {
                return Err(ApiError::unauthorized("Unauthorized: the auth_token is unknown or has expired"));
            }
        };
        let links = links.unwrap_or_default();
        tx.admit_from(account.player, country).map_err(|refusal| {
            // The page that says so has no other way back to the casino.
            let way_back = |reason: Reason, url| reason.with("returnUrl", url);
            let reason = links.return_url.iter().fold(Reason::from(&refusal), way_back);
            ApiError::from(refusal).because(reason)
        })?;
        Ok((session, account, links, players::profile(tx, account)?))
    });
    let (session, account, CasinoLinks { return_url, deposit_url, invite_url }, profile) = opened.await?;
    let reply = LaunchToken {
        data: tokens.issue(session, account),
        return_url,
        deposit_url,
        invite_url,
        user: profile.into(),
    };
    Ok(Bare::new(reply).with_header("country-code", transport::country(&request)))
}
