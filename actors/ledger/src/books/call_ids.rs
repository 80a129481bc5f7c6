//! The ids that leave for the operator's wallet. They are UUIDs, since many wallets store nothing else.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};
use uuid::{Builder, Uuid};

use super::StakeId;
use crate::stored_as;

const ROLE_BYTE: usize = 9;
const STAKE_BYTES: std::ops::Range<usize> = 10..16;

/// A version 8 UUID: eight bytes from the database's epoch, the id's role, and the stake's number.
/// A restored database counts its stakes again from the backup, and its new epoch keeps their ids apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TransactionId(Uuid);

stored_as!(TransactionId = |text: String| text.parse()?);

impl TransactionId {
    pub(crate) fn of_bet(epoch: &str, stake: StakeId) -> Self {
        let mut bytes = [0; 16];
        bytes[..8].copy_from_slice(&Sha256::digest(epoch)[..8]);
        bytes[STAKE_BYTES].copy_from_slice(&stake.0.to_be_bytes()[2..]);
        TransactionId(Builder::from_custom_bytes(bytes).into_uuid()).bet()
    }

    /// The `gameId` that a bet and its closing call share.
    pub fn round(self) -> Self {
        self.in_role(0)
    }

    pub fn bet(self) -> Self {
        self.in_role(1)
    }

    /// The same for a `withdraw` and a `rollback`, so that a wallet books only one of the two.
    pub fn closing(self) -> Self {
        self.in_role(2)
    }

    pub fn stake(self) -> StakeId {
        StakeId(self.0.as_bytes()[STAKE_BYTES].iter().fold(0, |number, &byte| number << 8 | i64::from(byte)))
    }

    fn in_role(self, role: u8) -> Self {
        let mut bytes = self.0.into_bytes();
        bytes[ROLE_BYTE] = role;
        TransactionId(Uuid::from_bytes(bytes))
    }
}

impl fmt::Display for TransactionId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl FromStr for TransactionId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let uuid = Uuid::try_parse(text).ok().filter(|uuid| uuid.get_version_num() == 8);
        uuid.map(TransactionId).ok_or("it is no transaction id of ours")
    }
}
