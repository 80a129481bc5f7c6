//! The draws of one game.

use crate::fairness::{Draws, ServerSeed};

/// A game's dice: fixed by the server seed and the seats' joined client seeds.
#[derive(Clone, Copy)]
pub struct Dice<'a> {
    pub server_seed: &'a ServerSeed,
    pub client_seed: &'a str,
}

impl Dice<'_> {
    /// Roll `number` of the game, counted from 1.
    pub fn roll(self, number: u32) -> u8 {
        1 + Draws::new(self.server_seed, self.client_seed, u64::from(number)).below(6) as u8
    }

    /// The game's first `count` rolls.
    pub fn rolls(self, count: u32) -> Vec<u8> {
        (1..=count).map(|number| self.roll(number)).collect()
    }

    /// The seat, counted from 0, that moves first at a staked table. `seats` must be above zero.
    pub fn first_seat(self, seats: usize) -> usize {
        Draws::new(self.server_seed, self.client_seed, 0).below(seats as u32) as usize
    }
}
