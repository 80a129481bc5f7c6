//! The one thin actor behind every plain WebSocket. It keeps the connection alive, reassembles messages and
//! bounds both directions. It is the only user of `actix-web-actors`' context, so that is easy to replace.

use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use actix::fut::wrap_future;
use actix::{Actor, ActorContext, ActorFutureExt, AsyncContext, StreamHandler};
use actix_http::ws::Item;
use actix_web::guard::{self, Guard};
use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse, web};
use actix_web_actors::ws::{self, Message, ProtocolError, WebsocketContext};
use bytestring::ByteString;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{ApiError, SocketPlace, Transport};
use crate::settings;
use crate::transport::limits::{Meter, Verdict};

pub use actix_web_actors::ws::CloseCode;

const MAX_MESSAGE_BYTES: usize = 64 * 1024;
/// What may be waiting for a peer before it counts as having stopped reading.
const MAX_UNSENT_BYTES: usize = 1024 * 1024;

/// A protocol's side of one connection. It is dropped when the connection ends, however that happens.
pub trait Peer: Unpin + 'static {
    /// A whole message. A binary one arrives as text too, with what is not UTF-8 replaced.
    fn received(&mut self, text: &str);

    /// A message was dropped, because the peer is sending too many.
    fn refused(&mut self) {}
}

enum Outgoing {
    Text(ByteString),
    Close(CloseCode),
}

/// Sends to one connection, from any thread, without waiting.
#[derive(Clone)]
pub struct Outbox {
    /// Bounded by `unsent_bytes`.
    queue: mpsc::UnboundedSender<Outgoing>,
    unsent_bytes: Arc<AtomicUsize>,
    cut: CancellationToken,
}

impl Outbox {
    /// Returns `false` if the connection is gone, or is so far behind that it is now cut. The caller must then
    /// treat it as closed: the actor of a peer that does not read does not run, and cannot say so itself.
    pub fn send(&self, text: impl Into<ByteString>) -> bool {
        let text = text.into();
        if self.unsent_bytes.fetch_add(text.len(), Relaxed) > MAX_UNSENT_BYTES {
            self.cut.cancel();
        }
        !self.cut.is_cancelled() && self.queue.send(Outgoing::Text(text)).is_ok()
    }

    /// Closes the connection after what was sent before.
    pub fn close(&self, code: CloseCode) {
        if !self.cut.is_cancelled() {
            _ = self.queue.send(Outgoing::Close(code));
        }
    }
}

/// Matches the requests that ask for a WebSocket.
pub fn is_upgrade() -> impl Guard {
    guard::fn_guard(|request| {
        request
            .head()
            .headers()
            .get(header::UPGRADE)
            .is_some_and(|value| value.as_bytes().eq_ignore_ascii_case(b"websocket"))
    })
}

/// Answers the handshake, and runs the peer that `connect` makes.
pub fn accept<P: Peer>(
    request: &HttpRequest,
    payload: web::Payload,
    connect: impl FnOnce(Outbox) -> P,
) -> Result<HttpResponse, ApiError> {
    let mut response = ws::handshake(request).map_err(ApiError::bad_request)?;
    let transport = Transport::of(request);
    let allowance = transport.limits.allowance(request);
    let place = transport.sockets.admit(&allowance)?;
    let (queue, outgoing) = mpsc::unbounded_channel();
    let outbox = Outbox { queue, unsent_bytes: Arc::default(), cut: transport.stopping.child_token() };
    let connection = Connection {
        peer: Some(connect(outbox.clone())),
        outbox,
        outgoing: Some(outgoing),
        fragments: Vec::new(),
        fragments_are_text: false,
        last_heard: Instant::now(),
        ping_interval: settings::millis(transport.settings.websocket.ping_interval_ms),
        ping_timeout: settings::millis(transport.settings.websocket.ping_timeout_ms),
        meter: Meter::new(&allowance),
        _place: place,
    };
    let codec = actix_http::ws::Codec::new().max_size(MAX_MESSAGE_BYTES);
    Ok(response.streaming(WebsocketContext::with_codec(connection, payload, codec)))
}

struct Connection<P> {
    /// Dropped as soon as we close, without waiting for the closing frame to be read.
    peer: Option<P>,
    outbox: Outbox,
    outgoing: Option<mpsc::UnboundedReceiver<Outgoing>>,
    fragments: Vec<u8>,
    fragments_are_text: bool,
    last_heard: Instant,
    ping_interval: Duration,
    ping_timeout: Duration,
    meter: Meter,
    _place: SocketPlace,
}

impl<P: Peer> Connection<P> {
    fn close(&mut self, code: CloseCode, context: &mut WebsocketContext<Self>) {
        if self.peer.take().is_some() {
            context.close(Some(code.into()));
            context.stop();
        }
    }

    fn deliver(&mut self, message: &[u8], verdict: Verdict) {
        match &mut self.peer {
            Some(peer) if verdict == Verdict::Pass => peer.received(&String::from_utf8_lossy(message)),
            Some(peer) => peer.refused(),
            None => {}
        }
    }

    fn reassemble(&mut self, item: Item, verdict: Verdict, context: &mut WebsocketContext<Self>) {
        let part = fragment(&item);
        if self.fragments.len() + part.len() > MAX_MESSAGE_BYTES {
            return self.close(CloseCode::Size, context);
        }
        self.fragments.extend_from_slice(part);
        match item {
            Item::FirstText(_) | Item::FirstBinary(_) => {
                self.fragments_are_text = matches!(item, Item::FirstText(_))
            }
            Item::Continue(_) => {}
            Item::Last(_) => {
                let message = std::mem::take(&mut self.fragments);
                if self.fragments_are_text && str::from_utf8(&message).is_err() {
                    return self.close(CloseCode::Invalid, context);
                }
                self.deliver(&message, verdict);
            }
        }
    }

    /// Only silence after a ping counts, so a server that has stood still blames nobody for it.
    fn ping_later(&self, context: &mut WebsocketContext<Self>) {
        context.run_later(self.ping_interval, |connection, context| {
            let sent = Instant::now();
            context.ping(b"");
            context.run_later(connection.ping_timeout, move |connection, context| {
                if connection.last_heard < sent {
                    connection.close(CloseCode::Away, context);
                }
            });
            connection.ping_later(context);
        });
    }
}

fn fragment(item: &Item) -> &[u8] {
    let (Item::FirstText(part) | Item::FirstBinary(part) | Item::Continue(part) | Item::Last(part)) = item;
    part
}

impl<P: Peer> Actor for Connection<P> {
    type Context = WebsocketContext<Self>;

    fn started(&mut self, context: &mut Self::Context) {
        if let Some(mut outgoing) = self.outgoing.take() {
            context.add_stream(futures_util::stream::poll_fn(move |task| outgoing.poll_recv(task)));
        }
        let cut = wrap_future(self.outbox.cut.clone().cancelled_owned());
        context
            .spawn(cut.map(|(), connection: &mut Self, context| connection.close(CloseCode::Away, context)));
        self.ping_later(context);
    }
}

impl<P: Peer> StreamHandler<Outgoing> for Connection<P> {
    fn handle(&mut self, outgoing: Outgoing, context: &mut Self::Context) {
        match outgoing {
            Outgoing::Text(text) if self.peer.is_some() => {
                self.outbox.unsent_bytes.fetch_sub(text.len(), Relaxed);
                context.text(text);
            }
            Outgoing::Text(_) => {}
            Outgoing::Close(code) => self.close(code, context),
        }
    }
}

impl<P: Peer> StreamHandler<Result<Message, ProtocolError>> for Connection<P> {
    fn handle(&mut self, frame: Result<Message, ProtocolError>, context: &mut Self::Context) {
        self.last_heard = Instant::now();
        let verdict = self.meter.charge(match &frame {
            Ok(Message::Text(text)) => text.len(),
            Ok(Message::Binary(bytes)) => bytes.len(),
            Ok(Message::Continuation(item)) => fragment(item).len(),
            _ => 0,
        });
        match frame {
            _ if verdict == Verdict::Cut => self.close(CloseCode::Policy, context),
            Ok(Message::Text(text)) => self.deliver(text.as_bytes(), verdict),
            Ok(Message::Binary(bytes)) => self.deliver(&bytes, verdict),
            Ok(Message::Continuation(item)) => self.reassemble(item, verdict, context),
            Ok(Message::Ping(bytes)) => context.pong(&bytes),
            Ok(Message::Pong(_) | Message::Nop) => {}
            Ok(Message::Close(_)) => self.close(CloseCode::Normal, context),
            Err(ProtocolError::Overflow) => self.close(CloseCode::Size, context),
            // How actix-web-actors reports a text that is not UTF-8.
            Err(ProtocolError::Io(cause)) if cause.kind() == ErrorKind::Other => {
                self.close(CloseCode::Invalid, context)
            }
            Err(_) => self.close(CloseCode::Protocol, context),
        }
    }
}
