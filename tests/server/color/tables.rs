//! The tables beside `classic`.

use croupier_rules::color::{DrawMode, Totals, winning_color};
use croupier_rules::fairness::ServerSeed;

use super::*;
use crate::support::outcome;

const FAIR_PERIOD: Duration = Duration::from_secs(30);

async fn bet_at(api: &Api, table: &str, player: &Player, body: Value) -> Reply {
    api.post(&format!("/api/game/bet?table={table}"), &player.token, body).await
}

async fn read(api: &Api, route: &str, table: &str, token: &str) -> Value {
    api.get(&format!("/api/game/{route}?table={table}"), token).await.data()
}

async fn put_table(api: &Api, table: &str, body: Value) -> Reply {
    api.put(&format!("/api/admin/color/tables/{table}"), OPERATOR_KEY, body).await
}

/// Ends the table's period, and returns it as `token` sees it.
async fn finish(casino: &Casino, table: &str, token: &str) -> Value {
    let end = at(read(casino, "period/current", table, "").await["endTime"].as_str().unwrap());
    casino.clock.advance(casino.clock.now().until(end));
    read(casino, "period/current", table, "").await;
    read(casino, "period/history", table, token).await[0].take()
}

#[tokio::test]
async fn the_fair_table_pays_each_currency_by_a_draw_that_the_first_three_seeds_decide() {
    let casino = Casino::start().await;
    let listed = casino.get("/api/game/tables", "").await.data();
    let fields = ["id", "drawMode", "winMultiplier", "periodDuration", "bettingDuration"];
    assert_eq!(pick(&listed[0], &fields), json!(["classic", "lowest_total", 1.8, 180, 150]));
    assert_eq!(pick(&listed[1], &fields), json!(["fair", "random", 2.85, 30, 25]));
    assert_eq!(listed[0]["currencies"], json!(["DEMO"]));
    assert!(listed[1]["currencies"].as_array().unwrap().contains(&json!("USD")));

    let (rich, guest) = (casino.funded("USD", "100").await, casino.guest().await);
    let promised = read(&casino, "period/current", "fair", &rich.token).await;
    assert_eq!(pick(&promised, &["table", "currency", "totalRedBets"]), json!(["fair", "USD", 0]));
    let mut feed = Socket::connect(&casino, &format!("/ws/color?table=fair&token={}", rich.token)).await;
    assert_eq!(feed.json().await["period"], promised);
    for (player, color, seed) in [
        (&rich, "green", json!("one")),
        (&guest, "red", json!(null)),
        (&rich, "purple", json!("two|")),
        (&rich, "red", json!("three")),
        (&guest, "red", json!("too late")),
    ] {
        bet_at(&casino, "fair", player, json!({"color": color, "amount": 10, "clientSeed": seed}))
            .await
            .data();
    }
    bet_at(&casino, "fair", &rich, json!({"color": "red", "amount": 10, "clientSeed": "é"}))
        .await
        .refused(400, "seed");
    bet(&casino, &rich, "red", 10).await.refused(400, "Invalid currency");
    let bets_path = format!("/api/game/period/{}/bets?table=fair", promised["periodId"].as_str().unwrap());
    casino.get(&bets_path, "").await.refused(409, "once it is completed");

    let done = finish(&casino, "fair", &rich.token).await;
    let [server_seed, client_seed, winner] =
        ["serverSeed", "clientSeed", "winningColor"].map(|field| done[field].as_str().unwrap());
    assert_eq!(client_seed, "fair|202510180001|one|two||three");
    let seed = ServerSeed::from_text(server_seed);
    assert_eq!(promised["hashedServerSeed"], seed.commitment());
    assert_eq!(winning_color(&seed, client_seed, DrawMode::Random, Totals::default()).name(), winner);
    let mut verify = crate::support::croupier();
    let verified =
        outcome(verify.args(["verify", "color", "--server-seed", server_seed, "--client-seed", client_seed]));
    assert_eq!(verified.unwrap().lines().next(), Some(winner));
    assert_eq!(until(&mut feed, "BET_SETTLED").await["bet"]["table"], "fair");
    assert_eq!(until(&mut feed, "PERIOD_COMPLETED").await["period"]["totalRedBets"], 10);
    assert_eq!(read(&casino, "period/history", "fair", &guest.token).await[0]["totalRedBets"], 20);
    assert_eq!(casino.balance(&rich).await, "98.50");

    let page = rows(casino.get(&format!("{bets_path}&limit=2&before=3"), "").await);
    let [second, first] = [(2, "red", "DEMO"), (1, "green", "USD")]
        .map(|(id, color, currency)| json!({"id": id, "color": color, "amount": 10, "currency": currency}));
    assert_eq!(page, [second, first]);
    let own = read(&casino, "bet/history", "fair", &rich.token).await;
    assert_eq!(
        (column(own.as_array().unwrap(), "id"), history(&casino, &rich).await),
        (json!([4, 3, 1]), vec![])
    );
    assert_eq!(casino.get("/api/game/bet/3", &rich.token).await.data(), own[1]);
    casino.get("/api/game/bet/3", &guest.token).await.refused(404, "no such bet");
    casino.get("/api/game/period/current?table=none", "").await.refused(404, "no such table");

    let found = casino.get("/api/admin/search?q=202510180001", OPERATOR_KEY).await.data();
    assert_eq!(found["period"], "fair-202510180001");
    let timeline = casino.get("/api/admin/timeline/period/fair-202510180001", OPERATOR_KEY).await.data();
    assert_eq!([&timeline["seedCheck"]["verdict"], &timeline["stakeCount"]], [&json!("passed"), &json!(5)]);
}

#[tokio::test]
async fn the_audit_names_a_client_seed_or_a_total_that_the_bets_do_not_give() {
    for (edit, words) in [
        ("UPDATE color_bets SET client_seed = 'another'", "client seed that its bets do not give"),
        (
            "UPDATE color_periods SET totals = '{\"DEMO\":[0,0,5]}' WHERE totals <> '{}'",
            "has 0.05 DEMO on red",
        ),
    ] {
        let mut casino = Casino::start().await;
        bet_at(
            &casino,
            "fair",
            &casino.guest().await,
            json!({"color": "red", "amount": 1, "clientSeed": "a"}),
        )
        .await
        .data();
        finish(&casino, "fair", "").await;
        let report = casino.tamper(edit);
        assert!(report.contains(words), "{report}");
    }
}

#[tokio::test]
async fn one_players_wins_stop_at_the_cap_on_every_table() {
    let casino = Casino::start().await;
    casino.enable_currency("DEMO", "1", "200", "513").await;
    let player = casino.guest().await;
    // Each of these wins exactly the cap.
    for (table, amount) in [("classic", 285), ("fair", 180)] {
        let stake = async |color: &str, amount| {
            bet_at(&casino, table, &player, json!({"color": color, "amount": amount})).await
        };
        stake("red", amount - 10).await.data();
        stake("red", 11).await.refused(400, "Invalid amount: one player can win at most 513.00 DEMO");
        stake("red", 10).await.data();
        stake("green", amount).await.data();
        finish(&casino, table, "").await;
        stake("red", amount).await.data();
    }
}

#[tokio::test]
async fn the_house_loses_no_more_than_its_ceiling_in_a_period() {
    let casino = Casino::start().await;
    let exposure = async || {
        let tables = casino.get("/api/admin/color/tables", OPERATOR_KEY).await.data();
        let rows = tables[1]["exposure"].as_array().unwrap();
        pick(rows.iter().find(|row| row["currency"] == "DEMO").unwrap(), &["ceiling", "isCeilingSet", "loss"])
    };
    assert_eq!(exposure().await, json!(["200000.00", false, "0.00"]));
    put_table(&casino, "fair", json!({"maxHouseLoss": {"DEMO": 185}})).await.data();
    let stake = async |color: &str, amount: &str| {
        bet_at(&casino, "fair", &casino.guest().await, json!({"color": color, "amount": amount})).await
    };
    stake("red", "100").await.data();
    stake("red", "0.01").await.refused(400, "Invalid amount: this table can take no more on red");
    assert_eq!(exposure().await, json!(["185.00", true, "185.00"]));
    stake("green", "37").await.data();
    stake("red", "20").await.data();
    bet_at(&casino, "fair", &casino.funded("USD", "200").await, json!({"color": "red", "amount": 200}))
        .await
        .data();
    finish(&casino, "fair", "").await;
    put_table(&casino, "fair", json!({"maxHouseLoss": {"DEMO": null}})).await.data();
    assert_eq!(exposure().await, json!(["200000.00", false, "0.00"]));
    // Not in force under the lowest-total rule, and logged all the same.
    put_table(&casino, "classic", json!({"maxHouseLoss": {"DEMO": 7}})).await.data();
    assert_eq!(casino.changes("subject=table:classic").await[0]["to"]["maxHouseLoss DEMO"], "7");
}

#[tokio::test]
async fn a_resting_table_that_fails_to_wake_tries_again() {
    let casino = Casino::start().await;
    finish(&casino, "fair", "").await;
    casino.sql("CREATE TRIGGER fault BEFORE INSERT ON color_periods WHEN new.table_id = 'fair' BEGIN SELECT RAISE(ROLLBACK, 'fault'); END");
    casino.clock.advance(FAIR_PERIOD);
    let can_bet = async || read(&casino, "period/current", "fair", "").await["canBet"] == true;
    assert!(!can_bet().await);
    casino.sql("DROP TRIGGER fault");
    eventually("it opens", async || can_bet().await.then_some(())).await;
}

#[tokio::test]
async fn a_table_is_paused_for_a_currency_that_is_switched_off() {
    let casino = Casino::start().await;
    let player = casino.funded("USD", "1").await;
    casino.put("/api/admin/currencies/USD", OPERATOR_KEY, json!({"enabled": false})).await.data();
    for (token, is_paused) in [(player.token.as_str(), true), ("", false)] {
        let period = read(&casino, "period/current", "fair", token).await;
        assert_eq!(pick(&period, &["paused", "canBet"]), json!([is_paused, !is_paused]));
    }
}

#[tokio::test]
async fn staff_add_change_and_switch_off_tables() {
    let mut casino = Casino::start().await;
    let quick = json!({"periodDuration": 10, "bettingDuration": 8, "winMultiplier": "2.9", "enabled": true});
    let added = put_table(&casino, "quick", quick).await.data();
    assert_eq!(put_table(&casino, "quick", added.clone()).await.data(), added);
    for (table, body, words) in [
        ("quick", json!({"periodDuration": 7}), "periodDuration"),
        ("quick", json!({"winMultiplier": 3.01}), "winMultiplier"),
        ("quick", json!({"maxHouseLoss": {"DEMO": "0.001"}}), "maxHouseLoss"),
        ("quick", json!({"enable": false}), "unknown field"),
        ("Quick-1", json!({}), "Invalid table"),
        ("classic", json!({"winMultiplier": 2}), "PUT /api/game/settings"),
    ] {
        put_table(&casino, table, body).await.refused(400, words);
    }
    let player = casino.guest().await;
    let stake = async |api: &Api| bet_at(api, "quick", &player, json!({"color": "red", "amount": 10})).await;
    stake(&casino).await.data();
    casino.put("/api/game/settings?table=quick", OPERATOR_KEY, json!({"periodDuration": 20})).await.data();
    casino
        .put("/api/game/settings?table=quick", OPERATOR_KEY, json!({"drawMode": "lowest_total"}))
        .await
        .refused(400, "random");
    assert_eq!(finish(&casino, "quick", "").await["endTime"], "2025-10-18T00:00:10.000Z");
    assert_eq!(read(&casino, "period/current", "quick", "").await["endTime"], "2025-10-18T00:00:20.000Z");
    assert_eq!(read(&casino, "settings", "quick", "").await["periodDuration"], 20);

    let last = finish(&casino, "quick", "").await["id"].take();
    stake(&casino).await.data();
    put_table(&casino, "quick", json!({"enabled": false})).await.data();
    stake(&casino).await.refused(400, "switched off");
    casino.restart().await;
    assert_ne!(finish(&casino, "quick", "").await["id"], last);
    assert_eq!(casino.number("SELECT count(*) FROM stakes WHERE closed_at IS NULL"), 0);
    assert_eq!(
        pick(&read(&casino, "period/current", "quick", "").await, &["status", "canBet"]),
        json!(["completed", false])
    );
    assert_eq!(column(&rows(casino.get("/api/game/tables", "").await), "id"), json!(["classic", "fair"]));
    put_table(&casino, "quick", json!({"enabled": true})).await.data();
    stake(&casino).await.data();

    for number in 4..=8 {
        put_table(&casino, &format!("t{number}"), json!({})).await.data();
    }
    put_table(&casino, "t9", json!({})).await.refused(409, "at most 8");
    assert_eq!(casino.changes("subject=table:quick").await.len(), 4);
}

#[tokio::test]
async fn an_idle_table_stores_nothing_and_a_watched_one_keeps_fifty_empty_periods() {
    let casino = Casino::start().await;
    let stored = || casino.number("SELECT count(*) FROM color_periods WHERE table_id = 'fair'");
    bet_at(&casino, "fair", &casino.guest().await, json!({"color": "red", "amount": 1})).await.data();
    for _ in 0..3 {
        next_period(&casino).await;
    }
    let is_paid =
        async || (casino.number("SELECT count(*) FROM stakes WHERE closed_at IS NULL") == 0).then_some(());
    eventually("the bet is settled with nobody looking", is_paid).await;
    assert_eq!(stored(), 1);

    let mut feed = Socket::connect(&casino, "/ws/color?table=fair").await;
    for _ in 0..55 {
        until(&mut feed, "PERIOD_STARTED").await;
        casino.clock.advance(FAIR_PERIOD);
    }
    until(&mut feed, "PERIOD_STARTED").await;
    // The one with a bet, and the open one.
    assert_eq!(stored(), 52);

    // The id of one that was pruned does not open again.
    assert_eq!(casino.number("SELECT count(*) FROM color_periods WHERE period_id = 'fair-202510180020'"), 0);
    casino.clock.set(at("2025-10-18T00:09:30Z"));
    let open = read(&casino, "period/current", "fair", "").await;
    assert_eq!(pick(&open, &["periodId", "startTime"]), json!(["202510182900", "2025-10-18T00:09:30.000Z"]));
}

#[tokio::test]
async fn a_launch_works_in_every_currency_and_may_name_a_table() {
    let casino = Casino::start().await;
    let launch = async |game: &str, table: &str| {
        let body = json!({"playerId": "p", "currency": "INR", "game": game, "table": table});
        casino.post("/api/operator/launch", OPERATOR_KEY, body).await
    };
    assert!(
        launch("color", "fair").await.data()["url"].as_str().unwrap().ends_with("&currency=INR&table=fair")
    );
    launch("color", "&x").await.refused(400, "use classic or fair");
    launch("mines", "fair").await.refused(400, "Invalid table");
}

#[tokio::test]
async fn an_idempotency_key_is_of_one_table_and_is_forgotten_after_a_day() {
    let casino = Casino::start().await;
    let player = casino.guest().await;
    keyed_bet(&casino, &player, "k", "red", 10).await.data();
    let elsewhere = casino
        .request(Method::POST, "/api/game/bet?table=fair", &player.token)
        .header("Idempotency-Key", "k");
    Reply::to(elsewhere.json(&json!({"color": "red", "amount": 10}))).await.refused(409, "different bet");
    casino.clock.advance(Duration::from_hours(24));
    let player = casino.launch(&player.player_id, "DEMO").await;
    assert_eq!(keyed_bet(&casino, &player, "k", "red", 10).await.data()["id"], 1);
    keyed_bet(&casino, &player, "newer", "red", 10).await.data();
    casino.clock.advance(Duration::from_hours(2));
    eventually("it is forgotten", async || {
        (casino.number("SELECT count(*) FROM color_bet_keys") == 1).then_some(())
    })
    .await;
    assert_eq!(keyed_bet(&casino, &player, "k", "green", 10).await.data()["id"], 3);
}

#[tokio::test]
async fn the_report_expects_what_each_bet_truly_returns() {
    let casino = Casino::start().await;
    // Green is lowest, so it is sure of its 180.00, and the others of nothing.
    three_bets(&casino).await;
    // 0.01 wins 0.02 one time in three.
    let player = casino.funded("USD", "1").await;
    bet_at(&casino, "fair", &player, json!({"color": "red", "amount": "0.01"})).await.data();
    next_period(&casino).await;
    read(&casino, "period/current", "fair", "").await;
    let report = rows(casino.get("/api/admin/reports/ggr", OPERATOR_KEY).await);
    assert_eq!(column(&report, "theoreticalReturn"), json!(["30.00", "66.66"]));
}

#[tokio::test]
async fn a_bet_without_a_stake_holds_up_no_draw() {
    let casino = Casino::start().await;
    let guest = casino.guest().await;
    bet_at(&casino, "fair", &guest, json!({"color": "red", "amount": 10})).await.data();
    casino.sql(
        "PRAGMA foreign_keys = OFF;
         INSERT INTO color_bets (stake_id, period, player_id, color, amount, placed_at)
         SELECT 999, period, player_id, color, amount, placed_at FROM color_bets",
    );
    assert_eq!(finish(&casino, "fair", &guest.token).await["totalRedBets"], 10);
}
