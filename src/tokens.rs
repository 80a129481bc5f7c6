//! Player tokens: a JWT that names one player and one currency, and is good for all three games.

use std::sync::Arc;

use croupier_actors::players::PlayerId;
use croupier_actors::runtime::Clock;
use croupier_actors::wallet::AccountKey;
use croupier_rules::money::Currency;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const LIFETIME_SECONDS: i64 = 24 * 60 * 60;

#[derive(Serialize, Deserialize)]
struct Claims {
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
}

pub struct Tokens {
    encoding: EncodingKey,
    decoding: DecodingKey,
    validation: Validation,
    clock: Arc<dyn Clock>,
}

impl Tokens {
    /// The key includes the database's epoch: in another database the same player id is somebody else.
    pub fn new(secret: &str, epoch: &str, clock: Arc<dyn Clock>) -> anyhow::Result<Self> {
        let key = format!("{secret}:{epoch}");
        let mut validation = Validation::new(Algorithm::HS256);
        // Expiry is checked in `claims`, against our clock and without the library's minute of leeway.
        validation.validate_exp = false;
        let (encoding, decoding) =
            (EncodingKey::from_secret(key.as_bytes())?, DecodingKey::from_secret(key.as_bytes())?);
        Ok(Tokens { encoding, decoding, validation, clock })
    }

    pub fn issue(&self, account: AccountKey) -> String {
        self.sign(&Claims {
            player: account.player,
            currency: account.currency,
            exp: self.now_seconds() + LIFETIME_SECONDS,
        })
    }

    pub fn verify(&self, token: &str) -> Result<AccountKey, TokenError> {
        self.claims(token).map(|claims| AccountKey { player: claims.player, currency: claims.currency })
    }

    /// The same player and expiry, in another currency.
    pub fn switch_currency(&self, token: &str, currency: Currency) -> Result<String, TokenError> {
        Ok(self.sign(&Claims { currency, ..self.claims(token)? }))
    }

    fn sign(&self, claims: &Claims) -> String {
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), claims, &self.encoding)
            .expect("HMAC signs any claims")
    }

    fn claims(&self, token: &str) -> Result<Claims, TokenError> {
        let claims = jsonwebtoken::decode::<Claims>(token, &self.decoding, &self.validation)
            .map_err(|_| TokenError::Invalid)?
            .claims;
        if claims.exp > self.now_seconds() { Ok(claims) } else { Err(TokenError::Expired) }
    }

    fn now_seconds(&self) -> i64 {
        self.clock.now().0 / 1000
    }
}

/// 256 random bits, in hex.
pub fn random_secret() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}

/// What is stored in place of a random token.
pub fn fingerprint(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}
