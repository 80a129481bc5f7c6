//! Makes the marks of the rounds that an account played before it had a limit.
//!
//! The history may be long, so a reader walks it and the writer stores it in pieces between other players'
//! jobs. Only what was played meanwhile is left for the job that sets the limit.

use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use crate::books::loss_marks::{self, Mark, Marks};
use crate::books::{AccountKey, Tx};
use crate::error::WalletError;
use crate::storage::Db;
use crate::{Ledger, sql};

const PIECE: usize = 500;
/// A player who plays faster than the pieces are stored must still get their limit.
const MAX_PASSES: usize = 4;

/// How far an account's history has been turned into marks.
#[derive(Default)]
pub(super) struct Tally {
    last_transfer_id: i64,
    open_stakes: Vec<i64>,
    latest: Mark,
}

impl Tally {
    /// Stores the marks of all but the latest few rounds. Only one may run at a time for an account, or an
    /// older snapshot's mark could replace a newer one's.
    pub async fn prepare(ledger: &Ledger, account: AccountKey) -> Result<Tally, WalletError> {
        let mut tally = Tally::default();
        for _ in 0..MAX_PASSES {
            let now = ledger.clock.now();
            let read = ledger.readers.read(move |db| {
                let Marks { account_id, kept, .. } = Marks::of(db, account)?;
                let new = if kept { Vec::new() } else { tally.advance(db, account_id, now)? };
                Ok((tally, account_id, new))
            });
            let (advanced, account_id, new) = read.await?;
            tally = advanced;
            for piece in new.chunks(PIECE).map(<[Mark]>::to_vec) {
                ledger.wallet.submit(move |tx| store(tx, account_id, piece)).await?;
            }
            if new.len() <= PIECE {
                break;
            }
        }
        Ok(tally)
    }

    /// Completes the marks. From this job on the wallet adds one for each round that ends.
    pub fn finish(mut self, tx: &mut Tx, account: AccountKey) -> Result<(), WalletError> {
        let Marks { account_id, kept, .. } = Marks::of(tx.ledger_db(), account)?;
        if !kept {
            let now = tx.now();
            let rest = self.advance(tx.ledger_db(), account_id, now)?;
            store(tx, account_id, rest)?;
            sql!("INSERT INTO loss_accounts VALUES (?)", account_id).execute(tx.ledger_db())?;
        }
        Ok(())
    }

    /// The marks of the rounds that have ended since the last call, oldest first.
    fn advance(&mut self, db: &mut Db, account_id: i64, now: Timestamp) -> QueryResult<Vec<Mark>> {
        let newest: i64 = sql!("SELECT coalesce(last_transfer_id, 0) FROM accounts WHERE id = ?", account_id)
            .get_result(db)?;
        let were_open = serde_json::Value::from(std::mem::take(&mut self.open_stakes)).to_string();
        let stakes = sql!(
            "WITH RECURSIVE chain (previous_id, kind, stake_id) AS (
                 SELECT ?1, NULL, NULL
                 UNION ALL
                 SELECT t.previous_id, t.kind, t.stake_id
                 FROM chain JOIN transfers t ON t.id = chain.previous_id WHERE chain.previous_id > ?2
             )
             SELECT s.id, s.closed_at, iif(s.bonus_id IS NULL, s.amount, 0) - coalesce(s.payout, 0)
             FROM (SELECT stake_id FROM chain WHERE kind = 'stake' UNION ALL SELECT value FROM json_each(?3)) wanted
             CROSS JOIN stakes s ON s.id = wanted.stake_id",
            newest,
            self.last_transfer_id,
            &were_open
        );
        let mut ended = Vec::new();
        for row in stakes.load_iter::<(i64, Option<Timestamp>, i64)>(db)? {
            match row? {
                (_, Some(closed_at), loss) => ended.push((closed_at, loss)),
                (id, None, _) => self.open_stakes.push(id),
            }
        }
        self.last_transfer_id = newest;
        ended.sort_unstable();
        let mut new: Vec<Mark> = Vec::new();
        for (closed_at, loss) in ended {
            self.latest = self.latest.after(closed_at, loss);
            new.pop_if(|last| last.at == self.latest.at || self.latest.at <= loss_marks::horizon(now));
            new.push(self.latest);
        }
        Ok(new)
    }
}

fn store(tx: &mut Tx, account_id: i64, new: Vec<Mark>) -> Result<(), WalletError> {
    Ok(new.into_iter().try_for_each(|mark| loss_marks::write(tx.ledger_db(), account_id, mark))?)
}
