//! Who holds what.

use std::collections::{BTreeMap, BTreeSet};

use super::Account;

/// A stake in escrow. Closing it uses it up, so the model cannot pay twice.
pub struct Ticket {
    account: Account,
    game: &'static str,
    amount: i64,
    is_free: bool,
}

#[derive(Default)]
pub struct Books {
    balances: BTreeMap<Account, i64>,
    escrow: BTreeMap<&'static str, i64>,
    settlements: Vec<String>,
    changed: BTreeSet<Account>,
}

impl Books {
    pub fn balance(&self, account: Account) -> i64 {
        self.balances.get(&account).copied().unwrap_or(0)
    }

    pub fn add(&mut self, account: Account, change: i64) {
        *self.balances.entry(account).or_default() += change;
        self.changed.insert(account);
        assert!(self.balance(account) >= 0, "{account} is overdrawn");
    }

    pub fn stake(&mut self, account: Account, game: &'static str, amount: i64, is_free: bool) -> Ticket {
        self.add(account, if is_free { 0 } else { -amount });
        *self.escrow.entry(account.currency.code).or_default() += amount;
        Ticket { account, game, amount, is_free }
    }

    pub fn settle(&mut self, ticket: Ticket, payout: i64) {
        self.settlements.push(format!("{} {} {} {payout}", ticket.account, ticket.game, ticket.amount));
        self.close(ticket, payout);
    }

    pub fn refund(&mut self, ticket: Ticket) {
        let cash = if ticket.is_free { 0 } else { ticket.amount };
        self.close(ticket, cash);
    }

    fn close(&mut self, ticket: Ticket, cash: i64) {
        *self.escrow.entry(ticket.account.currency.code).or_default() -= ticket.amount;
        self.add(ticket.account, cash);
    }

    pub fn is_escrow_empty(&self) -> bool {
        self.escrow.values().all(|&held| held == 0)
    }

    /// A sorted line for each account and each escrow that is not empty.
    pub fn balances(&self) -> Vec<String> {
        let players = self.balances.iter().map(|(account, held)| (account.to_string(), held));
        let escrow = self.escrow.iter().map(|(code, held)| (format!("escrow {code}"), held));
        let filled = escrow.chain(players).filter(|(_, held)| **held != 0);
        let mut lines: Vec<String> = filled.map(|(name, held)| format!("{name} {held}")).collect();
        lines.sort();
        lines
    }

    /// A sorted line for each stake that was settled.
    pub fn settlements(&self) -> Vec<String> {
        let mut lines = self.settlements.clone();
        lines.sort();
        lines
    }

    pub fn take_changes(&mut self) -> Vec<(Account, i64)> {
        std::mem::take(&mut self.changed)
            .into_iter()
            .map(|account| (account, self.balance(account)))
            .collect()
    }
}
