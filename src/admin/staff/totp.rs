//! The second factor: six digits every 30 seconds, as authenticator apps make them (RFC 6238).

use croupier_rules::time::Timestamp;
use qrcodegen::{QrCode, QrCodeEcc};
use serde::Serialize;
use totp_rs::{Builder, Secret, Totp};
use utoipa::ToSchema;

/// A new secret. It counts once the member has sent it back with a code.
#[derive(Serialize, ToSchema)]
pub struct Enrolment {
    secret: String,
    url: String,
    /// The URL as a QR code: a text for each row, with `1` for a dark square.
    qr: Vec<String>,
}

impl Enrolment {
    pub fn new(name: &str) -> Option<Enrolment> {
        let secret = Secret::new_stack(rand::random()).to_base32();
        let url = generator(&secret, name)?.to_url().ok()?;
        let code = QrCode::encode_text(&url, QrCodeEcc::Medium).ok()?;
        let row = |y| (0..code.size()).map(|x| if code.get_module(x, y) { '1' } else { '0' }).collect();
        Some(Enrolment { secret, url, qr: (0..code.size()).map(row).collect() })
    }
}

/// The step that `code` belongs to, if it is this one or a neighbour.
pub fn step_of(secret: &str, code: &str, now: Timestamp) -> Option<i64> {
    let digits: String = code.split_whitespace().collect();
    generator(secret, "staff")?.check(&digits, u64::try_from(now.0 / 1000).ok()?)?.try_into().ok()
}

fn generator(secret: &str, name: &str) -> Option<Totp> {
    let builder = Builder::new().with_secret(Secret::try_from_base32(secret).ok()?);
    builder.with_issuer(Some("Croupier")).with_account_name(name).build().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_those_of_rfc_6238() {
        let secret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
        assert_eq!(step_of(secret, "287 082", Timestamp(59_000)), Some(1));
        assert_eq!(step_of(secret, "081804", Timestamp(1_111_111_109_000)), Some(37_037_036));
        assert_eq!(step_of(secret, "287082", Timestamp(120_000)), None);
    }
}
