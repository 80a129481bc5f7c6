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
mod feed;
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
mod wallet;
mod web;

use diesel_migrations::{EmbeddedMigrations, embed_migrations};

pub use server::Server;

/// For the targets in `fuzz/`. It is no stable interface.
#[doc(hidden)]
pub mod parsers {
    pub use crate::mines::incoming::{Command as MinesCommand, read as read_mines_event};
    pub use crate::mines::packets::mend;
    pub use crate::monopoly::incoming::{Request as MonopolyRequest, read as read_monopoly_message};
    pub use crate::tokens::Tokens;
}

pub const MIGRATIONS: EmbeddedMigrations = embed_migrations!();
