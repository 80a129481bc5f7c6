//! A bet, and the job that stores it with its stake.

use std::sync::Arc;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{
    AccountKey, Admission, GameTx, PlayerId, PlayerSession, Stake, StakeId, StakeJob, StakeRequest,
    WalletError, cached, wraps_wallet_errors,
};
use croupier_rules::color::Color;
use croupier_rules::money::{AmountError, Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool, Nullable, Text};

use super::{Period, RULES_VERSION, periods};

/// For one player. It bounds what a player can make the server settle and send at a period's end.
pub const MAX_BETS_PER_PERIOD: i64 = 10_000;

pub struct BetRequest {
    pub account: AccountKey,
    pub session: Option<PlayerSession>,
    pub color: Color,
    pub amount: Money,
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
    #[error("Invalid currency: colour prediction is played in {0}")]
    WrongCurrency(Currency),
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
    pub amount: Money,
    pub placed_at: Timestamp,
    pub status: BetStatus,
    pub settled_at: Option<Timestamp>,
}

/// A bet joined with its stake.
#[derive(Queryable)]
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
}

type Columns = (
    BigInt,
    BigInt,
    BigInt,
    Text,
    BigInt,
    BigInt,
    Nullable<BigInt>,
    Bool,
    Nullable<BigInt>,
    Nullable<BigInt>,
);

macro_rules! select_bets {
    ($rest:literal $(, $param:expr)*) => {
        cached!(
            concat!(
                "SELECT b.stake_id, b.period, b.player_id, b.color, b.amount, b.placed_at, b.previous_id,
                        s.status = 'refunded', s.payout, s.closed_at
                 FROM color_bets b JOIN stakes s ON s.id = b.stake_id ",
                $rest
            )
            $(, $param)*
        )
        .returning::<Columns>()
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

impl BetRequest {
    pub(super) fn is_for(&self, period: &Period) -> bool {
        self.period_id.as_ref().is_none_or(|named| *named == period.period_id)
    }

    /// The answer that this request's key got before, if it got one.
    pub(super) fn first_answer(&self, tx: &mut GameTx) -> Result<Option<Bet>, BetError> {
        let Some(key) = &self.idempotency_key else { return Ok(None) };
        let id = cached!(
            "SELECT stake_id FROM color_bet_keys WHERE player_id = ? AND key = ?",
            self.account.player,
            key
        )
        .returning::<BigInt>()
        .get_result(tx.db())
        .optional()?;
        let Some(id) = id else { return Ok(None) };
        let bet = find(tx.db(), StakeId(id))?.ok_or(diesel::NotFound)?;
        if (bet.color, bet.amount, bet.period.denomination.currency)
            != (self.color, self.amount, self.account.currency)
            || !self.is_for(&bet.period)
        {
            return Err(BetError::KeyReused);
        }
        Ok(Some(Bet { status: BetStatus::Pending, settled_at: None, ..bet }))
    }
}

/// A bet that the clock has admitted.
pub(super) struct Placement {
    pub request: BetRequest,
    pub period: Arc<Period>,
    pub placed_at: Timestamp,
}

impl Placement {
    pub fn stake(&self) -> StakeRequest {
        StakeRequest {
            account: self.request.account,
            session: self.request.session.clone(),
            amount: self.request.amount,
            max_payout: self.period.multiplier.winnings(self.request.amount),
            rules_version: RULES_VERSION,
            table_id: None,
            bonus_id: None,
            return_basis_points: self.period.multiplier.return_basis_points(),
        }
    }
}

impl StakeJob for Placement {
    type Output = Bet;
    type Error = BetError;

    fn admit(&self, tx: &mut GameTx) -> Result<Admission<Bet>, BetError> {
        if let Some(bet) = self.request.first_answer(tx)? {
            return Ok(Admission::Answered(bet));
        }
        let (open, placed): (bool, Option<i64>) = cached!(
            "SELECT status = 'active',
                    (SELECT bets_in_last_period FROM color_players WHERE player_id = ?1 AND last_period = ?2)
             FROM color_periods WHERE id = ?2",
            self.request.account.player,
            self.period.id
        )
        .returning::<(Bool, Nullable<BigInt>)>()
        .get_result(tx.db())?;
        if !open {
            Err(BetError::Closed)
        } else if placed.unwrap_or(0) >= MAX_BETS_PER_PERIOD {
            Err(BetError::TooMany)
        } else {
            Ok(Admission::Proceed)
        }
    }

    fn record(self, tx: &mut GameTx, stake: &Stake) -> Result<Bet, BetError> {
        let Placement { request, period, placed_at } = self;
        let BetRequest { account: AccountKey { player, .. }, color, amount, idempotency_key, .. } = request;
        let id = stake.id;
        cached!(
            "INSERT INTO color_bets (stake_id, period, player_id, color, amount, placed_at, previous_id)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, (SELECT last_bet_id FROM color_players WHERE player_id = ?3))",
            id,
            period.id,
            player,
            color.name(),
            amount,
            placed_at
        )
        .execute(tx.db())?;
        cached!(
            "INSERT INTO color_players VALUES (?1, ?2, ?3, 1)
             ON CONFLICT DO UPDATE SET last_bet_id = ?2, last_period = ?3,
                bets_in_last_period = iif(last_period = ?3, bets_in_last_period + 1, 1)",
            player,
            id,
            period.id
        )
        .execute(tx.db())?;
        if let Some(key) = &idempotency_key {
            cached!("INSERT INTO color_bet_keys VALUES (?, ?, ?)", player, key, id).execute(tx.db())?;
        }
        if tracing::enabled!(tracing::Level::DEBUG) {
            let (period, amount) = (period.period_id.clone(), period.denomination.describe(amount));
            tx.after_commit(move || {
                tracing::debug!(period, bet = id.0, player = player.0, amount, "colour bet placed");
            });
        }
        Ok(Bet { id, player, period, color, amount, placed_at, status: BetStatus::Pending, settled_at: None })
    }
}
