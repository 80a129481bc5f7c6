//! SQLite's write-ahead log: its size, and who checkpoints it.

use std::fs;
use std::process::Stdio;

use croupier::data_dir::database_path;
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::BigInt;
use futures_util::future::join_all;
use tempfile::TempDir;

use super::*;
use crate::support::mines::{MinesClient, play, step};
use crate::support::{Casino, OPERATOR_ID, Process, audit, eventually};

const MIB: u64 = 1 << 20;

fn log_bytes(folder: &Path) -> u64 {
    folder.join("croupier.db-wal").metadata().unwrap().len()
}

/// Has each new player write a megabyte.
fn make_players_heavy(casino: &Casino) {
    casino.sql(
        "CREATE TABLE ballast (id INTEGER PRIMARY KEY, bytes BLOB);
         CREATE TRIGGER ballast AFTER INSERT ON players BEGIN REPLACE INTO ballast VALUES (1, randomblob(1 << 20)); END",
    );
}

fn reader(casino: &Casino) -> SqliteConnection {
    let mut db = casino.database();
    db.batch_execute("BEGIN; SELECT count(*) FROM players").unwrap();
    db
}

#[tokio::test]
async fn the_space_that_a_long_reader_cost_is_given_back() {
    let casino = Casino::start().await;
    make_players_heavy(&casino);
    let reader = reader(&casino);
    while log_bytes(casino.folder()) < 80 * MIB {
        casino.guest().await;
    }
    drop(reader);
    eventually("the log shrinks", async || (log_bytes(casino.folder()) < MIB).then_some(())).await;
}

#[tokio::test]
async fn readers_that_follow_each_other_without_a_gap_do_not_keep_the_log_growing() {
    let casino = Casino::start().await;
    make_players_heavy(&casino);
    let (mut db, (stop, stopped)) = (casino.database(), std::sync::mpsc::channel::<()>());
    let reading = std::thread::spawn(move || {
        let piece = std::time::Duration::from_millis(20);
        while db.batch_execute("BEGIN; SELECT count(*) FROM players").is_ok()
            && stopped.recv_timeout(piece).is_err()
        {
            db.batch_execute("COMMIT").unwrap();
        }
    });
    for _ in 0..240 {
        casino.guest().await;
        assert!(log_bytes(casino.folder()) < 200 * MIB);
    }
    stop.send(()).unwrap();
    reading.join().unwrap();
}

/// Whether a checkpoint by another connection could copy the whole log, after which it would start over.
fn can_checkpoint(casino: &Casino) -> bool {
    #[derive(QueryableByName)]
    struct Outcome {
        #[diesel(sql_type = BigInt)]
        log: i64,
        #[diesel(sql_type = BigInt)]
        checkpointed: i64,
    }
    let outcome: Outcome =
        diesel::sql_query("PRAGMA wal_checkpoint(PASSIVE)").get_result(&mut casino.database()).unwrap();
    outcome.log >= 0 && outcome.log == outcome.checkpointed
}

const LITESTREAM_ATTACHES: &str = "CREATE TABLE _litestream_seq (id INTEGER PRIMARY KEY, seq INTEGER)";

#[tokio::test]
async fn no_commit_leaves_the_log_before_litestream_has_begun_to_copy_after_it() {
    let casino = Casino::start().await;
    casino.sql(LITESTREAM_ATTACHES);
    for count in 1..=3 {
        casino.guest().await;
        assert!(!can_checkpoint(&casino));
        casino.sql(&format!("REPLACE INTO _litestream_seq VALUES (1, {count})"));
        eventually("its next checkpoint goes through", async || can_checkpoint(&casino).then_some(())).await;
    }
}

#[tokio::test]
async fn the_log_stays_bounded_when_litestream_has_stopped() {
    let casino = Casino::start().await;
    casino.sql(LITESTREAM_ATTACHES);
    make_players_heavy(&casino);
    let mut longest = 0;
    while log_bytes(casino.folder()) >= longest {
        longest = log_bytes(casino.folder());
        assert!(longest < 2048 * MIB);
        casino.guest().await;
    }
    assert!(longest >= 60 * MIB, "the log is left to Litestream until it is long: {longest}");
}

/// `cargo bench --bench speed -- replica` is the same drill at full load.
#[tokio::test]
#[ignore = "it needs Litestream on the path; .ci/run installs that and runs it"]
async fn litestream_brings_back_a_lost_disk() {
    let scratch = TempDir::new().unwrap();
    let [data, configuration, file] =
        ["data", "litestream.yml", "replica.db"].map(|name| scratch.path().join(name));
    let shipped =
        include_str!("../../../deploy/litestream.yml").replace("/var/lib/croupier", data.to_str().unwrap());
    fs::write(&configuration, shipped.replace("/mnt/replica", scratch.path().to_str().unwrap())).unwrap();
    let litestream = |verb| {
        let mut command = Command::new("litestream");
        command.args([verb, "-config"]).arg(&configuration);
        command
    };
    fs::create_dir(&data).unwrap();
    let server = Process::start(&data, &[]);
    let early = server.funded("USD", "123.45").await;
    let mut replicator = litestream("replicate").stdout(Stdio::null()).spawn().unwrap();
    let playing = join_all((0..16).map(async |_| {
        let mut mines = MinesClient::connect(&server, &server.guest().await.token).await;
        loop {
            mines.call(play("0.01", 3)).await;
            mines.call(step(1)).await;
            mines.action("payout").await;
        }
    }));
    let checkpoints = diesel::select(diesel::dsl::sql::<BigInt>("seq FROM _litestream_seq"));
    let mut db = SqliteConnection::establish(database_path(&data).to_str().unwrap()).unwrap();
    let replicated = eventually("Litestream has checkpointed a few times", async || {
        checkpoints.clone().get_result::<i64>(&mut db).ok().filter(|&count| count >= 6)
    });
    tokio::select! {
        _ = playing => {}
        _ = replicated => {}
    }
    replicator.kill().unwrap();
    drop((server, db));
    replicator.wait().unwrap();
    fs::remove_dir_all(&data).unwrap();

    outcome(litestream("restore").arg("-o").arg(&file).arg(database_path(&data))).unwrap();
    restore(&data, &file).unwrap();
    assert!(audit(&data).unwrap().contains("Mines rounds"));
    assert_eq!(fs::read_to_string(data.join("operator.id")).unwrap().trim(), OPERATOR_ID);
    assert_eq!(Process::start(&data, &[]).balance(&early).await, "123.45");
}
