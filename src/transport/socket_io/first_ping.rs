//! engineioxide pings a new session at once, where the protocol waits for `pingInterval`. So the bridge answers
//! that one ping itself, before the client hears of the session.

use std::future::poll_fn;

use actix_http::ws::{OpCode, Parser};
use bytes::{Bytes, BytesMut};
use http_body_util::Full;
use tower_service::Service;

use super::Engine;
use super::pipe::SocketEnd;

const PING_FRAME: &[u8] = b"\x81\x012";
const PONG: &str = "3";

/// Returns what the engine wrote before the ping, which is the packet that opens the session.
pub async fn answer_on_socket(pipe: &SocketEnd) -> Bytes {
    let mut written = BytesMut::new();
    while let Some(more) = poll_fn(|task| pipe.poll_drain(task)).await {
        written.extend_from_slice(&more);
        if written.ends_with(PING_FRAME) {
            written.truncate(written.len() - PING_FRAME.len());
            let mut pong = BytesMut::new();
            Parser::write_message(&mut pong, PONG, OpCode::Text, true, true);
            let mut pong = pong.freeze();
            poll_fn(|task| pipe.poll_feed(task, &mut pong)).await;
            break;
        }
    }
    written.freeze()
}

pub async fn answer_by_polling(mut engine: Engine, session_id: &str) -> http::Result<()> {
    let uri = format!("/socket.io/?EIO=4&transport=polling&sid={session_id}");
    _ = engine.call(http::Request::get(&uri).body(Full::<Bytes>::default())?).await;
    _ = engine.call(http::Request::post(&uri).body(Full::<Bytes>::from(PONG))?).await;
    Ok(())
}
