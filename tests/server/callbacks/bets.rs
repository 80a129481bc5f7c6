//! What becomes of a `bet`.

use reqwest::Method;
use serde_json::json;

use super::*;
use crate::support::platform::Incoming;

#[tokio::test]
async fn a_bet_is_on_disk_before_it_leaves_and_nothing_is_played_before_its_ok() {
    let (casino, platform, player) = start().await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    let (played, stepped) = (client.send(play(10, 3)).await, client.send(step(1)).await);
    let bet = platform.next("bet").await;
    let intent = format!(
        "SELECT count(*) FROM wallet_calls JOIN stakes s ON s.id = stake_id
         WHERE transaction_id = '{}' AND status = 'reserved'",
        bet.data("transactionId")
    );
    assert_eq!((casino.number(&intent), casino.number("SELECT count(*) FROM mines_rounds")), (1, 0));
    assert_eq!(casino.balance(&player).await, "100.00");
    bet.accept();
    assert_eq!(client.ack(played).await["status"], "in-game");
    assert_eq!(client.ack(stepped).await["openedCells"], json!([1]));
}

#[tokio::test]
async fn no_bet_leaves_when_its_intent_cannot_be_stored_or_we_refuse_it() {
    let (casino, platform, player) = start().await;
    casino
        .sql("CREATE TRIGGER fault BEFORE INSERT ON wallet_calls BEGIN SELECT RAISE(ROLLBACK, 'fault'); END");
    color_bet(&casino, &player, 11).await.refused(500, "storage failed");
    casino.sql("DROP TRIGGER fault; UPDATE players SET blocked = 1");
    color_bet(&casino, &player, 12).await.refused(403, "blocked");
    casino.sql("UPDATE players SET blocked = 0");
    assert_eq!(platform.accepting("bet", color_bet(&casino, &player, 13)).await.1["data"]["amount"], "13.00");
}

#[tokio::test]
async fn a_named_refusal_is_final() {
    let (casino, platform, player) = start().await;
    for (code, sent_under, status, words) in [
        ("INSUFFICIENT_FUNDS", 200, 400, "Insufficient balance"),
        ("INSUFFICIENT_FUNDS", 402, 400, "Insufficient balance"),
        ("INVALID_TOKEN", 401, 401, "ended this session"),
        ("ACCOUNT_LOCKED", 200, 403, "blocked"),
        ("ACCOUNT_INVALID", 500, 403, "declined"),
        ("GAME_DISABLED", 200, 400, "Betting is closed"),
        ("CHECKS_FAIL", 400, 403, "declined"),
    ] {
        let refuse = async { platform.next("bet").await.answer(sent_under, json!({"code": code})) };
        tokio::join!(color_bet(&casino, &player, 10), refuse).0.refused(status, words);
    }
    assert_eq!(
        casino.number("SELECT count(*) FROM wallet_calls WHERE action <> 'bet' OR token IS NOT NULL"),
        0
    );
    assert_eq!(casino.get("/api/user/transactions", &player.token).await.data(), json!([]));
}

#[tokio::test]
async fn a_page_of_transactions_walks_past_only_so_many_refused_bets() {
    let (casino, platform, player) = start().await;
    platform.accepting("bet", color_bet(&casino, &player, 95)).await.0.data();
    for _ in 0..520 {
        platform.accepting("bet", color_bet(&casino, &player, 10)).await.0.refused(400, "Insufficient");
    }
    for (limit, rows) in [(1, 0), (50, 1)] {
        let page = casino.get(&format!("/api/user/transactions?limit={limit}"), &player.token).await.data();
        assert_eq!(page.as_array().unwrap().len(), rows);
    }
}

#[tokio::test]
async fn a_bet_of_unknown_fate_is_voided_and_rolled_back() {
    let (casino, platform, player) = start().await;
    let failures: [fn(Incoming); 8] = [
        |call| _ = call.refuse("TEMPORARY_ERROR"),
        |call| _ = call.refuse("UNKNOWN_ERROR"),
        |call| _ = call.refuse("A_CODE_OF_ITS_OWN"),
        |call| _ = call.answer(502, "<html>Bad Gateway</html>"),
        |call| _ = call.answer(500, json!({"code": "OK"})),
        |call| _ = call.answer(200, json!({"code": "OK", "padding": "x".repeat(100_000)})),
        |call| _ = call.respond(http::Response::builder().status(307).header("location", "/wallet"), ""),
        drop,
    ];
    for fail in failures {
        let book_and_fail = async {
            let bet = platform.next("bet").await;
            let id = bet.data("transactionId").to_owned();
            bet.book();
            fail(bet);
            id
        };
        let (reply, id) = tokio::join!(color_bet(&casino, &player, 10), book_and_fail);
        reply.refused(503, "the bet is cancelled");
        assert_eq!(platform.cents("p"), 9000);
        assert_eq!(platform.next("rollback").await.accept()["data"]["debitId"], id);
    }
    all_paid(&casino).await;
    assert_eq!((platform.cents("p"), casino.number("SELECT count(*) FROM color_bets")), (10_000, 0));
}

#[tokio::test]
async fn a_bet_that_times_out_is_rolled_back_even_if_the_rollback_overtakes_it() {
    let (mut casino, platform, player) = start().await;
    casino.settings = casino.settings.replace("callback_timeout_ms = 60000", "");
    casino.restart().await;
    let (reply, slow_bet) = tokio::join!(color_bet(&casino, &player, 10), platform.next("bet"));
    reply.refused(503, "did not answer");
    assert_eq!(
        casino.number("SELECT count(*) FROM wallet_attempts WHERE reply = 'No reply within 5000 ms'"),
        1
    );
    let early = platform.next("rollback").await.accept();
    slow_bet.accept();
    assert_eq!(platform.cents("p"), 9000);
    casino.clock.advance(next_retry(&casino, 1).await);
    assert_eq!(platform.next("rollback").await.accept(), early);
    all_paid(&casino).await;
    assert_eq!(platform.cents("p"), 10_000);
}

#[tokio::test]
async fn a_bet_in_flight_when_the_server_ends_is_rolled_back_at_the_next_start() {
    let (mut casino, platform, player) = start().await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    client.send(play(10, 3)).await;
    let bet = platform.next("bet").await;
    bet.book();
    casino.restart().await;
    assert_eq!(platform.next("rollback").await.accept()["data"]["debitId"], bet.data("transactionId"));
    let mut client = MinesClient::connect(&casino, &player.token).await;
    assert_eq!(client.action("get-game-state").await["status"], "none");
    assert_eq!(platform.cents("p"), 10_000);
}

#[tokio::test]
async fn an_accepted_bet_that_cannot_be_stored_is_rolled_back_once_the_disk_is_back() {
    let (casino, platform, player) = start().await;
    casino.sql("CREATE TRIGGER fault BEFORE UPDATE ON stakes BEGIN SELECT RAISE(ROLLBACK, 'fault'); END");
    platform.accepting("bet", color_bet(&casino, &player, 10)).await.0.refused(500, "storage failed");
    assert_eq!(casino.number("SELECT count(*) FROM stakes WHERE status = 'reserved'"), 1);
    casino.sql("DROP TRIGGER fault");
    let voided = async || {
        casino.clock.advance(SECOND);
        (queued(&casino) == 1).then_some(())
    };
    eventually("the void is tried again", voided).await;
    platform.next("rollback").await.accept();
    assert_eq!(platform.cents("p"), 10_000);
}

#[tokio::test]
async fn a_bet_goes_on_without_its_caller_and_a_repeat_finds_its_answer() {
    let (casino, platform, player) = start().await;
    let keyed = || {
        let request =
            casino.request(Method::POST, "/api/game/bet", &player.token).header("Idempotency-Key", "k");
        Reply::to(request.json(&json!({"color": "red", "amount": 10})))
    };
    let bet = tokio::select! {
        reply = keyed() => panic!("answered before the wallet did: {reply:?}"),
        bet = platform.next("bet") => bet,
    };
    tokio::join!(keyed(), async { bet.accept() }).0.data();
    assert_eq!((casino.number("SELECT count(*) FROM stakes"), platform.cents("p")), (1, 9000));
}

#[tokio::test]
async fn a_slow_wallet_delays_only_the_player_who_waits_for_it() {
    let (casino, platform, slow) = start().await;
    let quick = platform.player(&casino, "q").await;
    win(&casino, &platform, &slow).await;
    let held_payment = platform.next("withdraw").await;
    let flood = futures_util::future::join_all((0..20).map(|_| color_bet(&casino, &slow, 10)));
    let others = async {
        let _held_bet = platform.next("bet").await;
        let (reply, bet) = platform.accepting("bet", color_bet(&casino, &quick, 10)).await;
        assert_eq!((reply.status, &bet["data"]["user_id"]), (200, &json!("q")));
        win(&casino, &platform, &quick).await;
        assert_eq!(platform.next("withdraw").await.accept()["data"]["user_id"], "q");
        MinesClient::connect(&casino, &casino.guest().await.token).await.begin(&casino, "1", 1).await;
    };
    tokio::select! {
        _ = flood => panic!("answered before the wallet did"),
        () = others => drop(held_payment),
    }
}
