//! A player's transactions, read by following their account's chain of transfers.

use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::{AccountKey, StakeId, accounts};
use crate::error::WalletError;
use crate::storage::{Db, Readers};
use crate::{row, sql};

/// Refused bets lie in the chain without being shown, and cost a player nothing, so a page's walk is bounded.
const SPARE_STEPS: i64 = 1000;
const STEPS_PER_ROW: i64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransactionKind {
    Stake,
    Win,
    BonusWin,
    Refund,
    Deposit,
    Withdrawal,
    AdjustmentCredit,
    AdjustmentDebit,
}

/// A transfer that changed a player's balance.
#[derive(Clone, Debug)]
pub struct Transaction {
    pub id: i64,
    pub kind: TransactionKind,
    pub game: Option<String>,
    pub stake: Option<StakeId>,
    /// Above zero; the kind gives the direction.
    pub amount: Money,
    /// `None` until the operator's wallet has reported it.
    pub balance_after: Option<Money>,
    /// The operator's wallet has not accepted it yet.
    pub pending: bool,
    pub created_at: Timestamp,
}

row! {
    struct Row {
        id: i64,
        kind: String,
        game: Option<String>,
        bonus_id: Option<String>,
        stake_id: Option<StakeId>,
        player: i64,
        balance_after: Option<Money>,
        created_at: Timestamp,
        pending: bool,
    }
}

impl From<Row> for Transaction {
    fn from(row: Row) -> Self {
        let kind = match row.kind.as_str() {
            "stake" => TransactionKind::Stake,
            "settled" if row.bonus_id.is_some() => TransactionKind::BonusWin,
            "settled" => TransactionKind::Win,
            "refunded" | "void" => TransactionKind::Refund,
            "adjustment" if row.player > 0 => TransactionKind::AdjustmentCredit,
            "adjustment" => TransactionKind::AdjustmentDebit,
            _ if row.player > 0 => TransactionKind::Deposit,
            _ => TransactionKind::Withdrawal,
        };
        Transaction {
            id: row.id,
            kind,
            game: row.game,
            stake: row.stake_id,
            amount: Money(row.player.abs()),
            balance_after: row.balance_after,
            pending: row.pending,
            created_at: row.created_at,
        }
    }
}

impl Readers {
    /// Newest first, from the one before the transaction `before`. That must be one of this account's.
    pub async fn transactions(
        &self,
        key: AccountKey,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Transaction>, WalletError> {
        self.read(move |db| page(db, key, before, limit)).await
    }
}

fn page(db: &mut Db, key: AccountKey, before: Option<i64>, limit: u32) -> QueryResult<Vec<Transaction>> {
    let Some(account) = accounts::find(db, key)? else { return Ok(Vec::new()) };
    let newest = match before {
        None => account.last_transfer_id,
        Some(id) => sql!("SELECT previous_id FROM transfers WHERE id = ? AND account_id = ?", id, account.id)
            .get_result::<Option<i64>>(db)
            .optional()?
            .flatten(),
    };
    let rows: Vec<Row> = sql!(
        "WITH RECURSIVE changes AS NOT MATERIALIZED (
             SELECT t.id, t.kind, s.game, s.bonus_id, t.stake_id, t.created_at, t.previous_id,
                    CASE WHEN s.holder IS NOT 'operator' THEN t.player
                         WHEN s.status IN ('reserved', 'void') THEN 0 ELSE t.cashier END AS change,
                    iif(s.holder IS 'operator', (SELECT balance FROM wallet_calls WHERE id = t.id),
                        t.balance_after) AS balance
             FROM transfers t LEFT JOIN stakes s ON s.id = t.stake_id
         ), chain (id, previous_id, shown, steps) AS (
             SELECT id, previous_id, change <> 0, 1 FROM changes WHERE id = ?1
             UNION ALL
             SELECT t.id, t.previous_id, shown + (t.change <> 0), steps + 1
             FROM chain CROSS JOIN changes t ON t.id = chain.previous_id WHERE shown < ?2 AND steps < ?3
         )
         SELECT t.id, t.kind, t.game, t.bonus_id, t.stake_id, t.change, t.balance, t.created_at,
                EXISTS (SELECT 1 FROM wallet_calls WHERE id = t.id AND due_at IS NOT NULL)
         FROM chain CROSS JOIN changes t ON t.id = chain.id
         WHERE t.change <> 0 ORDER BY t.id DESC LIMIT ?2",
        newest,
        limit,
        SPARE_STEPS + STEPS_PER_ROW * i64::from(limit)
    )
    .load(db)?;
    Ok(rows.into_iter().map(Transaction::from).collect())
}
