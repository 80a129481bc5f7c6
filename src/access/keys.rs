//! The keys with which the operator's programs call: the one that opens everything, and those with scopes.

use std::path::PathBuf;

use croupier_actors::staff::{Key, Keys};
use parking_lot::Mutex;
use subtle::ConstantTimeEq;

use super::tokens;

const SCOPED_PREFIX: &str = "key_";

pub enum Presented {
    OperatorKey,
    Scoped(Key),
}

pub struct KeyRing {
    pub scoped: Keys,
    operator_key_hash: Mutex<String>,
    /// Of a generated key, which `croupier key rotate` replaces from another process.
    file: Option<PathBuf>,
}

impl KeyRing {
    pub fn new(scoped: Keys, operator_key: &str, file: Option<PathBuf>) -> Self {
        KeyRing { scoped, operator_key_hash: Mutex::new(tokens::fingerprint(operator_key)), file }
    }

    pub fn recognize(&self, token: &str) -> Option<Presented> {
        let hash = tokens::fingerprint(token);
        let is_operator_key = || hash.as_bytes().ct_eq(self.operator_key_hash.lock().as_bytes()).into();
        // Only the key that was last read, or a newly generated one, can be affected by a rotation. So no
        // player's request reads the file.
        if let Some(file) = &self.file
            && (is_operator_key() || tokens::looks_like_random_secret(token))
        {
            let mut known = self.operator_key_hash.lock();
            if let Ok(text) = std::fs::read_to_string(file).map(|text| text.trim().to_owned())
                && !text.is_empty()
            {
                *known = tokens::fingerprint(&text);
            }
        }
        if is_operator_key() {
            return Some(Presented::OperatorKey);
        }
        token.starts_with(SCOPED_PREFIX).then(|| self.scoped.presented(&hash))?.map(Presented::Scoped)
    }
}

pub fn new_scoped_key() -> String {
    format!("{SCOPED_PREFIX}{}", tokens::random_secret())
}
