//! Balances are published, not delivered: a listener finds the latest value, and the wallet never waits for it.

use std::collections::HashMap;
use std::sync::Arc;

use croupier_rules::money::Money;
use parking_lot::Mutex;
use tokio::sync::watch;

use super::AccountKey;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Balance {
    pub amount: Money,
    /// Rises with every change, so that a listener can drop what is older than it has shown.
    pub version: i64,
}

#[derive(Clone, Default)]
pub(super) struct Balances(Arc<Mutex<HashMap<AccountKey, watch::Sender<Balance>>>>);

impl Balances {
    pub fn watch(&self, account: AccountKey) -> BalanceWatch {
        let receiver = self.0.lock().entry(account).or_default().subscribe();
        BalanceWatch { receiver, _subscription: Subscription { balances: self.clone(), account } }
    }

    pub fn publish(&self, changes: impl Iterator<Item = (AccountKey, Balance)>) {
        let channels = self.0.lock();
        for (account, balance) in changes {
            if let Some(channel) = channels.get(&account) {
                channel.send_replace(balance);
            }
        }
    }
}

/// The changes to one account. It starts at version 0: watch first, then read the balance, and keep whichever
/// has the higher version. A job's change is here before its result is.
pub struct BalanceWatch {
    receiver: watch::Receiver<Balance>,
    /// Declared last, so that it is dropped after the receiver that it counts.
    _subscription: Subscription,
}

impl BalanceWatch {
    pub fn latest(&self) -> Balance {
        *self.receiver.borrow()
    }

    /// Waits for a change that this watch has not yet returned.
    pub async fn changed(&mut self) -> Balance {
        self.receiver.changed().await.expect("a channel outlives its receivers");
        *self.receiver.borrow_and_update()
    }
}

struct Subscription {
    balances: Balances,
    account: AccountKey,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut channels = self.balances.0.lock();
        if channels.get(&self.account).is_some_and(|channel| channel.receiver_count() == 0) {
            channels.remove(&self.account);
        }
    }
}
