//! Bounds on size and time, which hold with rate limiting off.

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::*;
use crate::support::PATIENCE;
use crate::support::mines::MinesClient;

/// All that the server says before it hangs up.
async fn answer_to(api: &Api, unfinished: &str) -> String {
    let mut stream = TcpStream::connect(api.address).await.unwrap();
    stream.write_all(unfinished.as_bytes()).await.unwrap();
    let mut answer = String::new();
    let ended = tokio::time::timeout(PATIENCE, stream.read_to_string(&mut answer)).await;
    ended.unwrap_or_else(|_| panic!("{unfinished:?} is left open")).unwrap();
    answer
}

#[tokio::test]
async fn a_request_that_never_finishes_is_answered_and_closed() {
    let casino = Casino::with("limits.request_seconds = 2").await;
    let session = polling_from(&casino, GREEDY).await;
    let post = |path: &str, rest: &str| format!("POST {path} HTTP/1.1\r\nHost: x\r\n{rest}");
    let (sized, chunked) = ("Content-Length: 9\r\n\r\n{", "Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n");
    let cases = [
        (String::new(), "408"),
        ("GET / HTTP/1.1\r\nUpgrade: websocket\r\n".to_owned(), "408"),
        ("GET /healthz HTTP/1.1\r\nHost: x\r\n\r\nGET /hea".to_owned(), "408"),
        (post("/api/auth/login", sized), "The body did not arrive within 2 s"),
        (post("/api/auth/login", chunked), "The body did not arrive within 2 s"),
        (post(&session, sized), "The body did not arrive within 2 s"),
        (
            post(
                "/api/auth/login",
                "Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n",
            ),
            "`username` is required",
        ),
        (post("/nowhere", sized), "404"),
        (post("/nowhere", chunked), "404"),
    ];
    let answers =
        futures_util::future::join_all(cases.iter().map(|(request, _)| answer_to(&casino, request))).await;
    for ((request, words), answer) in cases.iter().zip(answers) {
        assert!(answer.contains(words), "{request:?} got {answer:?}");
    }
}

#[tokio::test]
async fn json_may_nest_64_deep_and_no_deeper() {
    let casino = Casino::start().await;
    let message = |depth: usize| {
        let (brackets_in_text, nested) =
            (format!("\\\"{}", "[".repeat(100)), "[".repeat(depth - 1) + &"]".repeat(depth - 1));
        format!(
            r#"{{"username":"{brackets_in_text}","password":"","action":"get-game-state","extra":{nested}}}"#
        )
    };
    let mut mines = MinesClient::connect(&casino, &casino.guest().await.token).await;
    let mut monopoly = Socket::connect(&casino, MONOPOLY).await;
    monopoly.json().await;

    casino.post("/api/auth/login", "", message(64)).await.refused(401, "Wrong username");
    assert_eq!(mines.call(message(64)).await, json!({"status": "none"}));
    monopoly.send(message(64)).await;
    assert_eq!(monopoly.json().await["message"], "Unknown message type");
    for depth in [65, 30_000] {
        casino.post("/api/auth/login", "", message(depth)).await.refused(400, "nested more than 64 deep");
        mines.refused(message(depth), "nested more than 64 deep").await;
        monopoly.send(message(depth)).await;
        assert!(monopoly.json().await.to_string().contains("nested more than 64 deep"));
    }
}

#[tokio::test]
async fn an_oversized_message_ends_the_colour_feed_or_a_polling_session() {
    let casino = Casino::start().await;
    let mut feed = Socket::connect(&casino, COLOR).await;
    feed.send("x".repeat(65_537)).await;
    assert!(matches!(feed.closed().await, Some(1009) | None));
    let session = polling_from(&casino, GREEDY).await;
    casino.post(&session, "", "x".repeat(65_537)).await.refused(413, "65536 bytes");
    assert_eq!(casino.get(&session, "").await.body["message"], "Session ID unknown");
}
