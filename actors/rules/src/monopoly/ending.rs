//! Eliminations, the ranking, and the two ways a table closes: with places and prizes, or with refunds.

use serde::{Deserialize, Serialize};

use super::table::Phase;
use super::{
    Cash, Elimination, Event, OutReason, Payment, PlayerId, PlayerName, Split, Step, Table, reward_pool,
    rewards,
};
use crate::money::Money;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    PlayerWon,
    TurnLimit,
    /// A grace ran out while every remaining player was away, or only bots were left.
    Abandoned,
    LobbyIdle,
    LobbyEmpty,
    /// The server restarted and no seat could be resumed.
    Interrupted,
    Voided,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub player: PlayerId,
    pub name: PlayerName,
    /// Cash plus half the price of each property still held at the end.
    pub worth: Cash,
    pub reward: Cash,
    /// Zero at a free table.
    pub prize: Money,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    pub reason: EndReason,
    /// Winner first. Empty if the table was cancelled and its stakes refunded.
    pub standings: Vec<Standing>,
    pub remaining_pool: Cash,
    pub rake: Money,
}

impl Table {
    /// Whether one player is left, or no person.
    pub(super) fn is_played_out(&self) -> bool {
        self.playing().count() == 1 || self.people().next().is_none()
    }

    fn worth(&self, seat: usize) -> Cash {
        let player = &self.seats[seat].player;
        let deeds = player.properties.iter().filter_map(|square| square.deed());
        deeds.fold(player.cash, |worth, deed| worth + deed.sell_price())
    }

    /// Ranks by worth. A tie goes to whoever first moved later, since moving early is an advantage.
    pub(super) fn worst_first(&self, mut seats: Vec<usize>) -> Vec<usize> {
        let count = self.seats.len();
        seats.sort_by_key(|&seat| (self.worth(seat), (seat + count - self.first_seat) % count));
        seats
    }

    /// Gives the seat the lowest place that is still free.
    fn place(&mut self, seat: usize) -> Elimination {
        let (count, player) = (self.seats.len(), &self.seats[seat].player);
        let reward = rewards(count)[self.eliminations.len()];
        let pool = self.eliminations.last().map_or(reward_pool(count), |last| last.remaining_pool);
        let elimination = Elimination {
            player: player.id.clone(),
            name: player.name.clone(),
            order: self.eliminations.len() + 1,
            reward,
            remaining_pool: pool - reward,
        };
        self.eliminations.push(elimination.clone());
        elimination
    }
}

impl Step {
    /// Takes a seat out of a started game. Its properties go back to the bank.
    pub(super) fn eliminate(&mut self, seat: usize, reason: OutReason) -> Elimination {
        self.table.seats[seat].out = Some(reason);
        self.player_mut(seat).properties.clear();
        self.table.place(seat)
    }

    /// Ranks whoever is left and pays the pot out.
    pub(super) fn finish(&mut self, reason: EndReason) {
        let ranked = self.table.worst_first(self.table.playing().collect());
        for (index, &seat) in ranked.iter().enumerate() {
            let place = self.table.place(seat);
            if index + 1 < ranked.len() {
                self.events.push(Event::Rewarded(place));
            }
        }
        let table = &self.table;
        let stake = table.terms.stake.map_or(Money::ZERO, |stake| stake.amount);
        let Split { prizes, rake } = Split::of(stake, table.seats.len(), table.terms.rake);
        let standings: Vec<Standing> = (table.eliminations.iter().zip(prizes).rev())
            .map(|(place, prize)| Standing {
                player: place.player.clone(),
                name: place.name.clone(),
                worth: table.seat_of(&place.player).map(|seat| table.worth(seat)).unwrap_or_default(),
                reward: place.reward,
                prize,
            })
            .collect();
        if table.terms.stake.is_some() {
            let prize =
                |place: &Standing| Payment::Prize { player: place.player.clone(), amount: place.prize };
            self.payments.extend(standings.iter().map(prize));
        }
        // The winner took the last place handed out, but is not among the eliminated.
        let remaining_pool =
            self.table.eliminations.pop().map(|winner| winner.remaining_pool).unwrap_or_default();
        self.close(Ending { reason, standings, remaining_pool, rake });
    }

    /// Closes the table without a result. Every stake goes back, also to players who were already out.
    pub(super) fn cancel(&mut self, reason: EndReason) {
        for seat in 0..self.table.seats.len() {
            self.refund(self.id(seat));
        }
        self.close(Ending { reason, standings: Vec::new(), remaining_pool: Cash(0), rake: Money::ZERO });
    }

    fn close(&mut self, ending: Ending) {
        self.table.phase = Phase::Ended(ending.clone());
        self.events.push(Event::Ended { ending, players: self.table.players() });
    }
}
