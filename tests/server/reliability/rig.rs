//! One data folder, and the real binary started on it again and again.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use croupier_ledger::runtime::Sources;
use croupier_rules::monopoly::Terms;
use futures_util::future::join_all;

use super::crowd::Member;
use crate::support::{Api, Casino, OPERATOR_ID, OPERATOR_KEY, Process, audit, croupier, eventually};

/// Longer than any run on one folder, so that no timer moves for a player.
const TIMER_SECONDS: u64 = 1500;
/// And short of a token's life.
const PAST_ANY_PERIOD: Duration = Duration::from_secs(19 * 3600);

pub struct Rig {
    /// Owns the folder, and runs only at the end, to move the clock.
    casino: Casino,
    environment: Vec<(&'static str, OsString)>,
}

impl Rig {
    /// With colour periods of two seconds, and Monopoly games of twelve turns.
    pub fn new() -> Rig {
        Rig { casino: Casino::stopped(""), environment: Vec::new() }
            .with("RUST_LOG", "warn")
            .with("CROUPIER_OPERATOR__ID", OPERATOR_ID)
            .with("CROUPIER_OPERATOR__KEY", OPERATOR_KEY)
            .with("CROUPIER_LIMITS__RATE_LIMITING", "false")
            .with("CROUPIER_COLOR__PERIOD_SECONDS", "2")
            .with("CROUPIER_COLOR__BETTING_SECONDS", "1")
            .with("CROUPIER_MONOPOLY__MAX_TURNS", "12")
            .with("CROUPIER_MONOPOLY__TURN_SECONDS", TIMER_SECONDS.to_string())
            .with("CROUPIER_MONOPOLY__GRACE_SECONDS", TIMER_SECONDS.to_string())
    }

    pub fn with(mut self, variable: &'static str, value: impl Into<OsString>) -> Rig {
        self.environment.push((variable, value.into()));
        self
    }

    /// Keeps one colour period open for hours, so that the server commits nothing unasked.
    pub fn with_one_period(self) -> Rig {
        let is_morning = jiff::Timestamp::now().as_second() % 86_400 < 43_200;
        self.with("CROUPIER_COLOR__PERIOD_SECONDS", "86400")
            .with("CROUPIER_COLOR__BETTING_SECONDS", "86399")
            .with("CROUPIER_COLOR__UTC_OFFSET", if is_morning { "+06:00" } else { "-06:00" })
    }

    pub fn folder(&self) -> &Path {
        self.casino.folder()
    }

    pub fn sql(&self, statements: &str) {
        self.casino.sql(statements);
    }

    pub fn number(&self, query: &str) -> i64 {
        self.casino.number(query)
    }

    fn command(&self) -> Command {
        let mut command = croupier();
        command.envs(self.environment.iter().cloned());
        command
    }

    pub fn start(&self) -> Process {
        Process::run(&mut self.command(), self.folder())
    }

    /// Does not wait for the server to be ready.
    pub fn spawn(&self) -> Child {
        let mut command = self.command();
        command.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(self.folder());
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Holds every member's record against a running server, and audits it. An audit of a stopped one would tidy
    /// up the write-ahead log, and so spare the next start its recovery.
    pub async fn verify(&self, api: &Api, crowd: &mut [Member]) {
        let folder = self.folder().to_owned();
        let audited = tokio::task::spawn_blocking(move || audit(&folder));
        join_all(crowd.iter_mut().map(|member| member.check(api))).await;
        audited.await.unwrap().unwrap();
    }

    /// Plays the open games out and lets every timer run. Then no stake may be left open.
    pub async fn close(mut self, server: Process, crowd: &mut [Member]) {
        join_all(crowd.iter_mut().map(|member| member.finish(&server))).await;
        assert!(!server.log().contains("panicked"));
        drop(server);
        self.casino.clock.set(Sources::system().clock.now() + PAST_ANY_PERIOD);
        self.casino.resume().await;
        self.casino.clock.advance(Duration::from_secs(TIMER_SECONDS) * Terms::LOBBY_GRACES);
        let settled =
            async || (self.number("SELECT count(*) FROM stakes WHERE closed_at IS NULL") == 0).then_some(());
        eventually("every stake is closed", settled).await;
        crowd.iter_mut().for_each(Member::expect_refunds);
        self.verify(&self.casino, crowd).await;
        self.casino.stop().await;
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = std::fs::read_to_string(self.folder().join("server.log")).unwrap_or_default();
            eprintln!("The server's last lines, newest first:");
            log.lines().rev().take(20).for_each(|line| eprintln!("{line}"));
        }
    }
}
