//! Pausing games, and what an operator should know about how they are set up.

use std::collections::BTreeSet;
use std::time::Duration;

use actix_web::web::Query;
use actix_web::{get, post};
use croupier_actors::Services;
use croupier_actors::controls::ALL_GAMES;
use croupier_actors::kit::fact;
use croupier_actors::reports::Calendar;
use croupier_ledger::runtime::Lapse;
use croupier_ledger::{Backlog, WalletError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Fact;
use super::countries::Countries;
use super::recovery::{BackupView, RestoreView};
use crate::access::keys::KeyRing;
use crate::access::{Staff, may};
use crate::backups::Schedule;
use crate::callbacks::Platform;
use crate::kit::GameList;
use crate::settings::{Settings, UtcOffset};
use crate::transport::{ApiResult, OptionalBody, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(read).service(pause).service(resume);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Controls {
    paused: Vec<String>,
    warnings: Vec<String>,
    backup: BackupView,
    /// Set from a restore until betting is resumed.
    restore: Option<RestoreView>,
    /// The date in `reportZone`, which a report's days follow.
    today: String,
    report_zone: String,
    /// That zone's, at present.
    report_offset: String,
    /// What only the settings file changes, at a restart. No secret is among them.
    file_settings: Vec<Fact>,
}

/// The paused games, the warnings, and the values of the settings file.
#[utoipa::path]
#[get("/api/admin/controls")]
async fn read(
    services: Shared<Services>,
    settings: Shared<Settings>,
    keys: Shared<KeyRing>,
    platform: Shared<Platform>,
    schedule: Shared<Schedule>,
    _: Staff<may::View>,
) -> ApiResult<Controls> {
    let paused = services.paused_games().await?.into_iter().map(Into::into).collect();
    let (backup, restore) = (
        BackupView::new(schedule.status(), services.clock.now()),
        RestoreView::read(&services, &keys, &platform).await?,
    );
    let first = restore.as_ref().map(|_| RestoreView::WARNING.to_owned()).into_iter().chain(backup.warning());
    let (calendar, now) = (settings.reports.calendar(), services.clock.now());
    let countries = Countries::read(&services, &settings).await?;
    ok(Controls {
        paused,
        warnings: first.chain(warnings(&services).await?).chain(countries.warning).collect(),
        backup,
        restore,
        today: Calendar::date(calendar.day_of(now)).to_string(),
        report_zone: calendar.name(),
        report_offset: UtcOffset { seconds: calendar.offset_at(now).seconds() }.to_string(),
        file_settings: file_settings(&settings, &platform.games),
    })
}

async fn warnings(services: &Services) -> Result<Vec<String>, WalletError> {
    let (games, now) = (services.games.clone(), services.clock.now());
    let of_games = services.readers.read(move |db| games.iter().map(|game| game.warnings(db, now)).collect());
    let of_games: Vec<Vec<String>> = of_games.await?;
    let mut warnings = of_games.concat();
    warnings.extend(clock_warning(services));
    if let set_aside @ 1.. = services.readers.count_set_aside().await? {
        warnings.push(format!(
            "Stakes that could not be paid are set aside: {set_aside}. They are listed under Payments."
        ));
    }
    let Backlog { stuck, held, .. } = services.readers.payment_backlog(services.clock.now()).await?;
    if held > 0 {
        warnings.push(format!(
            "Payments that a restore made are held: {held}. Release or drop them under Payments."
        ));
    }
    if stuck > 0 {
        warnings.push(format!(
            "Payments to the operator's wallet are stuck: {stuck}. They are listed under Payments."
        ));
    }
    Ok(warnings)
}

/// The latest long lapse, for a day.
fn clock_warning(services: &Services) -> Option<String> {
    let clock = &services.clock;
    let lapse = clock.lapses().newest_first().into_iter().find(Lapse::is_long)?;
    (lapse.to.until(clock.now()) < Duration::from_secs(86_400)).then(|| {
        format!("{lapse}. That time was not counted against any player. Check the machine and its clock.")
    })
}

fn file_settings(settings: &Settings, games: &GameList) -> Vec<Fact> {
    let callback = settings.wallet.callback_url.as_ref().map(|url| url.0.origin().ascii_serialization());
    let mut facts = vec![
        fact("demo.enabled", settings.demo.enabled),
        fact("accounts.registration", settings.accounts.registration),
        match settings.reports.time_zone {
            Some(_) => fact("reports.time_zone", settings.reports.calendar().name()),
            None => fact("reports.utc_offset", settings.reports.utc_offset),
        },
        fact("staff.idle_minutes", settings.staff.idle_minutes),
        fact("limits.rate_limiting", settings.limits.rate_limiting),
        // Its path and query may hold a secret.
        fact("wallet.callback_url", callback.map_or("unset".into(), |origin| format!("{origin}/…"))),
    ];
    facts.extend(games.iter().flat_map(|(_, game)| game.shown_settings()));
    Fact::list(facts)
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PauseRequest {
    /// A game's `id`. All of them unless told.
    game: Option<String>,
    /// The games to act on, as a reply lists them. `game` goes before it.
    paused: Option<BTreeSet<String>>,
    reason: Option<String>,
}

/// `?game=…` must not pass for a request about every game.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NoQuery {}

#[derive(Serialize, ToSchema)]
struct Pauses {
    paused: Vec<String>,
}

/// Stop new stakes in one game or in all. Open rounds finish.
#[utoipa::path(request_body = Option<PauseRequest>)]
#[post("/api/admin/pause")]
async fn pause(
    services: Shared<Services>,
    games: Shared<GameList>,
    caller: Staff<may::Configure>,
    _: Query<NoQuery>,
    body: OptionalBody<PauseRequest>,
) -> ApiResult<Pauses> {
    set_paused(&services, &games, &caller, body, true).await
}

/// Take stakes again, in one game or in all.
#[utoipa::path(request_body = Option<PauseRequest>)]
#[post("/api/admin/resume")]
async fn resume(
    services: Shared<Services>,
    games: Shared<GameList>,
    caller: Staff<may::Configure>,
    _: Query<NoQuery>,
    body: OptionalBody<PauseRequest>,
) -> ApiResult<Pauses> {
    set_paused(&services, &games, &caller, body, false).await
}

async fn set_paused(
    services: &Services,
    games: &GameList,
    caller: &Staff<may::Configure>,
    body: OptionalBody<PauseRequest>,
    paused: bool,
) -> ApiResult<Pauses> {
    let PauseRequest { game, paused: listed, reason } = body.0;
    let (field, named) = match (game, listed) {
        (None, Some(listed)) => ("paused", listed),
        (game, _) => ("game", [game.unwrap_or(ALL_GAMES.to_owned())].into()),
    };
    named.iter().try_for_each(|game| games.check_id(game, &[ALL_GAMES])).map_err(|error| error.at(field))?;
    let now_paused = services.set_paused(caller.author(reason)?, named, paused).await?;
    ok(Pauses { paused: now_paused.into_iter().map(Into::into).collect() })
}
