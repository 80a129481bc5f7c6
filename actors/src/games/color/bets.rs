//! A bet, as it is asked for and as it is stored.

use std::sync::Arc;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{
    AccountKey, GameTx, PlayerId, PlayerSession, StakeId, WalletError, cached, row, wraps_wallet_errors,
};
use croupier_rules::color::Color;
use croupier_rules::fairness::ClientSeed;
use croupier_rules::money::{AmountError, Currency, Denomination, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::{Period, TableId, periods};

/// For one player. It bounds what a player can make the server settle and send at a period's end.
pub const MAX_BETS_PER_PERIOD: i64 = 10_000;

pub struct BetRequest {
    pub account: AccountKey,
    pub session: Option<PlayerSession>,
    pub color: Color,
    pub amount: Money,
    /// It joins the period's, at any table but `classic`.
    pub client_seed: Option<ClientSeed>,
    /// The only period in which the bet may be placed.
    pub period_id: Option<String>,
    /// With a key that the player has used, the answer is the bet as it was first placed.
    pub idempotency_key: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BetError {
    #[error("Betting is closed for this period")]
    Closed,
    #[error("Betting is closed: period {0} is the current one, and the bet names another")]
    OtherPeriod(String),
    #[error("Betting is closed: the game is paused until a period has limits in {0}")]
    Paused(Currency),
    #[error("Betting is closed: a player may place at most {MAX_BETS_PER_PERIOD} bets in one period")]
    TooMany,
    #[error("Invalid currency: the classic table is played in {0}")]
    WrongCurrency(Currency),
    #[error("Betting is closed: this table is switched off")]
    SwitchedOff,
    #[error("Invalid amount: one player can win at most {0} in a period")]
    PastWinCap(String),
    #[error("Invalid amount: this table can take no more on {0} in this period")]
    PastCeiling(&'static str),
    #[error("This Idempotency-Key was used for a different bet")]
    KeyReused,
    #[error(transparent)]
    Amount(#[from] AmountError),
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(BetError);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BetStatus {
    Pending,
    /// With the whole return.
    Won(Money),
    Lost,
    Refunded,
}

/// A bet as its owner sees it. There is no `Debug`, since a pending bet's colour must not reach a log.
#[derive(Clone)]
pub struct Bet {
    pub id: StakeId,
    pub player: PlayerId,
    pub period: Arc<Period>,
    pub color: Color,
    pub denomination: Denomination,
    pub amount: Money,
    pub placed_at: Timestamp,
    pub status: BetStatus,
    pub settled_at: Option<Timestamp>,
}

row! {
    /// A bet joined with its stake.
    pub(super) struct Row {
        pub stake_id: i64,
        pub period: i64,
        pub player_id: i64,
        color: String,
        amount: i64,
        placed_at: i64,
        pub previous_id: Option<i64>,
        refunded: bool,
        payout: Option<i64>,
        closed_at: Option<i64>,
        currency: String,
        decimals: i64,
    }
}

macro_rules! select_bets {
    ($rest:literal $(, $param:expr)*) => {
        cached!(
            concat!(
                "SELECT b.stake_id, b.period, b.player_id, b.color, b.amount, b.placed_at, b.previous_id,
                        s.status = 'refunded', s.payout, s.closed_at, s.currency, c.decimals
                 FROM color_bets b CROSS JOIN stakes s ON s.id = b.stake_id CROSS JOIN currencies c ON c.code = s.currency ",
                $rest
            )
            $(, $param)*
        )
    };
}

impl Row {
    pub fn into_bet(self, period: Arc<Period>) -> QueryResult<Bet> {
        let status = match self.payout {
            None => BetStatus::Pending,
            Some(_) if self.refunded => BetStatus::Refunded,
            Some(0) => BetStatus::Lost,
            Some(payout) => BetStatus::Won(Money(payout)),
        };
        Ok(Bet {
            id: StakeId(self.stake_id),
            player: PlayerId(self.player_id),
            period,
            color: self.color.parse().map_err(corrupt)?,
            denomination: Denomination {
                currency: self.currency.parse().map_err(corrupt)?,
                decimals: self.decimals.try_into().map_err(corrupt)?,
            },
            amount: Money(self.amount),
            placed_at: Timestamp(self.placed_at),
            status,
            settled_at: self.closed_at.map(Timestamp),
        })
    }
}

pub(super) fn find_row(db: &mut Db, id: StakeId) -> QueryResult<Option<Row>> {
    select_bets!("WHERE b.stake_id = ?", id).get_result(db).optional()
}

pub(super) fn find(db: &mut Db, id: StakeId) -> QueryResult<Option<Bet>> {
    let Some(row) = find_row(db, id)? else { return Ok(None) };
    let period = periods::load(db, row.period)?;
    row.into_bet(period).map(Some)
}

/// A period's bets, oldest first.
pub(super) fn of_period(db: &mut Db, period: i64, after: StakeId, limit: u32) -> QueryResult<Vec<Row>> {
    select_bets!("WHERE b.period = ? AND b.stake_id > ? ORDER BY b.stake_id LIMIT ?", period, after, limit)
        .load(db)
}

/// The same, newest first.
pub(super) fn of_period_before(
    db: &mut Db,
    period: i64,
    before: StakeId,
    limit: u32,
) -> QueryResult<Vec<Row>> {
    select_bets!(
        "WHERE b.period = ? AND b.stake_id < ? ORDER BY b.stake_id DESC LIMIT ?",
        period,
        before,
        limit
    )
    .load(db)
}

impl BetRequest {
    pub(super) fn is_for(&self, period: &Period) -> bool {
        self.period_id.as_ref().is_none_or(|named| *named == period.period_id)
    }

    /// The answer that this request's key got before, if it got one.
    pub(super) fn first_answer(&self, tx: &mut GameTx, table: &TableId) -> Result<Option<Bet>, BetError> {
        let Some(key) = &self.idempotency_key else { return Ok(None) };
        let id = cached!(
            "SELECT stake_id FROM color_bet_keys WHERE player_id = ? AND key = ?",
            self.account.player,
            key
        )
        .get_result(tx.db())
        .optional()?;
        let Some(id) = id else { return Ok(None) };
        let bet = find(tx.db(), id)?.ok_or(diesel::NotFound)?;
        if (bet.color, bet.amount, bet.denomination.currency, &bet.period.table)
            != (self.color, self.amount, self.account.currency, table)
            || !self.is_for(&bet.period)
        {
            return Err(BetError::KeyReused);
        }
        Ok(Some(Bet { status: BetStatus::Pending, settled_at: None, ..bet }))
    }
}
