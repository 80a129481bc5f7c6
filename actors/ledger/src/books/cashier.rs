//! Money that enters or leaves the casino.

use croupier_rules::money::{Currency, Money};
use diesel::prelude::*;

use super::transfers::{Entries, Transfer};
use super::{AccountKey, CurrencyTerms, Holder, Tx};
use crate::error::WalletError;
use crate::text::find_in_any_form;
use crate::{cached, wraps_wallet_errors};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderKind {
    Deposit,
    Withdrawal,
    /// One that was paid out before the database was lost, and is booked again after a restore.
    PaidWithdrawal,
    /// A correction by staff, in the player's favour or against it.
    AdjustmentCredit,
    AdjustmentDebit,
}

#[derive(Clone, Debug)]
pub struct Order {
    /// Who chose `key`, so that one source's keys cannot collide with another's.
    pub source: &'static str,
    pub key: String,
    pub account: AccountKey,
    pub kind: OrderKind,
    /// Above zero.
    pub amount: Money,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CashierError {
    #[error("A different transfer with this id exists")]
    ExistsWithDifferentBody,
    #[error("Invalid amount: it would take the total held in {0} past the limit")]
    SupplyExceeded(Currency),
    #[error(
        "Withdrawals are held after a restore, until betting is resumed; send one that was already paid with \
         \"replay\": true"
    )]
    WithdrawalsHeld,
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(CashierError);

impl Tx<'_> {
    /// Carries out an order once, and returns the balance that it left. A repeat returns that same balance.
    ///
    /// # Errors
    /// The key was used for another order, the player cannot pay, or the currency cannot take the deposit.
    pub fn transfer(&mut self, order: &Order) -> Result<Money, CashierError> {
        assert!(order.amount > Money::ZERO, "the kind gives an order its direction");
        let (kind, change) = match order.kind {
            OrderKind::Deposit => ("deposit", order.amount.0),
            OrderKind::Withdrawal | OrderKind::PaidWithdrawal => ("withdrawal", -order.amount.0),
            OrderKind::AdjustmentCredit => ("adjustment", order.amount.0),
            OrderKind::AdjustmentDebit => ("adjustment", -order.amount.0),
        };
        if self.holder_of(order.account.currency)? == Holder::Operator {
            return Err(WalletError::HeldByOperator(order.account.currency).into());
        }
        let account = self.account(order.account)?;
        let earlier: Option<((String, i64, i64), Option<i64>)> = find_in_any_form(&order.key, |key| {
            cached!(
                "SELECT t.kind, t.account_id, t.player, t.balance_after
                 FROM cashier_orders o JOIN transfers t ON t.id = o.transfer_id
                 WHERE o.source = ? AND o.key = ?",
                order.source,
                key
            )
            .get_result(self.ledger_db())
            .optional()
        })?;
        if let Some((body, balance)) = earlier {
            let same = body == (kind.to_owned(), account.id, change);
            return balance.filter(|_| same).map(Money).ok_or(CashierError::ExistsWithDifferentBody);
        }
        if order.kind == OrderKind::Withdrawal && self.awaits_resume_after_restore()? {
            return Err(CashierError::WithdrawalsHeld);
        }
        if change > 0 {
            self.check_room_for(order.account.currency, order.amount)?;
        }
        let entries = Entries { player: change, cashier: -change, ..Entries::default() };
        let (id, balance) = self
            .post(&account, Transfer { kind, stake: None, entries })?
            .ok_or(WalletError::InsufficientBalance)?;
        cached!(
            "INSERT INTO cashier_orders (transfer_id, source, key) VALUES (?, ?, ?)",
            id,
            order.source,
            &order.key
        )
        .execute(self.ledger_db())?;
        Ok(balance)
    }

    /// Deposits are held far below `i64::MAX`, so that no win ever has to be refused.
    fn check_room_for(&mut self, currency: Currency, deposit: Money) -> Result<(), CashierError> {
        if !CurrencyTerms::find(self.ledger_db(), currency)?.is_some_and(|terms| terms.enabled) {
            return Err(WalletError::CurrencyDisabled(currency).into());
        }
        // All accounts sum to zero, so what players and the escrow hold is what the other three lack.
        let others: Vec<i64> = cached!(
            "SELECT balance FROM accounts WHERE player_id IS NULL AND currency = ? AND kind <> 'escrow'",
            &currency
        )
        .load(self.ledger_db())?;
        let stored: i128 = others.into_iter().map(|balance| -i128::from(balance)).sum();
        let postings = self.effects.postings.iter().filter(|posting| posting.account.currency == currency);
        let this_batch: i128 =
            postings.map(|posting| i128::from(posting.entries.player + posting.entries.escrow)).sum();
        if stored + this_batch + i128::from(deposit.0) > i128::from(Money::MAX_SUPPLY.0) {
            return Err(CashierError::SupplyExceeded(currency));
        }
        Ok(())
    }
}
