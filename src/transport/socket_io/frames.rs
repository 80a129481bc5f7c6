//! A Socket.IO WebSocket as actix-web sees it: a response body. Polling it also feeds the engine, so a socket
//! needs no task for that, and one that has stopped reading is no longer read from.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use actix_http::ws::{CloseCode, OpCode, Parser, ProtocolError};
use actix_web::web::Payload;
use bytes::{Bytes, BytesMut};
use futures_util::{Stream, StreamExt};
use tokio::task::JoinHandle;

use super::Session;
use super::packets::{self, Screened};
use super::pipe::SocketEnd;
use crate::transport::SocketPlace;
use crate::transport::limits::Verdict;

pub struct Frames {
    payload: Payload,
    /// The start of a frame whose rest has not come.
    partial: BytesMut,
    /// A message whose last fragment has not come, and the kind of its first.
    fragments: Option<(OpCode, BytesMut)>,
    /// Screened frames that wait for the engine.
    ahead: Bytes,
    /// Set once our closing frame is out.
    has_failed: bool,
    pipe: SocketEnd,
    session: Arc<Session>,
    /// Closes the pipe when the session is cut. Asking the token at every poll would take two locks each time.
    cutter: JoinHandle<()>,
    _place: Option<SocketPlace>,
}

impl Frames {
    pub fn new(payload: Payload, pipe: SocketEnd, session: Arc<Session>, place: Option<SocketPlace>) -> Self {
        let (cut, close) = (session.cut.clone(), pipe.closer());
        let cutter = actix::spawn(async move {
            cut.cancelled().await;
            close();
        });
        let (partial, ahead) = Default::default();
        Frames {
            payload,
            partial,
            fragments: None,
            ahead,
            has_failed: false,
            pipe,
            session,
            cutter,
            _place: place,
        }
    }

    /// The whole messages so far, counted, and mended where they would make the engine hang up. An error ends the socket.
    fn screen(&mut self, chunk: &[u8]) -> Result<Bytes, CloseCode> {
        let (meter, max_payload) = (&self.session.meter, self.session.max_payload);
        self.partial.extend_from_slice(chunk);
        let mut passed = BytesMut::with_capacity(chunk.len());
        while let Some((is_last, code, data)) =
            Parser::parse(&mut self.partial, true, max_payload).map_err(close_code)?
        {
            let (code, data) = match (code, data.unwrap_or_default(), &self.fragments) {
                (OpCode::Continue, data, _) => {
                    let (first, mut joined) = self.fragments.take().ok_or(CloseCode::Protocol)?;
                    joined.extend_from_slice(&data);
                    (joined.len() <= max_payload).then_some((first, joined)).ok_or(CloseCode::Size)?
                }
                (OpCode::Text | OpCode::Binary, _, Some(_)) => return Err(CloseCode::Protocol),
                (OpCode::Close | OpCode::Ping | OpCode::Pong, ..) if !is_last => {
                    return Err(CloseCode::Protocol);
                }
                (code, data, _) => (code, data),
            };
            if !is_last {
                if meter.charge(0) != Verdict::Pass {
                    return Err(CloseCode::Policy);
                }
                self.fragments = Some((code, data));
                continue;
            }
            if code == OpCode::Close {
                Parser::try_parse_close_payload(&data).map_err(close_code)?;
            }
            let screened = match str::from_utf8(&data) {
                Ok(packet) if code == OpCode::Text => packets::screen(packet, meter),
                Err(_) if code == OpCode::Text => return Err(CloseCode::Invalid),
                _ => match (meter.charge(data.len()), code) {
                    (Verdict::Pass, OpCode::Binary) => Screened::Swapped(packets::unreadable("")),
                    (Verdict::Pass, _) | (Verdict::Refuse, OpCode::Ping | OpCode::Pong) => Screened::Passed,
                    _ => Screened::Fatal,
                },
            };
            match screened {
                Screened::Passed => Parser::write_message(&mut passed, data, code, true, true),
                Screened::Swapped(stand_in) => {
                    Parser::write_message(&mut passed, stand_in, OpCode::Text, true, true)
                }
                Screened::Fatal => return Err(CloseCode::Policy),
            }
        }
        if self.partial.is_empty() {
            self.partial = BytesMut::new();
        }
        Ok(passed.freeze())
    }
}

fn close_code(error: ProtocolError) -> CloseCode {
    if matches!(error, ProtocolError::Overflow) { CloseCode::Size } else { CloseCode::Protocol }
}

impl Drop for Frames {
    fn drop(&mut self) {
        self.cutter.abort();
    }
}

impl Stream for Frames {
    type Item = Result<Bytes, Infallible>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if self.has_failed {
            return Poll::Ready(None);
        }
        if let Poll::Ready(written) = self.pipe.poll_drain(context) {
            return Poll::Ready(written.map(Ok));
        }
        // One chunk is taken ahead, so that the engine's reading wakes this task only when there is more for it.
        loop {
            if self.ahead.is_empty() {
                let chunk = std::task::ready!(self.payload.poll_next_unpin(context));
                let Some(Ok(chunk)) = chunk else { return Poll::Ready(None) };
                match self.screen(&chunk) {
                    Ok(passed) => self.ahead = passed,
                    Err(code) => {
                        let mut closing = BytesMut::new();
                        Parser::write_close(&mut closing, Some(code.into()), false);
                        self.has_failed = true;
                        return Poll::Ready(Some(Ok(closing.freeze())));
                    }
                }
            } else {
                let Frames { pipe, ahead, .. } = &mut *self;
                std::task::ready!(pipe.poll_feed(context, ahead));
            }
        }
    }
}
