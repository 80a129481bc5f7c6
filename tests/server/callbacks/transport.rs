use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use tokio_rustls::TlsAcceptor;

use super::platform::trade;
use super::*;

/// A new authority's certificate, and a server that it has certified as `name`.
fn certified(name: &str) -> (String, TlsAcceptor) {
    let mut authority = CertificateParams::default();
    authority.distinguished_name.push(DnType::CommonName, "The tests' authority");
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new([name.to_owned()]).unwrap().signed_by(&key, &authority).unwrap();
    #[allow(deprecated, reason = "it finds the one provider that the server is built with")]
    let config = ServerConfig::builder()
        .with_no_client_auth()
        .with_single_cert(vec![certificate.der().clone()], PrivateKeyDer::Pkcs8(key.serialize_der().into()));
    (authority.pem(), TlsAcceptor::from(Arc::new(config.unwrap())))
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

#[tokio::test]
async fn a_certificate_of_another_authority_or_name_is_not_trusted() {
    let of_a_stranger = (certified("127.0.0.1").0, certified("127.0.0.1").1);
    for (authority, server) in [of_a_stranger, certified("wallet.example")] {
        let (casino, platform) = trusting(&authority, server).await;
        tokio::select! {
            reply = trade(&casino, "token", "USD") => reply.refused(503, "did not answer"),
            call = platform.any_call() => panic!("{} reached the impostor", call.body),
        }
    }
}
