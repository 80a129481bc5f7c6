//! Pausing games, and what an operator should know about how they are set up.

use std::collections::BTreeSet;
use std::time::Duration;

use actix_web::web::{Data, Query};
use actix_web::{get, post};
use croupier_actors::controls::GAMES;
use croupier_actors::runtime::Lapse;
use croupier_actors::wallet::WalletError;
use croupier_actors::wallet::callbacks::Backlog;
use croupier_rules::color::DrawMode;
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::recovery::{BackupView, RestoreView};
use super::{Fact, reports};
use crate::app::App;
use crate::backups::Schedule;
use crate::openapi::Routes;
use crate::settings::{Settings, UtcOffset};
use crate::web::{ApiError, ApiResult, OptionalBody, Staff, may, ok};

const ALL: &str = "all";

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
    /// The date at `reportOffset`, where a report's day begins.
    today: String,
    report_offset: String,
    /// What only the settings file changes, at a restart. No secret is among them.
    file_settings: Vec<Fact>,
}

/// The paused games, the warnings, and the values of the settings file.
#[utoipa::path]
#[get("/api/admin/controls")]
async fn read(app: Data<App>, schedule: Data<Schedule>, _: Staff<may::View>) -> ApiResult<Controls> {
    let paused = app.services.paused_games().await?.into_iter().map(Into::into).collect();
    let (backup, restore) =
        (BackupView::new(schedule.status(), app.services.clock.now()), RestoreView::read(&app).await?);
    let first = restore.as_ref().map(|_| RestoreView::WARNING.to_owned()).into_iter().chain(backup.warning());
    ok(Controls {
        paused,
        warnings: first.chain(warnings(&app).await?).collect(),
        backup,
        restore,
        today: reports::day_name(reports::today(&app)),
        report_offset: offset(app.settings.reports.utc_offset),
        file_settings: file_settings(&app.settings),
    })
}

async fn warnings(app: &App) -> Result<Vec<String>, WalletError> {
    let (color, mut warnings) = (app.color.settings().await?, Vec::new());
    let currency = color.denomination.currency;
    if currency != Currency::DEMO && color.settings.draw_mode == DrawMode::LowestTotal {
        warnings.push(format!(
            "Colour prediction takes real money ({currency}) under the lowest-total rule. The colour with the least \
             money on it wins, so the stakes decide the result and a player alone at the table always loses. Gaming \
             standards forbid such a rule. Switch the draw to random under Controls."
        ));
    }
    // The settings are those of the next period. Storage is asked, since the clock's mailbox may be stuck.
    if warnings.is_empty()
        && let Some(period) = app.color.latest_period().await?
        && period.denomination.currency != Currency::DEMO
        && period.draw_mode == DrawMode::LowestTotal
    {
        warnings.push(
            "Colour prediction takes real money under the lowest-total rule until this period ends.".into(),
        );
    }
    if color.limits().is_none() {
        warnings.push(format!(
            "Colour prediction takes no bets until its limits are saved in {currency}, under Controls."
        ));
    }
    warnings.extend(clock_warning(app));
    if let Some(period) = app.color.set_back_from().await? {
        warnings.push(format!(
            "Colour period {period} was opened by a clock that has since been set back. Any bets still open in it \
             were refunded, and the game goes on at the new time."
        ));
    }
    let Backlog { stuck, held, .. } = app.services.payment_backlog().await?;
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
fn clock_warning(app: &App) -> Option<String> {
    let clock = &app.services.clock;
    let lapse = clock.lapses().newest_first().into_iter().find(Lapse::is_long)?;
    (lapse.to.until(clock.now()) < Duration::from_secs(86_400)).then(|| {
        format!("{lapse}. That time was not counted against any player. Check the machine and its clock.")
    })
}

fn offset(UtcOffset { seconds }: UtcOffset) -> String {
    format!(
        "{}{:02}:{:02}",
        if seconds < 0 { '-' } else { '+' },
        seconds.abs() / 3600,
        seconds.abs() / 60 % 60
    )
}

fn file_settings(settings: &Settings) -> Vec<Fact> {
    let callback = settings.wallet.callback_url.as_ref().map(|url| url.0.origin().ascii_serialization());
    vec![
        Fact::new("demo.enabled", settings.demo.enabled),
        Fact::new("accounts.registration", settings.accounts.registration),
        Fact::new("mines.abandon_hours", settings.mines.abandon_hours),
        Fact::new("color.currency", settings.color.currency),
        Fact::new("color.utc_offset", offset(settings.color.utc_offset)),
        Fact::new("monopoly.turn_seconds", settings.monopoly.turn_seconds),
        Fact::new("monopoly.grace_seconds", settings.monopoly.grace_seconds),
        Fact::new("monopoly.max_turns", settings.monopoly.max_turns),
        Fact::new("monopoly.rake_percent", settings.monopoly.rake_percent.decimal()),
        Fact::new("reports.utc_offset", offset(settings.reports.utc_offset)),
        Fact::new("staff.idle_minutes", settings.staff.idle_minutes),
        Fact::new("limits.rate_limiting", settings.limits.rate_limiting),
        // Its path and query may hold a secret.
        Fact::new("wallet.callback_url", callback.map_or("unset".into(), |origin| format!("{origin}/…"))),
    ]
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PauseRequest {
    /// `mines`, `color` or `monopoly`. All of them unless told.
    game: Option<String>,
    /// The games to act on, as a reply lists them. `game` goes before it.
    paused: Option<BTreeSet<String>>,
    reason: Option<String>,
}

/// `?game=mines` must not pass for a request about every game.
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
    app: Data<App>,
    caller: Staff<may::Configure>,
    _: Query<NoQuery>,
    body: OptionalBody<PauseRequest>,
) -> ApiResult<Pauses> {
    set_paused(&app, &caller, body, true).await
}

/// Take stakes again, in one game or in all.
#[utoipa::path(request_body = Option<PauseRequest>)]
#[post("/api/admin/resume")]
async fn resume(
    app: Data<App>,
    caller: Staff<may::Configure>,
    _: Query<NoQuery>,
    body: OptionalBody<PauseRequest>,
) -> ApiResult<Pauses> {
    set_paused(&app, &caller, body, false).await
}

async fn set_paused(
    app: &App,
    caller: &Staff<may::Configure>,
    body: OptionalBody<PauseRequest>,
    paused: bool,
) -> ApiResult<Pauses> {
    let PauseRequest { game, paused: listed, reason } = body.0;
    let (field, games) = match (game, listed) {
        (None, Some(listed)) => ("paused", listed),
        (game, _) => ("game", [game.unwrap_or(ALL.to_owned())].into()),
    };
    if games.iter().any(|game| game != ALL && !GAMES.contains(&game.as_str())) {
        return Err(ApiError::bad_request("Invalid game: use mines, color, monopoly or all").at(field));
    }
    let (author, color) = (caller.author(reason)?, app.color.clone());
    let changed = app.services.wallet.submit(move |tx| {
        color.reload_after_commit(tx);
        let mut each = games.iter().map(|game| Some(game.as_str()).filter(|&game| game != ALL));
        each.try_fold(None, |_, game| author.set_paused(tx, game, paused).map(Some))
    });
    let now_paused = match changed.await? {
        Some(games) => games,
        None => app.services.paused_games().await?,
    };
    ok(Pauses { paused: now_paused.into_iter().map(Into::into).collect() })
}
