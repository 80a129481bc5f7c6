//! `kill -9` under load and during recovery. `KILLS` is their number, and `SEED` picks the moments and the moves.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tokio::sync::watch;

use super::crowd::{self, Member, Move, Setback};
use super::rig::Rig;
use super::size;
use crate::support::{Api, Process, eventually};

/// An audit reads the whole history, so a fresh folder keeps it quick.
const KILLS_PER_FOLDER: u64 = 25;
const MEMBERS_OF_EACH_KIND: usize = 3;
const MOST_MOVES: usize = 200;
const MOST_LAG_MS: u64 = 10;
const PERIOD_MS: u64 = 2000;
const SIGKILL: i32 = 9;

#[derive(Debug, Default)]
struct Tally {
    kills: u64,
    before_ready: u64,
    audits: u64,
    acknowledged: BTreeMap<Move, u64>,
}

struct Run {
    random: StdRng,
    tally: Tally,
    last_start_took: Duration,
}

#[tokio::test]
async fn kill_9_loses_nothing_acknowledged_and_pays_nothing_twice() {
    let (kills, seed) = (size("KILLS", 20), size("SEED", 1));
    let random = StdRng::seed_from_u64(seed);
    let mut run = Run { random, tally: Tally::default(), last_start_took: Duration::from_millis(100) };
    while run.tally.kills < kills {
        run.use_one_folder(kills.min(run.tally.kills + KILLS_PER_FOLDER)).await;
        println!("seed {seed}: {:?}", run.tally);
    }
}

impl Run {
    async fn use_one_folder(&mut self, until_kills: u64) {
        let rig = Rig::new();
        let mut server = self.start(&rig, until_kills).await;
        let mut crowd = crowd::gather(&server, MEMBERS_OF_EACH_KIND, &mut self.random).await;
        // However slow the machine, each game has something to lose.
        self.count(join_all(crowd.iter_mut().map(|member| first_move(member, &server))).await);
        while self.tally.kills < until_kills {
            self.kill_under_load(server, &mut crowd).await;
            server = self.start(&rig, until_kills).await;
            rig.verify(&server, &mut crowd).await;
            self.tally.audits += 1;
        }
        rig.close(server, &mut crowd).await;
    }

    /// One start in four is killed on its way, a folder's first one too.
    async fn start(&mut self, rig: &Rig, until_kills: u64) -> Process {
        while self.tally.kills < until_kills && self.random.random_ratio(1, 4) {
            let mut starting = rig.spawn();
            tokio::time::sleep(self.last_start_took.mul_f64(self.random.random())).await;
            starting.kill().unwrap();
            let output = starting.wait_with_output().unwrap();
            assert_eq!(output.status.signal(), Some(SIGKILL), "{output:?}");
            self.tally.kills += 1;
            self.tally.before_ready += u64::from(output.stdout.is_empty());
        }
        let began = Instant::now();
        let server = rig.start();
        self.last_start_took = began.elapsed();
        server
    }

    /// The moment is counted in moves, so that a slow machine has as much to lose as a fast one.
    async fn kill_under_load(&mut self, mut server: Process, crowd: &mut [Member]) {
        let (api, (heard, mut acknowledged)) = (Api::clone(&server), watch::channel(Vec::new()));
        let (moves, lag) =
            (self.random.random_range(0..MOST_MOVES), self.random.random_range(0..MOST_LAG_MS));
        let kill = async {
            // A settlement is over in milliseconds, so a kill is aimed at one that falls within its reach.
            let until_settlement = PERIOD_MS - jiff::Timestamp::now().as_millisecond() as u64 % PERIOD_MS;
            let enough = acknowledged.wait_for(|made| made.len() >= moves);
            _ = tokio::time::timeout(Duration::from_millis(until_settlement), enough).await;
            tokio::time::sleep(Duration::from_millis(lag)).await;
            server.child.kill().unwrap();
            assert_eq!(server.child.wait().unwrap().signal(), Some(SIGKILL));
        };
        tokio::join!(join_all(crowd.iter_mut().map(|member| play_until_cut(member, &api, &heard))), kill);
        self.count(heard.borrow().iter().copied());
        self.tally.kills += 1;
    }

    fn count(&mut self, moves: impl IntoIterator<Item = Move>) {
        for made in moves {
            *self.tally.acknowledged.entry(made).or_default() += 1;
        }
    }
}

async fn first_move(member: &mut Member, api: &Api) -> Move {
    eventually("a move is taken", async || member.act(api).await.unwrap()).await
}

async fn play_until_cut(member: &mut Member, api: &Api, heard: &watch::Sender<Vec<Move>>) {
    loop {
        match member.act(api).await {
            Ok(made) => heard.send_modify(|moves| moves.extend(made)),
            Err(setback) => return assert_eq!(setback, Setback::ConnectionLost),
        }
    }
}
