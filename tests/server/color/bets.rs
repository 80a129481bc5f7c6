use futures_util::future::join_all;

use super::*;

#[tokio::test]
async fn a_whole_period_in_the_shapes_of_the_api() {
    let casino = Casino::start().await;
    casino.clock.set(at("2025-10-18T00:01:00Z"));
    let players = three_bets(&casino).await;
    let open = current(&casino).await;
    let mut period = json!({
        "id": 1, "periodId": "20251018001", "startTime": "2025-10-18T00:00:00.000Z",
        "endTime": "2025-10-18T00:03:00.000Z", "bettingEndTime": "2025-10-18T00:02:30.000Z",
        "status": "active", "winningColor": null, "totalGreenBets": 0, "totalPurpleBets": 0, "totalRedBets": 0,
        "timeRemaining": 120, "bettingTimeRemaining": 90, "canBet": true, "paused": false,
        "currency": "DEMO", "decimals": 2, "drawMode": "lowest_total", "winMultiplier": 1.8,
        "minBetAmount": 10, "maxBetAmount": 10000, "hashedServerSeed": open["hashedServerSeed"],
        "serverTime": "2025-10-18T00:01:00.000Z", "table": "classic", "maxWinAmount": 20000,
    });
    assert_eq!(open, period);

    let placed = bet(&casino, &players[0], " GREEN ", r#""10.55""#).await.body;
    let expected = json!({
        "id": 4, "userId": 1, "periodId": "20251018001", "gamePeriodId": 1, "color": "green", "amount": 10.55,
        "currency": "DEMO", "status": "pending", "winAmount": null, "createdAt": "2025-10-18T00:01:00.000Z",
        "table": "classic",
    });
    assert_eq!(placed, json!({"success": true, "message": "Bet placed successfully", "data": expected}));
    let pending = rows(casino.get("/api/game/bet/current", &players[0].token).await);
    assert_eq!(column(&pending, "amount"), json!([10.55, 100]));
    assert_eq!(column(&pending, "status"), json!(["pending", "pending"]));
    assert_eq!(balances(&casino, &players).await, ["9889.45", "9800.00", "9700.00"]);
    assert!(results(&casino).await.is_empty());

    assert_eq!(next_period(&casino).await["periodId"], "20251018002");
    let ended = "2025-10-18T00:03:00.000Z";
    let outcome = json!({
        "status": "completed", "winningColor": "green", "totalGreenBets": 110.55, "totalPurpleBets": 200,
        "totalRedBets": 300, "timeRemaining": 0, "bettingTimeRemaining": 0, "canBet": false,
        "serverTime": ended, "completedAt": ended, "serverSeed": seed_of(&casino, &open),
        "clientSeed": "20251018001",
    });
    period.as_object_mut().unwrap().extend(outcome.as_object().unwrap().clone());
    assert_eq!(results(&casino).await, [period]);
    assert_eq!(balances(&casino, &players).await, ["10088.44", "9800.00", "9700.00"]);
    let summary = json!({"periodId": "20251018001", "winningColor": "green", "status": "completed", "completedAt": ended});
    let fields = ["status", "winAmount", "settledAt", "gamePeriod"];
    assert_eq!(pick(&history(&casino, &players[0]).await[0], &fields), json!(["won", 18.99, ended, summary]));
    assert_eq!(pick(&history(&casino, &players[1]).await[0], &fields), json!(["lost", null, ended, summary]));
    assert!(rows(casino.get("/api/game/bet/current", &players[0].token).await).is_empty());
    let transactions = rows(casino.get("/api/user/transactions?limit=3", &players[0].token).await);
    assert_eq!(column(&transactions, "type"), json!(["bet_win_credit", "bet_win_credit", "bet_debit"]));
    assert_eq!(column(&transactions, "game"), json!(["color", "color", "color"]));
}

#[tokio::test]
async fn a_refused_bet_names_its_cause_and_moves_nothing() {
    let casino = Casino::start().await;
    let player = casino.funded("DEMO", "50").await;
    let balance = casino.balance(&player).await;
    let bodies = [
        (r#"{"amount":10}"#, "Invalid color"),
        (r#"{"color":"blue","amount":10}"#, "Invalid color"),
        (r#"{"color":["red"],"amount":10}"#, "Invalid color"),
        (r#"{"color":"red"}"#, "Invalid amount: it is missing"),
        (r#"{"color":"red","amount":null}"#, "Invalid amount: it is missing"),
        (r#"{"color":"red","amount":true}"#, "Invalid amount: it is not a number"),
        (r#"{"color":"red","amount":"1,50"}"#, "Invalid amount: a comma"),
        (r#"{"color":"red","amount":0}"#, "Invalid amount: it must be above zero"),
        (r#"{"color":"red","amount":-10}"#, "Invalid amount: it must not be negative"),
        (r#"{"color":"red","amount":10.005}"#, "Invalid amount: DEMO has 2 decimal places"),
        (r#"{"color":"red","amount":1e400}"#, "Invalid amount: it is too large"),
        (r#"{"color":"red","amount":9.99}"#, "Invalid amount: the minimum bet is 10.00 DEMO"),
        (r#"{"color":"red","amount":10000.01}"#, "Invalid amount: the maximum bet is 10000.00 DEMO"),
        (r#"{"color":"red","amount":50.01}"#, "Insufficient balance"),
        (r#"{"color":"#, "Invalid JSON"),
        (r#"["red",10]"#, "Invalid request"),
    ];
    for (body, beginning) in bodies {
        let reply = casino.post("/api/game/bet", &player.token, body).await;
        reply.refused(400, beginning);
        assert!(reply.body["message"].as_str().unwrap().starts_with(beginning), "{}", reply.text);
    }
    let stranger = casino.funded("USD", "100").await;
    for amount in ["10", "10.005"] {
        bet(&casino, &stranger, "red", amount)
            .await
            .refused(400, "Invalid currency: the classic table is played in DEMO");
    }
    for token in ["", "nonsense", OPERATOR_KEY] {
        casino.post("/api/game/bet", token, "{}").await.refused(401, "Unauthorized");
        casino.get("/api/game/bet/current", token).await.refused(401, "Unauthorized");
        casino.get("/api/game/bet/history", token).await.refused(401, "Unauthorized");
    }
    casino.post("/api/admin/pause", OPERATOR_KEY, json!({"game": "color"})).await.data();
    bet(&casino, &player, "red", 10).await.refused(400, "Betting is closed: the game is paused");
    assert_eq!(pick(&current(&casino).await, &["canBet", "paused"]), json!([false, true]));
    casino.sql("DELETE FROM pauses; UPDATE players SET blocked = 1");
    bet(&casino, &player, "red", 10).await.refused(403, "blocked");
    assert_eq!(casino.balance(&player).await, balance);
    assert_eq!(casino.number("SELECT count(*) FROM stakes"), 0);
}

#[tokio::test]
async fn a_key_gets_its_first_reply_whatever_has_happened_since() {
    let mut casino = Casino::start().await;
    let (player, other) = (casino.guest().await, casino.guest().await);
    let replies = join_all((0..8).map(|_| keyed_bet(&casino, &player, "k", "red", 10_000))).await;
    let first = replies[0].text.clone();
    assert!(replies.iter().all(|reply| reply.status == 200 && reply.text == first), "{replies:?}");
    assert_eq!(casino.balance(&player).await, "0.00");
    keyed_bet(&casino, &player, "k", "green", 10_000).await.refused(409, "Idempotency-Key");
    keyed_bet(&casino, &player, "k", "red", 10).await.refused(409, "Idempotency-Key");
    keyed_bet(&casino, &player, "other", "red", 10).await.refused(400, "Insufficient balance");
    keyed_bet(&casino, &player, &"k".repeat(256), "red", 10).await.refused(400, "Invalid Idempotency-Key");
    // The key is the player's own, and a refused bet does not use it up.
    keyed_bet(&casino, &other, "k", "red", 1).await.refused(400, "minimum");
    assert_eq!(keyed_bet(&casino, &other, "k", "red", 10).await.data()["amount"], 10);

    casino.clock.advance(Duration::from_secs(150));
    assert_eq!(keyed_bet(&casino, &player, "k", "red", 10_000).await.text, first);
    keyed_bet(&casino, &other, "late", "red", 10).await.refused(400, "Betting is closed");
    configure(&casino, json!({"maxBetAmount": 20})).await.data();
    next_period(&casino).await;
    assert_eq!(keyed_bet(&casino, &player, "k", "red", 10_000).await.text, first);
    casino.settings = "color.currency = 'USD'".into();
    casino.restart().await;
    assert_eq!(keyed_bet(&casino, &player, "k", "red", 10_000).await.text, first);
    assert_eq!(casino.number("SELECT count(*) FROM stakes"), 2);
}

#[tokio::test]
async fn a_bet_that_names_its_period_is_placed_in_no_other() {
    let casino = Casino::start().await;
    let player = casino.guest().await;
    let send = async |key: &str, period: Value| {
        let request =
            casino.request(Method::POST, "/api/game/bet", &player.token).header("Idempotency-Key", key);
        Reply::to(request.json(&json!({"color": "red", "amount": 10, "periodId": period}))).await
    };
    send("early", json!("20251018002")).await.refused(400, "Betting is closed: period 20251018001");
    let first = send("first", json!("20251018001")).await.data();
    assert_eq!(first["periodId"], "20251018001");

    next_period(&casino).await;
    send("late", json!("20251018001")).await.refused(400, "Betting is closed: period 20251018002");
    assert_eq!(send("first", json!("20251018001")).await.data(), first);
    send("first", json!("20251018002")).await.refused(409, "Idempotency-Key");
    assert_eq!(send("number", json!(20251018002_u64)).await.data()["periodId"], "20251018002");
    assert_eq!(casino.balance(&player).await, "9980.00");
}

#[tokio::test]
async fn lists_are_newest_first_and_paged() {
    let casino = Casino::start().await;
    let (player, other) = (casino.guest().await, casino.guest().await);
    bet(&casino, &player, "red", 10).await.data();
    next_period(&casino).await;
    let foreign = bet(&casino, &other, "red", 10).await.data()["id"].clone();
    for amount in 11..=62 {
        bet(&casino, &player, "red", amount).await.data();
    }
    let list = async |path: &str| rows(casino.get(&format!("/api/game/{path}"), &player.token).await);
    let page = list("bet/history").await;
    assert_eq!(column(&page, "amount"), (13..=62).rev().collect::<Value>());
    let older = format!("before={}", page[49]["id"]);
    assert_eq!(column(&list(&format!("bet/history?{older}")).await, "amount"), json!([12, 11, 10]));
    assert_eq!(column(&list(&format!("bet/current?{older}")).await, "amount"), json!([12, 11]));
    assert_eq!(list("bet/current").await.len(), 52);
    assert_eq!(list("bet/history?limit=99999").await.len(), 53);
    for (path, words) in [
        (&*format!("bet/history?before={foreign}"), "Invalid before"),
        ("bet/history?limit=0", "Invalid limit"),
        ("period/history?limit=many", "Invalid limit"),
    ] {
        casino.get(&format!("/api/game/{path}"), &player.token).await.refused(400, words);
    }
    next_period(&casino).await;
    next_period(&casino).await;
    assert_eq!(
        column(&list("period/history?limit=2").await, "periodId"),
        json!(["20251018003", "20251018002"])
    );
    assert_eq!(column(&list("period/history?before=2").await, "periodId"), json!(["20251018001"]));
}

#[tokio::test]
async fn a_players_bets_in_one_period_are_bounded() {
    let casino = Casino::start().await;
    let (player, other) = (casino.guest().await, casino.guest().await);
    bet(&casino, &player, "red", 10).await.data();
    casino.sql("UPDATE color_bettors SET bets = 9999");
    bet(&casino, &player, "red", 10).await.data();
    bet(&casino, &player, "red", 10).await.refused(400, "at most 10000 bets");
    bet(&casino, &other, "red", 10).await.data();
    next_period(&casino).await;
    for _ in 0..2 {
        bet(&casino, &player, "red", 10).await.data();
    }
}

#[tokio::test]
async fn bets_wait_for_another_process_that_is_writing() {
    let casino = Casino::start().await;
    let players = join_all((0..50).map(|_| casino.guest())).await;
    let mut shell = casino.database();
    shell.batch_execute("BEGIN IMMEDIATE; UPDATE game_settings SET win_multiplier = 2.0;").unwrap();
    let release = async {
        queued(&casino, 50).await;
        assert_eq!(current(&casino).await["canBet"], true, "the clock does not wait with them");
        shell.batch_execute("COMMIT").unwrap();
    };
    let (replies, ()) =
        tokio::join!(join_all(players.iter().map(|player| bet(&casino, player, "red", 10))), release);
    for reply in replies {
        assert_eq!(reply.data()["status"], "pending");
    }
}
