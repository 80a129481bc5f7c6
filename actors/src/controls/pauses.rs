//! Pausing games. The wallet's gate refuses a paused game's new stakes, and its open rounds finish.

use croupier_ledger::storage::Db;
use croupier_ledger::{Author, WalletError};
use diesel::prelude::*;
use serde::Serialize;

use crate::Services;
use crate::kit::HostChange;

const ALL: &str = "all";

diesel::table! {
    pauses (game) {
        game -> Text,
    }
}

#[derive(Serialize)]
struct Pauses<'a> {
    paused: &'a [&'static str],
}

fn paused_among(db: &mut Db, mut games: Vec<&'static str>) -> QueryResult<Vec<&'static str>> {
    let stored: Vec<String> = pauses::table.select(pauses::game).load(db)?;
    games.retain(|game| stored.iter().any(|name| name == game || name == ALL));
    Ok(games)
}

impl Services {
    /// Pauses or resumes one game, or with `None` all of them. Returns the games that are then paused.
    ///
    /// # Errors
    /// Storage fails.
    pub async fn set_paused(
        &self,
        author: Author,
        game: Option<String>,
        paused: bool,
    ) -> Result<Vec<&'static str>, WalletError> {
        let services = self.clone();
        let change = self.wallet.submit(move |tx| {
            let (game, mut after) = (game.as_deref(), services.games.ids());
            let before = paused_among(tx.db(), after.clone())?;
            after.retain(
                |name| if game.is_none_or(|game| game == *name) { paused } else { before.contains(name) },
            );
            diesel::delete(pauses::table).execute(tx.db())?;
            // A pause of all games holds for one that is added later, too.
            for name in if paused && game.is_none() { &[ALL][..] } else { &after } {
                diesel::insert_into(pauses::table).values(pauses::game.eq(name)).execute(tx.db())?;
            }
            if !paused {
                tx.finish_restore()?;
            }
            let action = if paused { "game.pause" } else { "game.resume" };
            let subject = format!("game:{}", game.unwrap_or(ALL));
            author.record(tx, action, &subject, Pauses { paused: &before }, Pauses { paused: &after })?;
            services.announce(tx, HostChange::Pauses);
            Ok(after)
        });
        change.await
    }

    pub async fn paused_games(&self) -> Result<Vec<&'static str>, WalletError> {
        let games = self.games.ids();
        self.readers.read(move |db| paused_among(db, games)).await
    }
}
