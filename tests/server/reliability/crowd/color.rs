//! A colour bettor, who follows the feed and retries a bet under its idempotency key.

use std::collections::BTreeMap;
use std::time::Duration;

use rand::RngExt;
use rand::rngs::StdRng;
use reqwest::Method;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Purse, Setback, amount, cents, link};
use crate::support::{Api, Socket};

const COLORS: [&str; 3] = ["green", "purple", "red"];
const MULTIPLIER_TENTHS: i64 = 18;
const PAUSE_WHILE_CLOSED: Duration = Duration::from_millis(25);

pub struct Bettor {
    /// Holds a win only once a check has seen it.
    purse: Purse,
    random: StdRng,
    feed: Option<Socket>,
    /// The acknowledged bets that no check has yet seen settled, by id.
    bets: BTreeMap<i64, Bet>,
    /// The newest bet that a check has seen settled.
    checked_through: i64,
    unanswered: Option<Slip>,
}

#[derive(Clone, Copy)]
struct Slip {
    key: Uuid,
    color: &'static str,
    stake: i64,
}

struct Bet {
    slip: Slip,
    period: Value,
    /// The status that the feed announced.
    announced: Option<Value>,
}

impl Bettor {
    pub(super) fn new(purse: Purse, random: StdRng) -> Bettor {
        Bettor { purse, random, feed: None, bets: BTreeMap::new(), checked_through: 0, unanswered: None }
    }

    /// Whether a bet was taken.
    pub async fn act(&mut self, api: &Api) -> Result<bool, Setback> {
        let (color, stake) = (COLORS[self.random.random_range(0..3)], self.random.random_range(1000..=5000));
        let taken = self.place(api, Slip { key: Uuid::new_v4(), color, stake }).await?;
        let pause = if taken { Duration::ZERO } else { PAUSE_WHILE_CLOSED };
        while let Ok(Ok(message)) = tokio::time::timeout(pause, link::json(self.feed.as_mut().unwrap())).await
        {
            if let Some(bet) = message["bet"]["id"].as_i64().and_then(|id| self.bets.get_mut(&id)) {
                assert_eq!(bet.announced.replace(message["bet"]["status"].clone()), None, "settled twice");
            }
        }
        Ok(taken)
    }

    pub async fn check(&mut self, api: &Api) {
        self.feed = Some(Socket::connect(api, &format!("/ws/color?token={}", self.purse.player.token)).await);
        if let Some(slip) = self.unanswered {
            self.place(api, slip).await.unwrap();
        }
        let current = api.get("/api/game/period/current", "").await.data()["id"].as_i64();
        // A period can end between two requests.
        let (balance, rows) = loop {
            let (balance, rows) = (self.purse.stored(api).await, self.history(api).await);
            if balance == self.purse.stored(api).await {
                break (balance, rows);
            }
        };
        assert!(rows.keys().eq(self.bets.keys()), "{:?} are stored, not {:?}", rows.keys(), self.bets.keys());
        for (id, row) in rows {
            let Bet { slip, period, announced } = &self.bets[&id];
            assert_eq!(
                (&row["periodId"], &row["color"], cents(&row["amount"])),
                (period, &json!(slip.color), slip.stake)
            );
            assert!(
                announced.as_ref().is_none_or(|status| *status == row["status"]),
                "{announced:?}, then {row}"
            );
            if row["status"] == "pending" {
                // A period that was paid in pieces may still be completing beside the next.
                assert!(row["gamePeriodId"].as_i64() >= current.map(|id| id - 1), "left pending: {row}");
                continue;
            }
            let winner = &row["gamePeriod"]["winningColor"];
            let has_won = row["status"] == "won";
            assert!(has_won || row["status"] == "lost", "{row}");
            assert!(winner.is_null() || has_won == (winner == slip.color), "{row}");
            self.purse.expected += if has_won { slip.stake * MULTIPLIER_TENTHS / 10 } else { 0 };
            self.bets.remove(&id);
            self.checked_through = id;
        }
        assert_eq!(balance, self.purse.expected);
    }

    async fn place(&mut self, api: &Api, slip: Slip) -> Result<bool, Setback> {
        let request = api.request(Method::POST, "/api/game/bet", &self.purse.player.token);
        let body = json!({"color": slip.color, "amount": amount(slip.stake)});
        let reply = link::ask(request.header("Idempotency-Key", slip.key.to_string()).json(&body)).await;
        self.unanswered = (reply == Err(Setback::ConnectionLost)).then_some(slip);
        let mut reply = reply?;
        let Some(id) = reply["data"]["id"].as_i64() else {
            assert!(reply["message"].as_str().unwrap().starts_with("Betting is closed"), "{reply}");
            return Ok(false);
        };
        let bet = Bet { slip, period: reply["data"]["periodId"].take(), announced: None };
        assert!(self.bets.insert(id, bet).is_none() && id > self.checked_through, "id {id} was given twice");
        self.purse.expected -= slip.stake;
        Ok(true)
    }

    /// The stored bets after `checked_through`.
    async fn history(&self, api: &Api) -> BTreeMap<i64, Value> {
        let mut rows = BTreeMap::new();
        loop {
            let before = rows.keys().next().map_or(String::new(), |id| format!("&before={id}"));
            let path = format!("/api/game/bet/history?limit={}{before}", self.bets.len() + 1);
            let page: Vec<Value> =
                serde_json::from_value(api.get(&path, &self.purse.player.token).await.data()).unwrap();
            let is_last = page.last().is_none_or(|row| row["id"].as_i64() <= Some(self.checked_through));
            rows.extend(page.into_iter().map(|row| (row["id"].as_i64().unwrap(), row)));
            if is_last {
                return rows.split_off(&(self.checked_through + 1));
            }
        }
    }
}
