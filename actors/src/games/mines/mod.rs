//! Mines: one actor for each player, shared by all of that player's sockets.

mod audit;
mod host;
mod messages;
mod player;
mod rounds;
mod session;
mod sockets;
mod story;
mod sweeper;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use croupier_ledger::runtime::{Busy, Mailbox, Quota};
use croupier_ledger::{AccountKey, Kit, PlayerId, PlayerSession, WalletError};
use croupier_rules::money::Currency;

pub use messages::{Answer, Listener, MinesError, Play, Push, Request, Responder};
pub use player::NextSeeds;
pub use rounds::StoredRound;

use messages::{ListenerId, Message};
use session::MinesSession;

const RULES_VERSION: u32 = 1;
/// Requests that one socket may have waiting.
const SOCKET_QUOTA: usize = 64;

#[derive(Clone, Copy)]
pub struct MinesGame {
    /// How long an open round waits for a move.
    pub abandon_after: Duration,
    /// The least time from the start of a player's round to the start of their next.
    pub min_round: Duration,
}

impl MinesGame {
    pub fn start(self, kit: Kit) -> Mines {
        actix::spawn(sweeper::run(self, kit.clone()));
        Mines { game: self, kit, next_listener: Arc::default() }
    }

    fn session(&self, kit: &Kit, player: PlayerId) -> Mailbox<MinesSession> {
        let (own_kit, min_round) = (kit.clone(), self.min_round);
        kit.registry.get_or_start(&player.0.to_string(), move |own| {
            MinesSession::new(own_kit, player, min_round, own)
        })
    }
}

/// The running game. Cloning it is cheap.
#[derive(Clone)]
pub struct Mines {
    game: MinesGame,
    kit: Kit,
    next_listener: Arc<AtomicU64>,
}

impl Mines {
    /// Connects a socket to its player's actor. The listener gets the opening pushes before any answer.
    pub fn connect(
        &self,
        account: AccountKey,
        session: Option<PlayerSession>,
        listener: Box<dyn Listener>,
    ) -> Connection {
        let id = ListenerId(self.next_listener.fetch_add(1, Relaxed));
        let mailbox = self.game.session(&self.kit, account.player);
        if let Err(Busy(Message::Attach { listener, .. })) =
            mailbox.request(Message::Attach { id, currency: account.currency, listener })
        {
            listener.close();
        }
        Connection { id, currency: account.currency, session, mailbox, quota: Quota::new(SOCKET_QUOTA) }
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
