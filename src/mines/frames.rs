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
use tokio_util::sync::WaitForCancellationFutureOwned;

use super::bridge::Transport;
use super::packets::{self, Fate};
use super::pipe::SocketEnd;
use crate::limits::Verdict;
use crate::web::SocketPlace;

pub struct Frames {
    payload: Payload,
    /// The start of a frame whose rest has not come.
    partial: BytesMut,
    /// Screened frames that wait for the engine.
    ahead: Bytes,
    pipe: SocketEnd,
    transport: Arc<Transport>,
    cut: Pin<Box<WaitForCancellationFutureOwned>>,
    _place: Option<SocketPlace>,
}

impl Frames {
    pub fn new(
        payload: Payload,
        pipe: SocketEnd,
        transport: Arc<Transport>,
        place: Option<SocketPlace>,
    ) -> Self {
        let cut = Box::pin(transport.cut.clone().cancelled_owned());
        Frames { payload, partial: BytesMut::new(), ahead: Bytes::new(), pipe, transport, cut, _place: place }
    }

    /// The whole frames so far, counted, and mended where they would make the engine hang up. `None` ends the socket.
    fn screen(&mut self, chunk: &[u8]) -> Option<Bytes> {
        let (meter, max_payload) = (&self.transport.meter, self.transport.app.socket_io.max_payload);
        self.partial.extend_from_slice(chunk);
        let mut passed = BytesMut::with_capacity(chunk.len());
        while let Some((whole, code, data)) = Parser::parse(&mut self.partial, true, max_payload).ok()? {
            let data = data.unwrap_or_default();
            let fate = match str::from_utf8(&data) {
                Ok(packet) if whole && code == OpCode::Text => packets::screen(packet, meter),
                _ => match (meter.charge(data.len()), code) {
                    (Verdict::Pass, OpCode::Binary) if whole => Fate::Swapped(packets::unreadable("")),
                    (Verdict::Pass, _) | (Verdict::Refuse, OpCode::Ping | OpCode::Pong) => Fate::Passed,
                    _ => Fate::Fatal,
                },
            };
            match fate {
                Fate::Passed => Parser::write_message(&mut passed, data, code, whole, true),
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

impl Stream for Frames {
    type Item = Result<Bytes, Infallible>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if let Poll::Ready(written) = self.pipe.poll_drain(context) {
            return Poll::Ready(written.map(Ok));
        }
        if self.cut.as_mut().poll(context).is_ready() {
            return Poll::Ready(None);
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
