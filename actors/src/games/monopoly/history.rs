//! An account's seats: those that wait for it, and those of games that have ended.

use croupier_ledger::storage::Db;
use croupier_ledger::{AccountKey, sql, stored_as};
use croupier_rules::monopoly::{PlayerId, Table};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::result::Error::DeserializationError;

use super::store::{self, TableId};
use super::{GameCode, Monopoly, TableError};

pub struct OwnSeat {
    /// The cursor of a page.
    pub id: i64,
    pub code: GameCode,
    pub player: PlayerId,
    pub ended_at: Option<Timestamp>,
    table: TableId,
}

stored_as!(
    OwnSeat = |(id, code, player, ended_at, table): (i64, GameCode, String, Option<Timestamp>, TableId)| {
        OwnSeat { id, code, player: player.try_into()?, ended_at, table }
    }
);

impl Monopoly {
    /// The seats that the account can resume and play on, newest first.
    ///
    /// # Errors
    /// The read fails, or a room is busy.
    pub async fn open_seats(
        &self,
        account: AccountKey,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<(OwnSeat, Table)>, TableError> {
        let mut open = Vec::new();
        // Those that are lost are among these, so the limit comes afterwards.
        let most = u32::try_from(self.0.settings.max_open_tables).unwrap_or(u32::MAX);
        for seat in self.0.kit.readers.read(move |db| page(db, account, false, before, most)).await? {
            match self.look_up(seat.code).await {
                Ok(table) if table.is_playing(&seat.player) => open.push((seat, table)),
                Err(error) if error != TableError::GAME_NOT_FOUND => return Err(error),
                _ => {}
            }
            if open.len() == limit as usize {
                break;
            }
        }
        Ok(open)
    }

    /// The account's games that have ended, newest first, or the one that is `only` asked for.
    ///
    /// # Errors
    /// The read fails.
    pub async fn history(
        &self,
        account: AccountKey,
        only: Option<GameCode>,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<(OwnSeat, Table)>, TableError> {
        let seats = self.0.kit.readers.read(move |db| match only {
            Some(code) => at_ended_table(db, account, code),
            None => page(db, account, true, before, limit),
        });
        let mut games = Vec::new();
        for seat in seats.await? {
            let id = seat.table;
            // The audit names a table that cannot be replayed, and a free one may just have been cleared out.
            let replayed = self.0.read_slowly(move |db| match store::load(db, id) {
                Err(DeserializationError(_)) => Ok(None),
                loaded => loaded.optional(),
            });
            games.extend(replayed.await?.map(|stored| (seat, stored.table)));
        }
        Ok(games)
    }
}

fn page(
    db: &mut Db,
    account: AccountKey,
    is_over: bool,
    before: Option<i64>,
    limit: u32,
) -> QueryResult<Vec<OwnSeat>> {
    let rows = sql!(
        "SELECT s.id, t.code, s.player, t.ended_at, t.id
         FROM monopoly_seats s INDEXED BY monopoly_seats_by_owner CROSS JOIN monopoly_tables t ON t.id = s.table_id
         WHERE s.owner_id = ? AND s.currency = ? AND s.is_over = ? AND s.status = 'seated' AND s.id < ?
           AND (s.is_over OR s.token_hash IS NOT NULL)
         ORDER BY s.id DESC LIMIT ?",
        account.player,
        &account.currency,
        is_over,
        before.unwrap_or(i64::MAX),
        limit
    );
    rows.load(db)
}

fn at_ended_table(db: &mut Db, account: AccountKey, code: GameCode) -> QueryResult<Vec<OwnSeat>> {
    let code = code.to_string();
    let rows = sql!(
        "SELECT s.id, t.code, s.player, t.ended_at, t.id
         FROM monopoly_tables t CROSS JOIN monopoly_seats s INDEXED BY monopoly_seats_by_table ON s.table_id = t.id
         WHERE t.code = ? AND s.owner_id = ? AND s.is_over AND s.status = 'seated' ORDER BY s.id DESC",
        &code,
        account.player
    );
    rows.load(db)
}
