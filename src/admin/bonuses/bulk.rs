//! The same free bets for many players.

use std::collections::BTreeSet;

use actix_web::{ResponseError, post};
use croupier_actors::{Services, players};
use croupier_ledger::{Author, Grant, Player, Tx};
use croupier_rules::money::Currency;
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Terms, id_list};
use crate::access::{Operator, Staff, may};
use crate::transport::wire::{Amount, ExternalId, Time, check_text};
use crate::transport::{ApiError, ApiResult, Body, LargeBody, Routes, Shared, ok};

const MAX_PLAYERS: usize = 10_000;
/// It leaves room for the player's number.
const MAX_BONUS_ID_CHARS: usize = 100;
/// So few go to the wallet at once that no bet waits long behind them.
const GRANTS_AT_ONCE: usize = 16;

pub fn routes(config: &mut Routes) {
    config.service(read_list).service(grant).service(grant_as_staff);
}

fn check_length(field: &str, players: usize) -> Result<(), ApiError> {
    if (1..=MAX_PLAYERS).contains(&players) {
        return Ok(());
    }
    Err(ApiError::invalid(field, format!("it names {players} players, and must name 1 to {MAX_PLAYERS}")))
}

#[derive(Deserialize, ToSchema)]
struct ListText {
    /// An id on each line, or a CSV file with a column named `playerId`.
    text: String,
}

#[derive(Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ListReading {
    /// Those that name a player, each once.
    player_ids: Vec<String>,
    unknown: Vec<UnknownId>,
    /// How many named a player again.
    repeated: usize,
    /// The header under which the ids stood, if there was one.
    column: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct UnknownId {
    line: u64,
    value: String,
}

/// Find the players in a pasted or uploaded list. It changes nothing.
#[utoipa::path(request_body = ListText)]
#[post("/api/admin/player-lists")]
async fn read_list(
    services: Shared<Services>,
    _: Staff<may::Pay>,
    Body(body): LargeBody<ListText>,
) -> ApiResult<ListReading> {
    let reading = services.readers.read_at_length(move |db| {
        let list = id_list::read(&body.text).map_err(|cause| ApiError::invalid("list", cause).at("text"))?;
        check_length("list", list.ids.len()).map_err(|error| error.at("text"))?;
        let (mut reading, mut seen) =
            (ListReading { column: list.column, ..ListReading::default() }, BTreeSet::new());
        for (line, value) in list.ids {
            match Player::by_external_id(db, &value)? {
                Some(player) if seen.insert(player.id) => reading.player_ids.push(player.external_id),
                Some(_) => reading.repeated += 1,
                None => reading.unknown.push(UnknownId { line, value }),
            }
        }
        Ok::<_, ApiError>(reading)
    });
    ok(reading.await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct BulkRequest {
    /// Each grant's own is this, a dash and the player's number.
    bonus_id: ExternalId,
    player_ids: Vec<ExternalId>,
    currency: Currency,
    count: u32,
    bet_amount: Option<Amount>,
    expires_at: Time,
    campaign: Option<String>,
    /// For each player.
    max_win_amount: Option<Amount>,
    /// For the change log. The console's route requires it.
    reason: Option<String>,
}

#[derive(Default, Serialize, ToSchema)]
struct BulkOutcome {
    granted: usize,
    /// How many had this grant already.
    repeated: usize,
    refused: Vec<RefusedGrant>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct RefusedGrant {
    player_id: String,
    message: String,
}

/// Grant free bets to players who exist. The same request again grants only what is missing.
#[utoipa::path(request_body = BulkRequest)]
#[post("/api/operator/bonuses/bulk")]
async fn grant(
    services: Shared<Services>,
    operator: Operator,
    Body(mut body): LargeBody<BulkRequest>,
) -> ApiResult<BulkOutcome> {
    grant_by(&services, operator.author_with(body.reason.take())?, body).await
}

/// Grant free bets to players who exist. The same request again grants only what is missing.
#[utoipa::path(request_body = BulkRequest)]
#[post("/api/admin/bonuses/bulk")]
async fn grant_as_staff(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    Body(mut body): LargeBody<BulkRequest>,
) -> ApiResult<BulkOutcome> {
    grant_by(&services, caller.because(body.reason.take())?, body).await
}

async fn grant_by(services: &Services, author: Author, body: BulkRequest) -> ApiResult<BulkOutcome> {
    let (ExternalId(bonus_id), player_ids) = (body.bonus_id, body.player_ids);
    check_text("bonusId", &bonus_id, MAX_BONUS_ID_CHARS)?;
    check_length("playerIds", player_ids.len())?;
    let BulkRequest { currency, count, bet_amount, expires_at, campaign, max_win_amount, .. } = body;
    let terms = Terms { currency, count, bet_amount, expires_at, campaign, max_win_amount };
    // Terms that are wrong are so for everybody.
    let checked = terms.clone();
    services.wallet.request(move |tx| checked.check(tx)).await?;
    let job = |ExternalId(player_id): &ExternalId| {
        let (host, author, terms) = (services.clone(), author.clone(), terms.clone());
        let (bonus_id, player_id) = (bonus_id.clone(), player_id.clone());
        services.wallet.request(move |tx: &mut Tx| {
            let player = players::known(tx, &player_id)?;
            let bonus_id = format!("{bonus_id}-{}", player.id.0);
            let is_repeat = Grant::named(tx, &bonus_id)?.is_some();
            if !is_repeat && players::wants_no_offers(tx, &player)? {
                return Err(ApiError::conflict("This player is on a break, or has been erased"));
            }
            terms.give(tx, &host, &author, bonus_id, player.id).map(|_| is_repeat)
        })
    };
    let mut outcome = BulkOutcome::default();
    for piece in player_ids.chunks(GRANTS_AT_ONCE) {
        for (ExternalId(player_id), given) in piece.iter().zip(join_all(piece.iter().map(job)).await) {
            match given {
                Ok(false) => outcome.granted += 1,
                Ok(true) => outcome.repeated += 1,
                // After a fault the caller must try again.
                Err(error) if error.status_code().is_server_error() => return Err(error),
                Err(error) => outcome
                    .refused
                    .push(RefusedGrant { player_id: player_id.clone(), message: error.message }),
            }
        }
    }
    ok(outcome)
}
