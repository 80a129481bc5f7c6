//! The built binary, on the real clock.

use std::path::Path;
use std::process::Stdio;

use croupier::data_dir::database_path;
use diesel::prelude::*;
use diesel::sql_types::BigInt;
use tempfile::TempDir;

use super::*;
use crate::support::{Process, audit, croupier};

const QUICK: [(&str, &str); 3] = [
    ("CROUPIER_COLOR__PERIOD_SECONDS", "2"),
    ("CROUPIER_COLOR__BETTING_SECONDS", "1"),
    ("RUST_LOG", "croupier=debug"),
];

fn database(folder: &Path) -> SqliteConnection {
    let mut db = SqliteConnection::establish(database_path(folder).to_str().unwrap()).unwrap();
    db.batch_execute("PRAGMA busy_timeout = 30000").unwrap();
    db
}

fn count(folder: &Path, rows: &str) -> i64 {
    let query = diesel::dsl::sql::<BigInt>(&format!("(SELECT count(*) FROM {rows})"));
    diesel::select(query).get_result(&mut database(folder)).unwrap()
}

/// `None` if this machine was too slow to place all three bets and kill the server within one period.
async fn killed_with_three_bets_open() -> Option<(TempDir, Vec<Player>, Value)> {
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), &QUICK);
    let players = vec![server.guest().await, server.guest().await, server.guest().await];
    let mut feed = Socket::connect(&server, "/ws/color").await;
    feed.json().await;
    let period = until(&mut feed, "PERIOD_STARTED").await["period"].take();
    for (player, (color, amount)) in players.iter().zip([("green", 100), ("purple", 200), ("red", 300)]) {
        bet(&server, player, color, amount).await;
    }
    drop(server);
    let open = format!(
        "color_bets JOIN color_periods p ON p.id = period WHERE p.id = {} AND winning_color IS NULL",
        period["id"]
    );
    (count(folder.path(), &open) == 3).then_some((folder, players, period))
}

#[tokio::test]
async fn a_kill_before_the_result_and_another_during_recovery_pay_once() {
    let (folder, players, period) = eventually("three bets are open", killed_with_three_bets_open).await;
    let folder = folder.path();
    let three_periods_later = at(period["startTime"].as_str().unwrap()) + Duration::from_secs(6);
    croupier_ledger::runtime::Sources::system().clock.sleep_until(three_periods_later).await;

    // Holds recovery at the last bet, when green's win is written but not committed.
    let stall = "CREATE TRIGGER stall BEFORE UPDATE ON stakes WHEN old.amount = 30000 BEGIN
                    SELECT count(*) FROM (WITH RECURSIVE n(i) AS
                        (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1e9) SELECT i FROM n);
                 END";
    database(folder).batch_execute(stall).unwrap();
    let mut command = croupier();
    command.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(folder);
    let mut recovering = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let drawn = async || (count(folder, "color_periods WHERE status = 'paying'") == 1).then_some(());
    eventually("the result is stored", drawn).await;
    recovering.kill().unwrap();
    recovering.wait().unwrap();
    assert_eq!(count(folder, "stakes WHERE status = 'open'"), 3);
    database(folder).batch_execute("DROP TRIGGER stall").unwrap();

    for _ in 0..2 {
        let server = Process::start(folder, &QUICK);
        assert_eq!(count(folder, "stakes WHERE status = 'open'"), 0);
        assert_eq!(balances(&server, &players).await, AFTER_GREEN_WON);
        assert_eq!(
            pick(&history(&server, &players[0]).await[0], &["status", "winAmount"]),
            json!(["won", 180])
        );
    }
    audit(folder).unwrap();
}

#[tokio::test]
async fn the_log_has_each_event_and_no_secret() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), &QUICK);
    database(folder.path()).batch_execute("UPDATE game_settings SET win_multiplier = 18").unwrap();
    let player = server.guest().await;
    let place = async || Some(bet(&server, &player, "purple", 10).await).filter(|reply| reply.status == 200);
    let id = eventually("a bet is taken", place).await.data()["periodId"].to_string();
    let log = eventually("its period is over", async || {
        let log = server.log();
        let over = log.lines().any(|line| line.contains("period completed") && line.contains(&id));
        (over && log.contains("game_settings cannot be used")).then_some(log)
    })
    .await;
    assert!(log.contains("Invalid winMultiplier"), "{log}");
    let lines: Vec<&str> = log.lines().filter(|line| line.contains(&id)).collect();
    let events = [
        "period opened",
        "bet placed",
        "betting closed",
        "result drawn",
        "bet settled",
        "bets paid",
        "period completed",
    ];
    assert_eq!(lines.len(), events.len(), "{log}");
    for (line, event) in lines.iter().zip(events) {
        assert!(line.contains(event), "{log}");
        assert_eq!(line.contains("DEBUG"), event.starts_with("bet "), "{line}");
        assert_eq!(line.contains("purple"), event == "period completed", "{line}");
    }
    for period in results(&server).await {
        assert!(!log.contains(period["serverSeed"].as_str().unwrap()));
    }
    audit(folder.path()).unwrap();
}

#[test]
fn an_unknown_currency_stops_the_start_in_words() {
    let folder = TempDir::new().unwrap();
    let mut command = croupier();
    command.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(folder.path());
    let output = command.env("CROUPIER_COLOR__CURRENCY", "GOLD").output().unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && report.contains("color.currency: GOLD is not"), "{report}");
}

#[tokio::test]
async fn the_log_says_that_a_clock_which_was_ahead_for_a_whole_period_has_been_set_back() {
    let mut casino = Casino::stopped("");
    casino.clock.set(at("2999-01-01T00:00:00Z"));
    casino.resume().await;
    three_bets(&casino).await;
    let ahead = next_period(&casino).await["periodId"].take();
    casino.stop().await;
    let server = Process::start(casino.folder(), &[]);
    let words = "the clock was set back from this colour period";
    let line = eventually("it is logged", async || {
        server.log().lines().find(|line| line.contains(words)).map(str::to_owned)
    })
    .await;
    assert!(line.contains(ahead.as_str().unwrap()), "{line}");
    assert!(!current(&server).await["periodId"].as_str().unwrap().starts_with("2999"));
    assert_eq!(count(casino.folder(), "color_periods WHERE status <> 'completed' AND starts_at > 3e13"), 0);
}
