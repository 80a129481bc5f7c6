//! Mines: one actor for each player, shared by all of that player's sockets.

mod audience;
pub(crate) mod audit;
mod bonuses;
mod disputes;
mod messages;
pub(crate) mod restore;
mod rounds;
mod seeds;
mod session;
mod sweeper;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use croupier_rules::money::Currency;

pub use bonuses::{BonusError, BonusStatus, Grant, NewGrant};
pub use disputes::RoundRecord;
pub use messages::{Answer, Listener, MinesError, Play, Push, Request, Responder};
pub use rounds::StoredRound;
pub use seeds::NextSeeds;

use crate::Services;
use crate::players::{PlayerId, PlayerSession};
use crate::runtime::{Busy, Mailbox, Quota};
use crate::wallet::{AccountKey, Tx, WalletError};
use messages::{ListenerId, Message};
use session::MinesSession;

pub(crate) const GAME: &str = "mines";
/// Requests that one socket may have waiting.
const SOCKET_QUOTA: usize = 64;

#[derive(Clone)]
pub struct Mines {
    services: Services,
    abandon_after: Duration,
    /// The least time from the start of a player's round to the start of their next.
    min_round: Duration,
    next_listener: Arc<AtomicU64>,
}

impl Mines {
    /// An open round needs no recovery: its actor loads it when the player is back, or the sweeper ends it
    /// once it has gone `abandon_after` without a move.
    pub fn start(services: Services, abandon_after: Duration, min_round: Duration) -> Mines {
        let mines = Mines { services, abandon_after, min_round, next_listener: Arc::default() };
        actix::spawn(sweeper::run(mines.clone()));
        mines
    }

    pub fn abandon_after(&self) -> Duration {
        self.abandon_after
    }

    /// Connects a socket to its player's actor. The listener gets the opening pushes before any answer.
    pub fn connect(
        &self,
        account: AccountKey,
        session: Option<PlayerSession>,
        listener: Box<dyn Listener>,
    ) -> Connection {
        let id = ListenerId(self.next_listener.fetch_add(1, Relaxed));
        let mailbox = self.session(account.player);
        if let Err(Busy(Message::Attach { listener, .. })) =
            mailbox.request(Message::Attach { id, currency: account.currency, listener })
        {
            listener.close();
        }
        Connection { id, currency: account.currency, session, mailbox, quota: Quota::new(SOCKET_QUOTA) }
    }

    /// Grants free bets, once for each `bonus_id`.
    ///
    /// # Errors
    /// The id names a different grant, or the terms are not playable.
    pub fn grant(&self, tx: &mut Tx, new: &NewGrant) -> Result<Grant, BonusError> {
        bonuses::grant(tx, new).inspect(|grant| self.announce(tx, grant))
    }

    /// Takes back the free bets that are left. A round that is open plays on.
    ///
    /// # Errors
    /// There is no such grant, or it has ended in another way.
    pub fn cancel_grant(&self, tx: &mut Tx, bonus_id: &str) -> Result<Grant, BonusError> {
        bonuses::cancel(tx, bonus_id).inspect(|grant| self.announce(tx, grant))
    }

    fn announce(&self, tx: &mut Tx, grant: &Grant) {
        let (registry, id) = (self.services.registry.clone(), grant.terms.account.player.0.to_string());
        tx.after_commit(move || {
            if let Some(session) = registry.get::<MinesSession>(&id) {
                session.notify(Message::GrantsChanged);
            }
        });
    }

    fn session(&self, player: PlayerId) -> Mailbox<MinesSession> {
        let (services, min_round) = (self.services.clone(), self.min_round);
        self.services.registry.get_or_start(&player.0.to_string(), move |own| {
            MinesSession::new(services, player, min_round, own)
        })
    }
}

/// One socket's line to its player's actor. Dropping it detaches the listener.
pub struct Connection {
    id: ListenerId,
    currency: Currency,
    session: Option<PlayerSession>,
    mailbox: Mailbox<MinesSession>,
    quota: Quota,
}

impl Connection {
    /// Requests are carried out in the order sent, and each is answered once.
    pub fn send(&self, request: Request, responder: Box<dyn Responder>) {
        let (from, currency, session) = (self.id, self.currency, self.session.clone());
        let message = Message::Request { from, currency, session, request, responder };
        if let Err(Busy(Message::Request { responder, .. })) = self.mailbox.request_from(&self.quota, message)
        {
            responder.respond(Err(WalletError::Busy.into()));
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.mailbox.notify(Message::Detach(self.id));
    }
}
