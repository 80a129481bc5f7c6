//! The server inside the test's process, on a clock and seeds that the test controls.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;

use croupier::Server;
use croupier::data_dir::{DataDir, database_path};
use croupier::games::BUILT_IN;
use croupier::kit::Config;
use croupier_actors::Services;
use croupier_actors::restore::make_safe;
use croupier_ledger::GameWallet;
use croupier_ledger::runtime::Sources;
use croupier_ledger::storage::GameScope;
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::BigInt;
use tempfile::TempDir;
use tokio::sync::oneshot;

use super::{Api, ManualClock, OPERATOR_ID, OPERATOR_KEY, ScriptedSeeds, at, audit, eventually};

/// When it is dropped, `croupier audit` must pass.
pub struct Casino {
    pub clock: Arc<ManualClock>,
    pub seeds: Arc<ScriptedSeeds>,
    /// The settings file. A change takes effect at the next start.
    pub settings: String,
    /// Shared with the server's thread: a server whose files vanish ends the process.
    folder: Arc<TempDir>,
    running: Option<Running>,
    tampered: bool,
}

struct Running {
    api: Api,
    services: Services,

    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl Casino {
    pub async fn start() -> Casino {
        Casino::with("").await
    }

    pub async fn with(settings: &str) -> Casino {
        let mut casino = Casino::stopped(settings);
        casino.resume().await;
        casino
    }

    /// For a test that sets the clock or queues seeds before it calls `resume`.
    pub fn stopped(settings: &str) -> Casino {
        Casino {
            clock: Arc::new(ManualClock::new(at("2025-10-18T00:00:00Z"))),
            seeds: Arc::default(),
            settings: settings.to_owned(),
            folder: Arc::new(TempDir::new().unwrap()),
            running: None,
            tampered: false,
        }
    }

    /// Starts the server on the same data, and a new port. Rate limits and backups are off unless the settings name them.
    pub async fn resume(&mut self) {
        let mut environment =
            vec![("CROUPIER_OPERATOR__ID", OPERATOR_ID), ("CROUPIER_OPERATOR__KEY", OPERATOR_KEY)];
        if !self.settings.contains("rate_limiting") {
            environment.push(("CROUPIER_LIMITS__RATE_LIMITING", "false"));
        }
        if !self.settings.contains("[backup]") {
            environment.push(("CROUPIER_BACKUP__EVERY_MINUTES", "0"));
        }
        let config = Config::parse(
            &self.settings,
            environment.into_iter().map(|(name, value)| (name.into(), value.into())),
            BUILT_IN,
        )
        .unwrap();
        let sources = Sources { clock: self.clock.clone(), seeds: self.seeds.clone() };
        // A child process that another test is starting can hold the last run's lock for a moment.
        let data_dir =
            eventually("the data folder is free", async || DataDir::lock(self.folder.path()).ok()).await;
        let ((started, ready), (stop, stop_requested)) = (oneshot::channel(), oneshot::channel());
        let folder = self.folder.clone();
        let thread = std::thread::spawn(move || {
            let _folder = folder;
            actix::System::new().block_on(async {
                let server = Server::start("127.0.0.1:0", data_dir, config, sources).await.unwrap();
                _ = started.send((server.address(), server.services().clone()));
                _ = stop_requested.await;
                server.stop().await;
            });
        });
        let (address, services) = ready.await.expect("the server starts");
        self.running = Some(Running { api: Api::new(address), services, stop, thread });
    }

    pub async fn stop(&mut self) {
        let Running { stop, thread, .. } = self.running.take().unwrap();
        drop(stop);
        tokio::task::spawn_blocking(|| thread.join().unwrap()).await.unwrap();
    }

    pub async fn restart(&mut self) {
        self.stop().await;
        self.resume().await;
    }

    pub fn services(&self) -> &Services {
        &self.running.as_ref().unwrap().services
    }

    /// The wallet as a game with this id gets it.
    pub fn wallet_of(&self, id: &'static str) -> GameWallet {
        self.services().kit(GameScope { id, also_writes: &[] }).wallet
    }

    /// What `croupier restore` does to a database, on the test's clock. The server must be stopped.
    pub fn restore_in_place(&self) {
        let (path, games) = (database_path(self.folder()), Config::parse("", [], BUILT_IN).unwrap().games);
        let sources = Sources { clock: self.clock.clone(), seeds: self.seeds.clone() };
        let restore =
            move || actix::System::new().block_on(make_safe(&path, &games.actors, sources)).unwrap();
        std::thread::spawn(restore).join().unwrap();
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A connection of the test's own, as an operator's shell would have.
    pub fn database(&self) -> SqliteConnection {
        let mut db = SqliteConnection::establish(database_path(self.folder()).to_str().unwrap()).unwrap();
        db.batch_execute("PRAGMA busy_timeout = 30000").unwrap();
        db
    }

    /// Also the way to inject faults: a trigger's `RAISE(ABORT, ..)` fails one job, `RAISE(ROLLBACK, ..)` its batch.
    pub fn sql(&self, statements: &str) {
        self.database().batch_execute(statements).unwrap();
    }

    /// The one integer that `query` selects.
    pub fn number(&self, query: &str) -> i64 {
        diesel::select(diesel::dsl::sql::<BigInt>(&format!("({query})")))
            .get_result(&mut self.database())
            .unwrap()
    }

    /// Edits the database by hand, and returns the report of the audit, which must now fail.
    pub fn tamper(&mut self, statements: &str) -> String {
        self.tampered = true;
        self.sql(statements);
        audit(self.folder()).expect_err("the audit notices")
    }
}

impl Deref for Casino {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.running.as_ref().expect("the server is running").api
    }
}

impl Drop for Casino {
    fn drop(&mut self) {
        if !self.tampered && !std::thread::panicking() {
            audit(self.folder()).unwrap();
        }
    }
}
