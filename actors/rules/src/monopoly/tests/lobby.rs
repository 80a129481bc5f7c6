use super::*;
use crate::monopoly::lobby::{MAX_CHAT_LINES, MAX_CHAT_LINES_IN_LOBBY, MAX_JOINS};

#[test]
fn joining_and_starting_have_their_conditions() {
    let mut game = Game::lobby(FREE, "");
    assert_eq!(game.play(join("a", true)), ["created a"]);
    assert_eq!(game.refusal(start("a")), Refusal::TooFewPlayers);
    assert_eq!(game.refusal(join("a", true)), Refusal::DuplicatePlayer);
    assert_eq!(game.play(join("b", true)), ["joined b"]);
    assert_eq!(game.refusal(start("b")), Refusal::NotCreator);
    game.play(drop_out("b"));
    assert_eq!(game.refusal(start("a")), Refusal::PlayerAway);
    assert!(!game.table.lobby().unwrap().can_start);
    game.play(come_back("b"));
    assert_eq!(game.play(start("a")), ["started a"]);
    assert_eq!(game.refusal(start("a")), Refusal::AlreadyStarted);
    assert_eq!(game.refusal(join("c", true)), Refusal::AlreadyStarted);
    assert_eq!(Game::lobby(FREE, "abcd").refusal(join("e", true)), Refusal::GameFull);
}

#[test]
fn held_seats_count_as_taken() {
    let table = Game::lobby(FREE, "ab").table;
    assert_eq!(table.admits(&id("e"), &[&id("c")]), Ok(()));
    assert_eq!(table.admits(&id("c"), &[&id("c")]), Err(Refusal::DuplicatePlayer));
    assert_eq!(table.admits(&id("e"), &[&id("c"), &id("d")]), Err(Refusal::GameFull));
}

#[test]
fn default_names_and_colors_differ() {
    let mut game = Game::lobby(FREE, "abc");
    game.play(leave("a"));
    game.play(join("d", true));
    let looks: Vec<String> = game.table.players().iter().map(|p| format!("{} {}", p.name, p.color)).collect();
    assert_eq!(looks, ["Player 2 #3E8BFF", "Player 3 #30A46C", "Player 4 #E5484D"]);
}

#[test]
fn the_dice_match_an_independent_implementation() {
    let dice = Dice { server_seed: &ServerSeed::from_text("server seed"), client_seed: "a|b" };
    assert_eq!(dice.rolls(10), [4, 6, 6, 1, 4, 6, 1, 3, 2, 6]);
    assert_eq!([2, 3, 4].map(|seats| dice.first_seat(seats)), [1, 2, 3]);
}

#[test]
fn the_client_seed_joins_the_seats_in_order() {
    let mut game = Game::lobby(FREE, "ab");
    let client_seed = "from c".parse().ok();
    game.play(Command::Join(Entrant {
        player: id("c"),
        name: None,
        color: None,
        client_seed,
        resumable: false,
    }));
    game.play(Command::Start { player: id("a"), client_seed: "from a".parse().ok() });
    assert!(game.table.revealed_dice().is_none());
    game.play(Command::Void);
    assert_eq!(game.table.revealed_dice().unwrap().client_seed, "from a|b|from c");
}

#[test]
fn the_first_seat_is_drawn_only_at_a_staked_table() {
    assert_eq!(Game::lobby(FREE, "ab").play(start("a")), ["started a"]);
    assert_eq!(Game::lobby(staked(100), "ab").play(start("a")), ["started b"]);
}

#[test]
fn leaving_a_lobby_refunds_and_hands_it_on() {
    let mut game = Game::lobby(staked(100), "ab");
    assert_eq!(game.play(leave("a")), ["gone a"]);
    assert_eq!(game.table.lobby(), Some(Lobby { creator: id("b"), can_start: false, starts_at: None }));
    game.play(drop_out("b"));
    assert_eq!(game.run_timer(), ["gone b", "LobbyEmpty"]);
    assert_eq!(game.payments, ["a", "b"].map(|name| Payment::Refund { player: id(name) }));
    assert_eq!(game.refusal(join("c", true)), Refusal::GameNotFound);
}

#[test]
fn a_lobby_closes_half_an_hour_after_its_last_activity() {
    let mut game = Game::lobby(staked(100), "ab");
    game.now = Timestamp(60_000);
    game.play(chat("b"));
    assert_eq!(game.run_timer(), ["LobbyIdle"]);
    assert_eq!(game.now, Timestamp(31 * 60_000));
    assert_eq!(game.payments, ["a", "b"].map(|name| Payment::Refund { player: id(name) }));
}

#[test]
fn joins_and_chat_are_bounded() {
    let mut game = Game::lobby(FREE, "ab");
    for _ in 2..MAX_JOINS {
        game.play(join("c", true));
        game.play(leave("c"));
    }
    assert_eq!(game.refusal(join("c", true)), Refusal::JoinLimit);
    for line in 0..MAX_CHAT_LINES {
        if line == MAX_CHAT_LINES_IN_LOBBY {
            assert_eq!(game.refusal(chat("a")), Refusal::ChatLimit);
            game.play(start("a"));
        }
        game.play(chat("a"));
    }
    assert_eq!(game.refusal(chat("a")), Refusal::ChatLimit);
    assert_eq!(game.play(chat("b")), ["chat b"]);
    assert_eq!(game.table.recent_chat().count(), 50);
}

#[test]
fn text_is_bounded_in_characters() {
    assert!(PlayerName::try_from("é".repeat(64)).is_ok());
    let error = PlayerName::try_from("é".repeat(65)).unwrap_err();
    assert_eq!(error.to_string(), "Invalid request: playerName must be 1 to 64 printable characters");
    assert!(PlayerId::try_from("a\0".to_owned()).is_err());
    assert!(ColorCode::try_from("url(x)".to_owned()).is_err());
    assert!(ChatText::try_from(String::new()).is_err());
}
