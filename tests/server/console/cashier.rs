use diesel::connection::SimpleConnection;
use futures_util::future::join_all;

use super::*;
use crate::monopoly::client::{paying, started};

fn order(player: &Player, id: &str, kind: &str, amount: &str) -> Value {
    json!({"id": id, "playerId": player.player_id, "currency": "USD", "type": kind, "amount": amount, "reason": "ticket 7"})
}

#[tokio::test]
async fn each_order_is_one_new_entry_with_its_reason() {
    let casino = Casino::start().await;
    let (player, fin) = (casino.launch("p", "USD").await, casino.staff("fin", "finance").await);
    let send = async |body: Value| casino.post("/api/admin/transfers", &fin, body).await;
    for reply in join_all((0..6).map(|_| send(order(&player, "1", "deposit", "100")))).await {
        assert_eq!(reply.data()["balance"], "100.00");
    }
    send(order(&player, "1", "deposit", "101")).await.refused(409, "different transfer");
    send(order(&player, "2", "withdrawal", "30")).await.data();
    send(order(&player, "3", "adjustment_credit", "0.05")).await.data();
    assert_eq!(send(order(&player, "4", "adjustment_debit", "1")).await.data()["balance"], "69.05");
    for (field, value, status) in [
        ("reason", json!(" "), 400),
        ("reason", json!(null), 400),
        ("amount", json!("69.06"), 400),
        ("amount", json!("1,50"), 400),
        ("amount", json!("-1"), 400),
        ("currency", json!("GBP"), 400),
        ("type", json!("gift"), 400),
        ("playerId", json!("nobody"), 404),
    ] {
        let mut body = order(&player, "5", "withdrawal", "1");
        body[field] = value;
        refused_at(send(body).await, status, field);
    }

    let own = casino.get("/api/user/transactions", &player.token).await.data();
    assert_eq!(
        column(&own, "/type"),
        json!(["adjustment_debit", "adjustment_credit", "withdrawal", "deposit"])
    );
    let log = casino.changes("subject=player:p").await;
    assert_eq!(column(&json!(log), "/to/balance"), json!(["69.05", "70.05", "70.00", "100.00"]));
    assert_eq!(pick(&log[3], "who action reason"), json!(["fin", "cashier.deposit", "ticket 7"]));
    assert_eq!(log[3]["from"]["balance"], "0.00");

    let page =
        read(&casino, &format!("players/p/transactions?currency=USD&limit=2&before={}", own[0]["id"])).await;
    assert_eq!(column(&page, "/change"), json!(["0.05", "-30.00"]));
    let entry = read(&casino, &format!("timeline/transaction/{}", own[2]["id"])).await;
    assert_eq!(entry["events"][0]["text"], "Cashier: withdrawal by fin: ticket 7");
}

#[tokio::test]
async fn no_change_stands_without_its_entry_in_the_log() {
    let casino = Casino::start().await;
    let (player, guest) = (casino.funded("USD", "100").await, casino.guest().await);
    casino.staff("bob", "support").await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    mines.begin(&casino, "1", 1).await;
    let [seat, _other] = started(&casino, [paying(&guest, "10"), paying(&casino.guest().await, "10")]).await;
    let (id, period_id) = (&player.player_id, period(&casino).await["periodId"].take());
    let grant = |bonus| json!({"bonusId": bonus, "playerId": id, "currency": "USD", "count": 2, "betAmount": 1, "expiresAt": "2030-01-01T00:00:00Z", "reason": "sorry"});
    let why = json!({"reason": "a test"});
    let changes = [
        ("POST /api/operator/transfers".to_owned(), order(&player, "1", "deposit", "1"), "cashier.deposit"),
        ("POST /api/admin/transfers".into(), order(&player, "1", "withdrawal", "1"), "cashier.withdrawal"),
        ("POST /api/operator/bonuses".into(), grant("a"), "bonus.grant"),
        ("POST /api/admin/bonuses".into(), grant("b"), "bonus.grant"),
        ("DELETE /api/operator/bonuses/a".into(), json!({}), "bonus.cancel"),
        ("POST /api/admin/bonuses/b/cancel".into(), why.clone(), "bonus.cancel"),
        (
            format!("PUT /api/admin/players/{id}/blocked"),
            json!({"blocked": true, "reason": "fraud"}),
            "player.block",
        ),
        ("POST /api/admin/rounds/1/void".into(), why.clone(), "round.void"),
        (format!("POST /api/admin/rooms/{}/void", seat.code), why.clone(), "round.void"),
        (format!("POST /api/admin/periods/{}/void", text(&period_id)), why.clone(), "round.void"),
        ("PUT /api/operator/rates".into(), json!({"EUR": 2}), "rates.change"),
        ("PUT /api/admin/rates".into(), json!({"rates": {"EUR": 3}}), "rates.change"),
        ("PUT /api/admin/currencies/USD".into(), json!({"maxBetAmount": 150}), "currency.change"),
        ("PUT /api/game/settings".into(), json!({"winMultiplier": 2}), "settings.change"),
        ("POST /api/admin/pause".into(), json!({}), "game.pause"),
        ("POST /api/admin/resume".into(), json!({}), "game.resume"),
        ("PUT /api/admin/staff/bob".into(), json!({"role": "finance"}), "staff.change"),
    ];
    for (route, body, action) in changes {
        let (method, path) = route.split_once(' ').unwrap();
        let send =
            async || Reply::to(casino.request(method.parse().unwrap(), path, OPERATOR_KEY).json(&body)).await;
        let entries = casino.changes("").await.len();
        casino.sql("CREATE TRIGGER fault BEFORE INSERT ON changes BEGIN SELECT RAISE(ABORT, 'no'); END");
        send().await.refused(500, "nothing was changed");
        casino.sql("DROP TRIGGER fault");
        // Had the failed attempt changed anything, this would find nothing to do or to log.
        send().await.data();
        // And a repeat adds nothing.
        send().await;
        let log = casino.changes("").await;
        assert_eq!(
            (log.len(), pick(&log[0], "who action")),
            (entries + 1, json!(["operator key", action])),
            "{route}"
        );
    }
    for statement in ["UPDATE changes SET who = 'x'", "DELETE FROM changes"] {
        assert!(casino.database().batch_execute(statement).unwrap_err().to_string().contains("append-only"));
    }
}

#[tokio::test]
async fn a_block_stops_new_stakes_and_nothing_else() {
    let casino = Casino::start().await;
    let player = casino.funded("DEMO", "100").await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    mines.begin(&casino, "1", 1).await;
    let path = format!("/api/admin/players/{}/blocked", player.player_id);
    refused_at(casino.put(&path, OPERATOR_KEY, json!({"blocked": true})).await, 400, "reason");
    casino.put(&path, OPERATOR_KEY, json!({"blocked": true, "reason": "chargeback"})).await.data();
    bet(&casino, &player, "red", "10").await.refused(403, "blocked");
    assert_eq!(mines.action("payout").await["status"], "win");
    casino.transfer(&player, "withdrawal", "1").await.data();
    assert_eq!(read(&casino, &format!("players/{}", player.player_id)).await["blocked"], true);
    casino.put(&path, OPERATOR_KEY, json!({"blocked": false, "reason": "resolved"})).await.data();
    bet(&casino, &player, "red", "10").await.data();
}
