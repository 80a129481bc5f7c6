//! Raw Engine.IO packets. socketioxide hangs up on one that it cannot read, whereas we promise an error and a
//! socket that stays open. So such a packet is swapped for an event that we know, with the same ack id.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::transport::limits::{Meter, Verdict};

/// The event that stands in for an unreadable packet.
pub const UNREADABLE: &str = "croupier:unreadable";
/// The event that stands in for one past the socket's rate, so that its refusal keeps its place among the acks.
pub const TOO_FAST: &str = "croupier:too-fast";
/// Close, ping, pong and the two steps of an upgrade.
const CONTROL: [&str; 5] = ["1", "2", "3", "2probe", "5"];
/// Between the packets of one polling request.
const SEPARATOR: &str = "\u{1e}";

/// An event's name and its first argument.
pub fn split_event(json: &str) -> Option<(&str, Option<&str>)> {
    let elements: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    let name = serde_json::from_str(elements.first()?.get()).ok()?;
    Some((name, elements.get(1).map(|argument| argument.get())))
}

/// What becomes of a client's packet.
pub enum Screened {
    Passed,
    Swapped(String),
    /// The connection is closed.
    Fatal,
}

/// Counts a packet against the socket's rate, and mends it if need be.
pub fn screen(packet: &str, meter: &Meter) -> Screened {
    match (meter.charge(packet.len()), split_ack_id(packet)) {
        (Verdict::Pass, _) => mend(packet).map_or(Screened::Passed, Screened::Swapped),
        (Verdict::Refuse, Some((ack_id, _))) => Screened::Swapped(format!("42{ack_id}[\"{TOO_FAST}\"]")),
        (Verdict::Refuse, None) if CONTROL.contains(&packet) => Screened::Passed,
        _ => Screened::Fatal,
    }
}

/// [`screen`], for the body of a polling request. `None` if a packet is fatal.
pub fn screen_all(payload: &str, meter: &Meter) -> Option<String> {
    let screened = payload.split(SEPARATOR).map(|packet| match screen(packet, meter) {
        Screened::Passed => Some(packet.to_owned()),
        Screened::Swapped(stand_in) => Some(stand_in),
        Screened::Fatal => None,
    });
    Some(screened.collect::<Option<Vec<_>>>()?.join(SEPARATOR))
}

/// The stand-in for a packet, if it needs one.
pub fn mend(packet: &str) -> Option<String> {
    let Some((ack_id, json)) = split_ack_id(packet) else {
        // Connect and disconnect.
        let readable = CONTROL.contains(&packet) || packet.starts_with("40") || packet.starts_with("41");
        return (!readable).then(|| unreadable(""));
    };
    if !json.starts_with('[') || split_event(json).is_none() {
        return Some(unreadable(ack_id));
    }
    // No call takes binary data. Read as a plain event, this one leaves the socket waiting for no attachment.
    packet.starts_with("45").then(|| format!("42{ack_id}{json}"))
}

pub fn unreadable(ack_id: &str) -> String {
    format!("42{ack_id}[\"{UNREADABLE}\"]")
}

/// The ack id and the JSON of a packet that is an event.
fn split_ack_id(packet: &str) -> Option<(&str, &str)> {
    let past_attachment_count = || Some(packet.strip_prefix("45")?.split_once('-')?.1);
    let event = packet.strip_prefix("42").or_else(past_attachment_count)?;
    let event = event.strip_prefix("/,").unwrap_or(event);
    Some(event.split_at(event.bytes().take_while(u8::is_ascii_digit).count()))
}

/// The session id in the packet that opens a session.
pub fn session_id(open_packet: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Open {
        sid: String,
    }
    serde_json::from_slice::<Open>(open_packet.strip_prefix(b"0")?).ok().map(|open| open.sid)
}
