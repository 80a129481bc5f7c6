//! The colours, and which of them wins.

use std::str::FromStr;

use super::{InvalidSetting, Multiplier};
use crate::fairness::{Draws, ServerSeed};
use crate::money::Money;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    Green,
    Purple,
    Red,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Invalid color: it must be green, purple or red")]
pub struct InvalidColor;

impl Color {
    /// In the order of the draw.
    pub const ALL: [Color; 3] = [Color::Green, Color::Purple, Color::Red];

    pub fn name(self) -> &'static str {
        match self {
            Color::Green => "green",
            Color::Purple => "purple",
            Color::Red => "red",
        }
    }
}

impl FromStr for Color {
    type Err = InvalidColor;

    /// Reads a name in any letter case, ignoring surrounding spaces.
    fn from_str(text: &str) -> Result<Self, InvalidColor> {
        Color::ALL
            .into_iter()
            .find(|color| color.name().eq_ignore_ascii_case(text.trim()))
            .ok_or(InvalidColor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawMode {
    /// The colour with the least money on it wins, and a tie is drawn.
    LowestTotal,
    /// A draw among all three, which no stake can sway.
    Random,
}

impl DrawMode {
    pub fn name(self) -> &'static str {
        match self {
            DrawMode::LowestTotal => "lowest_total",
            DrawMode::Random => "random",
        }
    }
}

impl FromStr for DrawMode {
    type Err = InvalidSetting;

    fn from_str(text: &str) -> Result<Self, InvalidSetting> {
        [DrawMode::LowestTotal, DrawMode::Random]
            .into_iter()
            .find(|mode| mode.name().eq_ignore_ascii_case(text.trim()))
            .ok_or(InvalidSetting::Rule { field: "drawMode", rule: "it must be lowest_total or random" })
    }
}

/// What was staked on each colour, in the order of [`Color::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals(pub [Money; 3]);

impl Totals {
    pub fn on(self, color: Color) -> Money {
        self.0[color as usize]
    }

    /// Real stakes cannot saturate this, since they all fit in one escrow account.
    pub fn add(&mut self, color: Color, stake: Money) {
        self.0[color as usize] = Money(self.on(color).0.saturating_add(stake.0));
    }

    /// What the house pays out, less all that was staked, if `winner` wins. It may overstate that by the bets' rounding.
    pub fn house_loss(self, winner: Color, multiplier: Multiplier) -> Money {
        Money(
            self.0
                .iter()
                .fold(multiplier.winnings(self.on(winner)).0, |loss, total| loss.saturating_sub(total.0)),
        )
    }
}

impl DrawMode {
    /// The colours that can win, each as likely as the next.
    pub fn candidates(self, totals: Totals) -> Vec<Color> {
        let is_lowest = |color| totals.0.iter().all(|&total| totals.on(color) <= total);
        Color::ALL.into_iter().filter(|&color| self == DrawMode::Random || is_lowest(color)).collect()
    }
}

/// How many bets add their seed to a period's.
pub const PLAYERS_SEEDS: u32 = 3;

/// Of a period at any table but `classic`, where it is the period's id alone.
pub fn client_seed(table: &str, period_id: &str, first_seeds: &[String]) -> String {
    [table, period_id].into_iter().chain(first_seeds.iter().map(String::as_str)).collect::<Vec<_>>().join("|")
}

/// One draw among the colours that can win. The nonce is 0.
pub fn winning_color(server_seed: &ServerSeed, client_seed: &str, mode: DrawMode, totals: Totals) -> Color {
    let candidates = mode.candidates(totals);
    candidates[Draws::new(server_seed, client_seed, 0).below(candidates.len() as u32) as usize]
}
