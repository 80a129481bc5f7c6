//! Nothing that was taken away comes back: not with a backup, and not a key that was replaced.

use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::support::{Process, croupier};

/// What the command printed, as `Ok` if it succeeded.
fn run(words: &[&str], folder: &Path) -> Result<String, String> {
    let output = croupier().args(words).arg("--data-dir").arg(folder).output().unwrap();
    let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(report) } else { Err(report) }
}

#[tokio::test]
async fn a_restore_ends_sessions_and_links_and_suspends_keys() {
    let (mut casino, shelf) = (Casino::start().await, TempDir::new().unwrap());
    let player = ann(&casino, "register").await;
    let (launch, reset) = (launch_link(&casino, "p").await, reset_link(&casino, &player, OPERATOR_KEY).await);
    let (id, key) = new_key(&casino, "site", &["cashier"]).await;
    let (_, unconfirmed) = new_key(&casino, "leaked", &["cashier"]).await;
    let file = shelf.path().join("backup.db").to_str().unwrap().to_owned();
    run(&["backup", &file], casino.folder()).unwrap();

    casino = Casino::stopped("");
    run(&["restore", &file], casino.folder()).unwrap();
    casino.resume().await;
    profile(&casino, &player).await.refused(401, "Unauthorized");
    assert_eq!(casino.number("SELECT count(*) FROM player_sessions"), 0);
    casino.post("/api/auth", "", launch).await.refused(401, "ended");
    use_reset_link(&casino, &reset, PASSWORD).await.refused(400, "expired");
    casino.get("/api/operator/players/p", &key).await.refused(401, "suspended");
    assert_eq!(casino.get("/api/admin/keys", OPERATOR_KEY).await.data()[0]["suspended"], true);
    let controls = casino.get("/api/admin/controls", OPERATOR_KEY).await.data();
    assert_eq!(controls["restore"]["suspendedKeys"], 2);

    let confirm = format!("/api/admin/keys/{id}/confirm");
    casino.post(&confirm, &key, "").await.refused(401, "suspended");
    casino.post(&confirm, &casino.staff("ada", "admin").await, "").await.data();
    for _ in 0..2 {
        casino.get("/api/operator/players/p", &key).await.data();
        casino.get("/api/operator/players/p", &unconfirmed).await.refused(401, "suspended");
        casino.restart().await;
    }
}

#[tokio::test]
async fn the_generated_key_is_rotated_beside_a_running_server() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    assert!(run(&["key", "rotate"], folder).unwrap_err().contains("--data-dir"));
    assert_eq!(folder.read_dir().unwrap().count(), 0);

    let key = || std::fs::read_to_string(folder.join("operator.key")).unwrap().trim().to_owned();
    let server = Process::run(&mut croupier(), folder);
    // Either of the two keys may be the first to arrive.
    for new_comes_first in [true, false] {
        let old = key();
        server.get("/api/admin/keys", &old).await.data();
        let printed = run(&["key", "rotate", "--reason", "It leaked"], folder).unwrap();
        assert!(!printed.contains(&key()));
        if new_comes_first {
            server.get("/api/admin/keys", &key()).await.data();
        }
        server.get("/api/admin/keys", &old).await.refused(401, "Unauthorized");
    }
    let logged = &server.get("/api/admin/changes?action=key.rotate", &key()).await.data()[1];
    assert_eq!([&logged["who"], &logged["reason"]], ["command line", "It leaked"]);
}
