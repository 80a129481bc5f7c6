//! The memory of Mines players who do nothing, and of those who have left.

use std::time::{Duration, Instant};

use crate::Options;
use crate::figures::{Figures, milliseconds};
use crate::mines::Load;
use crate::player::Player;
use crate::servers::{Server, scratch};

const IDLE_PLAYERS: usize = 50_000;
const LEAVING_PLAYERS: usize = 3_000;
const AFTER_LEAVING: Duration = Duration::from_secs(60);

/// The server keeps 2,048 files and an eighth of the rest from its sockets.
fn room_for_players() -> usize {
    (rlimit::increase_nofile_limit(u64::MAX).unwrap() as usize).saturating_sub(2048) / 8 * 7
}

/// Also times the console's list of them all.
pub async fn connected(options: &Options) {
    let (wanted, folder) = (options.size(IDLE_PLAYERS), scratch());
    let players = wanted.min(room_for_players());
    if players < wanted {
        println!(
            "The limit on open files has room for {players} of {wanted} players; `ulimit -Hn 60000` fits all."
        );
    }
    let tokens = Server::croupier(folder.path(), &[]).await.players(1..=players, "USD").await;
    let mut figures = Figures::default();
    while figures.next_pass(options) {
        for (name, binary) in options.builds() {
            // Idle players answer no pings here, so the server must not expect it for a while.
            let patient = [("CROUPIER_SOCKETIO__PING_TIMEOUT_MS", "600000")];
            let server = Server::build(binary, folder.path(), &patient).await;
            let empty_kib = server.memory_kib();
            let mut connected = Player::connect_all(&server, &tokens).await;
            for player in &mut connected {
                player.call(r#"420["gameService",{"action":"get-game-config"}]"#).await;
            }
            let each_kib = (server.memory_kib() - empty_kib) / players as f64;
            let asked = Instant::now();
            server.get("/api/admin/actors?sort=messagesHandled&limit=100").await;
            figures.add(&name, [("ms to list the actors", milliseconds(asked.elapsed()))]);
            figures
                .add(&name, [("MiB with no players", empty_kib / 1024.0), ("KiB for each player", each_kib)]);
        }
    }
    figures.print();
}

/// They play without a pause for a pass's length, and then hang up.
pub async fn left(options: &Options) {
    let (players, folder) = (options.size(LEAVING_PLAYERS), scratch());
    assert!(players <= room_for_players(), "raise the limit on open files");
    let tokens = Server::croupier(folder.path(), &[]).await.players(1..=players, "USD").await;
    let mut figures = Figures::default();
    while figures.next_pass(options) {
        for (name, binary) in options.builds() {
            let server = Server::build(binary, folder.path(), &[]).await;
            let note =
                |figures: &mut Figures, when| figures.add(&name, [(when, server.memory_kib() / 1024.0)]);
            note(&mut figures, "MiB before they come");
            let load = Load::start(Player::connect_all(&server, &tokens).await);
            tokio::time::sleep(options.span()).await;
            note(&mut figures, "MiB while they play");
            load.stop().await;
            tokio::time::sleep(AFTER_LEAVING).await;
            note(&mut figures, "MiB a minute after");
        }
    }
    figures.print();
}
