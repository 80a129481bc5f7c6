//! Balances are published, not delivered: a listener finds the latest value, and the wallet never waits for it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use croupier_rules::money::Money;
use parking_lot::Mutex;

use super::AccountKey;
use crate::row;

row! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Balance {
        pub amount: Money,
        /// Rises with every change, so that a listener can drop what is older than it has shown.
        pub version: i64,
    }
}

struct Slot<F: ?Sized = dyn Fn() + Send + Sync> {
    latest: Mutex<Balance>,
    on_change: F,
}

#[derive(Clone, Default)]
pub(crate) struct Balances(Arc<Mutex<HashMap<AccountKey, Vec<Arc<Slot>>>>>);

impl Balances {
    pub fn watch(&self, account: AccountKey, on_change: impl Fn() + Send + Sync + 'static) -> BalanceWatch {
        let slot: Arc<Slot> = Arc::new(Slot { latest: Mutex::default(), on_change });
        self.0.lock().entry(account).or_default().push(slot.clone());
        BalanceWatch { slot, balances: self.clone(), account }
    }

    pub fn publish(&self, changes: impl Iterator<Item = (AccountKey, Balance)>) {
        let watched = self.0.lock();
        for (account, balance) in changes {
            for slot in watched.get(&account).into_iter().flatten() {
                *slot.latest.lock() = balance;
                (slot.on_change)();
            }
        }
    }
}

/// The changes to one account. It starts at version 0: watch first, then read the balance, and keep whichever
/// has the higher version. A job's change is here before its result is.
pub struct BalanceWatch {
    slot: Arc<Slot>,
    balances: Balances,
    account: AccountKey,
}

impl BalanceWatch {
    pub fn latest(&self) -> Balance {
        *self.slot.latest.lock()
    }
}

impl Drop for BalanceWatch {
    fn drop(&mut self) {
        if let Entry::Occupied(mut slots) = self.balances.0.lock().entry(self.account) {
            slots.get_mut().retain(|slot| !Arc::ptr_eq(slot, &self.slot));
            if slots.get().is_empty() {
                slots.remove();
            }
        }
    }
}
