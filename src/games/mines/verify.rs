//! `croupier verify mines`.

use clap::Args;
use croupier_rules::mines::{self, MinesCount};

use crate::kit::revealed_seed;

/// Print a round's mine cells, in draw order
#[derive(Args)]
pub struct Options {
    #[arg(long, allow_hyphen_values = true)]
    server_seed: String,
    #[arg(long, allow_hyphen_values = true)]
    client_seed: String,
    #[arg(long)]
    nonce: u64,
    /// How many mines the round had, 1 to 24
    #[arg(long)]
    mines: i64,
}

pub fn run(options: Options) -> anyhow::Result<()> {
    let count = MinesCount::new(options.mines)?;
    let cells =
        mines::draw_mines(&revealed_seed(options.server_seed), &options.client_seed, options.nonce, count);
    println!("{}", cells.iter().map(|cell| cell.position().to_string()).collect::<Vec<_>>().join(" "));
    Ok(())
}
