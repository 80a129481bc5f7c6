//! The in-memory pipe between a WebSocket and the engine. Unlike `tokio::io::duplex` it hands whole buffers
//! over, so it saves a copy each way and an idle socket holds no memory in it.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use bytes::{Buf, Bytes};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// What may wait for the socket before the engine's writes are held back.
const MAX_OUTBOUND_BYTES: usize = 16 * 1024;

#[derive(Default)]
struct Shared {
    inbound: Bytes,
    outbound: Vec<u8>,
    closed: bool,
    /// The socket's task, if it waits for the engine to read.
    feeder: Option<Waker>,
    drainer: Option<Waker>,
    reader: Option<Waker>,
    writer: Option<Waker>,
}

impl Shared {
    fn close(&mut self) {
        self.closed = true;
        [&mut self.feeder, &mut self.drainer, &mut self.reader, &mut self.writer].into_iter().for_each(wake);
    }
}

fn wake(waiting: &mut Option<Waker>) {
    if let Some(waker) = waiting.take() {
        waker.wake();
    }
}

fn wait<T>(waiting: &mut Option<Waker>, context: &Context<'_>) -> Poll<T> {
    if !waiting.as_ref().is_some_and(|waker| waker.will_wake(context.waker())) {
        *waiting = Some(context.waker().clone());
    }
    Poll::Pending
}

/// Dropping either end closes the pipe. What was written before can still be read.
pub fn open() -> (SocketEnd, EngineEnd) {
    let shared = Arc::new(Mutex::default());
    (SocketEnd(shared.clone()), EngineEnd(shared))
}

pub struct SocketEnd(Arc<Mutex<Shared>>);

impl SocketEnd {
    pub fn closer(&self) -> impl FnOnce() + use<> {
        let shared = self.0.clone();
        move || shared.lock().close()
    }

    /// Takes `bytes` for the engine, once it has read those before.
    pub fn poll_feed(&self, context: &Context<'_>, bytes: &mut Bytes) -> Poll<()> {
        let mut shared = self.0.lock();
        if !shared.inbound.is_empty() {
            return wait(&mut shared.feeder, context);
        }
        shared.inbound = std::mem::take(bytes);
        wake(&mut shared.reader);
        Poll::Ready(())
    }

    /// All that the engine has written; `None` once it has closed.
    pub fn poll_drain(&self, context: &Context<'_>) -> Poll<Option<Bytes>> {
        let mut shared = self.0.lock();
        if !shared.outbound.is_empty() {
            wake(&mut shared.writer);
            Poll::Ready(Some(std::mem::take(&mut shared.outbound).into()))
        } else if shared.closed {
            Poll::Ready(None)
        } else {
            wait(&mut shared.drainer, context)
        }
    }
}

impl Drop for SocketEnd {
    fn drop(&mut self) {
        self.0.lock().close();
    }
}

pub struct EngineEnd(Arc<Mutex<Shared>>);

impl AsyncRead for EngineEnd {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let mut shared = self.0.lock();
        if shared.inbound.is_empty() && !shared.closed {
            return wait(&mut shared.reader, context);
        }
        let length = shared.inbound.len().min(buffer.remaining());
        buffer.put_slice(&shared.inbound[..length]);
        shared.inbound.advance(length);
        if shared.inbound.is_empty() {
            shared.inbound = Bytes::new();
            wake(&mut shared.feeder);
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for EngineEnd {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let mut shared = self.0.lock();
        if shared.closed {
            return Poll::Ready(Err(io::ErrorKind::BrokenPipe.into()));
        }
        if shared.outbound.len() >= MAX_OUTBOUND_BYTES {
            return wait(&mut shared.writer, context);
        }
        shared.outbound.extend_from_slice(bytes);
        wake(&mut shared.drainer);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.0.lock().close();
        Poll::Ready(Ok(()))
    }
}

impl Drop for EngineEnd {
    fn drop(&mut self) {
        self.0.lock().close();
    }
}
