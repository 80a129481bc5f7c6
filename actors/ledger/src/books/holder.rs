//! Whose wallet holds the real currencies. It can change only while the other holds nothing.

use croupier_rules::money::Currency;
use diesel::prelude::*;

use super::{AccountKey, Tx, operator_sessions};
use crate::error::WalletError;
use crate::storage::Db;
use crate::{cached, sql, stored_as, wraps_wallet_errors};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Own,
    Operator,
}

impl Holder {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Holder::Own => "own",
            Holder::Operator => "operator",
        }
    }
}

// From SQL's `holder = 'operator'`.
stored_as!(Holder = |is_operator: bool| if is_operator { Holder::Operator } else { Holder::Own });

#[derive(Debug, thiserror::Error)]
pub enum HolderError {
    #[error(
        "wallet.callback_url is set, but Croupier's own wallet still holds real money (balances: {balances}, \
         open stakes: {stakes}); start without it, let the rounds end and withdraw the balances"
    )]
    OwnHoldsMoney { balances: i64, stakes: i64 },
    #[error(
        "wallet.callback_url is not set, but money of the operator's wallet is still in play (open stakes: \
         {stakes}, queued payments: {payments}); start with it until both are zero"
    )]
    OperatorIsOwed { stakes: i64, payments: i64 },
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(HolderError);

fn current(db: &mut Db) -> QueryResult<Holder> {
    cached!("SELECT holder = 'operator' FROM installation").get_result(db)
}

pub(crate) fn switch_to(tx: &mut Tx, holder: Holder) -> Result<(), HolderError> {
    if current(tx.ledger_db())? == holder {
        return Ok(());
    }
    let (balances, stakes, payments): (i64, i64, i64) = sql!(
        "SELECT (SELECT count(*) FROM accounts WHERE kind = 'player' AND currency <> ?1 AND balance <> 0),
                (SELECT count(*) FROM stakes WHERE closed_at IS NULL AND currency <> ?1),
                (SELECT count(*) FROM wallet_calls WHERE due_at IS NOT NULL)",
        &Currency::DEMO
    )
    .get_result(tx.ledger_db())?;
    if balances + stakes + payments > 0 {
        return Err(match holder {
            Holder::Operator => HolderError::OwnHoldsMoney { balances, stakes },
            Holder::Own => HolderError::OperatorIsOwed { stakes, payments },
        });
    }
    operator_sessions::forget_all(tx.ledger_db())?;
    sql!("UPDATE installation SET holder = ?", holder.name()).execute(tx.ledger_db())?;
    Ok(())
}

impl Tx<'_> {
    pub(crate) fn holder_of(&mut self, currency: Currency) -> QueryResult<Holder> {
        if currency == Currency::DEMO { Ok(Holder::Own) } else { current(self.ledger_db()) }
    }

    /// The operator's wallet knows nothing of the players who signed up here.
    pub(crate) fn check_can_hold(&mut self, account: AccountKey) -> Result<(), WalletError> {
        if self.holder_of(account.currency)? == Holder::Operator && self.player(account.player)?.is_own() {
            return Err(WalletError::DemoOnly);
        }
        Ok(())
    }
}
