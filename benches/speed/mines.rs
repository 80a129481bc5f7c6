//! The Mines load: closed-loop players who each play 3 mines, open up to two cells and cash out.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt, stream};
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};

use crate::Options;
use crate::figures::{Figures, Timing, Window};
use crate::servers::{Server, Socket, scratch};

pub const PLAYERS: usize = 256;

const ROUND: [&str; 4] = [
    r#"420["gameService",{"action":"play","payload":{"gameType":"platform-mines","amount":1,"value":{"minesCount":3}}}]"#,
    r#"421["gameService",{"action":"step","payload":{"cellPosition":1}}]"#,
    r#"422["gameService",{"action":"step","payload":{"cellPosition":25}}]"#,
    r#"423["gameService",{"action":"payout"}]"#,
];

pub struct Player(Socket);

impl Player {
    /// The baseline takes any token.
    pub async fn connect(server: &Server, token: &str) -> Player {
        let mut player =
            Player(server.websocket(&format!("/socket.io/?EIO=4&transport=websocket&token={token}")).await);
        player.until("0{").await;
        player.send("40").await;
        player.until(r#"42["onBalanceChange""#).await;
        player
    }

    pub async fn connect_all(server: &Server, tokens: &[String]) -> Vec<Player> {
        stream::iter(tokens.iter().map(|token| Player::connect(server, token))).buffered(64).collect().await
    }

    pub async fn call(&mut self, frame: &'static str) -> Utf8Bytes {
        self.send(frame).await;
        let ack = self.until("43").await;
        assert!(!ack[3..].starts_with(r#"[{"error""#), "{ack}");
        ack
    }

    async fn send(&mut self, frame: &'static str) {
        self.0.send(Message::Text(Utf8Bytes::from_static(frame))).await.unwrap();
    }

    async fn until(&mut self, start: &str) -> Utf8Bytes {
        loop {
            match self.0.next().await.expect("the socket is open").unwrap() {
                Message::Text(text) if text.starts_with(start) => return text,
                Message::Text(text) if text == "2" => self.send("3").await,
                _ => {}
            }
        }
    }

    async fn play(mut self, stop: Rc<Cell<bool>>) -> Vec<Timing> {
        let mut timings = Vec::new();
        while !stop.get() {
            for frame in ROUND {
                let sent = Instant::now();
                let ack = self.call(frame).await;
                let now = Instant::now();
                timings.push((now, now - sent));
                if !ack[3..].starts_with(r#"[{"status":"in-game""#) {
                    break;
                }
            }
        }
        timings
    }
}

/// Players who play until they are stopped.
pub struct Load {
    stop: Rc<Cell<bool>>,
    players: Vec<JoinHandle<Vec<Timing>>>,
}

impl Load {
    pub fn start(players: Vec<Player>) -> Load {
        let stop = Rc::new(Cell::new(false));
        Load {
            players: players.into_iter().map(|player| actix::spawn(player.play(stop.clone()))).collect(),
            stop,
        }
    }

    /// Lets each player finish their round.
    pub async fn stop(self) -> Vec<Timing> {
        self.stop.set(true);
        join_all(self.players).await.into_iter().flat_map(Result::unwrap).collect()
    }
}

pub async fn measure(server: &Server, tokens: &[String], span: Duration) -> Vec<(&'static str, f64)> {
    let load = Load::start(Player::connect_all(server, tokens).await);
    let window = Window::after_warm_up(server, span).await;
    window.figures(&load.stop().await, server)
}

pub async fn on_an_empty_database(players: usize, span: Duration) -> Vec<(&'static str, f64)> {
    let folder = scratch();
    let server = Server::croupier(folder.path(), &[]).await;
    measure(&server, &server.players(1..=players, "USD").await, span).await
}

pub async fn on_the_baseline(mode: &str, players: usize, span: Duration) -> Vec<(&'static str, f64)> {
    let folder = scratch();
    measure(&Server::baseline(mode, folder.path()).await, &vec![String::new(); players], span).await
}

/// The servers take turns within each pass, so that a drift in the machine's speed touches them all.
pub async fn beside_the_baseline(options: &Options, players: usize, modes: &[&str]) {
    let modes = if options.no_baseline { &[] } else { modes };
    let mut figures = Figures::default();
    for _ in 0..options.passes {
        figures.add("croupier", on_an_empty_database(players, options.span()).await);
        for mode in modes {
            figures.add(mode, on_the_baseline(mode, players, options.span()).await);
        }
    }
    figures.print();
    modes.iter().for_each(|mode| figures.print_ratio("croupier", mode, "actions/s"));
}
