use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use super::*;
use crate::monopoly::client::{Client, paying};
use crate::support::Socket;
use crate::support::mines::{MinesClient, step};

const POLICY: Option<u16> = Some(1008);

async fn log_out(api: &Api, player: &Player) -> Reply {
    api.post("/api/auth/logout", &player.token, "").await
}

/// As our page opens it, with no token in the address.
async fn color_feed(api: &Api, player: &Player) -> Socket {
    let mut request = format!("ws://{}/ws/color", api.address).into_client_request().unwrap();
    let offer = format!("bearer, {}", player.token);
    request.headers_mut().insert("sec-websocket-protocol", offer.parse().unwrap());
    let stream = TcpStream::connect(api.address).await.unwrap();
    let mut feed = Socket(tokio_tungstenite::client_async(request, stream).await.unwrap().0);
    while feed.json().await["type"] != "BALANCE" {}
    feed
}

#[tokio::test]
async fn logging_out_ends_that_session_in_every_currency_and_for_good() {
    let mut casino = Casino::start().await;
    let (other_device, player) = (ann(&casino, "register").await, ann(&casino, "login").await);
    let in_euros = in_currency(&casino, &player, "EUR").await;
    log_out(&casino, &in_euros).await.data();
    for _ in 0..2 {
        // The ended session had the highest id, which a new one must not get again.
        ann(&casino, "login").await;
        for ended in [&player, &in_euros] {
            profile(&casino, ended).await.refused(401, "has ended");
            log_out(&casino, ended).await.refused(401, "has ended");
            assert!(MinesClient::open(&casino, &ended.token).await.err().unwrap().contains("has ended"));
        }
        profile(&casino, &other_device).await.data();
        casino.restart().await;
    }
}

#[tokio::test]
async fn an_ended_sessions_sockets_close_and_its_rounds_wait() {
    let casino = Casino::start().await;
    let (player, other_device) = (ann(&casino, "register").await, ann(&casino, "login").await);
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let board = mines.begin(&casino, "2", 1).await;
    let mut feeds = [
        color_feed(&casino, &player).await,
        Socket::connect(&casino, &format!("/ws/color?token={}", player.token)).await,
    ];
    let mut table = Client::connect(&casino, "a", "").await;
    table.sit(paying(&player, "5")).await;
    let mut elsewhere = MinesClient::connect(&casino, &other_device.token).await;

    log_out(&casino, &player).await.data();
    mines.socket.closed().await;
    for socket in feeds.iter_mut().chain([&mut table.socket]) {
        assert_eq!(socket.closed().await, POLICY);
    }
    assert_eq!(elsewhere.call(step(board.safe[1])).await["status"], "in-game");
    let mut back = Client::connect(&casino, "a", &table.code).await;
    let with = |player: &Player| json!({"seatToken": table.seat_token, "token": player.token});
    assert_eq!(back.refusal("REJOIN_GAME", with(&player)).await, "Unauthorized: this session has ended");
    for without_the_owner in [json!({"seatToken": table.seat_token}), with(&casino.guest().await)] {
        assert_eq!(
            back.refusal("REJOIN_GAME", without_the_owner).await,
            "Unauthorized: this session has ended"
        );
    }
    back.send_with("REJOIN_GAME", with(&other_device)).await;
    back.expect("GAME_STATE").await;
    assert_eq!(casino.balance(&player).await, "9993.00");
    log_out(&casino, &other_device).await.data();
    assert_eq!(back.socket.closed().await, POLICY);
}

#[tokio::test]
async fn a_seat_resumed_with_its_own_token_alone_still_closes_with_the_session_that_paid() {
    let mut casino = Casino::start().await;
    let player = casino.guest().await;
    let mut table = Client::connect(&casino, "a", "").await;
    table.sit(paying(&player, "5")).await;
    casino.restart().await;
    table.rejoin(&casino).await;
    log_out(&casino, &player).await.data();
    assert_eq!(table.socket.closed().await, POLICY);
}

#[tokio::test]
async fn a_bet_that_was_begun_before_the_end_cannot_be_finished_after_it() {
    let casino = Casino::start().await;
    let (player, body) = (casino.guest().await, r#"{"color":"red","amount":10}"#);
    let mut slow = TcpStream::connect(casino.address).await.unwrap();
    let head = format!(
        "POST /api/game/bet HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {}\r\nConnection: close\r\n\
         Content-Length: {}\r\nExpect: 100-continue\r\n\r\n",
        player.token,
        body.len()
    );
    slow.write_all(head.as_bytes()).await.unwrap();
    slow.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();
    log_out(&casino, &player).await.data();
    slow.write_all(body.as_bytes()).await.unwrap();
    let mut status = [0; 12];
    slow.read_exact(&mut status).await.unwrap();
    assert_eq!((&status, casino.balance(&player).await.as_str()), (b"HTTP/1.1 401", "10000.00"));
}

#[tokio::test]
async fn the_operator_and_support_end_all_of_a_players_sessions_and_links() {
    let casino = Casino::start().await;
    let (first, second) = (casino.launch("p", "USD").await, casino.launch("p", "EUR").await);
    let (bystander, unused) = (casino.launch("q", "USD").await, launch_link(&casino, "p").await);
    let mut mines = MinesClient::connect(&casino, &first.token).await;
    let ended = delete(&casino, "/api/operator/players/p/sessions", OPERATOR_KEY).await.data();
    assert_eq!(ended, json!({"sessions": 2, "launchLinks": 3}));
    mines.socket.closed().await;
    for player in [&first, &second] {
        profile(&casino, player).await.refused(401, "has ended");
    }
    casino.post("/api/auth", "", unused).await.refused(401, "ended");
    profile(&casino, &bystander).await.data();
    delete(&casino, "/api/operator/players/nobody/sessions", OPERATOR_KEY).await.refused(404, "not found");

    let (again, sue) = (casino.launch("p", "USD").await, casino.staff("sue", "support").await);
    profile(&casino, &again).await.data();
    delete(&casino, "/api/admin/players/p/sessions", &sue).await.refused(400, "reason");
    let request = casino.request(Method::DELETE, "/api/admin/players/p/sessions", &sue);
    Reply::to(request.json(&json!({"reason": "Lost phone"}))).await.data();
    profile(&casino, &again).await.refused(401, "has ended");
    let logged = casino.changes("action=player.end-sessions").await;
    assert_eq!(
        [&logged[0]["who"], &logged[0]["reason"], &logged[1]["who"]],
        ["sue", "Lost phone", "operator key"]
    );
}

#[tokio::test]
async fn expired_sessions_are_cleared_out_but_not_from_under_an_open_socket() {
    let mut casino = Casino::start().await;
    let stored = |casino: &Casino| casino.number("SELECT count(*) FROM player_sessions");
    let connected = casino.guest().await;
    let mut mines = MinesClient::connect(&casino, &connected.token).await;
    futures_util::future::join_all((0..20).map(|_| casino.guest())).await;
    casino.clock.advance(2 * DAY);
    tokio::join!(casino.guest(), casino.guest());
    assert_eq!(stored(&casino), 3);

    profile(&casino, &connected).await.refused(401, "expired");
    mines.begin(&casino, "1", 0).await;
    log_out(&casino, &connected).await.data();
    mines.socket.closed().await;
    casino.clock.advance(2 * DAY);
    casino.restart().await;
    casino.guest().await;
    assert_eq!(stored(&casino), 1);
}

#[tokio::test]
async fn a_player_has_at_most_a_thousand_sessions() {
    let casino = Casino::start().await;
    let oldest = casino.launch("p", "USD").await;
    casino.sql(
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 998)
         INSERT INTO player_sessions (player_id, expires_at) SELECT player_id, expires_at FROM player_sessions, n",
    );
    casino.launch("p", "USD").await;
    profile(&casino, &oldest).await.data();
    casino.launch("p", "USD").await;
    profile(&casino, &oldest).await.refused(401, "has ended");
    assert_eq!(casino.number("SELECT count(*) FROM player_sessions"), 1000);
}

#[tokio::test]
async fn a_bet_reads_no_session_from_storage() {
    let casino = Casino::start().await;
    let player = casino.guest().await;
    casino.sql("ALTER TABLE player_sessions RENAME TO out_of_reach");
    casino.post("/api/game/bet", &player.token, json!({"color": "red", "amount": 10})).await.data();
    MinesClient::connect(&casino, &player.token).await.begin(&casino, "1", 1).await;
    casino.sql("ALTER TABLE out_of_reach RENAME TO player_sessions");
}
