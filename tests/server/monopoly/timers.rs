//! Turn timers, graces and idle lobbies, on the test's clock.

use croupier_ledger::runtime::Clock;
use serde_json::{Value, json};

use super::client::*;
use crate::support::{Casino, at};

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
    assert_eq!(all_expect(&mut both, "TURN_TIMED_OUT").await["outReason"], "missed_turns");
    let gone = all_expect(&mut both, "PLAYER_DISCONNECTED").await;
    assert_eq!(json!([gone["playerId"], gone["outReason"]]), json!(["a", "missed_turns"]));
    let ended = all_expect(&mut both, "GAME_ENDED").await;
    assert_eq!(ended["winnerId"], "b");
    assert_eq!(column(&ended["standings"], "outReason"), json!([null, "missed_turns"]));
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
async fn a_lobby_waits_ten_minutes_for_its_host_and_then_refunds() {
    let casino = Casino::start().await;
    let (players, fields) = stakers::<1>(&casino).await;
    let [mut host] = lobby(&casino, fields).await;
    host.hang_up().await;
    moves_reach(&casino, 2).await;
    casino.clock.advance(seconds(10 * 60 - 1));
    host.ask_to_rejoin(&casino).await;
    assert_eq!(host.expect("GAME_STATE").await["split"]["2"], json!(["0.00", "20.00"]));

    host.hang_up().await;
    moves_reach(&casino, 4).await;
    casino.clock.advance(seconds(10 * 60));
    no_rooms_left(&casino).await;
    host.ask_to_rejoin(&casino).await;
    assert_eq!(host.expect("GAME_ENDED").await["reason"], "lobby_empty");
    assert_eq!(balances(&casino, &players).await, ["100.00"]);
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

#[tokio::test]
async fn a_jump_of_the_clock_either_way_neither_uses_up_nor_strands_a_turn_or_a_grace() {
    for (to, turn_ends) in [
        ("2025-10-18T01:00:00Z", "2025-10-18T01:01:00.000Z"),
        ("2024-10-18T00:00:00Z", "2024-10-18T00:01:00.000Z"),
    ] {
        let casino = Casino::start().await;
        let (players, fields) = stakers::<2>(&casino).await;
        let [mut a, mut b] = started(&casino, fields).await;
        b.hang_up().await;
        a.expect("PLAYER_DISCONNECTED").await;
        casino.clock.jump(at(to));
        assert_eq!(a.expect("GAME_STATE").await["turnEndsAt"], turn_ends);
        casino.clock.advance(seconds(59));
        casino.get(&format!("/api/monopoly/rooms/{}", a.code), "").await.data();
        casino.clock.advance(seconds(1));
        assert_eq!(a.until("GAME_ENDED").await["winnerId"], "a");
        assert_eq!(balances(&casino, &players).await, ["110.00", "90.00"]);
    }
}

#[tokio::test]
async fn a_lobby_outlasts_a_jump_of_the_clock() {
    let casino = Casino::start().await;
    let [mut a] = lobby(&casino, [resumable()]).await;
    casino.clock.jump(casino.clock.now() + seconds(3600));
    assert_eq!(a.expect("GAME_STATE").await["started"], false);
    casino.clock.advance(seconds(30 * 60));
    assert_eq!(a.expect("GAME_ENDED").await["reason"], "lobby_idle");
}

/// The real clock has to notice, so the time is real too.
#[cfg(unix)]
#[tokio::test]
async fn a_player_who_dropped_just_before_the_machine_froze_keeps_the_seat_and_nobody_loses_a_turn() {
    let casino = Casino::stopped("");
    let timers = [("CROUPIER_MONOPOLY__GRACE_SECONDS", "6"), ("CROUPIER_MONOPOLY__TURN_SECONDS", "6")];
    let server = crate::support::Process::start(casino.folder(), &timers);
    let (_, fields) = stakers::<2>(&server).await;
    let [mut a, mut b] = started(&server, fields).await;
    b.hang_up().await;
    a.expect("PLAYER_DISCONNECTED").await;
    let freeze = format!("kill -STOP {0}; sleep 7; kill -CONT {0}", server.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &freeze]).status().unwrap().success());
    // Not `TURN_TIMED_OUT`.
    a.expect("GAME_STATE").await;
    assert_eq!(column(&b.rejoin(&server).await["players"], "connected"), json!([true, true]));
    server.logged("The server stood still for").await;
}
