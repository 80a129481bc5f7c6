//! What a player has in each currency, so that they can find their money again.

use croupier_ledger::storage::Db;
use croupier_ledger::{PlayerId, WalletError, row, sql};
use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use crate::Services;

pub struct Holding {
    pub currency: Currency,
    pub balance: Money,
    pub last_played_at: Option<Timestamp>,
    pub open_stakes: Vec<OpenStakes>,
}

row! {
    /// Those of one game.
    #[derive(Clone)]
    pub struct OpenStakes {
        pub game: String,
        pub count: i64,
        pub total: Money,
    }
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
    let accounts: Vec<(Currency, Money, Option<Timestamp>)> = sql!(
        "SELECT currency, coalesce(reported_balance, balance), played_at FROM accounts
         WHERE player_id = ? ORDER BY played_at DESC, last_transfer_id DESC, currency",
        player
    )
    .load(db)?;
    let open: Vec<(Currency, OpenStakes)> = sql!(
        "SELECT currency, game, count(*), sum(amount) FROM stakes INDEXED BY stakes_in_play
         WHERE closed_at IS NULL AND player_id = ? GROUP BY currency, game",
        player
    )
    .load(db)?;
    let holding = |(currency, balance, last_played_at)| {
        let in_currency = open.iter().filter(|(staked_in, _)| *staked_in == currency);
        let open_stakes = in_currency.map(|(_, stakes)| stakes.clone()).collect();
        Holding { currency, balance, last_played_at, open_stakes }
    };
    Ok(accounts.into_iter().map(holding).collect())
}
