//! The games of one server.

use std::sync::Arc;

use anyhow::ensure;
use croupier_actors::kit::Games;
use diesel_migrations::{EmbeddedMigrations, embed_migrations};

use rust_embed::EmbeddedFile;

use super::{GameEdge, Plugin, StaticFiles};
use crate::settings::Sections;
use crate::transport::ApiError;

const MIGRATIONS: EmbeddedMigrations = embed_migrations!();

const TAKEN_IDS: &[&str] = &[
    "all",
    "api",
    "backup",
    "brand",
    "bundles",
    "cancelled",
    "cashier",
    "console",
    "game",
    "index",
    "loss",
    "password",
    "player",
    "sitting",
    "sqlite",
    "staff",
    "stakes",
    "text",
    "verify",
    "wallet",
];

/// Cloning it is cheap.
#[derive(Clone)]
pub struct GameList {
    edges: Arc<[(&'static str, Arc<dyn GameEdge>)]>,
    /// The same games, as the actors know them.
    pub actors: Games,
}

impl GameList {
    /// # Errors
    /// A game refuses its settings, or has the id of another.
    pub fn new(plugins: &[Plugin], sections: &mut Sections) -> anyhow::Result<GameList> {
        let mut edges: Vec<(_, Arc<dyn GameEdge>)> = Vec::new();
        for plugin in plugins {
            let edge = plugin(sections)?;
            let id = edge.game().about().scope.id;
            // An id begins the names of its game's tables, and is part of paths.
            ensure!(
                !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()),
                "the game id {id:?} must be of small letters and digits"
            );
            ensure!(
                !TAKEN_IDS.contains(&id),
                "the game id {id} is the beginning of one of our own tables or paths"
            );
            ensure!(edges.iter().all(|(known, _)| *known != id), "two games are called {id}");
            edges.push((id, edge));
        }
        let actors = Games::new(MIGRATIONS, edges.iter().map(|(_, edge)| edge.game()).collect());
        Ok(GameList { edges: edges.into(), actors })
    }

    /// Each game with its id.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &dyn GameEdge)> {
        self.edges.iter().map(|(id, edge)| (*id, &**edge))
    }

    pub fn get(&self, id: &str) -> Option<&dyn GameEdge> {
        self.iter().find(|&(known, _)| known == id).map(|(_, edge)| edge)
    }

    /// A file of ours, or under `games/<id>/` one of that game's.
    pub(crate) fn file(&self, name: &str) -> Option<EmbeddedFile> {
        match name.strip_prefix("games/").and_then(|rest| rest.split_once('/')) {
            // A debug build reads the disk, and each file must have one name.
            _ if name.contains(['\\', ':'])
                || name.split('/').any(|part| matches!(part, "" | "." | "..")) =>
            {
                None
            }
            Some((game, path)) => self.get(game)?.file(path),
            None => StaticFiles::get(name),
        }
    }

    /// Refuses a request's `game` that is none of ours, nor one of `also`.
    pub(crate) fn check_id(&self, id: &str, also: &[&'static str]) -> Result<(), ApiError> {
        let choices = [&self.actors.ids(), also].concat();
        if choices.contains(&id) { Ok(()) } else { Err(ApiError::not_one_of("game", &choices)) }
    }
}
