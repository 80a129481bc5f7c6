//! Croupier's edge: the command line, settings, HTTP routes, both kinds of socket, wire types and tokens.
//! It holds no SQL and no game rules.
//!
//! A game is built from [`kit`], [`transport`], [`access`] and [`settings`], and handed to [`cli::main`]. None of
//! these interfaces is stable.

pub mod access;
mod accounts;
mod admin;
mod backups;
mod callbacks;
pub mod cli;
pub mod data_dir;
pub mod games;
pub mod kit;
mod operator;
mod pages;
mod protection;
mod server;
pub mod settings;
mod site;
pub mod transport;

pub use server::Server;
