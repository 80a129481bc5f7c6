//! Once mended, no packet makes socketioxide hang up or loses its ack, and a call means what its JSON says.
#![no_main]

use croupier::games::mines::incoming::{Command as MinesCommand, read as read_mines_event};
use croupier::transport::socket_io::packets::mend;
use croupier_actors::games::mines::Request;
use croupier_rules::money::{Currency, Denomination};
use engineioxide_core::{Packet, ProtocolVersion};
use serde_json::Value;
use socketioxide_core::packet::PacketData;
use socketioxide_core::parser::{Parse, ParseConfig, ParserState};
use socketioxide_parser_common::CommonParser;

const CENTS: Denomination = Denomination { currency: Currency::DEMO, decimals: 2 };

struct Event {
    json: String,
    ack_id: Option<i64>,
}

/// What socketioxide makes of a packet. It hangs up on an `Err`, at once or with the next packet.
fn decode(packet: &str) -> Result<Option<Event>, String> {
    let message = match Packet::parse(ProtocolVersion::V4, packet.to_owned()) {
        Ok(Packet::Message(message)) => message,
        Ok(Packet::Binary(_)) => return Err("an attachment to nothing".into()),
        other => return other.map(|_| None).map_err(|cause| cause.to_string()),
    };
    let decoded = CommonParser.decode_str(&ParseConfig::default(), &ParserState::default(), message);
    let decoded = decoded.map_err(|cause| cause.to_string())?;
    match decoded.inner {
        // An event for another namespace reaches no socket of ours.
        PacketData::Event(data, ack_id) | PacketData::BinaryEvent(data, ack_id) if decoded.ns == "/" => {
            CommonParser.read_event(&data).map_err(|cause| cause.to_string())?;
            Ok(data.as_str().map(|json| Event { json: json.to_string(), ack_id }))
        }
        _ => Ok(None),
    }
}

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
    let packet = mend(sent).unwrap_or_else(|| sent.to_owned());
    assert_eq!(mend(&packet), None, "a stand-in needs no mending");
    let Some(event) = decode(&packet).expect("the socket stays open") else { return };
    if let Ok(Some(original)) = decode(sent) {
        assert_eq!(event.ack_id, original.ack_id);
    }
    match read_mines_event(&event.json, CENTS) {
        Ok(MinesCommand::ForActor(request)) => {
            if let Ok(event) = serde_json::from_str(&event.json) {
                check_meaning(&request, &event);
            }
        }
        Ok(_) => {}
        Err(refusal) => assert!(!refusal.message.is_empty()),
    }
});
