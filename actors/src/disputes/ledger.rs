//! Stakes and transfers, with their players' names. None of these reads scans.

use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable, Text};

use crate::Services;
use crate::players::PlayerId;
use crate::storage::{cached, corrupt};
use crate::wallet::callbacks::LoggedCall;
use crate::wallet::{AccountKey, StakeId, WalletError};

/// A transfer, as its player's account saw it.
#[derive(Clone, Debug)]
pub struct Movement {
    pub id: i64,
    /// `stake`, `settled`, `refunded`, `void`, `deposit`, `withdrawal` or `adjustment`.
    pub kind: String,
    pub player_id: String,
    pub currency: Currency,
    pub stake: Option<StakeId>,
    pub game: Option<String>,
    pub change: Money,
    /// `None` for a loss, which leaves the account alone. In the operator's own wallet, what that reported, if it has.
    pub balance_after: Option<Money>,
    pub at: Timestamp,
}

#[derive(Clone, Debug)]
pub struct StakeRecord {
    pub id: StakeId,
    pub player_id: String,
    pub nickname: String,
    pub game: String,
    pub currency: Currency,
    pub amount: Money,
    pub bonus_id: Option<String>,
    /// `reserved`, `open`, `settled`, `refunded` or `void`.
    pub status: String,
    pub payout: Option<Money>,
    pub opened_at: Timestamp,
    /// Into escrow, and out of it once the stake has closed.
    pub movements: Vec<Movement>,
    /// To the operator's wallet, if that holds the money.
    pub calls: Vec<LoggedCall>,
}

type MovementRow = (i64, String, String, String, Option<i64>, Option<String>, i64, Option<i64>, i64);

pub(super) fn movement(db: &mut SqliteConnection, id: i64) -> QueryResult<Movement> {
    let (id, kind, player_id, currency, stake, game, change, balance_after, at): MovementRow = cached!(
        "SELECT t.id, t.kind, p.external_id, a.currency, t.stake_id, s.game,
                iif(s.holder IS 'operator', t.cashier, t.player),
                iif(s.holder IS 'operator', (SELECT balance FROM wallet_calls WHERE id = t.id AND state = 'ok'),
                    t.balance_after),
                t.created_at
         FROM transfers t JOIN accounts a ON a.id = t.account_id JOIN players p ON p.id = a.player_id
         LEFT JOIN stakes s ON s.id = t.stake_id WHERE t.id = ?",
        id
    )
    .returning::<(BigInt, Text, Text, Text, Nullable<BigInt>, Nullable<Text>, BigInt, Nullable<BigInt>, BigInt)>()
    .get_result(db)?;
    Ok(Movement {
        id,
        kind,
        player_id,
        currency: currency.parse().map_err(corrupt)?,
        stake: stake.map(StakeId),
        game,
        change: Money(change),
        balance_after: balance_after.map(Money),
        at: Timestamp(at),
    })
}

fn movements(db: &mut SqliteConnection, ids: Vec<i64>) -> QueryResult<Vec<Movement>> {
    ids.into_iter().map(|id| movement(db, id)).collect()
}

type StakeRow = (String, String, String, String, i64, Option<String>, String, Option<i64>, i64);

pub(super) fn stake(db: &mut SqliteConnection, id: StakeId) -> QueryResult<StakeRecord> {
    let (player_id, nickname, game, currency, amount, bonus_id, status, payout, opened_at): StakeRow = cached!(
        "SELECT p.external_id, p.nickname, s.game, s.currency, s.amount, s.bonus_id, s.status, s.payout, s.opened_at
         FROM stakes s JOIN players p ON p.id = s.player_id WHERE s.id = ?",
        id
    )
    .returning::<(Text, Text, Text, Text, BigInt, Nullable<Text>, Text, Nullable<BigInt>, BigInt)>()
    .get_result(db)?;
    let transfers = cached!("SELECT id FROM transfers WHERE stake_id = ? ORDER BY id", id)
        .returning::<BigInt>()
        .load(db)?;
    Ok(StakeRecord {
        id,
        player_id,
        nickname,
        game,
        currency: currency.parse().map_err(corrupt)?,
        amount: Money(amount),
        bonus_id,
        status,
        payout: payout.map(Money),
        opened_at: Timestamp(opened_at),
        movements: movements(db, transfers)?,
        calls: LoggedCall::of_stake(db, id)?,
    })
}

impl Services {
    pub async fn movement(&self, id: i64) -> Result<Option<Movement>, WalletError> {
        self.readers().read(move |db| movement(db, id).optional()).await
    }

    /// Those of `ids` that exist.
    pub async fn stake_records(&self, ids: Vec<StakeId>) -> Result<Vec<StakeRecord>, WalletError> {
        self.readers()
            .read(move |db| ids.into_iter().filter_map(|id| stake(db, id).optional().transpose()).collect())
            .await
    }

    pub async fn open_stakes_of(
        &self,
        player: PlayerId,
        limit: u32,
    ) -> Result<Vec<StakeRecord>, WalletError> {
        let read = move |db: &mut SqliteConnection| {
            let ids: Vec<i64> = cached!(
                "SELECT id FROM stakes INDEXED BY stakes_in_play WHERE closed_at IS NULL AND player_id = ? LIMIT ?",
                player,
                limit
            )
            .returning::<BigInt>()
            .load(db)?;
            ids.into_iter().map(|id| stake(db, StakeId(id))).collect()
        };
        self.readers().read(read).await
    }

    /// An account's transfers, newest first, from the one before `before`. The stakes of free bets are among them.
    pub async fn movements_of(
        &self,
        account: AccountKey,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Movement>, WalletError> {
        let read = move |db: &mut SqliteConnection| {
            let ids = cached!(
                "WITH RECURSIVE chain (id) AS (
                     SELECT iif(?3 IS NULL, a.last_transfer_id,
                                (SELECT previous_id FROM transfers WHERE id = ?3 AND account_id = a.id))
                     FROM accounts a WHERE a.player_id = ?1 AND a.currency = ?2
                     UNION ALL
                     SELECT t.previous_id FROM chain JOIN transfers t ON t.id = chain.id LIMIT ?4
                 )
                 SELECT id FROM chain WHERE id IS NOT NULL",
                account.player,
                &account.currency,
                before,
                limit
            )
            .returning::<BigInt>()
            .load(db)?;
            movements(db, ids)
        };
        self.readers().read(read).await
    }
}
