//! `croupier verify`: results go to standard output and nothing else does, so scripts can read them.

use anyhow::Context;
use clap::{Args, Subcommand};
use croupier_rules::color::{self, Color, DrawMode, Totals};
use croupier_rules::fairness::ServerSeed;
use croupier_rules::mines::{self, MinesCount};
use croupier_rules::money::{AmountError, Money, parse_decimal};
use croupier_rules::monopoly::Dice;
use rust_decimal::Decimal;

#[derive(Subcommand)]
pub enum Game {
    /// Print a round's mine cells, in draw order
    Mines(MinesOptions),
    /// Print a colour period's winning colour
    Color(ColorOptions),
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
pub struct ColorOptions {
    #[arg(long, allow_hyphen_values = true)]
    server_seed: String,
    #[arg(long)]
    period_id: String,
    /// lowest_total or random
    #[arg(long, default_value = "lowest_total")]
    draw_mode: DrawMode,
    /// The period's totalGreenBets; a random draw needs no totals
    #[arg(long, value_name = "TOTAL")]
    green: Option<String>,
    /// Its totalPurpleBets
    #[arg(long, value_name = "TOTAL")]
    purple: Option<String>,
    /// Its totalRedBets
    #[arg(long, value_name = "TOTAL")]
    red: Option<String>,
}

impl ColorOptions {
    fn totals(&self) -> anyhow::Result<Totals> {
        let mut totals = Totals::default();
        if self.draw_mode == DrawMode::Random {
            return Ok(totals);
        }
        // Only their order counts, so each total is replaced by how many of the three lie below it.
        let mut amounts = Vec::new();
        for (color, text) in Color::ALL.into_iter().zip([&self.green, &self.purple, &self.red]) {
            let name = color.name();
            let text = text.as_ref().with_context(|| format!("--{name} is required with lowest_total"))?;
            amounts.push(match parse_decimal(text) {
                Err(AmountError::Zero) => Decimal::ZERO,
                parsed => parsed.with_context(|| format!("--{name}"))?,
            });
        }
        for (color, amount) in Color::ALL.into_iter().zip(&amounts) {
            totals.add(color, Money(amounts.iter().filter(|&other| other < amount).count() as i64));
        }
        Ok(totals)
    }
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
        Game::Color(options) => {
            let totals = options.totals()?;
            let seed = revealed(options.server_seed);
            println!("{}", color::winning_color(&seed, &options.period_id, options.draw_mode, totals).name());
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
