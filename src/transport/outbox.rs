//! What waits to be sent on one WebSocket. A channel would do, but it takes 2 KiB and a cache miss in each of its parts.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use actix_web_actors::ws::CloseCode;
use bytestring::ByteString;
use futures_util::Stream;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

/// What may be waiting for a peer before it counts as having stopped reading.
const MAX_UNSENT_BYTES: usize = 1024 * 1024;
/// The room that an empty queue keeps.
const KEPT_PLACES: usize = 8;

pub(super) enum Outgoing {
    Text(ByteString),
    Close(CloseCode),
}

struct Queue {
    texts: VecDeque<ByteString>,
    bytes: usize,
    /// Nothing more is taken once it is set.
    closing: Option<CloseCode>,
    reader: Waker,
    cut: CancellationToken,
}

/// Sends to one connection, from any thread, without waiting.
#[derive(Clone)]
pub struct Outbox(Arc<Mutex<Queue>>);

/// The connection's end of it.
pub(super) struct Unsent(Outbox);

impl Outbox {
    pub(super) fn open(cut: CancellationToken) -> (Outbox, Unsent) {
        let queue =
            Queue { texts: VecDeque::new(), bytes: 0, closing: None, reader: Waker::noop().clone(), cut };
        let outbox = Outbox(Arc::new(Mutex::new(queue)));
        (outbox.clone(), Unsent(outbox))
    }

    /// Returns `false` if the connection is gone, or is so far behind that it is now cut. The caller must then
    /// treat it as closed: the actor of a peer that does not read does not run, and cannot say so itself.
    pub fn send(&self, text: impl Into<ByteString>) -> bool {
        let (text, mut queue) = (text.into(), self.0.lock());
        if queue.bytes > MAX_UNSENT_BYTES {
            queue.closing.get_or_insert(CloseCode::Away);
            queue.cut.cancel();
        }
        if queue.closing.is_some() {
            return false;
        }
        queue.bytes += text.len();
        queue.texts.push_back(text);
        queue.reader.wake_by_ref();
        true
    }

    /// Closes the connection after what was sent before.
    pub fn close(&self, code: CloseCode) {
        let mut queue = self.0.lock();
        queue.closing.get_or_insert(code);
        queue.reader.wake_by_ref();
    }
}

impl Stream for Unsent {
    type Item = Outgoing;

    fn poll_next(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Option<Outgoing>> {
        let mut queue = self.0.0.lock();
        if let Some(text) = queue.texts.pop_front() {
            queue.bytes -= text.len();
            return Poll::Ready(Some(Outgoing::Text(text)));
        }
        queue.texts.shrink_to(KEPT_PLACES);
        queue.reader.clone_from(task.waker());
        queue.closing.map_or(Poll::Pending, |code| Poll::Ready(Some(Outgoing::Close(code))))
    }
}

impl Drop for Unsent {
    fn drop(&mut self) {
        let mut queue = self.0.0.lock();
        (queue.texts, queue.bytes, queue.reader) = (VecDeque::new(), 0, Waker::noop().clone());
        queue.closing.get_or_insert(CloseCode::Away);
    }
}
