//! Runs socketioxide behind actix-web. The two use different versions of `http`, so a request is copied
//! across; a WebSocket's bytes then flow through an in-memory pipe.

mod first_ping;
mod frames;
pub mod packets;
mod pipe;

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use actix_web::http::StatusCode;
use actix_web::web::{self, Query, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};
use futures_util::{StreamExt, stream};
use http_body_util::{BodyExt, Full};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use socketioxide::service::SocketIoService;
use socketioxide::{ParserConfig, SocketIo};
use tokio_util::sync::CancellationToken;
use tower_service::Service;

use super::{ApiError, Shared, SocketPlace, Transport, read_body, websocket};
use crate::settings::{self, SocketIoSettings};
use crate::transport::limits::{Allowance, Meter, TOO_MANY_MESSAGES, Verdict};
use frames::Frames;

const PATHS: [&str; 2] = ["/socket.io/", "/socket.io"];
/// Frames are small, and an idle socket keeps this buffer.
const READ_BUFFER_BYTES: usize = 512;
/// Packets that may be waiting for a peer before it counts as having stopped reading.
const MAX_UNSENT_PACKETS: usize = 256;

type PollingSessions = Arc<Mutex<HashMap<String, Weak<Session>>>>;

type Engine = SocketIoService<engineioxide::service::NotFoundService>;

pub struct Bridge {
    service: Engine,
    /// For a game to add its namespace to.
    pub io: SocketIo,
    max_payload: usize,
    /// By session id, so that each later request, the upgrade included, finds its session.
    polling: PollingSessions,
}

/// One Engine.IO session. It rides in the extensions of the request that opened it, and ends with it.
pub struct Session {
    polling: PollingSessions,
    max_payload: usize,
    /// Ends the connection itself. A namespace disconnect would leave it open, and stop clients from reconnecting.
    pub cut: CancellationToken,
    pub query_token: Option<String>,
    meter: Meter,
    pub allowance: Allowance,
    polling_id: Mutex<Option<String>>,
    place: Mutex<Option<SocketPlace>>,
}

impl Session {
    fn cut_for_flooding(&self) -> ApiError {
        self.cut.cancel();
        ApiError::new(StatusCode::TOO_MANY_REQUESTS, TOO_MANY_MESSAGES).retry_after(1)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(id) = self.polling_id.get_mut() {
            self.polling.lock().remove(id);
        }
    }
}

impl Bridge {
    pub(crate) fn new(settings: &SocketIoSettings) -> Self {
        let max_payload = settings.max_payload.get() as usize;
        let (service, io) = SocketIo::builder()
            .ping_interval(settings::millis(settings.ping_interval_ms))
            .ping_timeout(settings::millis(settings.ping_timeout_ms))
            .connect_timeout(settings::millis(settings.connect_timeout_ms))
            .max_payload(max_payload as u64)
            .ws_max_message_size(max_payload)
            .ws_max_frame_size(max_payload)
            .ws_read_buffer_size(READ_BUFFER_BYTES)
            .max_buffer_size(MAX_UNSENT_PACKETS)
            .with_parser(ParserConfig::common().max_incoming_binary_buf_size(max_payload))
            .build_svc();

        Bridge { service, io, max_payload, polling: Arc::default() }
    }

    /// Whether the request belongs to an open polling session.
    pub(crate) fn knows_session(&self, request: &HttpRequest) -> bool {
        PATHS.contains(&request.path())
            && Query::<Handshake>::from_query(request.query_string())
                .is_ok_and(|handshake| handshake.sid.as_ref().and_then(|id| self.session(id)).is_some())
    }

    fn session(&self, id: &str) -> Option<Arc<Session>> {
        let known = self.polling.lock().get(id).and_then(Weak::upgrade);
        known.filter(|session| !session.cut.is_cancelled())
    }
}

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(web::resource(PATHS).guard(websocket::is_upgrade()).to(upgrade))
        .service(web::resource(PATHS).to(poll));
}

#[derive(Deserialize)]
struct Handshake {
    sid: Option<String>,
    token: Option<String>,
}

/// Engine.IO's own form of refusal.
#[derive(Serialize)]
struct UnknownSession {
    code: u8,
    message: &'static str,
}

fn unknown_session() -> HttpResponse {
    HttpResponse::BadRequest().json(UnknownSession { code: 1, message: "Session ID unknown" })
}

/// The session that the request names, or a new one if it names none.
fn find_or_open(
    bridge: &Bridge,
    request: &HttpRequest,
    handshake: Handshake,
) -> Result<Option<Arc<Session>>, ApiError> {
    if let Some(id) = &handshake.sid {
        return match bridge.session(id) {
            Some(known) if known.meter.charge(0) == Verdict::Cut => Err(known.cut_for_flooding()),
            known => Ok(known),
        };
    }
    let transport = Transport::of(request);
    let allowance = transport.limits.allowance(request);
    Ok(Some(Arc::new(Session {
        place: Mutex::new(Some(transport.sockets.admit(&allowance)?)),
        meter: Meter::new(&allowance),
        allowance,
        polling: bridge.polling.clone(),
        max_payload: bridge.max_payload,
        cut: transport.stopping.child_token(),
        query_token: handshake.token,
        polling_id: Mutex::default(),
    })))
}

/// The session keeps this request for life, so it gets only the headers that Engine.IO reads.
fn copy_request<B>(
    request: &HttpRequest,
    session: &Arc<Session>,
    body: B,
) -> Result<http::Request<B>, ApiError> {
    let mut copy = http::Request::builder()
        .method(request.method().as_str())
        .uri(format!("/socket.io/?{}", request.query_string()));
    if let Some(content_type) = request.headers().get("content-type") {
        copy = copy.header("content-type", content_type.as_bytes());
    }
    copy.extension(session.clone()).body(body).map_err(ApiError::bad_request)
}

async fn upgrade(
    bridge: Shared<Bridge>,
    request: HttpRequest,
    handshake: Query<Handshake>,
    payload: web::Payload,
) -> Result<HttpResponse, ApiError> {
    let mut response = actix_web_actors::ws::handshake(&request).map_err(ApiError::bad_request)?;
    let opens_session = handshake.sid.is_none();
    let Some(session) = find_or_open(&bridge, &request, handshake.into_inner())? else {
        return Ok(unknown_session());
    };
    let (ours, theirs) = pipe::open();
    let copy = copy_request(&request, &session, ())?;
    bridge.service.clone().call((theirs, copy)).await.map_err(ApiError::bad_request)?;
    let opening = if opens_session { Some(first_ping::answer_on_socket(&ours).await) } else { None };

    // The engine keeps a session that never connected until its time-out, long after the socket has gone.
    let place = if session.polling_id.lock().is_none() { session.place.lock().take() } else { None };
    Ok(response.streaming(stream::iter(opening.map(Ok)).chain(Frames::new(payload, ours, session, place))))
}

async fn poll(
    bridge: Shared<Bridge>,
    request: HttpRequest,
    handshake: Query<Handshake>,
    payload: web::Payload,
) -> Result<HttpResponse, ApiError> {
    let opens_session = handshake.sid.is_none();
    let Some(session) = find_or_open(&bridge, &request, handshake.into_inner())? else {
        return Ok(unknown_session());
    };
    let patience = Transport::of(&request).settings.limits.request_seconds;
    let body =
        read_body(payload, bridge.max_payload, patience).await.inspect_err(|_| session.cut.cancel())?;
    let body = match str::from_utf8(&body) {
        Ok("") | Err(_) => body,
        Ok(text) => {
            packets::screen_all(text, &session.meter).ok_or_else(|| session.cut_for_flooding())?.into()
        }
    };
    let answer = bridge.service.clone().call(copy_request(&request, &session, Full::new(body))?);
    let Some(Ok(answer)) = session.cut.run_until_cancelled(answer).await else {
        return Ok(unknown_session());
    };

    let (head, body) = answer.into_parts();
    let body = body.collect().await.map(|collected| collected.to_bytes()).unwrap_or_default();
    if opens_session && let Some(id) = packets::session_id(&body) {
        first_ping::answer_by_polling(bridge.service.clone(), &id).await.map_err(ApiError::bad_request)?;
        bridge.polling.lock().insert(id.clone(), Arc::downgrade(&session));
        *session.polling_id.lock() = Some(id);
    }
    let mut response =
        HttpResponse::build(StatusCode::from_u16(head.status.as_u16()).unwrap_or(StatusCode::BAD_REQUEST));
    if let Some(content_type) = head.headers.get("content-type") {
        response.insert_header(("content-type", content_type.as_bytes()));
    }
    Ok(response.body(body))
}
