//! The code that names a table, and the secret that resumes a seat.

use std::fmt;
use std::str::FromStr;

use croupier_ledger::stored_as;
use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::TableError;

/// A table's public id: 8 hex characters, read in any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameCode([u8; 4]);

stored_as!(GameCode = |text: String| text.parse()?);

impl GameCode {
    pub(super) fn random() -> Self {
        GameCode(rand::random())
    }
}

impl FromStr for GameCode {
    type Err = TableError;

    fn from_str(text: &str) -> Result<Self, TableError> {
        hex::FromHex::from_hex(text.trim()).map(GameCode).map_err(|_| TableError::GAME_NOT_FOUND)
    }
}

impl fmt::Display for GameCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&hex::encode_upper(self.0))
    }
}

impl Serialize for GameCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// It has no `Debug` or `Display`, so it cannot reach a log by accident. Only its hash is kept.
pub struct SeatToken(String);

impl SeatToken {
    pub(super) fn random() -> Self {
        SeatToken(hex::encode(rand::random::<[u8; 24]>()))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub(super) fn hash(&self) -> String {
        hex::encode(Sha256::digest(&self.0))
    }
}

impl From<String> for SeatToken {
    fn from(text: String) -> Self {
        SeatToken(text)
    }
}
