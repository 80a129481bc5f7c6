//! Loss limits, time-outs, exclusions and the pace of Mines.

mod annulment;
mod breaks;
mod games;
mod operator_wallet;
mod setters;
mod sittings;
mod windows;

use std::time::Duration;

use serde_json::{Value, json};

use crate::monopoly::client::{Client, paying};
use crate::support::mines::{MinesClient, play, step};
use crate::support::{Api, Casino, OPERATOR_KEY, Player, Reply};

const HOUR: Duration = Duration::from_secs(3600);
const DAY: Duration = Duration::from_secs(24 * 3600);
const MILLISECOND: Duration = Duration::from_millis(1);

/// A server whose colour game takes USD, and a player with 1,000 USD.
async fn start() -> (Casino, Player) {
    let casino = Casino::with("[color]\ncurrency = \"USD\"").await;
    let player = casino.funded("USD", "1000").await;
    (casino, player)
}

/// Changes a player's limits as `party`: `player`, `staff` or `operator`.
async fn set(api: &Api, party: &str, player: &Player, mut body: Value) -> Reply {
    let fields = body.as_object_mut().unwrap();
    fields.entry("currency").or_insert(json!(player.currency));
    fields.entry("reason").or_insert(json!("asked by phone"));
    let (path, token) = match party {
        "player" => ("/api/user/limits".to_owned(), player.token.as_str()),
        "staff" => (format!("/api/admin/players/{}/limits", player.player_id), OPERATOR_KEY),
        _ => (format!("/api/operator/players/{}/limits", player.player_id), OPERATOR_KEY),
    };
    api.put(&path, token, body).await
}

async fn limits(api: &Api, player: &Player) -> Value {
    api.get(&format!("/api/operator/players/{}/limits", player.player_id), OPERATOR_KEY).await.data()
}

async fn color_bet(api: &Api, player: &Player, amount: &str) -> Reply {
    api.post("/api/game/bet", &player.token, json!({"color": "red", "amount": amount})).await
}

async fn lose(casino: &Casino, mines: &mut MinesClient, amount: &str) {
    let board = mines.begin(casino, amount, 0).await;
    assert_eq!(mines.call(step(board.mines[0])).await["status"], "lose");
}

/// Each game refuses this stake, in its own protocol's way, with exactly these words.
async fn refused_everywhere(api: &Api, player: &Player, amount: &str, words: &str) {
    let reply = color_bet(api, player, amount).await;
    let (code, values) = (&reply.body["code"], &reply.body["values"]);
    assert_eq!(
        (reply.status, &reply.body),
        (403, &json!({"success": false, "message": words, "code": code, "values": values}))
    );
    let mut mines = MinesClient::connect(api, &player.token).await;
    assert_eq!(mines.call(play(amount, 3)).await, json!({"error": words, "code": code, "values": values}));
    let mut creator = Client::connect(api, "a", "").await;
    assert_eq!(creator.refusal("CREATE_GAME", paying(player, amount)).await, words);
    creator.sit(paying(&api.funded("USD", amount).await, amount)).await;
    let mut joiner = Client::connect(api, "b", &creator.code).await;
    assert_eq!(joiner.refusal("JOIN_GAME", paying(player, amount)).await, words);
}

/// Stakes 10 USD through many sockets of the three games at once, and returns how many stakes were taken.
async fn stake_everywhere_at_once(api: &Api, player: &Player) -> usize {
    let verdict = |refusal: Option<&str>| {
        refusal.inspect(|words| assert!(words.contains("daily loss limit"), "{words}")).is_none()
    };
    let mut mines = MinesClient::connect(api, &player.token).await;
    let tables = futures_util::future::join_all((0..6).map(|_| Client::connect(api, "a", ""))).await;
    let on_color = futures_util::future::join_all((0..6).map(async |_| {
        let reply = color_bet(api, player, "10").await;
        verdict(reply.body["message"].as_str().filter(|_| reply.status != 200))
    }));
    let on_monopoly = futures_util::future::join_all(tables.into_iter().map(async |mut table| {
        table.send_with("CREATE_GAME", paying(player, "10")).await;
        let answer = table.socket.json().await;
        verdict(answer["message"].as_str().filter(|_| answer["type"] != "GAME_CREATED"))
    }));
    let (ack, on_color, on_monopoly) = tokio::join!(mines.call(play(10, 3)), on_color, on_monopoly);
    let on_mines = verdict(ack["error"].as_str());
    [vec![on_mines], on_color, on_monopoly].concat().into_iter().filter(|&taken| taken).count()
}

async fn grant_free_bet(api: &Api, player: &Player) -> Value {
    let terms = json!({
        "bonusId": "free", "playerId": player.player_id, "currency": "USD", "count": 5, "betAmount": "2",
        "expiresAt": "2026-01-01T00:00:00Z",
    });
    api.post("/api/operator/bonuses", OPERATOR_KEY, terms).await.data();
    let mut call = play(2, 3);
    call["payload"]["bonusId"] = json!("free");
    call
}
