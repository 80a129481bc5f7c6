//! `/metrics`, in Prometheus's text format.

mod disks;
mod http;
mod scrape;

use std::sync::atomic::Ordering::Relaxed;

use actix_web::body::BoxBody;
use actix_web::{HttpRequest, HttpResponse, Responder, get};
use croupier_actors::Services;
use croupier_actors::reports::RunningTotals;
use croupier_ledger::WalletError;
use croupier_rules::time::Timestamp;
use utoipa::IntoResponses;

use super::actors::KindLoad;
use crate::access::{Staff, may};
use crate::backups::{self, Schedule};
use crate::callbacks::{CallStats, Platform};
use crate::transport::{ApiError, Shared, Transport};

pub use http::{HttpStats, count_request};
use scrape::{Families, Scrape};

#[derive(IntoResponses)]
#[response(status = 200, description = "Done", content_type = "text/plain")]
struct PrometheusText(String);

impl Responder for PrometheusText {
    type Body = BoxBody;

    fn respond_to(self, _: &HttpRequest) -> HttpResponse {
        HttpResponse::Ok().content_type("text/plain; version=0.0.4; charset=utf-8").body(self.0)
    }
}

/// The server's figures, for Prometheus.
#[utoipa::path]
#[get("/metrics")]
pub async fn metrics(
    services: Shared<Services>,
    schedule: Shared<Schedule>,
    transport: Shared<Transport>,
    http: Shared<HttpStats>,
    platform: Shared<Platform>,
    totals: Shared<RunningTotals>,
    _: Staff<may::Review>,
) -> Result<PrometheusText, ApiError> {
    let mut families = Families::default();
    let mut scrape = families.scrape();
    let mut of_version = scrape.labelled("version", env!("CARGO_PKG_VERSION"));
    of_version.gauge("build_info", "Always 1; its label is the server's version.", 1.0);
    actors(&services, &mut scrape);
    wallet(&services, &mut scrape);
    if let Some(callbacks) = &platform.wallet {
        wallet_calls(&callbacks.stats, &mut scrape);
    }
    let (data, backups) = schedule.folders();
    disks::report(&data, &backups, &mut scrape);
    backup(schedule.status(), services.clock.now(), &mut scrape);
    scrape.gauge("sockets", "Open sockets, of every game.", transport.open_sockets() as f64);
    http.report(&mut scrape);
    // The figures above matter most when storage fails, so they go out without these.
    let is_readable = business(&services, &totals, &mut scrape).await.is_ok();
    scrape.gauge("database_readable", "0 if this scrape could not read the database.", is_readable.into());
    Ok(PrometheusText(families.into_text().map_err(|_| WalletError::Storage)?))
}

fn actors(services: &Services, scrape: &mut Scrape) {
    for load in KindLoad::of_each(services) {
        let (mut scrape, counters) = (scrape.labelled("kind", load.kind), &load.counters);
        scrape.gauge("actors", "Live actors.", load.actors as f64);
        scrape.gauge("mailbox_depth", "Messages queued or being handled.", load.queued as f64);
        scrape.gauge("mailbox_depth_max", "The deepest single mailbox.", load.deepest as f64);
        scrape.gauge(
            "actor_busy_seconds_max",
            "The longest that an actor has been on its current message.",
            load.longest_busy.as_secs_f64(),
        );
        scrape.counter("mailbox_messages", "Messages handled.", counters.handled.load(Relaxed));
        scrape.counter("mailbox_refusals", "Requests refused as busy.", counters.refusals.load(Relaxed));
        scrape.counter("actor_restarts", "Actors rebuilt from storage.", counters.restarts.load(Relaxed));
        scrape.seconds("mailbox_wait_seconds", "Time in the queue.", &counters.wait_micros);
        scrape.seconds("mailbox_handling_seconds", "Time to handle a message.", &counters.handling_micros);
    }
}

fn wallet(services: &Services, scrape: &mut Scrape) {
    let writer = services.wallet.stats();
    scrape.gauge("wallet_queue", "Jobs waiting for their commit.", writer.queued.load(Relaxed) as f64);
    scrape.gauge("wallet_failing", "1 while the wallet cannot commit.", writer.is_failing().into());
    scrape.counter("wallet_commits", "Batches committed.", writer.commits.load(Relaxed));
    scrape.counter("wallet_failed_commits", "Batches that failed.", writer.failed_commits.load(Relaxed));
    scrape.histogram("wallet_batch_jobs", "Jobs in a batch.", &writer.batch_size, 1.0);
    scrape.seconds("wallet_commit_seconds", "Time to run and sync a batch.", &writer.commit_micros);
}

fn wallet_calls(stats: &CallStats, scrape: &mut Scrape) {
    for (&action, calls) in &stats.actions {
        let mut scrape = scrape.labelled("action", action);
        let help = "Time until the operator's wallet answered, or the call was given up.";
        scrape.seconds("wallet_call_seconds", help, &calls.micros);
        for (outcome, count) in calls.outcomes() {
            let mut scrape = scrape.labelled("outcome", outcome);
            scrape.counter("wallet_calls", "Calls to the operator's wallet.", count);
        }
    }
}

fn backup(status: backups::Status, now: Timestamp, scrape: &mut Scrape) {
    let help = "From one scheduled backup to the next; 0 if they are off.";
    scrape.gauge("backup_interval_seconds", help, status.interval.as_secs_f64());
    scrape.gauge("backup_failing", "1 if the last scheduled backup failed.", status.failure.is_some().into());
    let age = status.latest.map_or(f64::NAN, |latest| latest.until(now).as_secs_f64());
    scrape.gauge("backup_age_seconds", "Since the latest scheduled backup; NaN if there is none.", age);
}

async fn business(
    services: &Services,
    totals: &RunningTotals,
    scrape: &mut Scrape<'_>,
) -> Result<(), WalletError> {
    let paused = services.paused_games().await?;
    for game in services.games.ids() {
        let mut scrape = scrape.labelled("game", game);
        scrape.gauge("game_paused", "1 while a game takes no new stakes.", paused.contains(&game).into());
    }
    let backlog = services.readers.payment_backlog(services.clock.now()).await?;
    let set_aside = services.readers.count_set_aside().await?;
    for (name, help, count) in [
        ("stakes_set_aside", "Stakes that could not be closed.", set_aside),
        ("payments_queued", "Payments that the operator's wallet has not accepted yet.", backlog.queued),
        ("payments_stuck", "Payments that have been queued for five minutes or more.", backlog.stuck),
        ("payments_held", "Payments that a restore made, and that wait for staff.", backlog.held),
    ] {
        scrape.gauge(name, help, count as f64);
    }
    for ((game, currency), takings) in totals.read(services).await? {
        let mut of_game = scrape.labelled("game", game);
        let mut scrape = of_game.labelled("currency", currency);
        for (name, help, total) in [
            ("rounds", "Rounds ended.", takings.rounds),
            ("stakes_minor_units", "Stakes of ended rounds.", takings.stakes),
            ("wins_minor_units", "Wins paid.", takings.wins),
            ("refunds_minor_units", "Stakes refunded.", takings.refunds),
            ("bonus_wins_minor_units", "Wins of free bets.", takings.bonus_wins),
        ] {
            scrape.counter(name, help, total.try_into().unwrap_or(u64::MAX));
        }
    }
    Ok(())
}
