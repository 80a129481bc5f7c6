//! A stake's life: `reserve`, then `confirm` or `void`, then one `settle` or `refund`.
//!
//! Its money lies in escrow from the first step to the last. Closing is keyed by the stake and not by its
//! outcome, so it can happen once.

use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool, Text};
use serde::{Deserialize, Serialize};

use super::callbacks::Holder;
use super::ledger::{Entries, Transfer};
use super::revenue::{Closing, Takings};
use super::schema::stakes;
use super::{AccountKey, Tx, WalletError, gate};
use crate::players::{PlayerId, PlayerSession};
use crate::storage::{cached, corrupt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StakeId(pub i64);

#[derive(Clone, Debug)]
pub struct StakeRequest {
    pub account: AccountKey,
    /// The one that the player asked in. The operator's wallet takes no stake without it.
    pub session: Option<PlayerSession>,
    /// `mines`, `color` or `monopoly`. The ledger only passes it on to reports.
    pub game: &'static str,
    pub amount: Money,
    /// The grant behind a free bet, whose stake the bonus account puts up.
    pub bonus_id: Option<String>,
    /// What the game returns in theory, for reports: 9500 is 95%.
    pub return_basis_points: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Stake {
    pub id: StakeId,
    pub opened_at: Timestamp,
}

pub enum Admission<T> {
    Proceed,
    /// The request was answered before, and this is that answer. No stake is taken.
    Answered(T),
}

/// A game's side of taking a stake. It is in two steps so that a call to another wallet can lie between them.
pub trait StakeJob: Send + 'static {
    type Output: Send + 'static;
    type Error: From<WalletError> + Send + 'static;

    /// Decides whether the game still wants the stake. It writes nothing and may be asked more than once,
    /// the last time in the transaction of [`Self::record`].
    fn admit(&self, _tx: &mut Tx) -> Result<Admission<Self::Output>, Self::Error> {
        Ok(Admission::Proceed)
    }

    /// Writes the game's state for a confirmed stake. An error gives the stake back.
    fn record(self, tx: &mut Tx, stake: &Stake) -> Result<Self::Output, Self::Error>;
}

/// How a stake leaves escrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Settled(Money),
    Refunded,
    Void,
}

impl Ending {
    /// The stake's status afterwards, which is also the kind of its closing transfer.
    pub fn status(self) -> &'static str {
        match self {
            Ending::Settled(_) => "settled",
            Ending::Refunded => "refunded",
            Ending::Void => "void",
        }
    }

    /// The reverse of [`Self::status`]; `None` for a stake that has not closed.
    pub fn stored(status: &str, payout: Money) -> Option<Ending> {
        [Ending::Settled(payout), Ending::Refunded, Ending::Void]
            .into_iter()
            .find(|ending| ending.status() == status)
    }

    pub fn entries(self, amount: Money, free: bool) -> Entries {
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

pub(super) fn opening_entries(amount: Money, free: bool) -> Entries {
    let (player, bonus) = if free { (0, -amount.0) } else { (-amount.0, 0) };
    Entries { player, escrow: amount.0, bonus, ..Entries::default() }
}

impl Tx<'_> {
    /// Moves a stake of our own wallet into escrow, where it waits for [`Self::confirm`] or [`Self::void`].
    ///
    /// # Errors
    /// The player may not stake, or cannot pay.
    pub fn reserve(&mut self, request: &StakeRequest) -> Result<Stake, WalletError> {
        Ok(self.take(request, Holder::Own, "reserved")?.0)
    }

    /// # Errors
    /// [`WalletError::Stale`] unless the stake is reserved.
    pub fn confirm(&mut self, stake: StakeId) -> Result<(), WalletError> {
        let confirmed =
            cached!("UPDATE stakes SET status = 'open' WHERE id = ? AND status = 'reserved'", stake)
                .execute(self.db())?;
        if confirmed == 1 { Ok(()) } else { Err(WalletError::Stale) }
    }

    /// Gives back a stake that was never confirmed.
    ///
    /// # Errors
    /// [`WalletError::Stale`] unless the stake is reserved.
    pub fn void(&mut self, stake: StakeId) -> Result<(), WalletError> {
        self.close(stake, "reserved", Ending::Void)
    }

    /// Ends a stake's round. `payout` is the whole return, and zero for a loss.
    ///
    /// # Errors
    /// [`WalletError::Stale`] unless the stake is open.
    pub fn settle(&mut self, stake: StakeId, payout: Money) -> Result<(), WalletError> {
        self.close(stake, "open", Ending::Settled(payout))
    }

    /// Gives back a stake whose round was not played.
    ///
    /// # Errors
    /// [`WalletError::Stale`] unless the stake is open.
    pub fn refund(&mut self, stake: StakeId) -> Result<(), WalletError> {
        self.close(stake, "open", Ending::Refunded)
    }

    /// `reserve` and `confirm` in one write.
    pub(super) fn open_stake(&mut self, request: &StakeRequest) -> Result<Stake, WalletError> {
        Ok(self.take(request, Holder::Own, "open")?.0)
    }

    /// At start-up: nobody is left to confirm what the last run reserved.
    pub(crate) fn void_all_reserved(&mut self) -> Result<(), WalletError> {
        let reserved = stakes::table.filter(stakes::closed_at.is_null().and(stakes::status.eq("reserved")));
        reserved.select(stakes::id).load(self.db())?.into_iter().try_for_each(|id| self.void(StakeId(id)))
    }

    /// Moves a stake into escrow, and returns it with its transfer's id.
    pub(super) fn take(
        &mut self,
        request: &StakeRequest,
        holder: Holder,
        status: &str,
    ) -> Result<(Stake, i64), WalletError> {
        gate::check(self, request)?;
        let account = self.account(request.account)?;
        let opened_at = self.now();
        cached!(
            concat!(
                "INSERT INTO stakes (id, player_id, account_id, holder, game, currency, amount, bonus_id,
                                     return_basis_points, status, opened_at)
                 VALUES (",
                crate::storage::next_id!("stakes"),
                ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            ),
            request.account.player,
            account.id,
            holder.name(),
            request.game,
            &request.account.currency,
            request.amount,
            request.bonus_id.as_ref(),
            request.return_basis_points,
            status,
            opened_at
        )
        .execute(self.db())?;
        let id = StakeId(self.last_inserted_id()?);
        let entries = opening_entries(request.amount, request.bonus_id.is_some()).held_by(holder);
        let (transfer, _) = self.post(&account, Transfer { kind: "stake", stake: Some(id), entries })?;
        Ok((Stake { id, opened_at }, transfer))
    }

    fn close(&mut self, id: StakeId, expected_status: &str, ending: Ending) -> Result<(), WalletError> {
        let (player, account_id, game, currency, amount, free, return_basis_points, by_operator, limited): (
            i64,
            i64,
            String,
            String,
            i64,
            bool,
            i64,
            bool,
            bool,
        ) = cached!(
            "SELECT player_id, account_id, game, currency, amount, bonus_id IS NOT NULL, return_basis_points,
                    holder = 'operator', EXISTS (SELECT 1 FROM loss_accounts WHERE account_id = stakes.account_id)
                 FROM stakes WHERE id = ? AND status = ?",
            id,
            expected_status
        )
        .returning::<(BigInt, BigInt, Text, Text, BigInt, Bool, BigInt, Bool, Bool)>()
        .get_result(self.db())
        .optional()?
        .ok_or(WalletError::Stale)?;
        let key = AccountKey { player: PlayerId(player), currency: currency.parse().map_err(corrupt)? };
        let entries = ending.entries(Money(amount), free);
        cached!(
            "UPDATE stakes SET status = ?, payout = ?, closed_at = ? WHERE id = ?",
            ending.status(),
            entries.player,
            self.now(),
            id
        )
        .execute(self.db())?;
        let transfer = Transfer {
            kind: ending.status(),
            stake: Some(id),
            entries: entries.held_by(Holder::stored(by_operator)),
        };
        let transfer = if entries.player == 0 {
            self.post_aside(account_id, key, transfer)?
        } else {
            let account = self.account(key)?;
            self.post(&account, transfer)?.0
        };
        if by_operator {
            self.queue_closing_call(id, transfer, ending)?;
        }
        if limited {
            crate::protection::add_round(self, account_id, if free { 0 } else { amount } - entries.player)?;
        }
        if let Some(takings) = Takings::of(ending, Money(amount), free) {
            self.effects.closings.push(Closing {
                game,
                currency: key.currency,
                return_basis_points,
                takings,
            });
        }
        Ok(())
    }
}
