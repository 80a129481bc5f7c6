use std::process::Command;

use super::*;

#[tokio::test]
async fn the_clocks_reading_decides_a_bet_even_when_timer_and_commit_are_late() {
    let casino = Casino::start().await;
    let (early, late) = (casino.guest().await, casino.guest().await);
    let mut shell = casino.database();
    shell.batch_execute("BEGIN IMMEDIATE").unwrap();
    casino.clock.set_reading(at("2025-10-18T00:02:29.999Z"));
    let at_the_lock = async {
        queued(&casino, 1).await;
        casino.clock.set_reading(at("2025-10-18T00:02:30Z"));
        shell.batch_execute("COMMIT").unwrap();
        bet(&casino, &late, "red", 10).await
    };
    let (taken, refused) = tokio::join!(bet(&casino, &early, "red", 10), at_the_lock);
    assert_eq!(taken.data()["createdAt"], "2025-10-18T00:02:29.999Z");
    refused.refused(400, "Betting is closed");
    let fields = ["status", "canBet", "bettingTimeRemaining", "timeRemaining"];
    assert_eq!(pick(&current(&casino).await, &fields), json!(["betting_closed", false, 0, 30]));
    next_period(&casino).await;
    assert_eq!(history(&casino, &early).await[0]["status"], "lost");
    assert_eq!(balances(&casino, &[early, late]).await, ["9990.00", "10000.00"]);
}

#[tokio::test]
async fn an_early_timer_and_a_clock_that_steps_back_settle_once() {
    let casino = Casino::start().await;
    let players = three_bets(&casino).await;
    casino.clock.set_reading(at("2025-10-18T00:02:59.995Z"));
    casino.clock.fire_timers_up_to(at("2025-10-18T00:03:00Z"));
    let fields = ["periodId", "status", "timeRemaining"];
    assert_eq!(pick(&current(&casino).await, &fields), json!(["20251018001", "betting_closed", 1]));
    assert!(results(&casino).await.is_empty());
    for time in ["00:03:00", "00:02:58", "00:03:00"] {
        casino.clock.set(at(&format!("2025-10-18T{time}Z")));
        assert_eq!(pick(&current(&casino).await, &fields), json!(["20251018002", "active", 180]));
        assert!(casino.services().registry.restart("color_clock", "main"));
    }
    assert_eq!(column(&results(&casino).await, "periodId"), json!(["20251018001"]));
    assert_eq!(balances(&casino, &players).await, AFTER_GREEN_WON);
}

#[tokio::test]
async fn a_period_that_a_wrong_clock_opened_takes_no_stakes_until_its_time() {
    let casino = Casino::start().await;
    let player = casino.guest().await;
    casino.clock.set(at("2026-10-18T00:00:00Z"));
    assert_eq!(current(&casino).await["periodId"], "20261018001");
    casino.clock.set(at("2025-10-18T00:01:00Z"));
    bet(&casino, &player, "red", 10).await.refused(400, "Betting is closed");
    assert_eq!(current(&casino).await["canBet"], false);
}

#[tokio::test]
async fn a_day_of_late_timers_stays_on_the_grid() {
    let casino = Casino::start().await;
    let mut feed = Socket::connect(&casino, "/ws/color").await;
    for number in 1..=480 {
        let start = at("2025-10-18T00:00:00Z") + PERIOD * (number - 1);
        let period = until(&mut feed, "PERIOD_STARTED").await["period"].take();
        assert_eq!(period["periodId"], format!("20251018{number:03}"));
        assert_eq!(at(period["startTime"].as_str().unwrap()), start);
        casino.clock.set(start + PERIOD + Duration::from_millis(300));
        assert_eq!(until(&mut feed, "PERIOD_COMPLETED").await["period"]["periodId"], period["periodId"]);
    }
    assert_eq!(current(&casino).await["periodId"], "20251019001");
    assert_eq!(results(&casino).await.len(), 480);
}

#[tokio::test]
async fn the_year_turns_at_the_configured_offset() {
    for (offset, last_second) in [("+00:00", "2025-12-31T23:59:59Z"), ("+05:30", "2025-12-31T18:29:59Z")] {
        let mut casino = Casino::stopped(&format!("color.utc_offset = '{offset}'"));
        casino.clock.set(at(last_second));
        casino.resume().await;
        let fields = ["periodId", "status", "timeRemaining", "bettingTimeRemaining"];
        assert_eq!(pick(&current(&casino).await, &fields), json!(["20251231480", "betting_closed", 1, 0]));
        assert_eq!(pick(&next_period(&casino).await, &fields), json!(["20260101001", "active", 180, 150]));
    }
}

/// A time zone belongs to a process, so this runs the test above in another.
#[test]
fn the_machines_time_zone_does_not_move_the_grid() {
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args(["--exact", "color::clock::the_year_turns_at_the_configured_offset"]).env("TZ", "Asia/Kolkata");
    let report = String::from_utf8(test.output().unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
}

#[tokio::test]
async fn a_restart_resumes_an_open_period_and_invents_none() {
    let mut casino = Casino::start().await;
    let players = three_bets(&casino).await;
    let before = current(&casino).await;
    casino.restart().await;
    assert_eq!(current(&casino).await, before);
    casino.stop().await;
    casino.clock.advance(PERIOD * 3);
    casino.resume().await;
    assert_eq!(balances(&casino, &players).await, AFTER_GREEN_WON);
    assert_eq!(column(&results(&casino).await, "periodId"), json!(["20251018001"]));
    assert_eq!(pick(&current(&casino).await, &["id", "periodId"]), json!([2, "20251018004"]));
}

#[tokio::test]
async fn a_failed_turnover_takes_no_bet_and_is_tried_again() {
    let casino = Casino::start().await;
    let players = three_bets(&casino).await;
    casino.sql(
        "CREATE TRIGGER fault BEFORE UPDATE ON color_periods BEGIN SELECT RAISE(ROLLBACK, 'fault'); END",
    );
    let mut feed = Socket::connect(&casino, "/ws/color").await;
    feed.json().await;
    let stuck = next_period(&casino).await;
    assert_eq!(
        pick(&stuck, &["periodId", "status", "timeRemaining"]),
        json!(["20251018001", "betting_closed", 0])
    );
    bet(&casino, &players[0], "red", 10).await.refused(400, "Betting is closed");
    casino.sql("DROP TRIGGER fault");
    assert_eq!(until(&mut feed, "PERIOD_STARTED").await["period"]["periodId"], "20251018002");
    eventually("it is paid", async || results(&casino).await.pop()).await;
    assert_eq!(balances(&casino, &players).await, AFTER_GREEN_WON);
}
