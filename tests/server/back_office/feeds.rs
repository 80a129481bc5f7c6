use std::collections::BTreeMap;

use super::*;
use crate::monopoly::client::{stakers, started};
use crate::support::books::cents;

/// Follows a feed to its end, and returns its rows with the cursor to go on from.
async fn poll(api: &Api, feed: &str, query: &str, mut after: Value) -> (Value, Value) {
    let mut all = Vec::new();
    loop {
        let page = api.get(&format!("/api/operator/{feed}?after={after}&{query}"), OPERATOR_KEY).await.data();
        match &page[feed].as_array().unwrap()[..] {
            [] => {
                assert_eq!(page["next"], after);
                return (all.into(), after);
            }
            more => all.extend_from_slice(more),
        }
        after = page["next"].clone();
    }
}

#[tokio::test]
async fn a_poller_gets_each_stake_once_as_it_ends_across_restarts_and_a_restore() {
    let mut casino = Casino::start().await;
    let (slow, quick) = (player(&casino, "slow").await, player(&casino, "quick").await);
    MinesClient::connect(&casino, &slow.token).await.begin(&casino, "5", 1).await;
    let mut mines = MinesClient::connect(&casino, &quick.token).await;
    win(&casino, &mut mines, "10").await;
    lose(&casino, &mut mines, "3").await;
    mines.begin(&casino, "4", 0).await;
    let (first, next) = poll(&casino, "stakes", "limit=1", json!(0)).await;
    assert_eq!(
        first[0],
        json!({
            "id": 2, "playerId": "quick", "game": "mines", "roundId": "2", "currency": "USD", "amount": "10.00",
            "payout": "10.70", "outcome": "win", "bonusId": null, "freeBetAmount": null,
            "placedAt": "2025-10-18T00:00:00.000Z", "endedAt": "2025-10-18T00:00:00.000Z",
            "walletGameId": null, "betTransactionId": null, "closingTransactionId": null
        })
    );
    assert_eq!(rows(&first, "id outcome"), json!([[2, "win"], [3, "lose"]]));

    casino.restart().await;
    MinesClient::connect(&casino, &slow.token).await.action("payout").await;
    let (second, next) = poll(&casino, "stakes", "", next).await;
    assert_eq!(rows(&second, "id payout"), json!([[1, "5.35"]]));
    assert_eq!(column(&read(&casino, "reports/players?currency=USD").await, "/rounds"), json!([1, 2]));

    casino.stop().await;
    casino.restore_in_place();
    casino.resume().await;
    let (third, _) = poll(&casino, "stakes", "", next).await;
    assert_eq!(rows(&third, "id outcome payout"), json!([[4, "refunded", "4.00"]]));
    assert_eq!(column(&read(&casino, "reports/players?currency=USD").await, "/rounds"), json!([1, 3]));
}

#[tokio::test]
async fn a_days_rows_add_up_to_its_revenue_through_daylight_saving_and_a_clock_set_back() {
    let casino = Casino::with("reports.time_zone = 'Europe/Malta'\nmonopoly.rake_percent = 5").await;
    // The 26th has 25 hours there, from 22:00 UTC to 23:00 UTC.
    casino.clock.set(at("2025-10-25T21:59:59.999Z"));
    let mut mines = MinesClient::connect(&casino, &player(&casino, "=p").await.token).await;
    win(&casino, &mut mines, "1").await;
    casino.clock.set(at("2025-10-25T22:00:00Z"));
    lose(&casino, &mut mines, "2").await;
    grant(&casino, json!({"bonusId": "b", "playerId": "=p"})).await.data();
    free_bet(&casino, &mut mines, "b", 1).await;
    mines.action("payout").await;
    mines.begin(&casino, "4", 0).await;
    act(&casino, "rounds/4/void", json!({"reason": "a fault"})).await.data();
    let mut seats = started(&casino, stakers::<2>(&casino).await.1).await;
    seats[1].send("LEAVE_GAME").await;
    seats[0].until("GAME_ENDED").await;
    casino.clock.set(at("2025-10-26T23:00:00Z"));
    win(&casino, &mut mines, "8").await;
    casino.clock.set(at("2025-10-26T22:59:59.999Z"));
    win(&casino, &mut mines, "16").await;

    for (day, ids) in
        [("25", json!([1])), ("26", json!([2, 3, 4, 5, 6, 8])), ("27", json!([7])), ("28", json!([]))]
    {
        let range = format!("from=2025-10-{day}&to=2025-10-{day}");
        let (stakes, _) = poll(&casino, "stakes", &format!("{range}&limit=2"), json!(0)).await;
        assert_eq!(column(&stakes, "/id"), ids, "{day}");
        assert_eq!(
            csv(&casino, &format!("/api/operator/stakes?{range}")).await.len(),
            ids.as_array().unwrap().len() + 1
        );
        let mut sums = BTreeMap::<String, [i64; 5]>::new();
        for row in stakes.as_array().unwrap() {
            let sum = sums.entry(pick(row, "game currency").to_string()).or_default();
            sum[0] += cents(&row["amount"]);
            sum[if row["outcome"] == "refunded" {
                2
            } else if row["bonusId"].is_null() {
                1
            } else {
                3
            }] += cents(&row["payout"]);
            sum[4] += 1;
        }
        let revenue = read(&casino, &format!("reports/ggr?{range}")).await;
        let line = |row: &Value| {
            let [stakes, wins, refunds, bonus] =
                ["stakes", "wins", "refunds", "bonusWins"].map(|sum| cents(&row[sum]));
            (
                pick(row, "game currency").to_string(),
                [stakes, wins, refunds, bonus, row["rounds"].as_i64().unwrap()],
            )
        };
        assert_eq!(sums, revenue.as_array().unwrap().iter().map(line).collect(), "{day}");
    }
    let file = csv(&casino, "/api/admin/stakes?from=2025-10-26&to=2025-10-26").await;
    assert_eq!(
        file[2],
        "3,'=p,mines,3,USD,0.00,2.14,win,b,2.00,2025-10-25T22:00:00.000Z,2025-10-25T22:00:00.000Z,,,"
    );
    assert!(file[4].contains(&format!(",monopoly,{},DEMO,10.00,", seats[0].code)), "{}", file[4]);
    assert_eq!(
        csv(&casino, "/api/admin/reports/players?from=2025-10-26&to=2025-10-26&currency=usd").await,
        ["playerId,stakes,wins,ggr,rounds", "'=p,18.00,19.26,-1.26,4"]
    );
    assert_eq!(
        pick(&read(&casino, "controls").await, "today reportZone reportOffset"),
        json!(["2025-10-26", "Europe/Malta", "+01:00"])
    );
}

#[tokio::test]
async fn a_row_has_the_ids_that_the_operators_wallet_saw_and_a_refused_bet_has_no_row() {
    let (casino, platform, player) = crate::callbacks::start().await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let (refused, _) = tokio::join!(mines.call(play(10, 3)), async {
        platform.next("bet").await.refuse("INSUFFICIENT_FUNDS")
    });
    assert!(refused["error"].is_string());
    let (board, bet) = platform.accepting("bet", mines.begin(&casino, "10", 0)).await;
    let (_, closing) = platform.accepting("withdraw", mines.call(step(board.mines[0]))).await;
    let (stakes, _) = poll(&casino, "stakes", "", json!(0)).await;
    assert_eq!(
        rows(&stakes, "walletGameId betTransactionId closingTransactionId"),
        json!([[bet["data"]["gameId"], bet["data"]["transactionId"], closing["data"]["transactionId"]]])
    );
}

#[tokio::test]
async fn the_cashiers_feed_has_every_kind_of_transfer_and_a_file_has_every_page() {
    let casino = Casino::start().await;
    let paid = json!({"id": "d1", "playerId": "p", "currency": "USD", "type": "deposit", "amount": 100});
    casino.post("/api/operator/transfers", OPERATOR_KEY, paid).await.data();
    let player = casino.launch("p", "USD").await;
    lose(&casino, &mut MinesClient::connect(&casino, &player.token).await, "1").await;
    let fix = json!({"id": "a1", "playerId": "p", "currency": "USD", "type": "adjustment_debit", "amount": 9, "reason": "r"});
    act(&casino, "transfers", fix).await.data();
    let (transfers, next) = poll(&casino, "transfers", "limit=1", json!(0)).await;
    assert_eq!(
        rows(&transfers, "id source playerId type amount balanceAfter"),
        json!([
            ["d1", "operator", "p", "deposit", "100.00", "100.00"],
            ["a1", "console", "p", "adjustment_debit", "9.00", "90.00"]
        ])
    );
    casino.clock.set(at("2025-10-19T00:00:00Z"));
    for _ in 0..21 {
        futures_util::future::join_all((0..50).map(|_| casino.transfer(&player, "withdrawal", "0.01"))).await;
    }
    let file = csv(&casino, "/api/operator/transfers?from=2025-10-19").await;
    assert_eq!(file.len(), 1051);
    assert!(
        file[1050].ends_with(",operator,p,USD,withdrawal,0.01,79.50,2025-10-19T00:00:00.000Z"),
        "{}",
        file[1050]
    );
    assert_eq!(csv(&casino, &format!("/api/operator/transfers?after={next}")).await, file);
    assert_eq!(read(&casino, "transfers?limit=5000").await["transfers"].as_array().unwrap().len(), 1000);
    for (query, field) in
        [("after=x", "after"), ("limit=0", "limit"), ("from=1", "from"), ("format=xls", "format")]
    {
        refused_at(casino.get(&format!("/api/operator/stakes?{query}"), OPERATOR_KEY).await, 400, field);
    }
    assert_eq!(csv(&casino, "/api/operator/stakes?from=1000-01-01&to=9999-12-31").await.len(), 2);
}
