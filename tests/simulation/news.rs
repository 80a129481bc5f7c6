//! The rooms' wire format in the simulation. The model overhears all that a room announces, as a spectator would.

use std::cell::RefCell;

use croupier_actors::games::monopoly::{Frame, GameCode, Notice, Outlet};
use croupier_rules::monopoly::{Event, Player, Table};
use parking_lot::Mutex;

use crate::model::monopoly::{Ending, Holdings, News};

const ENDED: &str = "ended";
const TOKEN: &str = "token ";

thread_local! {
    static OVERHEARD: RefCell<Vec<(GameCode, News)>> = const { RefCell::new(Vec::new()) };
}

pub fn take() -> Vec<(GameCode, News)> {
    OVERHEARD.take()
}

pub fn encode(notice: Notice<'_>) -> Frame {
    match notice {
        Notice::Event { code, table, event, .. } => {
            OVERHEARD.with_borrow_mut(|heard| heard.extend(news(table, event).map(|news| (code, news))));
            Frame::from_static(if matches!(event, Event::Ended { .. }) { ENDED } else { "" })
        }
        Notice::Seat { token, .. } => format!("{TOKEN}{}", token.reveal()).into(),
        _ => Frame::new(),
    }
}

fn news(table: &Table, event: &Event) -> Option<News> {
    Some(match event {
        Event::Started { turn, .. } => {
            News::Started { first: turn.current.id.to_string(), ends_at: turn.ends_at.0 }
        }
        Event::NextTurn(turn) => News::Turn { ends_at: turn.ends_at.0 },
        Event::Rolled { die, .. } => News::Rolled(*die),
        Event::TimedOut { player } => News::TimedOut(player.to_string()),
        Event::Bankrupt { elimination, .. } => News::Bankrupt(elimination.player.to_string()),
        Event::Reconnected { player, .. } => News::Back(player.to_string()),
        Event::Disconnected { player, players, .. } => match players.iter().find(|held| held.id == *player) {
            Some(held) => News::Away { name: player.to_string(), until: held.away_until?.0 },
            None => News::Gone(player.to_string()),
        },
        Event::Ended { ending, players } => News::Ended(Ending {
            reason: format!("{:?}", ending.reason),
            prizes: ending.standings.iter().map(|place| (place.player.to_string(), place.prize.0)).collect(),
            remaining: players.iter().map(holdings).collect(),
            server_seed: table.revealed_dice()?.server_seed.reveal().to_owned(),
        }),
        _ => return None,
    })
}

fn holdings(player: &Player) -> Holdings {
    let squares = player.properties.iter().map(|square| square.position()).collect();
    Holdings { name: player.id.to_string(), cents: player.cash.0, squares }
}

/// What one connection has received.
#[derive(Clone, Default)]
pub struct Inbox {
    pub token: Option<String>,
    pub saw_the_end: bool,
    pub is_closed: bool,
}

#[derive(Default)]
pub struct Line(pub Mutex<Inbox>);

impl Outlet for Line {
    fn send(&self, frame: &Frame) {
        let mut inbox = self.0.lock();
        inbox.saw_the_end |= &**frame == ENDED;
        if let Some(token) = frame.strip_prefix(TOKEN) {
            inbox.token = Some(token.to_owned());
        }
    }

    fn close(&self) {
        self.0.lock().is_closed = true;
    }

    fn is_open(&self) -> bool {
        !self.0.lock().is_closed
    }
}
