//! Players who carry on whatever happens to the server. `None` everywhere means: connect again.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use super::PLAYERS;
use crate::support::books::{cents, dollars, token_of};
use crate::support::mines::{play, step};
use crate::support::platform::trade;
use crate::support::{Api, OPERATOR_KEY, eventually};

const FREE_BET: &str = "1.50";

struct Shared {
    address: SocketAddr,
    closing: bool,
    /// Stakes that the server confirmed to a player, by game.
    rounds: BTreeMap<&'static str, u64>,
    /// What each finished Mines round was said to have won.
    told: BTreeMap<i64, i64>,
}

pub struct Floor {
    shared: Arc<Mutex<Shared>>,
    players: JoinSet<()>,
}

impl Floor {
    /// A third of the players play Mines, and a third Monopoly in pairs. All of those who play Mines, and the
    /// last third, also bet on colours.
    pub async fn open(api: &Api, seed: u64) -> Floor {
        let sign_in = async |player| {
            let attempt = async || {
                trade(api, &token_of(&format!("p{player}")), "USD").await.body["data"]
                    .as_str()
                    .map(str::to_owned)
            };
            eventually("the player signs in", attempt).await
        };
        let tokens = futures_util::future::join_all((0..PLAYERS).map(sign_in)).await;
        let shared =
            Shared { address: api.address, closing: false, rounds: BTreeMap::new(), told: BTreeMap::new() };
        let (shared, mut players) = (Arc::new(Mutex::new(shared)), JoinSet::new());
        let mut random = StdRng::seed_from_u64(seed);
        let mut visitor = |player: usize| Visitor {
            shared: shared.clone(),
            token: tokens[player].clone(),
            random: StdRng::seed_from_u64(random.random()),
        };
        for player in 0..PLAYERS / 3 {
            let bonus = format!("for p{player}");
            let grant = json!({
                "bonusId": bonus, "playerId": format!("p{player}"), "currency": "USD", "count": 1000,
                "betAmount": FREE_BET, "expiresAt": "2999-01-01T00:00:00Z",
            });
            api.post("/api/operator/bonuses", OPERATOR_KEY, grant).await.data();
            players.spawn(visitor(player).play_mines(bonus));
            players.spawn(visitor(player).play_color());
            players.spawn(visitor(PLAYERS - 1 - player).play_color());
        }
        for host in (PLAYERS / 3..2 * PLAYERS / 3).step_by(2) {
            players.spawn(visitor(host).play_monopoly(tokens[host + 1].clone()));
        }
        Floor { shared, players }
    }

    pub fn move_to(&self, api: &Api) {
        self.shared.lock().address = api.address;
    }

    pub fn rounds(&self) -> u64 {
        self.shared.lock().rounds.values().sum()
    }

    pub fn rounds_of(&self, game: &str) -> u64 {
        self.shared.lock().rounds.get(game).copied().unwrap_or(0)
    }

    /// Lets everybody finish, and returns the Mines results that they were told.
    pub async fn close(self) -> BTreeMap<i64, i64> {
        self.shared.lock().closing = true;
        self.players.join_all().await;
        std::mem::take(&mut self.shared.lock().told)
    }
}

struct Line(WebSocketStream<TcpStream>);

impl Line {
    async fn send(&mut self, text: impl ToString) -> Option<()> {
        self.0.send(Message::text(text.to_string())).await.ok()
    }

    /// What follows `start` in the next text that begins with it.
    async fn after(&mut self, start: &str) -> Option<String> {
        loop {
            let Message::Text(text) = self.0.next().await?.ok()? else { continue };
            if let Some(rest) = text.strip_prefix(start) {
                return Some(rest.to_owned());
            } else if text == "2" {
                self.send("3").await?;
            }
        }
    }

    async fn call(&mut self, argument: Value) -> Option<Value> {
        self.send(format!("421{}", json!(["gameService", argument]))).await?;
        Some(serde_json::from_str::<Value>(&self.after("431").await?).unwrap()[0].take())
    }

    /// The next Monopoly message of this type, unless an error comes first.
    async fn until(&mut self, kind: &str) -> Option<Value> {
        loop {
            let message: Value = serde_json::from_str(&self.after("").await?).unwrap();
            if message["type"] == kind || message["type"] == "ERROR" {
                return (message["type"] == kind).then_some(message);
            }
        }
    }

    /// Rolls when it may and buys nothing, until the game ends.
    async fn play_table(&mut self, code: &Value, id: &str) -> Option<()> {
        loop {
            let message: Value = serde_json::from_str(&self.after("").await?).unwrap();
            let kind = match message["type"].as_str()? {
                "GAME_STARTED" | "NEXT_TURN" if message["currentPlayer"]["id"] == id => "ROLL_DICE",
                "BUY_OR_PASS" => "PASS_PROPERTY",
                "GAME_ENDED" => return Some(()),
                _ => continue,
            };
            self.send(json!({"type": kind, "gameId": code, "playerId": id})).await?;
        }
    }
}

struct Visitor {
    shared: Arc<Mutex<Shared>>,
    token: String,
    random: StdRng,
}

impl Visitor {
    fn is_closing(&self) -> bool {
        self.shared.lock().closing
    }

    fn count(&self, game: &'static str) {
        *self.shared.lock().rounds.entry(game).or_default() += 1;
    }

    fn stake(&mut self) -> String {
        dollars(self.random.random_range(1000..2000))
    }

    async fn think(&mut self, longest_ms: u64) {
        tokio::time::sleep(Duration::from_millis(self.random.random_range(0..longest_ms))).await;
    }

    async fn connect(&self, path: &str) -> Option<Line> {
        let address = self.shared.lock().address;
        let stream = TcpStream::connect(address).await.ok()?;
        stream.set_nodelay(true).ok()?;
        Some(Line(tokio_tungstenite::client_async(format!("ws://{address}{path}"), stream).await.ok()?.0))
    }

    async fn play_mines(mut self, bonus: String) {
        while self.mines_until_closing(&bonus).await.is_none() {
            self.think(200).await;
        }
    }

    async fn mines_until_closing(&mut self, bonus: &str) -> Option<()> {
        let mut line =
            self.connect(&format!("/socket.io/?EIO=4&transport=websocket&token={}", self.token)).await?;
        line.after("0").await?;
        line.send("40").await?;
        line.after("40").await?;
        let mut state = line.call(json!({"action": "get-game-state"})).await?;
        loop {
            while state["status"] == "in-game" {
                let opened = state["openedCells"].as_array().unwrap().len() as u8;
                let cashes_out = opened > 0 && self.random.random();
                state = line
                    .call(if cashes_out { json!({"action": "payout"}) } else { step(opened + 1) })
                    .await?;
                let round = state["gameId"].as_i64().filter(|_| state["status"] != "in-game");
                self.shared.lock().told.extend(round.map(|round| (round, cents(&state["winAmount"]))));
            }
            if self.is_closing() {
                return Some(());
            }
            self.think(400).await;
            let mut begin = play(self.stake(), 3);
            if self.random.random_ratio(1, 10) {
                (begin["payload"]["amount"], begin["payload"]["bonusId"]) = (json!(FREE_BET), json!(bonus));
            }
            state = line.call(begin).await?;
            if state["status"] == "in-game" {
                self.count("mines");
            }
        }
    }

    async fn play_color(mut self) {
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        while !self.is_closing() {
            self.think(800).await;
            let url = format!("http://{}/api/game/bet", self.shared.lock().address);
            let color = ["green", "purple", "red"][self.random.random_range(0..3)];
            let bet = client
                .post(url)
                .bearer_auth(&self.token)
                .json(&json!({"color": color, "amount": self.stake()}));
            if bet.send().await.is_ok_and(|reply| reply.status().is_success()) {
                self.count("color");
            }
        }
    }

    async fn play_monopoly(mut self, friend: String) {
        while !self.is_closing() {
            self.think(600).await;
            self.one_table(&friend).await;
        }
    }

    /// A table that is left half way is ended by the server, when the seats' grace runs out.
    async fn one_table(&mut self, friend: &str) -> Option<()> {
        let (mut host, mut guest, stake) = (self.connect("/").await?, self.connect("/").await?, self.stake());
        host.send(json!({"type": "CREATE_GAME", "playerId": "a", "token": self.token, "stakeAmount": stake}))
            .await?;
        let code = host.until("GAME_CREATED").await?["gameId"].take();
        self.count("monopoly");
        let join = json!({"type": "JOIN_GAME", "gameId": code, "playerId": "b", "token": friend, "stakeAmount": stake});
        guest.send(join).await?;
        if self.random.random_ratio(1, 10) {
            return None;
        }
        guest.until("PLAYER_JOINED").await?;
        self.count("monopoly");
        host.send(json!({"type": "START_GAME", "gameId": code, "playerId": "a"})).await?;
        tokio::join!(host.play_table(&code, "a"), guest.play_table(&code, "b")).0
    }
}
