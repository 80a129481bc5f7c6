//! The ways into a session, and out of it.

use actix_web::web::Data;
use actix_web::{HttpRequest, get, post};
use croupier_actors::staff::{Author, Member, Permission, Role, StaffError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::throttle::begin_attempt;
use super::totp;
use crate::app::App;
use crate::openapi::Routes;
use crate::tokens;
use crate::web::{self, ApiError, ApiResult, Body, Staff, may, ok};

pub fn routes(config: &mut Routes) {
    config.service(set_up).service(log_in).service(log_out).service(me);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Identity {
    /// Null for the operator's key.
    name: Option<String>,
    role: Role,
    #[schema(value_type = Vec<String>)]
    permissions: &'static [Permission],
    has_totp: bool,
    idle_minutes: u32,
}

impl Identity {
    fn new(app: &App, member: Option<&Member>) -> Self {
        let role = member.map_or(Role::Admin, |member| member.role);
        Identity {
            name: member.map(|member| member.name.clone()),
            role,
            permissions: role.permissions(),
            has_totp: member.is_some_and(|member| member.totp_secret.is_some()),
            idle_minutes: app.settings.staff.idle_minutes.get(),
        }
    }
}

#[derive(Serialize, ToSchema)]
struct StaffSession {
    token: String,
    me: Identity,
}

fn logged_in(app: &App, request: &HttpRequest, token: String, member: &Member) -> ApiResult<StaffSession> {
    let cookie = app.login_throttle.browsers.cookie(request, &member.name);
    Ok(ok(StaffSession { token, me: Identity::new(app, Some(member)) })?.with_cookie(cookie))
}

#[derive(Deserialize, ToSchema)]
struct SetupRequest {
    /// From the link's fragment.
    token: String,
    /// For the first admin only.
    #[serde(default)]
    name: String,
    password: String,
}

/// Use a set-up link: choose a password, and log in.
#[utoipa::path(request_body = SetupRequest, security())]
#[post("/api/admin/setup")]
async fn set_up(
    app: Data<App>,
    request: HttpRequest,
    Body(body): Body<SetupRequest>,
) -> ApiResult<StaffSession> {
    let link_hash = tokens::fingerprint(body.token.trim());
    // Asked first as well, so that a stranger cannot have passwords hashed.
    if !app.services.staff_link_is_live(link_hash.clone()).await? {
        return Err(StaffError::DeadLink.into());
    }
    let password_hash = app.passwords.hash(body.password).await?;
    let (token, address) = (web::new_session_token(), web::address_for_log(&request));
    let token_hash = web::session_hash(&app, &token);
    let member = app.services.wallet.request(move |tx| {
        let member = tx.roster().redeem(address.clone(), &link_hash, &body.name, password_hash)?;
        tx.roster().log_in(&Author { who: member.name.clone(), address, reason: None }, &member, &token_hash)
    });
    logged_in(&app, &request, token, &member.await?)
}

#[derive(Deserialize, ToSchema)]
struct StaffLogin {
    name: String,
    password: String,
    /// From the member's authenticator, if they have set one up.
    code: Option<String>,
}

/// Log in as a member of staff.
#[utoipa::path(request_body = StaffLogin, security())]
#[post("/api/admin/login")]
async fn log_in(
    app: Data<App>,
    request: HttpRequest,
    Body(body): Body<StaffLogin>,
) -> ApiResult<StaffSession> {
    let now = app.services.clock.now();
    let attempt = begin_attempt(&app, &body.name, &request).await?;
    let found = app.services.staff_member(body.name).await?;
    let stored = found.as_ref().and_then(|member| member.password_hash.clone());
    let matches = app.passwords.matches(body.password, stored).await?;
    let wrong = || ApiError::unauthorized("Wrong name or password").at("password");
    let member = match found {
        Some(member) if matches && !member.disabled => member,
        other => {
            let cause = match &other {
                None => "unknown name",
                Some(_) if matches => "account disabled",
                Some(_) => "wrong password",
            };
            log_failure(&app, &request, other.as_ref(), cause).await?;
            return Err(wrong());
        }
    };
    let step = match (&member.totp_secret, body.code.filter(|code| !code.trim().is_empty())) {
        (None, _) => None,
        (Some(_), None) => {
            app.login_throttle.forgive(attempt);
            return Err(ApiError::unauthorized("Enter the code from your authenticator").at("code"));
        }
        (Some(secret), Some(code)) => match totp::step_of(secret, &code, now) {
            None => {
                log_failure(&app, &request, Some(&member), "wrong code").await?;
                return Err(ApiError::unauthorized("Wrong code").at("code"));
            }
            step => step,
        },
    };
    let token = web::new_session_token();
    let author = Author { who: member.name.clone(), address: web::address_for_log(&request), reason: None };
    let (checked, token_hash) = (member.clone(), web::session_hash(&app, &token));
    let opened = app.services.wallet.request(move |tx| {
        step.map(|step| tx.roster().spend_code(checked.id, step)).transpose()?;
        tx.roster().log_in(&author, &checked, &token_hash)
    });
    let opened = opened.await;
    if matches!(opened, Err(StaffError::CodeUsed)) {
        log_failure(&app, &request, Some(&member), "code used before").await?;
    } else {
        app.login_throttle.forgive(attempt);
    }
    logged_in(&app, &request, token, &opened?)
}

/// An unknown name is not kept, since it may be a password typed into the wrong field.
pub async fn log_failure(
    app: &App,
    request: &HttpRequest,
    member: Option<&Member>,
    cause: &'static str,
) -> Result<(), ApiError> {
    let author =
        Author { who: "not logged in".to_owned(), address: web::address_for_log(request), reason: None };
    let subject = member.map_or_else(|| "staff".to_owned(), Member::subject);
    tracing::warn!(?subject, address = ?author.address, cause, "a staff login failed");
    Ok(app.services.wallet.request(move |tx| author.record(tx, "login.failed", &subject, (), cause)).await?)
}

/// End this session.
#[utoipa::path]
#[post("/api/admin/logout")]
async fn log_out(app: Data<App>, caller: Staff<may::View>) -> ApiResult<bool> {
    let Some(session) = caller.session else { return ok(false) };
    app.services.wallet.request(move |tx| tx.roster().log_out(&session.token_hash)).await?;
    ok(true)
}

/// Who is calling, and what they may do.
#[utoipa::path]
#[get("/api/admin/me")]
async fn me(app: Data<App>, caller: Staff<may::View>) -> ApiResult<Identity> {
    ok(Identity::new(&app, caller.session.as_ref().map(|session| &session.member)))
}
