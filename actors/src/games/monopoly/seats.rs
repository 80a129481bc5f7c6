//! Seats in storage: what ties a player at a table to a stake, an account and a seat token.

use croupier_ledger::storage::Db;
use croupier_ledger::{
    AccountKey, Admission, Ending, GameTx, SessionKey, Stake, StakeId, StakeJob, WalletError, cached, row,
    stored_as,
};
use croupier_rules::monopoly::{PlayerId, Refusal};
use diesel::prelude::*;

use super::store::TableId;
use super::{GameCode, TableError};

#[derive(Clone)]
pub(super) struct Seat {
    pub player: PlayerId,
    /// Set if the seat is resumable.
    pub token_hash: Option<String>,
    /// Set if the seat is staked.
    pub account: Option<croupier_ledger::PlayerId>,
}

stored_as!(
    Seat = |(player, token_hash, account): (String, Option<String>, Option<croupier_ledger::PlayerId>)| {
        Seat { player: player.try_into()?, token_hash, account }
    }
);

/// Records a stake for a seat that its room is holding. The player sits down in a later commit.
pub(super) struct BuyIn {
    pub table: TableId,
    pub seat: Seat,
    pub session: Option<SessionKey>,
}

impl StakeJob for BuyIn {
    type Output = ();
    type Error = TableError;

    fn admit(&self, tx: &mut GameTx) -> Result<Admission<()>, TableError> {
        let is_open = cached!("SELECT ended_at IS NULL FROM monopoly_tables WHERE id = ?", self.table.0)
            .get_result(tx.db())?;
        if is_open { Ok(Admission::Proceed) } else { Err(Refusal::GameNotFound.into()) }
    }

    fn record(self, tx: &mut GameTx, stake: &Stake) -> Result<(), TableError> {
        cached!(
            "INSERT INTO monopoly_seats (table_id, player, token_hash, stake_id, status, session_id)
             VALUES (?, ?, ?, ?, 'paid', ?)",
            self.table.0,
            self.seat.player.as_str(),
            self.seat.token_hash.as_ref(),
            stake.id,
            self.session.map(|session| session.id)
        )
        .execute(tx.db())?;
        Ok(())
    }
}

pub(super) fn sit_down(
    tx: &mut GameTx,
    table: TableId,
    seat: &Seat,
    owner: Option<AccountKey>,
    at_move: i64,
) -> Result<(), WalletError> {
    let (owner_id, currency) = owner.as_ref().map(|owner| (owner.player, &owner.currency)).unzip();
    let written = if seat.account.is_some() {
        cached!(
            "UPDATE monopoly_seats SET status = 'seated', joined_at_move = ?, owner_id = ?, currency = ?
             WHERE table_id = ? AND token_hash = ? AND status = 'paid'",
            at_move,
            owner_id,
            currency,
            table.0,
            seat.token_hash.as_ref()
        )
        .execute(tx.db())?
    } else {
        cached!(
            "INSERT INTO monopoly_seats (table_id, player, token_hash, status, joined_at_move, owner_id, currency)
             VALUES (?, ?, ?, 'seated', ?, ?, ?)",
            table.0,
            seat.player.as_str(),
            seat.token_hash.as_ref(),
            at_move,
            owner_id,
            currency
        )
        .execute(tx.db())?
    };
    if written == 1 { Ok(()) } else { Err(WalletError::Stale) }
}

pub(super) fn free(tx: &mut GameTx, table: TableId, player: &PlayerId) -> QueryResult<()> {
    cached!(
        "UPDATE monopoly_seats SET status = 'freed' WHERE table_id = ? AND player = ? AND status = 'seated'",
        table.0,
        player.as_str()
    )
    .execute(tx.db())
    .map(drop)
}

pub(super) fn mark_forfeited(tx: &mut GameTx, table: TableId, player: &PlayerId) -> QueryResult<()> {
    cached!(
        "UPDATE monopoly_seats SET forfeited = 1 WHERE table_id = ? AND player = ? AND status = 'seated'",
        table.0,
        player.as_str()
    )
    .execute(tx.db())
    .map(drop)
}

pub(super) fn stake_of(db: &mut Db, table: TableId, player: &PlayerId) -> QueryResult<StakeId> {
    cached!(
        "SELECT stake_id FROM monopoly_seats WHERE table_id = ? AND player = ? AND status = 'seated'",
        table.0,
        player.as_str()
    )
    .get_result(db)
}

pub(super) fn seated(db: &mut Db, table: TableId) -> QueryResult<Vec<Seat>> {
    cached!(
        "SELECT player, token_hash, stakes.player_id FROM monopoly_seats LEFT JOIN stakes ON stakes.id = stake_id
         WHERE table_id = ? AND monopoly_seats.status = 'seated'",
        table.0
    )
    .load(db)
}

row! {
    /// Who paid for a seat.
    pub struct SeatOwner {
        pub player: croupier_ledger::PlayerId,
        /// The session that paid, unless it has been ended.
        pub session: Option<SessionKey>,
    }
}

pub(super) fn owner(db: &mut Db, code: GameCode, token_hash: &str) -> QueryResult<Option<SeatOwner>> {
    let code = code.to_string();
    cached!(
        "SELECT stakes.player_id, (SELECT expires_at FROM player_sessions WHERE id = s.session_id), s.session_id
         FROM monopoly_tables t JOIN monopoly_seats s ON s.table_id = t.id JOIN stakes ON stakes.id = s.stake_id
         WHERE t.code = ? AND t.ended_at IS NULL AND s.token_hash = ? AND s.session_id IS NOT NULL",
        &code,
        token_hash
    )
    .get_result(db)
    .optional()
}

/// The token hash of the owner's seat. A free table may have several of theirs: then the one `named`, or the last.
pub(super) fn token_hash_of(
    db: &mut Db,
    code: GameCode,
    owner: croupier_ledger::PlayerId,
    named: Option<&str>,
) -> QueryResult<Option<String>> {
    let code = code.to_string();
    cached!(
        "SELECT s.token_hash FROM monopoly_tables t
         CROSS JOIN monopoly_seats s INDEXED BY monopoly_seats_by_table ON s.table_id = t.id
         WHERE t.code = ? AND s.owner_id = ? AND s.status = 'seated' AND s.token_hash IS NOT NULL
         ORDER BY s.player IS ? DESC, s.id DESC LIMIT 1",
        &code,
        owner,
        named
    )
    .get_result(db)
    .optional()
}

/// Whether the token was ever given out at this table.
pub(super) fn was_issued(db: &mut Db, table: TableId, token_hash: &str) -> QueryResult<bool> {
    cached!(
        "SELECT EXISTS (SELECT 1 FROM monopoly_seats WHERE table_id = ? AND token_hash = ?)",
        table.0,
        token_hash
    )
    .get_result(db)
}

/// Refunds the table's buy-ins that never became seats, but for those whose token hashes are `still_held`.
pub(super) fn refund_unseated(
    tx: &mut GameTx,
    table: TableId,
    still_held: &[String],
) -> Result<(), WalletError> {
    let paid: Vec<(StakeId, String)> = cached!(
        "SELECT stake_id, token_hash FROM monopoly_seats WHERE table_id = ? AND status = 'paid'",
        table.0
    )
    .load(tx.db())?;
    for (stake, _) in paid.into_iter().filter(|(_, token_hash)| !still_held.contains(token_hash)) {
        tx.close_all(&[(stake, Ending::Refunded)])?;
        cached!("UPDATE monopoly_seats SET status = 'freed' WHERE stake_id = ?", stake).execute(tx.db())?;
    }
    Ok(())
}

pub(super) fn tables_with_unseated(db: &mut Db) -> QueryResult<Vec<TableId>> {
    cached!("SELECT DISTINCT table_id FROM monopoly_seats WHERE status = 'paid'").load(db)
}

/// The stakes of seated players that are still in escrow.
pub(super) fn open_stakes(db: &mut Db, table: TableId) -> QueryResult<Vec<StakeId>> {
    cached!(
        "SELECT stake_id FROM monopoly_seats JOIN stakes ON stakes.id = stake_id
         WHERE table_id = ? AND monopoly_seats.status = 'seated' AND stakes.status = 'open'",
        table.0
    )
    .load(db)
}

pub(super) fn table_of(db: &mut Db, stake: StakeId) -> QueryResult<Option<TableId>> {
    cached!("SELECT table_id FROM monopoly_seats WHERE stake_id = ?", stake).get_result(db).optional()
}
