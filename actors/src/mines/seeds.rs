//! A player's standing in Mines: the seeds of their next round, and where their histories begin.

use std::collections::BTreeMap;

use croupier_rules::fairness::{ClientSeed, ServerSeed};
use croupier_rules::money::Currency;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};

use crate::players::PlayerId;
use crate::runtime::Seeds;
use crate::storage::{cached, corrupt};
use crate::wallet::{StakeId, Tx, WalletError};

/// What the next round will be dealt from. The server seed is on disk before its commitment is shown.
#[derive(Clone)]
pub struct NextSeeds {
    pub(super) server_seed: ServerSeed,
    pub user_seed: ClientSeed,
    pub nonce: u64,
}

impl NextSeeds {
    pub(super) fn fresh(seeds: &dyn Seeds, nonce: u64) -> Self {
        NextSeeds { server_seed: seeds.server_seed(), user_seed: seeds.client_seed(), nonce }
    }

    pub fn commitment(&self) -> String {
        self.server_seed.commitment()
    }
}

#[derive(Clone)]
pub(super) struct Standing {
    pub player: PlayerId,
    pub version: i64,
    pub next: NextSeeds,
    pub last_rounds: BTreeMap<Currency, StakeId>,
}

impl Standing {
    pub fn load_or_create(tx: &mut Tx, player: PlayerId, seeds: &dyn Seeds) -> QueryResult<Standing> {
        let row: Option<(i64, i64, String, String, String)> =
            cached!("SELECT version, nonce, server_seed, user_seed, last_rounds FROM mines_players WHERE player_id = ?", player)
                .returning::<(BigInt, BigInt, Text, Text, Text)>()
                .get_result(tx.db())
                .optional()?;
        let Some((version, nonce, server_seed, user_seed, last_rounds)) = row else {
            let next = NextSeeds::fresh(seeds, 1);
            cached!(
                "INSERT INTO mines_players VALUES (?, 0, 1, ?, ?, '{}')",
                player,
                next.server_seed.reveal(),
                next.user_seed.as_str()
            )
            .execute(tx.db())?;
            return Ok(Standing { player, version: 0, next, last_rounds: BTreeMap::new() });
        };
        let next = NextSeeds {
            server_seed: ServerSeed::from_text(server_seed),
            user_seed: user_seed.try_into().map_err(corrupt)?,
            nonce: nonce.try_into().map_err(corrupt)?,
        };
        Ok(Standing {
            player,
            version,
            next,
            last_rounds: serde_json::from_str(&last_rounds).map_err(corrupt)?,
        })
    }

    /// Replaces the version that this one was loaded as, and returns what is then stored.
    pub fn save(self, tx: &mut Tx) -> Result<Standing, WalletError> {
        let last_rounds = serde_json::to_string(&self.last_rounds).map_err(corrupt)?;
        let replaced = cached!(
            "UPDATE mines_players SET version = version + 1, nonce = ?, server_seed = ?, user_seed = ?, last_rounds = ?
             WHERE player_id = ? AND version = ?",
            self.next.nonce as i64, self.next.server_seed.reveal(), self.next.user_seed.as_str(), &last_rounds,
            self.player, self.version
        )
        .execute(tx.db())?;
        if replaced == 1 {
            Ok(Standing { version: self.version + 1, ..self })
        } else {
            Err(WalletError::Stale)
        }
    }
}
