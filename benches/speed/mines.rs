//! The Mines load: closed-loop players who each play 3 mines, open up to two cells and cash out.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt, stream};
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};

use crate::Options;
use crate::figures::{Figures, Timing, Window};
use crate::servers::{BINARY, Server, Socket, scratch};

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

    async fn play(mut self, progress: Rc<Progress>, start_after: Duration, pause: Duration) -> Vec<Timing> {
        let (mut timings, mut wait) = (Vec::new(), start_after);
        while !progress.stop.get() {
            if !wait.is_zero() {
                tokio::time::sleep(wait).await;
            }
            wait = pause;
            for frame in ROUND {
                let sent = Instant::now();
                let ack = self.call(frame).await;
                let now = Instant::now();
                timings.push((now, now - sent));
                if !ack[3..].starts_with(r#"[{"status":"in-game""#) {
                    break;
                }
            }
            progress.rounds.update(|rounds| rounds + 1);
        }
        timings
    }
}

#[derive(Default)]
struct Progress {
    rounds: Cell<u64>,
    stop: Cell<bool>,
}

/// Players who play until they are stopped.
pub struct Load {
    progress: Rc<Progress>,
    players: Vec<JoinHandle<Vec<Timing>>>,
}

impl Load {
    pub fn start(players: Vec<Player>) -> Load {
        Load::paced(players, Duration::ZERO, Duration::ZERO)
    }

    /// They begin one after another over `spread`, and each waits `pause` between rounds.
    pub fn paced(players: Vec<Player>, spread: Duration, pause: Duration) -> Load {
        let (progress, count) = (Rc::<Progress>::default(), players.len() as u32);
        let start = |(player, index): (Player, u32)| {
            actix::spawn(player.play(progress.clone(), spread * index / count, pause))
        };
        Load { players: players.into_iter().zip(0..).map(start).collect(), progress }
    }

    pub fn rounds(&self) -> u64 {
        self.progress.rounds.get()
    }

    pub fn abort(self) {
        self.players.iter().for_each(JoinHandle::abort);
    }

    /// Lets each player finish their round.
    pub async fn stop(self) -> Vec<Timing> {
        self.progress.stop.set(true);
        join_all(self.players).await.into_iter().flat_map(Result::unwrap).collect()
    }
}

pub async fn measure(server: &Server, tokens: &[String], span: Duration) -> Vec<(&'static str, f64)> {
    let load = Load::start(Player::connect_all(server, tokens).await);
    let window = Window::after_warm_up(server, span).await;
    window.figures(&load.stop().await, server)
}

pub async fn on_an_empty_database(binary: &Path, players: usize, span: Duration) -> Vec<(&'static str, f64)> {
    let folder = scratch();
    let server = Server::build(binary, folder.path(), &[]).await;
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
    while figures.next_pass(options) {
        figures.add("croupier", on_an_empty_database(Path::new(BINARY), players, options.span()).await);
        for binary in &options.against {
            let pass = on_an_empty_database(binary, players, options.span()).await;
            figures.add(&binary.display().to_string(), pass);
        }
        for mode in modes {
            figures.add(mode, on_the_baseline(mode, players, options.span()).await);
        }
    }
    figures.print();
    modes.iter().for_each(|mode| figures.print_ratio("croupier", mode, "actions/s"));
}
