use croupier_rules::money::{Currency, Money};
use diesel::prelude::*;
use serde::Serialize;

use crate::players;
use crate::staff::Author;
use crate::wallet::schema::transfers;
use crate::wallet::{CashierError, Order, OrderKind, Tx};

#[derive(Serialize)]
struct Holding {
    currency: Currency,
    balance: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    transaction: Option<i64>,
}

impl Author {
    /// [`Tx::transfer`], with its entry in the change log. A repeat moves nothing, and so logs nothing.
    ///
    /// # Errors
    /// As for [`Tx::transfer`].
    pub fn transfer(&self, tx: &mut Tx, order: &Order) -> Result<Money, CashierError> {
        let action = match order.kind {
            OrderKind::Deposit => "cashier.deposit",
            OrderKind::Withdrawal | OrderKind::PaidWithdrawal => "cashier.withdrawal",
            OrderKind::AdjustmentCredit | OrderKind::AdjustmentDebit => "cashier.adjustment",
        };
        let denomination = tx.denomination(order.account.currency)?;
        let holding = |amount, transaction| Holding {
            currency: denomination.currency,
            balance: denomination.decimal(amount).to_string(),
            transaction,
        };
        let before = tx.balance(order.account)?.amount;
        let balance = tx.transfer(order)?;
        let after = tx.balance(order.account)?.amount;
        if after == before {
            return Ok(balance);
        }
        let transaction = transfers::table.select(diesel::dsl::max(transfers::id)).get_result(tx.db())?;
        let subject = players::subject(&tx.player(order.account.player)?.external_id);
        self.record(tx, action, &subject, holding(before, None), holding(after, transaction))?;
        Ok(balance)
    }
}
