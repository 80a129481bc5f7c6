//! What staff can learn about a round, and do about it.

use croupier_rules::mines::Status;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::Text;
use tokio::sync::oneshot;

use super::messages::Message;
use super::rounds::{self, Row, RowColumns, select_rounds};
use super::{Grant, Mines, MinesError, StoredRound, bonuses};
use crate::players::PlayerId;
use crate::staff::Author;
use crate::storage::{cached, corrupt};
use crate::wallet::{StakeId, WalletError};

const MAX_GRANTS_SHOWN: i64 = 50;

pub struct RoundRecord {
    /// `None` if the stored moves and result are not what the seeds give.
    pub replayed: Option<StoredRound>,
    /// Whether the ledger paid what the replay wins.
    pub paid_as_replayed: bool,
    /// When each cell was opened, and then when the round was cashed out or called off.
    pub move_times: Vec<Timestamp>,
}

fn record(db: &mut SqliteConnection, id: StakeId) -> QueryResult<RoundRecord> {
    let row: Row =
        cached!(select_rounds!("WHERE r.stake_id = ?"), id).returning::<RowColumns>().get_result(db)?;
    let gaps: String = cached!("SELECT move_times FROM mines_rounds WHERE stake_id = ?", id)
        .returning::<Text>()
        .get_result(db)?;
    let Some(stored) = row.replay() else {
        return Ok(RoundRecord { replayed: None, paid_as_replayed: false, move_times: Vec::new() });
    };
    let (mut move_times, mut at) = (Vec::new(), stored.created_at);
    for gap in gaps.split_whitespace() {
        at = Timestamp(at.0.saturating_add(gap.parse().map_err(corrupt)?));
        move_times.push(at);
    }
    let owed = (stored.round.status() != Status::InGame).then(|| stored.returned().0);
    Ok(RoundRecord { paid_as_replayed: row.stake.payout == owed, replayed: Some(stored), move_times })
}

impl Mines {
    /// `None` if the stake has no round.
    pub async fn round_record(&self, id: StakeId) -> Result<Option<RoundRecord>, WalletError> {
        self.services.readers().read(move |db| record(db, id).optional()).await
    }

    /// A player's latest grants, ended ones included.
    pub async fn grants_of(&self, player: PlayerId) -> Result<Vec<Grant>, WalletError> {
        self.services.readers().read(move |db| bonuses::latest(db, player, MAX_GRANTS_SHOWN)).await
    }

    /// Calls an open round off and refunds its stake. It goes through the player's actor, so it takes its turn
    /// among the player's own moves, and their sockets are told.
    ///
    /// # Errors
    /// [`WalletError::Stale`] unless `id` is an open round.
    pub async fn void_round(&self, id: StakeId, author: Author) -> Result<(), MinesError> {
        let stored =
            self.services.readers().read(move |db| rounds::find(db, id)).await?.ok_or(WalletError::Stale)?;
        let (done, outcome) = oneshot::channel();
        let message = Message::Void { id, author: Box::new(author), done };
        self.session(stored.account.player).request(message).map_err(|_| WalletError::Busy)?;
        outcome.await.map_err(|_| WalletError::Busy)?
    }
}
