//! Large settlements, bets that cannot be paid, and voided periods.

use futures_util::{StreamExt, stream};

use super::*;

const OPEN_STAKES: &str = "SELECT count(*) FROM stakes WHERE status = 'open'";
const FAIL_A_LATE_PIECE: &str = "CREATE TRIGGER fault BEFORE UPDATE ON stakes WHEN old.id = 1800 BEGIN SELECT RAISE(ROLLBACK, 'fault'); END";

/// 2,100 bets from a balance of 30,000: 700 of 10 on green, 11 on purple and 12 on red. Green's pay 12,600.
async fn a_crowded_period(casino: &Casino) -> Player {
    let player = casino.funded("DEMO", "30000").await;
    let bets = stream::iter([("green", 10), ("purple", 11), ("red", 12)].repeat(700));
    bets.for_each_concurrent(32, async |(color, amount)| {
        _ = bet(casino, &player, color, amount).await.data()
    })
    .await;
    player
}

async fn void(casino: &Casino, period_id: &str) -> Reply {
    casino
        .post(&format!("/api/admin/periods/{period_id}/void"), OPERATOR_KEY, json!({"reason": "a test"}))
        .await
}

#[tokio::test]
async fn a_period_of_under_1500_bets_completes_before_the_next_starts() {
    let casino = Casino::start().await;
    let player = casino.funded("DEMO", "30000").await;
    let bets = stream::iter(["green", "purple", "red"].into_iter().cycle().take(1499));
    bets.for_each_concurrent(32, async |color| _ = bet(&casino, &player, color, 10).await.data()).await;
    let mut feed = Socket::connect(&casino, "/ws/color").await;
    feed.json().await;
    next_period(&casino).await;
    for kind in ["BETTING_CLOSED", "PERIOD_COMPLETED", "PERIOD_STARTED"] {
        assert_eq!(feed.json().await["type"], kind);
    }
}

#[tokio::test]
async fn the_next_period_does_not_wait_for_a_settlement() {
    let casino = Casino::start().await;
    let player = a_crowded_period(&casino).await;
    let mut feed = Socket::connect(&casino, "/ws/color").await;
    feed.json().await;
    casino.sql(FAIL_A_LATE_PIECE);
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
    casino.sql(FAIL_A_LATE_PIECE);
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
    void(&casino, "20251018002").await.refused(409, "no open period");
    void(&casino, "20251018001").await.data();
    assert_eq!(feed.json().await["type"], "BETTING_CLOSED");
    let completed = feed.json().await["period"].take();
    assert_eq!(pick(&completed, &["status", "winningColor"]), json!(["completed", null]));
    assert_eq!(current(&casino).await, completed);
    assert_eq!(casino.balance(&player).await, "30000.00");
    assert_eq!(
        pick(&history(&casino, &player).await[0], &["status", "winAmount"]),
        json!(["refunded", null])
    );
    void(&casino, "20251018001").await.refused(409, "no open period");
    bet(&casino, &player, "red", 10).await.refused(400, "Betting is closed");
    assert_eq!(pick(&next_period(&casino).await, &["periodId", "canBet"]), json!(["20251018002", true]));
}

#[tokio::test]
async fn the_writer_refuses_an_admitted_bet_that_comes_after_the_closing_job() {
    let casino = Casino::start().await;
    let player = casino.guest().await;
    let mut shell = casino.database();
    shell.batch_execute("BEGIN IMMEDIATE").unwrap();
    let late = async {
        queued(&casino, 1).await;
        bet(&casino, &player, "red", 10).await.refused(400, "Betting is closed");
    };
    let release = async {
        queued(&casino, 2).await;
        shell.batch_execute("COMMIT").unwrap();
    };
    tokio::join!(void(&casino, "20251018001"), late, release).0.data();
    assert_eq!(casino.number("SELECT count(*) FROM stakes"), 0);
}

#[tokio::test]
async fn a_period_voided_by_a_restore_is_refunded_and_never_drawn() {
    let mut casino = Casino::start().await;
    let players = three_bets(&casino).await;
    casino.stop().await;
    casino.restore_in_place();
    casino.clock.advance(PERIOD);
    casino.resume().await;
    assert_eq!(balances(&casino, &players).await, ["10000.00"; 3]);
    assert_eq!(column(&results(&casino).await, "winningColor"), json!([null]));
}

#[tokio::test]
async fn staff_see_colours_totals_and_the_seed_only_once_a_period_completes() {
    let casino = Casino::start().await;
    three_bets(&casino).await;
    let seed = seed_of(&casino, &current(&casino).await);
    let timeline = async |path: &str| casino.get(&format!("/api/admin/timeline/{path}"), OPERATOR_KEY).await;
    for path in ["period/20251018001", "round/1"] {
        let open = timeline(path).await;
        assert!(
            [&*seed, "green", "purple"].iter().all(|secret| !open.text.contains(secret)),
            "{}",
            open.text
        );
        assert_eq!(open.data()["stakeCount"], 3);
    }

    next_period(&casino).await;
    assert_eq!(
        pick(&timeline("round/1").await.data()["stakes"][0], &["choice", "payout"]),
        json!(["green", "180.00"])
    );
    let completed = timeline("period/20251018001?after=1").await.data();
    assert_eq!(column(completed["stakes"].as_array().unwrap(), "choice"), json!(["purple", "red"]));
    assert_eq!(
        [&completed["seedCheck"]["verdict"], &completed["seedCheck"]["inputs"][0]["value"]],
        ["passed", &seed]
    );
    timeline("period/20251018009").await.refused(404, "no such period");
}

const FAIL_THE_WINNER: &str =
    "CREATE TRIGGER fault BEFORE UPDATE ON stakes WHEN old.id = 1 BEGIN SELECT RAISE(ABORT, 'a fault'); END";

#[tokio::test]
async fn a_bet_that_cannot_be_paid_holds_up_neither_the_others_nor_the_start() {
    let mut casino = Casino::start().await;
    let players = three_bets(&casino).await;
    casino.sql(FAIL_THE_WINNER);
    casino.stop().await;
    casino.clock.advance(PERIOD);
    casino.resume().await;
    assert_eq!((casino.number(OPEN_STAKES), results(&casino).await.len()), (1, 1));
    let listed = casino.get("/api/admin/payments", OPERATOR_KEY).await.data()["setAside"].take();
    assert_eq!(
        pick(&listed[0], &["stakeId", "game", "payout", "cause"]),
        json!([1, "color", "180.00", "a fault"])
    );
    assert!(casino.get("/metrics", OPERATOR_KEY).await.text.contains("croupier_stakes_set_aside 1"));
    assert!(casino.get("/api/admin/controls", OPERATOR_KEY).await.text.contains("set aside: 1"));

    assert_eq!(casino.get("/api/user/payments", &players[0].token).await.data()["total"], "180.00");

    casino.sql("DROP TRIGGER fault");
    eventually("it is paid", async || (balances(&casino, &players).await == AFTER_GREEN_WON).then_some(()))
        .await;
    assert_eq!(casino.get("/api/admin/payments", OPERATOR_KEY).await.data()["setAside"], json!([]));
}

#[tokio::test]
async fn staff_can_refund_a_bet_that_is_set_aside_and_no_other() {
    let casino = Casino::start().await;
    let players = three_bets(&casino).await;
    let refund =
        async || casino.post("/api/admin/stakes/1/refund", OPERATOR_KEY, json!({"reason": "stuck"})).await;
    refund().await.refused(404, "not set aside");
    casino.sql(&FAIL_THE_WINNER.replace("old.id = 1", "old.id = 1 AND new.status = 'settled'"));
    next_period(&casino).await;
    refund().await.data();
    refund().await.refused(404, "not set aside");
    assert_eq!(balances(&casino, &players).await, ["10000.00", "9800.00", "9700.00"]);
    assert_eq!(casino.changes("action=stake.refund").await[0]["subject"], "round:1");
}

#[tokio::test]
async fn a_payment_that_panics_is_set_aside_like_any_other() {
    let casino = Casino::start().await;
    three_bets(&casino).await;
    casino.sql("UPDATE accounts SET version = 9223372036854775807 WHERE player_id = 1");
    next_period(&casino).await;
    let listed = casino.get("/api/admin/payments", OPERATOR_KEY).await.data()["setAside"].take();
    assert_eq!((casino.number(OPEN_STAKES), &listed[0]["stakeId"]), (1, &json!(1)));
}
