//! Player tokens: a JWT that names one session, its player and one currency, and is good for every game.

use std::sync::Arc;

use croupier_ledger::runtime::Clock;
use croupier_ledger::{AccountKey, PlayerId, PlayerSession, SessionKey, Sessions};
use croupier_rules::country::Country;
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Serialize, Deserialize)]
struct Claims {
    sid: i64,
    player: PlayerId,
    currency: Currency,
    exp: i64,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum TokenError {
    #[error("Unauthorized: a token is required")]
    Missing,
    #[error("Unauthorized: the token is invalid")]
    Invalid,
    #[error("Unauthorized: the token has expired")]
    Expired,
    #[error("Unauthorized: this session has ended")]
    Ended,
}

/// What a good token stands for.
pub struct InSession {
    pub account: AccountKey,
    pub session: PlayerSession,
}

impl InSession {
    /// The gate holds this country against each stake, since a token can travel.
    pub fn coming_from(mut self, country: Option<Country>) -> Self {
        self.session.country = country;
        self
    }
}

pub struct Tokens {
    encoding: EncodingKey,
    decoding: DecodingKey,
    validation: Validation,
    pub(crate) sessions: Sessions,
    clock: Arc<dyn Clock>,
}

impl Tokens {
    /// The key includes the database's epoch: in another database the same player id is somebody else.
    pub fn new(secret: &str, epoch: &str, sessions: Sessions, clock: Arc<dyn Clock>) -> anyhow::Result<Self> {
        // It fails only if it has been done before.
        _ = super::hs256::PROVIDER.install_default();
        let key = format!("{secret}:{epoch}");
        let mut validation = Validation::new(Algorithm::HS256);
        // Expiry is checked in `verify`, against our clock and without the library's minute of leeway.
        validation.validate_exp = false;
        let (encoding, decoding) =
            (EncodingKey::from_secret(key.as_bytes())?, DecodingKey::from_secret(key.as_bytes())?);
        Ok(Tokens { encoding, decoding, validation, sessions, clock })
    }

    /// The token expires with its session.
    pub(crate) fn issue(&self, session: SessionKey, AccountKey { player, currency }: AccountKey) -> String {
        let claims = Claims { sid: session.id, player, currency, exp: session.expires_at.0 / 1000 };
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &self.encoding)
            .expect("HMAC signs any claims")
    }

    pub fn verify(&self, token: &str) -> Result<InSession, TokenError> {
        let (key, account) = self.read(token)?;
        if key.expires_at <= self.clock.now() {
            return Err(TokenError::Expired);
        }
        Ok(InSession { account, session: self.sessions.find(key).ok_or(TokenError::Ended)? })
    }

    /// The token's session, even after the token has expired.
    pub fn session_of(&self, token: &str) -> Result<PlayerSession, TokenError> {
        let (key, _) = self.read(token)?;
        let has_expired = key.expires_at <= self.clock.now();
        self.sessions.find(key).ok_or(if has_expired { TokenError::Expired } else { TokenError::Ended })
    }

    /// `None` once it has been ended.
    pub fn session(&self, key: SessionKey) -> Option<PlayerSession> {
        self.sessions.find(key)
    }

    fn read(&self, token: &str) -> Result<(SessionKey, AccountKey), TokenError> {
        let Claims { sid, player, currency, exp } =
            jsonwebtoken::decode(token, &self.decoding, &self.validation)
                .map_err(|_| TokenError::Invalid)?
                .claims;
        let key = SessionKey { expires_at: Timestamp(exp.saturating_mul(1000)), id: sid };
        Ok((key, AccountKey { player, currency }))
    }
}

/// 256 random bits, in hex.
pub fn random_secret() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}

pub fn looks_like_random_secret(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What is stored in place of a random token.
pub fn fingerprint(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}
