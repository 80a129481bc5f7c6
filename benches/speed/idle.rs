//! What a connected Mines player costs while doing nothing, and how long the console takes to list them all.

use std::time::Instant;

use crate::Options;
use crate::figures::{Figures, milliseconds};
use crate::mines::Player;
use crate::servers::{Server, scratch};

const PLAYERS: usize = 10_000;

pub async fn run(options: &Options) {
    let (players, folder) = (options.size(PLAYERS), scratch());
    let tokens = Server::croupier(folder.path(), &[]).await.players(1..=players, "USD").await;
    let mut figures = Figures::default();
    while figures.next_pass(options) {
        // Idle players answer no pings here, so the server must not expect it for a while.
        let server =
            Server::croupier(folder.path(), &[("CROUPIER_SOCKETIO__PING_TIMEOUT_MS", "600000")]).await;
        let empty_kib = server.memory_kib();
        let mut connected = Player::connect_all(&server, &tokens).await;
        for player in &mut connected {
            player.call(r#"420["gameService",{"action":"get-game-config"}]"#).await;
        }
        let each_kib = (server.memory_kib() - empty_kib) / players as f64;
        let asked = Instant::now();
        server.get("/api/admin/actors?sort=messagesHandled&limit=100").await;
        figures.add("croupier", [("ms to list the actors", milliseconds(asked.elapsed()))]);
        figures.add(
            "croupier",
            [("MiB with no players", empty_kib / 1024.0), ("KiB for each player", each_kib)],
        );
    }
    figures.print();
}
