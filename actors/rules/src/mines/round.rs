use std::sync::Arc;

use super::board::CELLS;
use super::{Cell, MinesCount, Multiplier, RuleError, draw_mines, multiplier};
use crate::fairness::{ClientSeed, ServerSeed};
use crate::money::{Expectation, Money};

/// Everything that is fixed when a round begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deal {
    pub stake: Money,
    pub max_win: Money,
    pub mines: MinesCount,
    pub server_seed: ServerSeed,
    pub client_seed: ClientSeed,
    pub nonce: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    InGame,
    Won,
    Lost,
    /// Called off, with the stake given back.
    Refunded,
}

/// A move returns the next round and leaves this one as it was, so the caller adopts it only once it is stored.
/// There is no `Debug` or `Serialize`, since it knows where the mines are.
#[derive(Clone, PartialEq, Eq)]
pub struct Round {
    /// These two are shared by all the round's states, since each move copies it.
    deal: Arc<Deal>,
    mine_cells: Arc<[Cell]>,
    opened: Vec<Cell>,
    status: Status,
}

impl Round {
    pub fn new(deal: Deal) -> Round {
        let mine_cells = draw_mines(&deal.server_seed, deal.client_seed.as_str(), deal.nonce, deal.mines);
        Round {
            deal: Arc::new(deal),
            mine_cells: mine_cells.into(),
            opened: Vec::new(),
            status: Status::InGame,
        }
    }

    /// Plays a stored round again. `None` if those moves cannot have led to that status.
    pub fn replay(deal: Deal, opened: &[Cell], status: Status) -> Option<Round> {
        let round = opened.iter().try_fold(Round::new(deal), |round, &cell| round.step(cell)).ok()?;
        match (round.status, status) {
            (reached, stored) if reached == stored => Some(round),
            (Status::InGame, Status::Won) => round.cash_out().ok(),
            (Status::InGame, Status::Refunded) => Some(round.called_off()),
            _ => None,
        }
    }

    /// Opens a cell. The step that clears the board or reaches the win cap cashes out by itself.
    ///
    /// # Errors
    /// The round is over, or the cell is open.
    pub fn step(&self, cell: Cell) -> Result<Round, RuleError> {
        if self.status != Status::InGame {
            return Err(RuleError::NothingToStep);
        }
        if self.opened.contains(&cell) {
            return Err(RuleError::CellAlreadyOpen);
        }
        let mut next = self.clone();
        next.opened.push(cell);
        if self.mine_cells.contains(&cell) {
            next.status = Status::Lost;
        } else if next.opened.len() == self.deal.mines.safe_cells() || next.win() == self.deal.max_win {
            next.status = Status::Won;
        }
        Ok(next)
    }

    /// # Errors
    /// The round is over, or no cell is open yet.
    pub fn cash_out(&self) -> Result<Round, RuleError> {
        match self.status {
            Status::InGame if self.opened.is_empty() => Err(RuleError::NoCellOpened),
            Status::InGame => Ok(Round { status: Status::Won, ..self.clone() }),
            _ => Err(RuleError::NothingToPayOut),
        }
    }

    /// The end of a round whose player is not coming back: cashed out, or refunded if there is nothing to cash.
    pub fn abandoned(&self) -> Round {
        self.cash_out().unwrap_or_else(|_| self.called_off())
    }

    /// Refunds a round that is open. One that is over stays as it ended.
    pub fn called_off(&self) -> Round {
        let status = if self.status == Status::InGame { Status::Refunded } else { self.status };
        Round { status, ..self.clone() }
    }

    pub fn deal(&self) -> &Deal {
        &self.deal
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// In the order opened. After a loss the last one is the mine.
    pub fn opened(&self) -> &[Cell] {
        &self.opened
    }

    /// The mines in draw order, once the round is over.
    pub fn revealed_mines(&self) -> Option<&[Cell]> {
        (self.status != Status::InGame).then_some(&self.mine_cells)
    }

    pub fn multiplier(&self) -> Multiplier {
        match self.status {
            Status::InGame | Status::Won => multiplier(self.deal.mines, self.opened.len()),
            Status::Lost | Status::Refunded => Multiplier::ZERO,
        }
    }

    /// What it would pay if it were played to its end.
    pub fn most_win(&self) -> Money {
        self.win_at(multiplier(self.deal.mines, self.deal.mines.safe_cells()))
    }

    /// The stake, plus what each cell that was tried added to it on average. Where the player meant to stop is not
    /// known of a lost round, and this needs no guess at it: over many rounds it is exact for any way of playing.
    pub fn expectation(&self) -> Expectation {
        let (mines, cells) = (self.deal.mines, usize::from(CELLS));
        let worth =
            |opened| if opened == 0 { self.deal.stake } else { self.win_at(multiplier(mines, opened)) };
        let sure = |opened| Expectation::of(worth(opened), 1, 1).0;
        let gain = |opened| {
            Expectation::of(worth(opened + 1), mines.safe_cells() - opened, cells - opened).0 - sure(opened)
        };
        Expectation(sure(0) + (0..self.opened.len()).map(gain).sum::<i128>())
    }

    /// What was won, or what cashing out now would pay: rounded down, and capped.
    pub fn win(&self) -> Money {
        self.win_at(self.multiplier())
    }

    fn win_at(&self, multiplier: Multiplier) -> Money {
        let uncapped = self.deal.stake.scaled(multiplier.hundredths, 100);
        uncapped.map_or(self.deal.max_win, |win| win.min(self.deal.max_win))
    }
}
