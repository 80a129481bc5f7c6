use std::io::Read;
use std::sync::Arc;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use tokio_rustls::TlsAcceptor;

use super::*;
use crate::support::platform::{SECRET, trade};

/// A new authority's certificate, and a server that it has certified as `name`.
fn certified(name: &str) -> (String, TlsAcceptor) {
    let mut authority = CertificateParams::default();
    authority.distinguished_name.push(DnType::CommonName, "The tests' authority");
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new([name.to_owned()]).unwrap().signed_by(&key, &authority).unwrap();
    (authority.pem(), acceptor(&certificate, &key))
}

fn acceptor(certificate: &rcgen::Certificate, key: &KeyPair) -> TlsAcceptor {
    #[allow(deprecated, reason = "it finds the one provider that the server is built with")]
    let config = ServerConfig::builder()
        .with_no_client_auth()
        .with_single_cert(vec![certificate.der().clone()], PrivateKeyDer::Pkcs8(key.serialize_der().into()));
    TlsAcceptor::from(Arc::new(config.unwrap()))
}

async fn trusting(authority: &str, server: TlsAcceptor) -> (Casino, Platform) {
    let (mut casino, platform) = (Casino::stopped(""), Platform::start(Some(server)).await);
    let file = casino.folder().join("authority.pem");
    std::fs::write(&file, authority).unwrap();
    casino.settings = format!("{}callback_ca_file = {file:?}", platform.settings());
    casino.resume().await;
    (casino, platform)
}

#[tokio::test]
async fn a_round_is_played_over_https() {
    let (authority, server) = certified("127.0.0.1");
    let (casino, platform) = trusting(&authority, server).await;
    let player = platform.player(&casino, "p").await;
    win(&casino, &platform, &player).await;
    platform.next("withdraw").await.accept();
    assert_eq!(platform.cents("p"), 10_070);
}

/// As `openssl req -x509` makes it: its own authority, which no server's certificate may be.
fn self_signed_authority() -> (String, TlsAcceptor) {
    let (mut params, key) =
        (CertificateParams::new(["127.0.0.1".to_owned()]).unwrap(), KeyPair::generate().unwrap());
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let certificate = params.self_signed(&key).unwrap();
    (certificate.pem(), acceptor(&certificate, &key))
}

#[tokio::test]
async fn a_file_that_does_not_vouch_for_the_wallet_stops_the_start() {
    let of_a_stranger = (certified("127.0.0.1").0, Some(certified("127.0.0.1").1));
    let [misnamed, own_authority] =
        [certified("wallet.example"), self_signed_authority()].map(|(file, server)| (file, Some(server)));
    for (authority, server) in [of_a_stranger, misnamed, own_authority, (certified("127.0.0.1").0, None)] {
        let words =
            if server.is_some() { "it does not vouch for the wallet's certificate" } else { "it has no use" };
        let (folder, platform) = (tempfile::TempDir::new().unwrap(), Platform::start(server).await);
        let file = folder.path().join("authority.pem");
        std::fs::write(&file, authority).unwrap();
        let mut serve = crate::support::croupier();
        serve.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(folder.path().join("data"));
        serve
            .env("CROUPIER_WALLET__CALLBACK_URL", &platform.url)
            .env("CROUPIER_WALLET__CALLBACK_CA_FILE", file);
        serve
            .env("CROUPIER_WALLET__CALLBACK_SECRET", SECRET)
            .env("CROUPIER_WALLET__CALLBACK_TIMEOUT_MS", "60000");
        let output = tokio::task::spawn_blocking(move || serve.output().unwrap()).await.unwrap();
        let report = String::from_utf8(output.stderr).unwrap();
        assert!(
            !output.status.success() && report.contains(&format!("callback_ca_file: {words}")),
            "{report}"
        );
    }
}

#[tokio::test]
async fn a_compressed_reply_is_read_within_the_same_bound() {
    let (casino, platform, _) = start().await;
    let token = platform.books.lock().open("q", 10_000);
    for (encoding, padding, status) in
        [("gzip", 0, 200), ("deflate", 0, 200), ("Deflate", 0, 200), ("gzip", 64 * 1024, 503), ("br", 0, 503)]
    {
        let answer = async {
            let call = platform.next("init").await;
            let plain = call.book().to_string() + &" ".repeat(padding);
            let (plain, level, mut packed) = (plain.as_bytes(), Compression::default(), Vec::new());
            let read = match encoding {
                "deflate" => ZlibEncoder::new(plain, level).read_to_end(&mut packed),
                "Deflate" => DeflateEncoder::new(plain, level).read_to_end(&mut packed),
                _ => GzEncoder::new(plain, level).read_to_end(&mut packed),
            };
            read.unwrap();
            call.answer_packed(encoding, packed);
        };
        let (reply, ()) = tokio::join!(trade(&casino, &token, "USD"), answer);
        assert_eq!(reply.status, status, "{encoding}: {}", reply.text);
    }
}

#[tokio::test]
async fn a_balance_that_cannot_be_read_is_told_from_one_that_is_missing() {
    let (casino, platform, _) = start().await;
    for (balance, words) in
        [(json!("1,000.00"), "must be a plain decimal"), (Value::Null, "it has no balance")]
    {
        let body = json!({"code": "OK", "userId": "q", "balance": balance});
        let answer = async { platform.next("init").await.answer(200, body) };
        tokio::join!(trade(&casino, "token", "USD"), answer).0.refused(502, words);
    }
}
