//! An operator that deposits and withdraws, and sends again what got no answer.

use rand::RngExt;
use rand::rngs::StdRng;
use reqwest::Method;
use serde_json::json;
use uuid::Uuid;

use super::{Purse, Setback, amount, cents, link};
use crate::support::{Api, OPERATOR_KEY};

pub struct Cashier {
    purse: Purse,
    random: StdRng,
    /// The last order that was acknowledged.
    done: Option<Order>,
    unanswered: Option<Order>,
}

#[derive(Clone, Copy)]
struct Order {
    id: Uuid,
    change: i64,
}

impl Cashier {
    pub(super) fn new(purse: Purse, random: StdRng) -> Cashier {
        Cashier { purse, random, done: None, unanswered: None }
    }

    pub async fn act(&mut self, api: &Api) -> Result<(), Setback> {
        let sign = if self.random.random() { 1 } else { -1 };
        let order = Order { id: Uuid::new_v4(), change: sign * self.random.random_range(1..=5000) };
        self.place(api, order).await
    }

    pub async fn check(&mut self, api: &Api) {
        let change = self.purse.stored(api).await - self.purse.expected;
        assert!(
            change == 0 || self.unanswered.is_some_and(|order| order.change == change),
            "off by {change}"
        );
        if let Some(order) = self.done {
            assert_eq!(self.send(api, order).await, Ok(self.purse.expected), "a repeat gets the first reply");
        }
        if let Some(order) = self.unanswered {
            self.place(api, order).await.unwrap();
        }
        assert_eq!(self.purse.stored(api).await, self.purse.expected);
    }

    async fn place(&mut self, api: &Api, order: Order) -> Result<(), Setback> {
        let reply = self.send(api, order).await;
        self.unanswered = (reply == Err(Setback::ConnectionLost)).then_some(order);
        assert_eq!(reply?, self.purse.expected + order.change);
        self.purse.expected += order.change;
        self.done = Some(order);
        Ok(())
    }

    /// The balance in the reply.
    async fn send(&self, api: &Api, Order { id, change }: Order) -> Result<i64, Setback> {
        let body = json!({
            "id": id, "playerId": self.purse.player.player_id, "currency": "DEMO",
            "type": if change > 0 { "deposit" } else { "withdrawal" }, "amount": amount(change.abs()),
        });
        let reply =
            link::ask(api.request(Method::POST, "/api/operator/transfers", OPERATOR_KEY).json(&body)).await?;
        assert_eq!(reply["success"], true, "{reply}");
        Ok(cents(&reply["data"]["balance"]))
    }
}
