//! One client, whichever transport carries it: its packets on their way to the game, and the way back.

use std::fmt::Arguments;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use actix_web::HttpRequest;
use actix_web::http::StatusCode;
use bytestring::ByteString;
use engineioxide::socket::Sid;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::Bridge;
use super::packet::Packet;
use super::polling::EngineSocket;
use crate::settings;
use crate::transport::limits::{Allowance, TOO_MANY_MESSAGES, Verdict};
use crate::transport::websocket::Outbox;
use crate::transport::{self, ApiError, Shared, SocketPlace, Transport};

/// Room for most packets.
const PACKET_BYTES: usize = 256;

/// A game's side of Socket.IO.
pub trait Namespace: Send + Sync {
    /// Calls [`Socket::accept`] before it sends anything. `auth` is the client's own text.
    ///
    /// # Errors
    /// The client is refused, and gets the error as `connect_error`.
    fn connect(self: Arc<Self>, socket: &Arc<Socket>, auth: &str) -> anyhow::Result<Box<dyn Events>>;
}

/// Takes a connected client's events, one at a time and in order. It is dropped when the client goes.
pub trait Events: Send {
    /// `event` should be a JSON array of a name and arguments. A refused one comes here too, so that its answer keeps
    /// its place among the acks.
    fn received(&self, event: Result<&str, ApiError>, ack_id: Option<u64>);
}

pub(super) enum Line {
    Polling(Arc<EngineSocket>),
    WebSocket(Outbox),
}

/// Sends to one client, from any thread, without waiting. A client that misses a packet is cut.
pub struct Socket {
    pub(super) line: Mutex<Line>,
    /// Ends the connection itself. A namespace disconnect would leave it open, and stop clients from reconnecting.
    pub cut: CancellationToken,
    pub allowance: Allowance,
    /// These two are of the request that opened the session.
    pub query_token: Option<String>,
    pub country: String,
}

impl Socket {
    pub fn accept(&self) {
        self.send(format_args!("40{{\"sid\":"), &Sid::new(), "}");
    }

    /// `event` is a name that JSON need not escape.
    pub fn emit(&self, event: &'static str, body: &impl Serialize) {
        self.send(format_args!("42[\"{event}\","), body, "]");
    }

    pub fn ack(&self, id: u64, body: &impl Serialize) {
        self.send(format_args!("43{id}["), body, "]");
    }

    fn send(&self, before: Arguments, body: &impl Serialize, after: &str) {
        let mut packet = Vec::with_capacity(PACKET_BYTES);
        _ = packet.write_fmt(before);
        serde_json::to_writer(&mut packet, body).expect("a wire type is JSON");
        packet.extend_from_slice(after.as_bytes());
        let packet = ByteString::try_from(packet).expect("JSON is UTF-8");
        let is_queued = match &*self.line.lock() {
            // The engine writes the `4` of a message itself.
            Line::Polling(engine) => engine.emit(packet[1..].to_owned()).is_ok(),
            Line::WebSocket(outbox) => outbox.send(packet),
        };
        if !is_queued {
            self.cut.cancel();
        }
    }
}

/// Cuts a connection after a time, unless it is dropped first.
pub(super) struct Deadline(JoinHandle<()>);

impl Deadline {
    pub fn after(patience: Duration, cut: CancellationToken) -> Deadline {
        Deadline(tokio::spawn(async move {
            tokio::time::sleep(patience).await;
            cut.cancel();
        }))
    }
}

impl Drop for Deadline {
    fn drop(&mut self) {
        self.0.abort();
    }
}

enum State {
    Waiting { _deadline: Deadline },
    Connected(Box<dyn Events>),
}

/// A client that has its place among the open sockets, and no transport yet.
pub(super) struct Admitted {
    pub allowance: Allowance,
    pub cut: CancellationToken,
    namespace: Option<Arc<dyn Namespace>>,
    query_token: Option<String>,
    country: String,
    patience: Duration,
    _place: SocketPlace,
}

impl Admitted {
    pub fn new(request: &HttpRequest, query_token: Option<String>) -> Result<Admitted, ApiError> {
        let transport = Transport::of(request);
        let allowance = transport.limits.allowance(request);
        Ok(Admitted {
            _place: transport.admit_socket(&allowance)?,
            allowance,
            cut: transport.stopping.child_token(),
            namespace: Shared::<Bridge>::of(request).namespace.get().cloned(),
            query_token,
            country: transport::country(request),
            patience: settings::millis(transport.settings.socketio.connect_timeout_ms),
        })
    }

    pub fn on(mut self, line: Line) -> Session {
        let socket = Arc::new(Socket {
            line: Mutex::new(line),
            cut: self.cut.clone(),
            allowance: self.allowance.clone(),
            query_token: self.query_token.take(),
            country: std::mem::take(&mut self.country),
        });
        Session { socket, state: self.waiting(), client: self }
    }

    fn waiting(&self) -> State {
        State::Waiting { _deadline: Deadline::after(self.patience, self.cut.clone()) }
    }
}

pub(super) struct Session {
    pub socket: Arc<Socket>,
    state: State,
    client: Admitted,
}

impl Session {
    /// Whether the client must be cut for this packet. Past the rate, only an event has an answer that says so.
    pub fn is_flood(packet: &Packet, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Pass => false,
            Verdict::Refuse => !matches!(packet, Packet::Close | Packet::Control | Packet::Event { .. }),
            Verdict::Cut => true,
        }
    }

    pub fn take(&mut self, packet: Packet, verdict: Verdict) {
        let is_connected = matches!(self.state, State::Connected(_));
        match packet {
            Packet::Close => self.socket.cut.cancel(),
            Packet::Event { ack_id, json } if verdict == Verdict::Pass => self.pass_on(Ok(json), ack_id),
            Packet::Event { ack_id, .. } => self.pass_on(Err(too_fast()), ack_id),
            Packet::Unreadable => self.pass_on(Ok(""), None),
            Packet::Connect { namespace: "/", .. } if is_connected => {}
            Packet::Connect { namespace, auth } => self.connect(namespace, auth),
            Packet::Disconnect { namespace: "/" } if is_connected => self.state = self.client.waiting(),
            Packet::Disconnect { .. } | Packet::Control => {}
        }
    }

    fn pass_on(&self, event: Result<&str, ApiError>, ack_id: Option<u64>) {
        if let State::Connected(events) = &self.state {
            events.received(event, ack_id);
        }
    }

    fn connect(&mut self, name: &str, auth: &str) {
        let Some(namespace) = self.client.namespace.clone().filter(|_| name == "/") else {
            return self.socket.send(format_args!("44{name},"), &json!({"message": "Invalid namespace"}), "");
        };
        match namespace.connect(&self.socket, auth) {
            Ok(events) => self.state = State::Connected(events),
            Err(cause) => self.socket.send(format_args!("44"), &json!({"message": cause.to_string()}), ""),
        }
    }
}

pub(super) fn too_fast() -> ApiError {
    ApiError::new(StatusCode::TOO_MANY_REQUESTS, TOO_MANY_MESSAGES)
}
