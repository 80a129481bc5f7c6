use super::*;

#[test]
fn rewards_follow_the_published_figures() {
    for (seats, expected, remaining) in
        [("ab", &[600, 0][..], 600), ("abc", &[900, 900, 0], 0), ("abcd", &[1200, 900, 600, 0], -300)]
    {
        let mut game = Game::started(FREE, seats);
        for letter in seats[1..].chars() {
            game.play(leave(&letter.to_string()));
        }
        let ending = game.table.ending().unwrap();
        assert_eq!(ending.standings.iter().map(|place| place.reward.0 / 100).collect::<Vec<_>>(), expected);
        assert_eq!(ending.remaining_pool, Cash::dollars(remaining));
        assert_eq!(game.payments, []);
    }
}

#[test]
fn the_pot_is_split_by_reward_with_odd_units_to_the_winner() {
    for (stake, seats, hundredths, prizes, rake) in [
        (1000, 2, 0, &[0, 2000][..], 0),
        (1000, 3, 0, &[0, 1500, 1500], 0),
        (675, 4, 0, &[0, 600, 900, 1200], 0),
        (1000, 4, 0, &[0, 888, 1333, 1779], 0),
        (1000, 4, 250, &[0, 866, 1300, 1734], 100),
        (1, 3, 500, &[0, 1, 2], 0),
        (333, 3, 250, &[0, 487, 488], 24),
    ] {
        let split = Split::of(Money(stake), seats, Rake::from_hundredths(hundredths).unwrap());
        assert_eq!(split, Split { prizes: prizes.iter().copied().map(Money).collect(), rake: Money(rake) });
    }
}

#[test]
fn a_rake_is_a_percentage_in_hundredths() {
    assert_eq!(
        [-1, 0, 10_000, 10_001].map(|share| Rake::from_hundredths(share).is_ok()),
        [false, true, true, false]
    );
    assert_eq!(Rake::from_hundredths(250).unwrap().percent().to_string(), "2.5");
}

#[test]
fn the_turn_limit_ranks_by_worth_and_ties_go_to_the_later_mover() {
    let mut game = Game::started(Terms { max_turns: 1, ..FREE }, "abcd");
    game.give("a", 50_000, &[6]);
    game.give("b", 58_000, &[]);
    game.give("c", 58_001, &[]);
    assert_eq!(game.land("a", 6)[1..], ["reward d 0", "reward a 600", "reward b 900", "TurnLimit c b a d"]);
}

#[test]
fn ties_count_from_the_drawn_first_seat() {
    let mut game = Game::started(staked(675), "ab");
    game.play(Command::Restart);
    assert_eq!(game.run_timer().last().unwrap(), "Abandoned a b");
    let prizes = [("a", 1350), ("b", 0)];
    let expected = prizes.map(|(name, prize)| Payment::Prize { player: id(name), amount: Money(prize) });
    assert_eq!(game.payments, expected);
}

#[test]
fn voiding_refunds_those_already_out_too() {
    let mut game = Game::started(staked(100), "abc");
    game.play(leave("b"));
    assert_eq!(game.play(Command::Void), ["Voided"]);
    assert_eq!(game.payments, ["a", "b", "c"].map(|name| Payment::Refund { player: id(name) }));
    assert_eq!(game.refusal(Command::Void), Refusal::GameNotFound);
}
