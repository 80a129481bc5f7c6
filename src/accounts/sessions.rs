//! Ending sessions: one's own, or all of a player's.

use actix_web::web::Path;
use actix_web::{HttpRequest, delete, post};
use croupier_actors::Services;
use croupier_actors::players::{self, PlayerError};
use croupier_ledger::Author;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::{self, Operator, Staff, Tokens, may};
use crate::transport::{ApiResult, Body, OptionalBody, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(log_out).service(end_as_operator).service(end_as_staff);
}

/// End this token's session, in every tab and currency.
#[utoipa::path(security(("player" = [])))]
#[post("/api/auth/logout")]
async fn log_out(
    services: Shared<Services>,
    tokens: Shared<Tokens>,
    request: HttpRequest,
) -> ApiResult<bool> {
    // The token may have expired under a socket that is still open.
    let session = access::read_token(&request, |token| tokens.session_of(token))?;
    let sessions = tokens.sessions.clone();
    services.wallet.request(move |tx| sessions.end(tx, session.key())).await?;
    ok(true)
}

#[derive(Deserialize, ToSchema)]
struct Ending {
    /// For the change log.
    reason: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct EndedSessions {
    sessions: usize,
    launch_links: usize,
}

/// End all of a player's sessions and launch links. Their open rounds wait.
#[utoipa::path(request_body = Option<Ending>)]
#[delete("/api/operator/players/{playerId}/sessions")]
async fn end_as_operator(
    services: Shared<Services>,
    tokens: Shared<Tokens>,
    operator: Operator,
    player_id: Path<String>,
    Body(body): OptionalBody<Ending>,
) -> ApiResult<EndedSessions> {
    end_all(&services, &tokens, operator.author_with(body.reason)?, player_id.into_inner()).await
}

/// End all of a player's sessions and launch links. A `reason` is required.
#[utoipa::path(request_body = Ending)]
#[delete("/api/admin/players/{playerId}/sessions")]
async fn end_as_staff(
    services: Shared<Services>,
    tokens: Shared<Tokens>,
    staff: Staff<may::Assist>,
    player_id: Path<String>,
    Body(body): OptionalBody<Ending>,
) -> ApiResult<EndedSessions> {
    end_all(&services, &tokens, staff.because(body.reason)?, player_id.into_inner()).await
}

async fn end_all(
    services: &Services,
    tokens: &Tokens,
    author: Author,
    player_id: String,
) -> ApiResult<EndedSessions> {
    let open = tokens.sessions.clone();
    let ended = services.wallet.request(move |tx| {
        let player = players::known(tx, &player_id)?;
        let players::Ended { sessions, launch_links } = players::end_sessions(tx, &open, player.id)?;
        let (ended, subject) =
            (EndedSessions { sessions, launch_links }, players::subject(&player.external_id));
        author.record(tx, "player.end-sessions", &subject, ended, EndedSessions::default())?;
        Ok::<_, PlayerError>(ended)
    });
    ok(ended.await?)
}
