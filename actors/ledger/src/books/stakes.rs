//! A stake's life: it is reserved, then confirmed or voided, and then settled or refunded.
//!
//! Its money lies in escrow from the first step to the last. Closing is keyed by the stake and not by its
//! outcome, so it can happen once.

use croupier_rules::money::{Expectation, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::revenue::{Closing, Takings};
use super::transfers::{Entries, Transfer};
use super::{AccountKey, Holder, PlayerSession, Tx, free_bets, gate, loss_marks};
use crate::error::WalletError;
use crate::storage::{Param, corrupt};
use crate::{cached, row, sql, stored_as};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StakeId(pub i64);

stored_as!(StakeId = |id: i64| StakeId(id));

impl From<StakeId> for Param<'_> {
    fn from(id: StakeId) -> Self {
        Param::Integer(id.0)
    }
}

#[derive(Clone, Debug)]
pub struct StakeRequest {
    pub account: AccountKey,
    /// The one that the player asked in. The operator's wallet takes no stake without it.
    pub session: Option<PlayerSession>,
    pub amount: Money,
    /// The ledger refuses to pay more.
    pub max_payout: Money,
    /// Of the game's rules, by which the audit replays the round.
    pub rules_version: u32,
    /// The grant behind a free bet, whose stake the bonus account puts up.
    pub bonus_id: Option<String>,
    /// The table that it is played at, for the operator's wallet, where players can win from each other.
    pub table_id: Option<String>,
    /// What the game returns in theory, for reports: 9500 is 95%.
    pub return_basis_points: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Stake {
    pub id: StakeId,
    pub opened_at: Timestamp,
}

/// Why a stake did not close.
#[derive(Debug, thiserror::Error)]
pub(super) enum CloseError {
    #[error("it is not an open stake of this game")]
    NotOpen,
    #[error("its game asked for {payout} minor units, and it can pay from 0 to {most}")]
    OutOfBounds { payout: i64, most: i64 },
    #[error(transparent)]
    Query(#[from] diesel::result::Error),
}

impl From<CloseError> for WalletError {
    fn from(error: CloseError) -> Self {
        match error {
            CloseError::NotOpen => WalletError::Stale,
            CloseError::Query(cause) => cause.into(),
            refusal => corrupt(refusal).into(),
        }
    }
}

row! {
    struct OpenStake {
        key: AccountKey,
        account_id: i64,
        amount: i64,
        max_payout: i64,
        bonus_id: Option<String>,
        return_basis_points: i64,
        holder: Holder,
        has_loss_limit: bool,
    }
}

/// How a stake leaves escrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With the whole return, which is zero for a loss.
    Settled(Money),
    /// Its round was not played.
    Refunded,
    /// It was never confirmed.
    Void,
}

stored_as!(
    Ending =
        |(status, payout): (String, Money)| Ending::stored(&status, payout).ok_or("an ending is unknown")?
);

/// A stake and how it ends.
#[derive(Clone, Copy)]
pub struct Closure {
    pub stake: StakeId,
    pub ending: Ending,
    /// For the reports. Without it, a settled stake counts at its `return_basis_points`.
    pub expected: Option<Expectation>,
}

impl From<(StakeId, Ending)> for Closure {
    fn from((stake, ending): (StakeId, Ending)) -> Self {
        Closure { stake, ending, expected: None }
    }
}

impl Ending {
    /// The stake's status afterwards, which is also the kind of its closing transfer.
    pub(crate) fn status(self) -> &'static str {
        match self {
            Ending::Settled(_) => "settled",
            Ending::Refunded => "refunded",
            Ending::Void => "void",
        }
    }

    /// The reverse of [`Self::status`]; `None` for a stake that has not closed.
    pub(crate) fn stored(status: &str, payout: Money) -> Option<Ending> {
        [Ending::Settled(payout), Ending::Refunded, Ending::Void]
            .into_iter()
            .find(|ending| ending.status() == status)
    }

    pub(crate) fn entries(self, amount: Money, free: bool) -> Entries {
        let player = match self {
            Ending::Settled(payout) => payout.0,
            // A free bet never comes back as cash.
            Ending::Refunded | Ending::Void if free => 0,
            Ending::Refunded | Ending::Void => amount.0,
        };
        let rest = amount.0 - player;
        let (house, bonus) = if free { (0, rest) } else { (rest, 0) };
        Entries { player, escrow: -amount.0, house, bonus, cashier: 0 }
    }
}

pub(crate) fn opening_entries(amount: Money, free: bool) -> Entries {
    let (player, bonus) = if free { (0, -amount.0) } else { (-amount.0, 0) };
    Entries { player, escrow: amount.0, bonus, ..Entries::default() }
}

impl Tx<'_> {
    /// Reserves and confirms in one write, for a stake of our own wallet.
    pub(crate) fn open_stake(&mut self, game: &str, request: &StakeRequest) -> Result<Stake, WalletError> {
        let (stake, _) = self.take(game, request, Holder::Own, "open")?;
        free_bets::take_one(self, request)?;
        Ok(stake)
    }

    /// For a stake of the operator's wallet. Returns it with its transfer's id.
    pub(crate) fn reserve(
        &mut self,
        game: &str,
        request: &StakeRequest,
    ) -> Result<(Stake, i64), WalletError> {
        self.take(game, request, Holder::Operator, "reserved")
    }

    pub(crate) fn confirm(&mut self, stake: StakeId, request: &StakeRequest) -> Result<(), WalletError> {
        let confirm =
            cached!("UPDATE stakes SET status = 'open' WHERE id = ? AND status = 'reserved'", stake);
        if confirm.execute(self.ledger_db())? == 1 {
            free_bets::take_one(self, request)
        } else {
            Err(WalletError::Stale)
        }
    }

    pub(crate) fn void(&mut self, game: &str, stake: StakeId) -> Result<(), WalletError> {
        Ok(self.close(game, (stake, Ending::Void).into())?)
    }

    /// At start-up: nobody is left to confirm what the last run reserved.
    pub(crate) fn void_all_reserved(&mut self) -> Result<(), WalletError> {
        self.close_those("reserved", Ending::Void)
    }

    /// After a restore: refunds every stake that its game has left open.
    ///
    /// # Errors
    /// Storage fails.
    pub fn refund_all_open(&mut self) -> Result<(), WalletError> {
        self.close_those("open", Ending::Refunded)
    }

    fn close_those(&mut self, status: &str, ending: Ending) -> Result<(), WalletError> {
        let stakes: Vec<(String, StakeId)> = sql!(
            "SELECT game, id FROM stakes WHERE closed_at IS NULL AND status = ?
             AND id NOT IN (SELECT stake_id FROM stakes_set_aside )",
            status
        )
        .load(self.ledger_db())?;
        stakes
            .iter()
            .try_for_each(|(game, id)| self.close_or_set_aside(game, &[(*id, ending).into()]).map(drop))
    }

    fn take(
        &mut self,
        game: &str,
        request: &StakeRequest,
        holder: Holder,
        status: &str,
    ) -> Result<(Stake, i64), WalletError> {
        gate::check(self, game, request)?;
        let account = self.account(request.account)?;
        let opened_at = self.now();
        cached!(
            concat!(
                "INSERT INTO stakes (id, player_id, account_id, holder, game, currency, amount, max_payout,
                                     rules_version, bonus_id, return_basis_points, status, opened_at, table_code)
                 VALUES (",
                crate::next_id!("stakes"),
                ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            ),
            request.account.player,
            account.id,
            holder.name(),
            game,
            &request.account.currency,
            request.amount,
            request.max_payout,
            request.rules_version,
            request.bonus_id.as_ref(),
            request.return_basis_points,
            status,
            opened_at,
            request.table_id.as_ref()
        )
        .execute(self.ledger_db())?;
        let id = StakeId(self.ledger_db().last_inserted_id()?);
        let entries = opening_entries(request.amount, request.bonus_id.is_some()).held_by(holder);
        let posted = self.post(&account, Transfer { kind: "stake", stake: Some(id), entries })?;
        Ok((Stake { id, opened_at }, posted.ok_or(WalletError::InsufficientBalance)?.0))
    }

    pub(super) fn close(&mut self, game: &str, closure: Closure) -> Result<(), CloseError> {
        let Closure { stake: id, ending, expected } = closure;
        let stake: OpenStake = cached!(
            "SELECT player_id, currency, account_id, amount, coalesce(max_payout, 0), bonus_id, return_basis_points,
                    holder = 'operator', EXISTS (SELECT 1 FROM loss_accounts WHERE account_id = stakes.account_id)
             FROM stakes WHERE id = ? AND game = ? AND status = ?",
            id,
            game,
            if ending == Ending::Void { "reserved" } else { "open" }
        )
        .get_result(self.ledger_db())
        .optional()?
        .ok_or(CloseError::NotOpen)?;
        let OpenStake { key, account_id, amount, max_payout: most, return_basis_points, holder, .. } = stake;
        if let Ending::Settled(Money(payout)) = ending
            && !(0..=most).contains(&payout)
        {
            return Err(CloseError::OutOfBounds { payout, most });
        }
        let free = stake.bonus_id.is_some();
        let entries = ending.entries(Money(amount), free);
        let gap =
            expected.map_or(0, |expected| expected.0 - i128::from(amount) * i128::from(return_basis_points));
        let gap = gap.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        cached!(
            "UPDATE stakes SET status = ?, expectation_gap = ?, payout = ?, closed_at = ? WHERE id = ?",
            ending.status(),
            gap,
            entries.player,
            self.now(),
            id
        )
        .execute(self.ledger_db())?;
        let transfer = Transfer { kind: ending.status(), stake: Some(id), entries: entries.held_by(holder) };
        let transfer = if entries.player == 0 {
            self.post_aside(account_id, key, transfer)?
        } else {
            let account = self.account(key)?;
            self.post(&account, transfer)?.ok_or_else(|| corrupt("a balance is below zero"))?.0
        };
        if holder == Holder::Operator {
            self.queue_closing_call(id, transfer, ending)?;
        }
        if let Some(bonus_id) = &stake.bonus_id {
            free_bets::end_round(self, bonus_id, ending)?;
        }
        if stake.has_loss_limit {
            loss_marks::add_round(self, account_id, if free { 0 } else { amount } - entries.player)?;
        }
        if let Some(takings) = Takings::of(ending, Money(amount), free, gap) {
            self.effects.closings.push(Closing {
                game: game.to_owned(),
                currency: key.currency,
                return_basis_points,
                takings,
            });
        }
        Ok(())
    }
}
