//! The Mines load: closed-loop players who each play 3 mines, open up to two cells and cash out.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::task::JoinHandle;

use crate::Options;
use crate::figures::{Figures, Timing, Window};
use crate::player::Player;
use crate::servers::{Server, scratch};

pub const PLAYERS: usize = 256;

const ROUND: [&str; 4] = [
    r#"420["gameService",{"action":"play","payload":{"gameType":"platform-mines","amount":1,"value":{"minesCount":3}}}]"#,
    r#"421["gameService",{"action":"step","payload":{"cellPosition":1}}]"#,
    r#"422["gameService",{"action":"step","payload":{"cellPosition":25}}]"#,
    r#"423["gameService",{"action":"payout"}]"#,
];

impl Player {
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
                if !ack.starts_with(r#"[{"status":"in-game""#) {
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
    let chosen: Vec<_> = options.baseline.iter().map(String::as_str).collect();
    let modes = if options.no_baseline {
        &[]
    } else if chosen.is_empty() {
        modes
    } else {
        &chosen[..]
    };
    let mut figures = Figures::default();
    while figures.next_pass(options) {
        for (name, binary) in options.builds() {
            figures.add(&name, on_an_empty_database(binary, players, options.span()).await);
        }
        for mode in modes {
            figures.add(mode, on_the_baseline(mode, players, options.span()).await);
        }
    }
    figures.print();
    let others = options.builds().into_iter().skip(1).map(|(name, _)| name);
    for other in others.chain(modes.iter().map(|&mode| mode.to_owned())) {
        for name in ["actions/s", "CPU µs/action", "p50 ms"] {
            figures.print_ratio("croupier", &other, name);
        }
    }
}
