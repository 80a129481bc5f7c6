//! Requests that could be taken for something that their sender did not mean.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::mines::{MinesClient, play};
use crate::support::{Casino, OPERATOR_KEY, Reply};

fn with(mut body: Value, field: &str, value: impl Into<Value>) -> Value {
    body[field] = value.into();
    body
}

#[tokio::test]
async fn a_change_refuses_an_unknown_field_by_name_and_changes_nothing() {
    let casino = Casino::start().await;
    let (player, staff) = (casino.launch("p", "USD").await, casino.staff("ada", "admin").await);
    let limit = json!({"currency": "USD", "dailyLoss": 5, "reason": "asked"});
    let logged = casino.changes("").await;
    for (method, path, token, body) in [
        (Method::POST, "/api/admin/pause", &*staff, json!({})),
        (Method::POST, "/api/admin/resume", &staff, json!({})),
        (Method::PUT, "/api/user/limits", &player.token, limit.clone()),
        (Method::PUT, "/api/admin/players/p/limits", &staff, limit.clone()),
        (Method::PUT, "/api/operator/players/p/limits", OPERATOR_KEY, limit),
        (Method::PUT, "/api/admin/players/p/blocked", &staff, json!({"blocked": true, "reason": "asked"})),
        (Method::POST, "/api/admin/players/p/breaks/annul", &staff, json!({"reason": "asked"})),
        (Method::PUT, "/api/game/settings", &staff, json!({"winMultiplier": 2})),
        (Method::PUT, "/api/admin/currencies/USD", &staff, json!({"enabled": false})),
        (Method::PUT, "/api/admin/rates", &staff, json!({"rates": {"EUR": 2}})),
        (Method::POST, "/api/admin/staff", &staff, json!({"name": "bob", "role": "admin"})),
        (Method::PUT, "/api/admin/staff/ada", &staff, json!({"role": "admin"})),
        (Method::PUT, "/api/admin/me/totp", &staff, json!({"currentPassword": "x"})),
        (Method::POST, "/api/admin/keys", &staff, json!({"name": "k", "scopes": ["launch"]})),
        (Method::POST, "/api/admin/payments/retry", &staff, json!({})),
    ] {
        let reply =
            Reply::to(casino.request(method, path, token).json(&with(body, "games", ["mines"]))).await;
        reply.refused(400, "unknown field `games`");
        assert_eq!(reply.body["field"], "games", "{path}");
    }
    casino.post("/api/admin/pause?game=mines", &staff, "").await.refused(400, "unknown field `game`");
    casino.put("/api/operator/rates", OPERATOR_KEY, json!({"euro": 2})).await.refused(400, "EURO");
    assert_eq!(casino.changes("").await, logged);
}

#[tokio::test]
async fn a_reply_can_be_edited_and_sent_back_but_not_with_what_the_route_cannot_change() {
    let casino = Casino::start().await;
    casino.staff("ada", "support").await;
    for (path, field, value, fixed, other) in [
        ("/api/game/settings", "winMultiplier", json!(2), "paused", json!(true)),
        ("/api/game/settings", "minBetAmount", json!(20), "currency", json!("USD")),
        ("/api/admin/currencies/EUR", "maxBetAmount", json!("150.00"), "rate", json!("7")),
        ("/api/admin/staff/ada", "role", json!("finance"), "name", json!("bob")),
    ] {
        let edited = with(casino.put(path, OPERATOR_KEY, "{}").await.data(), field, value);
        casino.put(path, OPERATOR_KEY, with(edited.clone(), fixed, other)).await.refused(409, fixed);
        assert_eq!(casino.put(path, OPERATOR_KEY, &edited).await.data(), edited);
    }

    let player = casino.guest().await;
    let put = async |body: &Value| casino.put("/api/user/limits", &player.token, body).await;
    let first = put(&json!({"dailyLoss": 50, "timeoutUntil": "2025-10-19T00:00:00Z"})).await.data();
    assert_eq!(put(&first).await.data(), first);
    let mut second = put(&with(first, "dailyLoss", 20)).await.data();
    assert_eq!(second["inForce"][0]["amount"], "20.00");
    second["inForce"][0]["amount"] = json!("10.00");
    put(&second).await.refused(409, "inForce");
}

#[tokio::test]
async fn the_list_in_a_pauses_reply_names_the_games_to_act_on() {
    let casino = Casino::start().await;
    for (verb, body, paused) in [
        ("pause", json!({"paused": []}), json!([])),
        ("pause", json!({"paused": ["mines", "color"]}), json!(["mines", "color"])),
        ("resume", json!({"paused": ["mines", "color"], "game": "color"}), json!(["mines"])),
        ("resume", json!({"paused": ["mines"]}), json!([])),
    ] {
        assert_eq!(
            casino.post(&format!("/api/admin/{verb}"), OPERATOR_KEY, body).await.data()["paused"],
            paused
        );
    }
    casino
        .post("/api/admin/pause", OPERATOR_KEY, json!({"paused": ["dice"]}))
        .await
        .refused(400, "Invalid game");
}

#[tokio::test]
async fn an_integer_id_is_its_digits() {
    let casino = Casino::start().await;
    let deposit = async |path, id: &str, player: &str| {
        let rest = r#""currency": "USD", "type": "deposit", "amount": 5, "reason": "asked""#;
        casino.post(path, OPERATOR_KEY, format!(r#"{{"id": {id} , "playerId": {player}, {rest}}}"#)).await
    };
    let (huge, operator) = ("123456789012345678901234567890", "/api/operator/transfers");
    for (path, id, player, balance) in [
        (operator, "7001", "42", "5.00"),
        (operator, r#""7001""#, r#""42""#, "5.00"),
        (operator, huge, "42", "10.00"),
        (operator, &format!("{huge:?}"), "42", "10.00"),
        ("/api/admin/transfers", "7002", "42", "15.00"),
    ] {
        assert_eq!(deposit(path, id, player).await.data()["balance"], balance);
    }
    for id in ["1.5", "1e3", "true", "null", "[1]"] {
        deposit(operator, id, "42").await.refused(400, "id: an id is a string or an integer");
    }
    let launch = json!({"playerId": 42, "currency": "USD", "game": "mines"});
    casino.post("/api/operator/launch", OPERATOR_KEY, launch).await.data();
    let grant = json!({"bonusId": 9, "playerId": 42, "currency": "USD", "count": 1, "betAmount": 1, "expiresAt": "2030-01-01T00:00:00Z"});
    assert_eq!(casino.post("/api/operator/bonuses", OPERATOR_KEY, grant).await.data()["playerId"], "42");
    let player = casino.launch("42", "USD").await;
    let mut free_bet = play("1", 3);
    free_bet["payload"]["bonusId"] = json!(9);
    assert_eq!(MinesClient::connect(&casino, &player.token).await.call(free_bet).await["status"], "in-game");
    assert_eq!(casino.balance(&player).await, "15.00");
    assert_eq!(casino.number("SELECT count(*) FROM players"), 1);
}

#[tokio::test]
async fn an_id_in_another_unicode_form_is_the_same_player_and_the_same_transfer() {
    for forms in [["Zoë", "Zoe\u{308}"], ["Zoe\u{308}", "Zoë"]] {
        let casino = Casino::start().await;
        for id in forms {
            let deposit =
                json!({"id": id, "playerId": id, "currency": "USD", "type": "deposit", "amount": 5});
            casino.post("/api/operator/transfers", OPERATOR_KEY, deposit).await.data();
            let player = casino.get(&format!("/api/operator/players/{id}"), OPERATOR_KEY).await.data();
            assert_eq!([&player["playerId"], &player["balances"]["USD"]], [forms[0], "5.00"]);
        }
    }
}
