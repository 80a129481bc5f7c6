//! Clients that keep their own record of what was acknowledged, with their own sum of their balance.
//!
//! Each has one request in flight at most. If that is never answered, the server may have done all of it or none.
//! Everything else must be exactly as the client was told.

mod cashier;
mod color;
mod link;
mod mines;
mod table;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rust_decimal::Decimal;
use serde_json::Value;

use crate::support::{Api, Player};

const OPENING_BALANCE: i64 = 100_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Cashier,
    Mines,
    Color,
    /// Both players of a staked Monopoly table.
    Table,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Cashier, Kind::Mines, Kind::Color, Kind::Table];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    Transfer,
    Play,
    Step,
    Payout,
    Bet,
    Create,
    Join,
    Start,
    Roll,
    Buy,
    Pass,
    Sell,
}

/// Why a move was not acknowledged. Any other refusal fails the test.
#[derive(Debug, PartialEq, Eq)]
pub enum Setback {
    ConnectionLost,
    StorageFailed,
}

impl Setback {
    #[track_caller]
    fn refusal(message: &Value) -> Setback {
        assert_eq!(message, "The server's storage failed; nothing was changed");
        Setback::StorageFailed
    }
}

pub enum Member {
    Cashier(Box<cashier::Cashier>),
    Mines(Box<mines::Miner>),
    Color(Box<color::Bettor>),
    Table(Box<table::Table>),
}

impl Member {
    /// A new account, funded and connected.
    pub async fn enrol(api: &Api, kind: Kind, seed: u64) -> Member {
        let (random, purse) = (StdRng::seed_from_u64(seed), Purse::open(api).await);
        let mut member = match kind {
            Kind::Cashier => Member::Cashier(cashier::Cashier::new(purse, random).into()),
            Kind::Mines => Member::Mines(mines::Miner::new(purse, random).into()),
            Kind::Color => Member::Color(color::Bettor::new(purse, random).into()),
            Kind::Table => Member::Table(table::Table::new([purse, Purse::open(api).await]).into()),
        };
        member.check(api).await;
        member
    }

    pub fn next_move(&self) -> Move {
        match self {
            Member::Cashier(_) => Move::Transfer,
            Member::Mines(miner) => miner.next_move(),
            Member::Color(_) => Move::Bet,
            Member::Table(table) => table.next_move(),
        }
    }

    /// Makes the next move. `None` if colour betting is closed.
    pub async fn act(&mut self, api: &Api) -> Result<Option<Move>, Setback> {
        let made = self.next_move();
        match self {
            Member::Cashier(cashier) => cashier.act(api).await?,
            Member::Mines(miner) => miner.act().await?,
            Member::Color(bettor) => return Ok(bettor.act(api).await?.then_some(made)),
            Member::Table(table) => table.act(api).await?,
        }
        Ok(Some(made))
    }

    /// Connects anew, and holds the record against the server. It must follow every setback.
    pub async fn check(&mut self, api: &Api) {
        match self {
            Member::Cashier(cashier) => cashier.check(api).await,
            Member::Mines(miner) => miner.check(api).await,
            Member::Color(bettor) => bettor.check(api).await,
            Member::Table(table) => table.check(api).await,
        }
    }

    pub fn is_between_games(&self) -> bool {
        [Move::Transfer, Move::Play, Move::Bet, Move::Create].contains(&self.next_move())
    }

    /// Plays an open round or table to its end.
    pub async fn finish(&mut self, api: &Api) {
        while !self.is_between_games() {
            self.act(api).await.unwrap();
        }
    }

    /// For when every grace has run out.
    pub fn expect_refunds(&mut self) {
        if let Member::Table(table) = self {
            table.expect_refunds();
        }
    }
}

/// `each` members of every kind.
pub async fn gather(api: &Api, each: usize, random: &mut StdRng) -> Vec<Member> {
    let kinds = Kind::ALL.into_iter().cycle().take(each * Kind::ALL.len());
    futures_util::future::join_all(kinds.map(|kind| Member::enrol(api, kind, random.random()))).await
}

/// An account, and the balance in cents that its owner has worked out.
struct Purse {
    player: Player,
    expected: i64,
}

impl Purse {
    async fn open(api: &Api) -> Purse {
        Purse { player: api.funded("DEMO", &amount(OPENING_BALANCE)).await, expected: OPENING_BALANCE }
    }

    async fn stored(&self, api: &Api) -> i64 {
        cents(&api.balance(&self.player).await.into())
    }
}

fn amount(cents: i64) -> String {
    Decimal::new(cents, 2).to_string()
}

/// Reads a JSON number or string.
fn cents(amount: &Value) -> i64 {
    let mut exact = Decimal::from_str_exact(amount.to_string().trim_matches('"')).unwrap();
    assert!(exact.scale() <= 2, "{amount}");
    exact.rescale(2);
    exact.mantissa().try_into().unwrap()
}
