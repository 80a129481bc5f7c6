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
async fn betting_resumes_once_a_clock_that_was_a_year_ahead_is_right() {
    for across_a_restart in [false, true] {
        let mut casino = Casino::start().await;
        casino.clock.jump(at("2026-10-18T00:00:00Z"));
        assert_eq!(current(&casino).await["periodId"], "20261018001");
        let players = three_bets(&casino).await;
        if across_a_restart {
            casino.stop().await;
            casino.clock.set(at("2025-10-18T00:03:10Z"));
            casino.resume().await;
        } else {
            let mut feed = Socket::connect(&casino, "/ws/color").await;
            feed.json().await;
            casino.clock.jump(at("2025-10-18T00:03:10Z"));
            assert_eq!(until(&mut feed, "PERIOD_STARTED").await["period"]["periodId"], "20251018002");
        }
        assert_eq!(balances(&casino, &players).await, ["10000.00"; 3]);
        assert_eq!(history(&casino, &players[0]).await[0]["status"], "refunded");
        assert_eq!(bet(&casino, &players[0], "red", 10).await.data()["periodId"], "20251018002");
        let warnings = casino.get("/api/admin/controls", OPERATOR_KEY).await.data()["warnings"].to_string();
        assert!(
            warnings.contains("20261018001 was opened by a clock that has since been set back"),
            "{warnings}"
        );
        assert!(across_a_restart || warnings.contains("The clock jumped 365 days back"), "{warnings}");

        casino.clock.set(at("2026-10-18T00:00:00Z"));
        assert_eq!(pick(&current(&casino).await, &["periodId", "canBet"]), json!(["20261018481", true]));
        assert_eq!(next_period(&casino).await["periodId"], "20261018002");
        assert!(!casino.get("/api/admin/controls", OPERATOR_KEY).await.text.contains("set back"));
    }
}

#[tokio::test]
async fn slots_that_a_fast_clock_has_used_are_played_again_under_new_ids() {
    let casino = Casino::start().await;
    for expected in [["001", "002", "003"], ["481", "482", "483"], ["961", "962", "963"]] {
        casino.clock.jump(at("2025-10-18T00:00:00Z"));
        for (index, number) in expected.into_iter().enumerate() {
            let period = if index == 0 { current(&casino).await } else { next_period(&casino).await };
            assert_eq!(pick(&period, &["periodId", "canBet"]), json!([format!("20251018{number}"), true]));
        }
    }
    assert_eq!(next_period(&casino).await["periodId"], "20251018004");
}

async fn restore_at(casino: &mut Casino, time: &str) {
    casino.stop().await;
    casino.clock.set_reading(at(time));
    casino.restore_in_place();
    casino.resume().await;
    casino.post("/api/admin/resume", OPERATOR_KEY, "").await.data();
}

#[tokio::test]
async fn after_a_restore_the_slot_in_progress_goes_by_without_a_period() {
    let mut casino = Casino::start().await;
    restore_at(&mut casino, "2025-10-18T00:10:00Z").await;
    let player = casino.guest().await;
    let fields = ["periodId", "status", "canBet", "nextStartTime"];
    let waiting = json!(["20251018001", "completed", false, "2025-10-18T00:12:00.000Z"]);
    assert_eq!(pick(&current(&casino).await, &fields), waiting);
    bet(&casino, &player, "red", 10).await.refused(400, "Betting is closed");
    let mut feed = Socket::connect(&casino, "/ws/color").await;
    assert_eq!(pick(&feed.json().await["period"], &fields), waiting);
    casino.clock.set(at("2025-10-18T00:12:00Z"));
    assert_eq!(until(&mut feed, "PERIOD_STARTED").await["period"]["periodId"], "20251018005");
    bet(&casino, &player, "red", 10).await.data();

    // The lost server had 002 too, though this database never did.
    casino.clock.jump(at("2025-10-18T00:03:00Z"));
    assert_eq!(current(&casino).await["periodId"], "20251018482");
}

#[tokio::test]
async fn a_restore_by_a_wrong_clock_holds_up_no_period() {
    let mut casino = Casino::start().await;
    restore_at(&mut casino, "2026-10-18T00:00:00Z").await;
    casino.clock.jump(at("2025-10-18T00:03:00Z"));
    assert_eq!(pick(&current(&casino).await, &["periodId", "canBet"]), json!(["20251018482", true]));
    assert_eq!(next_period(&casino).await["periodId"], "20251018003");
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
