//! The benchmark: `cargo bench --bench speed -- [SCENARIO]...`. It drives the release binary over real sockets
//! on loopback, from one thread, and reads CPU time and memory from Linux's `/proc`.
#![allow(clippy::unwrap_used, reason = "a run that goes wrong has no figures worth printing")]

mod back_office;
mod callbacks;
mod chores;
mod color;
mod figures;
mod idle;
mod mailbox;
mod mines;
mod monopoly;
mod player;
mod replica;
mod servers;
mod stored;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Parser, ValueEnum};
use tokio::sync::OnceCell;

use chores::Chore;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Scenario {
    /// Mines with 256 players, beside Bun and the three modes of Node
    Mines,
    /// Mines with one player
    Alone,
    /// Mines with 10 million rounds and 100,000 players stored
    Stored,
    /// The same, while those rounds are backed up
    Backup,
    /// The same, while they are audited
    Audit,
    /// The same, while they are exported as CSV
    Export,
    /// The back office's routes on those rounds, and Mines beside them
    BackOffice,
    /// The memory of 50,000 idle Mines players
    Idle,
    /// The memory a minute after 3,000 Mines players have left
    Left,
    /// Colour bets over HTTP, and the settlement of 100,000 of them
    Color,
    /// 1,000 Monopoly rooms at a move a second
    Monopoly,
    /// What the mailbox's figures cost
    Mailbox,
    /// 256 players on an operator's wallet that takes 200 ms, and DEMO players beside them
    Callbacks,
    /// Mines beside Litestream, then a lost disk and a restore
    Replica,
}

#[derive(Parser)]
pub struct Options {
    /// All of them, if none is named
    scenarios: Vec<Scenario>,
    /// Each figure is the median of this many passes
    #[arg(long, default_value_t = 5)]
    passes: usize,
    /// How many passes may be made again because the machine's host took over 2% of their CPU time
    #[arg(long, default_value_t = 10)]
    repeats: usize,
    /// How long each pass measures, after a second of warming up
    #[arg(long, default_value_t = 3)]
    seconds: u64,
    /// Divides every size: 10 measures at a tenth
    #[arg(long, default_value_t = 1)]
    divide: usize,
    /// Leaves out the baselines
    #[arg(long)]
    no_baseline: bool,
    /// Only this baseline, in `mines` and `alone`
    #[arg(long, value_parser = ["bun", "typical", "tuned", "echo"])]
    baseline: Vec<String>,
    /// Keeps the stored rounds in this folder, for the next run
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// The seconds after which a backup, an audit or an export is broken off
    #[arg(long, default_value_t = 60)]
    longest: u64,
    /// How long each player waits between rounds beside those three
    #[arg(long, default_value_t = 0)]
    pause_ms: u64,
    /// Another build of croupier, to take its turns in `mines`, `alone`, `idle`, `left`, `color` and those three
    #[arg(long, value_name = "BINARY")]
    against: Vec<PathBuf>,
    /// How Litestream is set up in `replica`
    #[arg(long, default_value = "shipped")]
    replication: Vec<replica::Replication>,
    /// cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn size(&self, full: usize) -> usize {
        full.div_ceil(self.divide)
    }

    fn builds(&self) -> Vec<(String, &Path)> {
        let others = self.against.iter().map(|binary| (binary.display().to_string(), binary.as_path()));
        [("croupier".to_owned(), Path::new(servers::BINARY))].into_iter().chain(others).collect()
    }

    fn span(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }
}

fn main() {
    let options = Options::parse();
    let scenarios =
        if options.scenarios.is_empty() { Scenario::value_variants() } else { &options.scenarios };
    actix::System::new().block_on(async {
        let past = OnceCell::new();
        let past = async || past.get_or_init(|| stored::Past::new(&options)).await;
        for scenario in scenarios {
            println!(
                "\n## {scenario:?}: medians of {} passes, sizes divided by {}",
                options.passes, options.divide
            );
            match scenario {
                Scenario::Mines => {
                    mines::beside_the_baseline(
                        &options,
                        options.size(mines::PLAYERS),
                        &["bun", "typical", "tuned", "echo"],
                    )
                    .await
                }
                Scenario::Alone => mines::beside_the_baseline(&options, 1, &["typical"]).await,
                Scenario::Stored => stored::run(&options, past().await).await,
                Scenario::Backup => chores::run(&options, past().await, Chore::Backup).await,
                Scenario::Audit => chores::run(&options, past().await, Chore::Audit).await,
                Scenario::Export => chores::run(&options, past().await, Chore::Export).await,
                Scenario::BackOffice => back_office::run(&options, past().await).await,
                Scenario::Idle => idle::connected(&options).await,
                Scenario::Left => idle::left(&options).await,
                Scenario::Color => color::run(&options).await,
                Scenario::Monopoly => monopoly::run(&options).await,
                Scenario::Callbacks => callbacks::run(&options).await,
                Scenario::Replica => replica::run(&options).await,
                Scenario::Mailbox => mailbox::run(&options).await,
            }
        }
    });
}
