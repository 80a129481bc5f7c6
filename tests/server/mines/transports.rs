//! Polling, and its upgrade to a WebSocket.

use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use crate::support::mines::play;
use crate::support::{Casino, OPERATOR_KEY, Reply, Socket, eventually};

const POLLING: &str = "/socket.io/?EIO=4&transport=polling";
const WEBSOCKET: &str = "/socket.io/?EIO=4&transport=websocket";
const COUNTRY_HEADER: &str = "CF-IPCountry";

struct Polling {
    path: String,
    upgrade_path: String,
}

impl Polling {
    /// It has sent its connect packet, and fetched nothing.
    async fn open(casino: &Casino) -> Polling {
        Polling::open_as(casino, &casino.guest().await.token).await
    }

    async fn open_as(casino: &Casino, token: &str) -> Polling {
        let request = casino.request(Method::GET, &format!("{POLLING}&token={token}"), "");
        let open = Reply::to(request.header(COUNTRY_HEADER, "US")).await.text;
        let open: Value = serde_json::from_str(&open[1..]).unwrap();
        let [path, upgrade_path] =
            [POLLING, WEBSOCKET].map(|start| format!("{start}&sid={}", open["sid"].as_str().unwrap()));
        assert_eq!(casino.post(&path, "", "40").await.text, "ok");
        Polling { path, upgrade_path }
    }

    /// The packets up to the end of the reply that has these words.
    async fn until(&self, casino: &Casino, words: &str) -> Vec<String> {
        let mut packets = Vec::<String>::new();
        while !packets.iter().any(|packet| packet.contains(words)) {
            let reply = casino.get(&self.path, "").await;
            assert_eq!(reply.status, 200, "{}", reply.text);
            packets.extend(reply.text.split('\u{1e}').map(str::to_owned));
        }
        packets
    }

    async fn probe(&self, casino: &Casino) -> Socket {
        let mut socket = Socket::connect(casino, &self.upgrade_path).await;
        socket.send("2probe").await;
        assert_eq!(socket.receive().await.unwrap(), "3probe");
        socket
    }
}

fn call(id: usize, action: &str) -> String {
    format!(r#"42{id}["gameService",{{"action":"{action}"}}]"#)
}

async fn sockets_become(casino: &Casino, count: usize) {
    eventually("the sockets are counted", async || {
        (casino.get("/api/admin/totals", OPERATOR_KEY).await.data()["sockets"] == count).then_some(())
    })
    .await;
}

#[tokio::test]
async fn an_upgrade_keeps_every_unfetched_packet_in_order_and_the_one_place() {
    let casino = Casino::with("limits.max_sockets = 1").await;
    let polling = Polling::open(&casino).await;
    // Their acks are more than one poll can fetch.
    let calls: Vec<_> = (0..50).map(|id| call(id, "get-game-config")).collect();
    casino.post(&polling.path, "", calls.join("\u{1e}")).await;
    let mut socket = polling.probe(&casino).await;
    socket.send("5").await;
    socket.send(call(50, "get-game-state")).await;

    let opening =
        ["40{", r#"42["onBalanceChange""#, r#"42["betsConfig""#, r#"42["betsRanges""#, r#"42["myData""#];
    for start in opening.map(str::to_owned).into_iter().chain((0..=50).map(|id| format!("43{id}[{{"))) {
        let packet = socket.receive().await.unwrap();
        assert!(packet.starts_with(&start) && !packet.contains("error"), "{packet} is not {start}");
    }
    sockets_become(&casino, 1).await;
    drop(socket);
    sockets_become(&casino, 0).await;
    assert_eq!(casino.get(&polling.path, "").await.body["message"], "Session ID unknown");
}

#[tokio::test]
async fn a_probe_ends_the_waiting_poll_and_polling_outlives_an_upgrade_that_fails() {
    let casino = Casino::start().await;
    let polling = Polling::open(&casino).await;
    polling.until(&casino, "myData").await;
    let (poll, mut socket) = tokio::join!(casino.get(&polling.path, ""), polling.probe(&casino));
    assert_eq!(poll.text, "6");
    let url = format!("ws://{}{}", casino.address, polling.upgrade_path);
    let stream = tokio::net::TcpStream::connect(casino.address).await.unwrap();
    assert!(tokio_tungstenite::client_async(url, stream).await.is_err(), "one upgrade at a time");

    socket.send(call(1, "get-game-state")).await;
    assert_eq!(socket.closed().await, Some(1002));
    casino.post(&polling.path, "", call(2, "get-game-state")).await;
    assert_eq!(polling.until(&casino, "43").await, [r#"432[{"status":"none"}]"#]);
}

#[tokio::test]
async fn an_unreadable_packet_leaves_a_polling_session_open_and_a_close_ends_it() {
    let casino = Casino::start().await;
    let polling = Polling::open(&casino).await;
    polling.until(&casino, "myData").await;
    let packets = ["hello", "", "bAAAA", "6", r#"427["gameService",{"#, &call(8, "get-game-state")];
    assert_eq!(casino.post(&polling.path, "", packets.join("\u{1e}")).await.status, 200);
    let answers = polling.until(&casino, "438[").await;
    let starts: Vec<_> = answers.iter().map(|packet| &packet[..11]).collect();
    assert_eq!(starts, [&[r#"42["excepti"#; 4][..], &[r#"437[{"error"#, r#"438[{"statu"#]].concat());
    casino.post(&polling.path, "", "1").await;
    sockets_become(&casino, 0).await;
}

#[tokio::test]
async fn a_client_may_leave_the_namespace_and_come_back_but_finds_no_other() {
    let casino = Casino::start().await;
    let mut socket =
        Socket::connect(&casino, &format!("{WEBSOCKET}&token={}", casino.guest().await.token)).await;
    socket.receive().await.unwrap();
    socket.send("40/admin,").await;
    assert_eq!(socket.receive().await.unwrap(), r#"44/admin,{"message":"Invalid namespace"}"#);
    for _ in 0..2 {
        socket.send(call(1, "get-game-state")).await;
        socket.send("40").await;
        socket.send(call(2, "get-game-state")).await;
        assert!(socket.receive().await.unwrap().starts_with("40{"));
        while !socket.receive().await.unwrap().contains("myData") {}
        assert_eq!(socket.receive().await.unwrap(), r#"432[{"status":"none"}]"#);
        socket.send("41").await;
    }
}

#[tokio::test]
async fn a_stake_is_held_against_the_country_of_the_handshake() {
    let casino = Casino::with(&format!("proxy.country_header = '{COUNTRY_HEADER}'")).await;
    let token = casino.funded("USD", "10").await.token;
    casino.put("/api/admin/countries", OPERATOR_KEY, json!({"denied": ["US"]})).await.data();
    let stake = format!("421{}", json!(["gameService", play(1, 3)]));

    let polling = Polling::open_as(&casino, &token).await;
    casino.post(&polling.path, "", &stake).await;
    assert!(polling.until(&casino, "431[").await.last().unwrap().contains("country_denied"));

    for (country, words) in [("US", "country_denied"), ("DE", "in-game")] {
        let mut request =
            format!("ws://{}{WEBSOCKET}&token={token}", casino.address).into_client_request().unwrap();
        request.headers_mut().insert(COUNTRY_HEADER, country.parse().unwrap());
        let stream = tokio::net::TcpStream::connect(casino.address).await.unwrap();
        let mut socket = Socket(tokio_tungstenite::client_async(request, stream).await.unwrap().0);
        socket.send("40").await;
        socket.send(&stake).await;
        while !socket.receive().await.unwrap().contains("myData") {}
        assert!(socket.receive().await.unwrap().contains(words), "{country}");
    }
}

#[tokio::test]
async fn a_handshake_that_no_route_takes_is_answered_and_closed() {
    let casino = Casino::start().await;
    for (path, words) in
        [("/socket.io/?EIO=3&transport=websocket", "Unsupported protocol version"), ("/api/site", "success")]
    {
        let mut stream = tokio::net::TcpStream::connect(casino.address).await.unwrap();
        let request =
            format!("GET {path} HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n");
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut answer = String::new();
        let read = tokio::time::timeout(crate::support::PATIENCE, stream.read_to_string(&mut answer));
        read.await.expect("it is closed").unwrap();
        assert!(answer.contains("connection: close") && answer.contains(words), "{answer}");
    }
}

#[tokio::test]
async fn no_stake_is_taken_after_a_close_or_in_a_flood_and_a_second_connect_is_ignored() {
    use futures_util::SinkExt;

    let casino = Casino::with("limits.rate_limiting = true").await;
    let (token, stake) = (casino.guest().await.token, format!(r#"421["gameService",{}]"#, play(1, 3)));
    let mut mines = crate::support::mines::MinesClient::connect(&casino, &token).await;
    mines.socket.send("40").await;
    assert_eq!(mines.drain().await, []);
    // Both in one write.
    mines.socket.0.feed("1".into()).await.unwrap();
    mines.socket.send(&stake).await;
    mines.socket.closed().await;

    let polling = Polling::open_as(&casino, &token).await;
    assert_eq!(casino.post(&polling.path, "", format!("1\u{1e}{stake}")).await.status, 200);
    let polling = Polling::open_as(&casino, &token).await;
    casino
        .post(&polling.path, "", format!("{stake}{}", "\u{1e}4".repeat(2300)))
        .await
        .refused(429, "slow down");

    let mut mines = crate::support::mines::MinesClient::connect(&casino, &token).await;
    assert_eq!(mines.action("get-game-state").await["status"], "none");
    let unknown = format!("ws://{}/socket.io/?EIO=4&transport=abc", casino.address);
    let stream = tokio::net::TcpStream::connect(casino.address).await.unwrap();
    assert!(tokio_tungstenite::client_async(unknown, stream).await.is_err());
}
