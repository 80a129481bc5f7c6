//! What a casino is run and audited from.

mod countries;
mod dashboard;
mod feeds;
mod free_bets;
mod players;
mod privacy;

use serde_json::{Value, json};

use crate::console::{act, column, pick, read, refused_at, text};
use crate::support::mines::{MinesClient, play, step};
use crate::support::{Api, Casino, OPERATOR_KEY, Player, Reply, at};

/// The operator's player with this id, and 100 USD.
async fn player(api: &Api, id: &str) -> Player {
    let player = api.launch(id, "USD").await;
    api.transfer(&player, "deposit", "100").await.data();
    player
}

/// Cashes out at 1.07.
async fn win(casino: &Casino, mines: &mut MinesClient, amount: &str) {
    mines.begin(casino, amount, 1).await;
    assert_eq!(mines.action("payout").await["status"], "win");
}

async fn lose(casino: &Casino, mines: &mut MinesClient, amount: &str) {
    let board = mines.begin(casino, amount, 0).await;
    assert_eq!(mines.call(step(board.mines[0])).await["status"], "lose");
}

/// Plays a free bet of 2 USD, and opens this many safe cells. Returns the last ack.
async fn free_bet(casino: &Casino, mines: &mut MinesClient, bonus_id: &str, cells: usize) -> Value {
    let (board, mut free) = (mines.next_board(casino, 3).await, play("2", 3));
    free["payload"]["bonusId"] = json!(bonus_id);
    let mut ack = mines.call(free).await;
    for &cell in &board.safe[..cells] {
        ack = mines.call(step(cell)).await;
    }
    ack
}

/// Three free bets of 2 USD, but for what `fields` say.
fn terms(fields: Value) -> Value {
    let mut body =
        json!({"currency": "USD", "count": 3, "betAmount": 2, "expiresAt": "2030-01-01T00:00:00Z"});
    body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    body
}

async fn grant(api: &Api, fields: Value) -> Reply {
    api.post("/api/operator/bonuses", OPERATOR_KEY, terms(fields)).await
}

async fn csv(api: &Api, path: &str) -> Vec<String> {
    let reply = api.get(&format!("{path}&format=csv"), OPERATOR_KEY).await;
    assert_eq!(
        (reply.status, reply.headers["content-type"].to_str().unwrap()),
        (200, "text/csv; charset=utf-8")
    );
    reply.text.lines().map(str::to_owned).collect()
}

fn rows(list: &Value, fields: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| pick(row, fields)).collect()
}
