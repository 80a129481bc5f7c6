//! The benchmark: `cargo bench --bench speed -- [SCENARIO]...`. It drives the release binary over real sockets
//! on loopback, from one thread, and reads CPU time and memory from Linux's `/proc`.
#![allow(clippy::unwrap_used, reason = "a run that goes wrong has no figures worth printing")]

mod callbacks;
mod color;
mod figures;
mod idle;
mod mailbox;
mod mines;
mod monopoly;
mod replica;
mod servers;
mod stored;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Scenario {
    /// Mines with 256 players, beside the baseline's three modes
    Mines,
    /// Mines with one player
    Alone,
    /// Mines with 10 million rounds and 100,000 players stored
    Stored,
    /// The memory of 10,000 idle Mines players
    Idle,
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
    /// Leaves out the Node baseline
    #[arg(long)]
    no_baseline: bool,
    /// Another build of croupier, to take its turns in `mines` and `alone`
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

    fn span(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }
}

fn main() {
    let options = Options::parse();
    let scenarios =
        if options.scenarios.is_empty() { Scenario::value_variants() } else { &options.scenarios };
    actix::System::new().block_on(async {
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
                        &["typical", "tuned", "echo"],
                    )
                    .await
                }
                Scenario::Alone => mines::beside_the_baseline(&options, 1, &["typical"]).await,
                Scenario::Stored => stored::run(&options).await,
                Scenario::Idle => idle::run(&options).await,
                Scenario::Color => color::run(&options).await,
                Scenario::Monopoly => monopoly::run(&options).await,
                Scenario::Callbacks => callbacks::run(&options).await,
                Scenario::Replica => replica::run(&options).await,
                Scenario::Mailbox => mailbox::run(&options).await,
            }
        }
    });
}
