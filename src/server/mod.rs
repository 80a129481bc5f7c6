//! Starts and stops the whole server.

mod http;
mod openapi;
mod pages;
mod parts;
mod routes;
mod throttle;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use actix_web::dev::ServerHandle;
use anyhow::Context;
use croupier_actors::Services;
use croupier_actors::staff::Roster;
use croupier_ledger::runtime::Sources;
use socket2::SockRef;

use crate::admin::SetupLink;
use crate::backups;
use crate::data_dir::{self, DataDir};
use crate::kit::Config;
use parts::Parts;

/// How long the actors get to empty their mailboxes once the server stops.
const ACTOR_DRAIN: Duration = Duration::from_secs(2);
const LISTEN_BACKLOG: i32 = 4096;

pub struct Server {
    address: SocketAddr,
    parts: Arc<Parts>,
    http: ServerHandle,
    _data_dir: DataDir,
}

impl Server {
    /// Recovers the open games and begins to serve. Call it inside an actix system.
    ///
    /// # Errors
    /// The address is taken, or the data folder cannot be used.
    pub async fn start(
        listen: &str,
        data_dir: DataDir,
        Config { settings, games, .. }: Config,
        sources: Sources,
    ) -> anyhow::Result<Server> {
        let listener = TcpListener::bind(listen).with_context(|| format!("cannot listen on {listen}"))?;
        SockRef::from(&listener).listen(LISTEN_BACKLOG)?;
        let address = listener.local_addr()?;
        backups::before_migrating(data_dir.path(), &settings.backup, &games.actors)?;
        let backups = backups::Schedule::new(data_dir.path(), &settings.backup, sources.clock.now())?;
        let services =
            Services::open(&data_dir::database_path(data_dir.path()), games.actors.clone(), sources).await?;
        services.wallet.guard_files(backups::folder(data_dir.path(), &settings.backup));
        let parts = Arc::new(Parts::start(settings, games, &data_dir, services, backups).await?);
        let http = http::serve(listener, parts.clone())?;
        let handle = http.handle();
        actix::spawn(http);
        Ok(Server { address, parts, http: handle, _data_dir: data_dir })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where browsers reach it, as far as it knows.
    pub fn url(&self) -> String {
        let public = self.parts.settings.web.public_url.as_ref();
        public.map_or_else(|| format!("http://{}", self.address), |base| base.0.clone())
    }

    pub fn operator_id(&self) -> &str {
        &self.parts.platform.id
    }

    pub fn services(&self) -> &Services {
        &self.parts.services
    }

    /// A new one-time link that creates the first admin, in place of any earlier one. `None` once there is an admin.
    ///
    /// # Errors
    /// The link cannot be stored.
    pub async fn invite_first_admin(&self) -> anyhow::Result<Option<String>> {
        let link = SetupLink::random();
        let hash = link.hash();
        let wanted =
            self.parts.services.wallet.submit(move |tx| Roster::of(tx).invite_first_admin(&hash)).await?;
        Ok(wanted.then(|| link.url(&self.url(), None)))
    }

    /// Closes the sockets, lets the actors and requests in flight finish, and commits what is queued.
    pub async fn stop(self) {
        self.http.pause().await;
        self.parts.transport.stopping.cancel();
        // The actors live on the HTTP workers' threads, and would end with them.
        _ = tokio::time::timeout(ACTOR_DRAIN, mailboxes_empty(&self.parts.services)).await;
        self.http.stop(true).await;
        self.parts.services.close().await;
    }
}

/// One message can lead to the next, so it waits until a whole interval has passed without any.
async fn mailboxes_empty(services: &Services) {
    let handled =
        || -> u64 { services.registry.totals().iter().map(|(_, kind)| kind.handled.load(Relaxed)).sum() };
    loop {
        let before = handled();
        tokio::time::sleep(Duration::from_millis(20)).await;
        if services.registry.rows().iter().all(|actor| actor.stats.depth() == 0) && handled() == before {
            return;
        }
    }
}
