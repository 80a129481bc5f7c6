//! Tables across a stop or a crash of the server.

use serde_json::json;
use tempfile::TempDir;

use super::client::*;
use crate::support::{Casino, Process, audit};

#[tokio::test]
async fn a_staked_game_survives_kill_9_in_the_middle_of_a_turn() {
    let folder = TempDir::new().unwrap();
    let settings = [("CROUPIER_MONOPOLY__MAX_TURNS", "60"), ("CROUPIER_MONOPOLY__RAKE_PERCENT", "10")];
    let server = Process::start(folder.path(), &settings);
    let (players, fields) = stakers::<2>(&server).await;
    let free = started(&server, plain::<2>()).await;
    let mut both = lobby(&server, fields).await;
    let mut turn = start(&mut both).await;
    let offer = loop {
        let mover = current(&mut both, &turn);
        mover.send("ROLL_DICE").await;
        if mover.until("DICE_ROLLED").await["landedBlock"]["cornerBlock"] == false {
            break mover.expect("BUY_OR_PASS").await;
        }
        for client in &mut both {
            turn = client.until("NEXT_TURN").await;
        }
    };
    drop(server);
    audit(folder.path()).unwrap();

    // The table keeps the rake and the turn limit that it began with.
    let server = Process::start(folder.path(), &[]);
    server.get(&format!("/api/monopoly/rooms/{}", free[0].code), "").await.refused(404, "Game not found");
    let state = both[0].rejoin(&server).await;
    assert_eq!((&state["pending"], column(&state["players"], "connected")), (&offer, json!([true, false])));
    both[1].rejoin(&server).await;
    current(&mut both, &turn).answer(&offer).await;
    let ended = play_out(&mut both, &json!(null)).await[0].pop().unwrap();
    assert!(ended["fairness"]["rolls"].as_array().unwrap().len() <= 60);
    let expected = if ended["winnerId"] == "a" { ["108.00", "90.00"] } else { ["90.00", "108.00"] };
    assert_eq!(balances(&server, &players).await, expected);
    assert!(audit(folder.path()).unwrap().contains("checked 2 Monopoly tables"));
    for secret in [&both[0].seat_token, &players[0].token, &text(&ended["fairness"]["serverSeed"])] {
        assert!(!server.log().contains(secret));
    }
}

#[tokio::test]
async fn the_grace_counts_from_the_restart() {
    let mut casino = Casino::with("monopoly.turn_seconds = 100").await;
    let (players, fields) = stakers::<2>(&casino).await;
    let [mut a, _b] = started(&casino, fields).await;
    casino.stop().await;
    casino.clock.advance(seconds(3600));
    casino.resume().await;
    casino.clock.advance(seconds(59));
    let state = a.rejoin(&casino).await;
    assert_eq!(state["turnEndsAt"], "2025-10-18T01:01:40.000Z");
    assert_eq!(state["players"][1]["graceEndsAt"], "2025-10-18T01:01:00.000Z");
    casino.clock.advance(seconds(1));
    assert_eq!(a.until("GAME_ENDED").await["reason"], "player_won");
    assert_eq!(balances(&casino, &players).await, ["110.00", "90.00"]);
}

#[tokio::test]
async fn a_staked_lobby_that_nobody_returns_to_is_refunded() {
    let mut casino = Casino::start().await;
    let (players, fields) = stakers::<3>(&casino).await;
    let _seated = lobby(&casino, fields).await;
    casino.restart().await;
    assert_eq!(balances(&casino, &players).await, ["90.00"; 3]);
    casino.clock.advance(seconds(10 * 60));
    no_rooms_left(&casino).await;
    assert_eq!(balances(&casino, &players).await, ["100.00"; 3]);
}

#[tokio::test]
async fn a_table_that_cannot_be_replayed_is_refunded_and_stops_no_other() {
    let mut casino = Casino::start().await;
    let (players, fields) = stakers::<2>(&casino).await;
    let damaged = started(&casino, fields).await;
    let [mut other] = lobby(&casino, [resumable()]).await;
    casino.stop().await;
    let report = casino.tamper("DELETE FROM monopoly_moves WHERE table_id = 1 AND number = 2");
    assert!(report.contains(&format!("Monopoly table {}: move 2 is not legal", damaged[0].code)), "{report}");
    casino.resume().await;
    assert_eq!(balances(&casino, &players).await, ["100.00"; 2]);
    other.rejoin(&casino).await;
}
