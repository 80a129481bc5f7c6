//! Long polling, which is engineioxide's. It and actix-web use different versions of `http`, so a request is copied
//! across.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};

use actix_web::http::{Method, StatusCode};
use actix_web::web::{self, Query};
use actix_web::{HttpRequest, HttpResponse};
use bytes::Bytes;
use engineioxide::config::EngineIoConfig;
use engineioxide::handler::EngineIoHandler;
use engineioxide::service::EngineIoService;
use engineioxide::{DisconnectReason, Str};
use futures_util::FutureExt;
use http_body_util::{BodyExt, Full};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tower_service::Service;

use super::packet::{CLOSE, PING, PONG, Packet};
use super::session::{Admitted, Line, Session, too_fast};
use super::{Bridge, Handshake, refusal, unknown_session};
use crate::settings::{self, SocketIoSettings};
use crate::transport::limits::{Meter, Verdict};
use crate::transport::websocket::Outbox;
use crate::transport::{ApiError, Shared, Transport, read_body};

/// Packets that may be waiting for a client before it counts as having stopped reading.
const MAX_UNSENT_PACKETS: usize = 256;
/// Between the packets of one request or reply.
const SEPARATOR: &str = "\u{1e}";
const NOOP: &str = "6";
const TEXT: &str = "text/plain; charset=UTF-8";

pub(super) type EngineSocket = engineioxide::Socket<()>;

pub(super) struct Polling {
    engine: EngineIoService<Handler>,
    sessions: Arc<Mutex<HashMap<String, Arc<Polled>>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Polling,
    /// A WebSocket has named the session. There is only one at a time.
    Claimed,
    /// That WebSocket works, so no poll may wait any longer.
    Probed,
}

pub(super) struct Polled {
    engine: EngineIoService<Handler>,
    uri: String,
    /// Gone once it has ended or upgraded.
    session: Mutex<Option<Session>>,
    stage: watch::Sender<Stage>,
    meter: Meter,
    pub cut: CancellationToken,
}

impl Polling {
    pub fn new(settings: &SocketIoSettings) -> Self {
        let config = EngineIoConfig::builder()
            .req_path("/")
            .ping_interval(settings::millis(settings.ping_interval_ms))
            .ping_timeout(settings::millis(settings.ping_timeout_ms))
            .max_payload(settings.max_payload.get().into())
            .max_buffer_size(MAX_UNSENT_PACKETS);
        let engine = EngineIoService::with_config(Arc::new(Handler), config.build());
        Polling { engine, sessions: Arc::default() }
    }

    pub fn find(&self, id: &str) -> Option<Arc<Polled>> {
        self.sessions.lock().get(id).filter(|polled| !polled.cut.is_cancelled()).cloned()
    }

    async fn open(&self, request: &HttpRequest, token: Option<String>) -> Result<HttpResponse, ApiError> {
        let (client, (opener, opened)) =
            (Admitted::new(request, token)?, mpsc::channel::<Arc<EngineSocket>>());
        let uri = format!("/?{}", request.query_string());
        let opening = http::Request::builder().method(request.method().as_str()).uri(uri).extension(opener);
        let answer = ask(&self.engine, opening, Bytes::new()).await?;
        let Ok(socket) = opened.try_recv() else { return Ok(respond(answer)) };
        let (id, sessions) = (socket.id.to_string(), self.sessions.clone());
        let polled = Arc::new(Polled {
            engine: self.engine.clone(),
            uri: format!("/?EIO=4&transport=polling&sid={id}"),
            stage: watch::Sender::new(Stage::Polling),
            meter: Meter::new(&client.allowance),
            cut: client.cut.clone(),
            session: Mutex::new(Some(client.on(Line::Polling(socket.clone())))),
        });
        sessions.lock().insert(id.clone(), polled.clone());
        let ending = polled.clone();
        actix::spawn(async move {
            ending.cut.run_until_cancelled(socket.closed()).await;
            sessions.lock().remove(&id);
            socket.close(DisconnectReason::TransportClose);
            if ending.session.lock().take().is_some() {
                ending.cut.cancel();
            }
        });
        // engineioxide pings at once, where the protocol waits for `pingInterval`. So that ping is answered here.
        polled.get().await?;
        polled.post(PONG.into()).await?;
        Ok(respond(answer))
    }
}

pub(super) async fn serve(
    bridge: Shared<Bridge>,
    request: HttpRequest,
    Query(handshake): Query<Handshake>,
    payload: web::Payload,
) -> Result<HttpResponse, ApiError> {
    if handshake.transport.as_deref() != Some("polling") {
        return Ok(refusal(0, "Transport unknown"));
    }
    let Some(id) = handshake.sid else { return bridge.polling.open(&request, handshake.token).await };
    let Some(polled) = bridge.polling.find(&id) else { return Ok(unknown_session()) };
    polled.count_request()?;
    match *request.method() {
        Method::GET => polled.poll().await,
        Method::POST => {
            let settings = &Transport::of(&request).settings;
            let max_bytes = settings.socketio.max_payload.get() as usize;
            let body = read_body(payload, max_bytes, settings.limits.request_seconds).await;
            let body = body.inspect_err(|_| polled.cut.cancel())?;
            polled.receive(&body).await
        }
        _ => Ok(refusal(3, "Bad request")),
    }
}

impl Polled {
    pub fn count_request(&self) -> Result<(), ApiError> {
        self.count(&Packet::Control, 0).map(drop)
    }

    fn count(&self, packet: &Packet, bytes: usize) -> Result<Verdict, ApiError> {
        let verdict = self.meter.charge(bytes);
        if Session::is_flood(packet, verdict) {
            self.cut.cancel();
            return Err(too_fast().retry_after(1));
        }
        Ok(verdict)
    }

    async fn poll(&self) -> Result<HttpResponse, ApiError> {
        let mut stage = self.stage.subscribe();
        tokio::select! {
            biased;
            () = self.cut.cancelled() => Ok(unknown_session()),
            _ = stage.wait_for(|&stage| stage == Stage::Probed) => Ok(HttpResponse::Ok().content_type(TEXT).body(NOOP)),
            answer = self.get() => answer.map(respond),
        }
    }

    /// The engine gets only its own packets, since it hangs up on one that it cannot read and we promise an error. All
    /// are counted first, so a request that is refused has done nothing.
    async fn receive(&self, body: &[u8]) -> Result<HttpResponse, ApiError> {
        let (mut for_session, mut for_engine) = (Vec::new(), Vec::new());
        for bytes in body.split(|&byte| [byte] == SEPARATOR.as_bytes()).filter(|_| !body.is_empty()) {
            let text = str::from_utf8(bytes).unwrap_or_default();
            let packet = Packet::read(text);
            let verdict = self.count(&packet, bytes.len())?;
            match text {
                CLOSE | PING | PONG => for_engine.push(text),
                _ => for_session.push((packet, verdict)),
            }
            if text == CLOSE {
                break;
            }
        }
        if let Some(session) = &mut *self.session.lock() {
            let wanted = for_session.into_iter().take_while(|_| !self.cut.is_cancelled());
            wanted.for_each(|(packet, verdict)| session.take(packet, verdict));
        }
        if for_engine.is_empty() {
            return Ok(HttpResponse::Ok().content_type(TEXT).body("ok"));
        }
        self.post(for_engine.join(SEPARATOR).into()).await.map(respond)
    }

    async fn get(&self) -> Result<http::Response<Bytes>, ApiError> {
        ask(&self.engine, http::Request::get(&self.uri), Bytes::new()).await
    }

    async fn post(&self, body: Bytes) -> Result<http::Response<Bytes>, ApiError> {
        ask(&self.engine, http::Request::post(&self.uri), body).await
    }
}

/// One WebSocket's claim to a polling session. If it is dropped unfinished, the polling goes on.
pub(super) struct Upgrade(Arc<Polled>);

impl Upgrade {
    pub fn begin(polled: Arc<Polled>) -> Option<Upgrade> {
        let claim = |stage: &mut Stage| {
            let is_free = *stage == Stage::Polling;
            if is_free {
                *stage = Stage::Claimed;
            }
            is_free
        };
        polled.stage.send_if_modified(claim).then(|| Upgrade(polled))
    }

    pub fn probe(&self) {
        self.0.stage.send_replace(Stage::Probed);
    }

    /// Moves the session to `outbox`, behind all that no poll has fetched.
    pub fn finish(&self, outbox: &Outbox) -> Option<Session> {
        let session = self.0.session.lock().take()?;
        let mut line = session.socket.line.lock();
        // A poll that would wait shows that nothing is left, as long as tokio's budget cannot be the reason.
        while let Some(answer) = tokio::task::unconstrained(self.0.get()).now_or_never() {
            let Some(answer) =
                answer.ok().filter(|answer| answer.status() == 200 && !answer.body().is_empty())
            else {
                self.0.cut.cancel();
                return None;
            };
            String::from_utf8_lossy(answer.body())
                .split(SEPARATOR)
                .for_each(|packet| _ = outbox.send(packet));
        }
        if let Line::Polling(socket) = std::mem::replace(&mut *line, Line::WebSocket(outbox.clone())) {
            socket.close(DisconnectReason::TransportClose);
        }
        drop(line);
        Some(session)
    }
}

impl Drop for Upgrade {
    fn drop(&mut self) {
        self.0.stage.send_replace(Stage::Polling);
    }
}

async fn ask(
    engine: &EngineIoService<Handler>,
    request: http::request::Builder,
    body: Bytes,
) -> Result<http::Response<Bytes>, ApiError> {
    let request = request.body(Full::new(body)).map_err(ApiError::bad_request)?;
    let Ok(answer) = engine.clone().call(request).await;
    let (head, body) = answer.into_parts();
    let body = body.collect().await.map(|collected| collected.to_bytes()).unwrap_or_default();
    Ok(http::Response::from_parts(head, body))
}

fn respond(answer: http::Response<Bytes>) -> HttpResponse {
    let status = StatusCode::from_u16(answer.status().as_u16()).unwrap_or(StatusCode::BAD_REQUEST);
    let content_type = if status.is_success() { TEXT } else { "application/json" };
    HttpResponse::build(status).content_type(content_type).body(answer.into_body())
}

#[derive(Debug)]
struct Handler;

impl EngineIoHandler for Handler {
    type Data = ();

    fn on_connect(self: Arc<Self>, socket: Arc<EngineSocket>) {
        if let Some(opener) = socket.req_parts.extensions.get::<mpsc::Sender<Arc<EngineSocket>>>() {
            _ = opener.send(socket.clone());
        }
    }

    /// [`Polled::receive`] lets none through, of either kind.
    fn on_message(self: &Arc<Self>, _: Str, _: Arc<EngineSocket>) {}

    fn on_binary(self: &Arc<Self>, _: Bytes, _: Arc<EngineSocket>) {}

    /// The task that [`Polling::open`] starts sees to it.
    fn on_disconnect(&self, _: Arc<EngineSocket>, _: DisconnectReason) {}
}
