//! Slows the guessing of staff passwords and codes.

use std::collections::HashMap;
use std::time::Duration;

use actix_web::HttpRequest;
use actix_web::http::StatusCode;
use croupier_ledger::ChangeFilter;
use croupier_rules::time::Timestamp;
use parking_lot::Mutex;

use super::Logins;
use super::browsers::Browsers;
use crate::transport::limits::ClientAddress;
use crate::transport::{ApiError, client_address};

const WINDOW: Duration = Duration::from_secs(15 * 60);
const REMEMBERED_LOGINS: u32 = 200;
const MAX_COUNTS: usize = 30_000;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    NameAtAddress(String, ClientAddress),
    Address(ClientAddress),
    Name(String),
    Browser(String),
    /// All the browsers of one member, who can make as many as they like while they know the password.
    BrowsersOf(String),
}

impl Key {
    /// A name's own limit is out of one address's reach, so that one stranger cannot lock an admin out.
    fn limit(&self) -> u32 {
        match self {
            Key::NameAtAddress(..) | Key::Browser(_) => 5,
            Key::Address(_) => 25,
            Key::Name(_) | Key::BrowsersOf(_) => 50,
        }
    }
}

struct Count {
    attempts: u32,
    ends_at: Timestamp,
}

pub struct LoginThrottle {
    counts: Mutex<HashMap<Key, Count>>,
    pub(super) browsers: Browsers,
}

/// Counts as a failure from its start, so that guesses sent together do not slip past the limit.
pub struct Attempt(Vec<Key>);

/// Lets a member try their password. A browser in which they have logged in before shares no count with strangers.
/// Elsewhere strangers can use up a name's limit, or fill the table, but neither counts at an address from which
/// that member has logged in before.
pub async fn begin_attempt(logins: &Logins, name: &str, request: &HttpRequest) -> Result<Attempt, ApiError> {
    let (now, address) = (logins.services.clock.now(), client_address(request));
    let short = name.trim().chars().take(64).collect::<String>().to_ascii_lowercase();
    if let Some(browser) = logins.throttle.browsers.recognize(request, name) {
        return logins.throttle.begin(vec![Key::Browser(browser), Key::BrowsersOf(short)], true, now);
    }
    let keys = vec![Key::NameAtAddress(short.clone(), address), Key::Address(address), Key::Name(short)];
    match logins.throttle.begin(keys.clone(), false, now) {
        Ok(attempt) => Ok(attempt),
        Err(_) => logins.throttle.begin(keys, has_logged_in_from(logins, name, address).await?, now),
    }
}

async fn has_logged_in_from(logins: &Logins, name: &str, address: ClientAddress) -> Result<bool, ApiError> {
    let Some(member) = logins.services.staff_member(name.to_owned()).await? else { return Ok(false) };
    // A failed login has no member as its author.
    let own_logins = ChangeFilter {
        subject: Some(member.subject()),
        action: Some("login".into()),
        who: Some(member.name),
        ..ChangeFilter::default()
    };
    let (logins, address) =
        (logins.services.readers.changes(own_logins, REMEMBERED_LOGINS).await?, Some(address.to_string()));
    Ok(logins.iter().any(|login| login.address == address))
}

impl LoginThrottle {
    pub fn new(secret: &str) -> Self {
        LoginThrottle { counts: Mutex::default(), browsers: Browsers::new(secret) }
    }

    fn begin(&self, keys: Vec<Key>, is_familiar: bool, now: Timestamp) -> Result<Attempt, ApiError> {
        let mut counts = self.counts.lock();
        counts.retain(|_, count| count.ends_at > now);
        let applies = |key: &&Key| !(is_familiar && matches!(key, Key::Name(_)));
        let used_up = keys
            .iter()
            .filter(applies)
            .filter_map(|key| counts.get(key).filter(|count| count.attempts >= key.limit()));
        let wait = used_up.map(|count| now.until(count.ends_at)).max();
        if let Some(wait) = wait.or((counts.len() >= MAX_COUNTS && !is_familiar).then_some(WINDOW)) {
            let message =
                format!("Too many failed attempts; try again in {} min", wait.as_millis().div_ceil(60_000));
            return Err(
                ApiError::new(StatusCode::TOO_MANY_REQUESTS, message).retry_after(wait.as_secs().max(1))
            );
        }
        for key in keys.clone() {
            counts.entry(key).or_insert(Count { attempts: 0, ends_at: now + WINDOW }).attempts += 1;
        }
        Ok(Attempt(keys))
    }

    /// Takes back an attempt that was no wrong guess.
    pub fn forgive(&self, attempt: Attempt) {
        let mut counts = self.counts.lock();
        for key in attempt.0 {
            if let Some(count) = counts.get_mut(&key) {
                count.attempts = count.attempts.saturating_sub(1);
            }
        }
    }
}
