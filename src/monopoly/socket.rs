//! One Monopoly connection: its messages are queued, and a task of its own serves them one at a time.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use actix_web::web::{Data, Payload};
use actix_web::{HttpRequest, HttpResponse};
use croupier_actors::monopoly::{Cost, Frame, Outlet, SeatOwner, TableError, Visitor};
use croupier_actors::players::{PlayerSession, SessionWatch};
use croupier_actors::wallet::WalletError;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use super::incoming::{self, Request, RequestError};
use super::outgoing;
use crate::app::App;
use crate::limits::{Act, Allowance, Resource};
use crate::tokens::{InSession, TokenError};
use crate::web::ApiError;
use crate::web::websocket::{self, CloseCode, Outbox, Peer};

/// What one connection may have waiting. Each message counts its length and a fixed overhead.
const MAX_WAITING_BYTES: usize = 256 * 1024;
const BYTES_PER_MESSAGE: usize = 256;

pub async fn connect(
    app: Data<App>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, ApiError> {
    websocket::accept(&app, &request, payload, |outbox| {
        let line = Arc::new(Line {
            outbox,
            is_open: AtomicBool::new(true),
            address: app.limits.allowance(&request),
        });
        line.send(&outgoing::greeting());
        let (queue, waiting) = mpsc::unbounded_channel();
        actix::spawn(serve(app.clone(), line.clone(), waiting));
        Socket { line, queue, allowance: Arc::new(Semaphore::new(MAX_WAITING_BYTES)) }
    })
}

type Waiting = (String, OwnedSemaphorePermit);

struct Socket {
    line: Arc<Line>,
    /// Bounded by `allowance`.
    queue: mpsc::UnboundedSender<Waiting>,
    allowance: Arc<Semaphore>,
}

impl Peer for Socket {
    fn received(&mut self, text: &str) {
        match self.allowance.clone().try_acquire_many_owned((text.len() + BYTES_PER_MESSAGE) as u32) {
            Ok(permit) => _ = self.queue.send((text.to_owned(), permit)),
            Err(_) => self.line.send(&outgoing::error(&TableError::from(WalletError::Busy).into())),
        }
    }

    fn refused(&mut self) {
        self.line.send(&outgoing::error(&RequestError::TooManyMessages));
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.line.is_open.store(false, Relaxed);
    }
}

/// It outlives the socket until the queue is empty, so a `LEAVE_GAME` sent just before closing still counts.
async fn serve(app: Data<App>, line: Arc<Line>, mut waiting: mpsc::UnboundedReceiver<Waiting>) {
    let mut visitor = Visitor::new(app.monopoly.clone(), line.clone());
    let mut _watch: Option<SessionWatch> = None;
    while let Some((text, _permit)) = waiting.recv().await {
        match answer(&app, &line.address, &mut visitor, &text).await {
            Ok(Some(session)) => {
                let outbox = line.outbox.clone();
                _watch = Some(session.watch(move || outbox.close(CloseCode::Policy)));
            }
            Ok(None) => {}
            Err(error) => line.send(&outgoing::error(&error)),
        }
    }
}

/// Returns the session in which a seat was taken. The socket closes when that ends.
async fn answer(
    app: &App,
    address: &Allowance,
    visitor: &mut Visitor,
    text: &str,
) -> Result<Option<PlayerSession>, RequestError> {
    Ok(match incoming::read(text, &app.tokens)? {
        Request::Create { entrant, offer } => {
            let (place, session) = (address.hold(Resource::Room)?, offer.session());
            address.spend(Act::Room)?;
            visitor.create(entrant, offer, place).await.map(|_| session)?
        }
        Request::Join { code, entrant, offer } => {
            let session = offer.session();
            visitor.join(code, entrant, offer).await.map(|()| session)?
        }
        Request::Rejoin { code, token, caller, watch } => {
            let session = session_of_seat(app, app.monopoly.seat_owner(code, &token).await?, caller)?;
            visitor.rejoin(code, &token, watch).await.map(|()| session)?
        }
        Request::Act { code, player, action } => visitor.act(code, player, action).await.map(|()| None)?,
    })
}

/// Money is at stake, so once the session that paid for a seat has been ended, only its player can resume it.
fn session_of_seat(
    app: &App,
    owner: Option<SeatOwner>,
    caller: Option<InSession>,
) -> Result<Option<PlayerSession>, TableError> {
    let Some(owner) = owner else { return Ok(caller.map(|caller| caller.session)) };
    let own = caller.filter(|caller| caller.account.player == owner.player).map(|caller| caller.session);
    let session = own.or_else(|| app.sessions.find(owner.session?));
    session.map(Some).ok_or_else(|| TableError::InvalidToken(TokenError::Ended.to_string()))
}

struct Line {
    outbox: Outbox,
    is_open: AtomicBool,
    address: Allowance,
}

impl Outlet for Line {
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
