//! A Mines client that writes Socket.IO's frames itself, so that tests see their exact order.

use std::collections::VecDeque;

use croupier_rules::mines::{MinesCount, draw_mines};
use serde_json::{Value, json};

use super::{Api, Casino, Socket};

#[derive(Debug, PartialEq)]
pub enum Frame {
    Ack(u64, Value),
    Push(String, Value),
}

pub struct MinesClient {
    pub socket: Socket,
    next_ack: u64,
    /// Pushes that arrived while an ack was awaited.
    pub pushes: VecDeque<(String, Value)>,
}

/// Where the mines of the next round will be.
pub struct Board {
    pub mines: Vec<u8>,
    pub safe: Vec<u8>,
}

pub fn play(amount: impl Into<Value>, mines: u8) -> Value {
    json!({"action": "play", "payload": {"gameType": "platform-mines", "amount": amount.into(), "value": {"minesCount": mines}}})
}

pub fn step(cell: u8) -> Value {
    json!({"action": "step", "payload": {"cellPosition": cell}})
}

async fn past_pings(socket: &mut Socket) -> String {
    let reading = async {
        loop {
            match socket.receive().await.expect("the socket is open") {
                ping if ping == "2" => socket.send("3").await,
                other => return other,
            }
        }
    };
    tokio::time::timeout(super::PATIENCE, reading).await.expect("the server sends more than pings")
}

impl MinesClient {
    /// Connects, and stops at the server's answer: `Err` is the `connect_error`.
    pub async fn open(api: &Api, token: &str) -> Result<MinesClient, String> {
        let mut socket =
            Socket::connect(api, &format!("/socket.io/?EIO=4&transport=websocket&token={token}")).await;
        assert!(socket.receive().await.unwrap().starts_with("0{"));
        socket.send("40").await;
        let answer = past_pings(&mut socket).await;
        if answer.starts_with("40{") {
            Ok(MinesClient { socket, next_ack: 0, pushes: VecDeque::new() })
        } else {
            Err(answer)
        }
    }

    /// Connects, and reads the four opening pushes.
    pub async fn connect(api: &Api, token: &str) -> MinesClient {
        let mut client = MinesClient::open(api, token).await.unwrap();
        for event in ["onBalanceChange", "betsConfig", "betsRanges", "myData"] {
            client.push(event).await;
        }
        client
    }

    /// Sends a `gameService` call without waiting, and returns its ack id.
    pub async fn send(&mut self, argument: impl ToString) -> u64 {
        self.emit(&format!("[\"gameService\",{}]", argument.to_string())).await
    }

    pub async fn emit(&mut self, event: &str) -> u64 {
        self.next_ack += 1;
        self.socket.send(format!("42{}{event}", self.next_ack)).await;
        self.next_ack
    }

    pub async fn frame(&mut self) -> Frame {
        let text = past_pings(&mut self.socket).await;
        let start = text.find('[').unwrap_or_else(|| panic!("no event or ack: {text}"));
        let mut arguments: Vec<Value> = serde_json::from_str(&text[start..]).unwrap();
        let last = arguments.pop().unwrap();
        match (text[..start].strip_prefix("43"), arguments.as_slice()) {
            (Some(id), []) => Frame::Ack(id.parse().unwrap(), last),
            (None, [Value::String(event)]) => Frame::Push(event.clone(), last),
            _ => panic!("a frame has one argument: {text}"),
        }
    }

    /// The next ack, which must be this one.
    pub async fn ack(&mut self, expected: u64) -> Value {
        loop {
            match self.frame().await {
                Frame::Push(event, body) => self.pushes.push_back((event, body)),
                Frame::Ack(id, body) => {
                    assert_eq!(id, expected, "{body}");
                    return body;
                }
            }
        }
    }

    pub async fn call(&mut self, argument: impl ToString) -> Value {
        let id = self.send(argument).await;
        self.ack(id).await
    }

    pub async fn action(&mut self, action: &str) -> Value {
        self.call(json!({"action": action})).await
    }

    pub async fn refused(&mut self, argument: impl ToString, words: &str) {
        let ack = self.call(argument.to_string()).await;
        assert!(
            ack["error"].as_str().is_some_and(|error| error.contains(words)),
            "{} gave {ack}, not {words:?}",
            argument.to_string()
        );
        assert!(
            ack["code"].is_string()
                && ack.as_object().unwrap().len() == 2 + usize::from(ack["values"].is_object())
        );
    }

    /// The next push, which must be this event.
    pub async fn push(&mut self, expected: &str) -> Value {
        let (event, body) = match self.pushes.pop_front() {
            Some(push) => push,
            None => match self.frame().await {
                Frame::Push(event, body) => (event, body),
                ack => panic!("expected {expected}, not {ack:?}"),
            },
        };
        assert_eq!(event, expected, "{body}");
        body
    }

    /// Every push so far. The server answers in order, so a call flushes them.
    pub async fn drain(&mut self) -> Vec<(String, Value)> {
        self.action("get-game-state").await;
        self.pushes.drain(..).collect()
    }

    pub async fn next_board(&mut self, casino: &Casino, mines: u8) -> Board {
        let seeds = self.action("get-game-seeds").await;
        let server_seed = casino.seeds.behind(seeds["hashedServerSeed"].as_str().unwrap());
        let count = MinesCount::new(mines.into()).unwrap();
        let cells = draw_mines(
            &server_seed,
            seeds["userSeed"].as_str().unwrap(),
            seeds["nonce"].as_u64().unwrap(),
            count,
        );
        let mines: Vec<u8> = cells.iter().map(|cell| cell.position()).collect();
        Board { safe: (1..=25).filter(|cell| !mines.contains(cell)).collect(), mines }
    }

    /// Starts a round of three mines, and opens `cells` safe cells.
    pub async fn begin(&mut self, casino: &Casino, amount: &str, cells: usize) -> Board {
        let board = self.next_board(casino, 3).await;
        assert_eq!(self.call(play(amount, 3)).await["status"], "in-game");
        for &cell in &board.safe[..cells] {
            assert_eq!(self.call(step(cell)).await["status"], "in-game");
        }
        board
    }
}
