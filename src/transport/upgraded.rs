//! A connection that asks for a WebSocket. It is routed like any other, and then leaves actix-http, whose two buffers
//! would cost each idle socket 16 KiB.

use std::cell::RefCell;
use std::future::poll_fn;
use std::io;
use std::mem::MaybeUninit;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use actix_codec::{Encoder, Framed, FramedParts};
use actix_http::body::{BoxBody, MessageBody};
use actix_http::h1::{Codec, Message};
use actix_http::{ConnectionType, Payload, Request, Response, StatusCode};
use actix_web::rt::net::TcpStream;
use bytes::{Buf, Bytes, BytesMut};
use futures_util::{StreamExt, stream};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::connection::Place;

const READ_BYTES: usize = 4096;
/// How long a closing connection is still read. Unread data would reset it, and the peer could miss our last words.
pub const LINGER: Duration = Duration::from_secs(1);

/// Shared by the request's payload and the response's body.
#[derive(Clone)]
struct Wire(Rc<RefCell<TcpStream>>);

impl Wire {
    fn poll_read(&self, task: &mut Context<'_>) -> Poll<Option<Bytes>> {
        let mut room = [MaybeUninit::uninit(); READ_BYTES];
        let mut read = ReadBuf::uninit(&mut room);
        let outcome = ready!(Pin::new(&mut *self.0.borrow_mut()).poll_read(task, &mut read));
        Poll::Ready(
            (outcome.is_ok() && !read.filled().is_empty()).then(|| Bytes::copy_from_slice(read.filled())),
        )
    }

    async fn write(&self, mut bytes: BytesMut) -> io::Result<()> {
        while !bytes.is_empty() {
            let written =
                poll_fn(|task| Pin::new(&mut *self.0.borrow_mut()).poll_write(task, &bytes)).await?;
            bytes.advance(written);
        }
        Ok(())
    }

    async fn close(&self) -> io::Result<()> {
        poll_fn(|task| Pin::new(&mut *self.0.borrow_mut()).poll_shutdown(task)).await?;
        let drain = async { while poll_fn(|task| self.poll_read(task)).await.is_some() {} };
        _ = tokio::time::timeout(LINGER, drain).await;
        Ok(())
    }
}

/// Has `route` answer the request, and runs the answer's body until either side ends it. A peer that does not read
/// holds that body up, and so is no longer read from.
pub fn serve<Routed: Future<Output = Response<BoxBody>>>(
    mut request: Request,
    connection: Framed<TcpStream, Codec>,
    route: impl FnOnce(Request) -> Routed,
) -> impl Future<Output = io::Result<()>> {
    let FramedParts { io, mut codec, read_buf, mut write_buf, .. } = connection.into_parts();
    let (wire, place) = (Wire(Rc::new(RefCell::new(io))), request.conn_data::<Place>().cloned());
    let (reader, early) = (wire.clone(), Bytes::copy_from_slice(&read_buf));
    let incoming = stream::iter([early]).chain(stream::poll_fn(move |task| reader.poll_read(task)));
    *request.payload() = Payload::Stream { payload: Box::pin(incoming.map(Ok)) };
    // Boxed, so that an open socket does not keep the room for it.
    let routed = Box::pin(route(request));
    async move {
        let _place = place;
        let (mut head, body) = routed.await.into_parts();
        if head.status() != StatusCode::SWITCHING_PROTOCOLS {
            head.head_mut().set_connection_type(ConnectionType::Close);
        }
        codec.encode(Message::Item((head, body.size())), &mut write_buf)?;
        wire.write(write_buf).await?;
        send_body(&wire, codec, body).await?;
        wire.close().await
    }
}

async fn send_body(wire: &Wire, mut codec: Codec, body: BoxBody) -> io::Result<()> {
    let mut body = pin!(body);
    loop {
        let chunk = poll_fn(|task| body.as_mut().poll_next(task)).await.transpose();
        let chunk = chunk.map_err(|cause| io::Error::other(cause.to_string()))?;
        let (is_last, mut encoded) = (chunk.is_none(), BytesMut::new());
        codec.encode(Message::Chunk(chunk), &mut encoded)?;
        wire.write(encoded).await?;
        if is_last {
            return Ok(());
        }
    }
}
