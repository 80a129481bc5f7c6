pub mod access;
mod actors;
mod cashier;
mod controls;
mod disputes;
mod edits;
mod metrics;
mod orders;
mod reports;
mod staff;
mod support;

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::mines::{MinesClient, step};
use crate::support::{Api, Casino, OPERATOR_KEY, Player, Reply};

const PERIOD: Duration = Duration::from_secs(180);

/// Reads `/api/admin/<path>` with the operator's key.
pub async fn read(api: &Api, path: &str) -> Value {
    api.get(&format!("/api/admin/{path}"), OPERATOR_KEY).await.data()
}

pub async fn act(api: &Api, path: &str, body: Value) -> Reply {
    api.post(&format!("/api/admin/{path}"), OPERATOR_KEY, body).await
}

async fn bet(api: &Api, player: &Player, color: &str, amount: &str) -> Reply {
    api.post("/api/game/bet", &player.token, json!({"color": color, "amount": amount})).await
}

async fn period(api: &Api) -> Value {
    api.get("/api/game/period/current", "").await.data()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The value at `pointer` in each of `rows`.
pub fn column(rows: &Value, pointer: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row.pointer(pointer).cloned().unwrap_or_default()).collect()
}

pub fn pick(object: &Value, fields: &str) -> Value {
    fields.split(' ').map(|field| object[field].clone()).collect()
}

#[track_caller]
pub fn refused_at(reply: Reply, status: u16, field: &str) {
    assert_eq!((reply.status, reply.body["field"].as_str()), (status, Some(field)), "{}", reply.text);
}
