//! `release-0.1.0/` was written by that release, and is never written again. In it `mines` has 5 USD in a round with
//! one cell open, `color` has 10 DEMO on green, and `a` and `b` have 20 USD each at a table; each began with 100.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::monopoly::client::{Client, column, play_out, text};
use crate::support::mines::MinesClient;
use crate::support::{Casino, OPERATOR_KEY, at, eventually};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/server/operations/release-0.1.0").join(name)
}

async fn balance(casino: &Casino, player: &str, currency: &str) -> String {
    text(
        &casino.get(&format!("/api/operator/players/{player}"), OPERATOR_KEY).await.data()["balances"]
            [currency],
    )
}

#[tokio::test]
async fn a_released_data_folder_opens_and_its_games_finish() {
    let table: Value = serde_json::from_slice(&std::fs::read(fixture("table.json")).unwrap()).unwrap();
    let mut casino = Casino::stopped("");
    copy_files(&fixture("data"), casino.folder(), &names_in(&fixture("data")));
    casino.clock.set(at(&text(&table["writtenAt"])));
    casino.resume().await;
    let listed = casino.get("/api/admin/players?currency=USD", OPERATOR_KEY).await.data();
    let played = listed["players"].as_array().unwrap().iter().filter(|row| row["lastPlayedAt"].is_string());
    assert_eq!(played.count(), 3, "{listed}");

    let mut mines = MinesClient::connect(&casino, &casino.launch("mines", "USD").await.token).await;
    assert_eq!(mines.action("payout").await["winAmount"], "4.90");
    assert_eq!(balance(&casino, "mines", "USD").await, "99.90");

    let (mut seats, mut state) = (Vec::new(), Value::Null);
    for name in ["a", "b"] {
        let mut seat = Client::connect(&casino, name, &text(&table["gameId"])).await;
        seat.seat_token = text(&table[name]);
        state = seat.rejoin(&casino).await;
        seats.push(seat);
    }
    let heard = play_out(&mut seats, &state["currentPlayer"]["id"]).await;
    assert!(
        column(&heard[0].last().unwrap()["payouts"], "amount").as_array().unwrap().contains(&json!("40.00"))
    );
    let history = casino.get("/api/monopoly/history", &casino.launch("a", "USD").await.token).await.data();
    assert_eq!(history[0]["gameId"], table["gameId"]);
    let mut balances = [balance(&casino, "a", "USD").await, balance(&casino, "b", "USD").await];
    balances.sort();
    assert_eq!(balances, ["120.00", "80.00"]);

    casino.clock.advance(Duration::from_secs(180));
    let open_stakes = "SELECT count(*) FROM stakes WHERE status <> 'settled'";
    eventually("the period is paid", async || (casino.number(open_stakes) == 0).then_some(())).await;
    assert_eq!(balance(&casino, "color", "DEMO").await, "90.00");

    let login = json!({"username": "keeper", "password": "a password of the release"});
    casino.post("/api/auth/login", "", login).await.data();

    let feed = casino.get("/api/operator/stakes", OPERATOR_KEY).await.data();
    assert_eq!(feed["stakes"].as_array().unwrap().len() as i64, casino.number("SELECT count(*) FROM stakes"));
    drop(seats);
    let held = balance(&casino, "a", "USD").await;
    casino.transfer(&casino.launch("a", "USD").await, "withdrawal", &held).await.data();
    casino.post("/api/operator/players/a/erase", OPERATOR_KEY, "").await.data();
    casino.restart().await;
}

#[tokio::test]
async fn a_released_backup_is_restored_and_a_bare_released_database_is_not_served() {
    let bare = TempDir::new().unwrap();
    let database: Vec<_> =
        names_in(&fixture("data")).into_iter().filter(|name| name.contains(".db")).collect();
    copy_files(&fixture("data"), bare.path(), &database);
    fails_with(serve(bare.path()), "not one of its own");

    let mut casino = Casino::stopped("");
    restore(casino.folder(), &fixture("backup.db")).unwrap();
    let operator_id = |folder: &Path| std::fs::read(folder.join("operator.id")).unwrap();
    assert_eq!(operator_id(casino.folder()), operator_id(&fixture("data")));
    casino.resume().await;
    for (player, currency) in [("mines", "USD"), ("color", "DEMO"), ("a", "USD"), ("b", "USD")] {
        assert_eq!(balance(&casino, player, currency).await, "100.00");
    }
}
