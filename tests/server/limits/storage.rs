//! What an address can have stored without real money.

use serde_json::{Value, json};

use super::*;
use crate::monopoly::client::{Client, lobby, paying, plain, play_out, start, started};
use crate::support::mines::{MinesClient, play};

fn database_bytes(casino: &Casino) -> i64 {
    casino.number("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
}

/// Returns the refusal, if there is one. Chat from the other seats is skipped.
async fn say(client: &mut Client, line: &str) -> Option<Value> {
    client.send_with("MESSAGE", json!({"message": line})).await;
    let mut answer = client.socket.json().await;
    (answer["type"] == "ERROR").then(|| answer["message"].take())
}

/// Uses up the share for new games, with guests.
async fn exhaust(casino: &Casino) {
    for _ in 0..500 {
        let reply = casino.post("/api/auth/guest", "", "").await;
        if reply.status != 200 {
            assert!(retry_after(&reply) > 0);
            return reply.refused(429, "Too many free games from this address");
        }
    }
    panic!("never refused");
}

#[tokio::test]
async fn eight_sockets_of_chat_store_a_megabyte_and_spoil_no_game() {
    for line in ["🎲".repeat(500), "x".repeat(500)] {
        let casino = limited("").await;
        let before = database_bytes(&casino);
        let flood = async || {
            loop {
                let [mut alone] = lobby(&casino, plain()).await;
                let refusal = loop {
                    if let Some(refusal) = say(&mut alone, &line).await {
                        break refusal;
                    }
                };
                if refusal != "This seat has used up its chat messages" {
                    return assert!(refusal.as_str().unwrap().starts_with("Too many chat messages from"));
                }
            }
        };
        futures_util::future::join_all((0..8).map(|_| flood())).await;
        let stored = database_bytes(&casino) - before;
        println!("the flood stored {stored} bytes");
        assert!((500_000..1_500_000).contains(&stored), "{stored}");

        let mut neighbours = lobby(&casino, plain::<2>()).await;
        start(&mut neighbours).await;
        let socket = socket_from(&casino, MODEST, MONOPOLY).await.unwrap();
        let mut elsewhere = Client { socket, id: "a".into(), code: String::new(), seat_token: String::new() };
        elsewhere.expect("CONNECTION_ESTABLISHED").await;
        elsewhere.sit(json!({})).await;
        assert_eq!(say(&mut elsewhere, "hello").await, None);
    }
}

#[tokio::test]
async fn past_its_share_an_address_finishes_its_games_and_begins_only_those_for_real_money() {
    let casino = limited("free_play_kilobytes_per_day = 100\n[monopoly]\nmax_turns = 60").await;
    let (guest, customer) = (casino.guest().await, casino.funded("USD", "100").await);
    let mut table = started(&casino, plain::<2>()).await;
    let [waiting] = lobby(&casino, plain()).await;
    let mut mines = MinesClient::connect(&casino, &guest.token).await;
    mines.begin(&casino, "1", 1).await;
    exhaust(&casino).await;

    let words = "Too many free games from this address";
    assert_eq!(mines.action("payout").await["status"], "win");
    mines.refused(play("1", 3), words).await;
    casino
        .post("/api/game/bet", &guest.token, json!({"color": "red", "amount": 10}))
        .await
        .refused(429, words);
    let mut late = Client::connect(&casino, "z", &waiting.code).await;
    for (kind, fields) in
        [("JOIN_GAME", json!({})), ("CREATE_GAME", json!({})), ("CREATE_GAME", paying(&guest, "1"))]
    {
        assert!(late.refusal(kind, fields).await.starts_with(words));
    }
    assert_eq!(casino.number("SELECT count(*) FROM monopoly_tables"), 2);
    play_out(&mut table, &json!("a")).await;

    MinesClient::connect(&casino, &customer.token).await.begin(&casino, "1", 1).await;
    let [mut staked] = lobby(&casino, [paying(&customer, "1")]).await;
    assert_eq!(say(&mut staked, "hello").await, None);
    post_from(&casino, MODEST, "/api/auth/guest", "").await.data();
}

#[tokio::test]
async fn whatever_a_guest_repeats_ends_at_the_share() {
    const SHARE: i64 = 100_000;
    for kind in ["bets", "rounds", "limits", "returns", "tables"] {
        let casino = limited("free_play_kilobytes_per_day = 100").await;
        let (guest, before) = (casino.guest().await, database_bytes(&casino));
        let account = json!({"username": "ann", "password": "a long password"});
        let registered = casino.post("/api/auth/register", "", account).await.data();
        let mut mines = MinesClient::connect(&casino, &guest.token).await;
        let [mut seat] = lobby(&casino, [json!({"resumable": true, "playerId": "🎲".repeat(128)})]).await;
        let mut answer = String::new();
        for count in 0..1000 {
            answer = match kind {
                "bets" => {
                    casino
                        .post("/api/game/bet", &guest.token, json!({"color": "red", "amount": 10}))
                        .await
                        .text
                }
                "rounds" => {
                    let answer = mines.call(play("1", 24)).await;
                    mines.call(crate::support::mines::step(1)).await;
                    answer.to_string()
                }
                "limits" => {
                    casino
                        .put(
                            "/api/user/limits",
                            registered["token"].as_str().unwrap(),
                            json!({"dailyLoss": 5000 - count}),
                        )
                        .await
                        .text
                }
                "returns" => {
                    let _old = seat.ask_to_rejoin(&casino).await;
                    seat.socket.json().await.to_string()
                }
                _ => {
                    let mut creator = Client::connect(&casino, "a", "").await;
                    creator.send("CREATE_GAME").await;
                    creator.socket.json().await.to_string()
                }
            };
            if answer.contains("Too many") {
                break;
            }
        }
        assert!(answer.contains("free games from this address"), "{kind}: {answer}");
        let stored = database_bytes(&casino) - before;
        println!("{kind} stored {stored} bytes");
        assert!(stored < SHARE * 3 / 2, "{kind}: {stored}");
    }
}

#[tokio::test]
async fn what_is_refused_costs_nothing() {
    let casino = limited("free_play_kilobytes_per_day = 5").await;
    let (guest, [_a, mut b]) = (casino.guest().await, started(&casino, plain()).await);
    let mut mines = MinesClient::connect(&casino, &guest.token).await;
    for _ in 0..50 {
        assert!(b.refusal("ROLL_DICE", json!({})).await.starts_with("Not your turn"));
        mines.refused(play("99999999", 3), "Invalid amount").await;
        let bet = json!({"color": "red", "amount": 99_999_999});
        casino.post("/api/game/bet", &guest.token, bet).await.refused(400, "Invalid amount");
    }
    casino.guest().await;
}
