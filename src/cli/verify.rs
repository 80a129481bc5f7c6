//! `croupier verify`: results go to standard output and nothing else does, so scripts can read them.

use clap::{Args, Subcommand};
use croupier_rules::fairness::ServerSeed;
use croupier_rules::mines::{self, MinesCount};
use croupier_rules::monopoly::Dice;

#[derive(Subcommand)]
pub enum Game {
    /// Print a round's mine cells, in draw order
    Mines(MinesOptions),
    /// Print a Monopoly game's dice, in order
    Monopoly(MonopolyOptions),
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

#[derive(Args)]
pub struct MonopolyOptions {
    #[arg(long, allow_hyphen_values = true)]
    server_seed: String,
    /// The seats' seeds, joined with |
    #[arg(long, allow_hyphen_values = true)]
    client_seed: String,
    /// How many rolls to print
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    rolls: u32,
    /// At a staked table of this many seats: also print which moves first, counted from 1
    #[arg(long, value_parser = clap::value_parser!(u8).range(2..=4))]
    seats: Option<u8>,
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
        Game::Monopoly(options) => {
            let dice =
                Dice { server_seed: &revealed(options.server_seed), client_seed: &options.client_seed };
            println!("{}", dice.rolls(options.rolls).iter().map(u8::to_string).collect::<Vec<_>>().join(" "));
            if let Some(seats) = options.seats {
                println!("first seat: {}", dice.first_seat(seats.into()) + 1);
            }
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
