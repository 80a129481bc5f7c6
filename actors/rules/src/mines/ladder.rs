use rust_decimal::Decimal;

use super::board::{CELLS, MinesCount};

/// What every cash-out returns before rounding down.
pub const RETURN_PERCENT: u64 = 95;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Multiplier {
    pub hundredths: u64,
}

impl Multiplier {
    pub const ZERO: Multiplier = Multiplier { hundredths: 0 };

    pub fn decimal(self) -> Decimal {
        Decimal::from(self.hundredths) / Decimal::ONE_HUNDRED
    }
}

/// The return over the chance of surviving `safe_cells` steps, rounded down to a hundredth. It is worked in
/// integers because floating point lands a hundredth low on some rungs. Zero off either end of the ladder.
pub fn multiplier(mines: MinesCount, safe_cells: usize) -> Multiplier {
    if !(1..=mines.safe_cells()).contains(&safe_cells) {
        return Multiplier::ZERO;
    }
    let steps = safe_cells as u64;
    Multiplier {
        hundredths: RETURN_PERCENT * choose(CELLS.into(), steps) / choose(mines.safe_cells() as u64, steps),
    }
}

/// The multiplier after 1, 2, ... safe cells.
pub fn ladder(mines: MinesCount) -> impl Iterator<Item = Multiplier> {
    (1..=mines.safe_cells()).map(move |safe_cells| multiplier(mines, safe_cells))
}

fn choose(from: u64, taken: u64) -> u64 {
    (1..=taken).fold(1, |ways, step| ways * (from - taken + step) / step)
}
