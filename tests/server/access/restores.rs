//! Nothing that was taken away after a backup comes back with it.

use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::support::croupier;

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

    let confirm = format!("/api/admin/keys/{id}/confirm");
    casino.post(&confirm, &key, "").await.refused(401, "suspended");
    casino.post(&confirm, &casino.staff("ada", "admin").await, "").await.data();
    for _ in 0..2 {
        casino.get("/api/operator/players/p", &key).await.data();
        casino.get("/api/operator/players/p", &unconfirmed).await.refused(401, "suspended");
        casino.restart().await;
    }
}
