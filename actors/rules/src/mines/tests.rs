use proptest::prelude::*;

use super::*;
use crate::fairness::ServerSeed;
use crate::money::Money;

fn deal(stake: i64, mines: i64, nonce: u64) -> Deal {
    Deal {
        stake: Money(stake),
        max_win: Money(2_000_000),
        mines: MinesCount::new(mines).unwrap(),
        server_seed: ServerSeed::from_text("server seed"),
        client_seed: "client seed".parse().unwrap(),
        nonce,
    }
}

fn hundredths(mines: i64) -> Vec<u64> {
    ladder(MinesCount::new(mines).unwrap()).map(|rung| rung.hundredths).collect()
}

fn play_safely(deal: Deal) -> Round {
    let mines = draw_mines(&deal.server_seed, deal.client_seed.as_str(), deal.nonce, deal.mines);
    let mut safe = (1..=25).map(|position| Cell::new(position).unwrap()).filter(|cell| !mines.contains(cell));
    let mut round = Round::new(deal);
    while round.status() == Status::InGame {
        round = round.step(safe.next().unwrap()).unwrap();
    }
    round
}

/// `ladders.txt` has a line for each mine count, worked out as 95 over a product of exact fractions.
#[test]
fn all_300_multipliers_are_the_known_ones() {
    let known: Vec<Vec<u64>> = include_str!("ladders.txt")
        .lines()
        .map(|line| line.split(' ').map(|rung| rung.parse().unwrap()).collect())
        .collect();
    assert_eq!(known.concat().len(), 300);
    assert_eq!((1..=24).map(hundredths).collect::<Vec<_>>(), known);
}

#[test]
fn the_multipliers_that_clients_have_seen_are_ours() {
    assert_eq!(hundredths(3)[..6], [107, 123, 141, 164, 191, 225]);
    assert_eq!(hundredths(5)[..6], [118, 150, 191, 248, 325, 434]);
    assert_eq!(hundredths(24), [2375]);
    assert_eq!(hundredths(1)[0], 98);
}

#[test]
fn the_fairness_example_draws_its_cells() {
    let cells =
        draw_mines(&ServerSeed::from_text("server seed"), "client seed", 1, MinesCount::new(3).unwrap());
    assert_eq!(cells.iter().map(|cell| cell.position()).collect::<Vec<_>>(), [19, 16, 6]);
}

#[test]
fn a_win_rounds_down() {
    let round = Round::new(deal(50, 3, 1)).step(Cell::new(1).unwrap()).unwrap();
    assert_eq!(round.cash_out().unwrap().win(), Money(53));
}

#[test]
fn clearing_the_board_or_reaching_the_cap_cashes_out() {
    let cleared = play_safely(deal(100, 24, 1));
    assert_eq!((cleared.status(), cleared.win()), (Status::Won, Money(2375)));

    let capped = play_safely(deal(20_000, 12, 1));
    assert_eq!((capped.status(), capped.win(), capped.opened().len()), (Status::Won, Money(2_000_000), 7));
    assert_eq!(capped.multiplier().hundredths, hundredths(12)[6]);

    let huge = play_safely(Deal { max_win: Money(i64::MAX), ..deal(Money::MAX_LIMIT.0, 12, 1) });
    assert_eq!(huge.win(), Money(i64::MAX));
}

#[test]
fn an_abandoned_round_is_cashed_out_or_refunded() {
    let untouched = Round::new(deal(100, 3, 1));
    assert_eq!(untouched.abandoned().status(), Status::Refunded);
    let begun = untouched.step(Cell::new(1).unwrap()).unwrap().abandoned();
    assert_eq!((begun.status(), begun.win()), (Status::Won, Money(107)));
}

proptest! {
    #![proptest_config(crate::seeded(512))]

    #[test]
    fn any_moves_keep_the_rules(
        stake in 1..=20_000_i64,
        mines in 1..=24_i64,
        nonce in 1..1000_u64,
        moves in prop::collection::vec(0..=25_i64, 0..30),
    ) {
        let mut round = Round::new(deal(stake, mines, nonce));
        // 0 stands for cashing out.
        for position in moves {
            let before = round.clone();
            match Cell::new(position).map_or_else(|_| round.cash_out(), |cell| round.step(cell)) {
                Ok(next) => {
                    prop_assert_eq!(before.status(), Status::InGame);
                    round = next;
                }
                Err(_) => prop_assert!(
                    before.status() != Status::InGame
                        || (position == 0 && before.opened().is_empty())
                        || before.opened().contains(&Cell::new(position).unwrap())
                ),
            }
            prop_assert!(round.win() <= round.deal().max_win);
            prop_assert_eq!(round.revealed_mines().is_some(), round.status() != Status::InGame);
            let hit = round.revealed_mines().is_some_and(|mines| round.opened().iter().any(|cell| mines.contains(cell)));
            prop_assert_eq!(hit, round.status() == Status::Lost);
            prop_assert!(Round::replay(round.deal().clone(), round.opened(), round.status()) == Some(round.clone()));
        }
        let other_ending = if round.status() == Status::Lost { Status::Won } else { Status::Lost };
        prop_assert!(Round::replay(round.deal().clone(), round.opened(), other_ending).is_none());
    }
}

/// Goes through every way in which a player who stops after `target` cells can fare.
#[test]
fn expectations_add_up_to_the_true_return_with_rounding_and_the_cap() {
    for (stake, max_win, count, target) in [(1, 10_000, 3, 6), (100, 10_000, 3, 4), (20_000, 50_000, 10, 3)] {
        let deal = Deal {
            stake: Money(stake),
            max_win: Money(max_win),
            mines: MinesCount::new(count).unwrap(),
            server_seed: ServerSeed::from_text("any"),
            client_seed: "any".parse().unwrap(),
            nonce: 1,
        };
        let mines = draw_mines(&deal.server_seed, "any", 1, deal.mines);
        let mut safe =
            (1..=25).map(|position| Cell::new(position).unwrap()).filter(|cell| !mines.contains(cell));
        let (mut round, mut chance, mut expected) = (Round::new(deal), 1.0, 0.0);
        while round.status() == Status::InGame && round.opened().len() < target {
            let losing = count as f64 / (25 - round.opened().len()) as f64;
            expected += chance * losing * round.step(mines[0]).unwrap().expectation().0 as f64;
            (round, chance) = (round.step(safe.next().unwrap()).unwrap(), chance * (1.0 - losing));
        }
        expected += chance * round.expectation().0 as f64;
        let truth = chance * round.win().0 as f64 * 10_000.0;
        assert!((expected - truth).abs() < target as f64, "{expected} for {truth} at a stake of {stake}");
    }
}
