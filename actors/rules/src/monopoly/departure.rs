//! Seats that go away, come back or are given up.

use super::table::{Awaiting, Phase, SeatStatus};
use super::{EndReason, Event, Refusal, Step};

/// Each reconnection is a stored move, so their number has a bound.
pub(super) const MAX_RECONNECTIONS: u32 = 1_000;

impl Step {
    pub(super) fn disconnect(&mut self, seat: usize) -> Result<(), Refusal> {
        if !self.table.seats[seat].resumable {
            self.give_up(vec![seat]);
        } else if self.player_mut(seat).away_until.is_some() {
            return Err(Refusal::PlayerNotFound);
        } else {
            self.player_mut(seat).away_until = Some(self.at + self.table.terms.grace);
            let (players, lobby) = (self.table.players(), self.table.lobby());
            self.events.push(Event::Disconnected {
                player: self.id(seat),
                players,
                lobby,
                elimination: None,
            });
        }
        Ok(())
    }

    /// The seat need not be away: a phone often comes back before its old connection is known to be dead.
    pub(super) fn reconnect(&mut self, seat: usize) -> Result<(), Refusal> {
        let held = &mut self.table.seats[seat];
        if !held.resumable {
            return Err(Refusal::PlayerNotFound);
        } else if held.reconnections >= MAX_RECONNECTIONS {
            return Err(Refusal::ReconnectLimit);
        }
        held.reconnections += 1;
        held.player.away_until = None;
        let (players, lobby) = (self.table.players(), self.table.lobby());
        self.events.push(Event::Reconnected { player: self.id(seat), players, lobby });
        Ok(())
    }

    pub(super) fn end_grace(&mut self) {
        let table = &self.table;
        let away_until = |seat: usize| table.seats[seat].player.away_until;
        if table.has_started() && table.playing().all(|seat| away_until(seat).is_some()) {
            self.finish(EndReason::Abandoned);
        } else {
            let earliest = table.earliest_grace();
            self.give_up(table.playing().filter(|&seat| away_until(seat) == earliest).collect());
        }
    }

    /// Nobody is charged for the downtime: every timer starts again.
    pub(super) fn restart(&mut self) {
        let (held, lost): (Vec<usize>, Vec<usize>) =
            self.table.playing().partition(|&seat| self.table.seats[seat].resumable);
        if held.is_empty() {
            return self.cancel(EndReason::Interrupted);
        }
        for seat in held {
            self.player_mut(seat).away_until = Some(self.at);
        }
        self.renew_timers();
        self.give_up(lost);
    }

    pub(super) fn renew_timers(&mut self) {
        for away_until in self.table.seats.iter_mut().filter_map(|seat| seat.player.away_until.as_mut()) {
            *away_until = self.at + self.table.terms.grace;
        }
        if let Phase::Playing(turn) = &mut self.table.phase {
            turn.ends_at = self.at + self.table.terms.turn_time;
        }
    }

    /// Takes seats out of the game. After the start, at least one other must still be playing.
    pub(super) fn give_up(&mut self, seats: Vec<usize>) {
        let Some(turn) = self.table.turn() else { return self.leave_lobby(seats) };
        for seat in self.table.worst_first(seats.clone()) {
            let elimination = Some(self.eliminate(seat, SeatStatus::GivenUp));
            let players = self.table.players();
            self.events.push(Event::Disconnected {
                player: self.id(seat),
                players,
                lobby: None,
                elimination,
            });
        }
        let debt_lapsed =
            matches!(turn.awaiting, Awaiting::Rent { creditor, .. } if seats.contains(&creditor));
        if seats.contains(&turn.seat) || debt_lapsed || self.table.playing().count() == 1 {
            self.end_turn();
        }
    }

    /// `seats` are in rising order.
    fn leave_lobby(&mut self, seats: Vec<usize>) {
        for (already_removed, seat) in seats.into_iter().enumerate() {
            let player = self.table.seats.remove(seat - already_removed).player.id;
            self.refund(player.clone());
            let (players, lobby) = (self.table.players(), self.table.lobby());
            self.events.push(Event::Disconnected { player, players, lobby, elimination: None });
        }
        self.keep_lobby_open();
        if self.table.seats.is_empty() {
            self.cancel(EndReason::LobbyEmpty);
        }
    }
}
