//! Stakes and transfers, with their players' names. None of these reads scans a table.

use croupier_ledger::storage::Db;
use croupier_ledger::{AccountKey, LoggedCall, PlayerId, StakeId, WalletError, row, sql};
use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use crate::Services;

/// How much of an account's history one read follows, so that a long search holds no reader for long.
const STEPS_A_READ: u32 = 10_000;

row! {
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
        /// The stake, if it was a free bet.
        pub free_bet: Option<Money>,
        /// The operator's wallet has not confirmed its stake, so nothing was played.
        pub unconfirmed: bool,
        /// The state of the call that tells the operator's wallet of it, if there is one.
        pub wallet_state: Option<String>,
    }
}

#[derive(Clone, Debug, Default)]
pub struct MovementFilter {
    pub from: Option<Timestamp>,
    /// The first moment that is left out.
    pub to: Option<Timestamp>,
    /// A game, or [`MovementFilter::CASHIER`] for what belongs to none.
    pub game: Option<String>,
    pub before: Option<i64>,
}

impl MovementFilter {
    pub const CASHIER: &str = "cashier";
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

pub(super) fn movement(db: &mut Db, id: i64) -> QueryResult<Movement> {
    sql!(
        "SELECT t.id, t.kind, p.external_id, a.currency, t.stake_id, s.game,
                iif(s.holder IS 'operator', t.cashier, t.player),
                iif(s.holder IS 'operator', iif(c.state = 'ok', c.balance, NULL), t.balance_after),
                t.created_at,
                iif(s.bonus_id IS NULL, NULL, s.amount), s.status IS 'reserved' OR s.status IS 'void', c.state
         FROM transfers t JOIN accounts a ON a.id = t.account_id JOIN players p ON p.id = a.player_id
         LEFT JOIN stakes s ON s.id = t.stake_id LEFT JOIN wallet_calls c ON c.id = t.id WHERE t.id = ?",
        id
    )
    .get_result(db)
}

fn movements(db: &mut Db, ids: Vec<i64>) -> QueryResult<Vec<Movement>> {
    ids.into_iter().map(|id| movement(db, id)).collect()
}

type StakeRow = (String, String, String, Currency, Money, Option<String>, String, Option<Money>, Timestamp);

pub(super) fn stake(db: &mut Db, id: StakeId) -> QueryResult<StakeRecord> {
    let (player_id, nickname, game, currency, amount, bonus_id, status, payout, opened_at): StakeRow = sql!(
        "SELECT p.external_id, p.nickname, s.game, s.currency, s.amount, s.bonus_id, s.status, s.payout, s.opened_at
         FROM stakes s JOIN players p ON p.id = s.player_id WHERE s.id = ?",
        id
    )
    .get_result(db)?;
    let transfers = sql!("SELECT id FROM transfers WHERE stake_id = ? ORDER BY id", id).load(db)?;
    Ok(StakeRecord {
        id,
        player_id,
        nickname,
        game,
        currency,
        amount,
        bonus_id,
        status,
        payout,
        opened_at,
        movements: movements(db, transfers)?,
        calls: LoggedCall::of_stake(db, id)?,
    })
}

impl Services {
    pub async fn movement(&self, id: i64) -> Result<Option<Movement>, WalletError> {
        self.readers.read(move |db| movement(db, id).optional()).await
    }

    /// Those of `ids` that exist.
    pub async fn stake_records(&self, ids: Vec<StakeId>) -> Result<Vec<StakeRecord>, WalletError> {
        self.readers
            .read(move |db| ids.into_iter().filter_map(|id| stake(db, id).optional().transpose()).collect())
            .await
    }

    pub async fn open_stakes_of(
        &self,
        player: PlayerId,
        limit: u32,
    ) -> Result<Vec<StakeRecord>, WalletError> {
        let read = move |db: &mut Db| {
            let ids: Vec<StakeId> = sql!(
                "SELECT id FROM stakes INDEXED BY stakes_in_play WHERE closed_at IS NULL AND player_id = ? LIMIT ?",
                player,
                limit
            )
            .load(db)?;
            ids.into_iter().map(|id| stake(db, id)).collect()
        };
        self.readers.read(read).await
    }

    /// An account's transfers, newest first. The stakes of free bets are among them.
    pub async fn movements_of(
        &self,
        account: AccountKey,
        mut filter: MovementFilter,
        limit: u32,
    ) -> Result<Vec<Movement>, WalletError> {
        let mut found = Vec::new();
        loop {
            let (piece, wanted) = (filter.clone(), limit - found.len() as u32);
            let (more, last) = self.readers.read(move |db| follow(db, account, &piece, wanted)).await?;
            found.extend(more);
            if last.is_none() || found.len() >= limit as usize {
                return Ok(found);
            }
            filter.before = last;
        }
    }
}

/// Follows one piece of an account's chain. Returns what matched, and the last transfer looked at. A wrong clock can
/// put times out of order, so passing `from` does not end the search.
fn follow(
    db: &mut Db,
    account: AccountKey,
    filter: &MovementFilter,
    wanted: u32,
) -> QueryResult<(Vec<Movement>, Option<i64>)> {
    let steps: Vec<(i64, bool)> = sql!(
        "WITH RECURSIVE chain (id, previous_id, matches, found) AS (
             SELECT NULL, iif(?3 IS NULL, a.last_transfer_id,
                              (SELECT previous_id FROM transfers WHERE id = ?3 AND account_id = a.id)), 0, 0
             FROM accounts a WHERE a.player_id = ?1 AND a.currency = ?2
             UNION ALL
             SELECT t.id, t.previous_id,
                    t.created_at >= ?4 AND t.created_at < ?5
                        AND (?6 IS NULL OR ?6 = coalesce((SELECT game FROM stakes WHERE id = t.stake_id), ?7)),
                    found + matches
             FROM chain JOIN transfers t ON t.id = chain.previous_id WHERE found + matches < ?8 LIMIT ?9
         )
         SELECT id, matches FROM chain WHERE id IS NOT NULL",
        account.player,
        &account.currency,
        filter.before,
        filter.from.unwrap_or(Timestamp(i64::MIN)),
        filter.to.unwrap_or(Timestamp(i64::MAX)),
        filter.game.as_ref(),
        MovementFilter::CASHIER,
        wanted,
        STEPS_A_READ
    )
    .load(db)?;
    let ids = steps.iter().filter(|(_, matches)| *matches).map(|&(id, _)| id).collect();
    Ok((movements(db, ids)?, steps.last().map(|&(id, _)| id)))
}
