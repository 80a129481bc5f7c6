//! A Monopoly client, and a table of them that plays by itself.

use std::sync::mpsc;
use std::time::Duration;

use croupier_ledger::WalletError;
use croupier_rules::fairness::ServerSeed;
use croupier_rules::monopoly::Dice;
use serde_json::{Value, json};

use crate::support::{Api, Casino, Player, Socket, eventually};

pub const ROOM_KIND: &str = "monopoly_room";
pub const NAMES: [&str; 4] = ["a", "b", "c", "d"];

pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).to_owned()
}

/// One field of each element of an array.
pub fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

pub fn resumable() -> Value {
    json!({"resumable": true})
}

pub fn paying(player: &Player, amount: &str) -> Value {
    json!({"token": player.token, "stakeAmount": amount})
}

/// Makes the next table's first rolls these, if its seats give no seeds of their own.
pub fn load_dice(casino: &Casino, seats: usize, rolls: &[u8]) {
    let client_seed = &NAMES[..seats].join("|");
    let fits = |seed: &ServerSeed| {
        (1..).zip(rolls).all(|(number, &die)| Dice { server_seed: seed, client_seed }.roll(number) == die)
    };
    let seed = (0..).map(|attempt| ServerSeed::from_text(format!("seed {attempt}"))).find(fits).unwrap();
    casino.seeds.queue(seed.reveal());
}

pub async fn no_rooms_left(casino: &Casino) {
    eventually("every room retires", async || {
        (casino.services().registry.count(ROOM_KIND) == 0).then_some(())
    })
    .await;
}

pub struct Client {
    pub socket: Socket,
    pub id: String,
    pub code: String,
    /// Empty unless the seat is resumable.
    pub seat_token: String,
}

impl Client {
    pub async fn connect(api: &Api, id: &str, code: &str) -> Client {
        let socket = Socket::connect(api, "/").await;
        let mut client =
            Client { socket, id: id.to_owned(), code: code.to_owned(), seat_token: String::new() };
        client.expect("CONNECTION_ESTABLISHED").await;
        client
    }

    /// Sends a message with this client's `gameId` and `playerId`, unless `fields` has others.
    pub async fn send_with(&mut self, kind: &str, fields: Value) {
        let mut message = json!({"type": kind, "gameId": self.code, "playerId": self.id});
        message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.socket.send(message).await;
    }

    pub async fn send(&mut self, kind: &str) {
        self.send_with(kind, json!({})).await;
    }

    /// The very next message, which must be of this type.
    pub async fn expect(&mut self, kind: &str) -> Value {
        let message = self.socket.json().await;
        assert_eq!(message["type"], kind, "{} got {message}", self.id);
        message
    }

    /// Skips to the next message of this type. An error on the way fails the test.
    pub async fn until(&mut self, kind: &str) -> Value {
        loop {
            let message = self.socket.json().await;
            if message["type"] == kind {
                return message;
            }
            assert_ne!(message["type"], "ERROR", "{} got {message}", self.id);
        }
    }

    /// The message of the error that a request is answered with.
    pub async fn refusal(&mut self, kind: &str, fields: Value) -> String {
        self.send_with(kind, fields).await;
        text(&self.until("ERROR").await["message"])
    }

    /// Creates a table if this client has no code yet, and joins that table if it has.
    pub async fn sit(&mut self, fields: Value) -> Value {
        let gets_token = fields["resumable"] == true || fields["token"].is_string();
        let (request, answer) = if self.code.is_empty() {
            ("CREATE_GAME", "GAME_CREATED")
        } else {
            ("JOIN_GAME", "PLAYER_JOINED")
        };
        self.send_with(request, fields).await;
        let answer = self.expect(answer).await;
        self.code = text(&answer["gameId"]);
        if gets_token {
            self.seat_token = text(&self.expect("SEAT").await["seatToken"]);
        }
        answer
    }

    /// Asks for the seat on a new socket, and returns the old one.
    pub async fn ask_to_rejoin(&mut self, api: &Api) -> Socket {
        let fresh = Client::connect(api, &self.id, &self.code).await.socket;
        let old = std::mem::replace(&mut self.socket, fresh);
        self.send_with("REJOIN_GAME", json!({"seatToken": self.seat_token})).await;
        old
    }

    pub async fn rejoin(&mut self, api: &Api) -> Value {
        let _old = self.ask_to_rejoin(api).await;
        self.expect("GAME_STATE").await
    }

    pub async fn hang_up(&mut self) {
        self.socket.0.close(None).await.unwrap();
        self.socket.closed().await;
    }

    /// Buys all that it can, and sells when it must.
    pub async fn answer(&mut self, message: &Value) {
        match &*text(&message["type"]) {
            "NEXT_TURN" if message["currentPlayer"]["id"] == self.id => self.send("ROLL_DICE").await,
            "BUY_OR_PASS" => self.send("BUY_PROPERTY").await,
            "ERROR" => {
                assert_eq!(message["message"], "Cannot buy property");
                self.send("PASS_PROPERTY").await;
            }
            "INSUFFICIENT_FUNDS" => {
                self.send_with("SELL_PROPERTY", json!({"blockName": message["ownedProperties"][0]})).await;
            }
            _ => {}
        }
    }

    /// Plays until the game ends, and returns all that it was sent. `current` is the player who is to roll.
    pub async fn play_out(&mut self, current: &Value) -> Vec<Value> {
        let mut heard: Vec<Value> = Vec::new();
        if *current == self.id {
            self.send("ROLL_DICE").await;
        }
        while heard.last().is_none_or(|last| last["type"] != "GAME_ENDED") {
            let message = self.socket.json().await;
            self.answer(&message).await;
            heard.push(message);
        }
        assert_eq!(self.socket.receive().await, Err(Some(1000)));
        heard
    }
}

/// Seats `a`, `b` and so on at one table, each with its own extra fields. Nothing is left unread.
pub async fn lobby<const SEATS: usize>(api: &Api, fields: [Value; SEATS]) -> [Client; SEATS] {
    let mut clients: Vec<Client> = Vec::new();
    for (name, fields) in NAMES.into_iter().zip(fields) {
        let mut client =
            Client::connect(api, name, clients.first().map_or("", |creator| &creator.code)).await;
        client.sit(fields).await;
        all_expect(&mut clients, "PLAYER_JOINED").await;
        clients.push(client);
    }
    clients.try_into().ok().unwrap()
}

pub async fn started<const SEATS: usize>(api: &Api, fields: [Value; SEATS]) -> [Client; SEATS] {
    let mut clients = lobby(api, fields).await;
    start(&mut clients).await;
    clients
}

pub fn plain<const SEATS: usize>() -> [Value; SEATS] {
    std::array::from_fn(|_| json!({}))
}

pub async fn start(clients: &mut [Client]) -> Value {
    clients[0].send("START_GAME").await;
    all_expect(clients, "GAME_STARTED").await
}

/// The next message of every client, which must be one and the same.
pub async fn all_expect(clients: &mut [Client], kind: &str) -> Value {
    let mut first = Value::Null;
    for client in clients {
        let message = client.expect(kind).await;
        assert!(first.is_null() || first == message, "{first} differs from {message}");
        first = message;
    }
    first
}

/// Plays a started game to its end. Returns what each client was sent.
pub async fn play_out(clients: &mut [Client], current: &Value) -> Vec<Vec<Value>> {
    futures_util::future::join_all(clients.iter_mut().map(|client| client.play_out(current))).await
}

/// Funded players with 100 DEMO each, and what each sends to stake 10 of it.
pub async fn stakers<const SEATS: usize>(api: &Api) -> ([Player; SEATS], [Value; SEATS]) {
    let players = futures_util::future::join_all((0..SEATS).map(|_| api.funded("DEMO", "100"))).await;
    let fields = std::array::from_fn(|seat| paying(&players[seat], "10"));
    (players.try_into().unwrap(), fields)
}

pub async fn balances(api: &Api, players: &[Player]) -> Vec<String> {
    futures_util::future::join_all(players.iter().map(|player| api.balance(player))).await
}

/// The client whose turn a message opens.
pub fn current<'a>(clients: &'a mut [Client], turn: &Value) -> &'a mut Client {
    clients.iter_mut().find(|client| turn["currentPlayer"]["id"] == client.id).unwrap()
}

/// Has the client roll, answer any offer with `choice`, and read up to the next turn along with the others.
pub async fn take_turn(clients: &mut [Client], seat: usize, choice: &str) -> Value {
    clients[seat].send("ROLL_DICE").await;
    let landed = clients[seat].until("DICE_ROLLED").await["landedBlock"].take();
    if landed["cornerBlock"] == false && landed["owner"].is_null() {
        clients[seat].send(choice).await;
    }
    let mut next = Value::Null;
    for client in clients {
        next = client.until("NEXT_TURN").await;
    }
    next
}

/// Waits for moves that no connected client is told of.
pub async fn moves_reach(casino: &Casino, count: i64) {
    let stored = async || (casino.number("SELECT count(*) FROM monopoly_moves") == count).then_some(());
    eventually("the moves are stored", stored).await;
}

/// Keeps the wallet's writer busy until the result is dropped.
pub fn stall_the_wallet(casino: &Casino) -> mpsc::Sender<()> {
    let (release, released) = mpsc::channel();
    drop(casino.services().wallet.submit(move |_| Ok::<_, WalletError>(released.recv().is_ok())));
    release
}
