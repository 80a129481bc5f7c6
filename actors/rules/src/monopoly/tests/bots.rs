//! Computer players, and tables that start by themselves.

use proptest::prelude::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

const QUICK: Terms = Terms { listing: Listing::Quick, lobby_grace: None, ..FREE };

fn with_bots(seats: &str, bots: usize) -> Game {
    let mut game = Game::lobby(FREE, seats);
    (0..bots).for_each(|_| _ = game.play(add_bot(&seats[..1])));
    game
}

#[test]
fn only_the_creator_of_a_free_lobby_with_room_adds_a_bot() {
    for (game, asker, refusal) in [
        (Game::lobby(staked(100), "a"), "a", Refusal::BotAtStakedTable),
        (Game::lobby(FREE, "ab"), "b", Refusal::BotNotFromCreator),
        (Game::started(FREE, "ab"), "a", Refusal::AlreadyStarted),
        (with_bots("a", 3), "a", Refusal::GameFull),
    ] {
        assert_eq!(game.refusal(add_bot(asker)), refusal);
    }
    let mut game = Game::lobby(FREE, "a");
    game.play(join("bot-1", true));
    assert_eq!(game.play(add_bot("a")), ["joined bot-2"]);
}

#[test]
fn a_bot_is_never_the_creator_nor_left_alone() {
    let mut game = with_bots("a", 2);
    game.play(join("b", true));
    game.play(leave("a"));
    assert_eq!(game.table.creator(), Some(&id("b")));
    assert_eq!(game.play(leave("b")), ["gone b", "LobbyEmpty"]);

    for (bots, reason) in [(1, EndReason::PlayerWon), (2, EndReason::Abandoned)] {
        let mut game = with_bots("a", bots);
        game.play(start("a"));
        game.play(leave("a"));
        assert_eq!(game.table.ending().unwrap().reason, reason);
    }
}

#[test]
fn a_bot_keeps_a_reserve_and_sells_its_cheapest() {
    let turn_of_bot = |cents, owned: &[u8], position| {
        let mut game = with_bots("a", 1);
        game.play(start("a"));
        game.land("a", 7);
        game.give("a", 50_000, &[13]);
        game.give("bot-1", cents, owned);
        game.aim("bot-1", position);
        game.run_timer();
        game.run_timer().remove(0)
    };
    assert_eq!(turn_of_bot(26_200, &[], 10), "bought 10");
    assert_eq!(turn_of_bot(26_199, &[], 10), "passed 10");
    assert_eq!(turn_of_bot(0, &[12, 3], 13), "sold 3");
}

#[test]
fn a_quick_match_counts_down_while_two_are_seated_and_waits_for_the_absent() {
    let mut game = Game::lobby(QUICK, "ab");
    game.now = Timestamp(5_000);
    game.play(join("c", true));
    assert_eq!(game.table.deadline(), Some((Timestamp(15_000), Command::AutoStart)));
    assert_eq!(game.refusal(Command::AutoStart), Refusal::NotDue);
    game.play(leave("b"));
    game.play(leave("c"));
    assert_eq!(game.table.deadline().unwrap().1, Command::CloseIdleLobby);
    game.play(join("d", true));
    game.play(join("e", true));
    game.play(drop_out("a"));
    assert_eq!(game.run_timer(), ["gone a"]);
    assert_eq!(game.play(Command::AutoStart), ["started d"]);
    assert_eq!(Game::lobby(QUICK, "abcd").play(Command::AutoStart), ["started a"]);
}

#[test]
fn a_stranger_waits_one_ordinary_grace_for_the_host_of_a_public_table() {
    let mut game = Game::lobby(Terms { listing: Listing::Public, ..FREE }, "a");
    game.play(drop_out("a"));
    assert_eq!(game.table.deadline(), Some((Timestamp(600_000), Command::EndGrace)));
    game.play(join("b", true));
    assert_eq!(game.table.deadline(), Some((Timestamp(45_000), Command::EndGrace)));
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn bots_move_legally_and_in_time_and_never_play_alone(seed: u64, bots in 1..=3_usize, people in 1..=3_usize) {
        let mut random = StdRng::seed_from_u64(seed);
        let mut game = with_bots(&"abc"[..people.min(MAX_SEATS - bots)], bots);
        game.table.server_seed = ServerSeed::from_bytes(random.random());
        game.play(start("a"));
        while let Some((current, ends_at)) = game.table.current_turn() {
            prop_assert!(game.table.people().next().is_some());
            let (current, began) = (current.clone(), ends_at - FREE.turn_time);
            let name = current.id.as_str();
            if random.random_ratio(1, 300) {
                game.play(Command::Restart);
                for player in game.table.players().iter().filter(|player| player.away_until.is_some()) {
                    prop_assert!(!player.is_bot);
                    game.play(come_back(player.id.as_str()));
                }
            } else if current.is_bot {
                let events = game.run_timer();
                prop_assert!(game.now <= began + Duration::from_secs(2));
                prop_assert!(!events[0].starts_with("timed out"));
            } else {
                game.play(match game.table.choice() {
                    _ if random.random_ratio(1, 200) => leave(name),
                    None => roll(name),
                    Some(Choice::BuyOrPass { .. }) if current.cash > Cash::dollars(300) => buy(name),
                    Some(Choice::BuyOrPass { .. }) => pass(name),
                    Some(Choice::RaiseRent { .. }) => sell(name, current.properties[0].position()),
                });
            }
        }
        prop_assert_eq!(game.table.ending().unwrap().standings.len(), game.table.seat_count());
    }
}
