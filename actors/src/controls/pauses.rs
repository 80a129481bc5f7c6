//! Pausing games. The wallet's gate refuses a paused game's new stakes, and its open rounds finish.

use diesel::prelude::*;
use serde::Serialize;

use crate::Services;
use crate::staff::Author;
use crate::wallet::{Tx, WalletError};

/// The games, by their names in the ledger.
pub const GAMES: [&str; 3] = ["mines", "color", "monopoly"];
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

pub(crate) fn paused_games(db: &mut SqliteConnection) -> QueryResult<Vec<&'static str>> {
    let stored: Vec<String> = pauses::table.select(pauses::game).load(db)?;
    Ok(GAMES.into_iter().filter(|game| stored.iter().any(|name| name == game || name == ALL)).collect())
}

impl Author {
    /// Pauses or resumes one game, or with `None` all of them. Returns the games that are then paused.
    ///
    /// # Errors
    /// Storage fails.
    pub fn set_paused(
        &self,
        tx: &mut Tx,
        game: Option<&str>,
        paused: bool,
    ) -> Result<Vec<&'static str>, WalletError> {
        let before = paused_games(tx.db())?;
        let is_paused = |name: &&'static str| {
            if game.is_none_or(|game| game == *name) { paused } else { before.contains(name) }
        };
        let after: Vec<_> = GAMES.into_iter().filter(is_paused).collect();
        diesel::delete(pauses::table).execute(tx.db())?;
        for name in &after {
            diesel::insert_into(pauses::table).values(pauses::game.eq(name)).execute(tx.db())?;
        }
        if !paused {
            tx.finish_restore()?;
        }
        let action = if paused { "game.pause" } else { "game.resume" };
        let subject = format!("game:{}", game.unwrap_or(ALL));
        self.record(tx, action, &subject, Pauses { paused: &before }, Pauses { paused: &after })?;
        Ok(after)
    }
}

impl Services {
    pub async fn paused_games(&self) -> Result<Vec<&'static str>, WalletError> {
        self.readers().read(paused_games).await
    }
}
