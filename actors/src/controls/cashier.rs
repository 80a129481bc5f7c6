use croupier_ledger::{Author, CashierError, Order, OrderKind, Tx, cached};
use croupier_rules::money::{Currency, Money};
use serde::Serialize;

use crate::players;

#[derive(Serialize)]
struct Holding {
    currency: Currency,
    balance: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    transaction: Option<i64>,
}

/// [`Tx::transfer`], with its entry in the change log. A repeat moves nothing, and so logs nothing.
///
/// # Errors
/// As for [`Tx::transfer`].
pub fn logged_transfer(tx: &mut Tx, author: &Author, order: &Order) -> Result<Money, CashierError> {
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
    let transaction = cached!("SELECT max(id) FROM transfers").get_result(tx.db())?;
    let subject = players::subject(&tx.player(order.account.player)?.external_id);
    author.record(tx, action, &subject, holding(before, None), holding(after, transaction))?;
    Ok(balance)
}
