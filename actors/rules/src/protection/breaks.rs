//! Time-outs and exclusions. Both stop every stake in every currency, and neither can be cut short.

use super::Party;
use super::refusal::Moment;
use crate::time::Timestamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BreakKind {
    TimeOut,
    Exclusion,
}

impl BreakKind {
    pub const ALL: [BreakKind; 2] = [BreakKind::TimeOut, BreakKind::Exclusion];

    pub fn name(self) -> &'static str {
        match self {
            BreakKind::TimeOut => "time-out",
            BreakKind::Exclusion => "exclusion",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Break {
    pub kind: BreakKind,
    pub party: Party,
    pub until: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BreakError {
    #[error("The {} cannot be shortened: it runs until {}", .0.kind.name(), Moment(.0.until))]
    Shortened(Break),
    #[error("Invalid time: the {} must end in the future", .0.name())]
    AlreadyOver(BreakKind),
}

impl BreakKind {
    /// Checks that a party, whose latest break of this kind is `held`, may ask for it to end at `wanted`.
    /// `None` asks for no break.
    ///
    /// # Errors
    /// That would shorten a running break, or names a new time that has passed.
    pub fn check_change(
        self,
        held: Option<Break>,
        wanted: Option<Timestamp>,
        now: Timestamp,
    ) -> Result<(), BreakError> {
        match (held, wanted) {
            (Some(held), _) if wanted == Some(held.until) => Ok(()),
            (Some(held), _) if held.until > now && wanted < Some(held.until) => {
                Err(BreakError::Shortened(held))
            }
            (_, Some(until)) if until <= now => Err(BreakError::AlreadyOver(self)),
            _ => Ok(()),
        }
    }
}

/// Of the breaks that are running, the one that ends last.
pub fn longest(breaks: impl IntoIterator<Item = Break>, now: Timestamp) -> Option<Break> {
    breaks.into_iter().filter(|taken| taken.until > now).max_by_key(|taken| (taken.until, taken.kind))
}
