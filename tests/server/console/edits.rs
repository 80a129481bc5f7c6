//! A change that names what its sender saw does not overwrite a newer one.

use super::*;

#[tokio::test]
async fn a_stale_change_is_refused_whole_and_a_current_one_is_made() {
    let casino = Casino::start().await;
    casino.staff("sam", "support").await;
    let usd = "/api/admin/currencies/USD";
    for (path, field, seen, newer, mine) in [
        ("/api/admin/staff/sam", "role", json!("support"), json!("read-only"), json!("admin")),
        ("/api/game/settings", "drawMode", json!("lowest_total"), json!("random"), json!("lowest_total")),
        ("/api/game/settings", "winMultiplier", json!("1.80"), json!(2.5), json!(2)),
        (usd, "maxBetAmount", json!(200), json!("150.00"), json!("300")),
        (usd, "betPresets", json!(["0.50", "1.00", "2.00", "7.00"]), json!(["3.00"]), json!(["4"])),
        (usd, "enabled", json!(true), json!(false), json!(true)),
    ] {
        let save = async |value: &Value, seen: &Value| {
            let body = json!({field: value, "expected": {field: seen}});
            casino.put(path, OPERATOR_KEY, format!("{body:#}")).await
        };
        save(&newer, &seen).await.data();
        let entries = casino.changes("").await.len();
        refused_at(save(&mine, &seen).await, 409, field);
        assert_eq!(casino.changes("").await.len(), entries);
        // This passes only if the refused change left the newer value in place.
        save(&mine, &newer).await.data();
    }

    let rate = async |seen: Value| {
        let body = json!({"rates": {"GBP": "0.8"}, "expected": {"GBP": seen}});
        casino.put("/api/admin/rates", OPERATOR_KEY, body).await
    };
    rate(Value::Null).await.data();
    refused_at(rate(Value::Null).await, 409, "GBP");
    rate(json!("0.80")).await.data();
}

#[tokio::test]
async fn adding_a_currency_leaves_one_that_exists_alone() {
    let casino = Casino::start().await;
    let before = read(&casino, "currencies").await;
    let body = json!({"minBetAmount": 1, "maxBetAmount": 2, "maxWinAmount": 3, "expected": {"code": null}});
    refused_at(casino.put("/api/admin/currencies/eur", OPERATOR_KEY, &body).await, 409, "code");
    assert_eq!(read(&casino, "currencies").await, before);
    assert_eq!(casino.put("/api/admin/currencies/GBP", OPERATOR_KEY, &body).await.data()["code"], "GBP");
}
