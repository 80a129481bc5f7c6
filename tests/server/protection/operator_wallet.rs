//! Limits on money that the operator's own wallet holds.

use super::*;
use crate::callbacks::start;

#[tokio::test]
async fn concurrent_stakes_cannot_slip_past_a_limit_together() {
    let (casino, platform, player) = start().await;
    set(&casino, "player", &player, json!({"dailyLoss": "39.99"})).await.data();
    let accept_all = async {
        loop {
            platform.any_call().await.accept();
        }
    };
    let taken = tokio::select! {
        taken = stake_everywhere_at_once(&casino, &player) => taken,
        never = accept_all => never,
    };
    assert_eq!((taken, platform.cents("p")), (3, 7000));
    assert_eq!(casino.number("SELECT count(*) FROM wallet_calls"), 3, "a refused stake makes no call");
}

#[tokio::test]
async fn a_stake_counts_as_lost_while_its_bet_is_unanswered() {
    let (casino, platform, player) = start().await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let asked = mines.send(play(30, 3)).await;
    let bet = platform.next("bet").await;
    let view = set(&casino, "operator", &player, json!({"dailyLoss": 40})).await.data();
    assert_eq!(view["inForce"][0]["lost"], "30.00");
    bet.refuse("INSUFFICIENT_FUNDS");
    assert_eq!(mines.ack(asked).await["error"], "Insufficient balance");
    assert_eq!(limits(&casino, &player).await["inForce"][0]["lost"], "0.00");

    let board = mines.next_board(&casino, 3).await;
    platform.accepting("bet", mines.call(play(40, 3))).await;
    set(&casino, "player", &player, json!({"excludedUntil": "2030-01-01T00:00:00Z"})).await.data();
    mines.call(step(board.safe[0])).await;
    mines.action("payout").await;
    assert_eq!(platform.next("withdraw").await.accept()["data"]["result"], "42.80");
    assert_eq!(casino.get("/api/user/activity", &player.token).await.data()["netResult"], "2.80");
    mines.refused(play(1, 3), "Self-exclusion").await;
}
