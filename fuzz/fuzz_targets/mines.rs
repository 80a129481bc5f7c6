//! No packet panics its reader or loses its ack id, and a call means what its JSON says.
#![no_main]

use croupier::games::mines::incoming::{Command as MinesCommand, read as read_mines_event};
use croupier::transport::socket_io::packet::Packet;
use croupier_actors::games::mines::Request;
use croupier_rules::money::{Currency, Denomination};
use serde_json::Value;

const CENTS: Denomination = Denomination { currency: Currency::DEMO, decimals: 2 };

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

fn check_meaning(request: &Request, event: &Value) {
    let (action, payload) = (&event[1]["action"], &event[1]["payload"]);
    match request {
        Request::Play(play) => {
            assert_eq!(action, "play");
            // A float is only near the amount. The `amount` target holds it to the minor unit.
            let ratio = number(&payload["amount"]).unwrap() * 100.0 / play.amount.0 as f64;
            assert!((ratio - 1.0).abs() < 1e-12);
            assert!((1..=24).contains(&play.mines.get()));
            assert_eq!(number(&payload["value"]["minesCount"]), Some(play.mines.get().into()));
        }
        Request::Step(cell) => {
            assert_eq!(action, "step");
            assert!((1..=25).contains(&cell.position()));
            assert_eq!(number(&payload["cellPosition"]), Some(cell.position().into()));
        }
        Request::Payout => assert_eq!(action, "payout"),
        Request::History { limit, .. } => assert!((1..=200).contains(limit)),
        Request::SetAvatar(avatar) => assert!(avatar.len() <= 32 && !avatar.contains(['<', '"', '/'])),
        _ => {}
    }
}

libfuzzer_sys::fuzz_target!(|sent: &str| {
    let Packet::Event { ack_id, json } = Packet::read(sent) else {
        return assert!(!sent.starts_with("42"));
    };
    let head = sent.strip_suffix(json).expect("the JSON is the packet's end");
    if let Some(id) = head.strip_prefix("42").and_then(|digits| digits.parse::<u64>().ok()) {
        assert_eq!(ack_id, Some(id));
    }
    match read_mines_event(json, CENTS) {
        Ok(MinesCommand::ForActor(request)) => {
            if let Ok(event) = serde_json::from_str(json) {
                check_meaning(&request, &event);
            }
        }
        Ok(_) => {}
        Err(refusal) => assert!(!refusal.message.is_empty()),
    }
});
