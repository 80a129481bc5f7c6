//! Colour prediction: each bettor backs a colour at random, at the standard multiplier.

use croupier_rules::color::{Color, DrawMode, Multiplier, Schedule, Totals, winning_color};
use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;
use rand::RngExt;

use crate::statistics::{Return, percent, print_header, print_uniformity};
use crate::{chance, server_seed};

const SCHEDULE: Schedule = Schedule { period_seconds: 180, betting_seconds: 150, utc_offset_seconds: 0 };
const MULTIPLIER: Multiplier = Multiplier::STANDARD;
/// In cents. Each bettor picks one at random.
const EQUAL: &[i64] = &[1000];
const MIXED: &[i64] = &[1000, 2000, 5000, 10_000, 50_000];
const TABLES: [(DrawMode, usize, &[i64]); 10] = [
    (DrawMode::Random, 1, EQUAL),
    (DrawMode::Random, 10, MIXED),
    (DrawMode::LowestTotal, 1, EQUAL),
    (DrawMode::LowestTotal, 2, EQUAL),
    (DrawMode::LowestTotal, 3, EQUAL),
    (DrawMode::LowestTotal, 10, EQUAL),
    (DrawMode::LowestTotal, 30, EQUAL),
    (DrawMode::LowestTotal, 100, EQUAL),
    (DrawMode::LowestTotal, 10, MIXED),
    (DrawMode::LowestTotal, 100, MIXED),
];

pub fn measure(rounds: u64) {
    println!("\n## Colour prediction: {rounds} periods a row");
    print_header(&["Rule", "Bettors", "Stakes", "Theory", "Measured"]);
    let mut tallies = Vec::new();
    for (row, (mode, bettors, stakes)) in TABLES.into_iter().enumerate() {
        let (mut chance, mut measured) = (chance(2, row), Return::default());
        let (mut winners, mut two_way_ties) = (vec![0; 3], vec![0; 2]);
        let mut slot = SCHEDULE.slot_at(Timestamp(0));
        for _ in 0..rounds {
            let (mut totals, mut payouts) = (Totals::default(), Totals::default());
            let mut color = Color::Green;
            for _ in 0..bettors {
                color = Color::ALL[chance.random_range(0..3)];
                let stake = Money(stakes[chance.random_range(0..stakes.len())]);
                totals.add(color, stake);
                payouts.add(color, MULTIPLIER.winnings(stake));
            }
            let winner = winning_color(&server_seed(&mut chance), &slot.id(), mode, totals);
            measured.add(Money(totals.0.iter().map(|total| total.0).sum()), payouts.on(winner));
            winners[winner as usize] += 1;
            let first_unbacked = if color == Color::Green { Color::Purple } else { Color::Green };
            two_way_ties[usize::from(winner != first_unbacked)] += 1;
            slot = SCHEDULE.slot_at(slot.end());
        }
        let multiplier = f64::from(MULTIPLIER.millionths()) / 1e6;
        let theory = match mode {
            DrawMode::Random => percent(multiplier / 3.0),
            DrawMode::LowestTotal if stakes == EQUAL => percent(multiplier * smallest_share(bettors)),
            DrawMode::LowestTotal => format!("below {}", percent(multiplier / 3.0)),
        };
        let stakes = if stakes == EQUAL { "equal" } else { "mixed" };
        println!("| `{}` | {bettors} | {stakes} | {theory} | {measured} |", mode.name());
        match (mode, bettors) {
            (DrawMode::Random, _) => tallies.push((format!("Fair draw, table of {bettors}"), winners)),
            (DrawMode::LowestTotal, 1) => tallies.push(("Tie of two unbacked colours".into(), two_way_ties)),
            (DrawMode::LowestTotal, _) => {}
        }
    }
    print_uniformity(&tallies);
}

/// The expected share of the bettors who are on the least backed colour, summed over every way to split them.
fn smallest_share(bettors: usize) -> f64 {
    let factorial = |count: usize| (1..=count).map(|factor| factor as f64).product::<f64>();
    let mut expected = 0.0;
    for green in 0..=bettors {
        for purple in 0..=bettors - green {
            let red = bettors - green - purple;
            let ways = factorial(bettors) / (factorial(green) * factorial(purple) * factorial(red));
            expected += ways / 3_f64.powi(bettors as i32) * green.min(purple).min(red) as f64;
        }
    }
    expected / bettors as f64
}
