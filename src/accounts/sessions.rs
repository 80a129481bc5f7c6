//! Ending sessions: one's own, or all of a player's.

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, delete, post};
use croupier_actors::players::{self, PlayerError};
use croupier_actors::staff::Author;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::app::App;
use crate::openapi::Routes;
use crate::web::{self, ApiResult, Operator, OptionalBody, Staff, may, ok};

pub fn routes(config: &mut Routes) {
    config.service(log_out).service(end_as_operator).service(end_as_staff);
}

/// End this token's session, in every tab and currency.
#[utoipa::path(security(("player" = [])))]
#[post("/api/auth/logout")]
async fn log_out(app: Data<App>, request: HttpRequest) -> ApiResult<bool> {
    // The token may have expired under a socket that is still open.
    let session = web::read_token(&request, |token| app.tokens.session_of(token))?;
    let sessions = app.sessions.clone();
    app.services.wallet.request(move |tx| sessions.end(tx, session.key())).await?;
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
    app: Data<App>,
    operator: Operator,
    player_id: Path<String>,
    OptionalBody(body): OptionalBody<Ending>,
) -> ApiResult<EndedSessions> {
    end_all(&app, operator.author_with(body.reason)?, player_id.into_inner()).await
}

/// End all of a player's sessions and launch links. A `reason` is required.
#[utoipa::path(request_body = Ending)]
#[delete("/api/admin/players/{playerId}/sessions")]
async fn end_as_staff(
    app: Data<App>,
    staff: Staff<may::Assist>,
    player_id: Path<String>,
    OptionalBody(body): OptionalBody<Ending>,
) -> ApiResult<EndedSessions> {
    end_all(&app, staff.because(body.reason)?, player_id.into_inner()).await
}

async fn end_all(app: &App, author: Author, player_id: String) -> ApiResult<EndedSessions> {
    let open = app.sessions.clone();
    let ended = app.services.wallet.request(move |tx| {
        let player = tx.known_player(&player_id)?;
        let players::Ended { sessions, launch_links } = open.end_all(tx, player.id)?;
        let (ended, subject) =
            (EndedSessions { sessions, launch_links }, players::subject(&player.external_id));
        author.record(tx, "player.end-sessions", &subject, ended, EndedSessions::default())?;
        Ok::<_, PlayerError>(ended)
    });
    ok(ended.await?)
}
