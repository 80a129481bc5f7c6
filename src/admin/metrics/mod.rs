//! `/metrics`, in Prometheus's text format.

mod http;
mod scrape;

use std::sync::atomic::Ordering::Relaxed;

use actix_web::get;
use croupier_actors::Services;
use croupier_actors::reports::RunningTotals;
use croupier_ledger::WalletError;
use croupier_rules::time::Timestamp;

use super::actors::KindLoad;
use crate::access::{Staff, may};
use crate::backups::{self, Schedule};
use crate::transport::{ApiError, Routes, Shared, Text, Transport};

pub use http::{HttpStats, count_request};
pub use scrape::Scrape;

const MICROS: f64 = 1e6;

pub fn routes(config: &mut Routes) {
    config.service(metrics);
}

/// The server's figures, for Prometheus.
#[utoipa::path]
#[get("/metrics")]
async fn metrics(
    services: Shared<Services>,
    schedule: Shared<Schedule>,
    transport: Shared<Transport>,
    http: Shared<HttpStats>,
    totals: Shared<RunningTotals>,
    _: Staff<may::Review>,
) -> Result<Text, ApiError> {
    let mut scrape = Scrape::default();
    actors(&services, &mut scrape);
    wallet(&services, &mut scrape);
    backup(schedule.status(), services.clock.now(), &mut scrape);
    scrape.gauge("sockets", "Open sockets, of every game.", &vec![], transport.sockets.count() as f64);
    http.report(&mut scrape);
    // The figures above matter most when storage fails, so they go out without these.
    let is_readable = business(&services, &totals, &mut scrape).await.is_ok();
    scrape.gauge(
        "database_readable",
        "0 if this scrape could not read the database.",
        &vec![],
        is_readable.into(),
    );
    Ok(Text::new(
        "text/plain; version=0.0.4; charset=utf-8",
        scrape.into_text().map_err(|_| WalletError::Storage)?,
    ))
}

fn actors(services: &Services, scrape: &mut Scrape) {
    for load in KindLoad::of_each(services) {
        let (kind, counters) = (&vec![("kind", load.kind.to_owned())], &load.counters);
        scrape.gauge("actors", "Live actors.", kind, load.actors as f64);
        scrape.gauge("mailbox_depth", "Messages queued or being handled.", kind, load.queued as f64);
        scrape.gauge("mailbox_depth_max", "The deepest single mailbox.", kind, load.deepest as f64);
        scrape.gauge(
            "actor_busy_seconds_max",
            "The longest that an actor has been on its current message.",
            kind,
            load.longest_busy.as_secs_f64(),
        );
        scrape.counter("mailbox_messages", "Messages handled.", kind, counters.handled.load(Relaxed));
        scrape.counter(
            "mailbox_refusals",
            "Requests refused as busy.",
            kind,
            counters.refusals.load(Relaxed),
        );
        scrape.counter(
            "actor_restarts",
            "Actors rebuilt from storage.",
            kind,
            counters.restarts.load(Relaxed),
        );
        scrape.histogram("mailbox_wait_seconds", "Time in the queue.", kind, &counters.wait_micros, MICROS);
        scrape.histogram(
            "mailbox_handling_seconds",
            "Time to handle a message.",
            kind,
            &counters.handling_micros,
            MICROS,
        );
    }
}

fn wallet(services: &Services, scrape: &mut Scrape) {
    let (writer, none) = (services.wallet.stats(), &vec![]);
    scrape.gauge("wallet_queue", "Jobs waiting for their commit.", none, writer.queued.load(Relaxed) as f64);
    scrape.gauge("wallet_failing", "1 while the wallet cannot commit.", none, writer.is_failing().into());
    scrape.counter("wallet_commits", "Batches committed.", none, writer.commits.load(Relaxed));
    scrape.counter(
        "wallet_failed_commits",
        "Batches that failed.",
        none,
        writer.failed_commits.load(Relaxed),
    );
    scrape.histogram("wallet_batch_jobs", "Jobs in a batch.", none, &writer.batch_size, 1.0);
    scrape.histogram(
        "wallet_commit_seconds",
        "Time to run and sync a batch.",
        none,
        &writer.commit_micros,
        MICROS,
    );
}

fn backup(status: backups::Status, now: Timestamp, scrape: &mut Scrape) {
    let none = &vec![];
    let interval = status.interval.as_secs_f64();
    scrape.gauge(
        "backup_interval_seconds",
        "From one scheduled backup to the next; 0 if they are off.",
        none,
        interval,
    );
    scrape.gauge(
        "backup_failing",
        "1 if the last scheduled backup failed.",
        none,
        status.failure.is_some().into(),
    );
    let age = status.latest.map_or(f64::NAN, |latest| latest.until(now).as_secs_f64());
    scrape.gauge("backup_age_seconds", "Since the latest scheduled backup; NaN if there is none.", none, age);
}

async fn business(
    services: &Services,
    totals: &RunningTotals,
    scrape: &mut Scrape,
) -> Result<(), WalletError> {
    let paused = services.paused_games().await?;
    for game in services.games.ids() {
        let labels = vec![("game", game.to_owned())];
        scrape.gauge(
            "game_paused",
            "1 while a game takes no new stakes.",
            &labels,
            paused.contains(&game).into(),
        );
    }
    let backlog = services.readers.payment_backlog(services.clock.now()).await?;
    let set_aside = services.readers.count_set_aside().await?;
    for (name, help, count) in [
        ("stakes_set_aside", "Stakes that could not be closed.", set_aside),
        ("payments_queued", "Payments that the operator's wallet has not accepted yet.", backlog.queued),
        ("payments_stuck", "Payments that have been queued for five minutes or more.", backlog.stuck),
        ("payments_held", "Payments that a restore made, and that wait for staff.", backlog.held),
    ] {
        scrape.gauge(name, help, &Vec::new(), count as f64);
    }
    for ((game, currency), takings) in totals.read(services).await? {
        let labels = vec![("game", game), ("currency", currency.to_string())];
        for (name, help, total) in [
            ("rounds", "Rounds ended.", takings.rounds),
            ("stakes_minor_units", "Stakes of ended rounds.", takings.stakes),
            ("wins_minor_units", "Wins paid.", takings.wins),
            ("refunds_minor_units", "Stakes refunded.", takings.refunds),
            ("bonus_wins_minor_units", "Wins of free bets.", takings.bonus_wins),
        ] {
            scrape.counter(name, help, &labels, total.try_into().unwrap_or(u64::MAX));
        }
    }
    Ok(())
}
