//! What goes to a player's actor, and what comes back.

use croupier_ledger::{
    BonusError, BonusStatus, Grant, Player, PlayerSession, StakeId, WalletError, wraps_wallet_errors,
};
use croupier_rules::fairness::ClientSeed;
use croupier_rules::mines::{Cell, MinesCount, RuleError};
use croupier_rules::money::{AmountError, Currency, Money};
use croupier_rules::time::Timestamp;
use tokio::sync::oneshot;

use super::{NextSeeds, StoredRound};
use crate::kit::VoidOrder;

pub struct Play {
    pub amount: Money,
    pub mines: MinesCount,
    pub bonus_id: Option<String>,
    pub user_seed: Option<ClientSeed>,
}

pub enum Request {
    Play(Play),
    Step(Cell),
    Payout,
    State,
    Seeds,
    SetUserSeed(ClientSeed),
    History {
        before: Option<StakeId>,
        limit: u32,
    },
    SetAvatar(String),
    /// Asks for nothing, so that an answer of the edge's own keeps its place in the order.
    Nothing,
}

pub enum Answer<'a> {
    /// `None` when no round is open.
    Round(Option<&'a StoredRound>),
    Seeds(&'a NextSeeds),
    History(&'a [StoredRound]),
    Player(&'a Player),
    Nothing,
}

pub enum Push<'a> {
    Balance(Money),
    /// The currency's limits, and every currency's range of bets.
    Terms,
    Player(&'a Player),
    Round(Option<&'a StoredRound>),
    Bonus(&'a Grant, BonusStatus),
    /// The actor failed. The round follows, as storage has it.
    Crashed,
}

/// One socket. Neither call may wait.
pub trait Listener: Send {
    fn push(&self, push: Push<'_>);

    /// Ends the connection in a way that makes its client come back.
    fn close(&self);
}

/// Carries one request's answer. It is dropped unanswered if the actor panics, and should then report an error.
pub trait Responder: Send {
    fn respond(self: Box<Self>, answer: Result<Answer<'_>, MinesError>);
}

#[derive(Debug, thiserror::Error)]
pub enum MinesError {
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Amount(#[from] AmountError),
    #[error(transparent)]
    Bonus(#[from] BonusError),
    #[error("Invalid before: it is not the gameId of one of your rounds")]
    UnknownCursor,
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(MinesError);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ListenerId(pub u64);

pub(super) enum Message {
    Attach {
        id: ListenerId,
        currency: Currency,
        listener: Box<dyn Listener>,
    },
    Detach(ListenerId),
    Request {
        from: ListenerId,
        currency: Currency,
        session: Option<PlayerSession>,
        request: Request,
        responder: Box<dyn Responder>,
    },
    /// No other comes until the actor has looked at its balances.
    BalanceChanged,
    GrantsChanged,
    /// The stored seeds have been replaced.
    Erased,
    Void {
        id: StakeId,
        order: Box<VoidOrder>,
        done: oneshot::Sender<Result<(), WalletError>>,
    },
    /// Ends each open round whose last move is dated `moved_by` or before, or later than `moved_after`.
    Abandon {
        moved_by: Timestamp,
        moved_after: Timestamp,
        done: oneshot::Sender<Result<(), MinesError>>,
    },
}
