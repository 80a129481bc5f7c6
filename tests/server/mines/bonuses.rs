use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::mines::{MinesClient, play, step};
use crate::support::{Casino, OPERATOR_KEY, Reply};

const HOUR: Duration = Duration::from_secs(3600);

fn terms(id: &str, count: u32, expires_at: &str) -> Value {
    json!({"bonusId": id, "playerId": "p", "currency": "USD", "count": count, "betAmount": "2", "expiresAt": expires_at})
}

async fn grant(casino: &Casino, terms: &Value) -> Reply {
    casino.post("/api/operator/bonuses", OPERATOR_KEY, terms).await
}

async fn cancel(casino: &Casino, id: &str) -> Reply {
    Reply::to(casino.request(Method::DELETE, &format!("/api/operator/bonuses/{id}"), OPERATOR_KEY)).await
}

fn free_bet(id: &str, amount: u32) -> Value {
    let mut call = play(amount, 3);
    call["payload"]["bonusId"] = json!(id);
    call
}

async fn next_change(client: &mut MinesClient) -> Value {
    let bonus = client.push("onBonusChange").await;
    assert_eq!(bonus["type"], "FREEBET");
    json!([bonus["bonusId"], bonus["status"], bonus["bonusAvailable"], bonus["winSum"]])
}

#[tokio::test]
async fn free_bets_cost_nothing_pay_at_once_and_complete_with_their_last_round() {
    let mut casino = Casino::start().await;
    let two = terms("b", 2, "2025-10-19T00:00:00Z");
    assert_eq!(grant(&casino, &two).await.data()["status"], "CREATED");
    let player = casino.launch("p", "USD").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    assert_eq!(next_change(&mut client).await, json!(["b", "ACTIVE", 2, 0]));

    client.refused(free_bet("b", 3), "played at 2.00 USD").await;
    let board = client.next_board(&casino, 3).await;
    assert_eq!(client.call(free_bet("b", 2)).await["bet"]["bonusId"], "b");
    assert_eq!(next_change(&mut client).await, json!(["b", "ACTIVE", 1, 0]));
    client.call(step(board.safe[0])).await;
    client.action("payout").await;
    assert_eq!(client.push("onBalanceChange").await["balance"], "2.14");
    assert_eq!(next_change(&mut client).await, json!(["b", "ACTIVE", 1, 2.14]));

    let board = client.next_board(&casino, 3).await;
    client.call(free_bet("b", 2)).await;
    casino.restart().await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    assert_eq!(next_change(&mut client).await, json!(["b", "ACTIVE", 0, 2.14]));
    client.call(step(board.mines[0])).await;
    assert_eq!(next_change(&mut client).await, json!(["b", "COMPLETED", 0, 2.14]));
    client.refused(free_bet("b", 2), "no free bets left").await;

    assert_eq!(grant(&casino, &two).await.data()["status"], "COMPLETED");
    cancel(&casino, "b").await.refused(409, "no free bets left");
    let transactions = casino.get("/api/user/transactions", &player.token).await.data();
    assert_eq!(
        json!([transactions[0]["type"], transactions[0]["balanceAfter"], transactions[1]]),
        json!(["bonus_win_credit", "2.14", null])
    );
    assert!(casino.tamper("UPDATE bonuses SET available = 1").contains("bonus \"b\""));
}

#[tokio::test]
async fn the_grant_that_expires_first_is_offered_until_it_expires_or_is_cancelled() {
    let casino = Casino::start().await;
    grant(&casino, &terms("late", 2, "2025-10-18T05:00:00Z")).await.data();
    let player = casino.launch("p", "USD").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    assert_eq!(next_change(&mut client).await, json!(["late", "ACTIVE", 2, 0]));
    grant(&casino, &terms("soon", 1, "2025-10-18T03:00:00+02:00")).await.data();
    assert_eq!(next_change(&mut client).await, json!(["soon", "ACTIVE", 1, 0]));
    assert_eq!(next_change(&mut MinesClient::connect(&casino, &player.token).await).await[0], "soon");

    casino.clock.advance(HOUR);
    assert_eq!(next_change(&mut client).await, json!(["soon", "EXPIRED", 1, 0]));
    assert_eq!(next_change(&mut client).await, json!(["late", "ACTIVE", 2, 0]));
    client.refused(free_bet("soon", 2), "expired").await;

    let board = client.next_board(&casino, 3).await;
    client.call(free_bet("late", 2)).await;
    assert_eq!(next_change(&mut client).await, json!(["late", "ACTIVE", 1, 0]));
    for _ in 0..2 {
        assert_eq!(cancel(&casino, "late").await.data()["status"], "CANCELLED");
    }
    assert_eq!(next_change(&mut client).await, json!(["late", "CANCELLED", 1, 0]));
    client.call(step(board.safe[0])).await;
    assert_eq!(client.action("payout").await["winAmount"], "2.14");
    client.push("onBalanceChange").await;
    assert_eq!(next_change(&mut client).await, json!(["late", "CANCELLED", 1, 2.14]));
    client.refused(free_bet("late", 2), "cancelled").await;
    assert_eq!(MinesClient::connect(&casino, &player.token).await.drain().await, []);
}

#[tokio::test]
async fn a_grant_that_expired_during_its_round_gives_its_total_to_whoever_ends_that_round() {
    let casino = Casino::start().await;
    grant(&casino, &terms("b", 2, "2025-10-18T01:00:00Z")).await.data();
    let player = casino.launch("p", "USD").await;
    let mut first = MinesClient::connect(&casino, &player.token).await;
    let board = first.next_board(&casino, 3).await;
    first.call(free_bet("b", 2)).await;
    first.drain().await;
    casino.clock.advance(HOUR);
    assert_eq!(next_change(&mut first).await, json!(["b", "EXPIRED", 1, 0]));
    drop(first);

    let mut second = MinesClient::connect(&casino, &player.token).await;
    second.call(step(board.safe[0])).await;
    second.action("payout").await;
    second.push("onBalanceChange").await;
    assert_eq!(next_change(&mut second).await, json!(["b", "EXPIRED", 1, 2.14]));
}

#[tokio::test]
async fn an_abandoned_free_bet_comes_back_as_a_free_bet() {
    let casino = Casino::start().await;
    grant(&casino, &terms("b", 1, "2025-12-01T00:00:00Z")).await.data();
    let player = casino.launch("p", "USD").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    client.call(free_bet("b", 2)).await;
    client.drain().await;
    casino.clock.advance(24 * HOUR);
    assert_eq!(client.push("onGameState").await, json!({"status": "none"}));
    assert_eq!(next_change(&mut client).await, json!(["b", "ACTIVE", 1, 0]));
    assert_eq!(casino.balance(&player).await, "0.00");
}

#[tokio::test]
async fn a_grant_is_checked_and_serves_only_its_own_player_and_currency() {
    let casino = Casino::start().await;
    let good = terms("b", 1, "2025-12-01T00:00:00Z");
    let changed = |field: &str, value: Value| {
        let mut body = good.clone();
        body[field] = value;
        body
    };
    let cases = [
        ("count", json!(0), "Invalid count"),
        ("betAmount", json!(201), "maximum bet"),
        ("currency", json!("JPY"), "not enabled"),
        ("expiresAt", json!("2020-01-01T00:00:00Z"), "has passed"),
        ("expiresAt", json!("tomorrow"), "expiresAt"),
    ];
    for (field, value, words) in cases {
        grant(&casino, &changed(field, value)).await.refused(400, words);
    }
    cancel(&casino, "b").await.refused(404, "Bonus not found");
    assert_eq!(grant(&casino, &good).await.data(), grant(&casino, &good).await.data());
    grant(&casino, &changed("count", json!(2))).await.refused(409, "different bonus");
    for (player, currency) in [("somebody else", "USD"), ("p", "EUR")] {
        let mut client = MinesClient::connect(&casino, &casino.launch(player, currency).await.token).await;
        client.refused(free_bet("b", 2), "Bonus not found").await;
    }
    assert_eq!(casino.number("SELECT count(*) FROM stakes"), 0);
}

#[tokio::test]
async fn a_change_that_storage_kept_from_a_player_is_pushed_when_it_is_back() {
    let casino = Casino::start().await;
    let player = casino.launch("p", "USD").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    casino.sql("CREATE TRIGGER fault BEFORE UPDATE ON bonuses BEGIN SELECT RAISE(ABORT, 'fault'); END");
    grant(&casino, &terms("b", 2, "2025-10-19T00:00:00Z")).await.data();
    // This is answered after the actor has tried to read the grant.
    client.action("get-game-state").await;
    casino.sql("DROP TRIGGER fault");
    assert_eq!(next_change(&mut client).await, json!(["b", "ACTIVE", 2, 0]));
}
