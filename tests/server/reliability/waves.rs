//! Waves of sockets and rooms that end by close, reset and silence leave nothing behind. `WAVES` is their number.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use socket2::SockRef;

use super::rig::Rig;
use super::size;
use super::usage::{Counts, memory_kib};
use crate::monopoly::client::{plain, started};
use crate::support::mines::MinesClient;
use crate::support::{Api, Casino, OPERATOR_KEY, Player, Socket, eventually};

const HASTY_CLIENTS: usize = 200;
const ROOMS: usize = 12;
const PING_INTERVAL_MS: &str = "200";
const PING_TIMEOUT_MS: &str = "2500";
const SLACK_KIB: u64 = 4096;

/// Closes a third of the sockets and resets a third. The others are returned, to be held without being read.
async fn end(sockets: impl IntoIterator<Item = Socket>, way: usize) -> Vec<Socket> {
    let mut silent = Vec::new();
    for mut socket in sockets {
        match way % 3 {
            0 => _ = socket.0.close(None).await,
            1 => SockRef::from(socket.0.get_ref()).set_linger(Some(Duration::ZERO)).unwrap(),
            _ => silent.push(socket),
        }
    }
    silent
}

async fn guests(api: &Api) -> Vec<Player> {
    let api = Api::new(api.address);
    join_all((0..ROOMS).map(|_| api.guest())).await
}

/// Returns the silent sockets.
async fn wave(api: &Api, guests: &[Player]) -> Vec<Socket> {
    let mut silent = Vec::new();
    for (way, guest) in guests.iter().enumerate() {
        let seats = started(api, plain::<2>()).await.map(|client| client.socket);
        let mines = MinesClient::connect(api, &guest.token).await.socket;
        let feed = Socket::connect(api, &format!("/ws/color?token={}", guest.token)).await;
        silent.extend(end(seats.into_iter().chain([mines, feed]), way).await);
    }
    // All are open at once, so that each wave has the same peak.
    let hasty =
        join_all((0..HASTY_CLIENTS).map(|_| Socket::connect(api, "/socket.io/?EIO=4&transport=websocket")))
            .await;
    for (way, (mut socket, guest)) in hasty.into_iter().zip(guests.iter().cycle()).enumerate() {
        let connect = format!("40{}", json!({"token": guest.token}));
        _ = futures_util::SinkExt::send(&mut socket.0, connect.into()).await;
        silent.extend(end([socket], way).await);
    }
    silent
}

#[tokio::test]
async fn sockets_actors_and_descriptors_return_after_each_wave_and_memory_levels_off() {
    let rig = Rig::new()
        .with("CROUPIER_SOCKETIO__PING_INTERVAL_MS", PING_INTERVAL_MS)
        .with("CROUPIER_SOCKETIO__PING_TIMEOUT_MS", PING_TIMEOUT_MS)
        .with("CROUPIER_WEBSOCKET__PING_INTERVAL_MS", PING_INTERVAL_MS)
        .with("CROUPIER_WEBSOCKET__PING_TIMEOUT_MS", PING_TIMEOUT_MS);
    let server = rig.start();
    let (at_rest, guests) = (Counts::of(&server).await, guests(&server).await);
    let mut memory = Vec::new();
    for _ in 0..size("WAVES", 4) {
        let _silent = wave(&server, &guests).await;
        at_rest.return_in(&server).await;
        memory.push(memory_kib(&server));
    }
    println!("KiB after each wave: {memory:?}");
    let (earlier, later) = memory.split_at(memory.len() / 2);
    assert!(later.iter().max() <= earlier.iter().max().map(|most| most + SLACK_KIB).as_ref());
}

#[tokio::test]
async fn tasks_and_timers_return_after_a_wave() {
    let heartbeat = format!("ping_interval_ms = {PING_INTERVAL_MS}\nping_timeout_ms = {PING_TIMEOUT_MS}");
    let connect_timeout = format!("connect_timeout_ms = {PING_TIMEOUT_MS}");
    let casino =
        Casino::with(&format!("[socketio]\n{heartbeat}\n{connect_timeout}\n[websocket]\n{heartbeat}")).await;
    casino.clock.watch_runtimes();
    let guests = guests(&casino).await;
    // Every actor and timer holds the clock, which accounts for the tasks that tokio does not count.
    let held = || [casino.clock.server_tasks(), casino.clock.sleepers(), Arc::strong_count(&casino.clock)];
    casino.get("/api/game/period/current", "").await.data();
    let at_rest = held();

    let _silent = wave(&casino, &guests).await;
    let _open = MinesClient::connect(&casino, &guests[0].token).await;
    let _unnamed = Socket::connect(&casino, "/socket.io/?EIO=4&transport=websocket").await;
    assert!(casino.clock.server_tasks() > at_rest[0], "the timer of a socket without a token is counted");
    let is_back = async || {
        let sockets = casino.get("/api/admin/totals", OPERATOR_KEY).await.data()["sockets"].take();
        (sockets == 0 && held().iter().zip(at_rest).all(|(&now, before)| now <= before)).then_some(())
    };
    println!("tasks, timers and holders of the clock: {at_rest:?}, then {:?}", held());
    eventually("tasks and timers return", is_back).await;
}
