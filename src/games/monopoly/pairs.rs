//! The console's report of accounts that keep meeting.

use actix_web::get;
use actix_web::web::{Data, Query};
use croupier_actors::games::monopoly::Pair;
use croupier_ledger::WalletError;
use croupier_rules::money::Currency;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Running;
use super::lookup::Slice;
use crate::access::{Staff, may};
use crate::kit::days::{Days, day_name, start_of, today};
use crate::kit::spreadsheet::{Cell, Format, Report, Row};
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
    const COLUMNS: &[&str] = &[
        "fromPlayerId",
        "toPlayerId",
        "currency",
        "games",
        "fromForfeits",
        "toForfeits",
        "netFlow",
        "lastGameId",
    ];

    fn cells(&self) -> Vec<Cell> {
        let mut cells =
            vec![Cell::text(&self.from_player_id), Cell::text(&self.to_player_id), Cell::text(self.currency)];
        cells.extend([self.games, self.from_forfeits, self.to_forfeits].map(Cell::number));
        cells.extend([Cell::number(self.net_flow.0), Cell::text(&self.last_game_id)]);
        cells
    }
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
    let (first, last) = days.first_and_last(today(game.kit.clock.now(), &settings))?;
    let ended = start_of(first, &settings)..start_of(last + 1, &settings);
    let found = game.monopoly.pairs(ended, threshold.min_games.unwrap_or(2)).await?;
    let catalog = game.kit.currencies.current();
    let view = |Pair { currency, sides: [from, to], games, net_flow, last_game }| {
        let net_flow =
            Decimal::try_from_i128_with_scale(net_flow, catalog.denomination(currency)?.decimals.into());
        Ok::<_, WalletError>(PairView {
            from_player_id: from.player_id,
            to_player_id: to.player_id,
            currency,
            games,
            from_forfeits: from.forfeits,
            to_forfeits: to.forfeits,
            net_flow: AsText(net_flow.map_err(|_| WalletError::Storage)?),
            last_game_id: last_game.to_string(),
        })
    };
    let shown = found.into_iter().filter(|pair| slice.currency.is_none_or(|only| only == pair.currency));
    let rows = shown.skip(slice.offset).take(slice.limit()).map(view).collect::<Result<_, _>>()?;
    format.reply(&format!("monopoly-pairs-{}-to-{}", day_name(first), day_name(last)), rows)
}
