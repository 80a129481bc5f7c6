//! Changing the kind of wallet.

use super::*;
use crate::support::croupier;

/// Stops the server, and returns why the binary will not start on its data with these settings.
async fn refusal(casino: &mut Casino, settings: &str) -> String {
    casino.stop().await;
    let file = casino.folder().join("other.toml");
    std::fs::write(&file, settings).unwrap();
    let mut command = croupier();
    command.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(casino.folder()).arg("--config").arg(file);
    // A child process that another test is starting can hold the last run's lock for a moment.
    let refused = async || {
        let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
        let deadline = std::time::Instant::now() + crate::support::PATIENCE / 2;
        while child.try_wait().unwrap().is_none() && std::time::Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        _ = child.kill();
        let complaint = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        complaint.contains("wallet.callback").then_some(complaint)
    };
    eventually("the start is refused", refused).await
}

#[tokio::test]
async fn the_operators_wallet_starts_only_once_ours_holds_no_real_money() {
    let (mut casino, platform) = (Casino::start().await, Platform::start(None).await);
    let (player, guest) = (casino.funded("USD", "30").await, casino.guest().await);
    MinesClient::connect(&casino, &guest.token).await.begin(&casino, "10", 0).await;
    let board = MinesClient::connect(&casino, &player.token).await.begin(&casino, "10", 0).await;
    assert!(refusal(&mut casino, &platform.settings()).await.contains("balances: 1, open stakes: 1"));
    casino.resume().await;
    casino.transfer(&player, "withdrawal", "20").await.data();
    assert!(refusal(&mut casino, &platform.settings()).await.contains("balances: 0, open stakes: 1"));
    casino.resume().await;
    MinesClient::connect(&casino, &player.token).await.call(step(board.mines[0])).await;

    casino.settings = platform.settings();
    casino.restart().await;
    MinesClient::connect(&casino, &player.token).await.refused(play(1, 3), "open the game again").await;
    let player = platform.player(&casino, &player.player_id).await;
    win(&casino, &platform, &player).await;
}

#[tokio::test]
async fn our_wallet_starts_only_once_the_operators_is_owed_nothing() {
    let (mut casino, platform, player) = start().await;
    let (board, _) = begin(&casino, &platform, &mut MinesClient::connect(&casino, &player.token).await).await;
    assert!(refusal(&mut casino, "").await.contains("open stakes: 1, queued payments: 0"));
    casino.resume().await;
    MinesClient::connect(&casino, &player.token).await.call(step(board.mines[0])).await;
    let _unanswered = platform.next("withdraw").await;
    assert!(refusal(&mut casino, "").await.contains("open stakes: 0, queued payments: 1"));
    casino.resume().await;
    platform.next("withdraw").await.accept();
    all_paid(&casino).await;

    casino.settings.clear();
    casino.restart().await;
    assert_eq!(casino.balance(&player).await, "0.00");
    assert_eq!(casino.transfer(&player, "deposit", "5").await.data()["balance"], "5.00");
    assert_eq!(casino.number("SELECT count(wallet_token) FROM player_sessions"), 0);
}

#[tokio::test]
async fn settings_that_cannot_work_stop_the_start() {
    let mut casino = Casino::start().await;
    for (lines, words) in [
        ("callback_url = 'https://name:hunter2@127.0.0.1/'", "must not hold a user name"),
        (
            "callback_url = 'https://127.0.0.1/'\ncallback_ca_file = 'missing.pem'",
            "callback_ca_file: missing.pem",
        ),
        ("callback_url = 'https://127.0.0.1/'\ncallback_ca_file = 'Cargo.toml'", "no PEM certificate"),
        ("callback_timeout_ms = 600000", "at most 60000"),
    ] {
        let complaint = refusal(&mut casino, &format!("[wallet]\ncallback_secret = 's'\n{lines}")).await;
        assert!(complaint.contains(words) && !complaint.contains("hunter2"), "{complaint}");
        casino.resume().await;
    }
}
