//! A Socket.IO WebSocket as actix-web sees it: a response body. Polling it also feeds the engine, so a socket
//! needs no task for that, and one that has stopped reading is no longer read from.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use actix_http::ws::{OpCode, Parser};
use actix_web::web::Payload;
use bytes::{Bytes, BytesMut};
use futures_util::{Stream, StreamExt};
use tokio::task::JoinHandle;

use super::bridge::Transport;
use super::packets::{self, Fate};
use super::pipe::SocketEnd;
use crate::limits::Verdict;
use crate::web::SocketPlace;

pub struct Frames {
    payload: Payload,
    /// The start of a frame whose rest has not come.
    partial: BytesMut,
    /// A message whose last fragment has not come, and the kind of its first.
    fragments: Option<(OpCode, BytesMut)>,
    /// Screened frames that wait for the engine.
    ahead: Bytes,
    pipe: SocketEnd,
    transport: Arc<Transport>,
    /// Closes the pipe when the transport is cut. Asking the token at every poll would take two locks each time.
    cutter: JoinHandle<()>,
    _place: Option<SocketPlace>,
}

impl Frames {
    pub fn new(
        payload: Payload,
        pipe: SocketEnd,
        transport: Arc<Transport>,
        place: Option<SocketPlace>,
    ) -> Self {
        let (cut, close) = (transport.cut.clone(), pipe.closer());
        let cutter = actix::spawn(async move {
            cut.cancelled().await;
            close();
        });
        let (partial, ahead) = Default::default();
        Frames { payload, partial, fragments: None, ahead, pipe, transport, cutter, _place: place }
    }

    /// The whole messages so far, counted, and mended where they would make the engine hang up. `None` ends the socket.
    fn screen(&mut self, chunk: &[u8]) -> Option<Bytes> {
        let (meter, max_payload) = (&self.transport.meter, self.transport.app.socket_io.max_payload);
        self.partial.extend_from_slice(chunk);
        let mut passed = BytesMut::with_capacity(chunk.len());
        while let Some((is_last, code, data)) = Parser::parse(&mut self.partial, true, max_payload).ok()? {
            let (code, data) = match (code, data.unwrap_or_default(), &self.fragments) {
                (OpCode::Continue, data, _) => {
                    let (first, mut joined) = self.fragments.take()?;
                    joined.extend_from_slice(&data);
                    (joined.len() <= max_payload).then_some((first, joined))?
                }
                (OpCode::Text | OpCode::Binary, _, Some(_)) => return None,
                (code, data, _) => (code, data),
            };
            if !is_last {
                let may_go_on =
                    matches!(code, OpCode::Text | OpCode::Binary) && meter.charge(0) == Verdict::Pass;
                self.fragments = Some(may_go_on.then_some((code, data))?);
                continue;
            }
            let fate = match str::from_utf8(&data) {
                Ok(packet) if code == OpCode::Text => packets::screen(packet, meter),
                _ => match (meter.charge(data.len()), code) {
                    (Verdict::Pass, OpCode::Binary) => Fate::Swapped(packets::unreadable("")),
                    (Verdict::Pass, _) | (Verdict::Refuse, OpCode::Ping | OpCode::Pong) => Fate::Passed,
                    _ => Fate::Fatal,
                },
            };
            match fate {
                Fate::Passed => Parser::write_message(&mut passed, data, code, true, true),
                Fate::Swapped(stand_in) => {
                    Parser::write_message(&mut passed, stand_in, OpCode::Text, true, true)
                }
                Fate::Fatal => return None,
            }
        }
        if self.partial.is_empty() {
            self.partial = BytesMut::new();
        }
        Some(passed.freeze())
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        self.cutter.abort();
    }
}

impl Stream for Frames {
    type Item = Result<Bytes, Infallible>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if let Poll::Ready(written) = self.pipe.poll_drain(context) {
            return Poll::Ready(written.map(Ok));
        }
        // One chunk is taken ahead, so that the engine's reading wakes this task only when there is more for it.
        loop {
            if self.ahead.is_empty() {
                let chunk = std::task::ready!(self.payload.poll_next_unpin(context));
                match chunk.and_then(|chunk| self.screen(&chunk.ok()?)) {
                    Some(passed) => self.ahead = passed,
                    None => return Poll::Ready(None),
                }
            } else {
                let Frames { pipe, ahead, .. } = &mut *self;
                std::task::ready!(pipe.poll_feed(context, ahead));
            }
        }
    }
}
