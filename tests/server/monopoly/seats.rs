//! Leaving, dropping out and coming back.

use serde_json::{Value, json};

use super::client::*;
use crate::support::Casino;

/// Everybody buys all they can, until the player in turn is sent a message of this type. Returns their seat
/// and that message. The seeds are fixed, so it is the same game each time.
async fn play_until(clients: &mut [Client], kind: &str) -> (usize, Value) {
    let mut seat = 0;
    loop {
        clients[seat].send("ROLL_DICE").await;
        let next = loop {
            let message = clients[seat].socket.json().await;
            if message["type"] == kind {
                return (seat, message);
            } else if message["type"] == "NEXT_TURN" {
                break message;
            }
            clients[seat].answer(&message).await;
        };
        for other in (0..clients.len()).filter(|&other| other != seat) {
            clients[other].until("NEXT_TURN").await;
        }
        seat = NAMES.iter().position(|name| next["currentPlayer"]["id"] == *name).unwrap();
    }
}

#[tokio::test]
async fn dropping_during_an_offer_moves_the_turn_on() {
    let casino = Casino::start().await;
    load_dice(&casino, 3, &[1, 1]);
    let [mut a, mut b, mut c] = started(&casino, plain()).await;
    a.send("ROLL_DICE").await;
    a.until("BUY_OR_PASS").await;
    drop(a);
    let gone = b.until("PLAYER_DISCONNECTED").await;
    assert_eq!((&gone["playerId"], column(&gone["players"], "id")), (&json!("a"), json!(["b", "c"])));
    assert_eq!((&gone["eliminationOrder"], &gone["rewardAmount"]), (&json!(1), &json!(0)));
    assert_eq!(b.expect("NEXT_TURN").await["currentPlayer"]["id"], "b");
    b.send("ROLL_DICE").await;
    b.until("BUY_OR_PASS").await;
    b.hang_up().await;
    let ended = c.until("GAME_ENDED").await;
    assert_eq!(
        (&ended["reason"], &ended["winnerId"], &ended["winnerReward"]),
        (&json!("player_won"), &json!("c"), &json!(900))
    );
    assert_eq!(c.socket.closed().await, Some(1000));
}

#[tokio::test]
async fn dropping_during_a_debt_moves_the_turn_on() {
    let casino = Casino::start().await;
    let mut clients = started(&casino, plain::<3>()).await;
    let (debtor, asked) = play_until(&mut clients, "INSUFFICIENT_FUNDS").await;
    assert!(asked["currentMoney"].as_f64().unwrap() < asked["rentAmount"].as_f64().unwrap() * 1.01);
    assert_eq!(asked["message"], "You must sell properties to pay rent or declare bankruptcy");
    clients[debtor].hang_up().await;
    let next = &mut clients[(debtor + 1) % 3];
    next.until("PLAYER_DISCONNECTED").await;
    assert_eq!(next.expect("NEXT_TURN").await["currentPlayer"]["id"], next.id);
    next.send("ROLL_DICE").await;
    next.until("DICE_ROLLED").await;
}

#[tokio::test]
async fn a_debt_waits_for_its_debtor_through_a_rejoin_and_others_sales() {
    let casino = Casino::start().await;
    let mut clients = started(&casino, [resumable(), resumable(), resumable()]).await;
    let (debtor, asked) = play_until(&mut clients, "INSUFFICIENT_FUNDS").await;
    let state = clients[debtor].rejoin(&casino).await;
    assert_eq!(state["pending"], asked);
    clients[debtor].expect("PLAYER_RECONNECTED").await;

    let other = (debtor + 1) % 3;
    clients[other]
        .send_with("SELL_PROPERTY", json!({"blockName": state["players"][other]["ownedBlocks"][0]}))
        .await;
    assert_eq!(clients[debtor].expect("PROPERTY_SOLD").await["playerId"], NAMES[other]);
    let owned = asked["ownedProperties"].as_array().unwrap();
    for name in owned {
        clients[debtor].send_with("SELL_PROPERTY", json!({"blockName": name})).await;
        assert_eq!(clients[debtor].expect("PROPERTY_SOLD").await["playerId"], NAMES[debtor]);
        let answer = clients[debtor].socket.json().await;
        if answer["type"] == "RENT_PAID" {
            return assert_eq!(answer["amount"], asked["rentAmount"]);
        }
        assert_eq!(answer["type"], "INSUFFICIENT_FUNDS");
    }
    panic!("this seed's debtor can pay");
}

#[tokio::test]
async fn leaving_out_of_turn_keeps_the_turn_and_frees_the_properties_and_the_socket() {
    let casino = Casino::start().await;
    load_dice(&casino, 4, &[1, 2, 1]);
    let mut clients = started(&casino, plain::<4>()).await;
    take_turn(&mut clients, 0, "BUY_PROPERTY").await;
    take_turn(&mut clients, 1, "PASS_PROPERTY").await;
    clients[0].send("LEAVE_GAME").await;
    assert_eq!(all_expect(&mut clients, "PLAYER_DISCONNECTED").await["playerId"], "a");
    clients[2].send("ROLL_DICE").await;
    assert_eq!(clients[2].expect("DICE_ROLLED").await["landedBlock"]["owner"], Value::Null);
    clients[2].expect("BUY_OR_PASS").await;
    clients[0].code.clear();
    clients[0].sit(json!({})).await;
}

#[tokio::test]
async fn the_next_seat_inherits_a_lobby() {
    let casino = Casino::start().await;
    let [a, mut b, mut c] = lobby(&casino, plain()).await;
    drop(a);
    let gone = b.expect("PLAYER_DISCONNECTED").await;
    assert_eq!((&gone["creatorId"], &gone["canStart"]), (&json!("b"), &json!(true)));
    c.send("LEAVE_GAME").await;
    assert_eq!(b.expect("PLAYER_DISCONNECTED").await["canStart"], false);
    b.send("LEAVE_GAME").await;
    assert_eq!(b.expect("PLAYER_DISCONNECTED").await["players"], json!([]));
    assert_eq!(b.refusal("JOIN_GAME", json!({})).await, "Game not found");
}

#[tokio::test]
async fn a_rejoin_gives_the_whole_table() {
    let casino = Casino::start().await;
    load_dice(&casino, 2, &[1, 3]);
    let mut both = started(&casino, [json!({}), resumable()]).await;
    take_turn(&mut both, 0, "BUY_PROPERTY").await;
    let [mut a, mut b] = both;
    a.send_with("MESSAGE", json!({"message": "your move"})).await;
    let line = b.expect("MESSAGE").await;
    b.send("ROLL_DICE").await;
    let offer = b.until("BUY_OR_PASS").await;
    b.hang_up().await;
    let away = a.until("PLAYER_DISCONNECTED").await;
    assert_eq!(column(&away["players"], "connected"), json!([true, false]));
    assert_eq!(away["players"][1]["graceEndsAt"], "2025-10-18T00:01:00.000Z");

    casino.clock.advance(seconds(59));
    let state = b.rejoin(&casino).await;
    for (field, value) in [
        ("gameId", json!(a.code)),
        ("playerId", json!("b")),
        ("started", json!(true)),
        ("creatorId", json!("a")),
        ("canStart", json!(false)),
        ("currentPlayer", state["players"][1].clone()),
        ("pending", offer),
        ("turnEndsAt", json!("2025-10-18T00:01:00.000Z")),
        ("serverTime", json!("2025-10-18T00:00:59.000Z")),
        ("lastRoll", json!({"playerId": "b", "diceRoll": 3, "newPosition": 3})),
        ("eliminated", json!([])),
        ("chat", json!([line])),
        ("poolBalance", json!("0")),
    ] {
        assert_eq!(state[field], value, "{field}");
    }
    assert_eq!(state["board"][1]["owner"], "a");
    assert_eq!(column(&a.expect("PLAYER_RECONNECTED").await["players"], "connected"), json!([true, true]));
    b.send("BUY_PROPERTY").await;
    a.expect("PROPERTY_BOUGHT").await;
}

#[tokio::test]
async fn a_rejoin_takes_the_seat_from_the_older_socket() {
    let casino = Casino::start().await;
    let [mut a, mut b] = started(&casino, [resumable(), resumable()]).await;
    let mut old = a.ask_to_rejoin(&casino).await;
    assert_eq!(old.json().await["message"], "This seat was resumed on another connection");
    assert_eq!(old.closed().await, Some(1000));
    b.expect("PLAYER_RECONNECTED").await;
    a.send("ROLL_DICE").await;
    b.expect("DICE_ROLLED").await;
    let refusal = b.refusal("REJOIN_GAME", json!({"seatToken": a.seat_token})).await;
    assert_eq!(refusal, "This connection already holds a seat");

    let [elsewhere] = lobby(&casino, [resumable()]).await;
    let mut stranger = Client::connect(&casino, "a", &a.code).await;
    assert_eq!(
        stranger.refusal("REJOIN_GAME", json!({"seatToken": elsewhere.seat_token})).await,
        "Invalid seat token"
    );
}

#[tokio::test]
async fn a_game_does_not_start_while_a_seat_is_away() {
    let casino = Casino::start().await;
    let [mut a, mut b] = lobby(&casino, [json!({}), resumable()]).await;
    b.hang_up().await;
    assert_eq!(a.expect("PLAYER_DISCONNECTED").await["canStart"], false);
    assert_eq!(a.refusal("START_GAME", json!({})).await, "Cannot start while a player is away");
    assert_eq!(b.rejoin(&casino).await["started"], false);
    assert_eq!(a.expect("PLAYER_RECONNECTED").await["canStart"], true);
    a.send("START_GAME").await;
    b.until("GAME_STARTED").await;
}

#[tokio::test]
async fn a_bankrupt_player_may_watch_chat_and_leave() {
    let casino = Casino::start().await;
    let mut clients = started(&casino, [resumable(), resumable(), resumable()]).await;
    let (seat, _) = play_until(&mut clients, "PLAYER_BANKRUPT").await;
    let out = &mut clients[seat];
    assert_eq!(out.refusal("ROLL_DICE", json!({})).await, "Player not found");
    let state = out.rejoin(&casino).await;
    let name = format!("Player {}", seat + 1);
    assert_eq!(
        state["eliminated"],
        json!([{"playerId": out.id, "playerName": name, "rewardAmount": 0, "eliminationOrder": 1}])
    );
    out.send_with("MESSAGE", json!({"message": "good game"})).await;
    out.expect("MESSAGE").await;
    out.send("LEAVE_GAME").await;
    assert_eq!(out.expect("PLAYER_DISCONNECTED").await["playerId"], out.id);
    assert_eq!(out.refusal("MESSAGE", json!({"message": "still here?"})).await, "Player not found");
}
