//! What a player is owed: the wins and refunds that the operator's wallet has yet to accept, or that are set aside.

use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;

use super::{AccountKey, StakeId};
use crate::error::WalletError;
use crate::storage::{Db, Readers};
use crate::{row, sql};

row! {
    #[derive(Clone, Debug)]
    pub struct PendingPayment {
        pub stake: StakeId,
        pub game: String,
        pub amount: Money,
        pub created_at: Timestamp,
    }
}

#[derive(Clone, Debug)]
pub struct PendingPayments {
    /// Of all of them, listed or not.
    pub total: Money,
    pub newest: Vec<PendingPayment>,
}

impl Readers {
    /// A lost round owes nothing, and neither does a bet that was never confirmed, so their calls are left out.
    pub async fn pending_payments(
        &self,
        key: AccountKey,
        limit: u32,
    ) -> Result<PendingPayments, WalletError> {
        let read = move |db: &mut Db| {
            sql!(
                "SELECT *, sum(payout) OVER () FROM (
                     SELECT s.id, s.game, s.payout, c.created_at
                     FROM accounts a CROSS JOIN wallet_calls c ON c.account_id = a.id AND c.due_at IS NOT NULL
                     CROSS JOIN stakes s ON s.id = c.stake_id
                     WHERE a.player_id = ?1 AND a.currency = ?2 AND s.status <> 'void'
                     UNION ALL
                     SELECT s.id, s.game, iif(ending = 'settled', a.payout, amount * (bonus_id IS NULL)), since
                     FROM stakes_set_aside a CROSS JOIN stakes s ON s.id = a.stake_id
                     WHERE s.player_id = ?1 AND s.currency = ?2 AND s.status = 'open'
                 ) WHERE payout > 0 ORDER BY created_at DESC, id DESC LIMIT ?3",
                key.player,
                &key.currency,
                limit
            )
            .load::<(PendingPayment, Money)>(db)
        };
        let rows = self.read(read).await?;
        let total = rows.first().map_or(Money::ZERO, |&(_, total)| total);
        Ok(PendingPayments { total, newest: rows.into_iter().map(|(payment, _)| payment).collect() })
    }
}
