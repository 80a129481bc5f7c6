//! A database that goes missing, or is not the one that its folder knows.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::support::{Api, OPERATOR_KEY, Process};

const FILES: [&str; 3] = ["croupier.db", "croupier.db-wal", "croupier.db-shm"];

/// Whether it was acknowledged.
async fn deposit(api: &Api, id: &str, amount: &str) -> bool {
    let body = json!({"id": id, "playerId": "ann", "currency": "USD", "type": "deposit", "amount": amount});
    let request = api.request(reqwest::Method::POST, "/api/operator/transfers", OPERATOR_KEY).json(&body);
    request.send().await.is_ok_and(|reply| reply.status() == 200)
}

async fn balance_in(folder: &Path) -> String {
    let server = Process::start(folder, &[]);
    let player = server.get("/api/operator/players/ann", OPERATOR_KEY).await.data();
    player["balances"]["USD"].as_str().unwrap().to_owned()
}

/// The folder of a server that took 100.00 and was killed.
async fn used_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    assert!(deposit(&Process::start(folder.path(), &[]), "d1", "100").await);
    folder
}

fn remove(folder: &Path, names: &[&str]) {
    names.iter().for_each(|name| _ = fs::remove_file(folder.join(name)));
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_whose_files_are_taken_away_saves_what_it_acknowledged_and_exits() {
    let replace = |folder: &Path| {
        fs::copy(folder.join(FILES[0]), folder.join("copy")).unwrap();
        fs::rename(folder.join("copy"), folder.join(FILES[0])).unwrap();
    };
    type Mishap = fn(&Path);
    let mishaps: [(Mishap, bool); 5] = [
        (|folder| remove(folder, &FILES), true),
        (|folder| remove(folder, &FILES[..1]), false),
        (|folder| remove(folder, &FILES[1..2]), true),
        (replace, true),
        (|folder| fs::rename(folder, folder.with_file_name("moved")).unwrap(), true),
    ];
    for (row, (mishap, deposits_again)) in mishaps.into_iter().enumerate() {
        let parent = TempDir::new().unwrap();
        let folder = parent.path().join("data");
        fs::create_dir(&folder).unwrap();
        let mut server = Process::start(&folder, &[]);
        let log = fs::File::open(folder.join("server.log")).unwrap();
        assert!(deposit(&server, "d1", "100").await);
        mishap(&folder);
        assert!(!deposits_again || !deposit(&server, "d2", "50").await, "row {row}");
        assert_eq!(exit_code(&mut server).await, Some(74), "row {row}");
        let log = std::io::read_to_string(log).unwrap();
        assert!(log.contains("under the running server") && log.contains("croupier restore"), "{log}");

        let rescued = folder.join("backups").join(&names_in(&folder.join("backups"))[0]);
        // The copy in the fourth row is the same database, and its log is whole.
        let restored = if row == 3 { parent.path().join("other") } else { folder.clone() };
        if restored == folder {
            fails_with(serve(&folder), "croupier restore");
        }
        restore(&restored, &rescued).unwrap();
        assert_eq!(balance_in(&restored).await, "100.00", "row {row}");
    }
}

#[tokio::test]
async fn a_folder_that_has_lost_its_database_opens_no_new_casino() {
    let folder = used_folder().await;
    let (folder, file) = (folder.path(), folder.path().join("by-hand.db"));
    back_up(folder, &file).unwrap();
    remove(folder, &FILES);
    fails_with(serve(folder), "missing or empty");
    assert!(!folder.join(FILES[0]).exists());
    fs::write(folder.join(FILES[0]), "").unwrap();
    fails_with(serve(folder), "croupier restore");
    fails_with(outcome(add_staff().arg("--data-dir").arg(folder)), "croupier restore");
    // As the release before stamps left it.
    remove(folder, &["database.stamp"]);
    fails_with(serve(folder), "missing or empty");
    fs::write(folder.join(FILES[0]), "some text ".repeat(1000)).unwrap();
    fails_with(serve(folder), "croupier restore");

    restore(folder, &file).unwrap();
    assert!(deposit(&Process::start(folder, &[]), "d1", "100").await);
    assert_eq!(balance_in(folder).await, "100.00");
}

#[tokio::test]
async fn a_whole_folder_can_move_but_its_database_alone_needs_a_restore() {
    let (old, [whole, bare, other]) = (used_folder().await, [(); 3].map(|()| TempDir::new().unwrap()));
    copy_files(old.path(), whole.path(), &names_in(old.path()));
    assert_eq!(balance_in(whole.path()).await, "100.00");

    drop(Process::start(other.path(), &[]));
    for folder in [bare.path(), other.path()] {
        copy_files(old.path(), folder, &FILES);
        // The first refusal must leave nothing that lets the second through.
        fails_with(serve(folder), "not one of its own");
        fails_with(serve(folder), "croupier restore");
        let report = restore(folder, &folder.join(FILES[0])).unwrap();
        assert!(report.contains("The database that was there is now in"), "{report}");
        assert_eq!(
            fs::read_to_string(folder.join("operator.id")).unwrap().trim(),
            crate::support::OPERATOR_ID
        );
        assert_eq!(balance_in(folder).await, "100.00");
    }
}

#[tokio::test]
async fn an_older_copy_of_a_folders_own_database_is_not_served() {
    let (folder, shelf) = (used_folder().await, TempDir::new().unwrap());
    let (folder, shelf) = (folder.path(), shelf.path());
    crate::support::audit(folder).unwrap();
    copy_files(folder, shelf, &FILES[..1]);
    for id in ["d2", "d3"] {
        assert!(deposit(&Process::start(folder, &[]), id, "50").await);
    }
    // Under the newer log of the killed server, and then without it.
    copy_files(shelf, folder, &FILES[..1]);
    fails_with(serve(folder), "an older copy");
    remove(folder, &FILES[1..]);
    fails_with(serve(folder), "an older copy");
}

#[tokio::test]
async fn a_copy_that_was_put_under_a_killed_servers_log_is_restored_without_that_log() {
    for is_backup in [true, false] {
        let (folder, shelf) = (used_folder().await, TempDir::new().unwrap());
        let (folder, shelf) = (folder.path(), shelf.path());
        if is_backup {
            back_up(folder, &shelf.join(FILES[0])).unwrap();
        } else {
            // A start moves the log into the database.
            drop(Process::start(folder, &[]));
            copy_files(folder, shelf, &FILES[..1]);
        }
        for id in ["d2", "d3"] {
            assert!(deposit(&Process::start(folder, &[]), id, "50").await);
        }
        copy_files(shelf, folder, &FILES[..1]);
        restore(folder, &folder.join(FILES[0])).unwrap();
        assert_eq!(balance_in(folder).await, "100.00");
    }
}

#[tokio::test]
async fn a_database_that_lacks_only_its_last_commit_is_not_served() {
    let folder = used_folder().await;
    assert!(deposit(&Process::start(folder.path(), &[]), "d2", "50").await);
    remove(folder.path(), &FILES[1..]);
    fails_with(serve(folder.path()), "an older copy");
    fails_with(serve(folder.path()), "rescued-");
}

fn add_staff() -> Command {
    let mut command = croupier();
    command.args(["staff", "add", "lin", "--role", "admin"]);
    command
}

#[test]
fn only_a_server_or_an_explicit_folder_makes_a_database_and_says_so() {
    let (here, served) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    for arguments in [
        &["staff", "add", "lin", "--role", "admin"][..],
        &["staff", "reset", "lin"],
        &["audit"],
        &["backup", "file"],
    ] {
        fails_with(outcome(croupier().args(arguments).current_dir(here.path())), "--data-dir");
        assert_eq!(names_in(here.path()), [""; 0]);
    }
    let report = outcome(add_staff().args(["--data-dir", "new"]).current_dir(here.path())).unwrap();
    assert!(report.contains("Creating a new database in"), "{report}");
    assert!(!Process::start(&here.path().join("new"), &[]).banner.contains("Creating"));
    assert!(Process::start(served.path(), &[]).banner.contains("Creating a new database in"));
}
