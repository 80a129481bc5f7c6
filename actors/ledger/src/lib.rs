//! Croupier's wallet and double-entry ledger. Nothing here knows a game, or HTTP.
//!
//! Work is a *job*: a closure that gets a transaction, through which it moves money and writes its own state. Either
//! all of a job is committed or none of it, and its result arrives only after the commit is on disk. The host's jobs
//! get a [`Tx`] from the [`Wallet`]. A game has only its [`Kit`], and its jobs get a [`GameTx`].
//!
//! The folders, each built on those before it: `runtime`, `storage`, `books`, `writer`, `outbox`.

pub mod audit;
mod books;
mod error;
mod game;
mod ledger;
mod outbox;
pub mod protection;
pub mod runtime;
pub mod storage;
pub mod text;
mod writer;

pub use books::*;
pub use error::WalletError;
pub use game::{GameWallet, Kit};
pub use ledger::{Ledger, Restored};
pub use writer::{Pending, Wallet, WriterStats, before_halting};
