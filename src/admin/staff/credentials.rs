//! A member's own password and second factor. Each change asks for the password again.

use actix_web::{HttpRequest, post, put};
use croupier_actors::staff::{Roster, Session};
use croupier_ledger::{Author, WalletError};
use serde::Deserialize;
use utoipa::ToSchema;

use super::Logins;
use super::login::log_failure;
use super::throttle::begin_attempt;
use super::totp::{self, Enrolment};
use crate::access::{Staff, may};
use crate::transport::{ApiError, ApiResult, Body, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(change_password).service(offer_totp).service(set_totp);
}

fn own_session(caller: Staff<may::View>) -> Result<Session, ApiError> {
    caller.session.ok_or_else(|| ApiError::bad_request("The operator's key is no staff account"))
}

/// Checks the caller's password again.
async fn confirm(
    logins: &Logins,
    caller: Staff<may::View>,
    request: &HttpRequest,
    password: String,
) -> Result<(Author, Session), ApiError> {
    let (author, session) = (caller.author(None)?, own_session(caller)?);
    let member = &session.member;
    let attempt = begin_attempt(logins, &member.name, request).await?;
    if !logins.passwords.matches(password, member.password_hash.clone()).await? {
        log_failure(logins, request, Some(member), "wrong password when changing credentials").await?;
        return Err(ApiError::bad_request("Wrong password").at("currentPassword"));
    }
    logins.throttle.forgive(attempt);
    Ok((author, session))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PasswordChange {
    current_password: String,
    password: String,
}

/// Change your password, which ends your other sessions.
#[utoipa::path(request_body = PasswordChange)]
#[put("/api/admin/me/password")]
async fn change_password(
    logins: Shared<Logins>,
    caller: Staff<may::View>,
    request: HttpRequest,
    Body(body): Body<PasswordChange>,
) -> ApiResult<bool> {
    let (author, session) = confirm(&logins, caller, &request, body.current_password).await?;
    let hash = logins.passwords.hash(body.password).await?;
    let changed = logins
        .services
        .wallet
        .request(move |tx| Roster::of(tx).set_password(&author, &session.member, hash, &session.token_hash));
    changed.await?;
    ok(true)
}

/// Get a new secret for an authenticator. Nothing changes yet.
#[utoipa::path]
#[post("/api/admin/me/totp")]
async fn offer_totp(caller: Staff<may::View>) -> ApiResult<Enrolment> {
    ok(Enrolment::new(&own_session(caller)?.member.name).ok_or(WalletError::Storage)?)
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct TotpChange {
    current_password: String,
    /// The offered secret, or null to switch the second factor off.
    secret: Option<String>,
    #[serde(default)]
    code: String,
}

/// Switch your second factor on or off.
#[utoipa::path(request_body = TotpChange)]
#[put("/api/admin/me/totp")]
async fn set_totp(
    logins: Shared<Logins>,
    caller: Staff<may::View>,
    request: HttpRequest,
    Body(body): Body<TotpChange>,
) -> ApiResult<bool> {
    let (author, session) = confirm(&logins, caller, &request, body.current_password).await?;
    if body.secret.is_some() && session.member.totp_secret.is_some() {
        return Err(ApiError::conflict("You have an authenticator; remove it first"));
    }
    let check = |secret| {
        totp::step_of(secret, &body.code, logins.services.clock.now())
            .ok_or_else(|| ApiError::bad_request("Wrong code; is the clock of your device right?").at("code"))
    };
    let step = body.secret.as_deref().map(check).transpose()?;
    let changed = logins.services.wallet.request(move |tx| {
        step.map(|step| Roster::of(tx).spend_code(session.member.id, step)).transpose()?;
        Roster::of(tx).set_totp(&author, &session.member, body.secret)
    });
    changed.await?;
    ok(step.is_some())
}
