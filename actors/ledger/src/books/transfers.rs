//! The only code that writes a transfer or a balance.
//!
//! Invariants, each also held by the schema: a transfer's entries sum to zero; a player's balance and the
//! escrow are never negative; transfers are only ever appended.

use std::collections::BTreeMap;

use croupier_rules::money::{Currency, Money};
use diesel::prelude::*;

use super::accounts::{Account, CASINO_ACCOUNTS};
use super::{AccountKey, Balance, Holder, StakeId, Tx};
use crate::storage::{Db, corrupt};
use crate::{cached, row};

row! {
    /// What one transfer adds to each account, in minor units.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Entries {
        pub player: i64,
        /// Stakes whose round is not over.
        pub escrow: i64,
        pub house: i64,
        /// Lends free bets their stakes and pays their wins.
        pub bonus: i64,
        /// The outside world: deposits come from it and withdrawals go to it.
        pub cashier: i64,
    }
}

impl Entries {
    /// Money in the operator's wallet comes from the outside world and goes back to it.
    pub fn held_by(self, holder: Holder) -> Entries {
        match holder {
            Holder::Own => self,
            Holder::Operator => Entries { player: 0, cashier: self.cashier + self.player, ..self },
        }
    }

    /// In the order of [`CASINO_ACCOUNTS`].
    pub fn of_the_casino(self) -> [i64; 4] {
        [self.escrow, self.house, self.bonus, self.cashier]
    }
}

pub(crate) struct Transfer {
    pub kind: &'static str,
    pub stake: Option<StakeId>,
    pub entries: Entries,
}

/// A transfer of the current batch.
pub(crate) struct Posting {
    pub account: AccountKey,
    pub entries: Entries,
    /// The player's new balance, if it changed.
    pub balance: Option<Balance>,
}

impl Tx<'_> {
    /// Appends a transfer to a player's history and moves their balance. Returns its id and that balance, or
    /// `None` if the player cannot pay.
    pub(crate) fn post(
        &mut self,
        account: &Account,
        transfer: Transfer,
    ) -> QueryResult<Option<(i64, Money)>> {
        let change = Money(transfer.entries.player);
        let amount =
            account.balance.amount.checked_add(change).ok_or_else(|| corrupt("a balance would overflow"))?;
        if amount < Money::ZERO {
            return Ok(None);
        }
        let id = self.append(account.id, &transfer, Some(amount), account.last_transfer_id)?;
        let moved = change != Money::ZERO;
        let balance = Balance { amount, version: account.balance.version + i64::from(moved) };
        cached!(
            "UPDATE accounts SET balance = ?, version = ?, last_transfer_id = ?, net_result = net_result + ?,
                                 played_at = coalesce(?, played_at)
             WHERE id = ?",
            amount,
            balance.version,
            id,
            transfer.stake.map_or(0, |_| transfer.entries.player + transfer.entries.cashier),
            (transfer.entries.escrow > 0).then_some(self.now()),
            account.id
        )
        .execute(self.ledger_db())?;
        self.effects.postings.push(Posting {
            account: account.key,
            entries: transfer.entries,
            balance: moved.then_some(balance),
        });
        Ok(Some((id, amount)))
    }

    /// Appends a transfer that stays among the casino's accounts, without touching the player's row. Returns its id.
    pub(crate) fn post_aside(
        &mut self,
        account_id: i64,
        account: AccountKey,
        transfer: Transfer,
    ) -> QueryResult<i64> {
        assert_eq!(transfer.entries.player, 0, "a player's money moves through `post`");
        let id = self.append(account_id, &transfer, None, None)?;
        self.effects.postings.push(Posting { account, entries: transfer.entries, balance: None });
        Ok(id)
    }

    fn append(
        &mut self,
        account_id: i64,
        transfer: &Transfer,
        balance: Option<Money>,
        previous: Option<i64>,
    ) -> QueryResult<i64> {
        let Entries { player, escrow, house, bonus, cashier } = transfer.entries;
        cached!(
            concat!(
                "INSERT INTO transfers (id, kind, account_id, stake_id, player, escrow, house, bonus, cashier,
                                        balance_after, previous_id, created_at)
                 VALUES (",
                crate::next_id!("transfers"),
                ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            ),
            transfer.kind,
            account_id,
            transfer.stake,
            player,
            escrow,
            house,
            bonus,
            cashier,
            balance,
            previous,
            self.now()
        )
        .execute(self.ledger_db())?;
        self.ledger_db().last_inserted_id()
    }
}

/// Every bet touches the casino's accounts, so their rows are written once a batch.
pub(crate) fn update_casino_accounts(db: &mut Db, postings: &[Posting]) -> QueryResult<()> {
    let mut changes = BTreeMap::<(Currency, &str), i128>::new();
    for posting in postings {
        for (kind, amount) in CASINO_ACCOUNTS.into_iter().zip(posting.entries.of_the_casino()) {
            if amount != 0 {
                *changes.entry((posting.account.currency, kind)).or_default() += i128::from(amount);
            }
        }
    }
    for ((currency, kind), change) in changes {
        cached!(
            "UPDATE accounts SET balance = balance + ?, version = version + 1
             WHERE player_id IS NULL AND currency = ? AND kind = ?",
            i64::try_from(change).map_err(corrupt)?,
            &currency,
            kind
        )
        .execute(db)?;
    }
    Ok(())
}
