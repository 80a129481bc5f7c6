//! How the writer tells the outbox, without waiting, which accounts have a payment due.

use std::collections::HashSet;

use parking_lot::Mutex;
use tokio::sync::Notify;

#[derive(Default)]
pub(crate) struct AccountsOwed {
    accounts: Mutex<HashSet<i64>>,
    added: Notify,
}

impl AccountsOwed {
    pub fn add(&self, accounts: Vec<i64>) {
        if !accounts.is_empty() {
            self.accounts.lock().extend(accounts);
            self.added.notify_one();
        }
    }

    /// Waits for some to be added, and takes them.
    pub async fn take(&self) -> HashSet<i64> {
        self.added.notified().await;
        std::mem::take(&mut *self.accounts.lock())
    }
}
