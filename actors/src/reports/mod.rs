//! What the business is read from: revenue, the feeds, the lists of players, and risk.

mod calendar;
mod digest;
mod feeds;
mod player_list;
mod ranking;
mod revenue;
mod risk;

pub use calendar::Calendar;
pub use digest::Digest;
pub use feeds::{CashierTransfer, EndedStake, Feed, Window};
pub use player_list::{ListCursor, ListedAccount, PlayerFilter, PlayerOrder};
pub use ranking::PlayerSums;
pub use revenue::{Holdings, Line, RunningTotals, Takings};
pub use risk::{Deviation, Exposure, Outlook};
