//! The built binary, as an operator meets it.

use std::fs;

use tempfile::TempDir;

use crate::support::{Process, audit, croupier};

fn failure(arguments: &[&str]) -> String {
    let output = croupier().args(arguments).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn a_first_start_needs_nothing_and_says_where_everything_is() {
    let folder = TempDir::new().unwrap();
    let server = Process::run(&mut croupier(), folder.path());
    let key_file = folder.path().join("operator.key");
    let key = fs::read_to_string(&key_file).unwrap().trim().to_owned();
    assert!(server.banner.contains(key_file.to_str().unwrap()), "{}", server.banner);
    assert!(server.get("/", "").await.text.contains("<html"));
    server.get("/healthz", "").await.data();
    server.get("/api/nothing", "").await.refused(404, "nothing");
    let guest = server.guest().await;
    assert!(!server.banner.contains(&key) && !server.log().contains(&key));
    #[cfg(unix)]
    for name in ["operator.key", "token.key", "croupier.db", "croupier.db-wal"] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o077, 0, "{name}");
    }

    let second =
        failure(&["serve", "--listen", "127.0.0.1:0", "--data-dir", folder.path().to_str().unwrap()]);
    assert!(second.contains("already using"), "{second}");
    let elsewhere = folder.path().join("elsewhere");
    let taken =
        failure(&["--listen", &server.address.to_string(), "--data-dir", elsewhere.to_str().unwrap()]);
    assert!(taken.contains("cannot listen on"), "{taken}");
    assert!(audit(folder.path()).unwrap().contains("audit passed"));

    drop(server);
    let server = Process::run(croupier().arg("serve"), folder.path());
    server.get("/api/user/profile", &guest.token).await.data();
    server.get(&format!("/api/operator/players/{}", guest.player_id), &key).await.data();
}

#[test]
fn an_audit_of_nothing_is_no_pass() {
    let folder = TempDir::new().unwrap();
    assert!(audit(folder.path()).unwrap_err().contains("there is no database"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn verify_mines_prints_the_cells_in_draw_order() {
    let arguments = |mines| {
        [
            "verify",
            "mines",
            "--server-seed",
            "server seed",
            "--client-seed",
            "client seed",
            "--nonce",
            "1",
            "--mines",
            mines,
        ]
    };
    assert_eq!(croupier().args(arguments("3")).output().unwrap().stdout, b"19 16 6\n");
    assert!(failure(&arguments("25")).contains("from 1 to 24"));
}
