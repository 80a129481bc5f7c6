use super::*;
use crate::monopoly::client::{Client, paying};
use crate::support::Socket;
use crate::support::mines::play;

#[tokio::test]
async fn a_pause_stops_new_stakes_lets_open_rounds_finish_and_outlasts_a_restart() {
    let mut casino = Casino::start().await;
    let player = casino.guest().await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let board = mines.begin(&casino, "1", 0).await;
    let mut feed = Socket::connect(&casino, "/ws/color").await;
    assert_eq!(feed.json().await["period"]["canBet"], true);

    refused_at(act(&casino, "pause", json!({"game": "poker"})).await, 400, "game");
    assert_eq!(act(&casino, "pause", json!({"game": "mines"})).await.data()["paused"], json!(["mines"]));
    mines.call(step(board.safe[0])).await;
    assert_eq!(mines.action("payout").await["status"], "win");
    mines.refused(play("1", 3), "paused").await;
    bet(&casino, &player, "red", "10").await.data();

    act(&casino, "pause", json!({})).await.data();
    assert_eq!(pick(&feed.json().await["period"], "canBet paused"), json!([false, true]));
    bet(&casino, &player, "red", "10").await.refused(400, "the game is paused");
    let mut host = Client::connect(&casino, "a", "").await;
    assert!(host.refusal("CREATE_GAME", paying(&player, "10")).await.contains("paused"));
    casino.clock.advance(PERIOD);
    assert_eq!(period(&casino).await["canBet"], false);
    assert_eq!(casino.get("/api/game/bet/history", &player.token).await.data()[0]["status"], "lost");

    casino.restart().await;
    assert_eq!(period(&casino).await["canBet"], false);
    assert_eq!(
        act(&casino, "resume", json!({"game": "color"})).await.data()["paused"],
        json!(["mines", "monopoly"])
    );
    assert_eq!(period(&casino).await["canBet"], true);
    casino.post("/api/admin/resume", OPERATOR_KEY, "{\"game\":").await.refused(400, "Invalid JSON");
    assert_eq!(casino.post("/api/admin/resume", OPERATOR_KEY, "").await.data()["paused"], json!([]));
}

#[tokio::test]
async fn the_lowest_total_rule_is_warned_of_with_real_money_only() {
    assert_eq!(read(&*Casino::start().await, "controls").await["warnings"], json!([]));
    let casino = Casino::with("color.currency = 'USD'\nreports.utc_offset = '-03:30'").await;
    let controls = read(&casino, "controls").await;
    assert!(text(&controls["warnings"][0]).contains("real money (USD) under the lowest-total rule"));
    assert_eq!(pick(&controls, "today reportOffset"), json!(["2025-10-17", "-03:30"]));
    casino.put("/api/game/settings", OPERATOR_KEY, json!({"drawMode": "random"})).await.data();
    assert!(text(&read(&casino, "controls").await["warnings"][0]).contains("until this period ends"));
    casino.clock.advance(PERIOD);
    period(&casino).await;
    assert_eq!(read(&casino, "controls").await["warnings"], json!([]));
}
