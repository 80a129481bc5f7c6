//! Knows a browser in which a member has logged in before, by a signed cookie. It opens nothing: it only gives
//! that browser a count of wrong guesses that no stranger can use up.

use actix_web::HttpRequest;
use actix_web::http::header::COOKIE;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::access::tokens;
use crate::transport;

/// Browsers keep no cookie for longer.
const KEPT_SECONDS: u32 = 400 * 86_400;

pub struct Browsers(Hmac<Sha256>);

impl Browsers {
    pub fn new(secret: &str) -> Self {
        Browsers(
            Hmac::new_from_slice(format!("staff browsers:{secret}").as_bytes()).expect("HMAC takes any key"),
        )
    }

    /// A `Set-Cookie` value.
    pub fn cookie(&self, request: &HttpRequest, name: &str) -> String {
        let (cookie, id) = (cookie_name(name), tokens::random_secret());
        let signature = hex::encode(self.signer(&cookie, &id).finalize().into_bytes());
        let secure = if transport::is_https(request) { "; Secure" } else { "" };
        format!(
            "{cookie}={id}.{signature}; Path=/api/admin; Max-Age={KEPT_SECONDS}; HttpOnly; SameSite=Strict{secure}"
        )
    }

    /// The browser's id, if this member has logged in there.
    pub fn recognize(&self, request: &HttpRequest, name: &str) -> Option<String> {
        let cookie = cookie_name(name);
        // Another site of the same domain may have set cookies that are not ASCII.
        let pairs =
            request.headers().get_all(COOKIE).flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
        pairs.filter_map(|pair| str::from_utf8(pair).ok()).find_map(|pair| {
            let (id, signature) = pair.trim().strip_prefix(&cookie)?.strip_prefix('=')?.split_once('.')?;
            self.signer(&cookie, id).verify_slice(&hex::decode(signature).ok()?).ok().map(|()| id.to_owned())
        })
    }

    fn signer(&self, cookie: &str, id: &str) -> Hmac<Sha256> {
        self.0.clone().chain_update(cookie).chain_update(id)
    }
}

/// One for each member, since several may share a browser.
fn cookie_name(name: &str) -> String {
    format!("croupier_{}", &tokens::fingerprint(&name.trim().to_ascii_lowercase())[..32])
}
