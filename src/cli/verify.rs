//! `croupier verify`: results go to standard output and nothing else does, so scripts can read them.

use clap::{Args, Subcommand};
use croupier_rules::fairness::ServerSeed;
use croupier_rules::mines::{self, MinesCount};

#[derive(Subcommand)]
pub enum Game {
    /// Print a round's mine cells, in draw order
    Mines(MinesOptions),
}

#[derive(Args)]
pub struct MinesOptions {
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

pub fn run(game: Game) -> anyhow::Result<()> {
    match game {
        Game::Mines(options) => {
            let count = MinesCount::new(options.mines)?;
            let cells =
                mines::draw_mines(&revealed(options.server_seed), &options.client_seed, options.nonce, count);
            println!(
                "{}",
                cells.iter().map(|cell| cell.position().to_string()).collect::<Vec<_>>().join(" ")
            );
        }
    }
    Ok(())
}

/// Shows the seed's commitment, to hold against the one published before the round.
fn revealed(server_seed: String) -> ServerSeed {
    let seed = ServerSeed::from_text(server_seed);
    eprintln!("hashedServerSeed: {}", seed.commitment());
    seed
}
