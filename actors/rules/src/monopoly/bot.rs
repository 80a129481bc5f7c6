//! Computer players. Their moves are stored as anybody's are, so their strategy may change without spoiling a replay.

use std::time::Duration;

use super::table::{Awaiting, Turn};
use super::{Cash, Command, Entrant, PlayerId, PlayerName, Refusal, Step, Table};
use crate::time::Timestamp;

/// Both count from the start of the turn, and are slow enough for a person to follow.
const ROLLS_AFTER: Duration = Duration::from_millis(900);
const CHOOSES_AFTER: Duration = Duration::from_millis(1700);
/// Enough for the dearest rent, since a forced sale loses half the price.
const RESERVE: Cash = Cash::dollars(60);
/// More names than other seats, so one is always free.
const NAMES: [&str; 5] = ["Ada", "Babbage", "Curie", "Darwin", "Euler"];

impl Table {
    /// What the bot whose turn it is will do, and when. It knows only what every player sees.
    pub(super) fn bot_move(&self, turn: Turn) -> Option<(Timestamp, Command)> {
        let bot = Some(&self.seats[turn.seat].player).filter(|player| player.is_bot)?;
        let (player, began) = (bot.id.clone(), turn.ends_at - self.terms.turn_time);
        let choice = match turn.awaiting {
            Awaiting::Roll => return Some((began + ROLLS_AFTER, Command::Roll { player })),
            Awaiting::Purchase(deed) if bot.cash >= deed.price.with_fee() + RESERVE => {
                Command::Buy { player }
            }
            Awaiting::Purchase(_) => Command::Pass { player },
            Awaiting::Rent { .. } => Command::Sell { player, square: bot.cheapest_property()? },
        };
        Some((began + CHOOSES_AFTER, choice))
    }
}

impl Step {
    pub(super) fn add_bot(&mut self, asker: usize) -> Result<(), Refusal> {
        if self.table.terms.stake.is_some() {
            return Err(Refusal::BotAtStakedTable);
        } else if asker != 0 {
            return Err(Refusal::BotNotFromCreator);
        }
        let mut bots = (1..).zip(NAMES).map(|(number, name)| Entrant {
            player: PlayerId(format!("bot-{number}").into()),
            name: Some(PlayerName(name.into())),
            color: None,
            client_seed: None,
            resumable: false,
        });
        let bot = bots.find(|bot| !self.table.has_seat(&bot.player));
        self.join(&bot.ok_or(Refusal::GameFull)?, true)
    }
}
