//! A player's open seats and finished games.

use actix_web::get;
use actix_web::web::{Data, Query};
use croupier_actors::games::monopoly::{GameCode, OwnSeat};
use croupier_ledger::WalletError;
use croupier_rules::money::Money;
use croupier_rules::monopoly::{EndReason, PlayerId, Table};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::lookup::RoomView;
use super::views::Outcome;
use super::{Running, views};
use crate::access::SignedIn;
use crate::transport::wire::{AsText, Page, Time};
use crate::transport::{ApiResult, ok};

/// Each game on a page is replayed.
const GAMES_A_PAGE: u32 = 20;
const MAX_GAMES_A_PAGE: u32 = 50;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct OpenSeat {
    id: i64,
    #[schema(value_type = String)]
    player_id: PlayerId,
    /// When the seat will be lost, while nobody is connected to it.
    grace_ends_at: Option<Time>,
    #[serde(flatten)]
    room: RoomView,
}

/// The seats in the token's currency that `REJOIN_GAME` can resume with it, newest first.
#[utoipa::path(params(Page), security(("player" = [])))]
#[get("/api/monopoly/seats")]
pub async fn seats(
    game: Data<Running>,
    SignedIn(account): SignedIn,
    page: Query<Page>,
) -> ApiResult<Vec<OpenSeat>> {
    let view = |(seat, table): (OwnSeat, Table)| OpenSeat {
        id: seat.id,
        grace_ends_at: table
            .still_playing()
            .find(|it| it.id == seat.player)
            .and_then(|it| it.away_until)
            .map(Time),
        player_id: seat.player,
        room: RoomView::new(seat.code, &table),
    };
    ok(game.monopoly.open_seats(account, page.before, page.limit()?).await?.into_iter().map(view).collect())
}

/// With the `standings`, `payouts`, `refunds`, `currency` and `fairness` of its `GAME_ENDED`.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct FinishedGame {
    id: i64,
    #[schema(value_type = String)]
    game_id: GameCode,
    #[schema(value_type = String)]
    player_id: PlayerId,
    #[schema(value_type = String)]
    reason: EndReason,
    ended_at: Option<Time>,
    stake_amount: AsText,
    /// The caller's; null if the game was called off.
    prize: Option<AsText>,
    #[serde(flatten)]
    #[schema(value_type = Object)]
    outcome: Value,
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
struct OneGame {
    /// Only this game.
    game_id: Option<String>,
}

/// The player's finished games in the token's currency, newest first: 20 unless told, and at most 50.
#[utoipa::path(params(Page, OneGame), security(("player" = [])))]
#[get("/api/monopoly/history")]
pub async fn history(
    game: Data<Running>,
    SignedIn(account): SignedIn,
    page: Query<Page>,
    only: Query<OneGame>,
) -> ApiResult<Vec<FinishedGame>> {
    let only = only.game_id.as_deref().map(str::parse).transpose()?;
    let limit = page.limit_or(GAMES_A_PAGE)?.min(MAX_GAMES_A_PAGE);
    let mut rows = Vec::new();
    for (seat, table) in game.monopoly.history(account, only, page.before, limit).await? {
        let Some(ending) = table.ending() else { continue };
        let prize: Option<Money> =
            ending.standings.iter().find(|it| it.player == seat.player).map(|it| it.prize);
        rows.push(FinishedGame {
            id: seat.id,
            game_id: seat.code,
            player_id: seat.player,
            reason: ending.reason,
            ended_at: seat.ended_at.map(Time),
            stake_amount: views::money(&table, views::stake_amount(&table)),
            prize: prize.map(|prize| views::money(&table, prize)),
            outcome: serde_json::to_value(Outcome::new(&table, ending)).map_err(|_| WalletError::Storage)?,
        });
    }
    ok(rows)
}
