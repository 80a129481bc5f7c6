use croupier_ledger::runtime::Clock;

use super::*;
use crate::monopoly::client::{lobby, play_out, stakers, start, started};
use crate::support::eventually;

const SECOND: Duration = Duration::from_secs(1);

fn input<'a>(timeline: &'a Value, name: &str) -> &'a Value {
    &timeline["seedCheck"]["inputs"].as_array().unwrap().iter().find(|fact| fact["name"] == name).unwrap()["value"]
}

#[tokio::test]
async fn a_mines_round_is_found_by_its_player_id_or_transaction() {
    let mut casino = Casino::start().await;
    let player = casino.launch("Alice_100%", "USD").await;
    casino.launch("someone else", "USD").await;
    let deposit = json!({"id": "pay-77", "playerId": player.player_id, "currency": "USD", "type": "deposit", "amount": 50});
    casino.post("/api/operator/transfers", OPERATOR_KEY, deposit).await.data();
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let hash = mines.action("get-game-seeds").await["hashedServerSeed"].take();
    let board = mines.begin(&casino, "10", 0).await;
    casino.clock.advance(SECOND);
    mines.call(step(board.safe[0])).await;
    casino.clock.advance(2 * SECOND);
    mines.action("payout").await;
    let lost = mines.begin(&casino, "1", 0).await;
    mines.call(step(lost.mines[0])).await;

    for query in ["alice", "%25", "_1"] {
        assert_eq!(
            column(&read(&casino, &format!("search?q={query}")).await["players"], "/playerId"),
            json!(["Alice_100%"])
        );
    }
    assert_eq!(read(&casino, "search?q=pay-77").await["transactions"][0]["change"], "50.00");
    assert_eq!(read(&casino, "search?q=1").await["round"]["payout"], "10.70");
    let rows = read(&casino, "players/Alice_100%25/transactions?currency=USD").await;
    assert_eq!(column(&rows, "/round"), json!([2, 1, 1, null]));

    let won = read(&casino, "timeline/round/1").await;
    assert_eq!(read(&casino, &format!("timeline/transaction/{}", rows[1]["id"])).await, won);
    let (events, name) = (&won["events"], text(&won["stakes"][0]["nickname"]));
    let story = [
        format!("{name} staked"),
        "The round began, with 3 of 25 cells mined".into(),
        format!("Opened cell {}: safe, x1.07", board.safe[0]),
        "Cashed out at x1.07".into(),
        format!("{name} was paid"),
    ];
    assert_eq!(column(events, "/text"), json!(story));
    assert_eq!(
        [&events[2]["at"], &events[3]["at"]],
        ["2025-10-18T00:00:01.000Z", "2025-10-18T00:00:03.000Z"]
    );
    assert_eq!(column(events, "/transaction/balanceBefore"), json!(["50.00", null, null, null, "40.00"]));
    assert_eq!(column(events, "/transaction/balanceAfter"), json!(["40.00", null, null, null, "50.70"]));
    assert_eq!(won["settings"][1], json!({"name": "Highest win", "value": "20000.00 USD"}));
    assert_eq!(pick(&won["seedCheck"], "verdict hashedServerSeed"), json!(["passed", hash]));
    assert_eq!(input(&won, "serverSeed"), casino.seeds.behind(text(&hash)).reveal());
    assert_eq!(won["board"]["mines"], json!(board.mines));
    assert_eq!(
        read(&casino, "timeline/round/2").await["events"][2]["text"],
        format!("Opened cell {}: a mine", lost.mines[0])
    );
    for path in ["round/9", "round/x", "transaction/99", "period/1", "room/00000000", "room/x"] {
        casino.get(&format!("/api/admin/timeline/{path}"), OPERATOR_KEY).await.refused(404, "no such");
    }

    casino.tamper("UPDATE mines_rounds SET status = 'win' WHERE stake_id = 2; UPDATE mines_rounds SET mines_count = 1 WHERE stake_id = 1");
    for id in [1, 2] {
        assert_eq!(read(&casino, &format!("timeline/round/{id}")).await["seedCheck"]["verdict"], "failed");
    }
}

#[tokio::test]
async fn a_period_keeps_the_settings_that_it_opened_with() {
    let mut casino = Casino::start().await;
    let player = casino.guest().await;
    for (color, amount) in [("green", "10"), ("purple", "20"), ("red", "30")] {
        bet(&casino, &player, color, amount).await.data();
    }
    casino.put("/api/game/settings", OPERATOR_KEY, json!({"winMultiplier": 2.5})).await.data();
    casino.clock.advance(PERIOD);
    period(&casino).await;
    assert_eq!(read(&casino, "search?q=20251018001").await["period"], "20251018001");
    let whole = read(&casino, "timeline/period/20251018001").await;
    assert_eq!(pick(&whole, "summary stakeCount"), json!(["The winner was green", 3]));
    assert_eq!(whole["settings"][1]["value"], "x1.8");
    assert_eq!(whole["seedCheck"]["verdict"], "passed");
    assert_eq!(column(&whole["stakes"], "/choice"), json!(["green", "purple", "red"]));
    assert_eq!(column(&whole["stakes"], "/payout"), json!(["18.00", "0.00", "0.00"]));
    assert_eq!(
        column(&read(&casino, "timeline/period/20251018001?after=2").await["stakes"], "/id"),
        json!([3])
    );
    let one = read(&casino, "timeline/round/1").await;
    assert_eq!(column(&one["events"], "/transaction/change"), json!([null, "-10.00", null, null, "18.00"]));

    casino.tamper("UPDATE color_periods SET winning_color = 'red' WHERE id = 1");
    assert_eq!(read(&casino, "timeline/round/1").await["seedCheck"]["verdict"], "failed");
}

#[tokio::test]
async fn a_room_tells_every_roll_and_every_payment() {
    let casino = Casino::with("monopoly.max_turns = 12").await;
    let (_, fields) = stakers::<2>(&casino).await;
    let mut clients = lobby(&casino, fields).await;
    let turn = start(&mut clients).await;
    let heard = play_out(&mut clients, &turn["currentPlayer"]["id"]).await.remove(0);
    let fairness = &heard.last().unwrap()["fairness"];
    let code = &clients[0].code;
    assert_eq!(read(&casino, &format!("search?q={}", code.to_lowercase())).await["room"], *code);
    let timeline = read(&casino, &format!("timeline/room/{code}")).await;
    assert_eq!(read(&casino, "timeline/round/2").await, timeline);
    let texts = column(&timeline["events"], "/text");
    let rolls = texts
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|line| text(line).split_once(" rolled ")?.1[..1].parse::<u8>().ok());
    assert_eq!(json!(rolls.collect::<Vec<_>>()), fairness["rolls"]);
    let changes = column(&timeline["events"], "/transaction/change");
    let mut changes: Vec<_> = changes.as_array().unwrap().iter().filter_map(Value::as_str).collect();
    changes.sort_unstable();
    assert_eq!(changes, ["-10.00", "-10.00", "0.00", "20.00"]);
    assert_eq!(
        (&timeline["seedCheck"]["verdict"], input(&timeline, "serverSeed")),
        (&json!("passed"), &fairness["serverSeed"])
    );
}

#[tokio::test]
async fn voiding_refunds_an_open_round_once_and_tells_its_player() {
    let casino = Casino::start().await;
    let (player, sam) = (casino.guest().await, casino.staff("sam", "support").await);
    let void = async |path: &str| {
        casino.post(&format!("/api/admin/{path}/void"), &sam, json!({"reason": "a fault"})).await
    };
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let board = mines.begin(&casino, "10", 2).await;
    mines.drain().await;
    refused_at(act(&casino, "rounds/1/void", json!({})).await, 400, "reason");
    let replies = futures_util::future::join_all([void("rounds/1"), void("rounds/1")]).await;
    assert_eq!(replies[0].status + replies[1].status, 200 + 409);
    assert_eq!(mines.push("onGameState").await["status"], "none");
    assert_eq!(mines.push("onBalanceChange").await["balance"], "10000.00");
    mines.refused(step(board.safe[2]), "Cannot step: game not in progress").await;
    let texts = column(&read(&casino, "timeline/round/1").await["events"], "/text");
    assert_eq!(texts[4], "Voided by sam: a fault");

    // With no actor running, and never the player's next round in place of the one named.
    mines.begin(&casino, "5", 1).await;
    drop(mines);
    eventually("the actor retires", async || {
        (casino.services().registry.count("mines_session") == 0).then_some(())
    })
    .await;
    void("rounds/1").await.refused(409, "no open round");
    void("rounds/2").await.data();

    bet(&casino, &player, "red", "10").await.data();
    void("rounds/3").await.refused(409, "no open round");
    void("periods/20251018002").await.refused(409, "no open period");
    void("periods/20251018001").await.data();
    eventually("the bet is refunded", async || (casino.balance(&player).await == "10000.00").then_some(()))
        .await;
    void("periods/20251018001").await.refused(409, "no open period");
}

/// Every reply that staff can get about one round of each game, all of them open.
async fn everything_staff_can_read(casino: &Casino, player: &Player, room: &str) -> String {
    let period_id = "20251018001";
    let numbers = || (1..=12).map(|number| number.to_string());
    let mut seen = String::new();
    for (route, _) in access::documented(casino).await {
        let Some(route) =
            route.strip_prefix("GET ").filter(|path| path.starts_with("/api/admin") || *path == "/metrics")
        else {
            continue;
        };
        let under =
            |tails: Vec<String>| tails.iter().map(|tail| route.replace("{kind}/{id}", tail)).collect();
        let paths: Vec<String> = match route {
            "/api/admin/actors/{kind}/{id}" => {
                let actors = read(casino, "actors").await;
                under(
                    actors
                        .as_array()
                        .unwrap()
                        .iter()
                        .map(|row| format!("{}/{}", text(&row["kind"]), text(&row["id"])))
                        .collect(),
                )
            }
            "/api/admin/timeline/{kind}/{id}" => {
                let numbered = numbers().flat_map(|id| [format!("round/{id}"), format!("transaction/{id}")]);
                under(numbered.chain([format!("period/{period_id}"), format!("room/{room}")]).collect())
            }
            "/api/admin/search" => {
                numbers().chain([period_id.into(), room.into()]).map(|id| format!("{route}?q={id}")).collect()
            }
            _ if route.contains("{id}") => numbers().map(|id| route.replace("{id}", &id)).collect(),
            _ => vec![format!("{}?currency=DEMO", route.replace("{playerId}", &player.player_id))],
        };
        let mut answered = false;
        for path in paths {
            let reply = casino.get(&path, OPERATOR_KEY).await;
            answered |= reply.status == 200;
            seen += &reply.text;
        }
        assert!(answered, "{route} was not searched, since this test does not know how to call it");
    }
    seen
}

#[tokio::test]
async fn no_reply_holds_the_secrets_of_an_open_round() {
    let casino = Casino::start().await;
    let player = casino.guest().await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    mines.call(json!({"action": "set-user-seed", "payload": {"userSeed": "the player's own seed"}})).await;
    let mines_hash = mines.action("get-game-seeds").await["hashedServerSeed"].take();
    let board = mines.next_board(&casino, 8).await;
    mines.call(crate::support::mines::play("1", 8)).await;
    mines.call(step(board.safe[0])).await;
    let next_hash = mines.action("get-game-seeds").await["hashedServerSeed"].take();
    for (color, amount) in [("purple", "111.11"), ("purple", "2222.22"), ("green", "45.67")] {
        bet(&casino, &player, color, amount).await.data();
    }
    let clients = started(&casino, stakers::<2>(&casino).await.1).await;
    let room = &clients[0].code;
    let room_hash =
        casino.get(&format!("/api/monopoly/rooms/{room}"), "").await.data()["hashedServerSeed"].take();

    let seed = |hash: &Value| casino.seeds.behind(text(hash)).reveal().to_owned();
    let until_the_end = [
        seed(&mines_hash),
        seed(&period(&casino).await["hashedServerSeed"]),
        seed(&room_hash),
        "the player's own seed".into(),
        json!(board.mines).to_string().trim_matches(['[', ']']).to_owned(),
        "purple".into(),
        "green".into(),
        "2333.33".into(),
    ];
    let for_good =
        [seed(&next_hash), clients[0].seat_token.clone(), player.token.clone(), OPERATOR_KEY.into()];
    for closed_for_bets in [false, true] {
        if closed_for_bets {
            // The reading alone, so that no turn at the table runs out.
            casino.clock.set_reading(casino.clock.now() + 160 * SECOND);
            assert_eq!(period(&casino).await["status"], "betting_closed");
        }
        let seen = everything_staff_can_read(&casino, &player, room).await;
        for secret in until_the_end.iter().chain(&for_good) {
            assert!(!seen.contains(secret), "{secret} was shown");
        }
    }

    // The same search finds each of them once the rounds are over, so it would have found a leak.
    mines.action("payout").await;
    act(&casino, &format!("rooms/{room}/void"), json!({"reason": "done"})).await.data();
    casino.clock.advance(PERIOD);
    period(&casino).await;
    let seen = everything_staff_can_read(&casino, &player, room).await;
    for secret in &until_the_end {
        assert!(seen.contains(secret), "{secret} was never shown");
    }
    assert!(for_good.iter().all(|secret| !seen.contains(secret)));
}
