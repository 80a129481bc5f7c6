//! Calls in storage.

use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::stakes::Ending;
use super::{
    Action, Call, CallState, Code, Reply, SessionToken, StakeId, TransactionId, Tx, operator_sessions,
};
use crate::storage::Db;
use crate::{cached, row};

/// A payment can be stuck for weeks, so only this many of its first attempts are kept, and of its latest.
const ATTEMPTS_KEPT: u32 = 10;

row! {
    #[derive(Clone)]
    pub(crate) struct StoredCall {
        pub call: Call,
        pub account_id: i64,
        pub token: Option<SessionToken>,
        pub state: CallState,
        pub attempts: u32,
        pub created_at: Timestamp,
        pub due_at: Option<Timestamp>,
        /// Since when it has been waiting against our will.
        pub late_from: Timestamp,
        pub bet_sent_at: Timestamp,
    }
}

/// Loads the calls `c` that `$rest` selects. Their amounts are their stakes', so the two cannot differ.
macro_rules! load_calls {
    ($db:expr, $rest:literal $(, $param:expr)*) => {
        $crate::cached!(
            concat!(
                "SELECT c.id, c.action, coalesce(s.payout, 0), c.transaction_id, c.stake_id, p.external_id, s.game,
                        s.currency, m.decimals, s.amount, s.bonus_id, s.table_code,
                        c.account_id, c.token, coalesce(c.hold, c.state), c.attempts, c.created_at,
                        iif(c.hold IS NULL, c.due_at, NULL), coalesce(c.waits_until, c.created_at),
                        coalesce((SELECT sent_at FROM wallet_calls WHERE stake_id = s.id AND action = 'bet'), s.opened_at)
                 FROM wallet_calls c CROSS JOIN stakes s ON s.id = c.stake_id
                 CROSS JOIN players p ON p.id = s.player_id CROSS JOIN currencies m ON m.code = s.currency ",
                $rest
            )
            $(, $param)*
        )
        .load::<$crate::books::call_store::StoredCall>($db)
    };
}
pub(crate) use load_calls;

fn bet_of(db: &mut Db, stake: StakeId) -> QueryResult<StoredCall> {
    load_calls!(db, "WHERE c.stake_id = ? AND c.action = 'bet'", stake)?.pop().ok_or(diesel::NotFound)
}

/// Writes the intent to send a reserved stake's `bet`.
pub(crate) fn open_bet(
    tx: &mut Tx,
    transfer: i64,
    account_id: i64,
    id: TransactionId,
    token: &SessionToken,
) -> QueryResult<StoredCall> {
    let id_text = id.to_string();
    cached!(
        "INSERT INTO wallet_calls (id, stake_id, account_id, action, transaction_id, token, state, created_at)
         VALUES (?, ?, ?, 'bet', ?, ?, 'pending', ?)",
        transfer,
        id.stake(),
        account_id,
        &id_text,
        &token.0,
        tx.now()
    )
    .execute(tx.ledger_db())?;
    bet_of(tx.ledger_db(), id.stake())
}

impl Tx<'_> {
    /// Queues the call that tells the operator's wallet how a stake ended.
    pub(crate) fn queue_closing_call(
        &mut self,
        stake: StakeId,
        transfer: i64,
        ending: Ending,
    ) -> QueryResult<()> {
        let bet = bet_of(self.ledger_db(), stake)?;
        cached!("UPDATE wallet_calls SET token = NULL WHERE id = ?", bet.call.id)
            .execute(self.ledger_db())?;
        match bet.state {
            CallState::Refused => return Ok(()),
            // The run that sent it ended before it had recorded an answer.
            CallState::Pending => {
                cached!("UPDATE wallet_calls SET state = 'unknown' WHERE id = ?", bet.call.id)
                    .execute(self.ledger_db())?;
            }
            _ => {}
        }
        let transaction_id = bet.call.transaction_id.closing().to_string();
        // A stake from before a restore is held for staff, however late it closes.
        let action = match ending {
            Ending::Settled(result) => Action::Withdraw { result },
            Ending::Refunded | Ending::Void => Action::Rollback,
        };
        cached!(
            "INSERT INTO wallet_calls (id, stake_id, account_id, action, transaction_id, token, state,
                                       created_at, due_at, hold)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, 'pending', ?7, ?7, (SELECT 'held' FROM installation WHERE ?2 < first_id))",
            transfer,
            stake,
            bet.account_id,
            action.name(),
            &transaction_id,
            bet.token.as_ref().map(|token| &token.0),
            self.now()
        )
        .execute(self.ledger_db())?;
        self.effects.accounts_owed.push(bet.account_id);
        Ok(())
    }
}

/// One sending of a call, and what it makes of the call.
#[derive(Clone)]
pub(crate) struct CallAttempt {
    pub call_id: i64,
    pub account_id: i64,
    pub number: u32,
    pub sent_at: Timestamp,
    pub answered_at: Timestamp,
    pub reply: Reply,
    pub state: CallState,
    pub due_at: Option<Timestamp>,
}

impl CallAttempt {
    pub fn record(&self, tx: &mut Tx) -> QueryResult<()> {
        let CallAttempt { call_id, number, sent_at, .. } = *self;
        // Other errors often come with a balance of 0 that means nothing.
        let balance = self
            .reply
            .balance
            .filter(|_| matches!(self.reply.code, Some(Code::Ok | Code::InsufficientFunds)));
        cached!(
            "UPDATE wallet_calls SET state = ?1, due_at = ?2, attempts = ?3, sent_at = ?4, balance = ?5,
                                     token = iif(action = 'bet' OR ?1 = 'pending', token, NULL)
             WHERE id = ?6",
            self.state.name(),
            self.due_at,
            number,
            sent_at,
            balance.filter(|_| self.state != CallState::Pending),
            call_id
        )
        .execute(tx.ledger_db())?;
        cached!(
            "INSERT INTO wallet_attempts VALUES (?, ?, ?, ?, ?)",
            call_id,
            number,
            sent_at,
            self.answered_at,
            &self.reply.summary
        )
        .execute(tx.ledger_db())?;
        if number > 2 * ATTEMPTS_KEPT {
            cached!(
                "DELETE FROM wallet_attempts WHERE call_id = ? AND number = ?",
                call_id,
                number - ATTEMPTS_KEPT
            )
            .execute(tx.ledger_db())?;
        }
        balance.map_or(Ok(()), |balance| operator_sessions::report_balance(tx, self.account_id, balance))
    }
}

/// A rollback that waits for its bet to arrive is not stuck.
pub(crate) fn expect_to_wait(db: &mut Db, call_id: i64, until: Timestamp) -> QueryResult<()> {
    cached!("UPDATE wallet_calls SET waits_until = ? WHERE id = ?", until, call_id).execute(db).map(drop)
}

pub(crate) fn due_at(db: &mut Db, call_id: i64) -> QueryResult<Option<Timestamp>> {
    cached!("SELECT due_at FROM wallet_calls WHERE id = ?", call_id).get_result(db)
}

pub(crate) fn accounts_owed(db: &mut Db) -> QueryResult<Vec<i64>> {
    cached!("SELECT DISTINCT account_id FROM wallet_calls WHERE due_at IS NOT NULL AND hold IS NULL").load(db)
}

pub(crate) fn is_owed(db: &mut Db, account_id: i64) -> QueryResult<bool> {
    cached!(
        "SELECT EXISTS (SELECT 1 FROM wallet_calls WHERE account_id = ? AND due_at IS NOT NULL AND hold IS NULL)",
        account_id
    )
    .get_result(db)
}

/// The account's queued payment that is due first.
pub(crate) fn next_payment(db: &mut Db, account_id: i64) -> QueryResult<Option<StoredCall>> {
    let mut first = load_calls!(
        db,
        "WHERE c.account_id = ? AND c.due_at IS NOT NULL AND c.hold IS NULL ORDER BY c.due_at, c.id LIMIT 1",
        account_id
    )?;
    Ok(first.pop())
}
