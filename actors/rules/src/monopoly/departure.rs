//! Seats that go away, come back or are given up.

use std::time::Duration;

use serde::Serialize;

use super::table::{Awaiting, Phase};
use super::{Elimination, EndReason, Event, Listing, MIN_SEATS, PlayerId, Refusal, Step, Table, Terms};
use crate::time::Timestamp;

/// Each reconnection is a stored move, so their number has a bound.
pub(super) const MAX_RECONNECTIONS: u32 = 1_000;

/// Why a seat went out of a started game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OutReason {
    Bankrupt,
    Left,
    Disconnected,
    MissedTurns,
}

impl Table {
    /// A lobby waits longer than a game does, but not for a guest whose absence is all that holds up the start,
    /// nor while a stranger waits at a public table.
    fn grace_of(&self, away: usize) -> Duration {
        let is_present = |&seat: &usize| seat != away && self.seats[seat].player.away_until.is_none();
        let holds_up_start = match self.terms.listing {
            Listing::Unlisted => away != 0 && self.playing().filter(is_present).count() >= MIN_SEATS,
            Listing::Public | Listing::Quick => self.people().any(|seat| is_present(&seat)),
        };
        self.terms.lobby_grace.filter(|_| !self.has_started() && !holds_up_start).unwrap_or(self.terms.grace)
    }
}

impl Step {
    pub(super) fn disconnect(&mut self, seat: usize) -> Result<(), Refusal> {
        if !self.table.seats[seat].resumable {
            self.give_up(vec![seat], OutReason::Disconnected);
        } else if self.player_mut(seat).away_until.is_some() {
            return Err(Refusal::PlayerNotFound);
        } else {
            self.player_mut(seat).away_until = Some(self.at + self.table.grace_of(seat));
            self.announce_departure(self.id(seat), None);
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
        self.shorten_lobby_graces();
        let (players, lobby) = (self.table.players(), self.table.lobby());
        self.events.push(Event::Reconnected { player: self.id(seat), players, lobby });
        Ok(())
    }

    /// For when somebody has arrived, and may now be kept waiting.
    pub(super) fn shorten_lobby_graces(&mut self) {
        if self.table.terms.lobby_grace.is_some() && !self.table.has_started() {
            self.change_graces(Ord::min);
        }
    }

    /// Gives each seat that is away the end that `choose` picks: of its present one, and a grace from now.
    fn change_graces(&mut self, choose: impl Fn(Timestamp, Timestamp) -> Timestamp) {
        for seat in 0..self.table.seats.len() {
            let from_now = self.at + self.table.grace_of(seat);
            if let Some(away_until) = &mut self.player_mut(seat).away_until {
                *away_until = choose(*away_until, from_now);
            }
        }
    }

    pub(super) fn end_grace(&mut self) {
        let table = &self.table;
        let away_until = |seat: usize| table.seats[seat].player.away_until;
        if table.has_started() && table.playing().all(|seat| away_until(seat).is_some()) {
            self.finish(EndReason::Abandoned);
        } else {
            let earliest = table.earliest_grace();
            self.give_up(
                table.playing().filter(|&seat| away_until(seat) == earliest).collect(),
                OutReason::Disconnected,
            );
        }
    }

    /// Nobody is charged for the downtime: every timer starts again.
    pub(super) fn restart(&mut self) {
        let (held, lost): (Vec<usize>, Vec<usize>) =
            self.table.people().partition(|&seat| self.table.seats[seat].resumable);
        if held.is_empty() {
            return self.cancel(EndReason::Interrupted);
        }
        for seat in held {
            self.player_mut(seat).away_until = Some(self.at);
        }
        self.renew_timers();
        self.give_up(lost, OutReason::Disconnected);
    }

    pub(super) fn renew_timers(&mut self) {
        self.change_graces(|_, from_now| from_now);
        match &mut self.table.phase {
            Phase::Playing(turn) => turn.ends_at = self.at + self.table.terms.turn_time,
            Phase::Lobby { starts_at: Some(at), .. } => *at = self.at + Terms::QUICK_START_TIME,
            _ => {}
        }
    }

    /// Takes seats out of the game. After the start, at least one other must still be playing.
    pub(super) fn give_up(&mut self, seats: Vec<usize>, reason: OutReason) {
        let Some(turn) = self.table.turn() else { return self.leave_lobby(seats) };
        for seat in self.table.worst_first(seats.clone()) {
            let elimination = self.eliminate(seat, reason);
            self.announce_departure(self.id(seat), Some(elimination));
        }
        let debt_lapsed =
            matches!(turn.awaiting, Awaiting::Rent { creditor, .. } if seats.contains(&creditor));
        if seats.contains(&turn.seat) || debt_lapsed || self.table.is_played_out() {
            self.end_turn();
        }
    }

    fn announce_departure(&mut self, player: PlayerId, elimination: Option<Elimination>) {
        let (players, lobby) = (self.table.players(), self.table.lobby());
        self.events.push(Event::Disconnected { player, players, lobby, elimination });
    }

    fn leave_lobby(&mut self, seats: Vec<usize>) {
        for player in seats.into_iter().map(|seat| self.id(seat)).collect::<Vec<_>>() {
            let seats = &mut self.table.seats;
            seats.retain(|seat| seat.player.id != player);
            // The first seat is the creator's, which a bot cannot be.
            match seats.iter().position(|seat| !seat.player.is_bot) {
                Some(person) => seats[..=person].rotate_right(1),
                None => seats.clear(),
            }
            self.refund(player.clone());
            self.time_quick_start();
            self.announce_departure(player, None);
        }
        self.keep_lobby_open();
        if self.table.seats.is_empty() {
            self.cancel(EndReason::LobbyEmpty);
        }
    }
}
