//! One signed POST. It follows no redirect, uses no proxy, and never sends a request a second time.

use std::error::Error;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use bytes::Bytes;
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use hmac::{Hmac, KeyInit, Mac};
use http::header::{ACCEPT, ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE, USER_AGENT};
use http::{Request, StatusCode, Uri};
use http_body_util::{BodyExt, Full, Limited};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{CertificateError, ClientConfig, RootCertStore};
use sha2::Sha256;
use tower_service::Service;

use crate::settings::{self, WalletSettings};

const MAX_REPLY_BYTES: usize = 64 * 1024;
/// Below the 5 s after which Node and Apache close an idle connection: a bet sent just then would be lost.
const KEEP_IDLE: Duration = Duration::from_secs(4);

type Failure = Box<dyn Error + Send + Sync>;

pub(super) struct SigningClient {
    client: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
    url: Uri,
    signer: Hmac<Sha256>,
    pub timeout: Duration,
}

pub(super) struct Response {
    pub status: StatusCode,
    pub body: Bytes,
}

impl SigningClient {
    /// `None` if no wallet is set.
    pub async fn new(settings: &WalletSettings) -> anyhow::Result<Option<SigningClient>> {
        let (Some(url), Some(secret)) = (&settings.callback_url, &settings.callback_secret) else {
            return Ok(None);
        };
        let url = &url.0;
        ensure!(
            url.username().is_empty() && url.password().is_none(),
            "wallet.callback_url: it must not hold a user name or password; the signature proves who is calling"
        );
        let roots = match &settings.callback_ca_file {
            Some(_) if url.scheme() != "https" => {
                bail!("wallet.callback_ca_file: it has no use, since wallet.callback_url is not https")
            }
            Some(file) => {
                roots_in(file).with_context(|| format!("wallet.callback_ca_file: {}", file.display()))?
            }
            None if url.scheme() == "https" => system_roots()?,
            None => RootCertStore::empty(),
        };
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but keeps the build short")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = ClientConfig::builder_with_provider(cryptography)
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth();
        let timeout = settings::millis(settings.callback_timeout_ms);
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(timeout));
        let connector = HttpsConnectorBuilder::new()
            .with_tls_config(tls)
            .https_or_http()
            .enable_http1()
            .wrap_connector(tcp);
        let url: Uri = url.as_str().parse().context("wallet.callback_url")?;
        if settings.callback_ca_file.is_some() {
            check_trust(connector.clone(), url.clone(), timeout).await?;
        }
        Ok(Some(SigningClient {
            client: Client::builder(TokioExecutor::new())
                .pool_timer(TokioTimer::new())
                .pool_idle_timeout(KEEP_IDLE)
                .build(connector),
            url,
            signer: Hmac::new_from_slice(secret.expose().as_bytes()).context("wallet.callback_secret")?,
            timeout,
        }))
    }

    pub fn sign(&self, body: &[u8]) -> String {
        hex::encode(self.signer.clone().chain_update(body).finalize().into_bytes())
    }

    /// The error says in words why no reply was read.
    pub async fn post(&self, body: Vec<u8>) -> Result<Response, String> {
        self.post_signed(Some(self.sign(&body)), body).await
    }

    /// For `check-wallet`, which also sends a wrong signature and none.
    pub async fn post_signed(&self, signature: Option<String>, body: Vec<u8>) -> Result<Response, String> {
        match tokio::time::timeout(self.timeout, self.exchange(signature, body)).await {
            Ok(Ok(response)) => Ok(response),
            Ok(Err(failure)) => {
                let causes = std::iter::successors(Some(&*failure as &dyn Error), |&cause| cause.source());
                Err(format!("No reply: {}", causes.last().unwrap_or(&*failure)))
            }
            Err(_) => Err(format!("No reply within {} ms", self.timeout.as_millis())),
        }
    }

    async fn exchange(&self, signature: Option<String>, body: Vec<u8>) -> Result<Response, Failure> {
        let mut request = Request::post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header(ACCEPT, "application/json")
            .header(ACCEPT_ENCODING, "identity")
            .header(USER_AGENT, concat!("Croupier/", env!("CARGO_PKG_VERSION")));
        if let Some(signature) = signature {
            request = request.header("X-REQUEST-SIGN", signature);
        }
        let (head, body) = self.client.request(request.body(Full::from(body))?).await?.into_parts();
        let body = Limited::new(body, MAX_REPLY_BYTES).collect().await?.to_bytes();
        let encoding = head.headers.get(CONTENT_ENCODING).and_then(|name| name.to_str().ok());
        Ok(Response { status: head.status, body: unpack(body, encoding.unwrap_or_default())? })
    }
}

/// Some servers compress whatever the request accepts.
fn unpack(body: Bytes, encoding: &str) -> Result<Bytes, Failure> {
    let reader: Box<dyn Read> = match encoding.trim().to_ascii_lowercase().as_str() {
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(&body[..])),
        // The name stands for zlib's format, whose first byte says so, but some send the bare stream.
        "deflate" if body.first().is_some_and(|byte| byte & 0x0F == 8) => {
            Box::new(ZlibDecoder::new(&body[..]))
        }
        "deflate" => Box::new(DeflateDecoder::new(&body[..])),
        name @ ("br" | "zstd") => {
            return Err(format!("it is compressed with {name}; use gzip, deflate or none").into());
        }
        _ => return Ok(body),
    };
    let mut plain = Vec::new();
    reader.take(MAX_REPLY_BYTES as u64 + 1).read_to_end(&mut plain)?;
    if plain.len() > MAX_REPLY_BYTES {
        return Err(format!("it unpacks to more than {MAX_REPLY_BYTES} bytes").into());
    }
    Ok(plain.into())
}

/// Only a handshake can tell whether the file vouches for the wallet. A wallet that is down does not stop the
/// start, and nor do its certificate's dates, since our clock may be the one at fault.
async fn check_trust(
    mut connector: HttpsConnector<HttpConnector>,
    url: Uri,
    timeout: Duration,
) -> anyhow::Result<()> {
    let Ok(Err(failure)) = tokio::time::timeout(timeout, connector.call(url)).await else { return Ok(()) };
    // An `io::Error` does not give what it wraps as its source.
    let causes = std::iter::successors(Some(&*failure as &dyn Error), |&cause| {
        Some(cause.downcast_ref::<io::Error>()?.get_ref()? as &dyn Error)
    });
    match causes.last().and_then(|cause| cause.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(
            CertificateError::ExpiredContext { .. } | CertificateError::NotValidYetContext { .. },
        )) => Ok(()),
        Some(rustls::Error::InvalidCertificate(flaw)) => bail!(
            "wallet.callback_ca_file: it does not vouch for the wallet's certificate: {flaw}. The file must hold \
             the authority that signed it, or the certificate itself if that is self-signed with CA:FALSE, and the \
             certificate must name the host in wallet.callback_url as a subjectAltName"
        ),
        _ => Ok(()),
    }
}

fn roots_in(file: &Path) -> anyhow::Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(file)? {
        roots.add(certificate?)?;
    }
    ensure!(!roots.is_empty(), "it holds no PEM certificate");
    Ok(roots)
}

fn system_roots() -> anyhow::Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    ensure!(!roots.is_empty(), "this system trusts no certificate authority; set wallet.callback_ca_file");
    Ok(roots)
}
