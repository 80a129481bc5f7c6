//! Commit and reveal: every random result is a function of a server seed that was fixed before the stake.

use std::fmt;
use std::str::FromStr;

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The secret behind one round. It has no `Serialize` or `Display` and its `Debug` shows nothing, so it
/// leaves only through [`ServerSeed::reveal`].
#[derive(Clone, PartialEq, Eq)]
pub struct ServerSeed(String);

impl ServerSeed {
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        ServerSeed(hex::encode(bytes))
    }

    /// A seed that was stored or published.
    pub fn from_text(text: impl Into<String>) -> Self {
        ServerSeed(text.into())
    }

    /// The seed's text: for storage, and for players once its round is over.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// The SHA-256 of the seed's text, in hex. Safe to publish at any time.
    pub fn commitment(&self) -> String {
        hex::encode(Sha256::digest(self.0.as_bytes()))
    }
}

impl fmt::Debug for ServerSeed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("ServerSeed(withheld)")
    }
}

/// A player's contribution to a result: 1 to 64 printable ASCII characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ClientSeed(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Invalid seed: it must be 1 to 64 printable ASCII characters")]
pub struct InvalidClientSeed;

impl ClientSeed {
    /// The seed offered to a player who has not chosen one.
    pub fn from_bytes(bytes: [u8; 8]) -> Self {
        ClientSeed(hex::encode(bytes))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for ClientSeed {
    type Error = InvalidClientSeed;

    fn try_from(text: String) -> Result<Self, InvalidClientSeed> {
        let valid = (1..=64).contains(&text.len()) && text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        if valid { Ok(ClientSeed(text)) } else { Err(InvalidClientSeed) }
    }
}

impl FromStr for ClientSeed {
    type Err = InvalidClientSeed;

    fn from_str(text: &str) -> Result<Self, InvalidClientSeed> {
        text.to_owned().try_into()
    }
}

const WORDS_PER_BLOCK: usize = 8;

/// The stream of draws for one server seed, client seed and nonce.
pub struct Draws {
    /// Keyed, and already fed `<clientSeed>:<nonce>:`.
    prefix: Hmac<Sha256>,
    digest: [u8; 32],
    words_taken: usize,
}

impl Draws {
    pub fn new(server_seed: &ServerSeed, client_seed: &str, nonce: u64) -> Self {
        let mut prefix =
            Hmac::new_from_slice(server_seed.0.as_bytes()).expect("HMAC takes a key of any length");
        prefix.update(format!("{client_seed}:{nonce}:").as_bytes());
        Draws { prefix, digest: [0; 32], words_taken: 0 }
    }

    /// A uniform draw from `0..bound`. `bound` must be above zero.
    pub fn below(&mut self, bound: u32) -> u32 {
        loop {
            if let Some(draw) = reduce(self.next_word(), bound) {
                return draw;
            }
        }
    }

    fn next_word(&mut self) -> u32 {
        let (block, index) = (self.words_taken / WORDS_PER_BLOCK, self.words_taken % WORDS_PER_BLOCK);
        if index == 0 {
            self.digest = self.prefix.clone().chain_update(block.to_string()).finalize().into_bytes().into();
        }
        self.words_taken += 1;
        u32::from_be_bytes(self.digest.as_chunks().0[index])
    }
}

/// Maps a word to `0..bound`, or skips one of the few words that would favour some results.
fn reduce(word: u32, bound: u32) -> Option<u32> {
    let product = u64::from(word) * u64::from(bound);
    let biased = product % (1 << 32) < (1 << 32) % u64::from(bound);
    (!biased).then_some((product >> 32) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commitment_is_the_hash_of_the_text() {
        let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(ServerSeed::from_text("abc").commitment(), expected);
    }

    #[test]
    fn biased_words_are_skipped() {
        // 2^32 mod 6 is 4, so products ending in 0 to 3 are skipped.
        assert_eq!(reduce(0, 6), None);
        assert_eq!(reduce(715_827_883, 6), None);
        assert_eq!(reduce(1, 6), Some(0));
        assert_eq!(reduce(u32::MAX, 6), Some(5));
        assert_eq!(reduce(0, 1), Some(0));
    }

    #[test]
    fn debug_output_withholds_the_seed() {
        assert_eq!(format!("{:?}", ServerSeed::from_text("secret")), "ServerSeed(withheld)");
    }

    #[test]
    fn client_seeds_are_short_printable_ascii() {
        for (text, valid) in [
            ("a b", true),
            (&*"x".repeat(64), true),
            (&*"x".repeat(65), false),
            ("", false),
            ("é", false),
            ("a\n", false),
        ] {
            assert_eq!(text.parse::<ClientSeed>().is_ok(), valid, "{text:?}");
        }
    }
}
