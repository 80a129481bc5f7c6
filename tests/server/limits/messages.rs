use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::*;
use crate::support::mines::{MinesClient, play};
use crate::support::{PATIENCE, eventually};

const SLOW_DOWN: &str = "Too many messages; slow down";
const POLICY_VIOLATION: u16 = 1008;

/// Sends one message at a time until one is refused, and returns how many were not.
async fn monopoly_messages_served(socket: &mut Socket, message: &str) -> usize {
    for served in 0..1000 {
        socket.send(message).await;
        if socket.json().await["message"] == SLOW_DOWN {
            return served;
        }
    }
    panic!("never refused");
}

async fn greeted(api: &Api, address: &str) -> Socket {
    let mut socket = socket_from(api, address, MONOPOLY).await.unwrap();
    socket.json().await;
    socket
}

/// Sends and reads until the server hangs up.
async fn flood(socket: Socket, frame: Message) {
    let (mut sending, mut receiving) = socket.0.split();
    let send = async {
        for _ in 0..20_000 {
            if sending.send(frame.clone()).await.is_err() {
                break;
            }
        }
    };
    let read = async { while let Some(Ok(_)) = receiving.next().await {} };
    tokio::time::timeout(PATIENCE, async { tokio::join!(send, read) }).await.expect("the flood is cut");
}

#[tokio::test]
async fn a_mines_call_past_the_rate_gets_an_error_ack_and_moves_nothing() {
    let casino = limited("socket_messages_per_second = 1").await;
    let player = casino.guest().await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    let mut served = 0;
    while client.action("get-game-state").await["error"] != SLOW_DOWN {
        served += 1;
        assert!(served < 1000, "never refused");
    }
    assert!(served >= 18, "20, less the connect packet and a pong, but it was {served}");
    // It counts as ten messages, so a pause of the test's cannot make room for it.
    let mut padded = play(1, 3);
    padded["padding"] = "x".repeat(40_000).into();
    client.refused(padded, SLOW_DOWN).await;
    assert_eq!(casino.balance(&player).await, "10000.00");
    let pause = std::time::Duration::from_millis(250);
    eventually("the same socket is served again", async || {
        tokio::time::sleep(pause).await;
        (client.action("get-game-state").await["status"] == "none").then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_monopoly_socket_is_told_to_slow_down_and_closed_if_it_does_not() {
    let casino = limited("socket_messages_per_second = 1").await;
    let mut socket = greeted(&casino, GREEDY).await;
    assert!(monopoly_messages_served(&mut socket, "{}").await >= 20);
    let closing_code = loop {
        socket.send("{}").await;
        if let Err(code) = socket.receive().await {
            break code;
        }
    };
    assert_eq!(closing_code, Some(POLICY_VIOLATION));
    assert!(monopoly_messages_served(&mut greeted(&casino, GREEDY).await, "{}").await >= 20);
}

#[tokio::test]
async fn the_sockets_of_one_address_share_a_rate_too() {
    let casino = limited("address_messages_per_second = 1").await;
    assert!(monopoly_messages_served(&mut greeted(&casino, GREEDY).await, "{}").await >= 20);
    let counts_as_16 = json!({"padding": "x".repeat(64_000)}).to_string();
    assert_eq!(monopoly_messages_served(&mut greeted(&casino, GREEDY).await, &counts_as_16).await, 0);
    assert_eq!(monopoly_messages_served(&mut greeted(&casino, MODEST).await, &counts_as_16).await, 1);
}

#[tokio::test]
async fn reconnecting_buys_a_flood_no_new_refusals_and_makes_it_wait() {
    let casino = limited("address_messages_per_second = 1").await;
    let counts_as_16 = json!({"padding": "x".repeat(64_000)}).to_string();
    // A socket's own 100 refusals pay for six of these, until its address has none left.
    for _ in 0..200 {
        let (mut socket, mut answers) = (greeted(&casino, GREEDY).await, 0);
        socket.send(&counts_as_16).await;
        while socket.receive().await.is_ok() {
            answers += 1;
            socket.send(&counts_as_16).await;
        }
        if answers < 6 {
            let asked = std::time::Instant::now();
            greeted(&casino, GREEDY).await;
            return assert!(asked.elapsed().as_secs() >= 1, "its next socket is held back");
        }
    }
    panic!("every new socket had its full share of refusals");
}

#[tokio::test]
async fn floods_of_any_frame_are_cut_on_every_kind_of_socket_while_a_neighbour_plays() {
    let casino = limited("socket_messages_per_second = 5\n[socketio]\nconnect_timeout_ms = 600000").await;
    let token = casino.guest().await.token;
    let frames = [
        Message::text(r#"421["gameService",{"action":"get-game-state"}]"#),
        Message::Ping("".into()),
        Message::Pong("".into()),
    ];
    let mut floods = Vec::new();
    for frame in frames {
        floods.push(flood(MinesClient::connect(&casino, &token).await.socket, frame.clone()));
        for path in [MONOPOLY, COLOR] {
            floods.push(flood(Socket::connect(&casino, path).await, frame.clone()));
        }
    }
    let mut neighbour = MinesClient::connect(&casino, &casino.guest().await.token).await;
    tokio::join!(futures_util::future::join_all(floods), neighbour.begin(&casino, "1", 3));
    assert_eq!(neighbour.action("payout").await["status"], "win");
}

#[tokio::test]
async fn polling_counts_requests_and_packets_against_its_session_and_not_its_address() {
    let casino = limited("socket_messages_per_second = 2\nrequests_per_second = 1").await;
    let token = casino.guest().await.token;
    let session = polling_from(&casino, GREEDY).await;
    post_from(&casino, GREEDY, &session, format!("40{}", json!({"token": token}))).await;
    let read_until = async |words: &str| loop {
        let reply = get_from(&casino, GREEDY, &session).await;
        assert_eq!(reply.status, 200, "{}", reply.text);
        if reply.text.contains(words) {
            break;
        }
    };
    read_until("myData").await;
    let call = r#"427["gameService",{"action":"get-game-state"}]"#;
    assert_eq!(post_from(&casino, GREEDY, &session, [call; 60].join("\u{1e}")).await.status, 200);
    read_until(&format!(r#"437[{{"error":"{SLOW_DOWN}","code":"too_many_requests"}}]"#)).await;

    let mut accepted = 0;
    let refusal = loop {
        match post_from(&casino, GREEDY, &session, r#"42["dance"]"#).await {
            reply if reply.status == 200 => accepted += 1,
            reply => break reply,
        }
    };
    refusal.refused(429, SLOW_DOWN);
    assert!(accepted > 20, "more than the address's own burst of requests, but it was {accepted}");
    assert_eq!(get_from(&casino, GREEDY, &session).await.body["message"], "Session ID unknown");
}
