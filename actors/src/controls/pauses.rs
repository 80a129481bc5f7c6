//! Pausing games. The wallet's gate refuses a paused game's new stakes, and its open rounds finish.

use std::collections::BTreeSet;

use croupier_ledger::storage::Db;
use croupier_ledger::{Author, Tx, WalletError, sql};
use diesel::prelude::*;
use serde::Serialize;

use crate::Services;
use crate::kit::HostChange;

pub const ALL_GAMES: &str = "all";

#[derive(Serialize)]
struct Pauses<'a> {
    paused: &'a [&'static str],
}

fn paused_among(db: &mut Db, mut games: Vec<&'static str>) -> QueryResult<Vec<&'static str>> {
    let stored: Vec<String> = sql!("SELECT game FROM pauses").load(db)?;
    games.retain(|game| stored.iter().any(|name| name == game || name == ALL_GAMES));
    Ok(games)
}

fn set_one(
    tx: &mut Tx,
    author: &Author,
    ids: &[&'static str],
    game: &str,
    paused: bool,
) -> Result<(), WalletError> {
    let (before, mut after) = (paused_among(tx.db(), ids.to_vec())?, ids.to_vec());
    after.retain(|name| if [*name, ALL_GAMES].contains(&game) { paused } else { before.contains(name) });
    sql!("DELETE FROM pauses").execute(tx.db())?;
    // A pause of all games holds for one that is added later, too.
    for name in if paused && game == ALL_GAMES { &[ALL_GAMES][..] } else { &after } {
        sql!("INSERT INTO pauses VALUES (?)", *name).execute(tx.db())?;
    }
    if !paused {
        tx.finish_restore()?;
    }
    let action = if paused { "game.pause" } else { "game.resume" };
    author.record(tx, action, &format!("game:{game}"), Pauses { paused: &before }, Pauses { paused: &after })
}

impl Services {
    /// Pauses or resumes the games named, among which may be [`ALL_GAMES`]. Returns those that are then paused.
    ///
    /// # Errors
    /// Storage fails.
    pub async fn set_paused(
        &self,
        author: Author,
        games: BTreeSet<String>,
        paused: bool,
    ) -> Result<Vec<&'static str>, WalletError> {
        let services = self.clone();
        let change = self.wallet.submit(move |tx| {
            let ids = services.games.ids();
            games.iter().try_for_each(|game| set_one(tx, &author, &ids, game, paused))?;
            services.announce(tx, HostChange::Pauses);
            Ok(paused_among(tx.db(), ids)?)
        });
        change.await
    }

    pub async fn paused_games(&self) -> Result<Vec<&'static str>, WalletError> {
        let games = self.games.ids();
        self.readers.read(move |db| paused_among(db, games)).await
    }
}
