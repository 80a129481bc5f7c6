//! A player's transactions, read by following their account's chain of transfers.

use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable, Text};

use super::schema::transfers;
use super::{AccountKey, StakeId, Wallet, WalletError, accounts};
use crate::storage::cached;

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
    pub balance_after: Money,
    pub created_at: Timestamp,
}

#[derive(Queryable)]
struct Row {
    id: i64,
    kind: String,
    game: Option<String>,
    bonus_id: Option<String>,
    stake_id: Option<i64>,
    player: i64,
    balance_after: i64,
    created_at: i64,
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
            stake: row.stake_id.map(StakeId),
            amount: Money(row.player.abs()),
            balance_after: Money(row.balance_after),
            created_at: Timestamp(row.created_at),
        }
    }
}

impl Wallet {
    /// Newest first, from the one before the transaction `before`. That must be one of this account's.
    pub async fn transactions(
        &self,
        key: AccountKey,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Transaction>, WalletError> {
        self.readers.read(move |db| page(db, key, before, limit)).await
    }
}

fn page(
    db: &mut SqliteConnection,
    key: AccountKey,
    before: Option<i64>,
    limit: u32,
) -> QueryResult<Vec<Transaction>> {
    let Some(account) = accounts::find(db, key)? else { return Ok(Vec::new()) };
    let newest = match before {
        None => account.last_transfer_id,
        Some(id) => {
            let cursor = transfers::table.find(id).filter(transfers::account_id.eq(account.id));
            cursor.select(transfers::previous_id).get_result(db).optional()?.flatten()
        }
    };
    let rows: Vec<Row> = cached!(
        "WITH RECURSIVE chain (id, previous_id, shown) AS (
             SELECT id, previous_id, player <> 0 FROM transfers WHERE id = ?1
             UNION ALL
             SELECT t.id, t.previous_id, shown + (t.player <> 0)
             FROM chain JOIN transfers t ON t.id = chain.previous_id WHERE shown < ?2
         )
         SELECT t.id, t.kind, s.game, s.bonus_id, t.stake_id, t.player, t.balance_after, t.created_at
         FROM chain CROSS JOIN transfers t ON t.id = chain.id LEFT JOIN stakes s ON s.id = t.stake_id
         WHERE t.player <> 0 ORDER BY t.id DESC LIMIT ?2",
        newest,
        limit
    )
    .returning::<(BigInt, Text, Nullable<Text>, Nullable<Text>, Nullable<BigInt>, BigInt, BigInt, BigInt)>()
    .load(db)?;
    Ok(rows.into_iter().map(Transaction::from).collect())
}
