mod bots;
mod departures;
mod endings;
mod lobby;
mod properties;
mod turns;

use std::time::Duration;

use super::*;
use crate::fairness::ServerSeed;
use crate::money::{Currency, Denomination, Money};
use crate::time::Timestamp;

const FREE: Terms = Terms {
    stake: None,
    rake: Rake::NONE,
    turn_time: Duration::from_secs(60),
    grace: Duration::from_secs(45),
    lobby_grace: Some(Duration::from_secs(600)),
    max_turns: 1000,
    listing: Listing::Unlisted,
};

fn staked(amount: i64) -> Terms {
    let denomination = Denomination { currency: Currency::DEMO, decimals: 2 };
    Terms { stake: Some(Stake { denomination, amount: Money(amount) }), ..FREE }
}

fn id(name: &str) -> PlayerId {
    name.to_owned().try_into().unwrap()
}

fn square(position: u8) -> Square {
    position.try_into().unwrap()
}

fn join(name: &str, resumable: bool) -> Command {
    Command::Join(Entrant { player: id(name), name: None, color: None, client_seed: None, resumable })
}

fn start(name: &str) -> Command {
    Command::Start { player: id(name), client_seed: None }
}

fn sell(name: &str, position: u8) -> Command {
    Command::Sell { player: id(name), square: square(position) }
}

fn chat(name: &str) -> Command {
    Command::Chat { player: id(name), text: "hello".to_owned().try_into().unwrap() }
}

macro_rules! player_commands {
    ($($function:ident => $variant:ident),*) => {
        $(fn $function(name: &str) -> Command { Command::$variant { player: id(name) } })*
    };
}
player_commands!(roll => Roll, buy => Buy, pass => Pass, leave => Leave, drop_out => Disconnect, come_back => Reconnect, add_bot => AddBot);

/// One short line per event, so that a test can state a whole sequence.
fn summary(event: &Event) -> String {
    match event {
        Event::Created { player } => format!("created {}", player.id),
        Event::Joined { player, .. } => format!("joined {}", player.id),
        Event::Started { turn, .. } => format!("started {}", turn.current.id),
        Event::PassedGo { amount, .. } => format!("go {}", amount.0),
        Event::Rolled { player, .. } => format!("rolled to {}", player.position.position()),
        Event::Asked(Choice::BuyOrPass { .. }) => "offer".to_owned(),
        Event::Asked(Choice::RaiseRent { rent, .. }) => format!("owes {}", rent.0),
        Event::Bought { square, .. } => format!("bought {}", square.position()),
        Event::Passed { square, .. } => format!("passed {}", square.position()),
        Event::Sold { square, .. } => format!("sold {}", square.position()),
        Event::RentPaid { owner, rent, .. } => format!("rent {} to {}", rent.0, owner.id),
        Event::CornerEffect { player, change, .. } => {
            format!("corner {} at {}", change.0, player.position.position())
        }
        Event::NextTurn(turn) => format!("next {}", turn.current.id),
        Event::TimedOut { player } => format!("timed out {player}"),
        Event::Rewarded(out) => format!("reward {} {}", out.player, out.reward.0 / 100),
        Event::Bankrupt { elimination, .. } => format!("bankrupt {}", elimination.player),
        Event::Disconnected { player, players, .. } if players.iter().any(|other| other.id == *player) => {
            format!("away {player}")
        }
        Event::Disconnected { player, .. } => format!("gone {player}"),
        Event::Reconnected { player, .. } => format!("back {player}"),
        Event::Chat(line) => format!("chat {}", line.player),
        Event::Ended { ending, .. } => {
            let places: String = ending.standings.iter().map(|place| format!(" {}", place.player)).collect();
            format!("{:?}{places}", ending.reason)
        }
    }
}

/// A table with a clock, whose seats are named by single letters.
struct Game {
    table: Table,
    now: Timestamp,
    payments: Vec<Payment>,
}

impl Game {
    /// Upper-case letters are seats that cannot be resumed.
    fn lobby(terms: Terms, seats: &str) -> Game {
        let now = Timestamp(0);
        let table = Table::new(terms, ServerSeed::from_text("server seed"), now);
        let mut game = Game { table, now, payments: Vec::new() };
        for letter in seats.chars() {
            game.play(join(&letter.to_string(), letter.is_lowercase()));
        }
        game
    }

    fn started(terms: Terms, seats: &str) -> Game {
        let mut game = Game::lobby(terms, seats);
        game.play(start(&seats[..1]));
        game
    }

    #[track_caller]
    fn play(&mut self, command: Command) -> Vec<String> {
        let step = self.table.apply(&Move { at: self.now, command }).unwrap();
        self.table = step.table;
        self.payments.extend(step.payments);
        step.events.iter().map(summary).collect()
    }

    #[track_caller]
    fn refusal(&self, command: Command) -> Refusal {
        self.table.apply(&Move { at: self.now, command }).unwrap_err()
    }

    fn run_timer(&mut self) -> Vec<String> {
        let (at, command) = self.table.deadline().unwrap();
        self.now = at;
        self.play(command)
    }

    fn player(&mut self, name: &str) -> &mut Player {
        let seat = self.table.seat_of(&id(name)).unwrap();
        &mut self.table.seats[seat].player
    }

    fn give(&mut self, name: &str, cents: i64, positions: &[u8]) {
        self.player(name).cash = Cash(cents);
        self.player(name).properties = positions.iter().copied().map(square).collect();
    }

    /// Puts the player where their next roll takes them to `position`.
    fn aim(&mut self, name: &str, position: u8) {
        let die = self.table.dice().roll(self.table.rolls + 1);
        self.player(name).position = square((position + 14 - die) % 14);
    }

    fn land(&mut self, name: &str, position: u8) -> Vec<String> {
        self.aim(name, position);
        self.play(roll(name))
    }
}
