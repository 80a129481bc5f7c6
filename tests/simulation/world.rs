//! The run itself: it picks what happens next, lets the server come to rest, and holds it against the model.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use croupier_actors::Services;
use croupier_actors::audit::Progress;
use croupier_actors::kit::Games;
use croupier_ledger::runtime::Sources;
use croupier_ledger::{PlayerId, WalletError};
use croupier_rules::time::Timestamp;
use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

use crate::color::Announcements;
use crate::faults::{Database, LEDGER_WRITES, Reach, TABLE_WRITES, all_writes};
use crate::mines::Tab;
use crate::model::{self, CURRENCIES, Model};
use crate::monopoly::Table;
use crate::server::{Options, RunSeeds, Server};
use crate::sources::{ManualClock, at};
use crate::trace::Trace;

pub const MINES_ROUNDS: &str = "Mines rounds";
pub const COLOR_PERIODS: &str = "colour periods with bets";
pub const FREE_TABLES: &str = "free tables played";
pub const STAKED_TABLES: &str = "staked tables played";

/// How long the server gets for work that it owes. Only a failing run takes this long.
const PATIENCE: Duration = Duration::from_secs(30);
/// Enough for an idle lobby to close, and for four silent players to miss three turns each.
const MINUTES_TO_WIND_DOWN: usize = 45;

pub struct World {
    pub random: StdRng,
    pub trace: Trace,
    pub model: Model,
    pub players: Vec<PlayerId>,
    pub tabs: Vec<Tab>,
    pub tables: Vec<Table>,
    pub feed: Arc<Announcements>,
    /// The rebuilds asked of this life of the server.
    pub rebuilds: u64,
    pub is_failing: bool,
    clock: Arc<ManualClock>,
    database: Database,
    games: u64,
    ids: u64,
}

impl World {
    pub fn run(seed: u64, games: u64) -> Trace {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("croupier.db");
        let start = at("2025-12-31T23:00:00Z");
        let (mut random, clock) = (StdRng::seed_from_u64(seed), Arc::new(ManualClock::new(start)));
        let for_seeds = Mutex::new(StdRng::seed_from_u64(random.random()));
        let seeds = Arc::new(RunSeeds { run: seed, random: for_seeds, clock: clock.clone() });
        let sources = Sources { clock: clock.clone(), seeds };
        let color_currency = CURRENCIES[seed as usize % CURRENCIES.len()];
        let mut world = World {
            random,
            trace: Trace::new(seed, games),
            model: Model::new(start.0),
            players: Vec::new(),
            tabs: Vec::new(),
            tables: Vec::new(),
            feed: Arc::default(),
            rebuilds: 0,
            is_failing: false,
            clock,
            database: Database::open(&path),
            games,
            ids: 0,
        };
        let mut is_over = false;
        while !is_over {
            let rake_hundredths = world.pick(&[0, 250, 333]);
            let options =
                Options { color_currency, rake_hundredths, max_turns: world.pick(&[8, 20, 40, 1000]) };
            // Dropping the system ends every task of this life, wherever it stands.
            is_over = actix::System::new().block_on(async {
                let services = Services::open(&path, options.list(), sources.clone()).await.unwrap();
                let is_new = world.players.is_empty();
                if is_new {
                    world.database.install_triggers();
                    world.open_accounts(&services).await;
                }
                let server = Server::start(services, options, world.feed.clone()).await;
                if is_new {
                    world.prepare_color(&server).await;
                }
                world.live(&server).await
            });
            if is_over {
                world.check_the_end(&path, &options.list());
            }
        }
        world.trace
    }

    /// Plays until the server is to restart. Returns whether the run is over.
    async fn live(&mut self, server: &Server) -> bool {
        self.trace.line(format!("the server starts with {:?}", server.options));
        self.find_tables_again(server).await;
        self.settle(server, true).await;
        let mut restarts = false;
        while !restarts && self.wants_more() {
            match self.random.random_range(0..1000) {
                0..3 => restarts = true,
                3..28 => restarts = self.outage(server).await,
                28..50 => self.failed_batch(server).await,
                50..150 => {
                    self.move_clock();
                    self.settle(server, true).await;
                }
                roll => {
                    match roll {
                        150..165 => self.race_for_one_balance(server).await,
                        165..175 => self.race_for_a_seat(server).await,
                        _ => self.act(server).await,
                    }
                    self.settle(server, false).await;
                }
            }
        }
        if !restarts {
            self.wind_down(server).await;
        }
        assert_eq!(server.rebuilds(), std::mem::take(&mut self.rebuilds), "an actor panicked");
        // The wallet goes first, so that as in a crash no room gets to store a disconnect.
        server.services.close().await;
        self.tabs.clear();
        self.tables.iter_mut().for_each(Table::lose_connections);
        if restarts {
            self.trace.count("server restarts");
            self.mend();
            let downtime = self.pick(&[0, 5000, 100_000]);
            self.set_clock(self.model.time.latest + downtime);
        }
        !restarts
    }

    fn wants_more(&self) -> bool {
        [MINES_ROUNDS, COLOR_PERIODS, FREE_TABLES, STAKED_TABLES]
            .iter()
            .any(|kind| self.trace.counted(kind) < self.games)
    }

    async fn act(&mut self, server: &Server) {
        match self.random.random_range(0..100) {
            0..6 => self.visit_cashier(server).await,
            6..28 => self.play_mines(server).await,
            28..40 => self.play_color(server).await,
            _ => self.play_monopoly(server).await,
        }
        server.quiet().await;
        self.hear_tables();
    }

    /// One kind of write fails for a while. Returns whether the server goes down before it is mended.
    async fn outage(&mut self, server: &Server) -> bool {
        self.fail(Reach::Job);
        for _ in 0..self.random.random_range(3..15) {
            self.act(server).await;
        }
        // The clock moves last, so that no player races a timer's retry.
        if self.chance(50) {
            let length = self.pick(&[5000, 30_000, 70_000]);
            self.set_clock(self.model.time.latest + length);
            server.quiet().await;
            self.hear_tables();
        }
        if self.chance(15) {
            self.trace.count("server restarts during an outage");
            return true;
        }
        self.mend();
        self.settle(server, true).await;
        false
    }

    /// It lasts for one action, since which neighbours a failed batch takes with it is up to the threads.
    async fn failed_batch(&mut self, server: &Server) {
        let reach = self.pick(&[Reach::Batch, Reach::Commit]);
        self.fail(reach);
        if self.chance(15) {
            self.move_clock();
            server.quiet().await;
        } else {
            self.act(server).await;
        }
        self.mend();
        self.settle(server, true).await;
    }

    fn fail(&mut self, reach: Reach) {
        let write = match self.random.random_range(0..4) {
            0 => self.pick(&LEDGER_WRITES),
            1 => self.pick(&TABLE_WRITES),
            _ => self.pick(&all_writes()),
        };
        self.trace.line(format!("{write} fails its {reach:?}"));
        self.trace.count(format!("faults that fail a {reach:?}"));
        self.database.fail(write, reach);
        self.is_failing = true;
    }

    fn mend(&mut self) {
        self.database.mend();
        self.is_failing = false;
    }

    fn move_clock(&mut self) {
        let model::Time { now, latest } = self.model.time;
        let period_start = latest - latest % model::color::PERIOD_MS;
        let target = match self.random.random_range(0..100) {
            0..5 => latest - self.random.random_range(0..=model::LONGEST_STEP_BACK_MS),
            5..15 => latest.max(period_start + model::color::BETTING_MS - self.random.random_range(0..2)),
            15..30 => period_start + model::color::PERIOD_MS,
            30..38 => now + model::monopoly::TURN_MS,
            38 => now + 31 * 60_000,
            _ => now + self.random.random_range(1..15_000),
        };
        self.set_clock(target);
    }

    pub fn set_clock(&mut self, target: i64) {
        let now = self.model.set_time(target);
        self.trace.line(format!("the clock reads {now}"));
        self.clock.set(Timestamp(now));
    }

    /// Waits until the server has done all that it owes, and its committed balances are the model's.
    pub async fn settle(&mut self, server: &Server, with_timers: bool) {
        let abandoned = self.model.mines.abandon_due(&mut self.model.books, self.model.time.now);
        let began = Instant::now();
        while let Err(owed) = self.compare(server, with_timers).await {
            assert!(began.elapsed() < PATIENCE, "{owed}");
            // The product pauses in real time between retries and between sweeps, and announces neither.
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        self.look_up_abandoned(server, abandoned).await;
        self.leave_ended_tables(server).await;
        for (account, balance) in self.model.books.take_changes() {
            self.trace.note(format!("{account} holds {balance}"));
        }
        self.trace.flush_notes();
    }

    async fn compare(&mut self, server: &Server, with_timers: bool) -> Result<(), String> {
        if with_timers {
            server.quiet().await;
            self.check_table_timers(server).await?;
            self.check_period(server).await?;
        }
        self.collect_periods(server).await?;
        server.quiet().await;
        self.hear_tables();
        same("balances", &self.database.balances(), &self.model.books.balances())?;
        self.check_tabs()
    }

    /// Everybody stops playing, and the timers alone must end every game.
    async fn wind_down(&mut self, server: &Server) {
        for _ in 0..MINUTES_TO_WIND_DOWN {
            self.set_clock(self.model.time.latest + 60_000);
            self.settle(server, true).await;
        }
        assert_eq!(self.tables.len(), 0, "a table never ended");
    }

    fn check_the_end(&mut self, path: &std::path::Path, games: &Games) {
        assert!(self.model.books.is_escrow_empty(), "a stake never left escrow");
        same("balances", &self.database.balances(), &self.model.books.balances()).unwrap();
        same("settlements", &self.database.settlements(), &self.model.books.settlements()).unwrap();
        assert_eq!(Progress::default().resume(path, games).unwrap().differences, [""; 0]);
    }

    /// Holds an answer against the model, which says whether the request was `allowed`.
    pub fn judge<T>(&mut self, what: String, allowed: bool, answer: Result<T, impl Display>) -> Option<T> {
        let answer = answer.map_err(|error| error.to_string());
        self.trace.line(format!("{what}: {}", answer.as_ref().err().map_or("done", String::as_str)));
        match &answer {
            Ok(_) => assert!(allowed, "{what} should have been refused"),
            Err(error) if *error == WalletError::Storage.to_string() => {
                assert!(self.is_failing, "{what} failed on sound storage");
                self.trace.count("requests that storage failed");
            }
            // The refund of a buy-in may be waiting for storage.
            Err(error) if self.is_failing && *error == WalletError::InsufficientBalance.to_string() => {}
            Err(error) => {
                assert!(!allowed, "{what} was refused: {error}");
                self.trace.count("requests rightly refused");
            }
        }
        answer.ok()
    }

    pub fn rebuild(&mut self, server: &Server, kind: &str, id: &str) {
        self.trace.line(format!("a {kind} is rebuilt"));
        self.trace.count(format!("rebuilds of a {kind}"));
        assert!(server.services.registry.restart(kind, id));
        self.rebuilds += 1;
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.random.random_ratio(percent, 100)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())].clone()
    }

    pub fn new_id(&mut self, kind: &str) -> String {
        self.ids += 1;
        format!("{kind}-{}", self.ids)
    }
}

/// Compares two sorted lists, and names the first lines that differ.
fn same(what: &str, stored: &[String], modelled: &[String]) -> Result<(), String> {
    if stored == modelled {
        return Ok(());
    }
    let [stored, modelled] = [(stored, modelled), (modelled, stored)].map(|(these, others)| {
        let only_here: Vec<_> =
            these.iter().filter(|line| others.binary_search(line).is_err()).take(5).collect();
        format!("{} lines with {only_here:?}", these.len())
    });
    Err(format!("the {what} differ: the database has {stored}, the model {modelled}"))
}
