//! What a player is told when a stake is refused for their protection.

use std::fmt::{self, Display, Formatter};

use super::{Break, BreakKind, Excess, Party};
use crate::money::Denomination;
use crate::time::Timestamp;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Break(Break),
    Loss(Excess, Denomination),
    /// The minimum time between rounds has not passed, and will have at this time.
    TooSoon(Timestamp),
}

impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Refusal::Break(Break { kind, party, until }) => {
                let name = match (kind, party) {
                    (BreakKind::TimeOut, _) => "Time-out",
                    (BreakKind::Exclusion, Party::Player) => "Self-exclusion",
                    (BreakKind::Exclusion, _) => "Exclusion",
                };
                write!(f, "{name}: this account cannot bet until {}", Moment(until))
            }
            Refusal::Loss(Excess { limit, remaining, until }, denomination) => {
                let (amount, left) = (denomination.describe(limit.amount), denomination.describe(remaining));
                write!(f, "Your {} loss limit of {amount} has {left} left: ", limit.period.name())?;
                match until {
                    Some(until) => write!(f, "this bet is refused until {}", Moment(until)),
                    None => write!(f, "a bet this large is refused until your limits are raised"),
                }
            }
            Refusal::TooSoon(until) => {
                write!(f, "Minimum time between rounds: the next one is refused until {}", Moment(until))
            }
        }
    }
}

/// Reads as every time on the wire does: `2025-10-18T00:03:00.000Z`.
pub(super) struct Moment(pub Timestamp);

impl Display for Moment {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", jiff::Timestamp::from_millisecond(self.0.0).unwrap_or(jiff::Timestamp::MAX))
    }
}
