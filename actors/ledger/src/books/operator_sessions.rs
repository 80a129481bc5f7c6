//! What the operator's wallet has told us of a player: each session's token, and their balance.

use croupier_rules::money::Money;
use diesel::prelude::*;

use super::transfers::{Entries, Posting};
use super::{AccountKey, Balance, PlayerSession, SessionKey, SessionToken, Tx};
use crate::error::WalletError;
use crate::storage::Db;
use crate::{cached, sql};

impl Tx<'_> {
    /// Keeps what `init` answered. The session's bets carry this token.
    ///
    /// # Errors
    /// The player signed up here.
    pub fn keep_init(
        &mut self,
        session: SessionKey,
        account: AccountKey,
        token: &SessionToken,
        balance: Money,
    ) -> Result<(), WalletError> {
        self.check_can_hold(account)?;
        let id = self.account(account)?.id;
        sql!("UPDATE player_sessions SET wallet_token = ? WHERE id = ?", &token.0, session.id)
            .execute(self.ledger_db())?;
        Ok(report_balance(self, id, balance)?)
    }

    /// # Errors
    /// The operator's wallet did not open this session.
    pub fn wallet_token(&mut self, session: &PlayerSession) -> Result<SessionToken, WalletError> {
        token(self.ledger_db(), Some(session))
    }
}

pub(crate) fn token(db: &mut Db, session: Option<&PlayerSession>) -> Result<SessionToken, WalletError> {
    let id = session.map(|session| session.key().id);
    cached!("SELECT wallet_token FROM player_sessions WHERE id = ? AND wallet_token IS NOT NULL", id)
        .get_result(db)
        .optional()?
        .ok_or(WalletError::SessionEnded)
}

/// Shows the player a new balance. It moves no money.
pub(crate) fn report_balance(tx: &mut Tx, account_id: i64, amount: Money) -> QueryResult<()> {
    let changed: Vec<(AccountKey, i64)> = sql!(
        "UPDATE accounts SET reported_balance = ?1, version = version + 1
         WHERE id = ?2 AND reported_balance IS NOT ?1 RETURNING player_id, currency, version",
        amount,
        account_id
    )
    .load(tx.ledger_db())?;
    for (account, version) in changed {
        tx.effects.postings.push(Posting {
            account,
            entries: Entries::default(),
            balance: Some(Balance { amount, version }),
        });
    }
    Ok(())
}

pub(crate) fn forget_all(db: &mut Db) -> QueryResult<()> {
    sql!("UPDATE player_sessions SET wallet_token = NULL WHERE wallet_token IS NOT NULL").execute(db)?;
    sql!("UPDATE accounts SET reported_balance = NULL, version = version + 1 WHERE reported_balance IS NOT NULL")
        .execute(db)
        .map(drop)
}
