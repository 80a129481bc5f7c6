//! A backup that is restored beside the live server, as a drill.

use croupier_ledger::runtime::Sources;

use super::*;
use crate::support::{OPERATOR_KEY, croupier};

#[tokio::test]
async fn a_restored_copy_closes_no_bet_until_staff_release_it() {
    let (live, platform, player) = start().await;
    let (mut copy, shelf) = (Casino::stopped(&live.settings), tempfile::tempdir().unwrap());
    let run = |verb, casino: &Casino| {
        let mut command = croupier();
        command.arg(verb).arg("--data-dir").arg(casino.folder()).arg(shelf.path().join("backup.db"));
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    let mut client = MinesClient::connect(&live, &player.token).await;
    let (board, _) = begin(&live, &platform, &mut client).await;
    let others = [platform.player(&live, "=q").await, platform.player(&live, "r").await];
    for other in &others {
        platform.accepting("bet", color_bet(&live, other, 10)).await;
    }
    run("backup", &live);
    assert!(run("restore", &copy).contains("Payments held for staff   3"));
    reseed(&copy);
    // `restore` runs on the real clock, so that is when its rollback falls due.
    copy.clock.set(Sources::system().clock.now());
    copy.resume().await;
    copy.post("/api/admin/resume", OPERATOR_KEY, "").await.data();
    copy.post("/api/admin/payments/retry", OPERATOR_KEY, "").await.data();
    copy.restart().await;

    // The platform's next call is the live server's, although the copy has had a rollback queued for longer.
    client.call(step(board.safe[0])).await;
    client.action("payout").await;
    platform.next("withdraw").await.accept();
    assert_eq!(platform.cents("p"), 10_070);
    copy.clock.advance(600 * SECOND);
    let queue = copy.get("/api/admin/payments", OPERATOR_KEY).await.data();
    assert_eq!([&queue["held"], &queue["queued"], &queue["stuck"]], [3, 0, 0]);
    let mut held = queue["heldPayments"].as_array().unwrap().clone();
    held.sort_by_key(|call| call["stakeId"].as_i64());
    let csv = copy.get("/api/admin/payments/held?format=csv", OPERATOR_KEY).await.text;
    let text = |field: &str| held[1][field].as_str().unwrap();
    let row =
        format!("{},'=q,color,rollback,{},{},USD,10.00", held[1]["id"], text("transactionId"), text("betId"));
    assert_eq!((csv.lines().count(), csv.lines().any(|line| line == row)), (4, true));
    assert!(platform.books.lock().bets.contains_key(text("betId")));

    let decide = async |call: &Value, verb: &str, body: &str| {
        copy.post(&format!("/api/admin/payments/{}/{verb}", call["id"]), OPERATOR_KEY, body).await
    };
    decide(&held[0], "drop", "").await.refused(400, "reason");
    decide(&held[0], "drop", r#"{"reason": "the wallet has paid it"}"#).await.data();
    decide(&held[0], "release", "").await.refused(404, "is held");
    decide(&held[2], "release", "").await.data();
    assert_eq!(platform.next("rollback").await.accept()["data"]["user_id"], "r");
    assert_eq!(copy.post("/api/admin/payments/release", OPERATOR_KEY, "").await.data()["payments"], 1);
    assert_eq!(platform.next("rollback").await.accept()["data"]["user_id"], "=q");
    assert_eq!(copy.changes("action=payment.drop").await[0]["reason"], "the wallet has paid it");
    all_paid(&copy).await;

    // A later pause holds nothing back.
    win(&copy, &platform, &platform.player(&copy, "p").await).await;
    drop(platform.next("withdraw").await);
    copy.sql("INSERT INTO pauses VALUES ('all')");
    copy.stop().await;
    copy.clock.advance(60 * SECOND);
    copy.resume().await;
    platform.next("withdraw").await.accept();
}
