//! Changing a player's password: with the old one, or with a link from the staff.

use actix_web::web::Path;
use actix_web::{HttpRequest, post, put};
use croupier_actors::Services;
use croupier_actors::players::{self, PlayerError, Profile};
use croupier_ledger::{AccountKey, Author, SessionKey, Sessions, Tx, WalletError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::sign_in::{Session, SignIn};
use crate::access::{self, InSession, Passwords, Staff, may, tokens};
use crate::transport::limits::{Act, Allowance};
use crate::transport::{self, ApiError, ApiResult, Body, Reason, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(change_password).service(offer_reset).service(reset_password);
}

/// The caller's own session is replaced too, since a stolen token may be a copy of that very one.
fn replace_password(
    tx: &mut Tx,
    sessions: &Sessions,
    account: AccountKey,
    hash: &str,
    how: &'static str,
) -> Result<(SessionKey, Profile), WalletError> {
    players::set_password(tx, account.player, hash)?;
    players::end_sessions(tx, sessions, account.player)?;
    let profile = players::profile(tx, account)?;
    Author::player().record(
        tx,
        "player.password",
        &players::subject(&profile.player.external_id),
        (),
        how,
    )?;
    Ok((sessions.open(tx, account.player)?, profile))
}

async fn hash_new(passwords: &Passwords, password: String) -> Result<String, ApiError> {
    passwords.hash(password).await.map_err(|error| error.at("newPassword"))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct NewPassword {
    current_password: String,
    new_password: String,
}

/// Change your password. Every earlier token ends, so go on with the one in the reply.
#[utoipa::path(request_body = NewPassword)]
#[put("/api/user/password")]
async fn change_password(
    services: Shared<Services>,
    sign_in: Shared<SignIn>,
    passwords: Shared<Passwords>,
    allowance: Allowance,
    InSession { account, session }: InSession,
    Body(body): Body<NewPassword>,
) -> ApiResult<Session> {
    allowance.spend(Act::Login)?;
    let stored = services.password_hash(account.player).await?;
    if !passwords.matches(body.current_password, Some(stored)).await? {
        return Err(ApiError::bad_request("Wrong password")
            .because(Reason::new("wrong_password"))
            .at("currentPassword"));
    }
    let (hash, sessions) = (hash_new(&passwords, body.new_password).await?, sign_in.tokens.sessions.clone());
    let changed = services.wallet.request(move |tx| {
        // Another change of password meanwhile would have ended this session.
        sessions.check_stored(tx, session.key())?;
        replace_password(tx, &sessions, account, &hash, "changed")
    });
    sign_in.reply(changed.await?)
}

#[derive(Deserialize, ToSchema)]
struct ResetRequest {
    #[schema(required)]
    reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ResetLink {
    url: String,
}

/// Get a link with which a registered player chooses a new password. It works once, within 24 hours.
#[utoipa::path(request_body = ResetRequest)]
#[post("/api/admin/players/{playerId}/password-reset")]
async fn offer_reset(
    services: Shared<Services>,
    staff: Staff<may::Assist>,
    request: HttpRequest,
    player_id: Path<String>,
    Body(body): Body<ResetRequest>,
) -> ApiResult<ResetLink> {
    let (author, token) = (staff.because(body.reason)?, tokens::random_secret());
    let token_hash = tokens::fingerprint(&token);
    let offered = services.wallet.request(move |tx| {
        let player = players::known(tx, &player_id)?;
        players::offer_reset(tx, &player, &token_hash)?;
        let subject = players::subject(&player.external_id);
        Ok::<_, PlayerError>(author.record(tx, "player.password-reset", &subject, (), "link made")?)
    });
    offered.await?;
    // The fragment reaches no server's log.
    ok(ResetLink { url: format!("{}/#reset={token}", transport::origin(&request)) })
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PasswordReset {
    /// From the link's fragment.
    token: String,
    new_password: String,
}

/// Choose a new password with a reset link. It ends all the player's sessions, and opens one.
#[utoipa::path(request_body = PasswordReset)]
#[post("/api/auth/password-reset")]
async fn reset_password(
    services: Shared<Services>,
    passwords: Shared<Passwords>,
    sign_in: Shared<SignIn>,
    allowance: Allowance,
    request: HttpRequest,
    Body(body): Body<PasswordReset>,
) -> ApiResult<Session> {
    allowance.spend(Act::Login)?;
    let (hash, sessions) = (hash_new(&passwords, body.new_password).await?, sign_in.tokens.sessions.clone());
    let (token_hash, currency) = (tokens::fingerprint(body.token.trim()), sign_in.default_currency);
    let country = access::country(&request);
    let reset = services.wallet.request(move |tx| {
        let player = players::owner_of_reset(tx, &token_hash)?;
        tx.admit_from(player, country)?;
        let account = AccountKey { player, currency };
        Ok::<_, PlayerError>(replace_password(tx, &sessions, account, &hash, "set with a reset link")?)
    });
    sign_in.reply(reset.await?)
}
