//! One Monopoly connection: its messages are queued, and a task of its own serves them one at a time.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use actix_web::web::{Data, Payload};
use actix_web::{HttpRequest, HttpResponse};
use croupier_actors::games::monopoly::{Action, Cost, Frame, Outlet, SeatOwner, TableError, Visitor};
use croupier_ledger::{PlayerSession, SessionWatch, WalletError};
use croupier_rules::country::Country;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use super::incoming::{self, Request, RequestError};
use super::{Running, outgoing};
use crate::access::{self, InSession, TokenError};
use crate::transport::ApiError;
use crate::transport::limits::{Act, Allowance, Resource};
use crate::transport::websocket::{self, CloseCode, Outbox, Peer};

/// What one connection may have waiting. Each message counts its length and a fixed overhead.
const MAX_WAITING_BYTES: usize = 256 * 1024;
const BYTES_PER_MESSAGE: usize = 256;

pub async fn connect(
    game: Data<Running>,
    address: Allowance,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, ApiError> {
    let country = access::country(&request);
    websocket::accept(&request, payload, |outbox| {
        let connection = Arc::new(Connection { outbox, is_open: AtomicBool::new(true), address, country });
        connection.send(&outgoing::greeting());
        let (queue, waiting) = mpsc::unbounded_channel();
        actix::spawn(serve(game.clone(), connection.clone(), waiting));
        Socket { connection, queue, allowance: Arc::new(Semaphore::new(MAX_WAITING_BYTES)) }
    })
}

type Waiting = (String, OwnedSemaphorePermit);

struct Socket {
    connection: Arc<Connection>,
    /// Bounded by `allowance`.
    queue: mpsc::UnboundedSender<Waiting>,
    allowance: Arc<Semaphore>,
}

impl Peer for Socket {
    fn received(&mut self, text: &str) {
        match self.allowance.clone().try_acquire_many_owned((text.len() + BYTES_PER_MESSAGE) as u32) {
            Ok(permit) => _ = self.queue.send((text.to_owned(), permit)),
            Err(_) => self.connection.send(&outgoing::error(&TableError::from(WalletError::Busy).into())),
        }
    }

    fn refused(&mut self) {
        self.connection.send(&outgoing::error(&RequestError::TooManyMessages));
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.connection.is_open.store(false, Relaxed);
    }
}

/// It outlives the socket until the queue is empty, so a `LEAVE_GAME` sent just before closing still counts.
async fn serve(
    game: Data<Running>,
    connection: Arc<Connection>,
    mut waiting: mpsc::UnboundedReceiver<Waiting>,
) {
    let mut visitor = Visitor::new(game.monopoly.clone(), connection.clone());
    let mut _watch: Option<SessionWatch> = None;
    while let Some((text, _permit)) = waiting.recv().await {
        match answer(&game, &connection, &mut visitor, &text).await {
            Ok(Some(session)) => {
                let outbox = connection.outbox.clone();
                _watch = Some(session.watch(move || outbox.close(CloseCode::Policy)));
            }
            Ok(None) => {}
            Err(error) => connection.send(&outgoing::error(&error)),
        }
    }
}

/// Returns the session in which a seat was taken. The socket closes when that ends.
async fn answer(
    game: &Running,
    Connection { address, country, .. }: &Connection,
    visitor: &mut Visitor,
    text: &str,
) -> Result<Option<PlayerSession>, RequestError> {
    let place = || {
        let place = address.hold(Resource::Room)?;
        address.spend(Act::Room).map(|()| place)
    };
    let request = incoming::read(text, &|token| Ok(game.tokens.verify(token)?.coming_from(*country)))?;
    Ok(match request {
        Request::Create { entrant, listing, offer } => {
            let session = offer.session();
            visitor.create(entrant, offer, listing, place()?).await.map(|_| session)?
        }
        Request::QuickMatch { entrant, offer } => {
            let session = offer.session();
            let place = || place().map_err(|refusal| TableError::OverShare(refusal.to_string()));
            visitor.quick_match(entrant, offer, place).await.map(|()| session)?
        }
        Request::Join { code, entrant, offer } => {
            let session = offer.session();
            visitor.join(code, entrant, offer).await.map(|()| session)?
        }
        Request::Rejoin { code, token, caller, watch } => {
            let session = session_of_seat(game, game.monopoly.seat_owner(code, &token).await?, caller)?;
            visitor.rejoin(code, &token, watch).await.map(|()| session)?
        }
        Request::RejoinOwn { code, caller, player, watch } => visitor
            .rejoin_own(code, caller.account.player, player, watch)
            .await
            .map(|()| Some(caller.session))?,
        Request::Act { action: Action::Chat(_), .. } if !game.has_chat => return Err(RequestError::NoChat),
        Request::Act { code, player, action } => visitor.act(code, player, action).await.map(|()| None)?,
    })
}

/// Money is at stake, so once the session that paid for a seat has been ended, only its player can resume it.
fn session_of_seat(
    game: &Running,
    owner: Option<SeatOwner>,
    caller: Option<InSession>,
) -> Result<Option<PlayerSession>, TableError> {
    let Some(owner) = owner else { return Ok(caller.map(|caller| caller.session)) };
    let own = caller.filter(|caller| caller.account.player == owner.player).map(|caller| caller.session);
    let session = own.or_else(|| game.tokens.session(owner.session?));
    session.map(Some).ok_or_else(|| TableError::InvalidToken(TokenError::Ended.to_string()))
}

struct Connection {
    outbox: Outbox,
    is_open: AtomicBool,
    address: Allowance,
    country: Option<Country>,
}

impl Outlet for Connection {
    fn send(&self, frame: &Frame) {
        if !self.outbox.send(frame.clone()) {
            self.is_open.store(false, Relaxed);
        }
    }

    fn close(&self) {
        self.outbox.close(CloseCode::Normal);
    }

    fn is_open(&self) -> bool {
        self.is_open.load(Relaxed)
    }

    fn pay(&self, Cost { writing, bytes }: Cost) -> Result<(), TableError> {
        self.address.store(writing, bytes).map_err(|refusal| TableError::OverShare(refusal.to_string()))
    }
}
