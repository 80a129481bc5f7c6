use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use croupier::data_dir::{DataDir, database_path};
use croupier_ledger::runtime::Clock;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::support::mines::{MinesClient, play};
use crate::support::{Api, Casino, OPERATOR_KEY, Player, Reply, Socket};

/// A casino that was backed up with a stake open in every game.
struct Lost {
    casino: Casino,
    file: PathBuf,
    player: Player,
    mines: MinesClient,
    next_commitment: Value,
    seat: Value,
    _open: (Socket, TempDir),
}

async fn bet(api: &Api, player: &Player) -> Reply {
    api.post("/api/game/bet", &player.token, json!({"color": "green", "amount": 10})).await
}

async fn backed_up_in_mid_play() -> Lost {
    let (casino, shelf) = (Casino::start().await, TempDir::new().unwrap());
    let player = casino.funded("DEMO", "100").await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    mines.begin(&casino, "1", 2).await;
    let next_commitment = mines.action("get-game-seeds").await["hashedServerSeed"].take();
    bet(&casino, &player).await.data();
    let mut table = Socket::connect(&casino, "/").await;
    table
        .send(json!({"type": "CREATE_GAME", "playerId": "a", "token": player.token, "stakeAmount": 20}))
        .await;
    let [_greeting, _created, seat] = [table.json().await, table.json().await, table.json().await];
    assert_eq!(casino.balance(&player).await, "69.00");
    outcome(croupier().args(["staff", "add", "ann", "--role", "admin", "--data-dir"]).arg(casino.folder()))
        .unwrap();
    let file = shelf.path().join("backup.db");
    back_up(casino.folder(), &file).unwrap();
    Lost { casino, file, player, mines, next_commitment, seat, _open: (table, shelf) }
}

#[tokio::test]
async fn a_restore_refunds_every_open_game_and_trusts_no_old_seed() {
    let mut lost = backed_up_in_mid_play().await;
    assert_eq!(lost.mines.action("payout").await["status"], "win");

    // It comes back after the open period's end, when a plain restart would settle that period.
    let mut casino = Casino::stopped("");
    casino.clock.set(lost.casino.clock.now() + Duration::from_secs(200));
    let report = restore(casino.folder(), &lost.file).unwrap();
    assert!(report.contains("audit passed") && report.contains("Betting is paused"), "{report}");
    casino.resume().await;
    assert_eq!(casino.balance(&lost.player).await, "100.00");
    assert_eq!(casino.number("SELECT count(*) FROM stakes WHERE status = 'refunded'"), 3);
    assert_eq!(casino.number("SELECT count(*) FROM changes WHERE action = 'database.restore'"), 1);
    let staff_links = "SELECT count(*) FROM staff_links";
    assert_eq!((lost.casino.number(staff_links), casino.number(staff_links)), (1, 0));
    assert_ne!(casino.services().epoch, lost.casino.services().epoch);
    casino.get("/api/user/profile", &lost.player.token).await.refused(401, "invalid");
    casino.get("/healthz", "").await.data();

    let player = casino.launch(&lost.player.player_id, "DEMO").await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    assert_eq!(mines.action("get-game-state").await, json!({"status": "none"}));
    assert_eq!(mines.action("get-game-history").await[0]["status"], "refunded");
    assert_ne!(mines.action("get-game-seeds").await["hashedServerSeed"], lost.next_commitment);
    let mut table = Socket::connect(&casino, "/").await;
    table.json().await;
    let create = json!({"type": "CREATE_GAME", "playerId": "a", "token": player.token, "stakeAmount": 20});
    table.send(&create).await;
    assert!(table.json().await["message"].as_str().unwrap().contains("paused"));
    table.send(json!({"type": "REJOIN_GAME", "gameId": lost.seat["gameId"], "seatToken": lost.seat["seatToken"]})).await;
    assert_eq!(table.json().await["type"], "GAME_ENDED");

    casino.restart().await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    mines.refused(play(1, 3), "paused").await;
    bet(&casino, &player).await.refused(400, "paused");
    casino.post("/api/admin/resume", OPERATOR_KEY, "").await.data();
    assert_eq!(mines.call(play(1, 3)).await["status"], "in-game");
    bet(&casino, &player).await.data();
}

#[tokio::test]
async fn until_betting_resumes_only_a_withdrawal_that_was_already_paid_is_booked() {
    let (lost, shelf, mut casino) = (Casino::start().await, TempDir::new().unwrap(), Casino::stopped(""));
    let (ann, staff) = (
        lost.launch("ann", "USD").await,
        json!({"id": "c", "playerId": "ann", "currency": "USD", "type": "withdrawal", "amount": "1", "reason": "asked"}),
    );
    let withdraw = async |api: &Api, id: &str, replay: bool| {
        let body = json!({"id": id, "playerId": "ann", "currency": "USD", "type": "withdrawal", "amount": "30", "replay": replay});
        api.post("/api/operator/transfers", OPERATOR_KEY, body).await
    };
    lost.transfer(&ann, "deposit", "100").await.data();
    withdraw(&lost, "before the backup", false).await.data();
    back_up(lost.folder(), &shelf.path().join("backup.db")).unwrap();
    restore(casino.folder(), &shelf.path().join("backup.db")).unwrap();
    casino.resume().await;
    casino.restart().await;

    withdraw(&casino, "new", false).await.refused(409, "held after a restore");
    casino.post("/api/admin/transfers", OPERATOR_KEY, &staff).await.refused(409, "held");
    assert_eq!(withdraw(&casino, "before the backup", false).await.data()["balance"], "70.00");
    for replay in [true, true, false] {
        assert_eq!(withdraw(&casino, "paid since", replay).await.data()["balance"], "40.00");
    }
    casino.transfer(&ann, "deposit", "5").await.data();
    let controls = casino.get("/api/admin/controls", OPERATOR_KEY).await.data();
    assert_eq!(controls["restore"]["through"], "2025-10-18T00:00:00.000Z");
    assert!(controls["warnings"][0].as_str().unwrap().contains("exclusions"), "{controls}");

    casino.post("/api/admin/resume", OPERATOR_KEY, "").await.data();
    casino.post("/api/admin/pause", OPERATOR_KEY, "").await.data();
    assert_eq!(withdraw(&casino, "new", false).await.data()["balance"], "15.00");
    assert_eq!(casino.get("/api/admin/controls", OPERATOR_KEY).await.data()["restore"], Value::Null);
}

#[tokio::test]
async fn no_number_is_given_out_again_even_by_a_second_restore_of_one_backup() {
    let lost = backed_up_in_mid_play().await;
    let tables = ["stakes", "transfers", "color_periods", "monopoly_tables"];
    let highest =
        |casino: &Casino| tables.map(|table| casino.number(&format!("SELECT max(id) FROM {table}")));
    let (in_backup, mut shown) = (highest(&lost.casino), [1_000_000_000; 4]);
    for _ in 0..2 {
        let mut casino = Casino::stopped("");
        restore(casino.folder(), &lost.file).unwrap();
        casino.clock.set(croupier_ledger::runtime::Sources::system().clock.now() + Duration::from_secs(3600));
        casino.resume().await;
        casino.post("/api/admin/resume", OPERATOR_KEY, "").await.data();
        let (player, mut table) =
            (casino.launch(&lost.player.player_id, "DEMO").await, Socket::connect(&casino, "/").await);
        table
            .send(json!({"type": "CREATE_GAME", "playerId": "a", "token": player.token, "stakeAmount": 20}))
            .await;
        assert_eq!([table.json().await, table.json().await][1]["type"], "GAME_CREATED");
        for ((table, old), shown) in tables.into_iter().zip(in_backup).zip(shown) {
            assert!(
                casino.number(&format!("SELECT min(id) FROM {table} WHERE id > {old}")) > shown,
                "{table}"
            );
        }
        shown = highest(&casino);
    }
}

#[tokio::test]
async fn an_open_free_bet_comes_back_as_a_free_bet() {
    let (lost, shelf) = (Casino::start().await, TempDir::new().unwrap());
    let player = lost.launch("ann", "USD").await;
    let grant = json!({"bonusId": "b", "playerId": "ann", "currency": "USD", "count": 1, "betAmount": "1", "expiresAt": "2200-01-01T00:00:00Z"});
    lost.post("/api/operator/bonuses", OPERATOR_KEY, grant).await.data();
    let mut free_bet = play(1, 3);
    free_bet["payload"]["bonusId"] = "b".into();
    assert_eq!(MinesClient::connect(&lost, &player.token).await.call(free_bet).await["status"], "in-game");
    back_up(lost.folder(), &shelf.path().join("backup.db")).unwrap();

    let mut casino = Casino::stopped("");
    restore(casino.folder(), &shelf.path().join("backup.db")).unwrap();
    casino.resume().await;
    assert_eq!(
        (casino.balance(&player).await.as_str(), casino.number("SELECT available FROM bonuses")),
        ("0.00", 1)
    );
}

#[tokio::test]
async fn only_a_sound_backup_is_restored_and_only_into_an_empty_folder() {
    let mut lost = backed_up_in_mid_play().await;
    lost.casino.stop().await;
    let (shelf, whole) = (TempDir::new().unwrap(), fs::read(&lost.file).unwrap());
    fails_with(restore(lost.casino.folder(), &lost.file), "is not empty");
    fs::write(shelf.path().join("notes.txt"), "mine").unwrap();
    fails_with(restore(shelf.path(), &lost.file), "is not empty: it holds notes.txt");
    assert_eq!(names_in(shelf.path()), ["notes.txt"]);

    let (folder, file) = (shelf.path().join("restored"), shelf.path().join("bad.db"));
    fails_with(restore(&folder, &file), "cannot read");
    let mut scarred = whole.clone();
    scarred[8192..24_576].fill(0xAA);
    for (bytes, words) in [
        (Vec::new(), "neither a backup nor a database"),
        (b"some text ".repeat(1000), "damaged"),
        (whole[..whole.len() / 2].to_vec(), "damaged"),
        (scarred, "damaged"),
    ] {
        fs::write(&file, bytes).unwrap();
        fails_with(restore(&folder, &file), words);
        assert_eq!(names_in(&folder), ["croupier.lock"]);
    }
    restore(&folder, &lost.file).unwrap();
    assert_eq!(fs::read(&lost.file).unwrap(), whole);
}

#[tokio::test]
async fn a_backup_copied_into_place_by_hand_is_not_served() {
    let (lost, folder) = (backed_up_in_mid_play().await, TempDir::new().unwrap());
    fs::copy(&lost.file, database_path(folder.path())).unwrap();
    fails_with(serve(folder.path()), "put it in place with `croupier restore");
}

/// The kills come later and later, until a restore outruns one.
#[tokio::test]
async fn a_killed_restore_leaves_nothing_to_serve_and_can_be_run_again() {
    let (lost, mut casino) = (backed_up_in_mid_play().await, Casino::stopped(""));
    let (workshop, mut delay) = (casino.folder().join("restoring"), Duration::ZERO);
    while workshop.exists() || !database_path(casino.folder()).exists() {
        let mut child =
            on_file("restore", casino.folder(), &lost.file).stdout(Stdio::null()).spawn().unwrap();
        while !workshop.exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(delay);
        child.kill().unwrap();
        assert_ne!(child.wait().unwrap().code(), Some(1), "the restore gave up");
        if workshop.exists() {
            fails_with(serve(casino.folder()), "was interrupted; run `croupier restore` again");
        }
        delay = delay * 5 / 4 + Duration::from_millis(1);
    }
    casino.resume().await;
    assert_eq!(casino.balance(&lost.player).await, "100.00");

    // The last step is too short to hit: everything is in place, and only the mark is left.
    casino.stop().await;
    let folder = TempDir::new().unwrap();
    restore(folder.path(), &lost.file).unwrap();
    fs::create_dir(folder.path().join("restoring")).unwrap();
    assert!(DataDir::lock(folder.path()).is_err());
    restore(folder.path(), &lost.file).unwrap();
}
