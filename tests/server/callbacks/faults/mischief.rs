//! Answers the platform's calls, one in four of them badly.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tokio::time::sleep;

use super::TIMEOUT;
use crate::support::eventually;
use crate::support::platform::{Incoming, Platform};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    None,
    Slow,
    ErrorBeforeBooking,
    ErrorAfterBooking,
    DropBeforeBooking,
    DropAfterBooking,
    HtmlBeforeBooking,
    HtmlAfterBooking,
    TimeOutAfterBooking,
    /// A bet that meets this is overtaken by its rollback.
    TimeOutBeforeBooking,
}

const FAULTS: [Fault; 9] = [
    Fault::Slow,
    Fault::ErrorBeforeBooking,
    Fault::ErrorAfterBooking,
    Fault::DropBeforeBooking,
    Fault::DropAfterBooking,
    Fault::HtmlBeforeBooking,
    Fault::HtmlAfterBooking,
    Fault::TimeOutAfterBooking,
    Fault::TimeOutBeforeBooking,
];

#[derive(Default)]
struct State {
    counts: BTreeMap<String, u32>,
    /// The bets whose rollbacks have come.
    rolled_back: HashSet<String>,
    in_hand: usize,
    ended: bool,
    /// No bet can arrive any more, so the rollback of an unknown one may be accepted.
    settled: bool,
}

#[derive(Clone, Default)]
pub struct Mischief(Arc<Mutex<State>>);

impl Mischief {
    pub fn start(platform: Arc<Platform>, seed: u64) -> Mischief {
        let (mischief, mut random) = (Mischief::default(), StdRng::seed_from_u64(seed));
        let shared = mischief.clone();
        tokio::spawn(async move {
            loop {
                let call = platform.any_call().await;
                let mut state = shared.0.lock();
                let misbehaves = !state.ended && random.random_ratio(1, 4);
                let fault =
                    if misbehaves { FAULTS[random.random_range(0..FAULTS.len())] } else { Fault::None };
                *state.counts.entry(format!("{fault:?}")).or_default() += 1;
                state.in_hand += 1;
                tokio::spawn(shared.clone().handle(call, fault, TIMEOUT.mul_f64(random.random())));
            }
        });
        mischief
    }

    /// Makes the platform honest, and returns how many calls met each fault.
    pub async fn end(&self) -> BTreeMap<String, u32> {
        self.0.lock().ended = true;
        eventually("the slow calls are booked", async || (self.0.lock().in_hand == 0).then_some(())).await;
        let mut state = self.0.lock();
        state.settled = true;
        assert_eq!(state.counts.len(), FAULTS.len() + 2, "a fault never happened: {:?}", state.counts);
        state.counts.clone()
    }

    async fn handle(self, call: Incoming, fault: Fault, delay: Duration) {
        let page = format!("<html><h1>502 Bad Gateway</h1><pre>{}</pre></html>", call.body);
        let error = json!({"code": "TEMPORARY_ERROR", "message": call.body.to_string()});
        match fault {
            Fault::None => self.answer_honestly(call),
            Fault::Slow => {
                sleep(delay).await;
                self.answer_honestly(call);
            }
            Fault::ErrorBeforeBooking => _ = call.answer(200, error),
            Fault::DropBeforeBooking => drop(call),
            Fault::HtmlBeforeBooking => _ = call.answer(502, page),
            Fault::ErrorAfterBooking => _ = (call.book(), call.answer(500, json!({"code": "UNKNOWN_ERROR"}))),
            Fault::DropAfterBooking => _ = call.book(),
            Fault::HtmlAfterBooking => _ = (call.book(), call.answer(200, page)),
            Fault::TimeOutAfterBooking => {
                let reply = call.book();
                sleep(TIMEOUT + delay).await;
                call.answer(200, reply);
            }
            Fault::TimeOutBeforeBooking => {
                sleep(2 * TIMEOUT + delay).await;
                let id = call.body["data"]["transactionId"].as_str().unwrap_or_default().to_owned();
                call.accept();
                let mut state = self.0.lock();
                if state.rolled_back.contains(&id) {
                    *state.counts.entry("bets booked after their rollback had come".into()).or_default() += 1;
                }
            }
        }
        self.0.lock().in_hand -= 1;
    }

    fn answer_honestly(&self, call: Incoming) {
        let (mut reply, mut state) = (call.book(), self.0.lock());
        if call.body["action"] == "rollback" {
            state.rolled_back.insert(call.data("debitId").into());
            if state.settled {
                reply["code"] = json!("OK");
            }
        }
        call.answer(200, reply);
    }
}
