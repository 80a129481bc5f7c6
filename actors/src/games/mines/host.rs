//! Mines as the host sees it.

use croupier_ledger::audit::Audit;
use croupier_ledger::runtime::{Behavior, Seeds};
use croupier_ledger::storage::{Db, GameScope};
use croupier_ledger::{GameTx, Kit, StakeId, WalletError, sql};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel_migrations::EmbeddedMigrations;
use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::sync::oneshot;

use super::messages::Message;
use super::session::MinesSession;
use super::{MinesGame, RULES_VERSION, audit, rounds, story};
use crate::kit::{
    About, ActorKind, Game, HostChange, Keys, LobbyTerms, Matches, Records, RoundKey, Story, Undone,
    VoidOrder,
};

/// A round's client seed stays, since its mines follow from it.
const RECORDS: &[Records] = &[
    Records {
        name: "minesSeeds",
        keys: Keys::Player,
        export: "SELECT json_object('userSeed', user_seed, 'nonce', nonce) FROM mines_players WHERE player_id = ?1 ->> 0",
        erase: &["UPDATE mines_players SET version = version + 1, user_seed = lower(hex(randomblob(8)))
                  WHERE player_id = ?1 ->> 0"],
    },
    Records {
        name: "minesRounds",
        keys: Keys::Stakes,
        export: "SELECT json_object(
                     'stakeId', stake_id, 'status', status, 'minesCount', mines_count, 'nonce', nonce,
                     'userSeed', iif(status = 'in-game', NULL, client_seed),
                     'serverSeed', iif(status = 'in-game', NULL, server_seed),
                     'openedCells', json((
                         WITH RECURSIVE moves (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM moves WHERE n < length(opened))
                         SELECT json_group_array(unicode(substr(opened, n, 1))) FROM moves WHERE n <= length(opened))),
                     'msBetweenMoves', json('[' || replace(trim(move_times), ' ', ',') || ']'))
                 FROM json_each(?1) CROSS JOIN mines_rounds ON stake_id = value",
        erase: &[],
    },
];

impl Game for MinesGame {
    fn about(&self) -> About {
        About {
            scope: GameScope { id: "mines", also_writes: &["players.avatar"] },
            rules_version: RULES_VERSION,
            stakes_table: "mines_rounds",
            shared_round: None,
            actor_kinds: &[ActorKind { name: MinesSession::KIND, is_per_player: true }],
        }
    }

    fn migrations(&self) -> Option<EmbeddedMigrations> {
        None
    }

    /// An open round needs none: its actor loads it when the player is back, or the sweeper ends it.
    fn recover<'a>(&'a self, _: &'a Kit) -> BoxFuture<'a, Result<(), WalletError>> {
        Box::pin(async { Ok(()) })
    }

    fn after_restore(&self, tx: &mut GameTx, seeds: &dyn Seeds) -> Result<Vec<Undone>, WalletError> {
        let rounds = sql!(
            "UPDATE mines_rounds SET status = 'refunded', move_times = move_times || (?1 - moved_at) || ' ', moved_at = ?1
             WHERE stake_id IN (SELECT id FROM stakes WHERE closed_at IS NULL) AND status = 'in-game'",
            tx.now()
        )
        .execute(tx.db())?;
        let players: Vec<i64> = sql!("SELECT player_id FROM mines_players").load(tx.db())?;
        for &player in &players {
            let seed = seeds.server_seed();
            sql!(
                "UPDATE mines_players SET version = version + 1, server_seed = ? WHERE player_id = ?",
                seed.reveal(),
                player
            )
            .execute(tx.db())?;
        }
        Ok(vec![
            Undone { key: "minesRounds", label: "Mines rounds refunded", count: rounds },
            Undone { key: "minesSeeds", label: "Mines seeds replaced", count: players.len() },
        ])
    }

    /// It takes its turn among the player's own moves, and their sockets are told.
    fn void<'a>(
        &'a self,
        kit: &'a Kit,
        round: RoundKey,
        order: VoidOrder,
    ) -> BoxFuture<'a, Result<(), WalletError>> {
        Box::pin(async move {
            let RoundKey::Stake(id) = round else { return Err(WalletError::Stale) };
            let stored = kit.readers.read(move |db| rounds::find(db, id)).await?.ok_or(WalletError::Stale)?;
            let (done, outcome) = oneshot::channel();
            let message = Message::Void { id, order: Box::new(order), done };
            self.session(kit, stored.account.player).request(message).map_err(|_| WalletError::Busy)?;
            outcome.await.map_err(|_| WalletError::Busy)?
        })
    }

    fn notice(&self, kit: &Kit, change: HostChange) {
        let (player, message) = match change {
            HostChange::FreeBets(player) => (player, Message::GrantsChanged),
            HostChange::Erased(player) => (player, Message::Erased),
            HostChange::Pauses => return,
        };
        if let Some(session) = kit.registry.get::<MinesSession>(&player.0.to_string()) {
            session.notify(message);
        }
    }

    fn audit(&self, saved: Value) -> Box<dyn Audit> {
        Box::new(serde_json::from_value::<audit::MinesAudit>(saved).unwrap_or_default())
    }

    fn find(&self, _: &mut Db, _: &str, _: &str) -> QueryResult<Matches> {
        Ok(Matches::default())
    }

    fn story(&self, db: &mut Db, round: RoundKey, _: Timestamp) -> QueryResult<Option<Story>> {
        let RoundKey::Stake(id) = round else { return Ok(None) };
        story::tell(db, id, self.abandon_after).optional()
    }

    fn round_id(&self, _: &mut Db, stake: StakeId) -> QueryResult<Option<String>> {
        Ok(Some(stake.0.to_string()))
    }

    fn personal_records(&self) -> &'static [Records] {
        RECORDS
    }

    fn table_fault(&self, _: &mut Db, _: &str) -> QueryResult<Option<String>> {
        Ok(Some("mines has none to name".to_owned()))
    }

    fn lobby_terms(&self, _: &mut Db) -> QueryResult<LobbyTerms> {
        Ok(LobbyTerms {
            return_basis_points: croupier_rules::mines::RETURN_PERCENT as u32 * 100,
            only_currency: None,
        })
    }

    fn warnings(&self, _: &mut Db, _: Timestamp) -> QueryResult<Vec<String>> {
        Ok(Vec::new())
    }
}
