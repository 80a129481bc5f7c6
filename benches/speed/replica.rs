//! The drill for a lost disk: Mines at full load beside Litestream, which must be on the path. Then both are
//! killed, the folder is deleted, and the replica must restore and pass its audit.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clap::ValueEnum;

use crate::Options;
use crate::figures::{Figures, WARM_UP};
use crate::mines::{Load, PLAYERS};
use crate::player::Player;
use crate::servers::{BINARY, Server, scratch};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Replication {
    /// deploy/litestream.yml
    Shipped,
    /// Litestream's own defaults
    Defaults,
    /// A checkpoint ten times a second, which insists from 2,000 pages on
    Eager,
}

impl Replication {
    fn configuration(self) -> String {
        let shipped = include_str!("../../deploy/litestream.yml");
        match self {
            Replication::Shipped => shipped.to_owned(),
            Replication::Defaults => shipped.replace("500ms", "1s"),
            Replication::Eager => shipped.replace(
                "monitor-interval: 500ms",
                "monitor-interval: 100ms\n    min-checkpoint-page-count: 10\n    truncate-page-n: 2000",
            ),
        }
    }
}

pub async fn run(options: &Options) {
    let mut figures = Figures::default();
    while figures.next_pass(options) {
        // Each pass ends at another point between two checkpoints.
        let span = options.span() + Duration::from_millis(rand::random_range(0..2000));
        let (folder, players) = (scratch(), options.size(PLAYERS));
        let server = Server::croupier(folder.path(), &[]).await;
        let (load, rate) = play(&server, players, span).await;
        figures.add("alone", [("rounds/s", rate)]);
        load.abort();
        drop(server);
        for replication in &options.replication {
            figures.add(&format!("{replication:?}"), drill(*replication, players, span).await);
        }
    }
    figures.print();
    for replication in &options.replication {
        figures.print_ratio(&format!("{replication:?}"), "alone", "rounds/s");
    }
    println!("{} drills of each, and no bad replica", figures.passes_begun() - 1);
}

async fn play(server: &Server, players: usize, span: Duration) -> (Load, f64) {
    let load = Load::start(Player::connect_all(server, &server.players(1..=players, "USD").await).await);
    tokio::time::sleep(WARM_UP).await;
    let (began, before) = (Instant::now(), load.rounds());
    tokio::time::sleep(span).await;
    let rate = (load.rounds() - before) as f64 / began.elapsed().as_secs_f64();
    (load, rate)
}

async fn drill(replication: Replication, players: usize, span: Duration) -> [(&'static str, f64); 3] {
    let scratch = scratch();
    let [data, replica, configuration, file] =
        ["data", "replica", "litestream.yml", "replica.db"].map(|name| scratch.path().join(name));
    let text = replication.configuration().replace("/var/lib/croupier", data.to_str().unwrap());
    fs::write(&configuration, text.replace("/mnt/replica/croupier", replica.to_str().unwrap())).unwrap();
    let litestream = |verb| {
        let mut command = Command::new("litestream");
        command.args([verb, "-config"]).arg(&configuration);
        command
    };

    let server = Server::croupier(&data, &[]).await;
    let mut replicator =
        litestream("replicate").stdout(Stdio::null()).spawn().expect("Litestream is on the path");
    let (load, rate) = play(&server, players, span).await;
    let killed_at = jiff::Timestamp::now();
    replicator.kill().unwrap();
    load.abort();
    drop(server);
    replicator.wait().unwrap();
    let log_mib = data.join("croupier.db-wal").metadata().unwrap().len() as f64 / f64::from(1 << 20);
    fs::remove_dir_all(&data).unwrap();

    succeed(litestream("restore").arg("-o").arg(&file).arg(data.join("croupier.db")));
    let report = succeed(croupier("restore", &data).arg(&file));
    succeed(&mut croupier("audit", &data));
    let line = report.lines().find(|line| line.contains("Last activity")).unwrap();
    let last: jiff::Timestamp = line.rsplit(' ').next().unwrap().parse().unwrap();
    [("rounds/s", rate), ("seconds lost", killed_at.duration_since(last).as_secs_f64()), ("log MiB", log_mib)]
}

fn croupier(verb: &str, data: &Path) -> Command {
    let mut command = Command::new(BINARY);
    command.args([verb, "--data-dir"]).arg(data);
    command
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "a bad replica: {report}");
    report
}
