//! A reply that is written while it is sent, so that memory holds only a little of it.

use std::io::{self, BufWriter, Write};

use actix_web::body::BoxBody;
use actix_web::http::header::ContentDisposition;
use actix_web::{HttpRequest, HttpResponse, Responder};
use bytes::Bytes;
use croupier_ledger::WalletError;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use utoipa::IntoResponses;

use crate::transport::{ApiError, Responses, Success};

const CHUNK_BYTES: usize = 32 * 1024;
const CHUNKS_AHEAD: usize = 4;

pub const JSON: &str = "application/json";
pub const CSV: &str = "text/csv; charset=utf-8";

pub struct Download(HttpResponse);

/// Writing waits for the client, so it belongs on a thread of its own.
pub struct Sink(mpsc::Sender<Result<Bytes, ApiError>>);

impl Download {
    pub(super) fn whole(name: String, content_type: &'static str, bytes: Vec<u8>) -> Download {
        let file = ContentDisposition::attachment(name);
        Download(HttpResponse::Ok().content_type(content_type).insert_header(file).body(bytes))
    }

    /// With a `name` it is a file. An error after the first bytes breaks the connection, so that no client takes a
    /// part for the whole.
    ///
    /// # Errors
    /// `fill` fails before it has written anything.
    pub async fn start<F: Future<Output = Result<(), ApiError>> + 'static>(
        name: Option<String>,
        content_type: &'static str,
        fill: impl FnOnce(Sink) -> F,
    ) -> Result<Download, ApiError> {
        let (sender, mut chunks) = mpsc::channel(CHUNKS_AHEAD);
        let filling = fill(Sink(sender.clone()));
        actix::spawn(async move {
            if let Err(error) = filling.await {
                _ = sender.send(Err(error)).await;
            }
        });
        let first = chunks.recv().await.transpose()?;
        let mut response = HttpResponse::Ok();
        if let Some(name) = name {
            response.insert_header(ContentDisposition::attachment(name));
        }
        let body = stream::iter(first.map(Ok)).chain(stream::poll_fn(move |task| chunks.poll_recv(task)));
        Ok(Download(response.content_type(content_type).streaming(body)))
    }
}

impl Sink {
    /// # Errors
    /// `write` fails, or the client has gone.
    pub fn fill(self, write: impl FnOnce(&mut dyn Write) -> Result<(), ApiError>) -> Result<(), ApiError> {
        let mut out = BufWriter::with_capacity(CHUNK_BYTES, self);
        let written = write(&mut out).and_then(|()| out.flush().map_err(unsent));
        // What a failure left unsent stays so, and an early one gets its own status.
        drop(out.into_parts());
        written
    }

    /// As [`Self::fill`], for the `data` of the usual envelope.
    pub fn fill_data(
        self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), ApiError>,
    ) -> Result<(), ApiError> {
        self.fill(|out| {
            out.write_all(br#"{"success":true,"data":"#).map_err(unsent)?;
            write(out)?;
            out.write_all(b"}").map_err(unsent)
        })
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.0.blocking_send(Ok(Bytes::copy_from_slice(bytes)));
        sent.map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Nobody is left to read this error.
pub fn unsent(_: impl std::error::Error) -> ApiError {
    WalletError::Storage.into()
}

impl Responder for Download {
    type Body = BoxBody;

    fn respond_to(self, _: &HttpRequest) -> HttpResponse {
        self.0
    }
}

impl IntoResponses for Download {
    fn responses() -> Responses {
        Success::<serde_json::Value>::responses()
    }
}
