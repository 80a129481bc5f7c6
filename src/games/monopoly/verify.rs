//! `croupier verify monopoly`.

use clap::Args;
use croupier_rules::monopoly::Dice;

use crate::kit::revealed_seed;

/// Print a Monopoly game's dice, in order
#[derive(Args)]
pub struct Options {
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
pub fn run(options: Options) -> anyhow::Result<()> {
    let dice = Dice { server_seed: &revealed_seed(options.server_seed), client_seed: &options.client_seed };
    println!("{}", dice.rolls(options.rolls).iter().map(u8::to_string).collect::<Vec<_>>().join(" "));
    if let Some(seats) = options.seats {
        println!("first seat: {}", dice.first_seat(seats.into()) + 1);
    }
    Ok(())
}
