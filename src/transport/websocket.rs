//! The one thin actor behind every WebSocket. It keeps the connection alive, reassembles messages and
//! bounds both directions. It is the only user of `actix-web-actors`' context, so that is easy to replace.

use std::task::{Poll, ready};
use std::time::{Duration, Instant};

use actix::fut::wrap_future;
use actix::{Actor, ActorContext, ActorFutureExt, AsyncContext, StreamHandler};
use actix_codec::Decoder;
use actix_http::ws::{Codec, Frame, Item};
use actix_web::guard::{self, Guard};
use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse, web};
use actix_web_actors::ws::{self, ProtocolError, WebsocketContext};
use bytes::BytesMut;
use futures_util::{Stream, StreamExt, stream};
use tokio_util::sync::CancellationToken;

use super::outbox::Outgoing;
use super::{ApiError, SocketPlace, Transport};
use crate::settings;
use crate::transport::limits::{Meter, Verdict};

pub use super::outbox::Outbox;
pub use actix_web_actors::ws::CloseCode;

const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// A protocol's side of one connection. It is dropped when the connection ends, however that happens.
pub trait Peer: Unpin + 'static {
    /// A whole message. A binary one arrives as text too, with what is not UTF-8 replaced.
    fn received(&mut self, text: &str);

    /// A message was dropped, because the peer is sending too many.
    fn refused(&mut self) {}
}

pub(super) enum Data<'a> {
    Text(&'a str),
    Binary(&'a [u8]),
}

/// As [`Peer`], for a protocol that has its own ways to refuse.
pub(super) trait Protocol: Unpin + 'static {
    /// A whole message. An error closes the connection.
    fn take(&mut self, data: Data, verdict: Verdict) -> Result<(), CloseCode>;
}

struct Plain<P> {
    peer: P,
    _place: SocketPlace,
}

impl<P: Peer> Protocol for Plain<P> {
    fn take(&mut self, data: Data, verdict: Verdict) -> Result<(), CloseCode> {
        match data {
            _ if verdict != Verdict::Pass => self.peer.refused(),
            Data::Text(text) => self.peer.received(text),
            Data::Binary(bytes) => self.peer.received(&String::from_utf8_lossy(bytes)),
        }
        Ok(())
    }
}

pub(super) struct Terms {
    /// Closes the connection.
    pub cut: CancellationToken,
    pub meter: Meter,
    pub max_message_bytes: usize,
    /// The protocol's own ping, in place of a ping frame.
    pub ping: Option<&'static str>,
    pub ping_interval: Duration,
    pub ping_timeout: Duration,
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
    let transport = Transport::of(request);
    let allowance = transport.limits.allowance(request);
    let place = transport.admit_socket(&allowance)?;
    let terms = Terms {
        cut: transport.stopping.child_token(),
        meter: Meter::new(&allowance),
        max_message_bytes: MAX_MESSAGE_BYTES,
        ping: None,
        ping_interval: settings::millis(transport.settings.websocket.ping_interval_ms),
        ping_timeout: settings::millis(transport.settings.websocket.ping_timeout_ms),
    };
    run(request, payload, terms, |outbox| Plain { peer: connect(outbox), _place: place })
}

/// As [`accept`], for a connection that has its place among the open sockets.
pub(super) fn run<P: Protocol>(
    request: &HttpRequest,
    payload: web::Payload,
    terms: Terms,
    connect: impl FnOnce(Outbox) -> P,
) -> Result<HttpResponse, ApiError> {
    let mut response = ws::handshake(request).map_err(ApiError::bad_request)?;
    let (outbox, outgoing) = Outbox::open(terms.cut.clone());
    let connection = Connection {
        peer: Some(connect(outbox.clone())),
        outbox,
        fragments: Vec::new(),
        fragments_are_text: false,
        last_heard: Instant::now(),
        terms,
    };
    Ok(response.streaming(WebsocketContext::with_factory(stream::pending(), move |context| {
        context.add_stream(frames(payload, connection.terms.max_message_bytes));
        context.add_stream(outgoing);
        connection
    })))
}

/// Reads only when no whole frame is left, and keeps no buffer between frames. The context's own reader takes in all
/// that a peer sends, however far behind the actor is.
fn frames(mut payload: web::Payload, max_bytes: usize) -> impl Stream<Item = Result<Frame, ProtocolError>> {
    let (mut codec, mut unread) = (Codec::new().max_size(max_bytes), BytesMut::new());
    stream::poll_fn(move |task| {
        loop {
            if unread.is_empty() {
                unread = BytesMut::new();
            } else if let Some(frame) = codec.decode(&mut unread).transpose() {
                return Poll::Ready(Some(frame));
            }
            match ready!(payload.poll_next_unpin(task)) {
                Some(Ok(chunk)) if unread.is_empty() => unread = chunk.into(),
                Some(Ok(chunk)) => unread.extend_from_slice(&chunk),
                _ => return Poll::Ready(None),
            }
        }
    })
}

struct Connection<P> {
    /// Dropped as soon as we close, without waiting for the closing frame to be read.
    peer: Option<P>,
    outbox: Outbox,
    fragments: Vec<u8>,
    fragments_are_text: bool,
    last_heard: Instant,
    terms: Terms,
}

impl<P: Protocol> Connection<P> {
    fn close(&mut self, code: CloseCode, context: &mut WebsocketContext<Self>) {
        if self.peer.take().is_some() {
            context.close(Some(code.into()));
            context.stop();
        }
    }

    fn receive(&mut self, frame: Frame, context: &mut WebsocketContext<Self>) -> Result<(), CloseCode> {
        let verdict = self.terms.meter.charge(match &frame {
            Frame::Text(bytes) | Frame::Binary(bytes) => bytes.len(),
            Frame::Continuation(item) => fragment(item).len(),
            _ => 0,
        });
        match frame {
            _ if verdict == Verdict::Cut => return Err(CloseCode::Policy),
            // It is about to close, and could not answer.
            _ if self.terms.cut.is_cancelled() => {}
            Frame::Text(bytes) => self.deliver(&bytes, true, verdict)?,
            Frame::Binary(bytes) => self.deliver(&bytes, false, verdict)?,
            Frame::Continuation(item) => self.reassemble(item, verdict)?,
            Frame::Ping(bytes) => context.pong(&bytes),
            Frame::Pong(_) => {}
            Frame::Close(_) => return Err(CloseCode::Normal),
        }
        Ok(())
    }

    fn deliver(&mut self, message: &[u8], is_text: bool, verdict: Verdict) -> Result<(), CloseCode> {
        let data = match is_text {
            true => Data::Text(str::from_utf8(message).map_err(|_| CloseCode::Invalid)?),
            false => Data::Binary(message),
        };
        self.peer.as_mut().map_or(Ok(()), |peer| peer.take(data, verdict))
    }

    fn reassemble(&mut self, item: Item, verdict: Verdict) -> Result<(), CloseCode> {
        let part = fragment(&item);
        if self.fragments.len() + part.len() > self.terms.max_message_bytes {
            return Err(CloseCode::Size);
        }
        self.fragments.extend_from_slice(part);
        match item {
            Item::FirstText(_) | Item::FirstBinary(_) => {
                self.fragments_are_text = matches!(item, Item::FirstText(_))
            }
            Item::Continue(_) => {}
            Item::Last(_) => {
                let message = std::mem::take(&mut self.fragments);
                self.deliver(&message, self.fragments_are_text, verdict)?;
            }
        }
        Ok(())
    }

    /// Only silence after a ping counts, so a server that has stood still blames nobody for it.
    fn ping_later(&self, context: &mut WebsocketContext<Self>) {
        context.run_later(self.terms.ping_interval, |connection, context| {
            let sent = Instant::now();
            match connection.terms.ping {
                Some(text) => _ = connection.outbox.send(text),
                None => context.ping(b""),
            }
            context.run_later(connection.terms.ping_timeout, move |connection, context| {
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

impl<P: Protocol> Actor for Connection<P> {
    type Context = WebsocketContext<Self>;

    fn started(&mut self, context: &mut Self::Context) {
        let cut = wrap_future(self.terms.cut.clone().cancelled_owned());
        context
            .spawn(cut.map(|(), connection: &mut Self, context| connection.close(CloseCode::Away, context)));
        self.ping_later(context);
    }
}

impl<P: Protocol> StreamHandler<Outgoing> for Connection<P> {
    fn handle(&mut self, outgoing: Outgoing, context: &mut Self::Context) {
        match outgoing {
            Outgoing::Text(text) if self.peer.is_some() => context.text(text),
            Outgoing::Text(_) => {}
            Outgoing::Close(code) => self.close(code, context),
        }
    }
}

impl<P: Protocol> StreamHandler<Result<Frame, ProtocolError>> for Connection<P> {
    fn handle(&mut self, frame: Result<Frame, ProtocolError>, context: &mut Self::Context) {
        self.last_heard = Instant::now();
        let outcome = match frame {
            Ok(frame) => self.receive(frame, context),
            Err(ProtocolError::Overflow) => Err(CloseCode::Size),
            Err(_) => Err(CloseCode::Protocol),
        };
        if let Err(code) = outcome {
            self.close(code, context);
        }
    }
}

/// The context asks for this, though its own reader is given nothing.
impl<P: Protocol> StreamHandler<Result<ws::Message, ProtocolError>> for Connection<P> {
    fn handle(&mut self, _: Result<ws::Message, ProtocolError>, _: &mut Self::Context) {}
}
