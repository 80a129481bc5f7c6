//! Seats and finished games belong to an account.

use serde_json::{Value, json};

use super::client::*;
use crate::support::{Casino, OPERATOR_KEY, Player};

async fn get(casino: &Casino, path: &str, player: &Player) -> Value {
    casino.get(&format!("/api/monopoly/{path}"), &player.token).await.data()
}

#[tokio::test]
async fn a_second_device_finds_each_seat_and_resumes_it() {
    let mut casino = Casino::start().await;
    let (players, fields) = stakers::<2>(&casino).await;
    let [waiting] = lobby(&casino, [fields[0].clone()]).await;
    let [playing, _rival] = started(&casino, fields).await;
    casino.restart().await;
    let phone = casino.launch(&players[0].player_id, "DEMO").await;
    let seats = get(&casino, "seats", &phone).await;
    assert_eq!(column(&seats, "gameId"), json!([playing.code, waiting.code]));
    assert_eq!(get(&casino, &format!("seats?before={}", seats[0]["id"]), &phone).await, json!([seats[1]]));
    assert_eq!(get(&casino, "seats", &casino.launch(&phone.player_id, "USD").await).await, json!([]));

    let mut device = Client::connect(&casino, "b", &playing.code).await;
    for (token, refusal) in [
        (&*casino.guest().await.token, "This account has no seat at this table"),
        ("nonsense", "Unauthorized: the token is invalid"),
    ] {
        assert_eq!(device.refusal("REJOIN_GAME", json!({"token": token})).await, refusal);
    }
    device.send_with("REJOIN_GAME", json!({"token": phone.token})).await;
    assert_eq!(device.expect("GAME_STATE").await["playerId"], "a");

    let sessions = format!("/api/operator/players/{}/sessions", phone.player_id);
    casino.request(reqwest::Method::DELETE, &sessions, OPERATOR_KEY).send().await.unwrap();
    device.socket.closed().await;
    let mut device = Client::connect(&casino, "a", &playing.code).await;
    let refusal = device.refusal("REJOIN_GAME", json!({"token": phone.token})).await;
    assert_eq!(refusal, "Unauthorized: this session has ended");
}

#[tokio::test]
async fn the_history_has_games_left_early_and_transactions_lead_to_them() {
    let mut casino = Casino::start().await;
    let (players, fields) = stakers::<3>(&casino).await;
    let [mut practice] = lobby(&casino, [json!({"token": players[0].token, "resumable": true})]).await;
    let [mut a, mut b, mut c] = started(&casino, fields).await;
    a.send("LEAVE_GAME").await;
    b.until("PLAYER_DISCONNECTED").await;
    assert_eq!(get(&casino, "history", &players[0]).await, json!([]));
    assert_eq!(column(&get(&casino, "seats", &players[0]).await, "gameId"), json!([practice.code]));
    b.send("LEAVE_GAME").await;
    let ended = c.until("GAME_ENDED").await;
    for kind in ["ADD_BOT", "START_GAME", "LEAVE_GAME"] {
        practice.send(kind).await;
    }
    practice.until("GAME_ENDED").await;

    let games = get(&casino, "history", &players[0]).await;
    assert_eq!(column(&games, "gameId"), json!([a.code, practice.code]));
    for field in ["reason", "standings", "payouts", "currency", "fairness"] {
        assert_eq!(games[0][field], ended[field], "{field}");
    }
    assert_eq!([&games[0]["playerId"], &games[0]["stakeAmount"], &games[0]["prize"]], ["a", "10.00", "0.00"]);
    let next_page = format!("history?limit=1&before={}", games[0]["id"]);
    assert_eq!(get(&casino, &next_page, &players[0]).await, json!([games[1]]));
    let one = format!("history?gameId={}", a.code);
    assert_eq!(get(&casino, &one, &players[0]).await, json!([games[0]]));
    assert_eq!(get(&casino, &one, &casino.guest().await).await, json!([]));
    let transactions = casino.get("/api/user/transactions", &players[2].token).await.data();
    assert_eq!(column(&transactions, "roundId"), json!([a.code, a.code, null]));

    let report = casino.tamper("UPDATE monopoly_seats SET forfeited = 0, owner_id = owner_id + 1");
    assert!(report.contains("the forfeit stored") && report.contains("does not belong"), "{report}");
}
