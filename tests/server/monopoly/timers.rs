//! Turn timers, graces and idle lobbies, on the test's clock.

use serde_json::{Value, json};

use super::client::*;
use crate::support::Casino;

#[tokio::test]
async fn the_server_moves_for_an_idle_player_and_the_third_time_takes_the_seat() {
    let casino = Casino::with("monopoly.turn_seconds = 10").await;
    load_dice(&casino, 2, &[1]);
    let mut both = started(&casino, plain::<2>()).await;
    casino.clock.advance(seconds(9));
    both[0].send_with("MESSAGE", json!({"message": "chat buys no time"})).await;
    all_expect(&mut both, "MESSAGE").await;
    casino.clock.advance(seconds(1));
    assert_eq!(
        all_expect(&mut both, "TURN_TIMED_OUT").await,
        json!({"type": "TURN_TIMED_OUT", "playerId": "a"})
    );
    all_expect(&mut both, "DICE_ROLLED").await;
    all_expect(&mut both, "PROPERTY_PASSED").await;
    assert_eq!(all_expect(&mut both, "NEXT_TURN").await["turnEndsAt"], "2025-10-18T00:00:20.000Z");

    take_turn(&mut both, 1, "PASS_PROPERTY").await;
    casino.clock.advance(seconds(10));
    for client in &mut both {
        client.until("NEXT_TURN").await;
    }
    take_turn(&mut both, 1, "PASS_PROPERTY").await;
    casino.clock.advance(seconds(10));
    all_expect(&mut both, "TURN_TIMED_OUT").await;
    assert_eq!(all_expect(&mut both, "PLAYER_DISCONNECTED").await["playerId"], "a");
    assert_eq!(all_expect(&mut both, "GAME_ENDED").await["winnerId"], "b");
}

#[tokio::test]
async fn a_seat_is_lost_when_its_grace_runs_out() {
    let casino = Casino::with("monopoly.grace_seconds = 5").await;
    let [mut a, mut b, _c] = started(&casino, [resumable(), resumable(), resumable()]).await;
    a.hang_up().await;
    b.expect("PLAYER_DISCONNECTED").await;
    casino.clock.advance(seconds(5));
    assert_eq!(column(&b.expect("PLAYER_DISCONNECTED").await["players"], "id"), json!(["b", "c"]));
    assert_eq!(b.expect("NEXT_TURN").await["currentPlayer"]["id"], "b");
    a.ask_to_rejoin(&casino).await;
    assert_eq!(a.expect("ERROR").await["message"], "This seat has been given up");
}

#[tokio::test]
async fn an_abandoned_game_is_ranked_and_its_result_waits_for_the_players() {
    let casino = Casino::with("monopoly.grace_seconds = 5").await;
    let (players, fields) = stakers::<2>(&casino).await;
    let mut both = lobby(&casino, fields).await;
    let first = start(&mut both).await["currentPlayer"]["id"].take();
    for client in &mut both {
        client.hang_up().await;
    }
    moves_reach(&casino, 5).await;
    casino.clock.advance(seconds(5));
    no_rooms_left(&casino).await;

    let later = usize::from(first == "a");
    both[0].ask_to_rejoin(&casino).await;
    let ended = both[0].expect("GAME_ENDED").await;
    assert_eq!((&ended["reason"], &ended["winnerId"]), (&json!("abandoned"), &json!(NAMES[later])));
    assert_eq!(both[0].socket.closed().await, Some(1000));
    assert_eq!(casino.balance(&players[later]).await, "110.00");
    assert_eq!(casino.balance(&players[1 - later]).await, "90.00");

    let mut stranger = Client::connect(&casino, "a", &both[0].code).await;
    assert_eq!(stranger.refusal("REJOIN_GAME", json!({"seatToken": "a guess"})).await, "Game not found");
}

#[tokio::test]
async fn an_idle_lobby_is_closed_and_refunded() {
    let casino = Casino::start().await;
    let (players, fields) = stakers::<2>(&casino).await;
    let mut both = lobby(&casino, fields).await;
    casino.clock.advance(seconds(30 * 60 - 1));
    casino.get(&format!("/api/monopoly/rooms/{}", both[0].code), "").await.data();
    casino.clock.advance(seconds(1));
    let ended = all_expect(&mut both, "GAME_ENDED").await;
    assert_eq!((&ended["reason"], &ended["winnerId"]), (&json!("lobby_idle"), &Value::Null));
    assert_eq!(
        ended["refunds"],
        json!([{"playerId": "a", "amount": "10.00"}, {"playerId": "b", "amount": "10.00"}])
    );
    assert_eq!(balances(&casino, &players).await, ["100.00", "100.00"]);
    no_rooms_left(&casino).await;
}
