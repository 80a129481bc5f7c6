//! The ways into a session, and out of it.

use actix_web::{HttpRequest, get, post};
use croupier_actors::staff::{Member, Permission, Role, Roster, StaffError};
use croupier_ledger::Author;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::throttle::begin_attempt;
use super::{Logins, totp};
use crate::access::{self, Staff, may, tokens};
use crate::transport::{ApiError, ApiResult, Body, Routes, Shared, ok};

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
    fn new(logins: &Logins, member: Option<&Member>) -> Self {
        let role = member.map_or(Role::Admin, |member| member.role);
        Identity {
            name: member.map(|member| member.name.clone()),
            role,
            permissions: role.permissions(),
            has_totp: member.is_some_and(|member| member.totp_secret.is_some()),
            idle_minutes: logins.idle_minutes,
        }
    }
}

#[derive(Serialize, ToSchema)]
struct StaffSession {
    token: String,
    me: Identity,
}

/// Opens a session, in the job in which `admit` gives its member.
async fn open_session(
    logins: &Logins,
    request: &HttpRequest,
    admit: impl FnOnce(&mut Roster) -> Result<Member, StaffError> + Send + 'static,
) -> Result<(String, Member), StaffError> {
    let (token, address) = (access::new_session_token(), access::address_for_log(request));
    let token_hash = access::session_hash(&logins.services, &token);
    let member = logins.services.wallet.request(move |tx| {
        let member = admit(&mut Roster::of(tx))?;
        let author = Author { who: member.name.clone(), address, reason: None };
        Roster::of(tx).log_in(&author, &member, &token_hash)
    });
    Ok((token, member.await?))
}

fn logged_in(logins: &Logins, request: &HttpRequest, opened: (String, Member)) -> ApiResult<StaffSession> {
    let (token, member) = opened;
    let cookie = logins.throttle.browsers.cookie(request, &member.name);
    Ok(ok(StaffSession { token, me: Identity::new(logins, Some(&member)) })?.with_cookie(cookie))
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
    logins: Shared<Logins>,
    request: HttpRequest,
    Body(body): Body<SetupRequest>,
) -> ApiResult<StaffSession> {
    let link_hash = tokens::fingerprint(body.token.trim());
    // Asked first as well, so that a stranger cannot have passwords hashed.
    if !logins.services.staff_link_is_live(link_hash.clone()).await? {
        return Err(StaffError::DeadLink.into());
    }
    let (hash, address) = (logins.passwords.hash(body.password).await?, access::address_for_log(&request));
    let redeem = move |roster: &mut Roster| roster.redeem(address, &link_hash, &body.name, hash);
    logged_in(&logins, &request, open_session(&logins, &request, redeem).await?)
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
    logins: Shared<Logins>,
    request: HttpRequest,
    Body(body): Body<StaffLogin>,
) -> ApiResult<StaffSession> {
    let now = logins.services.clock.now();
    let attempt = begin_attempt(&logins, &body.name, &request).await?;
    let found = logins.services.staff_member(body.name).await?;
    let stored = found.as_ref().and_then(|member| member.password_hash.clone());
    let matches = logins.passwords.matches(body.password, stored).await?;
    let member = match found {
        Some(member) if matches && !member.disabled => member,
        other => {
            let cause = match &other {
                None => "unknown name",
                Some(_) if matches => "account disabled",
                Some(_) => "wrong password",
            };
            log_failure(&logins, &request, other.as_ref(), cause).await?;
            return Err(ApiError::unauthorized("Wrong name or password").at("password"));
        }
    };
    let step = match (&member.totp_secret, body.code.filter(|code| !code.trim().is_empty())) {
        (None, _) => None,
        (Some(_), None) => {
            logins.throttle.forgive(attempt);
            return Err(ApiError::unauthorized("Enter the code from your authenticator").at("code"));
        }
        (Some(secret), Some(code)) => match totp::step_of(secret, &code, now) {
            None => {
                log_failure(&logins, &request, Some(&member), "wrong code").await?;
                return Err(ApiError::unauthorized("Wrong code").at("code"));
            }
            step => step,
        },
    };
    let checked = member.clone();
    let opened = open_session(&logins, &request, move |roster| {
        step.map(|step| roster.spend_code(checked.id, step)).transpose().map(|_| checked)
    });
    let opened = opened.await;
    if matches!(opened, Err(StaffError::CodeUsed)) {
        log_failure(&logins, &request, Some(&member), "code used before").await?;
    } else {
        logins.throttle.forgive(attempt);
    }
    logged_in(&logins, &request, opened?)
}

/// An unknown name is not kept, since it may be a password typed into the wrong field.
pub async fn log_failure(
    logins: &Logins,
    request: &HttpRequest,
    member: Option<&Member>,
    cause: &'static str,
) -> Result<(), ApiError> {
    let author =
        Author { who: "not logged in".to_owned(), address: access::address_for_log(request), reason: None };
    let subject = member.map_or_else(|| "staff".to_owned(), Member::subject);
    tracing::warn!(?subject, address = ?author.address, cause, "a staff login failed");
    let wallet = &logins.services.wallet;
    Ok(wallet.request(move |tx| author.record(tx, "login.failed", &subject, (), cause)).await?)
}

/// End this session.
#[utoipa::path]
#[post("/api/admin/logout")]
async fn log_out(logins: Shared<Logins>, caller: Staff<may::View>) -> ApiResult<bool> {
    let Some(session) = caller.session else { return ok(false) };
    logins.services.wallet.request(move |tx| Roster::of(tx).log_out(&session.token_hash)).await?;
    ok(true)
}

/// Who is calling, and what they may do.
#[utoipa::path]
#[get("/api/admin/me")]
async fn me(logins: Shared<Logins>, caller: Staff<may::View>) -> ApiResult<Identity> {
    ok(Identity::new(&logins, caller.session.as_ref().map(|session| &session.member)))
}
