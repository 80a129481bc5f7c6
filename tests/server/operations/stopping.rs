//! The server exits with 0 only if it beat its own deadline, so these tests need no stopwatch.

use diesel::connection::SimpleConnection;
use serde_json::json;

use super::*;
use crate::support::mines::{MinesClient, play};
use crate::support::{Casino, OPERATOR_KEY, Process, Socket, eventually};

/// Waits until the players' actors hold this many messages between them.
async fn queued(server: &Process, messages: u64) {
    eventually("the moves are queued", async || {
        let actors = server.get("/api/admin/actors?kind=mines_session", OPERATOR_KEY).await.data();
        let depths = actors.as_array().unwrap().iter().map(|actor| actor["mailboxDepth"].as_u64().unwrap());
        (depths.sum::<u64>() == messages).then_some(())
    })
    .await;
}

#[tokio::test]
async fn work_that_is_queued_at_the_signal_is_committed() {
    for name in ["TERM", "INT"] {
        let casino = Casino::stopped("");
        let mut server = Process::start(casino.folder(), &[]);
        let mut mines = MinesClient::connect(&server, &server.guest().await.token).await;
        let mut others = [Socket::connect(&server, "/").await, Socket::connect(&server, "/ws/color").await];
        queued(&server, 0).await;

        let mut other_process = casino.database();
        other_process.batch_execute("BEGIN IMMEDIATE").unwrap();
        mines.send(play(1, 3)).await;
        for seed in ["first", "second", "last"] {
            mines.send(json!({"action": "set-user-seed", "payload": {"userSeed": seed}})).await;
        }
        queued(&server, 4).await;
        signal(&server.child, name);
        for socket in others.iter_mut().chain([&mut mines.socket]) {
            socket.closed().await;
        }
        other_process.batch_execute("COMMIT").unwrap();

        assert_eq!(exit_code(&mut server).await, Some(0), "{}", server.log());
        assert_eq!(casino.number("SELECT count(*) FROM mines_rounds WHERE status = 'in-game'"), 1);
        assert_eq!(casino.number("SELECT count(*) FROM mines_players WHERE user_seed = 'last'"), 1);
    }
}

#[tokio::test]
async fn the_deadline_ends_a_server_whose_wallet_is_stuck() {
    let casino = Casino::stopped("");
    let mut server = Process::start(casino.folder(), &[]);
    let mut players = Vec::new();
    for _ in 0..2 {
        players.push(MinesClient::connect(&server, &server.guest().await.token).await);
    }
    queued(&server, 0).await;
    // Each of two batches waits 5 s for this lock.
    let mut other_process = casino.database();
    other_process.batch_execute("BEGIN IMMEDIATE").unwrap();
    for (count, player) in (1..).zip(&mut players) {
        player.send(play(1, 3)).await;
        queued(&server, count).await;
    }
    signal(&server.child, "TERM");
    assert_eq!(exit_code(&mut server).await, Some(1));
    assert!(server.log().contains("did not finish in time"), "{}", server.log());
}
