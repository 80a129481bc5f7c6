//! Answering a player who asks for their personal data, or for it to be erased.

use actix_web::web::Path;
use actix_web::{get, post};
use croupier_actors::Services;
use croupier_actors::players::{self, PlayerError, PrivacyError};
use croupier_ledger::Author;

use super::ChangeReason;
use crate::access::{Operator, Staff, Tokens, may};
use crate::kit::download::{Download, JSON, unsent};
use crate::transport::{ApiError, ApiResult, Body, OptionalBody, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(export).service(export_as_staff).service(erase).service(erase_as_staff);
}

impl From<PrivacyError> for ApiError {
    fn from(error: PrivacyError) -> Self {
        match error {
            PrivacyError::HasMoney(_) | PrivacyError::HasOpenRound | PrivacyError::IsOwed => {
                ApiError::conflict(error)
            }
            PrivacyError::Unread(cause) => unsent(cause),
            PrivacyError::Bonus(error) => error.into(),
            PrivacyError::Wallet(error) => error.into(),
        }
    }
}

/// All that is stored about a player, as a file.
#[utoipa::path]
#[get("/api/operator/players/{playerId}/export")]
async fn export(
    services: Shared<Services>,
    operator: Operator,
    player_id: Path<String>,
) -> Result<Download, ApiError> {
    export_by(Services::clone(&services), operator.author(), player_id.into_inner()).await
}

/// All that is stored about a player, as a file.
#[utoipa::path]
#[get("/api/admin/players/{playerId}/export")]
async fn export_as_staff(
    services: Shared<Services>,
    caller: Staff<may::Configure>,
    player_id: Path<String>,
) -> Result<Download, ApiError> {
    export_by(Services::clone(&services), caller.author(None)?, player_id.into_inner()).await
}

async fn export_by(services: Services, author: Author, player_id: String) -> Result<Download, ApiError> {
    let logged = services.wallet.request(move |tx| {
        let player = players::known(tx, &player_id)?;
        author.record(tx, "player.export", &players::subject(&player.external_id), (), "exported")?;
        Ok::<_, PlayerError>(player.id)
    });
    let (player, readers) = (logged.await?, services.readers.clone());
    let file = Download::start(Some(format!("player-{}.json", player.0)), JSON, |sink| async move {
        readers
            .read_at_length(move |db| sink.fill_data(|out| Ok(services.export_player(db, player, out)?)))
            .await
    });
    file.await
}

/// Remove a player's name, login, countries, links and chat. The ledger, limits and breaks stay.
#[utoipa::path(request_body = Option<ChangeReason>)]
#[post("/api/operator/players/{playerId}/erase")]
async fn erase(
    services: Shared<Services>,
    tokens: Shared<Tokens>,
    operator: Operator,
    player_id: Path<String>,
    Body(body): OptionalBody<ChangeReason>,
) -> ApiResult<bool> {
    erase_by(&services, &tokens, operator.author_with(body.reason)?, player_id.into_inner()).await
}

/// Remove a player's name, login, countries, links and chat. A `reason` is required.
#[utoipa::path(request_body = ChangeReason)]
#[post("/api/admin/players/{playerId}/erase")]
async fn erase_as_staff(
    services: Shared<Services>,
    tokens: Shared<Tokens>,
    caller: Staff<may::Configure>,
    player_id: Path<String>,
    Body(body): OptionalBody<ChangeReason>,
) -> ApiResult<bool> {
    erase_by(&services, &tokens, caller.because(body.reason)?, player_id.into_inner()).await
}

async fn erase_by(
    services: &Services,
    tokens: &Tokens,
    author: Author,
    player_id: String,
) -> ApiResult<bool> {
    let player = services.known_player(player_id).await?;
    services.erase_player(tokens.sessions.clone(), author, player.id).await?;
    ok(true)
}
