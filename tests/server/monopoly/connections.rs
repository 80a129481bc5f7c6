//! Silent, stalled, flooding and vanishing sockets.

use futures_util::StreamExt;
use serde_json::json;
use socket2::SockRef;
use tokio_tungstenite::tungstenite::Message;

use super::client::*;
use crate::support::{Casino, PATIENCE, eventually};

#[tokio::test]
async fn a_silent_lobby_is_kept_open_by_pings() {
    let casino = Casino::with("[websocket]\nping_interval_ms = 20\nping_timeout_ms = 60000").await;
    let [mut a] = lobby(&casino, plain()).await;
    for _ in 0..3 {
        let frame = tokio::time::timeout(PATIENCE, a.socket.0.next()).await.unwrap();
        assert!(matches!(frame, Some(Ok(Message::Ping(_)))), "{frame:?}");
    }
    casino.clock.advance(seconds(90));
    Client::connect(&casino, "b", &a.code).await.sit(json!({})).await;
    a.expect("PLAYER_JOINED").await;
}

/// `c` stops reading while the others chat, for at most `lines` lines each.
async fn a_stalled_reader_loses_the_seat(casino: &Casino, lines: usize) -> Client {
    let [mut a, mut b, stalled] = started(casino, plain()).await;
    SockRef::from(stalled.socket.0.get_ref()).set_recv_buffer_size(4096).unwrap();
    // Each of these characters takes six bytes on the wire.
    let line = json!({"message": "\u{1}".repeat(500)});
    let mut gone = None;
    for _ in 0..lines {
        a.send_with("MESSAGE", line.clone()).await;
        b.send_with("MESSAGE", line.clone()).await;
        for _ in 0..2 {
            a.until("MESSAGE").await;
            gone = gone.or(Some(b.socket.json().await).filter(|message| message["type"] != "MESSAGE"));
        }
        if gone.is_some() {
            break;
        }
    }
    let gone = match gone {
        Some(gone) => gone,
        None => b.until("PLAYER_DISCONNECTED").await,
    };
    assert_eq!((&gone["playerId"], column(&gone["players"], "id")), (&json!("c"), json!(["a", "b"])));
    a.send("ROLL_DICE").await;
    b.until("DICE_ROLLED").await;
    stalled
}

#[tokio::test]
async fn a_player_who_falls_too_far_behind_is_cut() {
    let casino = Casino::with("limits.stall_seconds = 600").await;
    a_stalled_reader_loses_the_seat(&casino, 2000).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_player_who_stops_reading_loses_the_tcp_connection() {
    let casino = Casino::with("limits.stall_seconds = 1").await;
    let mut stalled = a_stalled_reader_loses_the_seat(&casino, 100).await;
    assert_eq!(stalled.socket.closed().await, None);
}

#[tokio::test]
async fn messages_sent_without_waiting_apply_in_order() {
    let casino = Casino::start().await;
    let mut a = Client::connect(&casino, "a", "").await;
    for message in [
        json!({"type": "JOIN_GAME", "playerId": "a", "gameId": "00000000"}),
        json!({"type": "CREATE_GAME", "playerId": "a"}),
        json!({"type": "LEAVE_GAME"}),
        json!({"type": "CREATE_GAME", "playerId": "a"}),
    ] {
        a.socket.send(message).await;
    }
    for number in 0..100 {
        a.socket.send(json!({"type": "MESSAGE", "message": number.to_string()})).await;
    }
    for kind in ["ERROR", "GAME_CREATED", "PLAYER_DISCONNECTED", "GAME_CREATED"] {
        a.expect(kind).await;
    }
    for number in 0..100 {
        assert_eq!(a.expect("MESSAGE").await["message"], number.to_string());
    }
}

#[tokio::test]
async fn a_flood_is_refused_and_the_opponent_still_moves() {
    let casino = Casino::start().await;
    let [mut a, mut b] = started(&casino, plain()).await;
    let stall = stall_the_wallet(&casino);
    for _ in 0..1000 {
        b.send_with("MESSAGE", json!({"message": "flood"})).await;
    }
    assert_eq!(b.expect("ERROR").await["message"], "The server is busy; try again");
    a.send("ROLL_DICE").await;
    let room = casino.services().registry.row(ROOM_KIND, &a.code).unwrap();
    eventually("the roll reaches the room", async || (room.stats.depth() == 2).then_some(())).await;
    drop(stall);
    let first_two = [a.socket.json().await, a.socket.json().await];
    assert!(first_two.iter().any(|message| message["type"] == "DICE_ROLLED"), "{first_two:?}");
}

#[tokio::test]
async fn rooms_go_when_their_sockets_close_reset_or_fall_silent() {
    let casino = Casino::with("[websocket]\nping_interval_ms = 100\nping_timeout_ms = 3000").await;
    let mut silent = Vec::new();
    for room in 0..12 {
        let mut clients = started(&casino, plain::<2>()).await;
        match room % 3 {
            0 => clients[0].hang_up().await,
            1 => clients.iter().for_each(|client| {
                SockRef::from(client.socket.0.get_ref()).set_linger(Some(seconds(0))).unwrap()
            }),
            _ => silent.push(clients),
        }
    }
    no_rooms_left(&casino).await;
    assert_eq!(casino.number("SELECT count(*) FROM monopoly_tables WHERE ended_at IS NOT NULL"), 12);
}
