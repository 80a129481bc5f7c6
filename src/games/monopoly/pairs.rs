//! The console's report of accounts that keep meeting.

use actix_web::get;
use actix_web::web::{Data, Query};
use croupier_actors::games::monopoly::Pair;
use croupier_ledger::WalletError;
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Running;
use super::lookup::Slice;
use crate::access::{Staff, may};
use crate::kit::days::{self, Days};
use crate::kit::spreadsheet::{Cell, Column, Format, Report, Row};
use crate::settings::Settings;
use crate::transport::wire::AsText;
use crate::transport::{ApiError, Shared};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PairView {
    /// The one who lost to the other, on balance.
    from_player_id: String,
    to_player_id: String,
    currency: Currency,
    games: u32,
    from_forfeits: u32,
    to_forfeits: u32,
    net_flow: AsText,
    last_game_id: String,
}

impl Row for PairView {
    const COLUMNS: &[Column<Self>] = &[
        ("fromPlayerId", |row| Cell::text(&row.from_player_id)),
        ("toPlayerId", |row| Cell::text(&row.to_player_id)),
        ("currency", |row| Cell::text(row.currency)),
        ("games", |row| Cell::number(row.games)),
        ("fromForfeits", |row| Cell::number(row.from_forfeits)),
        ("toForfeits", |row| Cell::number(row.to_forfeits)),
        ("netFlow", |row| Cell::amount(row.net_flow)),
        ("lastGameId", |row| Cell::text(&row.last_game_id)),
    ];
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
struct Threshold {
    /// The fewest games that a listed pair has shared. 2 unless told.
    min_games: Option<u32>,
}

/// Accounts that keep meeting at staked tables, with their forfeits and the money that passed between them.
#[utoipa::path(params(Days, Threshold, Slice, Format))]
#[get("/api/admin/monopoly/pairs")]
pub async fn pairs(
    game: Data<Running>,
    settings: Shared<Settings>,
    _: Staff<may::Review>,
    days: Query<Days>,
    threshold: Query<Threshold>,
    slice: Query<Slice>,
    format: Query<Format>,
) -> Result<Report<PairView>, ApiError> {
    let calendar = settings.reports.calendar();
    let days = days.range(&calendar, game.kit.clock.now())?;
    let found = game.monopoly.pairs(calendar.span(&days), threshold.min_games.unwrap_or(2)).await?;
    let catalog = game.kit.currencies.current();
    let view = |Pair { currency, sides: [from, to], games, net_flow, last_game }| {
        Ok::<_, WalletError>(PairView {
            from_player_id: from.player_id,
            to_player_id: to.player_id,
            currency,
            games,
            from_forfeits: from.forfeits,
            to_forfeits: to.forfeits,
            net_flow: AsText::sum(net_flow, catalog.denomination(currency)?.decimals)?,
            last_game_id: last_game.to_string(),
        })
    };
    let shown = found.into_iter().filter(|pair| slice.currency.is_none_or(|only| only == pair.currency));
    let rows = shown.skip(slice.offset).take(slice.limit()).map(view).collect::<Result<_, _>>()?;
    format.reply(&days::named("monopoly-pairs", &days), rows)
}
