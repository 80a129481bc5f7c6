//! Bots, public lobbies and quick matches.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::client::*;
use crate::support::{Api, Casino, eventually};

async fn listed(api: &Api, query: &str) -> Value {
    column(&api.get(&format!("/api/monopoly/rooms?{query}"), "").await.data(), "gameId")
}

fn public(mut fields: Value) -> Value {
    fields["public"] = json!(true);
    fields
}

/// Returns the client and the type of its answer.
async fn quick(api: &Api, id: &str, mut fields: Value) -> (Client, Value) {
    let mut client = Client::connect(api, id, "").await;
    fields["resumable"] = json!(true);
    client.send_with("QUICK_MATCH", fields).await;
    let answer = client.socket.json().await;
    client.code = text(&answer["gameId"]);
    client.seat_token = text(&client.expect("SEAT").await["seatToken"]);
    (client, answer["type"].clone())
}

#[tokio::test]
async fn bots_play_on_after_a_restart_and_a_rebuild_and_stop_when_the_person_leaves() {
    let mut casino = Casino::start().await;
    let [mut a] = lobby(&casino, [resumable()]).await;
    for _ in 0..2 {
        a.send("ADD_BOT").await;
        assert_eq!(a.expect("PLAYER_JOINED").await["player"]["bot"], true);
    }
    start(std::slice::from_mut(&mut a)).await;
    take_turn(std::slice::from_mut(&mut a), 0, "PASS_PROPERTY").await;
    casino.restart().await;
    let state = a.rejoin(&casino).await;
    assert_eq!(column(&state["players"], "bot"), json!([null, true, true]));
    for (bot, next) in [("bot-1", "bot-2"), ("bot-2", "a")] {
        assert!(casino.services().registry.restart(ROOM_KIND, &a.code));
        casino.clock.advance(seconds(2));
        assert_eq!(a.until("DICE_ROLLED").await["playerId"], bot);
        assert_eq!(a.until("NEXT_TURN").await["currentPlayer"]["id"], next);
    }
    a.send("LEAVE_GAME").await;
    let ended = a.until("GAME_ENDED").await;
    assert_eq!(ended["reason"], "abandoned");
    assert_eq!(column(&ended["standings"], "bot"), json!([true, true, null]));
}

#[tokio::test]
async fn a_staked_table_refuses_bots_and_chat_can_be_off() {
    let casino = Casino::with("monopoly.chat = false").await;
    let [mut a] = lobby(&casino, stakers::<1>(&casino).await.1).await;
    assert_eq!(a.refusal("ADD_BOT", json!({})).await, "Computer players cannot sit at a staked table");
    assert_eq!(a.refusal("MESSAGE", json!({"message": "hello"})).await, "Chat is turned off");
}

#[tokio::test]
async fn public_lobbies_are_listed_until_they_start() {
    let mut casino = Casino::start().await;
    let dollars = casino.funded("USD", "100").await;
    let _unlisted = lobby(&casino, [resumable()]).await;
    let [staked] = lobby(&casino, [public(paying(&dollars, "10"))]).await;
    let mut free = lobby(&casino, [public(resumable()), resumable()]).await;
    casino.restart().await;
    let both = json!([staked.code, free[0].code]);
    for (query, codes) in [
        ("currency=usd", &both),
        ("currency=", &both),
        ("currency=EUR", &json!([free[0].code])),
        ("limit=1&offset=1", &json!([free[0].code])),
    ] {
        assert_eq!(&listed(&casino, query).await, codes, "{query}");
    }
    let lookup = casino.get(&format!("/api/monopoly/rooms/{}", staked.code), "").await.data();
    assert_eq!(casino.get("/api/monopoly/rooms", "").await.data()[0], lookup);
    for query in ["limit=0", "offset=-1", "currency=%00"] {
        assert_eq!(casino.get(&format!("/api/monopoly/rooms?{query}"), "").await.status, 400, "{query}");
    }
    free[1].rejoin(&casino).await;
    free[0].rejoin(&casino).await;
    free[0].send("START_GAME").await;
    free[0].until("GAME_STARTED").await;
    assert_eq!(listed(&casino, "").await, json!([staked.code]));
}

#[tokio::test]
async fn a_quick_match_joins_the_oldest_lobby_of_its_stake_that_will_have_it() {
    let casino = Casino::start().await;
    let (players, [first, second, third]) = stakers::<3>(&casino).await;
    let _dearer = lobby(&casino, [public(paying(&players[0], "20"))]).await;
    let _unlisted = lobby(&casino, [first.clone()]).await;
    let [older] = lobby(&casino, [public(first.clone())]).await;
    let [newer] = lobby(&casino, [public(second)]).await;
    let (guest, answer) = quick(&casino, "x", third).await;
    assert_eq!((&guest.code, answer), (&older.code, json!("PLAYER_JOINED")));
    assert_eq!(quick(&casino, "y", first).await.0.code, newer.code);
    assert_eq!(quick(&casino, "z", json!({})).await.1, "GAME_CREATED");

    let mut poor = Client::connect(&casino, "p", "").await;
    assert_eq!(poor.refusal("QUICK_MATCH", paying(&players[2], "95")).await, "Insufficient balance");
}

#[tokio::test]
async fn twenty_quick_matches_at_once_start_five_tables() {
    let casino = Casino::start().await;
    for offers in [stakers::<20>(&casino).await.1, plain()] {
        let seated = join_all(offers.into_iter().enumerate().map(async |(number, fields)| {
            let (mut client, _) = quick(&casino, &number.to_string(), fields).await;
            client.until("GAME_STARTED").await;
            client
        }));
        let mut tables = BTreeMap::<String, usize>::new();
        seated.await.into_iter().for_each(|client| *tables.entry(client.code).or_default() += 1);
        assert_eq!(tables.into_values().collect::<Vec<_>>(), [4; 5]);
    }
}

#[tokio::test]
async fn a_quick_match_starts_15_s_after_its_second_seat_also_after_a_restart() {
    let mut casino = Casino::start().await;
    let (mut a, _) = quick(&casino, "a", json!({})).await;
    casino.clock.advance(seconds(100));
    let (mut b, _) = quick(&casino, "b", json!({})).await;
    assert_eq!(a.expect("PLAYER_JOINED").await["startsAt"], "2025-10-18T00:01:55.000Z");
    casino.clock.advance(seconds(14));
    assert_eq!(listed(&casino, "").await, json!([a.code]));
    casino.restart().await;
    a.rejoin(&casino).await;
    assert_eq!(b.rejoin(&casino).await["startsAt"], "2025-10-18T00:02:09.000Z");
    casino.clock.advance(seconds(15));
    a.until("GAME_STARTED").await;
    eventually("it is unlisted", async || (listed(&casino, "").await == json!([])).then_some(())).await;
}
