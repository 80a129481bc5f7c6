//! Large settlements, voided periods, and what the console builds on.

use croupier_actors::color::{self, BetRequest, BetStatus, SettingsError};
use croupier_actors::players::PlayerId;
use croupier_actors::wallet::{AccountKey, Pending, StakeId, WalletError};
use croupier_rules::color::{Color, SettingsChange};
use croupier_rules::money::{Currency, Money};
use futures_util::future::join_all;

use super::*;

const OPEN_STAKES: &str = "SELECT count(*) FROM stakes WHERE status = 'open'";
const FAIL_THE_SECOND_PIECE: &str =
    "CREATE TRIGGER fault BEFORE UPDATE ON stakes WHEN old.id = 1800 BEGIN SELECT RAISE(ABORT, 'fault'); END";

/// 2,100 bets from a balance of 30,000: 700 of 10 on green, 11 on purple and 12 on red. Green's pay 12,600.
async fn a_crowded_period(casino: &Casino) -> Player {
    let player = casino.funded("DEMO", "30000").await;
    let id = casino.get("/api/user/profile", &player.token).await.data()["id"].as_i64().unwrap();
    let account = AccountKey { player: PlayerId(id), currency: Currency::DEMO };
    let bets = (0..2100).map(|number| {
        let (color, amount) = (Color::ALL[number % 3], Money(1000 + 100 * (number % 3) as i64));
        casino.color().bet(BetRequest {
            account,
            session: None,
            color,
            amount,
            period_id: None,
            idempotency_key: None,
        })
    });
    assert!(join_all(bets).await.iter().all(Result::is_ok));
    player
}

fn void(casino: &Casino, period_id: &'static str) -> Pending<()> {
    let game = casino.color().clone();
    casino.services().wallet.request(move |tx| game.void_period(tx, period_id))
}

#[tokio::test]
async fn the_next_period_does_not_wait_for_a_settlement() {
    let casino = Casino::start().await;
    let player = a_crowded_period(&casino).await;
    let mut feed = Socket::connect(&casino, "/ws/color").await;
    feed.json().await;
    casino.sql(FAIL_THE_SECOND_PIECE);
    assert_eq!(next_period(&casino).await["periodId"], "20251018002");
    assert_eq!(casino.number(OPEN_STAKES), 600);
    assert!(results(&casino).await.is_empty());
    let summary = json!({"periodId": "20251018001", "winningColor": null, "status": "betting_closed", "completedAt": null});
    assert_eq!(history(&casino, &player).await[0]["gamePeriod"], summary);
    crate::support::audit(casino.folder()).unwrap();
    bet(&casino, &player, "red", 100).await.data();
    next_period(&casino).await;

    casino.sql("DROP TRIGGER fault");
    for period_id in ["20251018001", "20251018002"] {
        assert_eq!(until(&mut feed, "PERIOD_COMPLETED").await["period"]["periodId"], period_id);
    }
    assert_eq!((casino.number(OPEN_STAKES), &*casino.balance(&player).await), (0, "19400.00"));
}

#[tokio::test]
async fn a_half_paid_period_is_finished_before_the_server_is_ready() {
    let mut casino = Casino::start().await;
    let player = a_crowded_period(&casino).await;
    casino.sql(FAIL_THE_SECOND_PIECE);
    next_period(&casino).await;
    casino.stop().await;
    assert_eq!(casino.number(OPEN_STAKES), 600);
    casino.sql("DROP TRIGGER fault");
    casino.resume().await;
    assert_eq!((casino.number(OPEN_STAKES), &*casino.balance(&player).await), (0, "19500.00"));
    assert_eq!(results(&casino).await[0]["totalRedBets"], 8400);
    assert_eq!(rows(casino.get("/api/game/bet/history?limit=501", &player.token).await).len(), 500);
}

#[tokio::test]
async fn a_voided_period_is_refunded_and_the_next_opens_on_time() {
    let casino = Casino::start().await;
    let player = a_crowded_period(&casino).await;
    let mut feed = Socket::connect(&casino, "/ws/color").await;
    feed.json().await;
    assert_eq!(void(&casino, "20251018002").await, Err(WalletError::Stale));
    void(&casino, "20251018001").await.unwrap();
    assert_eq!(feed.json().await["type"], "BETTING_CLOSED");
    let completed = feed.json().await["period"].take();
    assert_eq!(pick(&completed, &["status", "winningColor"]), json!(["completed", null]));
    assert_eq!(current(&casino).await, completed);
    assert_eq!(casino.balance(&player).await, "30000.00");
    assert_eq!(
        pick(&history(&casino, &player).await[0], &["status", "winAmount"]),
        json!(["refunded", null])
    );
    assert_eq!(void(&casino, "20251018001").await, Err(WalletError::Stale));
    bet(&casino, &player, "red", 10).await.refused(400, "Betting is closed");
    assert_eq!(pick(&next_period(&casino).await, &["periodId", "canBet"]), json!(["20251018002", true]));
}

#[tokio::test]
async fn the_writer_refuses_an_admitted_bet_that_comes_after_the_closing_job() {
    let casino = Casino::start().await;
    let player = casino.guest().await;
    let mut shell = casino.database();
    shell.batch_execute("BEGIN IMMEDIATE").unwrap();
    let closing = void(&casino, "20251018001");
    let release = async {
        queued(&casino, 2).await;
        shell.batch_execute("COMMIT").unwrap();
    };
    tokio::join!(bet(&casino, &player, "red", 10), release).0.refused(400, "Betting is closed");
    closing.await.unwrap();
    assert_eq!(casino.number("SELECT count(*) FROM stakes"), 0);
}

#[tokio::test]
async fn a_period_voided_without_the_clock_is_refunded_and_never_drawn() {
    let mut casino = Casino::start().await;
    let players = three_bets(&casino).await;
    let wallet = &casino.services().wallet;
    assert_eq!(wallet.submit(color::void_open_period).await, Ok(Some("20251018001".into())));
    assert_eq!(wallet.submit(color::void_open_period).await, Ok(None));
    casino.stop().await;
    casino.clock.advance(PERIOD);
    casino.resume().await;
    assert_eq!(balances(&casino, &players).await, ["10000.00"; 3]);
    assert_eq!(column(&results(&casino).await, "winningColor"), json!([null]));
}

#[tokio::test]
async fn a_settings_change_shares_its_callers_commit() {
    let casino = Casino::start().await;
    let change = async |multiplier: &str, rest_of_the_job: Result<(), WalletError>| {
        let game = casino.color().clone();
        let change = SettingsChange { multiplier: Some(multiplier.into()), ..SettingsChange::default() };
        let job = casino.services().wallet.request(move |tx| {
            let changed = game.change_settings(tx, &change)?;
            rest_of_the_job?;
            Ok::<_, SettingsError>(changed)
        });
        job.await
    };
    change("3", Err(WalletError::Storage)).await.unwrap_err();
    let changed = change("2.5", Ok(())).await.unwrap();
    let multipliers =
        [changed.before, changed.after].map(|game| game.settings.multiplier.decimal().to_string());
    assert_eq!(multipliers, ["1.8", "2.5"]);
}

#[tokio::test]
async fn staff_see_colours_totals_and_the_seed_only_once_a_period_completes() {
    let casino = Casino::start().await;
    three_bets(&casino).await;
    let (game, seed) = (casino.color(), seed_of(&casino, &current(&casino).await));
    let period =
        async |after, limit| game.period_record("20251018001".into(), after, limit).await.unwrap().unwrap();
    let open = period(None, 2).await;
    assert_eq!((open.bet_count, open.bets.len(), &open.period.outcome), (3, 2, &None));
    assert!(open.bets.iter().all(|bet| bet.color.is_none() && bet.status == BetStatus::Pending));
    assert_eq!(open.period.seed_check(), None);
    let stake = open.bets[0].id;
    assert_eq!(game.bet_record(stake).await.unwrap().unwrap().color, None);

    next_period(&casino).await;
    let won = game.bet_record(stake).await.unwrap().unwrap();
    assert_eq!((won.color, won.status), (Some(Color::Green), BetStatus::Won(Money(18_000))));
    let completed = period(Some(stake), 10).await;
    let colors: Vec<_> = completed.bets.iter().filter_map(|bet| bet.color).collect();
    assert_eq!(colors, [Color::Purple, Color::Red]);
    assert_eq!(completed.period.outcome.as_ref().unwrap().server_seed.reveal(), seed);
    assert_eq!(completed.period.seed_check(), Some(true));
    assert!(game.bet_record(StakeId(99)).await.unwrap().is_none());
    assert!(game.period_record("20251018009".into(), None, 1).await.unwrap().is_none());
}
