use serde_json::json;
use tokio::io::AsyncReadExt;

use super::*;
use crate::support::{PATIENCE, eventually};

#[tokio::test]
async fn sockets_of_every_kind_count_for_their_address_and_in_all() {
    let casino = limited("sockets_per_address = 4\nmax_sockets = 5").await;
    let mut open = Vec::new();
    for path in [MINES, MONOPOLY, COLOR] {
        open.push(socket_from(&casino, GREEDY, path).await.unwrap());
    }
    polling_from(&casino, GREEDY).await;
    let all_refused = async |address, status, words| {
        for path in [MINES, MONOPOLY, COLOR] {
            assert_eq!(socket_from(&casino, address, path).await.err().unwrap().as_u16(), status, "{path}");
        }
        get_from(&casino, address, POLLING).await.refused(status, words);
    };
    all_refused(GREEDY, 429, "Too many open sockets").await;
    let _fifth = socket_from(&casino, MODEST, MONOPOLY).await.unwrap();
    all_refused(MODEST, 503, "The server is full").await;
    get_from(&casino, MODEST, "/api/site").await.data();

    open.clear();
    for path in [MINES, MONOPOLY, COLOR] {
        open.push(
            eventually("a place is free", async || socket_from(&casino, GREEDY, path).await.ok()).await,
        );
    }
}

#[tokio::test]
async fn connections_past_an_addresses_share_are_closed_unread() {
    let casino = limited("connections_per_address = 2\nrequest_seconds = 600\n[proxy]\ntrusted = []").await;
    let held = [Socket::connect(&casino, COLOR).await, Socket::connect(&casino, COLOR).await];
    let mut third = TcpStream::connect(casino.address).await.unwrap();
    let read = tokio::time::timeout(PATIENCE, third.read(&mut [0])).await.expect("it is closed");
    assert_eq!(read.unwrap_or(0), 0);
    drop(held);
    eventually("a connection is served", async || {
        casino.request(Method::GET, "/healthz", "").send().await.ok()
    })
    .await;

    let behind_proxy = limited("connections_per_address = 1").await;
    let _both = [Socket::connect(&behind_proxy, COLOR).await, Socket::connect(&behind_proxy, COLOR).await];
}

#[tokio::test]
async fn rooms_count_for_their_address_and_in_all() {
    let casino = limited("rooms_per_hour = 2\nmax_rooms = 3").await;
    let mut creators = Vec::new();
    for (address, expected) in [
        (GREEDY, "GAME_CREATED"),
        (GREEDY, "GAME_CREATED"),
        (GREEDY, "Too many new rooms from this address"),
        (MODEST, "GAME_CREATED"),
        (MODEST, "no room for another table"),
    ] {
        let mut socket = socket_from(&casino, address, MONOPOLY).await.unwrap();
        socket.json().await;
        socket.send(json!({"type": "CREATE_GAME", "playerId": "a"})).await;
        let answer = socket.json().await;
        assert!(answer.to_string().contains(expected), "{answer}");
        creators.push((socket, answer));
    }
    let join = json!({"type": "JOIN_GAME", "playerId": "b", "gameId": creators[0].1["gameId"]});
    let (refused_creator, _) = &mut creators[2];
    refused_creator.send(join).await;
    assert_eq!(refused_creator.json().await["type"], "PLAYER_JOINED");
}

#[tokio::test]
async fn a_room_counts_for_its_creators_address_until_it_ends_whoever_is_left_in_it() {
    let casino = limited("rooms_per_address = 1").await;
    let ask = async |address, request: serde_json::Value| {
        let mut socket = socket_from(&casino, address, MONOPOLY).await.unwrap();
        socket.json().await;
        socket.send(request).await;
        (socket.json().await, socket)
    };
    let create = json!({"type": "CREATE_GAME", "playerId": "a"});
    let (created, mut creator) = ask(GREEDY, create.clone()).await;
    let (_, mut guest) =
        ask(MODEST, json!({"type": "JOIN_GAME", "playerId": "b", "gameId": created["gameId"]})).await;
    creator.send(json!({"type": "LEAVE_GAME"})).await;
    while guest.json().await["type"] != "PLAYER_DISCONNECTED" {}

    let (refusal, _) = ask(GREEDY, create.clone()).await;
    assert!(refusal["message"].as_str().unwrap().contains("Too many open rooms"), "{refusal}");
    assert_eq!(ask(MODEST, create.clone()).await.0["type"], "GAME_CREATED");
    guest.send(json!({"type": "LEAVE_GAME"})).await;
    eventually("the place is free", async || {
        (ask(GREEDY, create.clone()).await.0["type"] == "GAME_CREATED").then_some(())
    })
    .await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_soft_limit_on_open_files_is_raised_and_sockets_stay_within_the_hard_one() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut command = std::process::Command::new("sh");
    command.args([
        "-c",
        r#"ulimit -Sn 128 && ulimit -Hn 512 && exec "$0" "$@""#,
        env!("CARGO_BIN_EXE_croupier"),
    ]);
    let server = crate::support::Process::run(&mut command, folder.path());
    server.logged("512 open files leaves room for 336 of the 50000 sockets").await;
    let mut open = Vec::new();
    for _ in 0..336 {
        open.push(Socket::connect(&server, MONOPOLY).await);
    }
    assert_eq!(socket_from(&server, GREEDY, MONOPOLY).await.err().unwrap(), 503);
    server.guest().await;
}
