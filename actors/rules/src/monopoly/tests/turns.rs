use super::*;

#[test]
fn the_board_has_the_published_prices_and_rents() {
    let deeds: Vec<(u8, i64, i64)> = Square::all()
        .filter_map(|square| {
            square.deed().map(|deed| (square.position(), deed.price.0 / 100, deed.rent.0 / 100))
        })
        .collect();
    #[rustfmt::skip]
    assert_eq!(deeds, [
        (1, 60, 10), (2, 60, 10), (3, 100, 15), (5, 100, 15), (6, 160, 25),
        (8, 180, 30), (9, 180, 30), (10, 200, 35), (12, 220, 40), (13, 280, 55),
    ]);
}

#[test]
fn corners_pay_and_fine() {
    for (position, events, cash) in [
        (0, &["go 7000", "rolled to 0", "corner 10000 at 0", "next b"][..], 17_000),
        (7, &["rolled to 7", "corner -10000 at 7", "next b"], -10_000),
        (11, &["rolled to 11", "corner -10000 at 4", "next b"], -10_000),
    ] {
        let mut game = Game::started(FREE, "ab");
        game.give("a", 0, &[]);
        assert_eq!(game.land("a", position), events);
        assert_eq!(game.player("a").cash, Cash(cash));
    }
    let mut game = Game::started(FREE, "ab");
    assert!(game.land("a", 4).ends_with(&["corner -10000 at 4".to_owned(), "next b".to_owned()]));
}

#[test]
fn buying_rent_and_selling_each_cost_one_percent() {
    let mut game = Game::started(FREE, "ab");
    assert_eq!(game.land("a", 6), ["rolled to 6", "offer"]);
    assert_eq!(game.play(buy("a")), ["bought 6", "next b"]);
    assert_eq!(game.player("a").cash, Cash(33_840));
    assert_eq!(game.land("b", 6), ["rolled to 6", "rent 2500 to a", "next a"]);
    assert_eq!((game.player("a").cash, game.player("b").cash), (Cash(36_340), Cash(47_475)));
    assert_eq!(game.land("a", 6), ["rolled to 6", "next b"]);
    assert_eq!(game.play(sell("a", 6)), ["sold 6"]);
    assert_eq!(game.player("a").cash, Cash(44_260));
    assert_eq!(game.land("b", 6), ["rolled to 6", "offer"]);
}

#[test]
fn a_failed_buy_leaves_the_choice_open() {
    let mut game = Game::started(FREE, "ab");
    game.give("a", 16_159, &[1]);
    game.land("a", 6);
    assert_eq!(game.refusal(buy("a")), Refusal::CannotBuy);
    assert_eq!(game.play(sell("a", 1)), ["sold 1"]);
    assert_eq!(game.play(buy("a")), ["bought 6", "next b"]);
}

#[test]
fn moves_out_of_turn_are_refused() {
    assert_eq!(Game::lobby(FREE, "ab").refusal(roll("a")), Refusal::NotYourTurn);
    let mut game = Game::started(FREE, "ab");
    assert_eq!(game.refusal(buy("a")), Refusal::NoPendingAction);
    game.give("b", 0, &[1]);
    game.land("a", 6);
    for (command, refusal) in [
        (roll("a"), Refusal::NotYourTurn),
        (roll("b"), Refusal::NotYourTurn),
        (roll("z"), Refusal::PlayerNotFound),
        (buy("b"), Refusal::NoPendingAction),
        (pass("b"), Refusal::NoPendingAction),
        (sell("a", 1), Refusal::CannotSell),
        (sell("a", 0), Refusal::CannotSell),
        (Command::TimeOut, Refusal::NotDue),
        (Command::EndGrace, Refusal::NotDue),
        (Command::CloseIdleLobby, Refusal::NotDue),
    ] {
        assert_eq!(game.refusal(command), refusal);
    }
}

#[test]
fn only_the_debtors_sale_settles_the_rent() {
    let mut game = Game::started(FREE, "abc");
    game.give("b", 0, &[1]);
    game.give("c", 0, &[3]);
    game.give("a", 1_005, &[2]);
    // The walk to square 1 may pass GO, so the cash is set to be 10.05 on arrival.
    game.aim("a", 1);
    if game.player("a").position != Square::GO {
        game.player("a").cash -= Cash::PASSING_GO;
    }
    assert_eq!(game.play(roll("a")).last().unwrap(), "owes 1000");
    assert_eq!(game.player("a").cash, Cash(1_005));
    assert_eq!(game.play(sell("c", 3)), ["sold 3"]);
    assert_eq!(game.play(sell("a", 2)), ["sold 2", "rent 1000 to b", "next b"]);
    assert_eq!(game.player("a").cash, Cash(2_965));
}

#[test]
fn a_debt_is_asked_for_again_until_nothing_is_left_to_sell() {
    let mut game = Game::started(FREE, "abc");
    game.give("a", -1_000, &[1, 2]);
    game.give("b", 0, &[13]);
    assert_eq!(game.land("a", 13), ["rolled to 13", "owes 5500"]);
    assert_eq!(game.play(sell("a", 1)), ["sold 1", "owes 5500"]);
    assert_eq!(game.play(sell("a", 2)), ["sold 2", "reward a 0", "bankrupt a", "next b"]);
    assert_eq!(game.player("b").cash, Cash(0));
    assert_eq!(game.refusal(roll("a")), Refusal::PlayerNotFound);
    assert_eq!(game.play(chat("a")), ["chat a"]);
}

#[test]
fn a_debt_outlives_the_sale_of_its_square() {
    let mut game = Game::started(FREE, "ab");
    game.give("a", 0, &[12]);
    game.give("b", 0, &[13]);
    game.land("a", 13);
    game.play(sell("b", 13));
    assert_eq!(game.play(sell("a", 12)), ["sold 12", "rent 5500 to b", "next b"]);
}

#[test]
fn a_time_out_plays_the_whole_turn() {
    let mut game = Game::started(FREE, "ab");
    game.aim("a", 6);
    assert_eq!(game.run_timer(), ["timed out a", "rolled to 6", "passed 6", "next b"]);
    game.give("a", 0, &[13]);
    game.give("b", 0, &[12, 2, 1]);
    game.aim("b", 13);
    assert_eq!(
        game.run_timer(),
        ["timed out b", "rolled to 13", "sold 1", "sold 2", "rent 5500 to a", "next a"]
    );
    assert_eq!(game.table.deadline(), Some((Timestamp(180_000), Command::TimeOut)));
}

#[test]
fn three_missed_turns_in_a_row_lose_the_seat() {
    let mut game = Game::started(FREE, "ab");
    for misses in [true, true, false, true, true] {
        if misses {
            game.run_timer();
        } else {
            game.land("a", 0);
        }
        game.land("b", 0);
    }
    assert_eq!(game.run_timer(), ["timed out a", "gone a", "PlayerWon b a"]);
}
