//! What a player has in each currency, so that they can find their money again.

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{PlayerId, WalletError, sql};
use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable, Text};

use crate::Services;

/// How far back along an account's transfers its last stake is looked for.
const MAX_STEPS: i64 = 20_000;

pub struct Holding {
    pub currency: Currency,
    pub balance: Money,
    pub last_played_at: Option<Timestamp>,
    pub open_stakes: Vec<OpenStakes>,
}

/// Those of one game.
pub struct OpenStakes {
    pub game: String,
    pub count: i64,
    pub total: Money,
}

impl Services {
    /// The account that was played last comes first. Those never played follow, the one that last moved first.
    ///
    /// # Errors
    /// The read fails.
    pub async fn holdings_of(&self, player: PlayerId) -> Result<Vec<Holding>, WalletError> {
        self.readers.read(move |db| read(db, player)).await
    }
}

fn read(db: &mut Db, player: PlayerId) -> QueryResult<Vec<Holding>> {
    let accounts: Vec<(String, i64, Option<i64>)> = sql!(
        "WITH RECURSIVE chain (account_id, id, kind, previous_id, created_at, steps) AS (
             SELECT a.id, t.id, t.kind, t.previous_id, t.created_at, 1
             FROM accounts a CROSS JOIN transfers t ON t.id = a.last_transfer_id WHERE a.player_id = ?1
             UNION ALL
             SELECT chain.account_id, t.id, t.kind, t.previous_id, t.created_at, steps + 1
             FROM chain CROSS JOIN transfers t ON t.id = chain.previous_id WHERE chain.kind <> 'stake' AND steps < ?2
         )
         SELECT a.currency, coalesce(a.reported_balance, a.balance), stake.created_at
         FROM accounts a LEFT JOIN chain stake ON stake.account_id = a.id AND stake.kind = 'stake'
         WHERE a.player_id = ?1 ORDER BY stake.id DESC, a.last_transfer_id DESC, a.currency",
        player,
        MAX_STEPS
    )
    .returning::<(Text, BigInt, Nullable<BigInt>)>()
    .load(db)?;
    let open: Vec<(String, String, i64, i64)> = sql!(
        "SELECT currency, game, count(*), sum(amount) FROM stakes INDEXED BY stakes_in_play
         WHERE closed_at IS NULL AND player_id = ? GROUP BY currency, game",
        player
    )
    .returning::<(Text, Text, BigInt, BigInt)>()
    .load(db)?;
    let convert = |(code, balance, last_played_at): (String, i64, Option<i64>)| {
        let in_currency = open.iter().filter(|(currency, ..)| *currency == code).cloned();
        Ok(Holding {
            currency: code.parse().map_err(corrupt)?,
            balance: Money(balance),
            last_played_at: last_played_at.map(Timestamp),
            open_stakes: in_currency
                .map(|(_, game, count, total)| OpenStakes { game, count, total: Money(total) })
                .collect(),
        })
    };
    accounts.into_iter().map(convert).collect()
}
