use std::fs;
use std::time::Duration;

use tempfile::TempDir;

use super::*;
use crate::support::mines::{MinesClient, play, step};
use crate::support::{Api, Casino, OPERATOR_KEY, Process, eventually};

const HOUR: Duration = Duration::from_secs(3600);

#[tokio::test]
async fn a_backup_of_a_busy_server_is_private_and_brings_back_its_operator_id_but_no_key() {
    let [live, shelf, restored] = [(); 3].map(|()| TempDir::new().unwrap());
    let server = Process::run(croupier().env("CROUPIER_LIMITS__RATE_LIMITING", "false"), live.path());
    let first = server.guest().await;
    let file = shelf.path().join("it's a backup?.db");
    let mut backup =
        on_file("backup", live.path(), &file).stdout(std::process::Stdio::null()).spawn().unwrap();
    while backup.try_wait().unwrap().is_none() {
        server.guest().await;
    }
    assert!(backup.wait().unwrap().success());
    assert_eq!(names_in(shelf.path()), ["it's a backup?.db"]);

    restore(restored.path(), &file).unwrap();
    let secrets = ["operator.id", "operator.key", "token.key"];
    let read = |folder: &TempDir| secrets.map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(read(&restored)[0], read(&live)[0]);
    assert!(read(&restored)[1..].iter().all(|key| !read(&live).contains(key)));
    #[cfg(unix)]
    for path in names_in(restored.path()).iter().map(|name| restored.path().join(name)).chain([file]) {
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777,
            0o600,
            "{path:?}"
        );
    }
    let second: &Api = &Process::run(&mut croupier(), restored.path());
    let player =
        second.get(&format!("/api/operator/players/{}", first.player_id), read(&restored)[1].trim()).await;
    assert_eq!(player.data()["balances"]["DEMO"], "10000.00");
}

#[tokio::test]
async fn a_backup_replaces_nothing_and_does_not_call_a_bad_copy_good() {
    let (mut casino, shelf) = (Casino::start().await, TempDir::new().unwrap());
    casino.guest().await;
    let file = shelf.path().join("backup.db");
    fails_with(back_up(casino.folder(), &casino.folder().join("croupier.db")), "already exists");
    fails_with(back_up(casino.folder(), shelf.path()), "already exists");
    fails_with(back_up(casino.folder(), &shelf.path().join("missing/backup.db")), "cannot write to");
    fails_with(back_up(&shelf.path().join("missing"), &file), "there is no database");
    assert_eq!(names_in(shelf.path()), [""; 0]);

    casino.tamper("UPDATE accounts SET balance = balance + 1 WHERE kind = 'player'");
    fails_with(back_up(casino.folder(), &file), "was written, but the database in it fails its audit");
    let folder = shelf.path().join("restored");
    fails_with(restore(&folder, &file), "DIFFERS");
    assert_eq!(names_in(&folder), ["croupier.lock"]);
    outcome(on_file("restore", &folder, &file).arg("--accept-differences")).unwrap();
}

async fn shelf_holds(folder: &Path, names: &[&str]) {
    eventually(&format!("the backups are {names:?}"), async || (names_in(folder) == names).then_some(()))
        .await;
}

#[tokio::test]
async fn scheduled_backups_keep_their_pace_across_a_restart_and_only_the_newest_stay() {
    let mut casino = Casino::stopped("[backup]\nevery_minutes = 60\nkeep = 2");
    let shelf = casino.folder().join("backups");
    fs::create_dir(&shelf).unwrap();
    for name in ["mine.db", "croupier-draft-of-a-crash.partial"] {
        fs::write(shelf.join(name), "").unwrap();
    }
    casino.resume().await;
    let hourly = [0, 1, 2].map(|hour| format!("croupier-20251018T0{hour}0000Z.db"));
    shelf_holds(&shelf, &[&hourly[0], "mine.db"]).await;

    casino.clock.advance(HOUR / 2);
    casino.restart().await;
    let player = casino.funded("USD", "7").await;
    casino.clock.advance(HOUR / 2);
    shelf_holds(&shelf, &[&hourly[0], &hourly[1], "mine.db"]).await;
    casino.clock.advance(HOUR);
    shelf_holds(&shelf, &[&hourly[1], &hourly[2], "mine.db"]).await;

    let mut restored = Casino::stopped("");
    restore(restored.folder(), &shelf.join(&hourly[2])).unwrap();
    restored.resume().await;
    assert_eq!(restored.balance(&player).await, "7.00");

    casino.tamper("UPDATE accounts SET balance = 1 WHERE kind = 'player'");
    casino.clock.advance(HOUR);
    shelf_holds(&shelf, &[&hourly[1], &hourly[2], "croupier-failed-audit.db", "mine.db"]).await;
    eventually("the failure shows", async || {
        (metric(&casino, "backup_failing").await == Some(1.0)).then_some(())
    })
    .await;
    assert_eq!(metric(&casino, "backup_age_seconds").await, Some(3600.0));
    let controls = casino.get("/api/admin/controls", OPERATOR_KEY).await.data();
    assert!(controls["warnings"][0].as_str().unwrap().contains("backup failed: its audit"), "{controls}");
    assert_eq!(controls["backup"]["latestAt"], "2025-10-18T02:00:00.000Z");
}

async fn metric(api: &Api, name: &str) -> Option<f64> {
    let (text, start) = (api.get("/metrics", OPERATOR_KEY).await.text, format!("croupier_{name} "));
    text.lines().find_map(|line| line.strip_prefix(&start)?.parse().ok())
}

async fn backed_up_just_now(api: &Api) {
    eventually("a backup", async || (metric(api, "backup_age_seconds").await == Some(0.0)).then_some(()))
        .await;
}

#[tokio::test]
async fn backups_are_on_by_default_and_zero_turns_them_off() {
    let casino = Casino::with("[backup]").await;
    backed_up_just_now(&casino).await;
    assert!(metric(&casino, "backup_interval_seconds").await >= Some(3600.0));
    // Nor does a clock that was a year ahead stop them.
    casino.clock.advance(HOUR * 24 * 365);
    backed_up_just_now(&casino).await;
    casino.clock.set(crate::support::at("2025-10-18T00:30:00Z"));
    let names = ["20251018T000000Z", "20251018T003000Z", "20261018T000000Z"]
        .map(|time| format!("croupier-{time}.db"));
    shelf_holds(&casino.folder().join("backups"), &names.each_ref().map(String::as_str)).await;

    let off = Casino::with("[backup]\nevery_minutes = 0").await;
    assert_eq!(metric(&off, "backup_interval_seconds").await, Some(0.0));
    assert!(!off.folder().join("backups").exists());
}

#[tokio::test]
async fn a_scheduled_backup_replays_only_what_is_new_or_was_open() {
    let mut casino = Casino::with("[backup]").await;
    let player = casino.funded("USD", "100").await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let board = mines.begin(&casino, "1", 0).await;
    mines.call(step(board.mines[0])).await;
    let board = mines.begin(&casino, "1", 0).await;
    backed_up_just_now(&casino).await;
    casino.clock.advance(HOUR);
    backed_up_just_now(&casino).await;

    let misdeal = |stake| format!("UPDATE mines_rounds SET opened = x'00' WHERE stake_id = {stake}");
    casino.tamper(&misdeal(1));
    mines.call(step(board.mines[0])).await;
    mines.call(play(1, 3)).await;
    casino.restart().await;
    casino.clock.advance(HOUR);
    backed_up_just_now(&casino).await;

    casino.tamper(&misdeal(3));
    casino.clock.advance(HOUR);
    eventually("it fails", async || (metric(&casino, "backup_failing").await == Some(1.0)).then_some(()))
        .await;
}

#[tokio::test]
async fn slow_backups_space_themselves_out() {
    let mut casino = Casino::with("[backup]").await;
    backed_up_just_now(&casino).await;
    casino.stop().await;
    let path = casino.folder().join("last-backup.json");
    let mut last: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    last["took"] = serde_json::json!({"secs": 600, "nanos": 0});
    fs::write(path, last.to_string()).unwrap();
    casino.resume().await;
    assert_eq!(metric(&casino, "backup_interval_seconds").await, Some(20.0 * 600.0));
}

#[test]
fn a_backup_folder_that_cannot_be_used_stops_the_start() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("backups"), "a file").unwrap();
    let mut command = croupier();
    command.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(folder.path());
    fails_with(outcome(command.env("CROUPIER_BACKUP__EVERY_MINUTES", "5")), "cannot use the backup folder");
}
