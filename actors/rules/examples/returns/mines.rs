//! Mines: a player opens cells 1, 2, ... up to a fixed count, and cashes out.

use croupier_rules::fairness::ClientSeed;
use croupier_rules::mines::{Cell, Deal, MinesCount, Round, Status, multiplier};
use croupier_rules::money::Money;

use crate::statistics::{Return, percent, print_header, print_uniformity};
use crate::{chance, server_seed};

const CELLS: usize = 25;
/// USD's win cap in a new database.
const MAX_WIN: Money = Money(2_000_000);
/// The stake in cents, the mines, and the cells to open.
const STRATEGIES: [(i64, i64, usize); 8] =
    [(100, 1, 1), (100, 3, 2), (100, 5, 5), (100, 24, 1), (1, 1, 1), (1, 3, 4), (1, 12, 1), (20_000, 12, 6)];

pub fn measure(rounds: u64) {
    println!("\n## Mines: {rounds} rounds a row");
    print_header(&["Stake", "Mines", "Cells", "Multiplier", "Pays", "Theory", "Measured"]);
    let mut tallies = Vec::new();
    for (row, (stake, mines, cells)) in STRATEGIES.into_iter().enumerate() {
        let (stake, count) = (Money(stake), MinesCount::new(mines).expect("a count of the game"));
        let (mut chance, mut measured, mut last_mines) = (chance(1, row), Return::default(), vec![0; CELLS]);
        for nonce in 1..=rounds {
            let deal = Deal {
                stake,
                max_win: MAX_WIN,
                mines: count,
                server_seed: server_seed(&mut chance),
                client_seed: ClientSeed::from_bytes([0; 8]),
                nonce,
            };
            let round = play(Round::new(deal), cells);
            measured.add(stake, round.win());
            let last_mine = round.revealed_mines().and_then(<[Cell]>::last).expect("the round is over");
            last_mines[usize::from(last_mine.position()) - 1] += 1;
        }
        let survival: f64 =
            (0..cells).map(|open| (count.safe_cells() - open) as f64 / (CELLS - open) as f64).product();
        let multiplier = multiplier(count, cells);
        let pays = Money((stake.0 * multiplier.hundredths as i64 / 100).min(MAX_WIN.0));
        let theory = percent(survival * pays.0 as f64 / stake.0 as f64);
        let (stake, multiplier, pays) = (stake.to_decimal(2), multiplier.decimal(), pays.to_decimal(2));
        println!("| {stake} | {mines} | {cells} | {multiplier} | {pays} | {theory} | {measured} |");
        tallies.push((format!("Cell of the last of {mines} mines, stake {stake}"), last_mines));
    }
    print_uniformity(&tallies);
}

fn play(mut round: Round, cells: usize) -> Round {
    for position in 1..=cells {
        round = Cell::new(position as i64).and_then(|cell| round.step(cell)).expect("a closed cell");
        if round.status() != Status::InGame {
            return round;
        }
    }
    round.cash_out().expect("a cell is open")
}
