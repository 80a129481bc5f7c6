//! The calls of one rule, as they are printed. Nothing leaves here with the secret or a token in it.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::io::{self, Write};

use serde_json::{Map, Value};

use crate::callbacks::client::Response;

const WITHHELD: &str = "(withheld)";
const MAX_LINE_CHARS: usize = 1000;

#[derive(Default)]
pub struct Transcript {
    lines: RefCell<Vec<String>>,
    /// Longest first, since one may hold another.
    secrets: RefCell<Vec<String>>,
}

impl Transcript {
    pub fn keep_secret(&self, secret: &str) {
        let (mut secrets, json) = (self.secrets.borrow_mut(), Value::from(secret).to_string());
        for spelling in [secret, &json[1..json.len() - 1]] {
            if !spelling.is_empty() && !secrets.iter().any(|known| known == spelling) {
                secrets.push(spelling.to_owned());
            }
        }
        secrets.sort_by_key(|secret| Reverse(secret.len()));
    }

    pub fn note(&self, line: impl Into<String>) {
        self.lines.borrow_mut().push(line.into());
    }

    /// `None` unless it is a JSON object: an error page may quote the token in any spelling. JSON is written anew,
    /// which leaves it one.
    pub fn quote(&self, response: &Response) -> Option<String> {
        let json = response.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&response.body);
        let mut fields: Map<String, Value> = serde_json::from_slice(json).ok()?;
        if let Some(token) = fields.get_mut("token").filter(|token| !token.is_null()) {
            self.keep_secret(token.as_str().unwrap_or_default());
            *token = WITHHELD.into();
        }
        Some(format!("HTTP {} {}", response.status.as_u16(), Value::Object(fields)))
    }

    /// Also makes it safe for a terminal.
    pub fn withhold(&self, text: &str) -> String {
        let secrets = self.secrets.borrow();
        let text = secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, WITHHELD));
        text.chars().filter(|letter| !letter.is_control()).take(MAX_LINE_CHARS).collect()
    }

    /// Prints a rule's verdict with the calls since the last one.
    pub fn print(
        &self,
        out: &mut impl Write,
        name: &str,
        demand: &str,
        flaw: Option<&str>,
    ) -> io::Result<()> {
        writeln!(out, "{} {name}: {demand}", if flaw.is_some() { "FAIL" } else { "PASS" })?;
        if let Some(flaw) = flaw {
            writeln!(out, "  ! {}", self.withhold(flaw))?;
        }
        for line in self.lines.take() {
            writeln!(out, "  {}", self.withhold(&line))?;
        }
        writeln!(out)
    }
}
