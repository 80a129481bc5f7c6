//! Monopoly: every player buys whatever they can afford, and in debt sells their cheapest property first.

use std::thread;
use std::time::Duration;

use croupier_rules::fairness::ServerSeed;
use croupier_rules::money::{Currency, Denomination, Money};
use croupier_rules::monopoly::{
    Choice, Command, Dice, EndReason, Entrant, Listing, MAX_SEATS, MIN_SEATS, Move, PlayerId, Rake, Split,
    Stake, Table, Terms,
};
use croupier_rules::time::Timestamp;

use crate::statistics::{Return, print_header, print_uniformity};
use crate::{Chance, chance, server_seed};

const STAKE: Stake =
    Stake { denomination: Denomination { currency: Currency::DEMO, decimals: 2 }, amount: Money(9000) };
const FREE: Terms = Terms {
    listing: Listing::Unlisted,
    stake: None,
    rake: Rake::NONE,
    turn_time: Duration::from_secs(60),
    grace: Duration::from_secs(60),
    lobby_grace: None,
    max_turns: 1000,
};

/// A round is a whole game of a hundred turns and more, so the rows share the rounds, and run side by side.
pub fn measure(rounds: u64) {
    // Only a staked table draws its first seat, so a free one shows what the prizes would be without the draw.
    let tables: Vec<_> =
        (MIN_SEATS..=MAX_SEATS).flat_map(|seats| [(seats, None), (seats, Some(STAKE))]).collect();
    let games = rounds.div_ceil(tables.len() as u64);
    println!("\n## Monopoly: {games} games a row");
    print_header(&[
        "Seats",
        "First seat",
        "Turns",
        "At the turn limit",
        "Seat 1",
        "Seat 2",
        "Seat 3",
        "Seat 4",
    ]);
    let mut dice = vec![0; 6];
    thread::scope(|scope| {
        let start =
            |(row, (seats, stake))| scope.spawn(move || play_row(chance(3, row), seats, stake, games));
        for row in tables.into_iter().enumerate().map(start).collect::<Vec<_>>() {
            let (line, faces) = row.join().expect("the row was played");
            println!("{line}");
            dice.iter_mut().zip(faces).for_each(|(sum, count)| *sum += count);
        }
    });
    print_uniformity(&[
        ("Dice of those games".into(), dice),
        ("First of four seats".into(), first_seats(rounds)),
    ]);
}

/// The row's line of the table, and how often each face of the die came up.
fn play_row(mut chance: Chance, seats: usize, stake: Option<Stake>, games: u64) -> (String, [u64; 6]) {
    let players: Vec<PlayerId> =
        (1..=seats).map(|seat| format!("seat {seat}").try_into().expect("a valid id")).collect();
    let prizes = Split::of(STAKE.amount, seats, Rake::NONE).prizes;
    let (mut returns, mut dice) = (vec![Return::default(); seats], [0; 6]);
    let (mut turns, mut cut_short) = (0, 0);
    for _ in 0..games {
        let table = play(Terms { stake, ..FREE }, server_seed(&mut chance), &players, &mut dice);
        let ending = table.ending().expect("the game is over");
        for (standing, &prize) in ending.standings.iter().zip(prizes.iter().rev()) {
            assert!(stake.is_none() || standing.prize == prize, "a staked table pays the split");
            let seat = players.iter().position(|player| *player == standing.player).expect("a seat");
            returns[seat].add(STAKE.amount, prize);
        }
        turns += u64::from(table.roll_count());
        cut_short += u64::from(ending.reason == EndReason::TurnLimit);
    }
    let first = if stake.is_some() { "drawn" } else { "not drawn" };
    let by_seat: Vec<String> =
        (0..MAX_SEATS).map(|seat| returns.get(seat).map(Return::to_string).unwrap_or_default()).collect();
    (format!("| {seats} | {first} | {turns} | {cut_short} | {} |", by_seat.join(" | ")), dice)
}

fn play(terms: Terms, seed: ServerSeed, players: &[PlayerId], dice: &mut [u64]) -> Table {
    let apply = |table: &Table, command| table.apply(&Move { at: Timestamp(0), command });
    let join = |player: &PlayerId| {
        Command::Join(Entrant {
            player: player.clone(),
            name: None,
            color: None,
            client_seed: None,
            resumable: false,
        })
    };
    let mut table = Table::new(terms, seed, Timestamp(0));
    for command in
        players.iter().map(join).chain([Command::Start { player: players[0].clone(), client_seed: None }])
    {
        table = apply(&table, command).expect("the lobby takes it").table;
    }
    while let Some((current, _)) = table.current_turn() {
        let player = current.id.clone();
        let step = match table.choice() {
            None => apply(&table, Command::Roll { player }),
            Some(Choice::BuyOrPass { .. }) => apply(&table, Command::Buy { player: player.clone() })
                .or_else(|_| apply(&table, Command::Pass { player })),
            // Prices rise round the board.
            Some(Choice::RaiseRent { .. }) => {
                let cheapest = current.properties.iter().min_by_key(|square| square.position());
                apply(&table, Command::Sell { player, square: *cheapest.expect("a debtor has property") })
            }
        };
        let step = step.expect("the move is legal");
        if let Some(die) = step.die() {
            dice[usize::from(die) - 1] += 1;
        }
        table = step.table;
    }
    table
}

fn first_seats(rounds: u64) -> Vec<u64> {
    let (mut chance, mut counts) = (chance(4, 0), vec![0; MAX_SEATS]);
    for _ in 0..rounds {
        let dice = Dice { server_seed: &server_seed(&mut chance), client_seed: "a|b|c|d" };
        counts[dice.first_seat(MAX_SEATS)] += 1;
    }
    counts
}
