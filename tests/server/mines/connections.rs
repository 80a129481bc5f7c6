use diesel::connection::SimpleConnection;
use futures_util::SinkExt;
use futures_util::future::join_all;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::support::mines::{MinesClient, play};
use crate::support::{Casino, OPERATOR_KEY, Socket, eventually};

async fn all_gone(casino: &Casino) {
    eventually("sockets and actors are gone", async || {
        let sockets = casino.get("/api/admin/totals", OPERATOR_KEY).await.data()["sockets"].take();
        (sockets == 0 && casino.services().registry.count("mines_session") == 0).then_some(())
    })
    .await;
}

#[tokio::test]
async fn calls_sent_the_instant_of_connecting_are_all_answered_while_the_wallet_is_held_up() {
    let casino = Casino::start().await;
    let guests = join_all((0..100).map(|_| casino.guest())).await;
    let mut other_process = casino.database();
    other_process.batch_execute("BEGIN IMMEDIATE").unwrap();
    let calls = ["get-game-state", "get-game-config", "get-rates", "get-game-seeds"];
    let opening = guests.iter().chain(&guests).map(async |guest| {
        let mut client = MinesClient::open(&casino, &guest.token).await.unwrap();
        for action in calls {
            client.send(json!({"action": action})).await;
        }
        client
    });
    let clients = join_all(opening).await;
    other_process.batch_execute("COMMIT").unwrap();
    for mut client in clients {
        for (id, field) in (1..).zip(["status", "minBetAmount", "USD", "userSeed"]) {
            assert!(!client.ack(id).await[field].is_null());
        }
        let events: Vec<_> = client.pushes.iter().map(|(event, _)| event.as_str()).collect();
        assert_eq!(events, ["onBalanceChange", "betsConfig", "betsRanges", "myData"]);
    }
    all_gone(&casino).await;
}

#[tokio::test]
async fn clients_that_connect_and_drop_at_once_leave_nothing_behind() {
    let casino = Casino::start().await;
    let guests = join_all((0..20).map(|_| casino.guest())).await;
    join_all(guests.iter().cycle().take(200).enumerate().map(async |(index, guest)| {
        let mut socket = Socket::connect(&casino, "/socket.io/?EIO=4&transport=websocket").await;
        socket.send(format!("40{}", json!({"token": guest.token}))).await;
        if index % 2 == 0 {
            socket2::SockRef::from(socket.0.get_ref()).set_linger(Some(std::time::Duration::ZERO)).unwrap();
        }
    }))
    .await;
    all_gone(&casino).await;
}

#[tokio::test]
async fn a_silent_peer_or_one_that_never_connects_is_closed() {
    let casino = Casino::with("[socketio]\nping_interval_ms = 50\nping_timeout_ms = 1000").await;
    let mut client = MinesClient::open(&casino, &casino.guest().await.token).await.unwrap();
    client.socket.closed().await;
    all_gone(&casino).await;

    let casino = Casino::with("socketio.connect_timeout_ms = 50").await;
    Socket::connect(&casino, "/socket.io/?EIO=4&transport=websocket").await.closed().await;
    all_gone(&casino).await;
}

#[tokio::test]
async fn a_peer_that_stops_reading_is_cut_and_others_play_on() {
    let casino = Casino::with("limits.stall_seconds = 1").await;
    let mut deaf = MinesClient::connect(&casino, &casino.guest().await.token).await;
    let mut other = MinesClient::connect(&casino, &casino.guest().await.token).await;
    let flood = async {
        for _ in 0..2_000_000 {
            if deaf
                .socket
                .0
                .send(Message::text(r#"421["gameService",{"action":"get-game-config"}]"#))
                .await
                .is_err()
            {
                return;
            }
        }
        panic!("the socket was never closed");
    };
    tokio::join!(flood, other.begin(&casino, "1", 3));
    drop(other);
    all_gone(&casino).await;
}

#[tokio::test]
async fn every_tab_follows_the_round_the_balance_and_the_avatar() {
    let mut casino = Casino::start().await;
    let player = casino.funded("USD", "10").await;
    let (mut first, mut second) = (
        MinesClient::connect(&casino, &player.token).await,
        MinesClient::connect(&casino, &player.token).await,
    );
    assert_eq!(casino.services().registry.count("mines_session"), 1);
    let started = first.call(play(1, 3)).await;
    assert_eq!(second.push("onGameState").await, started);
    casino.transfer(&player, "deposit", "5").await.data();
    first.socket.send(r#"42["changeGameAvatar",{"gameAvatar":"7"}]"#).await;
    for tab in [&mut first, &mut second] {
        assert_eq!(tab.push("onBalanceChange").await["balance"], "9.00");
        assert_eq!(tab.push("onBalanceChange").await["balance"], "14.00");
        assert_eq!(tab.push("myData").await["gameAvatar"], "7");
    }
    second.refused(play(1, 3), "already in progress").await;

    casino.restart().await;
    let mut later = MinesClient::open(&casino, &player.token).await.unwrap();
    assert_eq!(later.drain().await[3].1["gameAvatar"], "7");
}

#[tokio::test]
async fn two_tabs_cashing_out_together_are_paid_once() {
    let casino = Casino::start().await;
    let player = casino.funded("USD", "1").await;
    let (mut first, mut second) = (
        MinesClient::connect(&casino, &player.token).await,
        MinesClient::connect(&casino, &player.token).await,
    );
    first.begin(&casino, "1", 1).await;
    let (one, other) = tokio::join!(first.action("payout"), second.action("payout"));
    assert!((one["status"] == "win") != (other["status"] == "win"));
    assert_eq!(casino.balance(&player).await, "1.07");
}

#[tokio::test]
async fn an_actors_state_withholds_its_mines_and_seeds() {
    let casino = Casino::start().await;
    let mut client = MinesClient::connect(&casino, &casino.guest().await.token).await;
    let board = client.begin(&casino, "1", 1).await;
    let listed = casino.get("/api/admin/actors?kind=mines_session", OPERATOR_KEY).await.data();
    assert!(listed[0]["messagesHandled"].as_u64().unwrap() >= 3);
    let state = casino.get("/api/admin/actors/mines_session/1", OPERATOR_KEY).await.data()["state"].take();
    let round = json!({"gameId": 1, "currency": "DEMO", "stakeMinorUnits": 100, "minesCount": 3, "openedCells": [board.safe[0]]});
    assert_eq!(state, json!({"player": 1, "sockets": 1, "nextNonce": 2, "openRounds": [round]}));
}

#[tokio::test]
async fn up_to_three_reads_may_come_in_the_connect_packet() {
    let casino = Casino::start().await;
    let mut socket = Socket::connect(&casino, "/socket.io/?EIO=4&transport=websocket").await;
    socket.receive().await.unwrap();
    let calls = json!({"0": "payout", "1": "get-game-state", "2": "get-none", "3": "get-game-state", "4": "get-game-state"});
    socket.send(format!("40{}", json!({"token": casino.guest().await.token, "calls": calls}))).await;
    let mut acks = Vec::new();
    while acks.len() < 4 {
        let frame = socket.receive().await.unwrap();
        acks.extend(frame.strip_prefix("43").map(|ack| ack[..11].to_owned()));
        if frame.starts_with("433") {
            socket.send(r#"429["gameService",{"action":"get-game-state"}]"#).await;
        }
    }
    assert_eq!(acks, [r#"1[{"status""#, r#"2[{"error":"#, r#"3[{"status""#, r#"9[{"status""#]);
}
