//! Colour prediction: bet on one of three colours during a period, at whose end one of them wins.

mod draw;
mod schedule;
mod settings;
#[cfg(test)]
mod tests;

pub use draw::{Color, DrawMode, InvalidColor, PLAYERS_SEEDS, Totals, client_seed, winning_color};
pub use schedule::{Schedule, Slot};
pub use settings::{DrawnSettings, InvalidSetting, Limits, Multiplier, Settings, SettingsChange};
