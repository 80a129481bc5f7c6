use std::fs;

use croupier::data_dir::database_path;
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel_migrations::{EmbeddedMigrations, MigrationHarness};
use tempfile::TempDir;

use super::*;
use crate::support::{Casino, OPERATOR_KEY, audit};

const MIGRATIONS: EmbeddedMigrations = diesel_migrations::embed_migrations!();

/// A database with one player, from the version that had only the first migration.
fn from_the_first_version() -> Casino {
    let casino = Casino::stopped("");
    casino.database().run_next_migration(MIGRATIONS).unwrap();
    casino.sql("INSERT INTO players (external_id, uuid, nickname, created_at) VALUES ('ann', 'a', 'Ann', 0)");
    fs::write(casino.folder().join("token.key"), "every start has left one of these").unwrap();
    casino
}

fn open(file: &Path) -> SqliteConnection {
    SqliteConnection::establish(file.to_str().unwrap()).unwrap()
}

#[tokio::test]
async fn a_database_is_backed_up_before_it_is_migrated() {
    let mut casino = from_the_first_version();
    fails_with(audit(casino.folder()), "from an older Croupier");
    let by_hand = back_up(casino.folder(), &casino.folder().join("by-hand.db")).unwrap();
    assert!(by_hand.contains("not audited"), "{by_hand}");
    casino.resume().await;
    casino.restart().await;
    let shelf = casino.folder().join("backups");
    assert_eq!(names_in(&shelf), ["before-migration-0002.db"]);
    let file = shelf.join("before-migration-0002.db");
    assert_eq!(open(&file).applied_migrations().unwrap().len(), 1);

    let mut restored = Casino::stopped("");
    restore(restored.folder(), &file).unwrap();
    restored.resume().await;
    for casino in [casino, restored] {
        assert_eq!(casino.get("/api/operator/players/ann", OPERATOR_KEY).await.data()["nickname"], "Ann");
    }
}

#[tokio::test]
async fn without_that_backup_nothing_is_migrated() {
    let mut casino = from_the_first_version();
    let in_the_way = casino.folder().join("backups");
    fs::write(&in_the_way, "a file").unwrap();
    fails_with(serve(casino.folder()), "left as it is because it could not be backed up");
    assert_eq!(casino.database().applied_migrations().unwrap().len(), 1);
    fs::remove_file(in_the_way).unwrap();
    casino.resume().await;
}

#[tokio::test]
async fn every_command_refuses_a_newer_database_in_words_and_leaves_it_alone() {
    let (casino, shelf) = (Casino::start().await, TempDir::new().unwrap());
    assert!(!casino.folder().join("backups").exists(), "a new database has nothing to back up");
    let (file, folder) = (shelf.path().join("backup.db"), shelf.path().join("newer"));
    back_up(casino.folder(), &file).unwrap();
    restore(&folder, &file).unwrap();
    for database in [&file, &database_path(&folder)] {
        open(database)
            .batch_execute("INSERT INTO __diesel_schema_migrations (version) VALUES ('9999')")
            .unwrap();
    }
    let before = fs::read(database_path(&folder)).unwrap();
    for refusal in [
        serve(&folder),
        audit(&folder),
        back_up(&folder, &shelf.path().join("other.db")),
        restore(&shelf.path().join("other"), &file),
        outcome(croupier().args(["staff", "add", "ann", "--role", "admin", "--data-dir"]).arg(&folder)),
    ] {
        fails_with(refusal, "written by a newer Croupier, or one with more games (it has migration 9999)");
    }
    assert!(fs::read(database_path(&folder)).unwrap() == before);
}
