//! The queue when the operator's wallet goes away and comes back.

use super::*;
use crate::support::OPERATOR_KEY;

#[tokio::test]
async fn the_queue_drains_as_soon_as_the_wallet_is_back_although_nobody_bets() {
    let (casino, platform, player) = start().await;
    let mut players = vec![player];
    for name in ["q", "r"] {
        players.push(platform.player(&casino, name).await);
    }
    for player in &players {
        win(&casino, &platform, player).await;
        platform.next("withdraw").await.answer(503, "");
    }
    let attempts = "SELECT sum(attempts) FROM wallet_calls WHERE action = 'withdraw'";
    eventually("they have failed", async || (casino.number(attempts) == 3).then_some(())).await;
    // As after a long outage.
    casino.sql("UPDATE wallet_calls SET due_at = due_at + 200000, attempts = 9 WHERE due_at IS NOT NULL");
    casino.clock.advance(20 * SECOND);
    platform.next("withdraw").await.answer(503, "");
    next_retry(&casino, 10).await;
    casino.clock.advance(3 * SECOND);
    // No back-off has ended, and the payment that has just failed is too recent to be a probe.
    for _ in &players {
        platform.next("withdraw").await.accept();
    }
}

#[tokio::test]
async fn a_payment_that_fails_among_others_that_succeed_keeps_its_back_off() {
    let (casino, platform, player) = start().await;
    win(&casino, &platform, &player).await;
    platform.next("withdraw").await.answer(500, "");
    next_retry(&casino, 1).await;
    casino.clock.advance(SECOND / 2);
    for _ in 0..3 {
        let bet = win(&casino, &platform, &player).await;
        assert_eq!(platform.next("withdraw").await.accept()["data"]["debitId"], bet["data"]["transactionId"]);
    }
}

#[tokio::test]
async fn a_rollback_that_waits_for_its_bet_is_not_stuck() {
    let (casino, platform, player) = start().await;
    tokio::join!(color_bet(&casino, &player, 10), async { drop(platform.next("bet").await) });
    platform.next("rollback").await.accept();
    next_retry(&casino, 1).await;
    let stuck = async || {
        let queue = casino.get("/api/admin/payments", OPERATOR_KEY).await.data();
        assert_eq!(queue["payments"][0]["stuck"], queue["stuck"] == 1, "{queue}");
        queue["stuck"] == 1
    };
    casino.clock.advance(599 * SECOND);
    assert!(!stuck().await);
    casino.clock.advance(302 * SECOND);
    assert!(stuck().await);
    assert_eq!(casino.post("/api/admin/payments/retry", OPERATOR_KEY, "").await.data()["retried"], 1);
}

#[tokio::test]
async fn a_payment_that_failed_while_the_clock_was_ahead_goes_on_once_it_is_right() {
    let (casino, platform, _) = start().await;
    let right = croupier_ledger::runtime::Clock::now(&*casino.clock);
    casino.clock.jump(right + 365 * 86_400 * SECOND);
    win(&casino, &platform, &platform.player(&casino, "q").await).await;
    platform.next("withdraw").await.answer(500, "");
    next_retry(&casino, 1).await;
    casino.clock.jump(right);
    let again = platform.next("withdraw").await;
    assert_eq!(casino.get("/api/admin/payments", OPERATOR_KEY).await.data()["stuck"], 1);
    again.accept();
}
