//! A table's seats, timers, dice, places and prizes. Table cash is only a score, and is taken as told.

use super::books::Ticket;
use super::draws::{check_commitment, draws};
use super::{Account, Books, Currency, LONGEST_STEP_BACK_MS, Time};

pub const TURN_MS: i64 = 60_000;
pub const GRACE_MS: i64 = 45_000;
const LOBBY_MS: i64 = 30 * 60_000;
const PRICES: [i64; 14] = [0, 60, 60, 100, 0, 100, 160, 0, 180, 180, 200, 0, 220, 280];
/// For two, three and four seats, winner first.
const SHARES: [&[i64]; 3] = [&[1, 0], &[900, 900, 0], &[1200, 900, 600, 0]];

#[derive(Debug)]
pub enum News {
    Started { first: String, ends_at: i64 },
    Turn { ends_at: i64 },
    Rolled(u8),
    TimedOut(String),
    Bankrupt(String),
    Away { name: String, until: i64 },
    Back(String),
    Gone(String),
    Ended(Ending),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Ending {
    pub reason: String,
    /// Winner first.
    pub prizes: Vec<(String, i64)>,
    pub remaining: Vec<Holdings>,
    pub server_seed: String,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Holdings {
    pub name: String,
    pub cents: i64,
    pub squares: Vec<u8>,
}

#[derive(Debug)]
pub struct Applicant {
    pub name: String,
    pub client_seed: Option<String>,
    pub resumable: bool,
    pub payment: Option<(Account, i64)>,
}

struct Seat {
    holder: Applicant,
    ticket: Option<Ticket>,
    /// Rises with each elimination. Seats that a restart takes out together share one.
    out: Option<usize>,
    is_bankrupt: bool,
    away_until: Option<i64>,
    /// The player has done something that costs the seat.
    has_forfeited: bool,
    turns_missed: u32,
}

pub struct Table {
    pub stake: Option<(Currency, i64)>,
    pub commitment: String,
    pub ending: Option<Ending>,
    rake_hundredths: i64,
    created_at: i64,
    seats: Vec<Seat>,
    first_seat: Option<usize>,
    turn_ends_at: i64,
    dice: Vec<u8>,
}

/// A timer that was renewed just after the clock stepped back runs out that much sooner.
fn has_passed(deadline: i64, time: Time) -> bool {
    deadline <= time.latest + LONGEST_STEP_BACK_MS
}

impl Table {
    pub fn new(stake: Option<(Currency, i64)>, rake_hundredths: i64, now: i64) -> Table {
        Table {
            stake,
            commitment: String::new(),
            ending: None,
            rake_hundredths,
            created_at: now,
            seats: Vec::new(),
            first_seat: None,
            turn_ends_at: 0,
            dice: Vec::new(),
        }
    }

    pub fn has_started(&self) -> bool {
        self.first_seat.is_some()
    }

    pub fn playing(&self) -> Vec<String> {
        self.seats.iter().filter(|seat| seat.out.is_none()).map(|seat| seat.holder.name.clone()).collect()
    }

    pub fn can_start(&self) -> bool {
        !self.has_started()
            && self.seats.len() >= 2
            && self.seats.iter().all(|seat| seat.away_until.is_none())
    }

    pub fn can_rejoin(&self, name: &str) -> bool {
        self.seats.iter().any(|seat| seat.holder.name == name && (seat.out.is_none() || seat.is_bankrupt))
    }

    pub fn admits(&self, books: &Books, applicant: &Applicant) -> bool {
        let can_pay = applicant.payment.is_none_or(|(account, amount)| {
            let mut payers = self.seats.iter().filter_map(|seat| seat.holder.payment);
            self.stake == Some((account.currency, amount))
                && account.currency.takes(amount)
                && books.balance(account) >= amount
                && payers.all(|(seated, _)| seated != account)
        });
        can_pay && !self.has_started() && self.seats.len() < 4
    }

    pub fn seat(&mut self, books: &mut Books, mut holder: Applicant) {
        let ticket = holder.payment.map(|(account, amount)| books.stake(account, "monopoly", amount, false));
        holder.resumable |= ticket.is_some();
        self.seats.push(Seat {
            holder,
            ticket,
            out: None,
            is_bankrupt: false,
            away_until: None,
            has_forfeited: false,
            turns_missed: 0,
        });
    }

    pub fn left(&mut self, name: &str) {
        self.seat_of(name).has_forfeited = true;
    }

    pub fn hung_up(&mut self, name: &str) {
        let seat = self.seat_of(name);
        seat.has_forfeited |= !seat.holder.resumable;
    }

    /// Nobody loses time to a failure of the server's.
    pub fn renew_timers(&mut self, now: i64) {
        self.turn_ends_at = now + TURN_MS;
        self.seats
            .iter_mut()
            .filter_map(|seat| seat.away_until.as_mut())
            .for_each(|until| *until = now + GRACE_MS);
    }

    /// Returns whether anybody can come back.
    pub fn restart(&mut self, now: i64) -> bool {
        if !self.has_started() {
            self.seats.retain(|seat| seat.holder.resumable);
        }
        let place = self.eliminations();
        for seat in self.seats.iter_mut().filter(|seat| seat.out.is_none()) {
            if seat.holder.resumable { seat.away_until = Some(now) } else { seat.out = Some(place) }
        }
        self.renew_timers(now);
        !self.playing().is_empty()
    }

    pub fn hear(&mut self, books: &mut Books, news: News, time: Time) {
        if let Some(ending) = &self.ending {
            return assert!(matches!(&news, News::Ended(again) if again == ending), "{news:?} after the end");
        }
        let place = self.eliminations();
        match news {
            News::Started { first, ends_at } => {
                (self.first_seat, self.turn_ends_at) = (Some(self.index_of(&first)), ends_at);
            }
            News::Turn { ends_at } => self.turn_ends_at = ends_at,
            News::Rolled(die) => self.dice.push(die),
            News::TimedOut(name) => {
                assert!(has_passed(self.turn_ends_at, time), "{name} is timed out early");
                let seat = self.seat_of(&name);
                seat.turns_missed += 1;
                seat.has_forfeited |= seat.turns_missed >= 3;
            }
            News::Bankrupt(name) => {
                let seat = self.seat_of(&name);
                (seat.out, seat.is_bankrupt) = (Some(place), true);
            }
            // A lobby's longer grace may be cut to a game's when somebody arrives, so only that much is sure.
            News::Away { name, until } if !self.has_started() && self.index_of(&name) > 0 => {
                self.seat_of(&name).away_until = Some(until.min(time.now + GRACE_MS));
            }
            News::Away { name, until } => self.seat_of(&name).away_until = Some(until),
            News::Back(name) => self.seat_of(&name).away_until = None,
            News::Gone(name) => {
                let seat = self.seat_of(&name);
                let is_overdue = seat.away_until.is_some_and(|until| has_passed(until, time));
                assert!(seat.has_forfeited || is_overdue, "{name} loses the seat for no reason");
                seat.out = Some(place);
                if !self.has_started() {
                    let seat = self.seats.remove(self.index_of(&name));
                    seat.ticket.into_iter().for_each(|ticket| books.refund(ticket));
                }
            }
            News::Ended(ending) => {
                self.end(books, &ending, time);
                self.ending = Some(ending);
            }
        }
    }

    fn end(&mut self, books: &mut Books, ending: &Ending, time: Time) {
        check_commitment(&ending.server_seed, &self.commitment);
        let graces: Vec<_> =
            self.seats.iter().filter(|seat| seat.out.is_none()).map(|seat| seat.away_until).collect();
        let is_due = match ending.reason.as_str() {
            "PlayerWon" => graces.len() == 1,
            "Abandoned" => graces.iter().min().unwrap().is_some_and(|until| has_passed(until, time)),
            "LobbyIdle" => !self.has_started() && has_passed(self.created_at + LOBBY_MS, time),
            "LobbyEmpty" => self.seats.is_empty(),
            reason => ["TurnLimit", "Voided"].contains(&reason),
        };
        assert!(is_due, "the table has no cause to end as {}", ending.reason);
        let Some(first_seat) = self.first_seat.filter(|_| ending.reason != "Voided") else {
            assert_eq!(ending.prizes, []);
            return self
                .seats
                .iter_mut()
                .filter_map(|seat| seat.ticket.take())
                .for_each(|ticket| books.refund(ticket));
        };
        self.check_draws(&ending.server_seed, first_seat);
        self.check_places(ending, first_seat);
        for ((name, told), prize) in ending.prizes.iter().zip(self.prizes()) {
            assert_eq!(*told, prize, "the prize of {name}");
            self.seat_of(name).ticket.take().into_iter().for_each(|ticket| books.settle(ticket, prize));
        }
    }

    fn check_draws(&self, server_seed: &str, first_seat: usize) {
        let holders = self.seats.iter().map(|seat| &seat.holder);
        let seeds: Vec<&str> = holders.map(|it| it.client_seed.as_deref().unwrap_or(&it.name)).collect();
        let client_seed = seeds.join("|");
        let drawn = self.stake.map_or(0, |_| draws(server_seed, &client_seed, 0)(seeds.len()));
        assert_eq!(first_seat, drawn, "the first seat");
        for (number, &die) in (1..).zip(&self.dice) {
            assert_eq!(usize::from(die), 1 + draws(server_seed, &client_seed, number)(6), "roll {number}");
        }
    }

    /// Those still in come first, by worth and then by who first moved later; then the others, last out first.
    fn check_places(&self, ending: &Ending, first_seat: usize) {
        let rank = |(name, _): &(String, i64)| {
            let index = self.index_of(name);
            if let Some(out) = self.seats[index].out {
                return (false, out as i64, 0);
            }
            let holdings = ending.remaining.iter().find(|holdings| holdings.name == *name).unwrap();
            let deeds: i64 = holdings.squares.iter().map(|&square| PRICES[usize::from(square)] * 50).sum();
            (true, holdings.cents + deeds, (index + self.seats.len() - first_seat) % self.seats.len())
        };
        assert_eq!(ending.prizes.len(), self.seats.len());
        assert!(ending.prizes.iter().rev().map(rank).is_sorted(), "the places are wrong in {ending:?}");
    }

    /// Winner first.
    fn prizes(&self) -> Vec<i64> {
        let shares = SHARES[self.seats.len() - 2];
        let pot = self.stake.map_or(0, |(_, amount)| amount) * self.seats.len() as i64;
        let net = pot - pot * self.rake_hundredths / 10_000;
        let mut prizes: Vec<i64> =
            shares.iter().map(|share| net * share / shares.iter().sum::<i64>()).collect();
        prizes[0] += net - prizes.iter().sum::<i64>();
        prizes
    }

    fn eliminations(&self) -> usize {
        self.seats.iter().filter(|seat| seat.out.is_some()).count()
    }

    fn index_of(&self, name: &str) -> usize {
        self.seats.iter().position(|seat| seat.holder.name == name).expect("a player of this table")
    }

    fn seat_of(&mut self, name: &str) -> &mut Seat {
        let index = self.index_of(name);
        &mut self.seats[index]
    }
}
