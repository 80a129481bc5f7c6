//! What staff see of the operator's wallet.

use serde_json::json;

use super::*;
use crate::monopoly::client::column;
use crate::support::OPERATOR_KEY;
use crate::support::books::token_of;

async fn read(casino: &Casino, path: &str) -> Value {
    casino.get(&format!("/api/admin/{path}"), OPERATOR_KEY).await.data()
}

/// The two gauges, and whether the console warns.
async fn alarms(casino: &Casino) -> ([u32; 2], bool) {
    let metrics = casino.get("/metrics", OPERATOR_KEY).await.text;
    let gauge = |name| {
        let line =
            metrics.lines().find(|line| line.starts_with(&format!("croupier_payments_{name}"))).unwrap();
        line.rsplit(' ').next().unwrap().trim_end_matches(".0").parse().unwrap()
    };
    (["queued", "stuck"].map(gauge), read(casino, "controls").await["warnings"].to_string().contains("stuck"))
}

#[tokio::test]
async fn a_payment_is_stuck_after_five_minutes_and_the_button_sends_it_at_once() {
    let (casino, platform, player) = start().await;
    win(&casino, &platform, &player).await;
    platform.next("withdraw").await.refuse("TEMPORARY_ERROR");
    next_retry(&casino, 1).await;
    casino.clock.advance(299 * SECOND);
    platform.next("withdraw").await.refuse("ACCOUNT_LOCKED");
    assert_eq!(next_retry(&casino, 2).await, 2 * SECOND);
    assert_eq!(alarms(&casino).await, ([1, 0], false));
    casino.clock.advance(SECOND);
    assert_eq!(alarms(&casino).await, ([1, 1], true));

    let payment = read(&casino, "payments").await["payments"][0].take();
    assert_eq!(
        json!([payment["playerId"], payment["amount"], payment["stuck"]]),
        json!(["p", "10.70", true])
    );
    assert_eq!(
        column(&payment["attempts"], "reply"),
        json!(["HTTP 200, TEMPORARY_ERROR", "HTTP 200, ACCOUNT_LOCKED"])
    );
    let (retry, finance) =
        (format!("/api/admin/payments/{}/retry", payment["id"]), casino.staff("fay", "finance").await);
    casino.post(&retry, &finance, json!({})).await.data();
    assert_eq!(platform.next("withdraw").await.accept()["data"]["transactionId"], payment["transactionId"]);
    all_paid(&casino).await;
    assert_eq!(alarms(&casino).await, ([0, 0], false));
    casino.post(&retry, &finance, json!({})).await.refused(404, "No payment");
    assert_eq!(column(&json!(casino.changes("action=payment.retry").await), "who"), json!(["fay"]));
}

#[tokio::test]
async fn a_retry_during_an_attempt_that_fails_is_not_lost() {
    let (casino, platform, player) = start().await;
    win(&casino, &platform, &player).await;
    let under_way = platform.next("withdraw").await;
    assert_eq!(casino.post("/api/admin/payments/retry", OPERATOR_KEY, "").await.data()["retried"], 1);
    under_way.refuse("TEMPORARY_ERROR");
    platform.next("withdraw").await.refuse("TEMPORARY_ERROR");
    assert_eq!(next_retry(&casino, 2).await, 2 * SECOND, "it is repeated once, and then backs off");
}

#[tokio::test]
async fn a_round_is_found_by_the_ids_that_the_wallet_saw_and_shows_its_calls_without_the_token() {
    let (casino, platform, player) = start().await;
    let mut bet = win(&casino, &platform, &player).await;
    platform.next("withdraw").await.answer(401, json!({"code": "INVALID_TOKEN", "message": token_of("p")}));
    casino.clock.advance(next_retry(&casino, 1).await);
    let mut withdraw = platform.next("withdraw").await.accept();
    all_paid(&casino).await;

    let found = async |id: &str| read(&casino, &format!("search?q={id}")).await["round"]["id"].take();
    for field in ["transactionId", "debitId", "gameId"] {
        assert_eq!(found(withdraw["data"][field].as_str().unwrap()).await, 1);
    }
    assert_eq!(found("00000000-0000-8000-8001-000000000001").await, Value::Null, "another epoch's");

    let timeline = read(&casino, "timeline/round/1").await;
    assert!(!timeline.to_string().contains("token-of"));
    for call in [&mut bet, &mut withdraw] {
        call.as_object_mut().unwrap().remove("token");
    }
    assert_eq!(column(&timeline["walletCalls"], "request"), json!([bet, withdraw]));
    assert_eq!(
        column(&timeline["walletCalls"][1]["attempts"], "reply"),
        json!(["HTTP 401, INVALID_TOKEN: (token)", "HTTP 200, OK, balance 100.70"])
    );
    let moved = timeline["events"].as_array().unwrap().iter().map(|event| &event["transaction"]);
    let moved: Value = moved
        .filter(|moved| !moved.is_null())
        .map(|moved| json!([moved["balanceBefore"], moved["change"], moved["balanceAfter"]]))
        .collect();
    assert_eq!(moved, json!([["100.00", "-10.00", "90.00"], ["90.00", "10.70", "100.70"]]));

    let report = read(&casino, "reports/ggr?from=2025-10-18&to=2025-10-18").await;
    assert_eq!([&report[0]["stakes"], &report[0]["wins"], &report[0]["ggr"]], ["10.00", "10.70", "-0.70"]);
}

#[tokio::test]
async fn a_round_that_staff_void_is_rolled_back() {
    let (casino, platform, player) = start().await;
    begin(&casino, &platform, &mut MinesClient::connect(&casino, &player.token).await).await;
    casino.post("/api/admin/rounds/1/void", OPERATOR_KEY, json!({"reason": "a complaint"})).await.data();
    platform.next("rollback").await.accept();
    assert_eq!(platform.cents("p"), 10_000);
}
