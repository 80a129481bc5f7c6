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
    /// At the classic table
    #[arg(long, required_unless_present = "client_seed")]
    period_id: Option<String>,
    /// The period's clientSeed, at any table
    #[arg(long, allow_hyphen_values = true)]
    client_seed: Option<String>,
    /// lowest_total or random [default: random with --client-seed and no totals, and else lowest_total]
    #[arg(long)]
    draw_mode: Option<DrawMode>,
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
    fn draw_mode(&self) -> DrawMode {
        let is_drawn = self.client_seed.is_some()
            && [&self.green, &self.purple, &self.red].iter().all(|total| total.is_none());
        self.draw_mode.unwrap_or(if is_drawn { DrawMode::Random } else { DrawMode::LowestTotal })
    }

    fn totals(&self) -> anyhow::Result<Totals> {
        let mut totals = Totals::default();
        if self.draw_mode() == DrawMode::Random {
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
    let (totals, draw_mode) = (options.totals()?, options.draw_mode());
    let client_seed = options.client_seed.or(options.period_id).unwrap_or_default();
    let seed = revealed_seed(options.server_seed);
    println!("{}", color::winning_color(&seed, &client_seed, draw_mode, totals).name());
    Ok(())
}
