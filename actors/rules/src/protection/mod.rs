//! Player protection: loss limits over rolling windows, time-outs and exclusions.

mod breaks;
mod limit;
mod refusal;
mod window;

pub use breaks::{Break, BreakError, BreakKind, longest};
pub use limit::{Loosening, LossLimit, Period, strictest};
pub use refusal::Refusal;
pub use window::{Excess, Losses, excess, lost_within};

/// Who set a limit or a break. Each party changes only its own, and the strictest of the three holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Party {
    Player,
    Staff,
    Operator,
}

impl Party {
    pub const ALL: [Party; 3] = [Party::Player, Party::Staff, Party::Operator];

    pub fn name(self) -> &'static str {
        match self {
            Party::Player => "player",
            Party::Staff => "staff",
            Party::Operator => "operator",
        }
    }
}
