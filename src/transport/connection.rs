//! What is done for each TCP connection, below the routes.

use std::cell::RefCell;
use std::net::Shutdown;
use std::rc::Rc;

use actix_web::HttpMessage;
use actix_web::dev::{Extensions, Payload, ServiceRequest};
use actix_web::http::header::TRANSFER_ENCODING;
use actix_web::rt::net::TcpStream;
use futures_util::{StreamExt, stream};
use socket2::SockRef;

use super::Transport;
use super::limits::Held;

/// The connection's latest chunked body.
#[derive(Default)]
struct ChunkedBody(RefCell<Option<Rc<RefCell<Payload>>>>);

/// The connection's place in its address's count.
pub(super) type Place = Rc<Held>;

/// Counts and tunes a new connection. `kept` lives as long as it does.
pub fn admit(transport: &Transport, stream: &TcpStream, kept: &mut Extensions) {
    let socket = SockRef::from(stream);
    match stream.peer_addr().map(|peer| transport.limits.admit_connection(peer.ip())) {
        Ok(Ok(place)) => _ = kept.insert(Place::new(place)),
        _ => _ = socket.shutdown(Shutdown::Both),
    }
    kept.insert(ChunkedBody::default());
    _ = socket.set_tcp_nodelay(true);
    // Nothing else closes the connection of a peer that has stopped reading, not even a heartbeat.
    #[cfg(target_os = "linux")]
    let _ =
        socket.set_tcp_user_timeout(Some(crate::settings::seconds(transport.settings.limits.stall_seconds)));
}

/// actix-web drains a chunked body that its route has dropped, with no bound on time or size. If the body is
/// still held and unfinished when the reply goes out, it closes the connection instead.
pub fn hold_chunked_body(request: &mut ServiceRequest) {
    if !request.headers().contains_key(TRANSFER_ENCODING) {
        return;
    }
    let body = Rc::new(RefCell::new(request.take_payload()));
    if let Some(ChunkedBody(held)) = request.conn_data() {
        held.replace(Some(body.clone()));
    }
    let lent = stream::poll_fn(move |task| body.borrow_mut().poll_next_unpin(task));
    request.set_payload(Payload::Stream { payload: Box::pin(lent) });
}
