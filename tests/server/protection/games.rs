//! Limits as the games meet them.

use super::*;

#[tokio::test]
async fn one_limit_covers_the_three_games_to_the_cent() {
    let (mut casino, player) = start().await;
    // All of this comes before the limit: a loss, and an open stake in each of the other games.
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    lose(&casino, &mut mines, "20").await;
    casino.clock.advance(Duration::from_secs(60));
    color_bet(&casino, &player, "10").await.data();
    let mut table = Client::connect(&casino, "a", "").await;
    table.sit(paying(&player, "5")).await;

    let view = set(&casino, "player", &player, json!({"dailyLoss": "50"})).await.data();
    let in_force = json!({
        "currency": "USD", "limit": "dailyLoss", "setBy": "player",
        "amount": "50.00", "lost": "35.00", "remaining": "15.00",
    });
    assert_eq!(view["inForce"], json!([in_force]));
    let refusal = "Your daily loss limit of 50.00 USD has 15.00 USD left: ";
    let words = format!("{refusal}this bet is refused until 2025-10-19T00:00:00.000Z");
    refused_everywhere(&casino, &player, "15.01", &words).await;
    let words = format!("{refusal}a bet this large is refused until your limits are raised");
    refused_everywhere(&casino, &player, "50.01", &words).await;
    assert_eq!(casino.balance(&player).await, "965.00");

    // A refund and a win make room, and a deposit does not.
    table.send("LEAVE_GAME").await;
    table.until("PLAYER_DISCONNECTED").await;
    mines.begin(&casino, "20", 1).await;
    assert_eq!(mines.action("payout").await["winAmount"], "21.40");
    casino.transfer(&player, "deposit", "500").await.data();
    casino.restart().await;
    color_bet(&casino, &player, "21.41").await.refused(403, "has 21.40 USD left");
    color_bet(&casino, &player, "21.40").await.data();
    assert_eq!(casino.get("/api/user/activity", &player.token).await.data()["netResult"], "-50.00");
}

#[tokio::test]
async fn a_loss_leaves_each_window_on_the_millisecond() {
    for (field, name, days, until) in [
        ("dailyLoss", "daily", 1, "2025-10-19T01:00:00.000Z"),
        ("weeklyLoss", "weekly", 7, "2025-10-25T01:00:00.000Z"),
        ("monthlyLoss", "monthly", 30, "2025-11-17T01:00:00.000Z"),
    ] {
        let (casino, player) = start().await;
        set(&casino, "operator", &player, json!({field: 10})).await.data();
        let mut mines = MinesClient::connect(&casino, &player.token).await;
        casino.clock.advance(HOUR);
        lose(&casino, &mut mines, "10").await;
        casino.clock.advance(DAY * days - MILLISECOND);
        let words =
            format!("{name} loss limit of 10.00 USD has 0.00 USD left: this bet is refused until {until}");
        mines.refused(play("0.01", 3), &words).await;
        casino.clock.advance(MILLISECOND);
        lose(&casino, &mut mines, "10").await;
    }
}

#[tokio::test]
async fn concurrent_stakes_in_different_games_cannot_slip_past_a_limit_together() {
    let (casino, _) = start().await;
    for room_for in [1, 2, 5, 12] {
        let player = casino.funded("USD", "1000").await;
        set(&casino, "player", &player, json!({"dailyLoss": format!("{room_for}9.99")})).await.data();
        assert_eq!(stake_everywhere_at_once(&casino, &player).await, room_for);
        assert_eq!(casino.balance(&player).await, format!("{}.00", 1000 - room_for * 10));
    }
}

#[tokio::test]
async fn a_limit_leaves_free_bets_open_rounds_withdrawals_and_other_currencies_alone() {
    let (casino, player) = start().await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let board = mines.begin(&casino, "100", 0).await;
    set(&casino, "staff", &player, json!({"monthlyLoss": "1"})).await.data();
    assert_eq!(mines.call(step(board.mines[0])).await["status"], "lose");

    let free_bet = grant_free_bet(&casino, &player).await;
    assert_eq!(mines.call(free_bet).await["status"], "in-game");
    assert_eq!(limits(&casino, &player).await["inForce"][0]["lost"], "100.00");
    casino.transfer(&player, "withdrawal", "900").await.data();

    let in_euros = casino.launch(&player.player_id, "EUR").await;
    casino.transfer(&in_euros, "deposit", "50").await.data();
    lose(&casino, &mut MinesClient::connect(&casino, &in_euros.token).await, "50").await;
}

#[tokio::test]
async fn nothing_is_kept_for_a_player_who_never_had_a_limit() {
    let (casino, player) = start().await;
    let marks = || casino.number("SELECT count(*) FROM loss_marks");
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    lose(&casino, &mut mines, "1").await;
    assert_eq!(marks(), 0);

    set(&casino, "operator", &player, json!({"weeklyLoss": "10"})).await.data();
    set(&casino, "operator", &player, json!({"weeklyLoss": null})).await.data();
    casino.clock.advance(DAY);
    lose(&casino, &mut mines, "20").await;

    let view = set(&casino, "operator", &player, json!({"weeklyLoss": "30"})).await.data();
    assert_eq!(view["inForce"][0]["lost"], "21.00");
}

#[tokio::test]
async fn mines_rounds_can_be_held_apart() {
    let mut casino = Casino::with("[protection]\nmin_mines_round_ms = 2500").await;
    let player = casino.funded("USD", "10").await;
    let in_euros = casino.launch(&player.player_id, "EUR").await;
    casino.transfer(&in_euros, "deposit", "10").await.data();
    lose(&casino, &mut MinesClient::connect(&casino, &player.token).await, "1").await;
    casino.restart().await;

    casino.clock.advance(Duration::from_millis(2499));
    let words = "Minimum time between rounds: the next one is refused until 2025-10-18T00:00:02.500Z";
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    mines.refused(play(1, 3), words).await;
    MinesClient::connect(&casino, &in_euros.token).await.refused(play(1, 3), words).await;
    casino.clock.advance(MILLISECOND);
    lose(&casino, &mut mines, "1").await;
}

#[tokio::test]
async fn the_audit_notices_sums_that_a_limit_could_not_trust() {
    for (statement, words) in [
        ("UPDATE accounts SET net_result = 0", "has a net result"),
        ("UPDATE loss_marks SET total = total + 1", "has a running loss"),
        ("UPDATE players SET protected = 0", "not being enforced"),
    ] {
        let (mut casino, player) = start().await;
        set(&casino, "player", &player, json!({"dailyLoss": "10"})).await.data();
        lose(&casino, &mut MinesClient::connect(&casino, &player.token).await, "1").await;
        let report = casino.tamper(statement);
        assert!(report.contains(words), "{report}");
    }
}

#[tokio::test]
async fn a_wrong_clock_neither_lifts_an_exclusion_nor_stretches_a_limit() {
    use croupier_ledger::runtime::Clock;
    let (casino, excluded) = start().await;
    let limited = casino.funded("USD", "100").await;
    set(&casino, "operator", &excluded, json!({"excludedUntil": "2026-01-01T00:00:00Z"})).await.data();
    set(&casino, "operator", &limited, json!({"dailyLoss": "10"})).await.data();
    let mut first = MinesClient::connect(&casino, &excluded.token).await;
    let mut second = MinesClient::connect(&casino, &limited.token).await;
    let right_time = casino.clock.now();
    casino.clock.jump(right_time + 365 * DAY);
    lose(&casino, &mut first, "1").await;
    lose(&casino, &mut second, "10").await;

    casino.clock.jump(right_time);
    first.refused(play(1, 3), "Exclusion").await;
    second.refused(play(1, 3), "limit").await;
    crate::support::eventually("the loss leaves its window", async || {
        casino.clock.advance(DAY);
        (limits(&casino, &limited).await["inForce"][0]["lost"] == "0.00").then_some(())
    })
    .await;
    assert!(casino.clock.now() < right_time + 300 * DAY);
}
