use super::RuleError;
use crate::fairness::{Draws, ServerSeed};

pub(super) const CELLS: u8 = 25;

/// A position from 1 to 25, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(u8);

impl Cell {
    /// # Errors
    /// The position is off the board.
    pub fn new(position: i64) -> Result<Cell, RuleError> {
        u8::try_from(position)
            .ok()
            .filter(|position| (1..=CELLS).contains(position))
            .map(Cell)
            .ok_or(RuleError::InvalidCell)
    }

    pub fn position(self) -> u8 {
        self.0
    }
}

/// From 1 to 24, so that a board has both a mine and a safe cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MinesCount(u8);

impl MinesCount {
    /// # Errors
    /// The count is out of range.
    pub fn new(count: i64) -> Result<MinesCount, RuleError> {
        u8::try_from(count)
            .ok()
            .filter(|count| (1..CELLS).contains(count))
            .map(MinesCount)
            .ok_or(RuleError::InvalidMinesCount)
    }

    pub fn all() -> impl Iterator<Item = MinesCount> {
        (1..CELLS).map(MinesCount)
    }

    pub fn get(self) -> u8 {
        self.0
    }

    pub fn safe_cells(self) -> usize {
        usize::from(CELLS - self.0)
    }
}

/// The mines in draw order: each draw picks one of the cells that are left.
pub fn draw_mines(server_seed: &ServerSeed, client_seed: &str, nonce: u64, count: MinesCount) -> Vec<Cell> {
    let mut draws = Draws::new(server_seed, client_seed, nonce);
    let mut left: Vec<Cell> = (1..=CELLS).map(Cell).collect();
    (0..count.0).map(|_| left.remove(draws.below(left.len() as u32) as usize)).collect()
}
