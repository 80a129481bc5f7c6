//! Mines: open cells on a board of 25, and cash out before you hit a mine.

mod board;
mod ladder;
mod round;

pub use board::{Cell, MinesCount, draw_mines};
pub use ladder::{Multiplier, RETURN_PERCENT, ladder, multiplier};
pub use round::{Deal, Round, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error("Invalid minesCount: it must be a whole number from 1 to 24")]
    InvalidMinesCount,
    #[error("Invalid cellPosition: it must be a whole number from 1 to 25")]
    InvalidCell,
    #[error("Cannot play: a game is already in progress")]
    AlreadyPlaying,
    #[error("Cannot step: game not in progress")]
    NothingToStep,
    #[error("Cannot step: that cell is already open")]
    CellAlreadyOpen,
    #[error("Cannot payout: game not in progress")]
    NothingToPayOut,
    #[error("Cannot payout: open at least one cell first")]
    NoCellOpened,
}

#[cfg(test)]
mod tests;
