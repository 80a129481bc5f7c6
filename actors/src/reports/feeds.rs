//! Stakes as they end, and the cashier's transfers. Both go by the ledger's transfer ids, which the one wallet gives out
//! in the order of its commits: so whoever has read up to an id never finds a new row before it.

use std::ops::Range;

use croupier_ledger::storage::Db;
use croupier_ledger::{StakeId, TransactionId, WalletError, cached, row, sql};
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::Digest;
use crate::kit::Games;

/// The transfers after one id and up to another that were made in a span of time.
#[derive(Clone, Debug)]
pub struct Window {
    pub after: i64,
    through: i64,
    made: Range<Timestamp>,
}

impl Window {
    pub(super) fn of_any_time(after: i64, through: i64) -> Self {
        Window { after, through, made: Timestamp(i64::MIN)..Timestamp(i64::MAX) }
    }
}

impl Digest {
    /// It ends with what has been acknowledged by now, so that reading it ends too.
    ///
    /// # Errors
    /// The read fails.
    pub async fn window(&self, after: i64, days: Option<Range<i64>>) -> Result<Window, WalletError> {
        let Some(days) = days else {
            let last = sql!("SELECT coalesce(max(id), 0) FROM transfers");
            return Ok(Window::of_any_time(
                after,
                self.services.readers.read(|db| last.get_result(db)).await?,
            ));
        };
        let made = self.calendar.span(&days);
        let ends = sql!(
            "SELECT coalesce(min(first_transfer), 0), coalesce(max(last_transfer), 0) FROM days WHERE day >= ? AND day < ?",
            days.start,
            days.end
        );
        let (first, through): (i64, i64) =
            self.read(|_, sums| Ok::<_, WalletError>(ends.get_result(sums)?)).await?;
        Ok(Window { after: after.max(first - 1), through, made })
    }
}

pub trait Feed: Sized + Send + 'static {
    /// The first rows of the window, oldest first.
    ///
    /// # Errors
    /// Storage fails.
    fn page(db: &mut Db, games: &Games, window: &Window, limit: u32) -> QueryResult<Vec<Self>>;

    /// What the window of the next page comes after.
    fn cursor(&self) -> i64;
}

/// A void stake is none: it was never confirmed, and is in no report.
pub struct EndedStake {
    pub stake: StakeRow,
    pub round_id: String,
    /// Of its closing call, if the operator's wallet holds the money.
    pub wallet_id: Option<TransactionId>,
}

row! {
    pub struct StakeRow {
        transfer: i64,
        pub id: i64,
        pub player_id: String,
        pub game: String,
        pub currency: Currency,
        /// In minor units, like the next.
        pub amount: i64,
        pub payout: i64,
        pub is_refunded: bool,
        pub bonus_id: Option<String>,
        pub placed_at: i64,
        pub ended_at: i64,
    }
}

impl Feed for EndedStake {
    fn page(db: &mut Db, games: &Games, window: &Window, limit: u32) -> QueryResult<Vec<Self>> {
        let rows: Vec<(StakeRow, Option<TransactionId>)> = cached!(
            "SELECT t.id, s.id, p.external_id, s.game, s.currency, s.amount, s.payout, s.status = 'refunded',
                    s.bonus_id, s.opened_at, t.created_at,
                    iif(s.holder = 'operator', (SELECT transaction_id FROM wallet_calls WHERE id = t.id), NULL)
             FROM transfers t NOT INDEXED CROSS JOIN stakes s ON s.id = t.stake_id CROSS JOIN players p ON p.id = s.player_id
             WHERE t.id > ? AND t.id <= ? AND t.created_at >= ? AND t.created_at < ? AND t.escrow < 0 AND t.kind <> 'void'
             ORDER BY t.id LIMIT ?",
            window.after, window.through, window.made.start, window.made.end, limit
        )
        .load(db)?;
        let complete = |(stake, wallet_id): (StakeRow, _)| {
            let named =
                games.get(&stake.game).map(|game| game.round_id(db, StakeId(stake.id))).transpose()?;
            Ok(EndedStake {
                round_id: named.flatten().unwrap_or_else(|| stake.id.to_string()),
                wallet_id,
                stake,
            })
        };
        rows.into_iter().map(complete).collect()
    }

    fn cursor(&self) -> i64 {
        self.stake.transfer
    }
}

row! {
    pub struct CashierTransfer {
        pub id: i64,
        /// Who chose `key`: `operator`, `console`, or `welcome` for a new player's play money.
        pub source: String,
        pub key: String,
        pub player_id: String,
        pub currency: Currency,
        /// `deposit`, `withdrawal` or `adjustment`.
        pub kind: String,
        /// To the player's balance, in minor units like the next.
        pub change: i64,
        pub balance_after: i64,
        pub created_at: i64,
    }
}

impl Feed for CashierTransfer {
    fn page(db: &mut Db, _: &Games, window: &Window, limit: u32) -> QueryResult<Vec<Self>> {
        sql!(
            "SELECT t.id, o.source, o.key, p.external_id, a.currency, t.kind, t.player, t.balance_after, t.created_at
             FROM cashier_orders o CROSS JOIN transfers t ON t.id = o.transfer_id
             CROSS JOIN accounts a ON a.id = t.account_id CROSS JOIN players p ON p.id = a.player_id
             WHERE o.transfer_id > ? AND o.transfer_id <= ? AND t.created_at >= ? AND t.created_at < ?
             ORDER BY o.transfer_id LIMIT ?",
            window.after, window.through, window.made.start, window.made.end, limit
        )
        .load(db)
    }

    fn cursor(&self) -> i64 {
        self.id
    }
}
