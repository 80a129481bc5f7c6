//! What a game's job works with.

use croupier_rules::money::{Currency, Expectation, Money};
use croupier_rules::time::Timestamp;
use serde::Serialize;

use super::{
    AccountKey, Author, Balance, BonusError, Closure, Ending, Grant, PlayerId, Stake, StakeId, Tx, free_bets,
};
use crate::error::WalletError;
use crate::sql;
use crate::storage::{Db, GameScope, Rights};

/// A game's access to the open transaction. It can write the game's own tables, close the game's own stakes and add
/// to the change log. It leads to nothing more:
///
/// ```compile_fail,E0599
/// fn pay(tx: &mut croupier_ledger::GameTx, order: &croupier_ledger::Order) {
///     tx.transfer(order);
/// }
/// ```
///
/// ```compile_fail,E0599
/// fn unseal(tx: &mut croupier_ledger::GameTx) {
///     tx.db().remove_authorizer();
/// }
/// ```
pub struct GameTx<'job, 'batch> {
    tx: &'job mut Tx<'batch>,
    game: GameScope,
}

pub enum Admission<T> {
    Proceed,
    /// The request was answered before, and this is that answer. No stake is taken.
    Answered(T),
}

/// A game's side of taking a stake. It is in two steps so that a call to another wallet can lie between them.
pub trait StakeJob: Send + 'static {
    type Output: Send + 'static;
    type Error: From<WalletError> + Send + 'static;

    /// Decides whether the game still wants the stake. It writes nothing and may be asked more than once,
    /// the last time in the transaction of [`Self::record`].
    fn admit(&self, _tx: &mut GameTx) -> Result<Admission<Self::Output>, Self::Error> {
        Ok(Admission::Proceed)
    }

    /// Writes the game's state for a confirmed stake. An error gives the stake back.
    fn record(self, tx: &mut GameTx, stake: &Stake) -> Result<Self::Output, Self::Error>;
}

impl<'batch> Tx<'batch> {
    /// The same transaction, narrowed to one game.
    pub fn for_game(&mut self, game: GameScope) -> GameTx<'_, 'batch> {
        GameTx { tx: self, game }
    }
}

impl GameTx<'_, '_> {
    /// When the batch began.
    pub fn now(&self) -> Timestamp {
        self.tx.now()
    }

    /// It reads any table, and writes only the game's. A job must pass on every error that it gets here.
    pub fn db(&mut self) -> &mut Db {
        self.tx.db_with(Rights::Game(self.game))
    }

    /// Runs `hook` on the wallet's thread once this job is on disk, in job order and before any reply.
    pub fn after_commit(&mut self, hook: impl FnOnce() + 'static) {
        self.tx.after_commit(hook);
    }

    /// Closes a stake whose player is waiting for the answer.
    ///
    /// # Errors
    /// [`WalletError::Stale`] unless it is an open stake of this game. Nor is more paid than its `max_payout`.
    pub fn close(&mut self, stake: StakeId, ending: Ending) -> Result<(), WalletError> {
        match ending {
            Ending::Void => Err(WalletError::Stale),
            ending => Ok(self.tx.close(self.game.id, (stake, ending).into())?),
        }
    }

    /// As [`Self::close`], for a round that was played out, and of which the reports are told the true expectation.
    ///
    /// # Errors
    /// As for [`Self::close`].
    pub fn settle(
        &mut self,
        stake: StakeId,
        payout: Money,
        expected: Expectation,
    ) -> Result<(), WalletError> {
        Ok(self.tx.close(
            self.game.id,
            Closure { stake, ending: Ending::Settled(payout), expected: Some(expected) },
        )?)
    }

    /// Closes stakes for which nobody may be waiting. One that cannot be closed holds up no other: it is set aside,
    /// raises an alarm and is tried again. Returns those.
    ///
    /// # Errors
    /// Storage fails as a whole.
    pub fn close_all(&mut self, endings: &[impl Into<Closure> + Copy]) -> Result<Vec<StakeId>, WalletError> {
        let closures: Vec<Closure> = endings.iter().map(|&ending| ending.into()).collect();
        if closures.iter().any(|closure| closure.ending == Ending::Void) {
            return Err(WalletError::Stale);
        }
        self.tx.close_or_set_aside(self.game.id, &closures)
    }

    /// As [`Author::record`].
    ///
    /// # Errors
    /// Storage fails.
    pub fn log(
        &mut self,
        author: &Author,
        action: &'static str,
        subject: &str,
        before: impl Serialize,
        after: impl Serialize,
    ) -> Result<(), WalletError> {
        author.record(self.tx, action, subject, before, after)
    }

    /// As [`Tx::balance`].
    ///
    /// # Errors
    /// Storage fails.
    pub fn balance(&mut self, account: AccountKey) -> Result<Balance, WalletError> {
        Ok(self.tx.balance(account)?)
    }

    /// Whether the gate refuses the game's stakes.
    ///
    /// # Errors
    /// Storage fails.
    pub fn is_paused(&mut self) -> Result<bool, WalletError> {
        let paused = sql!("SELECT EXISTS (SELECT 1 FROM pauses WHERE game IN (?, 'all'))", self.game.id);
        Ok(paused.get_result(self.tx.db())?)
    }

    /// A player's grants of free bets that are live, in play or named in `also`, soonest expiry first. Those in a
    /// `connected` currency count as shown to the player from now on.
    ///
    /// # Errors
    /// Storage fails.
    pub fn grants(
        &mut self,
        player: PlayerId,
        connected: &[Currency],
        also: &[String],
    ) -> Result<Vec<Grant>, WalletError> {
        Ok(free_bets::load(self.tx, player, connected, also)?)
    }

    /// Returns its grant. The stake's `max_payout` must be within [`Grant::left_to_win`].
    ///
    /// # Errors
    /// The reason why the ledger would refuse this free bet.
    pub fn check_free_bet(
        &mut self,
        bonus_id: &str,
        account: AccountKey,
        stake: Money,
    ) -> Result<Grant, BonusError> {
        free_bets::check_playable(self.tx, bonus_id, account, stake)
    }
}
