use serde_json::{Value, json};

use crate::support::mines::{Frame, MinesClient, play, step};
use crate::support::{Casino, OPERATOR_KEY, croupier};

fn balance(amount: &str) -> Frame {
    Frame::Push("onBalanceChange".into(), json!({"currency": "USD", "balance": amount}))
}

#[tokio::test]
async fn the_opening_pushes_and_calls_have_the_protocols_shapes() {
    let casino = Casino::start().await;
    let player = casino.funded("USD", "100").await;
    let mut client = MinesClient::open(&casino, &player.token).await.unwrap();
    assert_eq!(client.frame().await, balance("100.00"));
    let mut config = client.push("betsConfig").await;
    let ranges = client.push("betsRanges").await;
    let profile = casino.get("/api/user/profile", &player.token).await.data();
    assert_eq!(
        client.push("myData").await,
        json!({"role": "player", "userId": profile["userId"], "nickname": profile["nickname"], "gameAvatar": null})
    );
    assert_eq!((&ranges["USD"], &ranges["EUR"]), (&json!([0.01, 200]), &json!([0.01, 180])));
    assert_eq!(client.action("get-game-config").await, config);

    let ladders = config.as_object_mut().unwrap().remove("multipliers").unwrap();
    assert_eq!(
        config,
        json!({"minBetAmount": "0.01", "maxBetAmount": "200.00", "maxWinAmount": "20000.00", "defaultBetAmount": "0.48",
               "betPresets": ["0.5", "1", "2", "7"], "decimalPlaces": "2", "currency": "USD"})
    );
    assert_eq!(
        ladders.as_object().unwrap().values().map(|ladder| ladder.as_array().unwrap().len()).sum::<usize>(),
        300
    );
    assert_eq!((&ladders["24"], &ladders["5"][1]), (&json!([23.75]), &json!(1.5)));
    let rates = client.action("get-rates").await;
    assert_eq!(
        (&rates["USD"], &rates["EUR"], &rates["BTC"]),
        (&json!(1), &json!(0.8755), &json!(0.000015591603))
    );
    assert_eq!(client.action("get-game-state").await, json!({"status": "none"}));
}

#[tokio::test]
async fn a_win_and_a_loss_go_frame_by_frame_as_the_protocol_says() {
    let casino = Casino::start().await;
    casino.seeds.queue("server seed");
    let player = casino.funded("USD", "100").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    let promised =
        client.call(json!({"action": "set-user-seed", "payload": {"userSeed": "client seed"}})).await;
    assert_eq!(promised, client.action("get-game-seeds").await);

    let bet = json!({"amount": "1.00", "currency": "USD", "decimalPlaces": 2});
    let open = |coeff: Value, win: &str, cells: &[u8]| {
        json!({"status": "in-game", "bet": bet, "isFinished": false, "isWin": !cells.is_empty(), "coeff": coeff,
               "winAmount": win, "minesCount": 3, "openedCells": cells})
    };
    let id = client.send(r#"{"action":"play","payload":{"gameType":"platform-mines","amount":1,"currency":"USD","value":{"minesCount":3},"bonusId":null}}"#).await;
    assert_eq!(client.frame().await, Frame::Ack(id, open(json!(0), "0", &[])));
    assert_eq!(client.frame().await, balance("99.00"));
    assert_ne!(client.action("get-game-seeds").await["hashedServerSeed"], promised["hashedServerSeed"]);
    assert_eq!(client.call(step(1)).await, open(json!(1.07), "1.07", &[1]));
    assert_eq!(client.call(step(25)).await, open(json!(1.23), "1.23", &[1, 25]));
    assert_eq!(client.action("get-game-state").await, open(json!(1.23), "1.23", &[1, 25]));
    let id = client.send(json!({"action": "payout"})).await;
    let fairness = json!({"serverSeed": "server seed", "hashedServerSeed": promised["hashedServerSeed"], "userSeed": "client seed", "nonce": 1});
    let won = json!({"status": "win", "bet": bet, "isFinished": true, "isWin": true, "coeff": 1.23, "winAmount": "1.23",
                     "minesCount": 3, "openedCells": [1, 25], "minesCells": [19, 16, 6], "gameId": 1, "fairness": fairness});
    assert_eq!(client.frame().await, Frame::Ack(id, won));
    assert_eq!(client.frame().await, balance("100.23"));

    let board = client.begin(&casino, "1", 1).await;
    let mut lost = client.call(step(board.mines[2])).await;
    assert_eq!(lost.as_object_mut().unwrap().remove("fairness").unwrap()["nonce"], 2);
    assert_eq!(
        lost,
        json!({"status": "lose", "bet": bet, "isFinished": true, "isWin": false, "coeff": 0, "winAmount": "0.00", "minesCount": 3,
               "openedCells": [board.safe[0], board.mines[2]], "minesCells": board.mines, "gameId": 2})
    );
    assert_eq!(client.drain().await.len(), 1, "a loss moves no balance, so only the stake is pushed");
    let transactions = casino.get("/api/user/transactions?limit=3", &player.token).await.data();
    let rows: Vec<_> = transactions
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["type"], row["game"], row["amount"], row["balanceAfter"]]))
        .collect();
    assert_eq!(
        json!(rows),
        json!([
            ["bet_debit", "mines", "1.00", "99.23"],
            ["bet_win_credit", "mines", "1.23", "100.23"],
            ["bet_debit", "mines", "1.00", "99.00"]
        ])
    );
}

#[tokio::test]
async fn a_round_with_the_players_own_seed_checks_out_with_verify() {
    let casino = Casino::start().await;
    let mut client = MinesClient::connect(&casino, &casino.guest().await.token).await;
    let commitment = client.action("get-game-seeds").await["hashedServerSeed"].take();
    let mut request = play(1, 24);
    request["payload"]["userSeed"] = json!("-my own \"seed\"");
    client.call(request).await;
    let ended = client.call(step(13)).await;
    assert_eq!(ended["fairness"]["userSeed"], "-my own \"seed\"");

    let seed = ended["fairness"]["serverSeed"].as_str().unwrap();
    let arguments = [
        "verify",
        "mines",
        "--server-seed",
        seed,
        "--client-seed",
        "-my own \"seed\"",
        "--nonce",
        "1",
        "--mines",
        "24",
    ];
    let output = croupier().args(arguments).output().unwrap();
    let printed: Vec<u8> = String::from_utf8(output.stdout)
        .unwrap()
        .split_whitespace()
        .map(|cell| cell.parse().unwrap())
        .collect();
    assert_eq!(json!(printed), ended["minesCells"]);
    assert!(String::from_utf8(output.stderr).unwrap().contains(commitment.as_str().unwrap()));
}

#[tokio::test]
async fn calls_sent_without_waiting_apply_in_order() {
    let casino = Casino::start().await;
    let player = casino.funded("USD", "100").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    let board = client.next_board(&casino, 3).await;
    let calls =
        [play("0.50", 3), step(board.safe[0]), json!({"action": "payout"}), json!({"action": "payout"})];
    let mut ids = Vec::new();
    for call in calls {
        ids.push(client.send(call).await);
    }
    let mut statuses = Vec::new();
    for id in ids {
        statuses.push(client.ack(id).await["status"].take());
    }
    assert_eq!(json!(statuses), json!(["in-game", "in-game", "win", null]));
    assert_eq!(client.drain().await.pop().unwrap().1["balance"], "100.03");
    assert_eq!(casino.balance(&player).await, "100.03");
}

#[tokio::test]
async fn a_round_played_to_the_cap_pays_the_cap_once() {
    let casino = Casino::start().await;
    let player = casino.funded("USD", "200").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    let board = client.next_board(&casino, 12).await;
    client.call(play(200, 12)).await;
    // The round keeps the cap that it began with.
    casino.enable_currency("USD", "1", "5", "10").await;
    for &cell in &board.safe[..6] {
        assert_eq!(client.call(step(cell)).await["status"], "in-game");
    }
    let capped = client.call(step(board.safe[6])).await;
    assert_eq!(
        json!([capped["status"], capped["winAmount"], capped["coeff"], capped["minesCells"]]),
        json!(["win", "20000.00", 266.12, board.mines])
    );
    client.refused(json!({"action": "payout"}), "Cannot payout: game not in progress").await;
    assert_eq!(casino.balance(&player).await, "20000.00");
    client.refused(play(6, 3), "maximum bet is 5.00 USD").await;
}

#[tokio::test]
async fn history_is_one_array_of_finished_rounds_newest_first() {
    let casino = Casino::start().await;
    let player = casino.funded("USD", "1000").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    assert_eq!(client.action("get-game-history").await, json!([]));
    let board = client.begin(&casino, "2", 2).await;
    assert_eq!(client.action("get-game-history").await, json!([]));
    let won = client.action("payout").await;
    let first = json!({"betAmount": 2, "win": 2.46, "status": "win", "gameId": 1, "createdAt": "2025-10-18T00:00:00.000Z", "currency": "USD",
                       "minesCount": 3, "coeff": 1.23, "openedCells": board.safe[..2], "minesCells": board.mines, "fairness": won["fairness"]});
    assert_eq!(client.action("get-game-history").await, json!([first]));

    for rounds in 2..=205 {
        client.call(play(1, 24)).await;
        client.call(step(1)).await;
        if rounds == 2 {
            assert_eq!(
                client.action("get-game-history").await.as_array().unwrap()[1..],
                *std::slice::from_ref(&first)
            );
        }
    }
    let mut ids = async |payload: Value| -> Vec<i64> {
        let rows = client.call(json!({"action": "get-game-history", "payload": payload})).await;
        rows.as_array().unwrap().iter().map(|row| row["gameId"].as_i64().unwrap()).collect()
    };
    assert_eq!(ids(json!(null)).await, (156..=205).rev().collect::<Vec<_>>());
    assert_eq!(ids(json!({"limit": 1000})).await.len(), 200);
    assert_eq!(ids(json!({"limit": 2, "before": 100})).await, [99, 98]);
    assert_eq!(ids(json!({"before": "3"})).await, [2, 1]);

    let mut stranger = MinesClient::connect(&casino, &casino.funded("USD", "1").await.token).await;
    stranger
        .refused(json!({"action": "get-game-history", "payload": {"before": 100}}), "Invalid before")
        .await;
}

#[tokio::test]
async fn each_currency_has_its_own_round_decimals_and_history() {
    let casino = Casino::start().await;
    casino.enable_currency("JPY", "10", "30000", "3000000").await;
    casino.enable_currency("KWD", "0.005", "60", "6000").await;
    let cases = [
        ("JPY", "150", "160", 0, "0.5"),
        ("KWD", "0.150", "0.160", 3, "0.0005"),
        ("BTC", "0.00000150", "0.00000160", 8, "1e-9"),
    ];
    let mut clients = Vec::new();
    for (currency, stake, _, _, too_fine) in cases {
        let player = casino.launch("one player", currency).await;
        casino.transfer(&player, "deposit", stake).await.data();
        let mut client = MinesClient::connect(&casino, &player.token).await;
        client.refused(play(too_fine, 3), "decimal places").await;
        client.begin(&casino, stake, 1).await;
        clients.push(client);
    }
    for (nonce, ((currency, stake, win, decimals, _), client)) in
        (1..).zip(cases.into_iter().zip(&mut clients))
    {
        let won = client.action("payout").await;
        assert_eq!(won["bet"], json!({"amount": stake, "currency": currency, "decimalPlaces": decimals}));
        assert_eq!((&won["winAmount"], &won["fairness"]["nonce"]), (&json!(win), &json!(nonce)));
        assert_eq!(client.action("get-game-history").await.as_array().unwrap().len(), 1);
        let pushes = client.drain().await;
        assert_eq!((pushes.len(), &pushes[1].1), (2, &json!({"currency": currency, "balance": win})));
    }
}

#[tokio::test]
async fn a_disabled_currency_or_a_block_stops_new_stakes_and_lets_the_open_round_finish() {
    let casino = Casino::start().await;
    let player = casino.funded("EUR", "10").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    client.begin(&casino, "1", 1).await;
    casino.put("/api/admin/currencies/EUR", OPERATOR_KEY, json!({"enabled": false})).await.data();
    assert_eq!(client.action("payout").await["winAmount"], "1.07");
    client.refused(play(1, 3), "EUR is not enabled").await;

    casino.put("/api/admin/currencies/EUR", OPERATOR_KEY, json!({"enabled": true})).await.data();
    client.begin(&casino, "1", 1).await;
    casino.sql("UPDATE players SET blocked = 1");
    assert_eq!(client.action("payout").await["winAmount"], "1.07");
    client.refused(play(1, 3), "blocked").await;
    assert_eq!(casino.balance(&player).await, "10.14");
}
