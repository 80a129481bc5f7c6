//! Croupier's edge: the command line, settings, HTTP routes, both kinds of socket, wire types and tokens.
//! It holds no SQL and no game rules.

mod accounts;
mod admin;
mod app;
mod backups;
mod callbacks;
pub mod cli;
mod color;
pub mod data_dir;
mod limits;
mod mines;
mod monopoly;
mod openapi;
mod operator;
mod pages;
mod protection;
mod routes;
mod server;
pub mod settings;
mod site;
mod tokens;
mod web;

use diesel_migrations::{EmbeddedMigrations, embed_migrations};

pub use server::Server;

pub const MIGRATIONS: EmbeddedMigrations = embed_migrations!();
