//! Players' accounts: one for each player and currency.

use croupier_rules::money::{Currency, Money};
use diesel::prelude::*;

use super::players::PlayerId;
use super::{Balance, Tx};
use crate::error::WalletError;
use crate::storage::{Db, Readers};
use crate::{cached, row, sql};

/// The accounts that the casino keeps in each currency, in the order of a transfer's columns.
pub(crate) const CASINO_ACCOUNTS: [&str; 4] = ["escrow", "house", "bonus", "cashier"];

row! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct AccountKey {
        pub player: PlayerId,
        pub currency: Currency,
    }
}

pub(crate) struct Account {
    pub id: i64,
    pub key: AccountKey,
    pub balance: Balance,
    pub last_transfer_id: Option<i64>,
}

pub(crate) fn find(db: &mut Db, key: AccountKey) -> QueryResult<Option<Account>> {
    let row = cached!(
        "SELECT id, balance, version, last_transfer_id FROM accounts WHERE player_id = ? AND currency = ?",
        key.player,
        &key.currency
    )
    .get_result(db)
    .optional()?;
    Ok(row.map(|(id, balance, last_transfer_id)| Account { id, key, balance, last_transfer_id }))
}

/// The balance that the player is shown: the ledger's, or the last that the operator's wallet reported.
fn balance(db: &mut Db, key: AccountKey) -> QueryResult<Balance> {
    let row: Option<Balance> = cached!(
        "SELECT coalesce(reported_balance, balance), version FROM accounts WHERE player_id = ? AND currency = ?",
        key.player,
        &key.currency
    )
    .get_result(db)
    .optional()?;
    Ok(row.unwrap_or_default())
}

impl Tx<'_> {
    /// The account's balance with every earlier job applied; zero if it was never opened.
    pub fn balance(&mut self, key: AccountKey) -> QueryResult<Balance> {
        balance(self.ledger_db(), key)
    }

    /// Opens the account if it is new. From then on its currency counts as used, which freezes its decimals.
    pub fn open_account(&mut self, key: AccountKey) -> Result<Balance, WalletError> {
        self.check_can_hold(key)?;
        self.account(key)?;
        Ok(self.balance(key)?)
    }

    pub(crate) fn account(&mut self, key: AccountKey) -> QueryResult<Account> {
        if let Some(account) = find(self.ledger_db(), key)? {
            return Ok(account);
        }
        for kind in CASINO_ACCOUNTS {
            cached!(
                "INSERT INTO accounts (kind, currency) VALUES (?, ?) ON CONFLICT DO NOTHING",
                kind,
                &key.currency
            )
            .execute(self.ledger_db())?;
        }
        cached!(
            "INSERT INTO accounts (kind, player_id, currency) VALUES ('player', ?, ?)",
            key.player,
            &key.currency
        )
        .execute(self.ledger_db())?;
        find(self.ledger_db(), key)?.ok_or(diesel::NotFound)
    }
}

impl Readers {
    /// The account's committed balance; zero if it was never opened.
    pub async fn balance(&self, key: AccountKey) -> Result<Balance, WalletError> {
        self.read(move |db| balance(db, key)).await
    }

    /// The committed balance of each account that the player has.
    pub async fn balances(&self, player: PlayerId) -> Result<Vec<(Currency, Money)>, WalletError> {
        let all = sql!(
            "SELECT currency, coalesce(reported_balance, balance) FROM accounts WHERE player_id = ?",
            player
        );
        self.read(|db| all.load(db)).await
    }
}
