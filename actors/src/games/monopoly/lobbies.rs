//! The public lobbies, as their rooms last committed them. Listing them or picking one asks no room.

use std::collections::BTreeMap;

use croupier_rules::money::Currency;
use croupier_rules::monopoly::{Listing, MAX_SEATS, PlayerId, Rake, Stake, Table, Terms};
use parking_lot::Mutex;

use super::GameCode;
use super::store::TableId;

/// Oldest first. The limit on open tables bounds it.
#[derive(Default)]
pub(super) struct Lobbies(Mutex<BTreeMap<TableId, Lobby>>);

struct Lobby {
    code: GameCode,
    table: Table,
    /// Players whom a quick match has sent here, and who have no answer yet.
    expected: Vec<PlayerId>,
}

/// Keeps other quick matches off one seat until it is dropped.
pub(super) struct Claim<'a> {
    lobbies: &'a Lobbies,
    id: TableId,
    player: PlayerId,
    pub code: GameCode,
}

impl Lobbies {
    pub fn update(&self, id: TableId, code: GameCode, table: &Table) {
        if table.terms().listing == Listing::Unlisted {
            return;
        }
        let mut lobbies = self.0.lock();
        let expected = lobbies.remove(&id).map(|lobby| lobby.expected).unwrap_or_default();
        if !table.has_started() && table.ending().is_none() {
            lobbies.insert(id, Lobby { code, table: table.clone(), expected });
        }
    }

    pub fn remove(&self, id: TableId) {
        self.0.lock().remove(&id);
    }

    pub fn page(&self, currency: Option<Currency>, skip: usize, limit: usize) -> Vec<(GameCode, Table)> {
        let is_shown = |Lobby { table, .. }: &&Lobby| {
            let staked_in = table.terms().stake.map(|stake| stake.denomination.currency);
            (1..MAX_SEATS).contains(&table.seat_count())
                && currency.zip(staked_in).is_none_or(|(asked, staked)| asked == staked)
        };
        let lobbies = self.0.lock();
        let shown = lobbies.values().filter(is_shown).skip(skip).take(limit);
        shown.map(|lobby| (lobby.code, lobby.table.clone())).collect()
    }

    /// A seat in the oldest lobby of this stake and rake that is `wanted` and would admit the player.
    pub fn claim(
        &self,
        (stake, rake): (Option<Stake>, Rake),
        player: &PlayerId,
        wanted: impl Fn(GameCode) -> bool,
    ) -> Option<Claim<'_>> {
        // A table from before a change of rake would not pay the prizes that the player was shown.
        let fits = |terms: Terms| terms.stake == stake && (stake.is_none() || terms.rake == rake);
        let admits = |Lobby { table, expected, .. }: &Lobby| {
            let unseated: Vec<_> = expected.iter().filter(|other| !table.has_seat(other)).collect();
            // An empty public lobby is still its creator's.
            (table.seat_count() > 0 || table.terms().listing == Listing::Quick)
                && table.admits(player, &unseated).is_ok()
        };
        let mut lobbies = self.0.lock();
        let (&id, lobby) = (lobbies.iter_mut())
            .find(|(_, lobby)| fits(lobby.table.terms()) && wanted(lobby.code) && admits(lobby))?;
        lobby.expected.push(player.clone());
        Some(Claim { lobbies: self, id, player: player.clone(), code: lobby.code })
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        if let Some(lobby) = self.lobbies.0.lock().get_mut(&self.id) {
            lobby.expected.retain(|player| *player != self.player);
        }
    }
}
