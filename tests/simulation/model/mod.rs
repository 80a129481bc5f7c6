//! What the published rules say must happen. Nothing in this folder uses the product's code: amounts are
//! plain minor units, and times plain milliseconds.

mod books;
pub mod color;
mod draws;
pub mod mines;
pub mod monopoly;

use std::fmt;

pub use books::Books;

pub const LONGEST_STEP_BACK_MS: i64 = 2000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Currency {
    pub code: &'static str,
    decimals: usize,
    pub min_bet: i64,
    pub max_bet: i64,
    /// Low, so that rounds reach it.
    pub max_win: i64,
}

pub const CURRENCIES: [Currency; 5] = [
    Currency { code: "DEMO", decimals: 2, min_bet: 2, max_bet: 20_000, max_win: 20_000 },
    Currency { code: "USD", decimals: 2, min_bet: 10, max_bet: 20_000, max_win: 25_000 },
    Currency { code: "JPY", decimals: 0, min_bet: 2, max_bet: 30, max_win: 40 },
    Currency { code: "KWD", decimals: 3, min_bet: 50, max_bet: 60_000, max_win: 600_000 },
    Currency { code: "BTC", decimals: 8, min_bet: 20, max_bet: 5_000_000_000, max_win: 8_000_000_000 },
];

impl Currency {
    pub fn text(self, amount: i64) -> String {
        format!("{amount}e-{}", self.decimals)
    }

    fn takes(self, stake: i64) -> bool {
        self.min_bet <= stake && stake <= self.max_bet
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.code)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Account {
    pub player: usize,
    pub currency: Currency,
}

impl fmt::Display for Account {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "p{} {}", self.player, self.currency.code)
    }
}

#[derive(Clone, Copy)]
pub struct Time {
    pub now: i64,
    /// The furthest that the clock has been.
    pub latest: i64,
}

pub struct Model {
    pub time: Time,
    pub books: Books,
    pub mines: mines::Mines,
    pub color: color::Color,
}

impl Model {
    pub fn new(now: i64) -> Model {
        let time = Time { now, latest: now };
        Model {
            time,
            books: Books::default(),
            mines: mines::Mines::default(),
            color: color::Color::default(),
        }
    }

    /// Returns the time that it set, which is a little later if `target` leaves the fate of a round in doubt.
    pub fn set_time(&mut self, mut target: i64) -> i64 {
        while self.mines.is_barely_abandoned(target) {
            target += LONGEST_STEP_BACK_MS;
        }
        if target / color::PERIOD_MS > self.time.latest / color::PERIOD_MS {
            self.color.next_period();
        }
        self.time = Time { now: target, latest: target.max(self.time.latest) };
        target
    }
}
