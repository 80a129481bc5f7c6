//! Players finding their money again: a guest who registers, and the currency last played.

use super::*;
use crate::monopoly::client::{Client, column, paying};
use crate::support::mines::{MinesClient, step};

#[tokio::test]
async fn a_guest_who_registers_keeps_the_balance_the_round_and_the_seat() {
    let casino = Casino::start().await;
    let guest = casino.guest().await;
    let board = MinesClient::connect(&casino, &guest.token).await.begin(&casino, "2", 1).await;
    let mut table = Client::connect(&casino, "a", "").await;
    table.sit(paying(&guest, "5")).await;
    let register = async |token: &str, name: &str| {
        casino.post("/api/auth/register", token, json!({"username": name, "password": PASSWORD})).await
    };
    let bob = player_of(&register("", "bob").await.data());
    register(&guest.token, "BOB").await.refused(409, "taken");

    let session = register(&guest.token, "ann").await.data();
    let user = &session["user"];
    assert_eq!([&user["kind"], &user["nickname"], &user["balance"]], ["registered", "ann", "9993.00"]);
    assert_eq!(ann(&casino, "login").await.player_id, guest.player_id);
    profile(&casino, &guest).await.refused(401, "has ended");
    let mut mines = MinesClient::connect(&casino, &text(&session["token"])).await;
    assert_eq!(mines.call(step(board.safe[1])).await["status"], "in-game");
    let mut back = Client::connect(&casino, "a", &table.code).await;
    back.send_with("REJOIN_GAME", json!({"seatToken": table.seat_token, "token": session["token"]})).await;
    back.expect("GAME_STATE").await;

    for (other, name) in [(bob, "cat"), (casino.launch("p", "USD").await, "dan")] {
        assert_ne!(register(&other.token, name).await.data()["user"]["playerId"], other.player_id);
        profile(&casino, &other).await.data();
    }
}

#[tokio::test]
async fn balances_show_open_rounds_and_begin_with_the_currency_last_played() {
    let casino = Casino::start().await;
    let in_demo = ann(&casino, "register").await;
    let [in_dollars, in_euros] =
        [in_currency(&casino, &in_demo, "USD").await, in_currency(&casino, &in_demo, "EUR").await];
    for _ in 0..2 {
        casino.post("/api/game/bet", &in_demo.token, json!({"color": "red", "amount": 10})).await.data();
    }
    casino.clock.advance(std::time::Duration::from_secs(1));
    casino.transfer(&in_dollars, "deposit", "50").await.data();
    MinesClient::connect(&casino, &in_dollars.token).await.begin(&casino, "2", 0).await;
    for player in [&in_dollars, &in_demo, &in_euros] {
        casino.transfer(player, "deposit", "1").await.data();
    }
    let held = casino.get("/api/user/balances", &in_demo.token).await.data();
    assert_eq!(column(&held, "currency"), json!(["USD", "DEMO", "EUR"]));
    assert_eq!(
        held[0],
        json!({"currency": "USD", "decimals": 2, "balance": "49.00", "lastPlayedAt": "2025-10-18T00:00:01.000Z",
               "openRounds": [{"game": "mines", "count": 1, "staked": "2.00"}]})
    );
    assert_eq!(held[1]["openRounds"], json!([{"game": "color", "count": 2, "staked": "20.00"}]));
    assert_eq!([&held[2]["lastPlayedAt"], &held[2]["openRounds"]], [&json!(null), &json!([])]);
}
