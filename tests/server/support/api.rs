//! The REST routes, as a client sees them.

use std::net::SocketAddr;

use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use uuid::Uuid;

pub const OPERATOR_ID: &str = "0b8f6c1e-52d4-4c7a-9e31-7a5d2f90c4b6";
pub const OPERATOR_KEY: &str = "the operator key of the tests";
pub const STAFF_PASSWORD: &str = "the staff password of the tests";

#[derive(Clone)]
pub struct Api {
    pub address: SocketAddr,
    client: reqwest::Client,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// `null` if the text is not JSON.
    pub body: Value,
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Reply {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await.unwrap();
        Reply { status, headers, body: serde_json::from_str(&text).unwrap_or_default(), text }
    }

    #[track_caller]
    pub fn data(mut self) -> Value {
        assert_eq!((self.status, &self.body["success"]), (200, &json!(true)), "{}", self.text);
        self.body["data"].take()
    }

    /// Its data, or the words of the refusal.
    pub fn into_result(self) -> Result<Value, String> {
        if self.status == 200 { Ok(self.data()) } else { Err(self.text) }
    }

    #[track_caller]
    pub fn refused(&self, status: u16, words: &str) {
        assert_eq!((self.status, &self.body["success"]), (status, &json!(false)), "{}", self.text);
        assert!(
            self.body["message"].as_str().unwrap().contains(words),
            "expected {words:?} in {}",
            self.text
        );
    }
}

#[derive(Clone, Debug)]
pub struct Player {
    pub token: String,
    pub player_id: String,
    pub currency: String,
}

impl Api {
    pub fn new(address: SocketAddr) -> Api {
        Api {
            address,
            client: reqwest::Client::builder().no_proxy().timeout(super::PATIENCE).build().unwrap(),
        }
    }

    /// An empty `token` sends none.
    pub fn request(&self, method: Method, path: &str, token: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("http://{}{path}", self.address));
        if token.is_empty() { request } else { request.bearer_auth(token) }
    }

    pub async fn get(&self, path: &str, token: &str) -> Reply {
        Reply::to(self.request(Method::GET, path, token)).await
    }

    /// `body` is a `json!` value, or JSON text to be sent as it stands.
    pub async fn post(&self, path: &str, token: &str, body: impl ToString) -> Reply {
        Reply::to(self.request(Method::POST, path, token).body(body.to_string())).await
    }

    pub async fn put(&self, path: &str, token: &str, body: impl ToString) -> Reply {
        Reply::to(self.request(Method::PUT, path, token).body(body.to_string())).await
    }

    /// A new guest, with 10,000 DEMO.
    pub async fn guest(&self) -> Player {
        let data = self.post("/api/auth/guest", "", "").await.data();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        Player {
            token: text(&data["token"]),
            player_id: text(&data["user"]["playerId"]),
            currency: "DEMO".into(),
        }
    }

    /// Signs the operator's player in, by way of a launch.
    pub async fn launch(&self, player_id: &str, currency: &str) -> Player {
        let body = json!({"playerId": player_id, "currency": currency, "game": "mines"});
        let launch = self.post("/api/operator/launch", OPERATOR_KEY, body).await.data();
        let trade = json!({"operator": launch["operator"], "auth_token": launch["authToken"], "currency": currency, "game_mode": "platform-mines"});
        let token = self.post("/api/auth", "", trade).await.body["data"].as_str().unwrap().to_owned();
        Player { token, player_id: player_id.into(), currency: currency.into() }
    }

    /// A new player of the operator's, with this balance.
    pub async fn funded(&self, currency: &str, amount: &str) -> Player {
        let player = self.launch(&Uuid::new_v4().to_string(), currency).await;
        self.transfer(&player, "deposit", amount).await.data();
        player
    }

    pub async fn transfer(&self, player: &Player, kind: &str, amount: &str) -> Reply {
        let id = Uuid::new_v4().to_string();
        let body = json!({"id": id, "playerId": player.player_id, "currency": player.currency, "type": kind, "amount": amount});
        self.post("/api/operator/transfers", OPERATOR_KEY, body).await
    }

    /// Asks as the operator, so it also works once the player's token has expired.
    pub async fn balance(&self, player: &Player) -> String {
        let data =
            self.get(&format!("/api/operator/players/{}", player.player_id), OPERATOR_KEY).await.data();
        data["balances"][&player.currency].as_str().unwrap().to_owned()
    }

    /// A new member of staff with [`STAFF_PASSWORD`], and the token of their session.
    pub async fn staff(&self, name: &str, role: &str) -> String {
        let added =
            self.post("/api/admin/staff", OPERATOR_KEY, json!({"name": name, "role": role})).await.data();
        let session = self.set_up(added["setupUrl"].as_str().unwrap(), "").await.data();
        session["token"].as_str().unwrap().to_owned()
    }

    /// Uses the set-up link in `text`.
    pub async fn set_up(&self, text: &str, name: &str) -> Reply {
        let token = &text.split_once("/console#setup=").unwrap().1[..64];
        self.post("/api/admin/setup", "", json!({"token": token, "name": name, "password": STAFF_PASSWORD}))
            .await
    }

    /// The change log, newest first.
    pub async fn changes(&self, query: &str) -> Vec<Value> {
        serde_json::from_value(self.get(&format!("/api/admin/changes?{query}"), OPERATOR_KEY).await.data())
            .unwrap()
    }

    pub async fn enable_currency(&self, code: &str, min_bet: &str, max_bet: &str, max_win: &str) {
        let body = json!({"enabled": true, "minBetAmount": min_bet, "maxBetAmount": max_bet, "maxWinAmount": max_win});
        self.put(&format!("/api/admin/currencies/{code}"), OPERATOR_KEY, body).await.data();
    }
}
