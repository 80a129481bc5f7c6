//! A Monopoly message means what its JSON says, keeps its texts in bounds, and spends from no account unsigned.
#![no_main]

use std::sync::LazyLock;

use croupier::access::Tokens;
use croupier::games::monopoly::incoming::{Request as MonopolyRequest, read as read_monopoly_message};
use croupier_actors::games::monopoly::{Action, GameCode, Offer, Payer};
use croupier_ledger::runtime::Sources;
use croupier_rules::monopoly::{Entrant, Listing};
use serde_json::Value;

static TOKENS: LazyLock<Tokens> = LazyLock::new(|| {
    Tokens::new(&"secret".repeat(8), "epoch", Default::default(), Sources::system().clock).unwrap()
});

fn check_text(read: &str, sent: &Value, most_chars: usize) {
    assert_eq!(sent, read);
    assert!((1..=most_chars).contains(&read.chars().count()));
}

fn check_code(code: GameCode, sent: &Value) {
    assert_eq!(code.to_string(), sent["gameId"].as_str().unwrap().trim().to_uppercase());
}

fn check_entrant(Entrant { player, name, color, resumable, .. }: Entrant, offer: Offer, sent: &Value) {
    check_text(player.as_str(), &sent["playerId"], 128);
    if let Some(name) = name {
        check_text(name.as_str(), &sent["playerName"], 64);
        assert!(!name.as_str().contains(char::is_control));
    }
    if let Some(color) = color {
        check_text(color.as_str(), &sent["colorCode"], 32);
        assert!(color.as_str().chars().all(|letter| letter == '#' || letter.is_ascii_alphanumeric()));
    }
    assert_eq!(resumable, sent["resumable"] == true);
    assert!(!matches!(offer.payer, Payer::Account(..)));
    assert_eq!(offer.amount.is_none(), sent["stakeAmount"].is_null());
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = read_monopoly_message(text, &|token| TOKENS.verify(token));
    // A `Value` cannot hold every JSON text: `1e400`, for one.
    let Ok(sent) = serde_json::from_str::<Value>(text) else { return };
    let kind = match read {
        Err(error) => return assert_ne!(error.to_string(), "Invalid JSON format"),
        Ok(MonopolyRequest::Create { entrant, listing, offer }) => {
            check_entrant(entrant, offer, &sent);
            assert_eq!(listing == Listing::Public, sent["public"] == true);
            "CREATE_GAME"
        }
        Ok(MonopolyRequest::QuickMatch { entrant, offer }) => {
            check_entrant(entrant, offer, &sent);
            "QUICK_MATCH"
        }
        Ok(MonopolyRequest::RejoinOwn { .. }) => panic!("an unsigned token was taken"),
        Ok(MonopolyRequest::Join { code, entrant, offer }) => {
            check_code(code, &sent);
            check_entrant(entrant, offer, &sent);
            "JOIN_GAME"
        }
        Ok(MonopolyRequest::Rejoin { code, token, .. }) => {
            check_code(code, &sent);
            assert_eq!(sent["seatToken"], token.reveal());
            "REJOIN_GAME"
        }
        Ok(MonopolyRequest::Act { code, player, action }) => {
            code.into_iter().for_each(|code| check_code(code, &sent));
            assert_eq!(player.as_deref(), sent["playerId"].as_str());
            match action {
                Action::Start { .. } => "START_GAME",
                Action::AddBot => "ADD_BOT",
                Action::Roll => "ROLL_DICE",
                Action::Buy => "BUY_PROPERTY",
                Action::Pass => "PASS_PROPERTY",
                Action::Sell { .. } => "SELL_PROPERTY",
                Action::Leave => "LEAVE_GAME",
                Action::Chat(line) => {
                    check_text(line.as_str(), &sent["message"], 500);
                    "MESSAGE"
                }
            }
        }
    };
    assert_eq!(sent["type"], kind);
});
