//! The fairness scheme, as a stranger would write it from its description.

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

pub fn check_commitment(server_seed: &str, commitment: &str) {
    assert_eq!(hex::encode(Sha256::digest(server_seed)), commitment, "the seed is not the one committed to");
}

/// Each call gives the next draw below its argument.
pub fn draws(server_seed: &str, client_seed: &str, nonce: u64) -> impl FnMut(usize) -> usize {
    let mut words = (0..).flat_map(move |block: u32| {
        let mut mac = Hmac::<Sha256>::new_from_slice(server_seed.as_bytes()).unwrap();
        mac.update(format!("{client_seed}:{nonce}:{block}").as_bytes());
        let digest = mac.finalize().into_bytes();
        digest.chunks(4).map(|word| u32::from_be_bytes(word.try_into().unwrap())).collect::<Vec<_>>()
    });
    move |bound| {
        let (bound, range) = (bound as u64, 1_u64 << 32);
        let product =
            words.by_ref().map(|word| u64::from(word) * bound).find(|it| it % range >= range % bound);
        (product.unwrap() / range) as usize
    }
}
