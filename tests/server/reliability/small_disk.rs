//! A real file system that fills up: a tmpfs which only the server's own mount namespace has.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::support::mines::{MinesClient, play, step};
use crate::support::{Casino, Process, outcome};

const PAGE: u64 = 4096;

/// The binary, run in `folder` on a disk of `mib`. `None` if this user may not make a mount namespace.
fn on_a_small_disk(folder: &Path, mib: u32, preparation: &str) -> Option<Command> {
    let command = |program| {
        let mut command = Command::new("unshare");
        let script =
            &format!(r#"mount -t tmpfs -o size={mib}m none "$0" && cd "$0" && {preparation} && exec "$@""#);
        command.args(["--map-root-user", "--mount", "sh", "-c", script]).arg(folder).arg(program);
        command
    };
    if !command("true").status().is_ok_and(|status| status.success()) {
        // Past the harness, which would swallow it.
        _ = writeln!(
            std::io::stderr(),
            "SKIPPED a small-disk test: this user may not make a mount namespace"
        );
        return None;
    }
    Some(command(env!("CARGO_BIN_EXE_croupier")))
}

#[tokio::test]
async fn the_last_pages_of_a_disk_do_not_tell_a_safe_cell_from_a_mine() {
    let folder = tempfile::TempDir::new().unwrap();
    let Some(mut croupier) = on_a_small_disk(folder.path(), 8, "true") else { return };
    let server = Process::run(croupier.env("CROUPIER_BACKUP__EVERY_MINUTES", "0"), folder.path());
    let player = server.guest().await;
    let mut client = MinesClient::connect(&server, &player.token).await;
    assert_eq!(client.call(play(1, 1)).await["status"], "in-game");

    let path = format!("/proc/{}/root{}/filler", server.child.id(), folder.path().display());
    let mut filler = File::create(&path).unwrap();
    while filler.write_all(&[1; PAGE as usize]).is_ok() {}
    let full = filler.metadata().unwrap().len();
    for free_pages in 0..25 {
        filler.set_len(full - u64::from(free_pages) * PAGE).unwrap();
        client.refused(step(free_pages + 1), "nothing was changed").await;
    }
    assert_eq!(server.get("/healthz", "").await.status, 503);
    server.logged("the disk is full").await;
    let mut second_tab = MinesClient::connect(&server, &player.token).await;
    assert_eq!(second_tab.action("get-game-state").await["status"], "in-game", "reading needs no room");

    drop(filler);
    fs::remove_file(path).unwrap();
    assert_eq!(server.get("/healthz", "").await.status, 200);
    assert_eq!(client.call(step(1)).await["openedCells"][0], 1);
}

#[tokio::test]
async fn a_backup_makes_room_by_deleting_older_ones_and_otherwise_leaves_the_reserve_alone() {
    for (latest_kib, outcome, oldest_stays) in [(500, "backed up", false), (6600, "must stay free", true)] {
        let folder = tempfile::TempDir::new().unwrap();
        let old_backups = format!(
            "mkdir backups && head -c {}k /dev/zero >backups/croupier-20200101T000000Z.db \
             && head -c {latest_kib}k /dev/zero >backups/croupier-20200102T000000Z.db",
            6700 - latest_kib
        );
        let Some(mut croupier) = on_a_small_disk(folder.path(), 8, &old_backups) else { return };
        let server = Process::run(&mut croupier, folder.path());
        server.logged(outcome).await;
        let shelf = format!("/proc/{}/root{}/backups", server.child.id(), folder.path().display());
        assert!(Path::new(&shelf).join("croupier-20200102T000000Z.db").exists());
        assert_eq!(Path::new(&shelf).join("croupier-20200101T000000Z.db").exists(), oldest_stays);
        assert_eq!(fs::read_dir(shelf).unwrap().count(), 2);
        server.guest().await;
    }
}

#[tokio::test]
async fn a_backup_gives_up_only_when_it_takes_the_room_that_play_needs() {
    let mut casino = Casino::start().await;
    casino.stop().await;
    casino.sql(
        "CREATE TABLE padding AS WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 500000)
         SELECT zeroblob(40) FROM n",
    );
    let [disk, elsewhere] = [(); 2].map(|()| tempfile::TempDir::new().unwrap());
    let back_up = |free_mib: u32, to: &Path| {
        let preparation = format!(
            "cp {}/croupier.db* . && ! cat /dev/zero >filler 2>/dev/null && truncate --size=-{free_mib}M filler",
            casino.folder().display()
        );
        let mut croupier = on_a_small_disk(disk.path(), 200, &preparation)?;
        Some(outcome(croupier.args(["backup", "--data-dir", "."]).arg(to.join("copy.db"))))
    };
    let Some(beside) = back_up(28, disk.path()) else { return };
    assert!(beside.as_ref().is_err_and(|report| report.contains("fell below 10 MiB free")), "{beside:?}");
    assert!(back_up(1, elsewhere.path()).unwrap().unwrap().contains("backed up"));

    casino.sql(
        "CREATE TABLE applied AS SELECT * FROM __diesel_schema_migrations;
         DELETE FROM __diesel_schema_migrations WHERE version = '0020'",
    );
    assert!(back_up(28, disk.path()).unwrap().unwrap().contains("from an older Croupier"));
    casino.sql("INSERT OR IGNORE INTO __diesel_schema_migrations SELECT * FROM applied");
}
