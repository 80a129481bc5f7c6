//! `croupier verify color`.

use anyhow::Context;
use clap::Args;
use croupier_rules::color::{self, Color, DrawMode, Totals};
use croupier_rules::money::{AmountError, Money, parse_decimal};
use rust_decimal::Decimal;

use crate::kit::revealed_seed;

/// Print a colour period's winning colour
#[derive(Args)]
pub struct Options {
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

impl Options {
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

pub fn run(options: Options) -> anyhow::Result<()> {
    let totals = options.totals()?;
    let seed = revealed_seed(options.server_seed);
    println!("{}", color::winning_color(&seed, &options.period_id, options.draw_mode, totals).name());
    Ok(())
}
