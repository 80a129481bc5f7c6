//! A file that is ready to send.

use std::io::Write;
use std::sync::OnceLock;

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

pub struct Asset {
    pub content_type: String,
    pub body: Bytes,
    /// Changes with the body.
    pub fingerprint: String,
    gzipped: OnceLock<Option<Bytes>>,
}

impl Asset {
    pub fn new(content_type: &str, body: impl Into<Bytes>) -> Asset {
        let body = body.into();
        let fingerprint = hex::encode(&Sha256::digest(&body)[..8]);
        Asset { content_type: content_type.to_owned(), body, fingerprint, gzipped: OnceLock::new() }
    }

    pub fn address(&self, name: &str) -> String {
        format!("/{name}?v={}", self.fingerprint)
    }

    pub fn is_picture(&self) -> bool {
        self.content_type.starts_with("image/")
    }

    /// `None` for a picture that is compressed already. actix-web's own compression would run at each request, and
    /// only at its fastest level.
    pub fn gzipped(&self) -> Option<Bytes> {
        let gzip = || {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&self.body).and_then(|()| encoder.finish()).ok().map(Bytes::from)
        };
        let is_text = !self.is_picture() || self.content_type.ends_with("xml");
        is_text.then(|| self.gzipped.get_or_init(gzip).clone()).flatten()
    }
}
