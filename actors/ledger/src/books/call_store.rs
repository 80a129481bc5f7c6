//! Calls in storage.

use croupier_rules::money::{Denomination, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool, Nullable, Text};

use super::stakes::Ending;
use super::{
    Action, Call, CallState, Code, Reply, SessionToken, StakeId, TransactionId, Tx, operator_sessions,
};
use crate::cached;
use crate::storage::{Db, corrupt};

/// A payment can be stuck for weeks, so only this many of its first attempts are kept, and of its latest.
const ATTEMPTS_KEPT: u32 = 10;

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

#[derive(Queryable)]
pub(crate) struct Row {
    id: i64,
    stake_id: i64,
    account_id: i64,
    action: String,
    transaction_id: String,
    token: Option<String>,
    state: String,
    attempts: i64,
    created_at: i64,
    due_at: Option<i64>,
    late_from: i64,
    about: About,
}

#[derive(Queryable)]
pub(crate) struct About {
    user_id: String,
    game: String,
    currency: String,
    decimals: i64,
    amount: i64,
    bonus_id: Option<String>,
    payout: i64,
    bet_sent_at: i64,
    table_id: Option<String>,
}

type AboutColumns = (Text, Text, Text, BigInt, BigInt, Nullable<Text>, BigInt, BigInt, Nullable<Text>);
pub(crate) type Columns = (
    BigInt,
    BigInt,
    BigInt,
    Text,
    Text,
    Nullable<Text>,
    Text,
    BigInt,
    BigInt,
    Nullable<BigInt>,
    BigInt,
    AboutColumns,
);

/// Loads the calls `c` that `$rest` selects. Their amounts are their stakes', so the two cannot differ.
macro_rules! load_calls {
    ($db:expr, $rest:literal $(, $param:expr)*) => {
        $crate::cached!(
            concat!(
                "SELECT c.id, c.stake_id, c.account_id, c.action, c.transaction_id, c.token, coalesce(c.hold, c.state),
                        c.attempts, c.created_at, iif(c.hold IS NULL, c.due_at, NULL), coalesce(c.waits_until, c.created_at),
                        p.external_id, s.game, s.currency, m.decimals, s.amount, s.bonus_id, coalesce(s.payout, 0),
                        coalesce((SELECT sent_at FROM wallet_calls WHERE stake_id = s.id AND action = 'bet'),
                                 s.opened_at), s.table_code
                 FROM wallet_calls c CROSS JOIN stakes s ON s.id = c.stake_id
                 CROSS JOIN players p ON p.id = s.player_id CROSS JOIN currencies m ON m.code = s.currency ",
                $rest
            )
            $(, $param)*
        )
        .returning::<$crate::books::call_store::Columns>()
        .load::<$crate::books::call_store::Row>($db)
        .and_then(|rows| rows.into_iter().map(|row| row.read()).collect::<QueryResult<Vec<_>>>())
    };
}
pub(crate) use load_calls;

impl Row {
    pub fn read(self) -> QueryResult<StoredCall> {
        let about = self.about;
        let action = [Action::Bet, Action::Withdraw { result: Money(about.payout) }, Action::Rollback]
            .into_iter()
            .find(|action| action.name() == self.action);
        let call = Call {
            id: self.id,
            action: action.ok_or_else(|| corrupt("a call has an unknown action"))?,
            transaction_id: self.transaction_id.parse().map_err(corrupt)?,
            stake: StakeId(self.stake_id),
            user_id: about.user_id,
            game: about.game,
            denomination: Denomination {
                currency: about.currency.parse().map_err(corrupt)?,
                decimals: about.decimals.try_into().map_err(corrupt)?,
            },
            stake_amount: Money(about.amount),
            bonus_id: about.bonus_id,
            table_id: about.table_id,
        };
        Ok(StoredCall {
            call,
            account_id: self.account_id,
            token: self.token.map(SessionToken),
            state: CallState::stored(&self.state).ok_or_else(|| corrupt("a call has an unknown state"))?,
            attempts: self.attempts.try_into().map_err(corrupt)?,
            created_at: Timestamp(self.created_at),
            due_at: self.due_at.map(Timestamp),
            late_from: Timestamp(self.late_from),
            bet_sent_at: Timestamp(about.bet_sent_at),
        })
    }
}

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

pub(crate) fn accounts_owed(db: &mut Db) -> QueryResult<Vec<i64>> {
    cached!("SELECT DISTINCT account_id FROM wallet_calls WHERE due_at IS NOT NULL AND hold IS NULL")
        .returning::<BigInt>()
        .load(db)
}

pub(crate) fn is_owed(db: &mut Db, account_id: i64) -> QueryResult<bool> {
    cached!(
        "SELECT EXISTS (SELECT 1 FROM wallet_calls WHERE account_id = ? AND due_at IS NOT NULL AND hold IS NULL)",
        account_id
    )
    .returning::<Bool>()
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
