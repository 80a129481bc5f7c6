//! Players' accounts: one for each player and currency.

use croupier_rules::money::{Currency, Money};
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable};

use super::players::PlayerId;
use super::schema::accounts;
use super::{Balance, Tx};
use crate::cached;
use crate::error::WalletError;
use crate::storage::{Db, Readers, corrupt};

/// The accounts that the casino keeps in each currency, in the order of a transfer's columns.
pub(crate) const CASINO_ACCOUNTS: [&str; 4] = ["escrow", "house", "bonus", "cashier"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AccountKey {
    pub player: PlayerId,
    pub currency: Currency,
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
    .returning::<(BigInt, BigInt, BigInt, Nullable<BigInt>)>()
    .get_result(db)
    .optional()?;
    Ok(row.map(|(id, balance, version, last_transfer_id)| Account {
        id,
        key,
        balance: Balance { amount: Money(balance), version },
        last_transfer_id,
    }))
}

/// The balance that the player is shown: the ledger's, or the last that the operator's wallet reported.
fn balance(db: &mut Db, key: AccountKey) -> QueryResult<Balance> {
    let row = cached!(
        "SELECT coalesce(reported_balance, balance), version FROM accounts WHERE player_id = ? AND currency = ?",
        key.player,
        &key.currency
    )
    .returning::<(BigInt, BigInt)>()
    .get_result(db)
    .optional()?;
    Ok(row.map(|(amount, version)| Balance { amount: Money(amount), version }).unwrap_or_default())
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
        let query = accounts::table.filter(accounts::player_id.eq(player.0)).select((
            accounts::currency,
            accounts::balance,
            accounts::reported_balance,
        ));
        let convert = |(code, balance, reported): (String, i64, Option<i64>)| {
            Ok((code.parse().map_err(corrupt)?, Money(reported.unwrap_or(balance))))
        };
        self.read(move |db| query.load(db)?.into_iter().map(convert).collect()).await
    }
}
