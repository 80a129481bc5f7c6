mod bets;
mod clock;
mod feed;
mod process;
mod proof;
mod settings;
mod settlement;
mod tables;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use croupier_ledger::runtime::Clock;
use diesel::connection::SimpleConnection;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Api, Casino, OPERATOR_KEY, Player, Reply, Socket, at, eventually};

const PERIOD: Duration = Duration::from_secs(180);

async fn bet(api: &Api, player: &Player, color: &str, amount: impl ToString) -> Reply {
    api.post(
        "/api/game/bet",
        &player.token,
        format!(r#"{{"color":"{color}","amount":{}}}"#, amount.to_string()),
    )
    .await
}

async fn keyed_bet(api: &Api, player: &Player, key: &str, color: &str, amount: u32) -> Reply {
    let request = api.request(Method::POST, "/api/game/bet", &player.token).header("Idempotency-Key", key);
    Reply::to(request.json(&json!({"color": color, "amount": amount}))).await
}

/// The clock catches up before it answers, so this also waits for a turnover that is due.
async fn current(api: &Api) -> Value {
    api.get("/api/game/period/current", "").await.data()
}

async fn results(api: &Api) -> Vec<Value> {
    rows(api.get("/api/game/period/history?limit=500", "").await)
}

async fn history(api: &Api, player: &Player) -> Vec<Value> {
    rows(api.get("/api/game/bet/history", &player.token).await)
}

async fn configure(api: &Api, change: Value) -> Reply {
    api.put("/api/game/settings", OPERATOR_KEY, change).await
}

/// Moves to the end of the current period, and returns the one that opens.
async fn next_period(casino: &Casino) -> Value {
    let end = at(current(casino).await["endTime"].as_str().unwrap());
    casino.clock.advance(casino.clock.now().until(end));
    current(casino).await
}

#[track_caller]
fn rows(reply: Reply) -> Vec<Value> {
    serde_json::from_value(reply.data()).unwrap()
}

/// The named fields' values, as an array.
fn pick(object: &Value, fields: &[&str]) -> Value {
    fields
        .iter()
        .map(|field| object.get(field).unwrap_or_else(|| panic!("no {field} in {object}")).clone())
        .collect()
}

fn column(rows: &[Value], field: &str) -> Value {
    rows.iter().map(|row| row[field].clone()).collect()
}

/// The secret behind a period, which only the test's seed source can tell before it is revealed.
fn seed_of(casino: &Casino, period: &Value) -> String {
    casino.seeds.behind(period["hashedServerSeed"].as_str().unwrap()).reveal().to_owned()
}

/// Green 100, purple 200 and red 300, each by a new guest.
async fn three_bets(api: &Api) -> Vec<Player> {
    let mut players = Vec::new();
    for (color, amount) in [("green", 100), ("purple", 200), ("red", 300)] {
        let player = api.guest().await;
        bet(api, &player, color, amount).await.data();
        players.push(player);
    }
    players
}

async fn balances(api: &Api, players: &[Player]) -> Vec<String> {
    futures_util::future::join_all(players.iter().map(|player| api.balance(player))).await
}

const AFTER_GREEN_WON: [&str; 3] = ["10080.00", "9800.00", "9700.00"];

/// Waits until this many jobs stand before the writer, which the test holds up with a write lock of its own.
async fn queued(casino: &Casino, jobs: u64) {
    let queued = &casino.services().wallet.stats().queued;
    eventually("the jobs are queued", async || (queued.load(Relaxed) >= jobs).then_some(())).await;
}

/// The next message of this type.
async fn until(feed: &mut Socket, kind: &str) -> Value {
    loop {
        let message = feed.json().await;
        if message["type"] == kind {
            return message;
        }
    }
}
