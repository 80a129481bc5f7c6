//! The operator's books, kept from the calls alone, in US cents.

use std::collections::BTreeMap;

use serde_json::{Value, json};

#[derive(Default)]
pub struct Books {
    pub balances: BTreeMap<String, i64>,
    /// By the bet's `transactionId`.
    pub bets: BTreeMap<String, Bet>,
    /// What our server must never do.
    pub offences: Vec<String>,
    /// The first body under each closing call's `debitId`, booked or not.
    closings: BTreeMap<String, Value>,
}

pub struct Bet {
    pub call: Value,
    pub amount: i64,
    /// The closing action, and what it gave back.
    pub closed: Option<(String, i64)>,
}

pub fn cents(amount: &Value) -> i64 {
    let (whole, fraction) = amount.as_str().unwrap().split_once('.').unwrap();
    assert_eq!(fraction.len(), 2);
    format!("{whole}{fraction}").parse().unwrap()
}

pub fn dollars(cents: i64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

pub fn token_of(user: &str) -> String {
    format!("Secret/token-of-{user}")
}

impl Books {
    /// Returns the player's token.
    pub fn open(&mut self, user: &str, balance: i64) -> String {
        self.balances.insert(user.into(), balance);
        token_of(user)
    }

    pub fn book(&mut self, call: &Value) -> Value {
        let (action, data) = (call["action"].as_str().unwrap(), &call["data"]);
        if action == "init" {
            return match self.balances.iter().find(|(user, _)| call["token"] == token_of(user)) {
                Some((user, &balance)) => json!({
                    "code": "OK", "userId": user, "nickname": user, "balance": dollars(balance), "currency": "USD"
                }),
                None => json!({"code": "INVALID_TOKEN"}),
            };
        }
        let user = data["user_id"].as_str().unwrap();
        let code = if action == "bet" { self.debit(user, call) } else { self.close(user, action, call) };
        json!({"code": code, "balance": dollars(self.balances[user])})
    }

    fn debit(&mut self, user: &str, call: &Value) -> &'static str {
        let (id, amount) = (call["data"]["transactionId"].as_str().unwrap(), cents(&call["data"]["amount"]));
        let balance = self.balances.get_mut(user).unwrap();
        if *balance < amount {
            return "INSUFFICIENT_FUNDS";
        }
        *balance -= amount;
        if self.bets.insert(id.into(), Bet { call: call.clone(), amount, closed: None }).is_some() {
            self.offences.push(format!("bet {id} was sent twice"));
        }
        "OK"
    }

    fn close(&mut self, user: &str, action: &str, call: &Value) -> &'static str {
        let (data, debit_id) = (&call["data"], call["data"]["debitId"].as_str().unwrap());
        let first = self.closings.entry(debit_id.into()).or_insert_with(|| call.clone());
        if first != call {
            self.offences.push(format!("two different closing calls: {first} and {call}"));
        }
        let Some(bet) = self.bets.get_mut(debit_id) else { return "DEBIT_TRANSACTION_NOT_FOUND" };
        let repeats = |field| bet.call["data"][field] == data[field];
        if !["operator", "user_id", "currency", "amount", "gameId", "bonusId"].into_iter().all(repeats) {
            self.offences.push(format!("{call} does not repeat its bet {}", bet.call));
        }
        if bet.closed.is_none() {
            let credit = cents(&data[if action == "withdraw" { "result" } else { "amount" }]);
            bet.closed = Some((action.into(), credit));
            *self.balances.get_mut(user).unwrap() += credit;
        }
        "OK"
    }
}
