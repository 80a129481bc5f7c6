//! The outbox: `withdraw` and `rollback`, repeated until they are accepted.

use serde_json::json;

use super::*;
use crate::support::{OPERATOR_KEY, croupier};

#[tokio::test]
async fn a_result_is_committed_with_its_payment_or_not_at_all() {
    let (casino, platform, player) = start().await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    let (board, _) = begin(&casino, &platform, &mut client).await;
    client.call(step(board.safe[0])).await;
    casino.sql("CREATE TRIGGER fault BEFORE INSERT ON wallet_calls BEGIN SELECT RAISE(ABORT, 'fault'); END");
    client.refused(json!({"action": "payout"}), "storage failed").await;
    assert_eq!(client.action("get-game-state").await["status"], "in-game");
    casino.sql("DROP TRIGGER fault");
    assert_eq!(client.action("payout").await["status"], "win");
    assert_eq!(queued(&casino), 1);
}

#[tokio::test]
async fn a_payment_backs_off_from_a_second_to_five_minutes_across_restarts_and_no_code_ends_it() {
    let (mut casino, platform, player) = start().await;
    win(&casino, &platform, &player).await;
    casino.sql("UPDATE players SET blocked = 1; UPDATE currencies SET enabled = 0 WHERE code = 'USD'");
    let codes =
        ["TEMPORARY_ERROR", "INVALID_TOKEN", "ACCOUNT_LOCKED", "DEBIT_TRANSACTION_NOT_FOUND", "CHECKS_FAIL"];
    let (mut sent, mut waits) = (Vec::new(), Vec::new());
    for (failures, code) in (1..=24).zip(codes.into_iter().cycle()) {
        sent.push(platform.next("withdraw").await.refuse(code));
        let wait = next_retry(&casino, failures).await;
        if failures == 4 {
            casino.restart().await;
        }
        casino.clock.advance(wait);
        waits.push(wait.as_secs());
    }
    assert_eq!(waits, [&[1, 2, 4, 8, 16, 32, 64, 128, 256][..], &[300; 15]].concat());
    let last = platform.next("withdraw").await.accept();
    assert!(sent.iter().all(|body| *body == last));
    all_paid(&casino).await;
    assert_eq!((platform.cents("p"), &*casino.balance(&player).await), (10_070, "100.70"));
    assert_eq!(casino.number("SELECT count(*) FROM wallet_attempts"), 1 + 20);
    assert_eq!(casino.number("SELECT count(token) FROM wallet_calls"), 0);
}

#[tokio::test]
async fn a_rollback_of_an_unknown_bet_ends_only_ten_minutes_after_the_bet() {
    let (casino, platform, player) = start().await;
    tokio::join!(color_bet(&casino, &player, 10), async { drop(platform.next("bet").await) });
    let mut waited = Duration::ZERO;
    for failures in 1..=10 {
        platform.next("rollback").await.accept();
        let wait = next_retry(&casino, failures).await;
        casino.clock.advance(wait);
        waited += wait;
    }
    assert_eq!(waited, 600 * SECOND);
    platform.next("rollback").await.accept();
    all_paid(&casino).await;
    assert_eq!(casino.number("SELECT attempts FROM wallet_calls WHERE state = 'not_found'"), 11);
}

#[tokio::test]
async fn a_payment_that_keeps_failing_holds_up_none_of_the_players_others() {
    let (casino, platform, player) = start().await;
    win(&casino, &platform, &player).await;
    platform.next("withdraw").await.refuse("TEMPORARY_ERROR");
    let second = win(&casino, &platform, &player).await;
    assert_eq!(platform.next("withdraw").await.accept()["data"]["debitId"], second["data"]["transactionId"]);
}

#[tokio::test]
async fn the_audit_names_a_stake_whose_calls_are_wrong() {
    for (edit, words) in [
        (
            "DELETE FROM wallet_calls WHERE action = 'withdraw'",
            "should have the closing call withdraw, but has none",
        ),
        ("UPDATE wallet_calls SET action = 'rollback' WHERE action = 'withdraw'", "but has rollback"),
        (
            "UPDATE wallet_calls SET transaction_id = 'x' WHERE action = 'withdraw'",
            "transaction id is not its own",
        ),
        ("UPDATE wallet_calls SET account_id = 1", "does not match its transfer"),
        ("DELETE FROM wallet_calls", "has no bet call"),
    ] {
        let (mut casino, platform, player) = start().await;
        win(&casino, &platform, &player).await;
        casino.stop().await;
        let report = casino.tamper(&format!("PRAGMA foreign_keys = OFF; {edit}"));
        assert!(report.contains(words), "{edit}: {report}");
    }
}

#[tokio::test]
async fn a_restored_backup_closes_no_bet_twice_and_reuses_no_id() {
    let (lost, platform, player) = start().await;
    let (mut casino, shelf) = (Casino::stopped(&lost.settings), tempfile::tempdir().unwrap());
    let run = |verb, casino: &Casino| {
        let mut command = croupier();
        command.arg(verb).arg("--data-dir").arg(casino.folder()).arg(shelf.path().join("backup.db"));
        assert!(command.output().unwrap().status.success(), "{verb}");
    };
    let mut client = MinesClient::connect(&lost, &player.token).await;
    let (board, _) = begin(&lost, &platform, &mut client).await;
    run("backup", &lost);
    client.call(step(board.mines[0])).await;
    let withdraw = platform.next("withdraw").await.accept();
    let (_, later_bet) = begin(&lost, &platform, &mut client).await;

    // It queues the rollback by the real clock, which is far ahead of the server's.
    run("restore", &casino);
    reseed(&casino);
    casino.resume().await;
    casino.post("/api/admin/resume", OPERATOR_KEY, json!({})).await.data();
    casino.post("/api/admin/payments/release", OPERATOR_KEY, "").await.data();
    let rollback = platform.next("rollback").await.accept();
    for field in ["transactionId", "debitId", "gameId"] {
        assert_eq!(rollback["data"][field], withdraw["data"][field]);
    }
    assert_eq!(platform.cents("p"), 8000);

    let bet = win(&casino, &platform, &platform.player(&casino, "p").await).await;
    for field in ["transactionId", "gameId"] {
        assert_ne!(bet["data"][field], later_bet["data"][field]);
    }
}

#[tokio::test]
async fn a_player_sees_their_own_win_as_pending_until_the_wallet_accepts_it() {
    let (casino, platform, player) = start().await;
    let other = platform.player(&casino, "q").await;
    let pending = async |player: &Player| casino.get("/api/user/payments", &player.token).await.data();
    win(&casino, &platform, &player).await;
    platform.next("withdraw").await.refuse("TEMPORARY_ERROR");
    let wait = next_retry(&casino, 1).await;

    let owed = pending(&player).await;
    let payment = &owed["payments"][0];
    assert_eq!(
        json!([owed["total"], payment["game"], payment["amount"], payment["roundId"], owed["payments"][1]]),
        json!(["10.70", "mines", "10.70", casino.number("SELECT id FROM stakes"), null])
    );
    assert_eq!(pending(&other).await["payments"], json!([]));

    casino.clock.advance(wait);
    platform.next("withdraw").await.accept();
    all_paid(&casino).await;
    let owed = pending(&player).await;
    assert_eq!(json!([owed["total"], owed["payments"]]), json!(["0.00", []]));
}
