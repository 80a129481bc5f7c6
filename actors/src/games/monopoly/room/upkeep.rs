//! What a room does unasked: loading, timers, and the chores that follow from its state.

use croupier_ledger::WalletError;
use croupier_rules::monopoly::{Command, Player, Table};
use croupier_rules::time::Timestamp;
use serde_json::{Value, json};

use super::{OpenTable, Room, State};
use crate::games::monopoly::store::Stored;
use crate::games::monopoly::{TableError, recovery, seats};

pub(super) enum Chore {
    Load,
    RefundUnseated,
    RenewTimers,
    /// With the number of lapses so far.
    Resume(usize),
    Play(Command),
}

impl Room {
    /// The next thing owed. It stays owed until it is committed.
    pub(super) fn chore(&self) -> Option<Chore> {
        let lapses = self.shared.kit.clock.lapses().count();
        let table = match &self.state {
            State::Unloaded => return Some(Chore::Load),
            _ if self.owes_refunds => return Some(Chore::RefundUnseated),
            State::Ended => return None,
            State::Open(_) if lapses > self.lapses_seen => return Some(Chore::Resume(lapses)),
            State::Open(_) if self.owes_time => return Some(Chore::RenewTimers),
            State::Open(open) => &open.table,
        };
        if table.seat_count() == 0 {
            return (self.was_entered && self.holds.is_empty()).then_some(Chore::Play(Command::Void));
        }
        let is_attended = |player: &Player| {
            self.attendees.iter().any(|attendee| attendee.player == player.id && attendee.client.0.is_open())
        };
        let lost = table
            .still_playing()
            .filter(|player| !player.is_bot)
            .find(|player| player.away_until.is_none() && !is_attended(player))?;
        Some(Chore::Play(Command::Disconnect { player: lost.id.clone() }))
    }

    /// Does every chore, unless a commit fails: then the room's deadline brings it back here.
    pub(super) async fn catch_up(&mut self) {
        while let Some(chore) = self.chore() {
            let outcome = match chore {
                Chore::Load => self.load().await,
                Chore::RefundUnseated => self.refund_unseated().await,
                Chore::RenewTimers => self.play(Command::RenewTimers).await.map(|()| self.owes_time = false),
                Chore::Resume(lapses) => self.resume(lapses).await,
                Chore::Play(command) => self.play(command).await,
            };
            if outcome.is_err() {
                return;
            }
        }
    }

    async fn resume(&mut self, lapses: usize) -> Result<(), TableError> {
        self.play(Command::ResumeAfterLapse).await?;
        self.lapses_seen = lapses;
        // The new deadlines go to the clients that know this message, which are those that can rejoin.
        let resumable = self.open()?.seats.iter().filter(|seat| seat.token_hash.is_some());
        for seat in resumable {
            let present = self.attendees.iter().filter(|attendee| attendee.player == seat.player);
            present.for_each(|attendee| self.send_state(attendee));
        }
        Ok(())
    }

    /// A quick match waits for those whose stakes are being taken.
    pub(super) fn timer(&self) -> Option<(Timestamp, Command)> {
        let timer = self.open().ok()?.table.deadline();
        timer.filter(|(_, command)| self.holds.is_empty() || !matches!(command, Command::AutoStart))
    }

    /// A timer waits for the chores, since they happened before it ran out.
    pub(super) async fn run_timer(&mut self) {
        if let Some((at, command)) = self.timer()
            && at <= self.now()
            && self.chore().is_none()
        {
            // If this fails the timer is still due, and so is tried again.
            _ = self.play(command).await;
        }
    }

    /// Reads through the writer's queue, behind any move that this room left there before it was rebuilt.
    async fn load(&mut self) -> Result<(), TableError> {
        let (id, code) = (self.id, self.code);
        let read = self.shared.kit.wallet.submit(move |tx| {
            Ok::<_, WalletError>((recovery::load_or_refund(tx, id, code)?, seats::seated(tx.db(), id)?))
        });
        // While the table cannot be loaded, every move and every return is refused.
        let (stored, seats) = read.await.inspect_err(|_| self.owes_time = true)?;
        let Some(Stored { table, version }) = stored else {
            self.end();
            return Ok(());
        };
        if let Some(ending) = self.shared.ending_frame(code, &table) {
            self.attendees.iter().for_each(|attendee| attendee.client.0.send(&ending));
            self.end();
            return Ok(());
        }
        self.attendees.retain(|attendee| table.has_seat(&attendee.player));
        self.shared.lobbies.update(id, code, &table);
        self.state = State::Open(Box::new(OpenTable { table, version, seats }));
        if self.announced != version {
            self.attendees.iter().for_each(|attendee| self.send_state(attendee));
            self.announced = version;
        }
        Ok(())
    }

    async fn refund_unseated(&mut self) -> Result<(), TableError> {
        let id = self.id;
        let held: Vec<String> = self.holds.iter().filter_map(|held| held.seat.token_hash.clone()).collect();
        self.shared.kit.wallet.submit(move |tx| seats::refund_unseated(tx, id, &held)).await?;
        self.owes_refunds = false;
        Ok(())
    }

    /// For the console, so without seeds, future dice or seat tokens.
    pub(super) fn description(&self) -> Value {
        let table = self.open().ok().map(|open| &open.table);
        let stake = table.and_then(|table| table.terms().stake);
        let players = table.into_iter().flat_map(Table::still_playing);
        json!({
            "gameId": self.code,
            "phase": match &self.state {
                State::Unloaded => "loading",
                State::Open(open) if open.table.has_started() => "playing",
                State::Open(_) => "lobby",
                State::Ended => "ended",
            },
            "version": self.announced,
            "stake": stake.map(|stake| stake.denomination.describe(stake.amount)),
            "hashedServerSeed": table.map(Table::commitment),
            "currentPlayer": table.and_then(Table::current_turn).map(|(player, _)| &player.id),
            "players": players.map(describe).collect::<Vec<_>>(),
            "connections": self.attendees.len(),
            "heldSeats": self.holds.len(),
        })
    }
}

fn describe(player: &Player) -> Value {
    json!({
        "id": player.id,
        "name": player.name,
        "cashCents": player.cash.0,
        "position": player.position.position(),
        "properties": player.properties.iter().map(|square| square.name()).collect::<Vec<_>>(),
        "connected": player.away_until.is_none(),
    })
}
