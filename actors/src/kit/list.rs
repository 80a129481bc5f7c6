//! The games of one server.

use std::sync::Arc;

use croupier_ledger::storage::Migrations;
use diesel_migrations::EmbeddedMigrations;

use super::{ActorKind, Game};

/// Cloning it is cheap.
#[derive(Clone)]
pub struct Games {
    list: Arc<[Arc<dyn Game>]>,
    migrations: Arc<Migrations>,
}

impl Games {
    /// `migrations` are the server's own.
    pub fn new(migrations: EmbeddedMigrations, list: Vec<Arc<dyn Game>>) -> Games {
        let all = [migrations].into_iter().chain(list.iter().filter_map(|game| game.migrations())).collect();
        Games { list: list.into(), migrations: Arc::new(Migrations(all)) }
    }

    pub fn migrations(&self) -> &Migrations {
        &self.migrations
    }

    pub fn iter(&self) -> impl Iterator<Item = &dyn Game> {
        self.list.iter().map(|game| &**game)
    }

    pub fn ids(&self) -> Vec<&'static str> {
        self.iter().map(|game| game.about().scope.id).collect()
    }

    pub fn get(&self, id: &str) -> Option<&dyn Game> {
        self.iter().find(|game| game.about().scope.id == id)
    }

    /// `round`, and what the games call their shared rounds.
    pub fn round_kinds(&self) -> Vec<&'static str> {
        ["round"].into_iter().chain(self.iter().filter_map(|game| game.about().shared_round)).collect()
    }

    /// The wallet's, and then the games'.
    pub fn actor_kinds(&self) -> Vec<ActorKind> {
        let wallet = ActorKind { name: "wallet", is_per_player: false };
        [wallet].into_iter().chain(self.iter().flat_map(|game| game.about().actor_kinds).copied()).collect()
    }

    /// The game whose shared rounds are called `kind`.
    pub fn with_shared_round(&self, kind: &str) -> Option<&dyn Game> {
        self.iter().find(|game| game.about().shared_round == Some(kind))
    }
}
