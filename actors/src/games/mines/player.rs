//! What Mines keeps of a player: the seeds of their next round, and where their histories begin.

use std::collections::BTreeMap;

use croupier_ledger::runtime::Seeds;
use croupier_ledger::storage::corrupt;
use croupier_ledger::{GameTx, PlayerId, StakeId, WalletError, cached};
use croupier_rules::fairness::{ClientSeed, ServerSeed};
use croupier_rules::money::Currency;
use diesel::prelude::*;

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
pub(super) struct MinesPlayer {
    pub player: PlayerId,
    pub version: i64,
    pub next: NextSeeds,
    pub last_rounds: BTreeMap<Currency, StakeId>,
}

impl MinesPlayer {
    pub fn load_or_create(tx: &mut GameTx, player: PlayerId, seeds: &dyn Seeds) -> QueryResult<MinesPlayer> {
        let row: Option<(i64, i64, String, String, String)> =
            cached!("SELECT version, nonce, server_seed, user_seed, last_rounds FROM mines_players WHERE player_id = ?", player)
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
            return Ok(MinesPlayer { player, version: 0, next, last_rounds: BTreeMap::new() });
        };
        let next = NextSeeds {
            server_seed: ServerSeed::from_text(server_seed),
            user_seed: user_seed.try_into().map_err(corrupt)?,
            nonce: nonce.try_into().map_err(corrupt)?,
        };
        Ok(MinesPlayer {
            player,
            version,
            next,
            last_rounds: serde_json::from_str(&last_rounds).map_err(corrupt)?,
        })
    }

    /// Replaces the version that this one was loaded as, and returns what is then stored.
    pub fn save(self, tx: &mut GameTx) -> Result<MinesPlayer, WalletError> {
        let last_rounds = serde_json::to_string(&self.last_rounds).map_err(corrupt)?;
        let replaced = cached!(
            "UPDATE mines_players SET version = version + 1, nonce = ?, server_seed = ?, user_seed = ?, last_rounds = ?
             WHERE player_id = ? AND version = ?",
            self.next.nonce as i64, self.next.server_seed.reveal(), self.next.user_seed.as_str(), &last_rounds,
            self.player, self.version
        )
        .execute(tx.db())?;
        if replaced == 1 {
            Ok(MinesPlayer { version: self.version + 1, ..self })
        } else {
            Err(WalletError::Stale)
        }
    }
}
