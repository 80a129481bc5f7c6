//! The text that players supply. Each kind is checked once, when it is made, and is cheap to copy.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Invalid request: {field} must be 1 to {max_length} {alphabet}")]
pub struct InvalidText {
    field: &'static str,
    max_length: usize,
    alphabet: &'static str,
}

macro_rules! bounded_text {
    ($(#[$doc:meta])* $name:ident, $field:literal, $max_length:literal, $alphabet:literal, $allowed:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(pub(super) Arc<str>);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = InvalidText;

            fn try_from(text: String) -> Result<Self, InvalidText> {
                if (1..=$max_length).contains(&text.chars().count()) && text.chars().all($allowed) {
                    Ok($name(text.into()))
                } else {
                    Err(InvalidText { field: $field, max_length: $max_length, alphabet: $alphabet })
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(&self.0)
            }
        }
    };
}

bounded_text!(
    /// The id that a player chose for their seat. It is unique within a table and says nothing about accounts.
    PlayerId, "playerId", 128, "printable characters", |c| !c.is_control()
);
bounded_text!(PlayerName, "playerName", 64, "printable characters", |c| !c.is_control());
bounded_text!(
    /// A hex code or a colour's name. Its alphabet makes it harmless in a style sheet.
    ColorCode, "colorCode", 32, "letters, digits or #", |c| c.is_ascii_alphanumeric() || c == '#'
);
bounded_text!(ChatText, "message", 500, "characters", |_| true);
