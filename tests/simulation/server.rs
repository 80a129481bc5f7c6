//! One life of the server: the wallet and the three games, on the simulation's own thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use croupier_actors::Services;
use croupier_actors::games::color::{ColorGame, ColorTables};
use croupier_actors::games::mines::{Mines, MinesGame};
use croupier_actors::games::monopoly::{Monopoly, MonopolyGame};
use croupier_actors::kit::{Games, HostChange};
use croupier_ledger::runtime::{Clock, Seeds};
use croupier_ledger::{Author, BonusError, Grant, Tx, WalletError};
use croupier_rules::color::Schedule;
use croupier_rules::fairness::{ClientSeed, ServerSeed};
use croupier_rules::monopoly::Rake;
use diesel_migrations::EmbeddedMigrations;
use parking_lot::Mutex;
use rand::RngExt;
use rand::rngs::StdRng;
use sha2::{Digest, Sha256};

use crate::color::Announcements;
use crate::model::{self, Currency};
use crate::sources::ManualClock;

const MIGRATIONS: EmbeddedMigrations = diesel_migrations::embed_migrations!();
/// More turns of the scheduler than a woken timer needs to reach its actor's mailbox.
const QUIET_TURNS: usize = 4;

pub struct RunSeeds {
    pub run: u64,
    pub random: Mutex<StdRng>,
    pub clock: Arc<ManualClock>,
}

impl Seeds for RunSeeds {
    fn server_seed(&self) -> ServerSeed {
        ServerSeed::from_bytes(self.random.lock().random())
    }

    /// It goes by the time, since a failing clock actor asks any number of times.
    fn period_seed(&self) -> ServerSeed {
        ServerSeed::from_bytes(Sha256::digest(format!("{} {}", self.run, self.clock.now().0)).into())
    }

    fn client_seed(&self) -> ClientSeed {
        ClientSeed::from_bytes(self.random.lock().random())
    }
}

/// The settings that differ from one life to the next.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub color_currency: Currency,
    pub rake_hundredths: i64,
    pub max_turns: u32,
}

pub struct Server {
    pub services: Services,
    pub mines: Mines,
    pub color: ColorTables,
    pub monopoly: Monopoly,
    pub options: Options,
}

pub fn span(millis: i64) -> Duration {
    Duration::from_millis(millis.try_into().unwrap())
}

impl Options {
    fn games(self) -> (MinesGame, ColorGame, MonopolyGame) {
        let schedule = Schedule {
            period_seconds: (model::color::PERIOD_MS / 1000) as u32,
            betting_seconds: (model::color::BETTING_MS / 1000) as u32,
            utc_offset_seconds: 0,
        };
        let color = ColorGame { currency: self.color_currency.code.parse().unwrap(), schedule };
        let tables = MonopolyGame {
            rake: Rake::from_hundredths(self.rake_hundredths).unwrap(),
            turn_time: span(model::monopoly::TURN_MS),
            grace: span(model::monopoly::GRACE_MS),
            max_turns: self.max_turns,
            max_open_tables: 1000,
        };
        (
            MinesGame { abandon_after: span(model::mines::ABANDON_MS), min_round: Duration::ZERO },
            color,
            tables,
        )
    }

    pub fn list(self) -> Games {
        let (mines, color, tables) = self.games();
        Games::new(MIGRATIONS, vec![Arc::new(mines), Arc::new(color), Arc::new(tables)])
    }
}

impl Server {
    pub async fn start(services: Services, options: Options, feed: Arc<Announcements>) -> Server {
        let (mines, color, tables) = options.games();
        services.recover_games().await.unwrap();
        Server {
            color: color.start(services.kit_of(&color), feed).await.unwrap(),
            monopoly: tables.start(services.kit_of(&tables), crate::news::encode).await.unwrap(),
            mines: mines.start(services.kit_of(&mines)),
            services,
            options,
        }
    }

    pub async fn change_grant(
        &self,
        change: impl FnOnce(&mut Tx) -> Result<Grant, BonusError> + Send + 'static,
    ) -> Result<(), BonusError> {
        let services = self.services.clone();
        let job = move |tx: &mut Tx| {
            change(tx).map(|grant| services.announce(tx, HostChange::FreeBets(grant.terms.account.player)))
        };
        self.services.wallet.request(job).await
    }

    pub async fn void(&self, kind: &str, id: String) -> Result<(), WalletError> {
        self.services.void(kind, id, Author::command_line(None)).await
    }

    /// Returns once every mailbox and the writer's queue have stayed empty.
    pub async fn quiet(&self) {
        let (wallet, registry) = (&self.services.wallet, &self.services.registry);
        let mut turns = 0;
        while turns < QUIET_TURNS {
            tokio::task::yield_now().await;
            turns += 1;
            if wallet.stats().queued.load(SeqCst) > 0 {
                // Jobs are answered in order, so this waits for those before it.
                _ = wallet.submit(|_| Ok::<_, WalletError>(())).await;
                turns = 0;
            } else if registry.rows().iter().any(|actor| actor.stats.depth() > 0) {
                turns = 0;
            }
        }
    }

    /// How often an actor was rebuilt, on request or after a panic.
    pub fn rebuilds(&self) -> u64 {
        self.services.registry.totals().iter().map(|(_, counters)| counters.restarts.load(SeqCst)).sum()
    }
}
