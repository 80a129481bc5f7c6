//! Stakes that could not be closed. Each stays in escrow and holds up no other, until a later try pays it or staff
//! refund it.

use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::{Closure, Ending, StakeId, Tx};
use crate::error::WalletError;
use crate::storage::{Db, Readers};
use crate::{row, sql};

row! {
    pub struct SetAside {
        pub stake: StakeId,
        pub game: String,
        pub currency: Currency,
        /// What its game asked for.
        pub ending: Ending,
        pub cause: String,
        pub since: Timestamp,
    }
}

impl SetAside {
    fn oldest(db: &mut Db, only: Option<StakeId>, limit: u32) -> QueryResult<Vec<SetAside>> {
        sql!(
            "SELECT s.id, s.game, s.currency, a.ending, a.payout, a.cause, a.since
             FROM stakes_set_aside a CROSS JOIN stakes s ON s.id = a.stake_id
             WHERE s.closed_at IS NULL AND s.id = coalesce(?, s.id) ORDER BY  a.tried_at LIMIT ?",
            only,
            limit
        )
        .load(db)
    }
}

impl Readers {
    /// # Errors
    /// The read fails.
    pub async fn count_set_aside(&self) -> Result<i64, WalletError> {
        let open = sql!(
            "SELECT count(*) FROM stakes_set_aside CROSS JOIN stakes ON id = stake_id WHERE closed_at IS NULL"
        );
        self.read(|db| open.get_result(db)).await
    }

    /// # Errors
    /// The read fails.
    pub async fn stakes_set_aside(&self, limit: u32) -> Result<Vec<SetAside>, WalletError> {
        self.read(move |db| SetAside::oldest(db, None, limit)).await
    }
}

impl Tx<'_> {
    /// Returns those that did not close.
    pub(super) fn close_or_set_aside(
        &mut self,
        game: &str,
        endings: &[Closure],
    ) -> Result<Vec<StakeId>, WalletError> {
        // One savepoint for all is the quick way, and nearly always enough.
        let mut failure = None;
        let close_all = |tx: &mut Tx| {
            failure = endings.iter().find_map(|&closure| tx.close(game, closure).err());
            failure.is_none()
        };
        if endings.is_empty() || self.all_or_nothing(close_all)? {
            return Ok(Vec::new());
        }
        if let &[Closure { stake, ending, .. }] = endings {
            self.set_aside(
                game,
                stake,
                ending,
                &failure.map_or("the ledger panicked".into(), |cause| cause.to_string()),
            )?;
            return Ok(vec![stake]);
        }
        let left: Result<Vec<_>, _> =
            endings.chunks(1).map(|one| self.close_or_set_aside(game, one)).collect();
        Ok(left?.concat())
    }

    /// It does nothing but log for a stake that has closed, or is another game's.
    fn set_aside(
        &mut self,
        game: &str,
        stake: StakeId,
        ending: Ending,
        cause: &str,
    ) -> Result<(), WalletError> {
        sql!(
            "INSERT INTO stakes_set_aside SELECT id, ?3, ?4, ?5, ?6, ?6, 0 FROM stakes
             WHERE id = ?1 AND game = ?2 AND closed_at IS NULL
             ON CONFLICT DO UPDATE SET cause = excluded.cause, tried_at = excluded.tried_at",
            stake,
            game,
            ending.status(),
            if let Ending::Settled(payout) = ending { payout } else { Money::ZERO },
            cause,
            self.now()
        )
        .execute(self.ledger_db())?;
        self.effects.has_set_aside = true;
        let (game, cause) = (game.to_owned(), cause.to_owned());
        self.after_commit(move || tracing::error!(stake = stake.0, game, ?cause, "a stake cannot be closed"));
        Ok(())
    }

    /// Tries again those that have waited longest. Returns whether none is left.
    pub(crate) fn retry_set_aside(&mut self, limit: u32) -> Result<bool, WalletError> {
        for SetAside { stake, game, ending, .. } in SetAside::oldest(self.ledger_db(), None, limit)? {
            self.close_or_set_aside(&game, &[(stake, ending).into()])?;
        }
        let is_clear = SetAside::oldest(self.ledger_db(), None, 1)?.is_empty();
        self.effects.has_set_aside |= !is_clear;
        Ok(is_clear)
    }

    /// Gives back a stake that is set aside, whatever its game had asked for.
    ///
    /// # Errors
    /// [`WalletError::Stale`] unless it is set aside.
    pub fn refund_set_aside(&mut self, stake: StakeId) -> Result<(), WalletError> {
        let found = SetAside::oldest(self.ledger_db(), Some(stake), 1)?.pop().ok_or(WalletError::Stale)?;
        let ending = if found.ending == Ending::Void { Ending::Void } else { Ending::Refunded };
        sql!("UPDATE stakes_set_aside SET refunded_by_staff = 1 WHERE stake_id = ?", stake)
            .execute(self.ledger_db())?;
        Ok(self.close(&found.game, (stake, ending).into())?)
    }
}
