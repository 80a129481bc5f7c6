//! Monopoly as the host sees it.

use croupier_ledger::audit::{Audit, RowAudit};
use croupier_ledger::runtime::{Behavior, Seeds};
use croupier_ledger::storage::{Db, GameScope};
use croupier_ledger::{GameTx, Kit, StakeId, WalletError, cached, sql};
use croupier_rules::monopoly::Command;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel_migrations::EmbeddedMigrations;
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::room::{self, Message, Room};
use super::{GameCode, MonopolyGame, RULES_VERSION, TableError, audit, recovery, seats, store, story};
use crate::kit::{
    About, ActorKind, Game, HostChange, Keys, LobbyTerms, Matches, Records, RoundKey, SeatMatch, Story,
    Undone, VoidOrder,
};

const MAX_FOUND: u32 = 100;
/// A seat's name has no index, so only this many of the newest are searched.
const SEATS_SEARCHED: u32 = 200_000;

/// Selects the moves of the seat `?1`. Whoever takes its id after it has left a lobby is somebody else.
macro_rules! moves_of_seat {
    ($columns:literal) => {
        concat!(
            "SELECT ",
            $columns,
            " FROM monopoly_seats s JOIN monopoly_moves m ON m.table_id = s.table_id AND m.number >= s.joined_at_move
             WHERE s.id = ?1 ->> 0 AND m.command ->> 'player' = s.player AND NOT EXISTS (
                 SELECT 1 FROM monopoly_seats later WHERE later.table_id = s.table_id AND later.player = s.player
                     AND later.joined_at_move > s.joined_at_move AND later.joined_at_move <= m.number)"
        )
    };
}

/// A seat's id stays, and so does the seed of one that played, since the dice follow from them.
const RECORDS: &[Records] = &[Records {
    name: "monopolySeats",
    keys: Keys::Selected(
        "SELECT s.id, t.ended_at IS NULL FROM (
             SELECT id, table_id FROM monopoly_seats WHERE owner_id = ?1 AND status = 'seated'
             UNION ALL SELECT id, table_id FROM monopoly_seats WHERE owner_id = ?1 AND status = 'freed'
         ) s JOIN monopoly_tables t ON t.id = s.table_id ORDER BY s.id DESC",
    ),
    export: concat!(
        "SELECT json_object('gameId', code, 'seat', player, 'stakeId', stake_id, 'moves', json((",
        moves_of_seat!("json_group_array(json_insert(m.command, '$.at', iso_time(m.at), '$.die', m.die))"),
        "))) FROM monopoly_seats seat JOIN monopoly_tables t ON t.id = table_id WHERE seat.id = ?1 ->> 0"
    ),
    erase: &[
        concat!(
            "UPDATE monopoly_moves SET command = json_replace(command, '$.name', 'Erased player', '$.text', '[erased]')
             WHERE (table_id, number) IN (",
            moves_of_seat!("m.table_id, m.number"),
            " AND m.command ->> 'do' IN ('join', 'chat'))"
        ),
        "UPDATE monopoly_moves SET command = json_replace(command, '$.client_seed', NULL) WHERE (table_id, number) IN (
             SELECT table_id, joined_at_move FROM monopoly_seats s WHERE id = ?1 ->> 0 AND (status = 'freed' OR NOT EXISTS (
                 SELECT 1 FROM monopoly_moves WHERE table_id = s.table_id AND command ->> 'do' IN ('start', 'auto_start'))))",
        "UPDATE monopoly_tables SET ending = json_replace(ending, own.path, 'Erased player') FROM (
             SELECT table_id, place.fullkey || '.name' AS path
             FROM monopoly_seats s JOIN monopoly_tables t ON t.id = table_id, json_each(t.ending, '$.standings') place
             WHERE s.id = ?1 ->> 0 AND s.status = 'seated' AND place.value ->> 'player' = s.player
         ) own WHERE id = own.table_id",
    ],
}];

impl Game for MonopolyGame {
    fn about(&self) -> About {
        About {
            scope: GameScope { id: "monopoly", also_writes: &[] },
            rules_version: RULES_VERSION,
            stakes_table: "monopoly_seats",
            shared_round: Some("room"),
            actor_kinds: &[ActorKind { name: Room::KIND, is_per_player: false }],
        }
    }

    fn migrations(&self) -> Option<EmbeddedMigrations> {
        None
    }

    fn recover<'a>(&'a self, kit: &'a Kit) -> BoxFuture<'a, Result<(), WalletError>> {
        Box::pin(kit.wallet.submit(|tx| recovery::apply_to_open_tables(tx, &Command::Restart).map(drop)))
    }

    fn after_restore(&self, tx: &mut GameTx, _: &dyn Seeds) -> Result<Vec<Undone>, WalletError> {
        Ok(vec![Undone {
            key: "monopolyTables",
            label: "Monopoly tables refunded",
            count: recovery::apply_to_open_tables(tx, &Command::Void)?,
        }])
    }

    fn void<'a>(
        &'a self,
        kit: &'a Kit,
        round: RoundKey,
        order: VoidOrder,
    ) -> BoxFuture<'a, Result<(), WalletError>> {
        Box::pin(async move {
            let RoundKey::Shared { id, .. } = round else { return Err(WalletError::Stale) };
            let found = id.parse::<GameCode>().ok().and_then(|code| kit.registry.get(&code.to_string()));
            let void = |reply| Message::Void(Box::new(order), reply);
            room::ask(&found.ok_or(WalletError::Stale)?, None, void).await.map_err(|error| match error {
                TableError::Wallet(error) => error,
                TableError::Crashed => WalletError::Busy,
                _ => WalletError::Stale,
            })
        })
    }

    fn notice(&self, _: &Kit, _: HostChange) {}

    fn audit(&self, saved: Value) -> Box<dyn Audit> {
        Box::new(RowAudit::resume(saved, audit::TABLES, audit::check_tables))
    }

    fn find(&self, db: &mut Db, text: &str, id: &str) -> QueryResult<Matches> {
        let room = sql!("SELECT code FROM monopoly_tables WHERE code = upper(?)", id);
        Ok(Matches { round: room.get_result(db).optional()?, seats: seats_named(db, text)? })
    }

    fn story(&self, db: &mut Db, round: RoundKey, _: Timestamp) -> QueryResult<Option<Story>> {
        let table = match round {
            RoundKey::Stake(stake) => seats::table_of(db, stake)?,
            RoundKey::Shared { id, .. } => id.parse().map_or(Ok(None), |code| store::find(db, code))?,
        };
        table.map(|table| story::tell(db, table)).transpose()
    }

    fn round_id(&self, db: &mut Db, stake: StakeId) -> QueryResult<Option<String>> {
        cached!("SELECT code FROM monopoly_seats s JOIN monopoly_tables t ON t.id = s.table_id WHERE stake_id = ?", stake)
            .get_result(db)
            .optional()
    }

    fn personal_records(&self) -> &'static [Records] {
        RECORDS
    }

    /// One that has closed is let through, since the page explains that better than a failed launch would.
    fn table_fault(&self, _: &mut Db, table: &str) -> QueryResult<Option<String>> {
        Ok(table
            .parse::<GameCode>()
            .is_err()
            .then(|| "use a table's code, as an invitation has it".to_owned()))
    }

    fn lobby_terms(&self, _: &mut Db) -> QueryResult<LobbyTerms> {
        Ok(LobbyTerms { return_basis_points: self.rake.return_basis_points(), only_currency: None })
    }

    fn warnings(&self, _: &mut Db, _: Timestamp) -> QueryResult<Vec<String>> {
        Ok(Vec::new())
    }
}

fn seats_named(db: &mut Db, text: &str) -> QueryResult<Vec<SeatMatch>> {
    sql!(
        "SELECT m.command ->> 'name', (SELECT code FROM monopoly_tables WHERE id = s.table_id),
                (SELECT external_id FROM stakes JOIN players p ON p.id = player_id WHERE stakes.id = s.stake_id), m.at
         FROM monopoly_seats s CROSS JOIN monopoly_moves m ON m.table_id = s.table_id AND m.number = s.joined_at_move
         WHERE s.id >= coalesce((SELECT id FROM monopoly_seats ORDER BY id DESC LIMIT 1 OFFSET ?2), 0)
           AND instr(fold(coalesce(m.command ->> 'name', '')), fold(?1))
         ORDER BY s.id DESC LIMIT ?3",
        text,
        SEATS_SEARCHED,
        MAX_FOUND
    )
    .load(db)
}
