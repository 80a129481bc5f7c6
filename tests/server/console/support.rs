//! Finding a round, and seeing why a player cannot stake.

use super::*;
use crate::monopoly::client::{lobby, stakers};

const HOUR: Duration = Duration::from_secs(3600);

#[tokio::test]
async fn transactions_filter_by_time_and_game_however_far_back_they_lie() {
    let casino = Casino::with("color.currency = 'USD'").await;
    let player = casino.launch("p", "USD").await;
    casino.transfer(&player, "deposit", "100").await.data();
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    mines.begin(&casino, "1", 0).await;
    casino.clock.advance(HOUR);
    bet(&casino, &player, "red", "10").await.data();
    casino.transfer(&player, "withdrawal", "5").await.data();
    let changes = async |filter: &str| {
        column(&read(&casino, &format!("players/p/transactions?currency=USD&{filter}")).await, "/change")
    };
    for (filter, expected) in [
        ("game=mines", json!(["-1.00"])),
        ("game=cashier", json!(["-5.00", "100.00"])),
        ("game=cashier&limit=1", json!(["-5.00"])),
        ("game=cashier&before=4", json!(["100.00"])),
        ("game=monopoly", json!([])),
        ("from=2025-10-18T01:00:00Z", json!(["-5.00", "-10.00"])),
        ("to=2025-10-18T03:00:00%2B02:00", json!(["-1.00", "100.00"])),
        ("from=2025-10-18T00:30:00Z&game=color", json!(["-10.00"])),
    ] {
        assert_eq!(changes(filter).await, expected, "{filter}");
    }
    for (filter, words) in [("game=poker", "Invalid game"), ("from=yesterday", "a time with its offset")] {
        let path = format!("/api/admin/players/p/transactions?currency=USD&{filter}");
        casino.get(&path, OPERATOR_KEY).await.refused(400, words);
    }

    // More entries than one read follows. They move nothing, so the books still balance.
    casino.sql(
        "WITH RECURSIVE later (id) AS (SELECT 5 UNION ALL SELECT id + 1 FROM later WHERE id < 12000)
         INSERT INTO transfers SELECT later.id, 'adjustment', account_id, NULL, 0, 0, 0, 0, 0, balance_after,
                                      later.id - 1, created_at FROM later, transfers WHERE transfers.id = 4;
         INSERT INTO cashier_orders SELECT id, 'console', id FROM transfers WHERE id > 4;
         UPDATE accounts SET last_transfer_id = 12000 WHERE last_transfer_id = 4",
    );
    assert_eq!(changes("game=mines").await, json!(["-1.00"]));
}

#[tokio::test]
async fn support_sees_each_restriction_with_its_own_reason() {
    let casino = Casino::start().await;
    let (player, sam) = (casino.launch("p", "USD").await, casino.staff("sam", "support").await);
    let (as_staff, as_operator) = ("/api/admin/players/p/limits", "/api/operator/players/p/limits");
    let daily = |amount: u32, reason: &str| json!({"currency": "USD", "dailyLoss": amount, "reason": reason});
    let block = "/api/admin/players/p/blocked";
    for (path, token, body) in [
        (block, sam.as_str(), json!({"blocked": true, "reason": "an old matter"})),
        (block, &sam, json!({"blocked": false, "reason": "cleared up"})),
        (block, &sam, json!({"blocked": true, "reason": "chargeback"})),
        (as_staff, &sam, daily(50, "asked by phone")),
        (as_operator, OPERATOR_KEY, daily(70, "affordability")),
        (as_staff, &sam, daily(90, "asked for more")),
        (as_staff, &sam, json!({"excludedUntil": "2030-01-01T00:00:00Z", "reason": "under age"})),
        ("/api/user/limits", &player.token, json!({"dailyLoss": 50})),
    ] {
        casino.put(path, token, body).await.data();
    }
    let shown = |file: Value| -> Value {
        let rows = file["restrictions"].as_array().unwrap().iter();
        rows.map(|row| pick(row, "kind setBy amount who reason")).collect()
    };
    assert_eq!(
        shown(casino.get("/api/admin/players/p", &sam).await.data()),
        json!([
            ["blocked", "staff", null, "sam", "chargeback"],
            ["excludedUntil", "staff", null, "sam", "under age"],
            ["dailyLoss", "player", "50.00", "the player", null],
            ["dailyLoss", "staff", "50.00", "sam", "asked by phone"],
            ["dailyLoss", "operator", "70.00", "operator key", "affordability"],
        ])
    );
    casino.clock.advance(24 * HOUR);
    assert_eq!(
        shown(read(&casino, "players/p").await)[3],
        json!(["dailyLoss", "staff", "90.00", "sam", "asked for more"])
    );
    assert_eq!(casino.changes("who=SAM&action=player.block").await.len(), 2);
}

#[tokio::test]
async fn a_search_takes_a_name_from_a_table_and_an_id_as_the_console_writes_it() {
    let casino = Casino::start().await;
    let (players, mut fields) = stakers::<2>(&casino).await;
    fields[0]["playerName"] = json!("Lucky Luke");
    let [host, _guest] = lobby(&casino, fields).await;
    let [free, _other] = lobby(&casino, [json!({}), json!({"playerName": "luke's sister"})]).await;
    let search = async |text: &str| read(&casino, &format!("search?q={}", text.replace('#', "%23"))).await;

    let seats = search("LUKE").await["seats"].take();
    assert_eq!(column(&seats, "/room"), json!([free.code, host.code]));
    assert_eq!(column(&seats, "/playerId"), json!([null, players[0].player_id]));
    for text in ["round 2", "Monopoly Round #2", "bet#2"] {
        let found = search(text).await;
        assert_eq!((&found["round"]["id"], &found["transactions"]), (&json!(2), &json!([])), "{text}");
    }
    assert_eq!(pick(&search("entry 2").await["transactions"][0], "id type"), json!([2, "deposit"]));
    assert_eq!(search(&format!("table {}", host.code)).await["room"], host.code);
    let period_id = period(&casino).await["periodId"].take();
    assert_eq!(search(&format!("period {}", text(&period_id))).await["period"], period_id);
}

#[tokio::test]
async fn an_id_made_of_dots_has_an_address() {
    let casino = Casino::start().await;
    for (id, segment) in [("..", "=.."), (".", "=."), ("=..", "%3D..")] {
        casino.launch(id, "USD").await;
        assert_eq!(read(&casino, &format!("players/{segment}")).await["playerId"], id);
        assert_eq!(read(&casino, &format!("players/{segment}/transactions?currency=USD")).await, json!([]));
    }
}
