//! A backup that is restored beside the live server, as a drill.

use croupier_actors::runtime::Sources;

use super::*;
use crate::support::{OPERATOR_KEY, croupier};

#[tokio::test]
async fn a_restored_copy_sends_no_payment_until_betting_is_resumed() {
    let (live, platform, player) = start().await;
    let (mut copy, shelf) = (Casino::stopped(&live.settings), tempfile::tempdir().unwrap());
    let run = |verb, casino: &Casino| {
        let mut command = croupier();
        command.arg(verb).arg("--data-dir").arg(casino.folder()).arg(shelf.path().join("backup.db"));
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    let mut client = MinesClient::connect(&live, &player.token).await;
    let (board, _) = begin(&live, &platform, &mut client).await;
    run("backup", &live);
    assert!(run("restore", &copy).contains("never resume"));
    reseed(&copy);
    // `restore` runs on the real clock, so that is when its rollback falls due.
    copy.clock.set(Sources::system().clock.now());
    copy.resume().await;
    copy.restart().await;

    // The platform's next call is the live server's, although the copy has had a rollback queued for longer.
    client.call(step(board.safe[0])).await;
    client.action("payout").await;
    platform.next("withdraw").await.accept();
    assert_eq!((platform.cents("p"), queued(&copy)), (10_070, 1));

    copy.post("/api/admin/resume", OPERATOR_KEY, "").await.data();
    platform.next("rollback").await.accept();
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
