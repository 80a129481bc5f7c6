//! Counts what one socket sends.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Instant;

use governor::{DefaultDirectRateLimiter as Bucket, Quota};

use super::allowance::{Allowance, Usage, per_second};

pub const TOO_MANY_MESSAGES: &str = "Too many messages; slow down";

/// A longer message counts as several.
const BYTES_PER_MESSAGE: usize = 4096;
/// A refusal costs us as much as an answer, so a socket gets only this many in a minute.
const REFUSALS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(100).expect("it is above zero");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    /// Answer with [`TOO_MANY_MESSAGES`]. A heartbeat, which takes no such answer, is let through.
    Refuse,
    /// Close the socket.
    Cut,
}

pub struct Meter(Option<Box<Counts>>);

struct Counts {
    messages: Bucket,
    refusals: Bucket,
    address: Arc<Usage>,
}

impl Meter {
    pub fn new(allowance: &Allowance) -> Self {
        Meter(allowance.0.clone().map(|address| {
            Box::new(Counts {
                messages: per_second(address.settings.socket_messages_per_second),
                refusals: Bucket::direct(Quota::per_minute(REFUSALS_PER_MINUTE)),
                address,
            })
        }))
    }

    /// Counts a frame of any kind, or a polling request.
    #[inline]
    pub fn charge(&self, bytes: usize) -> Verdict {
        self.0.as_ref().map_or(Verdict::Pass, |counts| counts.charge(bytes))
    }
}

impl Counts {
    fn charge(&self, bytes: usize) -> Verdict {
        let cost = NonZeroU32::MIN.saturating_add((bytes / BYTES_PER_MESSAGE) as u32);
        let affords = |bucket: &Bucket| matches!(bucket.check_n(cost), Ok(Ok(())));
        // The socket's own rate comes first, so that a flood takes no more than that from its neighbours.
        if affords(&self.messages) && affords(&self.address.messages) {
            Verdict::Pass
        } else if !affords(&self.refusals) {
            Verdict::Cut
        } else if affords(&self.address.refused_messages) {
            Verdict::Refuse
        } else {
            *self.address.flooded_at.lock() = Some(Instant::now());
            Verdict::Cut
        }
    }
}
