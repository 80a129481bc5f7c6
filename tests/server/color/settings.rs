use super::*;

async fn settings(api: &Api) -> Value {
    api.get("/api/game/settings", "").await.data()
}

#[tokio::test]
async fn a_change_holds_from_the_next_period() {
    let casino = Casino::start().await;
    let mut expected = json!({
        "id": 1, "periodDuration": 180, "bettingDuration": 150, "winMultiplier": 1.8, "minBetAmount": 10,
        "maxBetAmount": 10000, "currency": "DEMO", "decimals": 2, "drawMode": "lowest_total", "paused": false,
    });
    assert_eq!(settings(&casino).await, expected);
    let change = json!({"winMultiplier": 2.5, "minBetAmount": 150, "maxBetAmount": 250, "bettingDuration": 60, "drawMode": "random"});
    expected.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
    let reply = configure(&casino, change).await.body;
    assert_eq!(
        reply,
        json!({"success": true, "message": "Game settings updated successfully", "data": expected})
    );
    assert_eq!(settings(&casino).await, expected);

    let players = three_bets(&casino).await;
    let fields = ["winMultiplier", "minBetAmount", "maxBetAmount", "bettingTimeRemaining", "drawMode"];
    assert_eq!(pick(&next_period(&casino).await, &fields), json!([2.5, 150, 250, 60, "random"]));
    assert_eq!(balances(&casino, &players).await, AFTER_GREEN_WON);
    bet(&casino, &players[0], "red", 100).await.refused(400, "the minimum bet is 150.00 DEMO");
}

#[tokio::test]
async fn a_bad_change_or_caller_changes_nothing() {
    let casino = Casino::start().await;
    let before = settings(&casino).await;
    for (field, value) in [
        ("winMultiplier", json!(1)),
        ("winMultiplier", json!(3.01)),
        ("winMultiplier", json!("lots")),
        ("minBetAmount", json!(0)),
        ("minBetAmount", json!(10_001)),
        ("minBetAmount", json!(1.005)),
        ("maxBetAmount", json!(1e14)),
        ("periodDuration", json!(7000)),
        ("periodDuration", json!(0)),
        ("periodDuration", json!(180.5)),
        ("periodDuration", json!(1e12)),
        ("bettingDuration", json!(180)),
        ("drawMode", json!("highest")),
        ("drawMode", json!(1)),
    ] {
        let mut change = json!({"winMultiplier": 2});
        change[field] = value;
        let reply = configure(&casino, change).await;
        reply.refused(400, field);
        assert_eq!(reply.body["field"], field);
    }
    let (player, change) = (casino.guest().await, json!({"winMultiplier": 3}));
    casino.put("/api/game/settings", &player.token, &change).await.refused(403, "Forbidden");
    casino.put("/api/game/settings", "", &change).await.refused(401, "Unauthorized");
    assert_eq!(settings(&casino).await, before);
}

#[tokio::test]
async fn a_multiplier_edited_by_hand_is_exact_and_a_bad_one_is_passed_over() {
    let mut casino = Casino::start().await;
    // 1.15 as a float is 1.1499..., which would pay 114.99.
    for (typed, read, paid) in [("2.0", json!(2), 200), ("3", json!(3), 300), ("1.15", json!(1.15), 115)] {
        let running = current(&casino).await;
        casino.sql(&format!("UPDATE game_settings SET win_multiplier = {typed};"));
        assert_eq!(settings(&casino).await["winMultiplier"], read);
        assert_eq!(current(&casino).await, running);
        assert_eq!(next_period(&casino).await["winMultiplier"], read);
        let players = three_bets(&casino).await;
        next_period(&casino).await;
        assert_eq!(history(&casino, &players[0]).await[0]["winAmount"], paid);
    }
    let good = settings(&casino).await;
    let edits =
        ["18", "1", "'lots'", "NULL", "x'ff'", "1e999", "CAST(x'ff' AS TEXT)", "2, period_duration = -1"];
    let edits = edits.map(|value| format!("UPDATE game_settings SET win_multiplier = {value}"));
    for edit in edits.iter().map(String::as_str).chain(["DELETE FROM game_settings"]) {
        casino.sql(edit);
        assert_eq!(
            pick(&next_period(&casino).await, &["winMultiplier", "canBet"]),
            json!([1.15, true]),
            "{edit}"
        );
        assert_eq!(settings(&casino).await, good);
    }
    casino.restart().await;
    assert_eq!(next_period(&casino).await["winMultiplier"], 1.15);
    configure(&casino, json!({})).await.data();
    assert_eq!(casino.number("SELECT count(*) FROM game_settings WHERE win_multiplier = 1.15"), 1);
}

#[tokio::test]
async fn a_new_duration_or_offset_begins_at_midnight() {
    let mut casino = Casino::start().await;
    configure(&casino, json!({"periodDuration": 60, "bettingDuration": 45})).await.data();
    let timing = async |casino: &Casino, time: &str| {
        casino.clock.set(at(time));
        pick(&current(casino).await, &["periodId", "timeRemaining", "bettingTimeRemaining"])
    };
    assert_eq!(timing(&casino, "2025-10-18T23:57:00Z").await, json!(["20251018480", 180, 150]));
    assert_eq!(timing(&casino, "2025-10-19T00:00:00Z").await, json!(["202510190001", 60, 45]));
    // The file's durations count only in a new database.
    casino.settings = "[color]\nutc_offset = '+03:00'\nperiod_seconds = 600".into();
    casino.restart().await;
    assert_eq!(timing(&casino, "2025-10-19T20:59:00Z").await, json!(["202510191260", 60, 45]));
    assert_eq!(timing(&casino, "2025-10-19T21:00:00Z").await, json!(["202510200001", 60, 45]));
}

#[tokio::test]
async fn a_new_currency_pauses_the_game_until_its_limits_are_saved() {
    let mut casino = Casino::start().await;
    let players = three_bets(&casino).await;
    casino.settings = "color.currency = 'USD'".into();
    casino.restart().await;
    let player = casino.funded("USD", "100").await;
    let fields = ["currency", "canBet", "paused"];
    assert_eq!(pick(&current(&casino).await, &fields), json!(["DEMO", false, true]));
    bet(&casino, &players[0], "red", 10).await.refused(400, "Invalid currency");
    bet(&casino, &player, "red", 10).await.refused(400, "Betting is closed");

    assert_eq!(pick(&next_period(&casino).await, &fields), json!(["USD", false, true]));
    assert_eq!(balances(&casino, &players).await, AFTER_GREEN_WON);
    assert_eq!(history(&casino, &players[0]).await[0]["currency"], "DEMO");
    assert_eq!(configure(&casino, json!({"winMultiplier": 2})).await.data()["paused"], true);
    configure(&casino, json!({"minBetAmount": 1})).await.refused(400, "needs both limits");
    bet(&casino, &player, "red", 10).await.refused(400, "Betting is closed: the game is paused");

    let mut feed = Socket::connect(&casino, "/ws/color").await;
    feed.json().await;
    configure(&casino, json!({"minBetAmount": 1, "maxBetAmount": 5})).await.data();
    assert_eq!(pick(&feed.json().await["period"], &["canBet", "maxBetAmount"]), json!([true, 5]));
    assert_eq!(bet(&casino, &player, "red", 5).await.data()["currency"], "USD");
    casino.put("/api/admin/currencies/USD", OPERATOR_KEY, json!({"enabled": false})).await.data();
    bet(&casino, &player, "red", 5).await.refused(400, "Invalid currency: USD is not enabled");
}

#[tokio::test]
async fn a_new_database_plays_in_yen_dinars_or_bitcoin() {
    for (code, stake, finer, won, balance) in [
        ("JPY", "11", "10.5", "19", "68"),
        ("KWD", "10.001", "10.0001", "18.001", "68.000"),
        ("BTC", "0.00000011", "0.000000111", "0.00000019", "60.00000008"),
    ] {
        let casino = Casino::with(&format!("color.currency = '{code}'")).await;
        assert_eq!(pick(&current(&casino).await, &["currency", "canBet"]), json!([code, false]));
        if code == "BTC" {
            configure(&casino, json!({"minBetAmount": "1e-8", "maxBetAmount": 20})).await.data();
        }
        casino.enable_currency(code, "1", "100", "1000").await;
        let player = casino.funded(code, "100").await;
        bet(&casino, &player, "green", finer).await.refused(400, "decimal places");
        for (color, amount) in [("green", stake), ("purple", "20"), ("red", "20")] {
            bet(&casino, &player, color, amount).await.data();
        }
        next_period(&casino).await;
        assert_eq!(casino.balance(&player).await, balance);
        let text = casino.get("/api/game/bet/history", &player.token).await.text;
        assert!(text.contains(&format!(r#""winAmount":{won},"#)), "{text}");
    }
}

#[tokio::test]
async fn a_currency_enabled_with_other_decimals_needs_its_limits_again() {
    let casino = Casino::with("color.currency = 'JPY'").await;
    let terms = json!({"decimals": 2, "minBetAmount": 1, "maxBetAmount": 10, "maxWinAmount": 100});
    casino.put("/api/admin/currencies/JPY", OPERATOR_KEY, terms).await.data();
    let player = casino.funded("JPY", "100").await;
    bet(&casino, &player, "red", 10).await.refused(400, "paused");
    configure(&casino, json!({"minBetAmount": 0.5, "maxBetAmount": 10})).await.data();
    assert_eq!(bet(&casino, &player, "red", 0.5).await.data()["amount"], 0.5);
}
