//! One signed POST. It follows no redirect, uses no proxy, and never sends a request a second time.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use bytes::Bytes;
use hmac::{Hmac, KeyInit, Mac};
use http::header::{ACCEPT, CONTENT_TYPE, USER_AGENT};
use http::{Request, StatusCode, Uri};
use http_body_util::{BodyExt, Full, Limited};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use sha2::Sha256;

use crate::settings::{self, WalletSettings};

const MAX_REPLY_BYTES: usize = 64 * 1024;
/// Below the 5 s after which Node and Apache close an idle connection: a bet sent just then would be lost.
const KEEP_IDLE: Duration = Duration::from_secs(4);

type Failure = Box<dyn Error + Send + Sync>;

pub(super) struct Transport {
    client: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
    url: Uri,
    signer: Hmac<Sha256>,
    pub timeout: Duration,
}

pub(super) struct Response {
    pub status: StatusCode,
    pub body: Bytes,
}

impl Transport {
    /// `None` if no wallet is set.
    pub fn new(settings: &WalletSettings) -> anyhow::Result<Option<Transport>> {
        let (Some(url), Some(secret)) = (&settings.callback_url, &settings.callback_secret) else {
            return Ok(None);
        };
        let url = &url.0;
        ensure!(
            url.username().is_empty() && url.password().is_none(),
            "wallet.callback_url: it must not hold a user name or password; the signature proves who is calling"
        );
        let roots = match &settings.callback_ca_file {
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
        Ok(Some(Transport {
            client: Client::builder(TokioExecutor::new())
                .pool_timer(TokioTimer::new())
                .pool_idle_timeout(KEEP_IDLE)
                .build(connector),
            url: url.as_str().parse().context("wallet.callback_url")?,
            signer: Hmac::new_from_slice(secret.expose().as_bytes()).context("wallet.callback_secret")?,
            timeout,
        }))
    }

    /// The error says in words why no reply was read.
    pub async fn post(&self, body: Vec<u8>) -> Result<Response, String> {
        match tokio::time::timeout(self.timeout, self.exchange(body)).await {
            Ok(Ok(response)) => Ok(response),
            Ok(Err(failure)) => {
                let causes = std::iter::successors(Some(&*failure as &dyn Error), |&cause| cause.source());
                Err(format!("No reply: {}", causes.last().unwrap_or(&*failure)))
            }
            Err(_) => Err(format!("No reply within {} ms", self.timeout.as_millis())),
        }
    }

    async fn exchange(&self, body: Vec<u8>) -> Result<Response, Failure> {
        let signature = hex::encode(self.signer.clone().chain_update(&body).finalize().into_bytes());
        let request = Request::post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header(ACCEPT, "application/json")
            .header(USER_AGENT, concat!("Croupier/", env!("CARGO_PKG_VERSION")))
            .header("X-REQUEST-SIGN", signature)
            .body(Full::from(body))?;
        let (head, body) = self.client.request(request).await?.into_parts();
        Ok(Response {
            status: head.status,
            body: Limited::new(body, MAX_REPLY_BYTES).collect().await?.to_bytes(),
        })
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
