//! What a client sends: Engine.IO's packet, and Socket.IO's inside it. Any text is one of these, so none ends a session
//! by being unreadable.

pub(super) const CLOSE: &str = "1";
pub(super) const PING: &str = "2";
pub(super) const PONG: &str = "3";

#[derive(Debug, PartialEq, Eq)]
pub enum Packet<'a> {
    Close,
    /// A ping, a pong or a step of an upgrade.
    Control,
    Connect {
        namespace: &'a str,
        auth: &'a str,
    },
    Disconnect {
        namespace: &'a str,
    },
    /// `json` is not checked here. It should be an array of the event's name and arguments.
    Event {
        ack_id: Option<u64>,
        json: &'a str,
    },
    Unreadable,
}

impl Packet<'_> {
    pub fn read(text: &str) -> Packet<'_> {
        match text.strip_prefix('4') {
            Some(message) => Packet::read_message(message),
            None if text == CLOSE => Packet::Close,
            None if [PING, PONG, "2probe", "5"].contains(&text) => Packet::Control,
            None => Packet::Unreadable,
        }
    }

    /// The content of an Engine.IO message.
    fn read_message(message: &str) -> Packet<'_> {
        match message.split_at_checked(1) {
            Some(("0", rest)) => {
                let (namespace, auth) = split_namespace(rest);
                Packet::Connect { namespace, auth }
            }
            Some(("1", rest)) => Packet::Disconnect { namespace: split_namespace(rest).0 },
            Some(("2", rest)) => event(rest),
            // No call takes binary data. Read as a plain event, this one leaves the socket waiting for no attachment.
            Some(("5", rest)) => rest.split_once('-').map_or(Packet::Unreadable, |(_, rest)| event(rest)),
            _ => Packet::Unreadable,
        }
    }
}

fn split_namespace(text: &str) -> (&str, &str) {
    if text.starts_with('/') { text.split_once(',').unwrap_or((text, "")) } else { ("/", text) }
}

fn event(text: &str) -> Packet<'_> {
    let text = text.strip_prefix("/,").unwrap_or(text);
    let (digits, json) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Packet::Event { ack_id: digits.parse().ok(), json }
}
