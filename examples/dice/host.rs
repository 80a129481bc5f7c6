//! Dice as the host sees it. A roll ends in the commit that begins it, so none is ever open.

use croupier_actors::kit::{
    About, ActorKind, Game, HostChange, Keys, LobbyTerms, Matches, Records, RoundKey, SeedCheck, Story,
    Undone, VoidOrder, fact,
};
use croupier_ledger::audit::{Audit, Findings, Ids, RowAudit, STAKES};
use croupier_ledger::runtime::{Behavior, Seeds};
use croupier_ledger::storage::{Db, GameScope};
use croupier_ledger::{GameTx, Kit, StakeId, WalletError, sql};
use croupier_rules::fairness::ServerSeed;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel_migrations::{EmbeddedMigrations, embed_migrations};
use futures_util::future::BoxFuture;
use serde_json::Value;

use crate::player::DicePlayer;
use crate::rolls::StoredRoll;
use crate::rules;

const MIGRATIONS: EmbeddedMigrations = embed_migrations!("examples/dice/migrations");

/// A roll's client seed stays, since the audit needs it.
const RECORDS: &[Records] = &[Records {
    name: "diceRolls",
    keys: Keys::Stakes,
    export: "SELECT json_object('stakeId', stake_id, 'under', under, 'roll', roll, 'serverSeed', server_seed,
                                'clientSeed', client_seed)
             FROM json_each(?1) CROSS JOIN dice_rolls ON stake_id = value",
    erase: &[],
}];

pub struct Dice;

impl Game for Dice {
    fn about(&self) -> About {
        About {
            scope: GameScope { id: "dice", also_writes: &[] },
            rules_version: rules::VERSION,
            stakes_table: "dice_rolls",
            shared_round: None,
            actor_kinds: &[ActorKind { name: DicePlayer::KIND, is_per_player: true }],
        }
    }

    fn migrations(&self) -> Option<EmbeddedMigrations> {
        Some(MIGRATIONS)
    }

    fn recover<'a>(&'a self, _: &'a Kit) -> BoxFuture<'a, Result<(), WalletError>> {
        Box::pin(async { Ok(()) })
    }

    /// These seeds may have been played, and so shown, since the backup.
    fn after_restore(&self, tx: &mut GameTx, _: &dyn Seeds) -> Result<Vec<Undone>, WalletError> {
        Ok(vec![Undone {
            key: "diceSeeds",
            label: "Dice seeds replaced",
            count: sql!("DELETE FROM dice_seeds").execute(tx.db())?,
        }])
    }

    fn void<'a>(&'a self, _: &'a Kit, _: RoundKey, _: VoidOrder) -> BoxFuture<'a, Result<(), WalletError>> {
        Box::pin(async { Err(WalletError::Stale) })
    }

    fn notice(&self, _: &Kit, _: HostChange) {}

    fn audit(&self, saved: Value) -> Box<dyn Audit> {
        Box::new(RowAudit::resume(saved, STAKES, |db: &mut Db, stakes: &Ids, findings: &mut Findings| {
            let rolls = StoredRoll::load(db, &stakes.0)?;
            findings.checked("Dice rolls", rolls.len() as u64);
            rolls.iter().filter_map(StoredRoll::difference).for_each(|flaw| findings.differs(flaw));
            Ok(())
        }))
    }

    fn find(&self, _: &mut Db, _: &str, _: &str) -> QueryResult<Matches> {
        Ok(Matches::default())
    }

    fn story(&self, db: &mut Db, round: RoundKey, _: Timestamp) -> QueryResult<Option<Story>> {
        let RoundKey::Stake(id) = round else { return Ok(None) };
        let Some(stored) = StoredRoll::load(db, &format!("[{}]", id.0))?.pop() else { return Ok(None) };
        let StoredRoll { under, roll, server_seed, client_seed, at, .. } = &stored;
        let inputs =
            vec![fact("serverSeed", server_seed), fact("clientSeed", client_seed), fact("reported", roll)];
        Ok(Some(Story {
            summary: format!("{} with {roll}", if roll < under { "Won" } else { "Lost" }),
            settings: vec![
                fact("Wins under", under),
                fact("Theoretical return", format!("{}%", rules::RETURN_PERCENT)),
            ],
            seed_check: Some(SeedCheck {
                commitment: Some(ServerSeed::from_text(server_seed).commitment()),
                inputs: Some(inputs),
                differences: stored.difference().into_iter().collect(),
            }),
            events: vec![(Timestamp(*at), format!("Rolled {roll}, and needed under {under}"))],
            ..Story::of_stake(id)
        }))
    }

    fn round_id(&self, _: &mut Db, _: StakeId) -> QueryResult<Option<String>> {
        Ok(None)
    }

    fn personal_records(&self) -> &'static [Records] {
        RECORDS
    }

    fn table_fault(&self, _: &mut Db, _: &str) -> QueryResult<Option<String>> {
        Ok(Some("dice has none to name".to_owned()))
    }

    fn lobby_terms(&self, _: &mut Db) -> QueryResult<LobbyTerms> {
        Ok(LobbyTerms { return_basis_points: rules::RETURN_PERCENT * 100, only_currency: None })
    }

    fn warnings(&self, _: &mut Db, _: Timestamp) -> QueryResult<Vec<String>> {
        Ok(Vec::new())
    }
}
