use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::support::mines::{MinesClient, play, step};
use crate::support::{Casino, Process, audit, eventually};

const HOUR: Duration = Duration::from_secs(3600);

#[tokio::test]
async fn a_round_and_the_promised_seed_survive_kill_9() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), &[]);
    let player = server.funded("USD", "1000").await;
    let mut client = MinesClient::connect(&server, &player.token).await;
    let open = loop {
        client.call(play(1, 1)).await;
        let state = client.call(step(7)).await;
        if state["status"] == "in-game" {
            break state;
        }
    };
    let seeds = client.action("get-game-seeds").await;
    drop(server);

    let server = Process::start(folder.path(), &[]);
    let mut client = MinesClient::connect(&server, &player.token).await;
    assert_eq!((client.action("get-game-state").await, client.action("get-game-seeds").await), (open, seeds));
    let won = client.action("payout").await;
    assert_eq!(won["winAmount"], "0.98");
    audit(folder.path()).unwrap();
    for secret in [&player.token, won["fairness"]["serverSeed"].as_str().unwrap()] {
        assert!(!server.log().contains(secret));
    }
}

#[tokio::test]
async fn after_a_panic_the_player_gets_an_error_and_finds_their_round() {
    let casino = Casino::start().await;
    let (in_dollars, in_euros) = (casino.launch("p", "USD").await, casino.launch("p", "EUR").await);
    for player in [&in_dollars, &in_euros] {
        casino.transfer(player, "deposit", "10").await.data();
    }
    let mut bystander = MinesClient::connect(&casino, &casino.guest().await.token).await;
    let (mut dollars, mut euros) = (
        MinesClient::connect(&casino, &in_dollars.token).await,
        MinesClient::connect(&casino, &in_euros.token).await,
    );
    dollars.begin(&casino, "1", 2).await;
    dollars.drain().await;
    let open = dollars.action("get-game-state").await;

    casino.seeds.panic_once();
    euros.refused(play(1, 3), "restored from storage").await;
    for (client, state) in [(&mut dollars, open), (&mut euros, json!({"status": "none"}))] {
        client.push("onCrashed").await;
        assert_eq!(client.push("onGameState").await, state);
    }
    assert_eq!(dollars.action("payout").await["winAmount"], "1.23");
    assert_eq!(
        (casino.balance(&in_dollars).await, casino.balance(&in_euros).await),
        ("10.23".into(), "10.00".into())
    );
    assert_eq!(bystander.drain().await, []);
}

#[tokio::test]
async fn a_failed_move_reveals_nothing_and_a_retried_payout_pays_once() {
    for failure in ["ABORT", "ROLLBACK"] {
        let casino = Casino::start().await;
        let player = casino.funded("USD", "1").await;
        let mut client = MinesClient::connect(&casino, &player.token).await;
        let board = client.begin(&casino, "1", 1).await;
        casino.sql(&format!(
            "CREATE TRIGGER fault AFTER INSERT ON transfers BEGIN SELECT RAISE({failure}, 'fault'); END"
        ));
        client.refused(json!({"action": "payout"}), "nothing was changed").await;
        assert_eq!(client.action("get-game-state").await["openedCells"], json!([board.safe[0]]));
        casino.sql("DROP TRIGGER fault");
        assert_eq!(client.action("payout").await["winAmount"], "1.07");
        client.refused(json!({"action": "payout"}), "not in progress").await;
        assert_eq!(casino.balance(&player).await, "1.07");
    }
}

#[tokio::test]
async fn a_write_from_an_outdated_round_is_refused_and_the_round_is_loaded_again() {
    let casino = Casino::start().await;
    let mut client = MinesClient::connect(&casino, &casino.guest().await.token).await;
    let board = client.begin(&casino, "1", 1).await;
    casino.sql(&format!("UPDATE mines_rounds SET opened = x'{:02x}{:02x}'", board.safe[0], board.safe[1]));
    client.refused(json!({"action": "payout"}), "moved on").await;
    assert_eq!(client.action("payout").await["winAmount"], "1.23");
}

#[tokio::test]
async fn an_abandoned_round_is_cashed_out_or_refunded_a_day_after_its_last_move() {
    let mut casino = Casino::start().await;
    let (gone, untouched, watching) =
        (casino.funded("USD", "1").await, casino.funded("USD", "1").await, casino.funded("USD", "1").await);
    MinesClient::connect(&casino, &gone.token).await.begin(&casino, "1", 2).await;
    MinesClient::connect(&casino, &untouched.token).await.begin(&casino, "1", 0).await;
    let board = MinesClient::connect(&casino, &watching.token).await.begin(&casino, "1", 0).await;
    casino.restart().await;
    casino.clock.advance(23 * HOUR);
    let mut client = MinesClient::connect(&casino, &watching.token).await;
    client.call(step(board.safe[0])).await;
    assert_eq!(casino.balance(&gone).await, "0.00");

    casino.clock.advance(HOUR);
    for (player, balance) in [(&gone, "1.23"), (&untouched, "1.00")] {
        eventually("the round is ended", async || (casino.balance(player).await == balance).then_some(()))
            .await;
    }
    assert_eq!(client.action("get-game-state").await["status"], "in-game");
    casino.clock.advance(23 * HOUR);
    assert_eq!(client.push("onGameState").await["status"], "win");
    assert_eq!(client.push("onBalanceChange").await["balance"], "1.07");

    let mut back =
        MinesClient::connect(&casino, &casino.launch(&untouched.player_id, "USD").await.token).await;
    let row = back.action("get-game-history").await[0].take();
    assert_eq!(json!([row["status"], row["betAmount"], row["win"]]), json!(["refunded", 1, 1]));
}

#[tokio::test]
async fn the_audit_replays_each_round() {
    let edits = [
        ("UPDATE mines_rounds SET mines_count = 24", "round 1 is stored as \"win\""),
        (
            "UPDATE mines_rounds SET opened = substr(opened, 1, 1)",
            "Some(107)) in minor units, but its stake is (\"settled\", Some(123))",
        ),
        ("DELETE FROM mines_rounds", "stake 1 of mines belongs to no round"),
    ];
    for (edit, words) in edits {
        let mut casino = Casino::start().await;
        let mut client = MinesClient::connect(&casino, &casino.guest().await.token).await;
        client.begin(&casino, "1", 2).await;
        client.action("payout").await;
        let report = casino.tamper(edit);
        assert!(report.contains(words), "{report}");
    }
}

#[tokio::test]
async fn a_wrong_clock_neither_ends_a_round_nor_keeps_it_for_ever() {
    use croupier_ledger::runtime::Clock;
    let casino = Casino::start().await;
    let (right_time, year) = (casino.clock.now(), 365 * 24 * HOUR);
    let (before, meanwhile) = (casino.funded("USD", "1").await, casino.funded("USD", "1").await);
    let mut waiting = MinesClient::connect(&casino, &before.token).await;
    waiting.begin(&casino, "1", 0).await;
    let mut misdated = MinesClient::connect(&casino, &meanwhile.token).await;
    casino.clock.jump(right_time + year);
    misdated.begin(&casino, "1", 0).await;
    assert_eq!(waiting.action("get-game-state").await["status"], "in-game");

    casino.clock.jump(right_time + HOUR);
    assert_eq!(misdated.action("get-game-state").await["status"], "in-game");
    casino.clock.advance(24 * HOUR);
    let refunded = "SELECT count(*) FROM stakes WHERE status = 'refunded'";
    eventually("both are ended", async || (casino.number(refunded) == 2).then_some(())).await;
    let latest = format!("SELECT max(closed_at) - {} FROM stakes", right_time.0);
    assert_eq!(casino.number(&latest), 25 * 3_600_000);
}

#[tokio::test]
async fn an_abandoned_win_that_cannot_be_paid_is_set_aside_and_its_player_plays_on() {
    let casino = Casino::start().await;
    let player = casino.guest().await;
    MinesClient::connect(&casino, &player.token).await.begin(&casino, "1", 1).await;
    casino.sql("CREATE TRIGGER fault BEFORE UPDATE ON stakes WHEN old.id = 1 BEGIN SELECT RAISE(ABORT, 'fault'); END");
    casino.clock.advance(Duration::from_hours(24));
    eventually("it is set aside", async || {
        (casino.number("SELECT count(*) FROM stakes_set_aside") == 1).then_some(())
    })
    .await;
    let player = casino.launch(&player.player_id, "DEMO").await;
    MinesClient::connect(&casino, &player.token).await.begin(&casino, "1", 0).await;
    casino.sql("DROP TRIGGER fault");
    eventually("it is paid", async || (casino.balance(&player).await == "9999.07").then_some(())).await;
}

#[tokio::test]
async fn the_report_expects_what_the_cells_that_were_tried_truly_return() {
    let casino = Casino::start().await;
    // With three mines, 0.01 still pays 0.01 after a cell that is safe 22 times in 25.
    let mut client = MinesClient::connect(&casino, &casino.guest().await.token).await;
    let board = client.begin(&casino, "0.01", 0).await;
    client.call(step(board.mines[0])).await;
    let report = casino.get("/api/admin/reports/ggr", crate::support::OPERATOR_KEY).await.data();
    assert_eq!(report[0]["theoreticalReturn"], "88.00");
}
