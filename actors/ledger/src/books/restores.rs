//! What the ledger keeps of a restore.

use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::Tx;
use crate::error::WalletError;
use crate::storage::{Db, Readers};
use crate::{row, sql};

/// Ids go on from the clock at a rate that no server keeps up, counted from 2026. So they pass those of any lost
/// server, even one that was itself restored from this same backup.
const IDS_PER_MILLISECOND: i64 = 100;
const IDS_COUNTED_FROM: Timestamp = Timestamp(1_767_225_600_000);
/// A transaction id has 48 bits for the stake's.
const HIGHEST_FIRST_ID: i64 = 1 << 47;
/// For a clock that is behind the ids.
const IDS_SKIPPED: i64 = 1_000_000_000;

/// Renews the epoch, skips ids and holds payments. Returns the last moment that the backup knew of.
pub(crate) fn start_afresh(db: &mut Db, now: Timestamp) -> QueryResult<Option<Timestamp>> {
    let (highest_id, through): (i64, Option<Timestamp>) = sql!(
        "SELECT max(first_id, coalesce((SELECT max(id) FROM transfers), 0)),
                nullif(max(coalesce((SELECT created_at FROM transfers ORDER BY id DESC LIMIT 1), 0),
                           coalesce((SELECT at FROM changes ORDER BY id DESC LIMIT 1), 0)), 0)
         FROM installation"
    )
    .get_result(db)?;
    let by_the_clock = ((now.0 - IDS_COUNTED_FROM.0) * IDS_PER_MILLISECOND).min(HIGHEST_FIRST_ID);
    sql!(
        "UPDATE installation SET epoch = lower(hex(randomblob(8))), payments_held = 1,
                                 restored_at = ?, restored_through = ?, first_id = ?",
        now,
        through,
        if by_the_clock > highest_id { by_the_clock } else { highest_id + IDS_SKIPPED }
    )
    .execute(db)?;
    Ok(through)
}

row! {
    /// A restore after which no game has been resumed.
    #[derive(Clone, Copy, Debug)]
    pub struct UnfinishedRestore {
        /// Both are `None` for a restore that an earlier version made.
        pub restored_at: Option<Timestamp>,
        pub through: Option<Timestamp>,
    }
}

impl Readers {
    pub async fn unfinished_restore(&self) -> Result<Option<UnfinishedRestore>, WalletError> {
        let held = sql!("SELECT restored_at, restored_through FROM installation WHERE payments_held");
        self.read(|db| held.get_result(db).optional()).await
    }
}

impl Tx<'_> {
    /// Until then no new withdrawal is booked, and nothing is sent to the operator's wallet.
    pub(crate) fn awaits_resume_after_restore(&mut self) -> QueryResult<bool> {
        sql!("SELECT payments_held FROM installation").get_result(self.ledger_db())
    }

    pub fn finish_restore(&mut self) -> QueryResult<()> {
        sql!("UPDATE installation SET payments_held = 0 WHERE payments_held")
            .execute(self.ledger_db())
            .map(drop)
    }
}
