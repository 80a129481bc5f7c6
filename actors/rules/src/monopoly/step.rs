//! The reducer's entry points.

use super::table::Phase;
use super::{Command, EndReason, Event, Move, OutReason, Player, PlayerId, Refusal, Table};
use crate::money::Money;
use crate::time::Timestamp;

/// How one seat's stake is closed. Each stake gets exactly one payment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Payment {
    Refund {
        player: PlayerId,
    },
    /// The prize is the whole return, and may be zero.
    Prize {
        player: PlayerId,
        amount: Money,
    },
}

/// The outcome of a move. It is worked out on a copy of the table, which a refusal throws away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub table: Table,
    pub events: Vec<Event>,
    pub payments: Vec<Payment>,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} is not legal: {refusal}")]
pub struct ReplayError {
    /// Counted from 1.
    pub number: usize,
    pub refusal: Refusal,
}

impl Table {
    /// # Errors
    /// The move is not legal at this table now.
    pub fn apply(&self, Move { at, command }: &Move) -> Result<Step, Refusal> {
        if matches!(self.phase, Phase::Ended(_)) {
            return Err(Refusal::GameNotFound);
        }
        let mut step = Step { table: self.clone(), events: Vec::new(), payments: Vec::new(), at: *at };
        let seat = |id| self.seat_of(id).filter(|_| self.is_playing(id)).ok_or(Refusal::PlayerNotFound);
        let is_due = || self.deadline().is_some_and(|(deadline, due)| deadline <= *at && due == *command);
        match command {
            Command::Join(entrant) => step.join(entrant, false)?,
            Command::AddBot { player } => step.add_bot(seat(player)?)?,
            Command::Start { player, client_seed } => step.start(seat(player)?, client_seed.as_ref())?,
            Command::Roll { player } => step.roll(seat(player)?)?,
            Command::Buy { player } => step.buy(seat(player)?)?,
            Command::Pass { player } => step.pass(seat(player)?)?,
            Command::Sell { player, square } => step.sell(seat(player)?, *square)?,
            Command::Chat { player, text } => {
                step.chat(self.seat_of(player).ok_or(Refusal::PlayerNotFound)?, text)?
            }
            Command::Leave { player } => step.give_up(vec![seat(player)?], OutReason::Left),
            Command::Disconnect { player } => step.disconnect(seat(player)?)?,
            Command::Reconnect { player } => step.reconnect(seat(player)?)?,
            Command::TimeOut | Command::EndGrace | Command::CloseIdleLobby | Command::AutoStart
                if !is_due() =>
            {
                return Err(Refusal::NotDue);
            }
            Command::AutoStart => step.start(0, None)?,
            Command::TimeOut => step.time_out()?,
            Command::EndGrace => step.end_grace(),
            Command::CloseIdleLobby => step.cancel(EndReason::LobbyIdle),
            Command::RenewTimers => step.renew_timers(),
            Command::ResumeAfterLapse => {
                step.renew_timers();
                step.keep_lobby_open();
            }
            Command::Restart => step.restart(),
            Command::Void if self.seats.is_empty() => step.cancel(EndReason::LobbyEmpty),
            Command::Void => step.cancel(EndReason::Voided),
        }
        Ok(step)
    }

    /// Applies stored moves in order, showing each step to `observe`.
    ///
    /// # Errors
    /// A move is not legal where it stands, so the list is not one that this table produced.
    pub fn replay<'a>(
        mut self,
        moves: impl IntoIterator<Item = &'a Move>,
        mut observe: impl FnMut(&Step),
    ) -> Result<Table, ReplayError> {
        for (index, stored) in moves.into_iter().enumerate() {
            let step = self.apply(stored).map_err(|refusal| ReplayError { number: index + 1, refusal })?;
            observe(&step);
            self = step.table;
        }
        Ok(self)
    }
}

impl Step {
    /// The die that this move rolled, if it rolled one.
    pub fn die(&self) -> Option<u8> {
        self.events.iter().find_map(|event| match event {
            Event::Rolled { die, .. } => Some(*die),
            _ => None,
        })
    }

    pub(super) fn player(&self, seat: usize) -> Player {
        self.table.seats[seat].player.clone()
    }

    pub(super) fn player_mut(&mut self, seat: usize) -> &mut Player {
        &mut self.table.seats[seat].player
    }

    pub(super) fn id(&self, seat: usize) -> PlayerId {
        self.table.seats[seat].player.id.clone()
    }

    pub(super) fn refund(&mut self, player: PlayerId) {
        if self.table.terms.stake.is_some() {
            self.payments.push(Payment::Refund { player });
        }
    }
}
