//! How a room talks to a connection without knowing its wire format.

use std::sync::Arc;

use croupier_rules::monopoly::{Event, PlayerId, Table};
use croupier_rules::time::Timestamp;

use super::{Cost, GameCode, SeatToken, TableError};

pub enum Notice<'a> {
    /// `table` is the table after the move that caused the event.
    Event {
        code: GameCode,
        table: &'a Table,
        event: &'a Event,
        now: Timestamp,
    },
    Seat {
        code: GameCode,
        player: &'a PlayerId,
        token: &'a SeatToken,
    },
    /// The whole table, for a player who has missed some of its events.
    State {
        code: GameCode,
        table: &'a Table,
        player: &'a PlayerId,
        now: Timestamp,
    },
    Error(&'a TableError),
}

/// A notice in its wire format. One frame is shared by all who receive it.
pub type Frame = bytestring::ByteString;

pub type Encoder = fn(Notice<'_>) -> Frame;

/// The sending side of one connection. Nothing here may block.
pub trait Outlet: Send + Sync {
    /// Queues a frame. A connection that has fallen too far behind closes itself instead.
    fn send(&self, frame: &Frame);

    /// Closes the connection normally, after the frames already queued.
    fn close(&self);

    fn is_open(&self) -> bool;

    /// Counts what the connection is about to have stored.
    ///
    /// # Errors
    /// It has had its share.
    fn pay(&self, _: Cost) -> Result<(), TableError> {
        Ok(())
    }
}

/// One connection. Two are equal if they are the same connection.
#[derive(Clone)]
pub(super) struct Client(pub Arc<dyn Outlet>);

impl Client {
    pub fn pay(&self, cost: Option<Cost>) -> Result<(), TableError> {
        cost.map_or(Ok(()), |cost| self.0.pay(cost))
    }
}

impl PartialEq for Client {
    fn eq(&self, other: &Client) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
