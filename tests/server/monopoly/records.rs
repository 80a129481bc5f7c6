//! What staff can see and do: the audit, the timeline, the room's state and voiding.

use serde_json::json;

use super::client::*;
use crate::support::{Casino, OPERATOR_KEY, audit};

#[tokio::test]
async fn the_audit_notices_each_kind_of_tampering() {
    let mut casino = Casino::with("monopoly.max_turns = 10").await;
    let (_, fields) = stakers::<2>(&casino).await;
    let mut both = lobby(&casino, fields).await;
    let first = start(&mut both).await["currentPlayer"]["id"].take();
    play_out(&mut both, &first).await;
    casino.stop().await;
    let tables = ["monopoly_tables", "monopoly_moves", "monopoly_seats"];
    casino.sql("DROP TRIGGER monopoly_moves_are_not_edited");
    casino.sql(&tables.map(|table| format!("CREATE TABLE kept_{table} AS SELECT * FROM {table};")).concat());
    let put_back = tables
        .map(|table| format!("DELETE FROM {table}; INSERT INTO {table} SELECT * FROM kept_{table};"))
        .concat();

    for (edit, words) in [
        ("UPDATE monopoly_tables SET server_seed = 'another'", "move "),
        ("UPDATE monopoly_tables SET commitment = 'another'", "does not match the published hash"),
        ("UPDATE monopoly_tables SET rake_hundredths = 100", "paid 1980"),
        ("UPDATE monopoly_tables SET stake = 900", "the ledger has a stake of 1000"),
        ("UPDATE monopoly_tables SET max_turns = 11", "its stored result is"),
        (
            "UPDATE monopoly_tables SET ending = replace(ending, 'turn_limit', 'abandoned')",
            "its stored result is",
        ),
        ("UPDATE monopoly_moves SET die = die % 6 + 1 WHERE number = 4", "move 4 rolled"),
        ("UPDATE monopoly_moves SET command = 'scribble' WHERE number = 4", "cannot be read"),
        (
            r#"UPDATE monopoly_moves SET command = '{"do":"time_out"}' WHERE number = 4"#,
            "move 4 is not legal",
        ),
        (
            "DELETE FROM monopoly_moves WHERE number = (SELECT version FROM monopoly_tables)",
            "but its version is",
        ),
        (
            "UPDATE monopoly_seats SET stake_id = -stake_id; UPDATE monopoly_seats SET stake_id = 3 + stake_id",
            "the ledger has",
        ),
        ("DELETE FROM monopoly_seats WHERE player = 'b'", "stake 2 of monopoly belongs to no round"),
    ] {
        let report = casino.tamper(&format!("PRAGMA foreign_keys = OFF; {edit}"));
        assert!(report.contains(words) && report.contains(&both[0].code), "{edit}: {report}");
        casino.sql(&format!("PRAGMA foreign_keys = OFF; {put_back}"));
    }
    audit(casino.folder()).unwrap();
}

#[tokio::test]
async fn a_timeline_is_found_by_code_or_stake_and_keeps_an_open_seed() {
    let casino = Casino::start().await;
    let (_, fields) = stakers::<2>(&casino).await;
    let mut both = lobby(&casino, fields).await;
    let started = start(&mut both).await;
    let seed = casino.seeds.behind(&text(&started["hashedServerSeed"]));
    casino.clock.advance(seconds(7));
    both[1].send_with("MESSAGE", json!({"message": "I never said that"})).await;
    all_expect(&mut both, "MESSAGE").await;
    let timeline =
        async |path: String| casino.get(&format!("/api/admin/timeline/{path}"), OPERATOR_KEY).await;

    let open = timeline(format!("room/{}", both[0].code)).await.data();
    let said = open["events"].as_array().unwrap().last().unwrap();
    assert!(text(&said["text"]).contains("I never said that"), "{said}");
    assert_eq!([&said["at"], &open["seedCheck"]["verdict"]], ["2025-10-18T00:00:07.000Z", "pending"]);
    let state =
        casino.get(&format!("/api/admin/actors/{ROOM_KIND}/{}", both[0].code), OPERATOR_KEY).await.data();
    assert_eq!(
        (&state["state"]["phase"], column(&state["state"]["players"], "id")),
        (&json!("playing"), json!(["a", "b"]))
    );
    for secret in [seed.reveal(), &both[0].seat_token] {
        assert!(!format!("{open}{state}").contains(secret));
    }
    assert_eq!(
        casino.number(&format!(
            "SELECT count(*) FROM monopoly_seats WHERE token_hash = '{}'",
            both[0].seat_token
        )),
        0
    );

    both[0].send("LEAVE_GAME").await;
    both[1].until("GAME_ENDED").await;
    let ended = timeline(format!("round/{}", open["stakes"][1]["id"])).await.data();
    assert_eq!([&ended["id"], &ended["seedCheck"]["verdict"]], [&*both[0].code, "passed"]);
    assert!(ended["seedCheck"]["inputs"].to_string().contains(seed.reveal()));
    assert_eq!(column(&ended["stakes"], "payout"), json!(["0.00", "20.00"]));
    timeline("round/99".into()).await.refused(404, "no such round");
}

#[tokio::test]
async fn voiding_a_live_table_refunds_everyone_once() {
    let casino = Casino::start().await;
    let (players, fields) = stakers::<3>(&casino).await;
    let mut clients = started(&casino, fields).await;
    clients[2].send("LEAVE_GAME").await;
    clients[0].expect("PLAYER_DISCONNECTED").await;
    let path = format!("/api/admin/rooms/{}/void", clients[0].code);
    let void = async || casino.post(&path, OPERATOR_KEY, json!({"reason": "collusion"})).await;
    void().await.data();
    let ended = clients[0].until("GAME_ENDED").await;
    assert_eq!(
        (&ended["reason"], column(&ended["refunds"], "playerId")),
        (&json!("voided"), json!(["a", "b", "c"]))
    );
    void().await.refused(409, "no open room");
    assert_eq!(casino.changes("action=round.void").await.len(), 1);
    assert_eq!(balances(&casino, &players).await, ["100.00"; 3]);
}

#[tokio::test]
async fn a_restore_voids_every_open_table() {
    let mut casino = Casino::start().await;
    let (players, [a, b, c]) = stakers(&casino).await;
    let (mut playing, _waiting) = (started(&casino, [a, b]).await, lobby(&casino, [c]).await);
    casino.stop().await;
    casino.restore_in_place();
    casino.resume().await;
    assert_eq!(balances(&casino, &players).await, ["100.00"; 3]);
    playing[0].ask_to_rejoin(&casino).await;
    assert_eq!(playing[0].expect("GAME_ENDED").await["reason"], "voided");
}

#[tokio::test]
async fn a_free_table_is_cleared_out_thirty_days_after_it_ends() {
    let casino = Casino::start().await;
    let (_, fields) = stakers::<2>(&casino).await;
    let mut codes = Vec::new();
    for fields in [plain(), fields, plain(), plain()] {
        let [mut a, mut b] = started(&casino, fields).await;
        a.send_with("MESSAGE", json!({"message": "hello"})).await;
        a.send("LEAVE_GAME").await;
        b.until("GAME_ENDED").await;
        codes.push(a.code);
    }
    // The first stands for one of the last release's, and the last for one that ended a day later.
    casino.sql(&format!(
        "UPDATE monopoly_tables SET temporary = 0 WHERE code = '{}';
         UPDATE monopoly_tables SET ended_at = ended_at + 86400000 WHERE code = '{}'",
        codes[0], codes[3]
    ));
    let stored =
        |code: &String| casino.number(&format!("SELECT count(*) FROM monopoly_tables WHERE code = '{code}'"));
    casino.clock.advance(seconds(30 * 86_400));
    crate::support::eventually("it is cleared out", async || (stored(&codes[2]) == 0).then_some(())).await;
    assert_eq!(codes.iter().map(stored).collect::<Vec<_>>(), [1, 1, 0, 1]);
    assert_eq!(casino.number("SELECT count(*) FROM monopoly_moves WHERE command LIKE '%hello%'"), 3);
    assert_eq!(casino.number("SELECT count(*) FROM monopoly_seats"), 6);
}
