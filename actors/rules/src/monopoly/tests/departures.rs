use super::*;
use crate::monopoly::departure::MAX_RECONNECTIONS;

#[test]
fn dropping_during_a_choice_moves_the_turn_on() {
    for (position, asked) in [(6, "offer"), (13, "owes 5500")] {
        let mut game = Game::started(FREE, "ABC");
        game.give("A", 0, &[1]);
        game.give("C", 0, &[13]);
        assert_eq!(game.land("A", position)[1], asked);
        assert_eq!(game.play(drop_out("A")), ["gone A", "next B"]);
        assert_eq!(game.table.choice(), None);
        assert_eq!(game.table.board()[1].owner, None);
    }
}

#[test]
fn a_debt_to_someone_who_leaves_lapses() {
    let mut game = Game::started(FREE, "abc");
    game.give("a", 0, &[1]);
    game.give("b", 0, &[13]);
    game.land("a", 13);
    assert_eq!(game.play(leave("b")), ["gone b", "next c"]);
    assert_eq!(game.player("a").properties, [square(1)]);
}

#[test]
fn the_turn_goes_to_the_next_seat_still_playing() {
    let seated = || {
        let mut game = Game::started(FREE, "abcd");
        game.give("a", 50_000, &[12]);
        game.give("b", 0, &[]);
        game.give("c", 50_000, &[13]);
        game.give("d", 0, &[]);
        game.land("a", 0);
        assert_eq!(game.land("b", 13), ["rolled to 13", "reward b 0", "bankrupt b", "next c"]);
        game
    };
    let mut game = seated();
    game.land("c", 0);
    assert_eq!(game.land("d", 13), ["rolled to 13", "reward d 600", "bankrupt d", "next a"]);

    let mut game = seated();
    assert_eq!(game.play(leave("a")), ["gone a"]);
    assert_eq!(game.land("c", 12), ["rolled to 12", "offer"], "c keeps the turn, and a collects no rent");
}

#[test]
fn a_resumable_seat_is_held_for_its_grace() {
    let mut game = Game::started(FREE, "abc");
    game.land("a", 6);
    assert_eq!(game.play(drop_out("a")), ["away a"]);
    assert_eq!(game.play(come_back("a")), ["back a"]);
    assert_eq!(game.table.deadline(), Some((Timestamp(60_000), Command::TimeOut)));
    game.play(drop_out("a"));
    assert_eq!(game.refusal(drop_out("a")), Refusal::PlayerNotFound, "a grace cannot be stretched");
    assert_eq!(game.run_timer(), ["gone a", "next b"]);
    assert_eq!(game.now, Timestamp(45_000));
    assert_eq!(game.refusal(come_back("a")), Refusal::PlayerNotFound);
}

#[test]
fn graces_that_run_out_together_go_by_the_ranking() {
    let mut game = Game::started(FREE, "abcd");
    game.give("b", 100, &[]);
    game.play(drop_out("a"));
    game.play(drop_out("b"));
    game.now = Timestamp(1);
    game.play(drop_out("d"));
    assert_eq!(game.run_timer(), ["gone b", "gone a", "next c"]);
    assert_eq!(game.run_timer(), ["gone d", "PlayerWon c d a b"]);
}

#[test]
fn a_game_that_everyone_left_is_ranked() {
    let mut game = Game::started(FREE, "abc");
    game.give("a", 45_000, &[13]);
    for name in ["a", "b", "c"] {
        game.play(drop_out(name));
        game.now.0 += 1;
    }
    assert_eq!(game.run_timer(), ["reward b 0", "reward c 900", "Abandoned a c b"]);
}

#[test]
fn a_restart_holds_resumable_seats_and_restarts_the_timers() {
    let mut game = Game::started(FREE, "aBc");
    game.land("a", 6);
    game.now = Timestamp(1_000_000);
    assert_eq!(game.play(Command::Restart), ["gone B"]);
    assert_eq!(game.table.deadline(), Some((Timestamp(1_045_000), Command::EndGrace)));
    game.play(come_back("a"));
    game.play(come_back("c"));
    assert_eq!(game.table.deadline(), Some((Timestamp(1_060_000), Command::TimeOut)));
    assert_eq!(game.play(buy("a")), ["bought 6", "next c"]);
    assert_eq!(Game::started(FREE, "AB").play(Command::Restart), ["Interrupted"]);
    assert_eq!(Game::lobby(FREE, "AbC").play(Command::Restart), ["gone A", "gone C"]);
}

#[test]
fn staked_seats_are_always_resumable() {
    assert_eq!(Game::started(staked(100), "AB").play(drop_out("A")), ["away A"]);
    assert_eq!(Game::started(FREE, "AB").refusal(come_back("A")), Refusal::PlayerNotFound);
}

#[test]
fn reconnections_are_bounded() {
    let mut game = Game::started(FREE, "ab");
    for _ in 0..MAX_RECONNECTIONS {
        game.play(come_back("a"));
    }
    assert_eq!(game.refusal(come_back("a")), Refusal::ReconnectLimit);
}

#[test]
fn a_lobby_waits_longer_but_not_for_a_guest_who_holds_up_the_start() {
    let grace_end = |terms, seats, commands: &[Command]| {
        let mut game = Game::lobby(terms, seats);
        commands.iter().for_each(|command| _ = game.play(command.clone()));
        game.table.deadline().map(|(at, _)| at.0)
    };
    let (short, long) = (Some(45_000), Some(600_000));
    assert_eq!(grace_end(FREE, "a", &[drop_out("a")]), long);
    assert_eq!(grace_end(FREE, "abc", &[drop_out("a"), join("d", true)]), long);
    assert_eq!(grace_end(FREE, "ab", &[drop_out("b")]), long);
    assert_eq!(grace_end(FREE, "abc", &[drop_out("b")]), short);
    assert_eq!(grace_end(FREE, "ab", &[drop_out("b"), join("c", true)]), short);
    assert_eq!(grace_end(FREE, "abc", &[Command::Restart, come_back("a")]), long);
    assert_eq!(grace_end(FREE, "abc", &[Command::Restart, come_back("a"), come_back("c")]), short);
    assert_eq!(grace_end(Terms { lobby_grace: None, ..FREE }, "a", &[drop_out("a")]), short);
}
