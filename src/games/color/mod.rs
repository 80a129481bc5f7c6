//! Colour prediction on the wire: its routes, and a live feed.

mod feed;
mod routes;
mod settings;
mod tables;
mod verify;
mod views;

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::ensure;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use croupier_actors::games::color::{ColorGame, ColorTable, ColorTables};
use croupier_actors::kit::{Fact, Game, fact};
use croupier_ledger::{AccountKey, Kit, standard_decimals};
use croupier_rules::color::Schedule;
use croupier_rules::money::Currency;
use futures_util::future::LocalBoxFuture;
use rust_embed::EmbeddedFile;
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;

use crate::kit::{Card, EdgeKit, GameEdge, RouteData, StaticFiles};
use crate::settings::{Sections, UtcOffset, positive, section};
use crate::transport::{ApiError, Routes};
use feed::Listeners;

section!(ColorSettings {
    currency: Currency = Currency::DEMO,
    utc_offset: UtcOffset = UtcOffset::UTC,
    /// With `betting_seconds`, what `game_settings` starts with in a new database.
    period_seconds: NonZeroU32 = positive(180),
    betting_seconds: NonZeroU32 = positive(150),
});

struct Running {
    tables: ColorTables,
    /// Of `classic`.
    currency: Currency,
    listeners: Arc<Listeners>,
    kit: Kit,
}

/// What every route takes in its query.
#[derive(Deserialize, IntoParams)]
struct TableQuery {
    /// `classic` unless told.
    table: Option<String>,
    /// For a period's limits and totals at any other table. The token's unless told.
    #[param(value_type = Option<String>)]
    currency: Option<Currency>,
}

impl Running {
    async fn table(&self, name: Option<&str>) -> Result<ColorTable, ApiError> {
        let Some(name) = name else { return Ok(self.tables.classic.clone()) };
        let unknown =
            || ApiError::not_found("There is no such table; /api/game/tables lists them").at("table");
        self.tables.table(name.parse().map_err(|_| unknown())?).await?.ok_or_else(unknown)
    }

    /// The currency in which a period is shown. `classic` has its own, whatever this is.
    fn shown_in(&self, query: &TableQuery, caller: Option<AccountKey>) -> Result<Currency, ApiError> {
        let catalog = self.kit.currencies.current();
        if let Some(named) = query.currency {
            catalog.denomination(named).map_err(|error| ApiError::from(error).at("currency"))?;
        }
        let default = if catalog.terms.contains_key(&self.currency) { self.currency } else { Currency::DEMO };
        Ok(query.currency.or(caller.map(|account| account.currency)).unwrap_or(default))
    }
}

pub fn plugin(sections: &mut Sections) -> anyhow::Result<Arc<dyn GameEdge>> {
    let ColorSettings { currency, utc_offset, period_seconds, betting_seconds } = sections.read("color")?;
    ensure!(
        standard_decimals(currency).is_some(),
        "bad setting color.currency: {currency} is not DEMO, an ISO 4217 code or a supported coin"
    );
    ensure!(
        86_400_u32.is_multiple_of(period_seconds.get()),
        "bad setting color.period_seconds: {period_seconds} does not divide a day's 86400 seconds"
    );
    ensure!(
        betting_seconds < period_seconds,
        "bad setting color.betting_seconds: {betting_seconds} must be below color.period_seconds, which is {period_seconds}"
    );
    let schedule = Schedule {
        period_seconds: period_seconds.get(),
        betting_seconds: betting_seconds.get(),
        utc_offset_seconds: utc_offset.seconds,
    };
    Ok(Arc::new(ColorGame { currency, schedule }))
}

impl GameEdge for ColorGame {
    fn game(&self) -> Arc<dyn Game> {
        Arc::new(*self)
    }

    fn card(&self) -> Card {
        Card {
            name: "Colour Prediction",
            blurb: "Green, purple or red? Back one before the clock locks. Runs day and night.",
            game_mode: "color",
            login_currency: Some(self.currency),
            takes_free_bets: false,
            http_areas: &[("/api/game/", "color"), ("/ws/color", "color")],
        }
    }

    fn routes(&self, routes: &mut Routes) {
        routes.configure(routes::routes).configure(settings::routes).configure(tables::routes);
    }

    fn start(&self, EdgeKit { kit, .. }: EdgeKit) -> LocalBoxFuture<'_, anyhow::Result<RouteData>> {
        Box::pin(async move {
            let listeners = Arc::new(Listeners::new(kit.currencies.clone()));
            let tables = ColorGame::start(*self, kit.clone(), listeners.clone()).await?;
            Ok(RouteData::new(Running { tables, currency: self.currency, listeners, kit }))
        })
    }

    fn file(&self, path: &str) -> Option<EmbeddedFile> {
        StaticFiles::get(&format!("games/color/{path}"))
    }

    fn site_fields(&self) -> Vec<(&'static str, Value)> {
        vec![("colorCurrency", json!(self.currency))]
    }

    fn shown_settings(&self) -> Vec<Fact> {
        let utc_offset = UtcOffset { seconds: self.schedule.utc_offset_seconds };
        vec![fact("color.currency", self.currency), fact("color.utc_offset", utc_offset)]
    }

    fn verify_options(&self, command: Command) -> Command {
        verify::Options::augment_args(command)
    }

    fn verify(&self, options: &ArgMatches) -> anyhow::Result<()> {
        verify::run(verify::Options::from_arg_matches(options)?)
    }
}
