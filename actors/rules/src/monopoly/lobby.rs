//! Taking a seat, starting the game, and chat.

use std::sync::Arc;

use super::table::{Phase, Seat};
use super::{
    Cash, ChatLine, ChatText, ColorCode, Entrant, Event, Listing, MAX_SEATS, MIN_SEATS, Player, PlayerId,
    PlayerName, Refusal, Square, Step, Table, Terms, reward_pool,
};
use crate::fairness::ClientSeed;

// Every move is stored, so whatever a player can repeat at will has a bound.
pub(super) const MAX_JOINS: u32 = 100;
pub(super) const MAX_CHAT_LINES_IN_LOBBY: u32 = 200;
pub(super) const MAX_CHAT_LINES: u32 = 2_000;

const RECENT_CHAT_LINES: usize = 50;
const DEFAULT_COLORS: [&str; MAX_SEATS] = ["#E5484D", "#3E8BFF", "#30A46C", "#F5B83D"];

impl Table {
    /// Whether `player` could join, with other seats `held` for players who are still paying.
    ///
    /// # Errors
    /// The refusal that joining would meet.
    pub fn admits(&self, player: &PlayerId, held: &[&PlayerId]) -> Result<(), Refusal> {
        match self.phase {
            Phase::Ended(_) => Err(Refusal::GameNotFound),
            Phase::Playing(_) => Err(Refusal::AlreadyStarted),
            _ if self.seats.len() + held.len() >= MAX_SEATS => Err(Refusal::GameFull),
            _ if self.has_seat(player) || held.contains(&player) => Err(Refusal::DuplicatePlayer),
            _ if self.joins >= MAX_JOINS => Err(Refusal::JoinLimit),
            Phase::Lobby { .. } => Ok(()),
        }
    }

    fn unused_color(&self) -> ColorCode {
        let is_free =
            |color: &&str| !self.seats.iter().any(|seat| seat.player.color.0.eq_ignore_ascii_case(color));
        ColorCode(DEFAULT_COLORS.into_iter().find(is_free).unwrap_or(DEFAULT_COLORS[0]).into())
    }
}

impl Step {
    pub(super) fn join(&mut self, entrant: &Entrant, is_bot: bool) -> Result<(), Refusal> {
        let table = &mut self.table;
        table.admits(&entrant.player, &[])?;
        table.joins += 1;
        let player = Player {
            id: entrant.player.clone(),
            name: entrant
                .name
                .clone()
                .unwrap_or_else(|| PlayerName(format!("Player {}", table.joins).into())),
            color: entrant.color.clone().unwrap_or_else(|| table.unused_color()),
            cash: Cash::STARTING,
            position: Square::GO,
            properties: Vec::new(),
            away_until: None,
            is_bot,
        };
        table.seats.push(Seat {
            player: player.clone(),
            client_seed: entrant.client_seed.clone(),
            resumable: entrant.resumable || table.terms.stake.is_some(),
            out: None,
            turns_missed_in_a_row: 0,
            chat_lines: 0,
            reconnections: 0,
        });
        self.shorten_lobby_graces();
        self.time_quick_start();
        let table = &self.table;
        self.events.push(match table.lobby() {
            Some(lobby) if table.joins > 1 => Event::Joined { player, players: table.players(), lobby },
            _ => Event::Created { player },
        });
        self.keep_lobby_open();
        Ok(())
    }

    pub(super) fn start(&mut self, seat: usize, client_seed: Option<&ClientSeed>) -> Result<(), Refusal> {
        let table = &mut self.table;
        if table.has_started() {
            return Err(Refusal::AlreadyStarted);
        } else if seat != 0 {
            return Err(Refusal::NotCreator);
        } else if table.seats.len() < MIN_SEATS {
            return Err(Refusal::TooFewPlayers);
        } else if table.earliest_grace().is_some() {
            return Err(Refusal::PlayerAway);
        }
        if let Some(client_seed) = client_seed {
            table.seats[seat].client_seed = Some(client_seed.clone());
        }
        let seeds: Vec<&str> = (table.seats.iter())
            .map(|seat| seat.client_seed.as_ref().map_or(seat.player.id.as_str(), ClientSeed::as_str))
            .collect();
        table.client_seed = Some(seeds.join("|").into());
        // Moving first is an advantage, so it is drawn when there is money on the table.
        if table.terms.stake.is_some() {
            table.first_seat = table.dice().first_seat(table.seats.len());
        }
        let turn = self.open_turn(self.table.first_seat, 1);
        self.events.push(Event::Started { turn, reward_pool: reward_pool(self.table.seats.len()) });
        Ok(())
    }

    pub(super) fn chat(&mut self, seat: usize, text: &ChatText) -> Result<(), Refusal> {
        let limit = if self.table.has_started() { MAX_CHAT_LINES } else { MAX_CHAT_LINES_IN_LOBBY };
        let Seat { player, chat_lines, .. } = &mut self.table.seats[seat];
        if *chat_lines >= limit {
            return Err(Refusal::ChatLimit);
        }
        *chat_lines += 1;
        let line = ChatLine {
            player: player.id.clone(),
            name: player.name.clone(),
            text: text.clone(),
            at: self.at,
        };
        let recent = Arc::make_mut(&mut self.table.recent_chat);
        if recent.len() == RECENT_CHAT_LINES {
            recent.pop_front();
        }
        recent.push_back(line.clone());
        self.events.push(Event::Chat(line));
        self.keep_lobby_open();
        Ok(())
    }

    /// A quick match's countdown runs for as long as two are seated.
    pub(super) fn time_quick_start(&mut self) {
        let runs = self.table.terms.listing == Listing::Quick && self.table.seats.len() >= MIN_SEATS;
        if let Phase::Lobby { starts_at, .. } = &mut self.table.phase {
            *starts_at = runs.then(|| starts_at.unwrap_or(self.at + Terms::QUICK_START_TIME));
        }
    }

    pub(super) fn keep_lobby_open(&mut self) {
        if let Phase::Lobby { closes_at, .. } = &mut self.table.phase {
            *closes_at = self.at + Terms::LOBBY_IDLE_TIME;
        }
    }
}
