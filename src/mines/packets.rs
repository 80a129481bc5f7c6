//! Raw Engine.IO packets. socketioxide hangs up on one that it cannot read, whereas we promise an error and a
//! socket that stays open. So such a packet is swapped for an event that we know, with the same ack id.

use serde::Deserialize;
use serde_json::value::RawValue;

/// The event that stands in for an unreadable packet.
pub const UNREADABLE: &str = "croupier:unreadable";
/// Between the packets of one polling request.
const SEPARATOR: &str = "\u{1e}";

/// An event's name and its first argument.
pub fn split_event(json: &str) -> Option<(&str, Option<&str>)> {
    let elements: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    let name = serde_json::from_str(elements.first()?.get()).ok()?;
    Some((name, elements.get(1).map(|argument| argument.get())))
}

/// The stand-in for a packet, if it needs one.
pub fn mend(packet: &str) -> Option<String> {
    let Some(event) = packet.strip_prefix("42") else {
        // Close, ping, pong and upgrade; then connect, disconnect, a binary event and its attachment.
        let readable = ["1", "2", "3", "2probe", "5"].contains(&packet)
            || ["40", "41", "45", "b"].iter().any(|start| packet.starts_with(start));
        return (!readable).then(|| format!("42[\"{UNREADABLE}\"]"));
    };
    let event = event.strip_prefix("/,").unwrap_or(event);
    let (ack_id, json) = event.split_at(event.bytes().take_while(u8::is_ascii_digit).count());
    let readable = json.starts_with('[') && split_event(json).is_some();
    (!readable).then(|| format!("42{ack_id}[\"{UNREADABLE}\"]"))
}

/// [`mend`], for the body of a polling request.
pub fn mend_all(payload: &str) -> String {
    payload
        .split(SEPARATOR)
        .map(|packet| mend(packet).unwrap_or_else(|| packet.to_owned()))
        .collect::<Vec<_>>()
        .join(SEPARATOR)
}

/// The session id in the packet that opens a session.
pub fn session_id(open_packet: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Open {
        sid: String,
    }
    serde_json::from_slice::<Open>(open_packet.strip_prefix(b"0")?).ok().map(|open| open.sid)
}
