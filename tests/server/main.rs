//! The real server, over real sockets and real SQLite. One binary, since each costs a link.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod access;
mod accounts;
mod architecture;
mod back_office;
mod callbacks;
mod color;
mod command_line;
mod console;
mod contract;
mod limits;
mod mines;
mod misreading;
mod monopoly;
mod operations;
mod operator;
mod pages;
mod protection;
mod refusals;
#[cfg(target_os = "linux")]
mod reliability;
mod runtime;
mod support;
mod wallet;
