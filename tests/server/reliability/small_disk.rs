//! A real file system that fills up: a tmpfs which only the server's own mount namespace has.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use crate::support::Process;
use crate::support::mines::{MinesClient, play, step};

const PAGE: u64 = 4096;

#[tokio::test]
async fn the_last_pages_of_a_disk_do_not_tell_a_safe_cell_from_a_mine() {
    let folder = tempfile::TempDir::new().unwrap();
    let on_a_small_disk = |program| {
        let mut command = Command::new("unshare");
        let script = r#"mount -t tmpfs -o size=8m none "$0" && exec "$@""#;
        command.args(["--map-root-user", "--mount", "sh", "-c", script]).arg(folder.path()).arg(program);
        command
    };
    if !on_a_small_disk("true").status().is_ok_and(|status| status.success()) {
        return eprintln!("skipped: this user may not make a mount namespace");
    }
    let server = Process::run(&mut on_a_small_disk(env!("CARGO_BIN_EXE_croupier")), folder.path());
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
    assert!(server.log().contains("the disk is full"), "{}", server.log());
    let mut second_tab = MinesClient::connect(&server, &player.token).await;
    assert_eq!(second_tab.action("get-game-state").await["status"], "in-game", "reading needs no room");

    drop(filler);
    fs::remove_file(path).unwrap();
    assert_eq!(server.get("/healthz", "").await.status, 200);
    assert_eq!(client.call(step(1)).await["openedCells"][0], 1);
}
