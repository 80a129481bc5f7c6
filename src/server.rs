//! Starts and stops the whole server.

use std::net::{SocketAddr, TcpListener};

use actix_web::HttpServer;
use actix_web::dev::ServerHandle;
use actix_web::web::Data;
use anyhow::Context;
use croupier_actors::Services;
use croupier_actors::color::ColorGame;
use croupier_actors::runtime::Sources;
use socket2::SockRef;

use crate::admin::SetupLink;
use crate::app::App;
use crate::data_dir::{self, DataDir};
use crate::settings::{self, Settings};
use crate::web::connection;
use crate::{MIGRATIONS, routes};

/// How long requests in flight get once the server stops.
const DRAIN_SECONDS: u64 = 2;
const LISTEN_BACKLOG: i32 = 4096;

pub struct Server {
    address: SocketAddr,
    app: Data<App>,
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
        settings: Settings,
        sources: Sources,
    ) -> anyhow::Result<Server> {
        let listener = TcpListener::bind(listen).with_context(|| format!("cannot listen on {listen}"))?;
        SockRef::from(&listener).listen(LISTEN_BACKLOG)?;
        let address = listener.local_addr()?;
        let services = Services::open(&data_dir::database_path(data_dir.path()), MIGRATIONS, sources).await?;
        let app = Data::new(App::start(settings, &data_dir, services).await?);
        let (shared, doorman) = (app.clone(), app.clone());
        let workers = std::thread::available_parallelism().map_or(1, usize::from);
        let http = HttpServer::new(move || routes::build(shared.clone()))
            .workers(workers)
            .max_connections(app.capacity.connections.div_ceil(workers))
            .client_request_timeout(settings::seconds(app.settings.limits.request_seconds))
            .on_connect(move |stream, kept| connection::admit(&doorman, stream, kept))
            .disable_signals()
            .shutdown_timeout(DRAIN_SECONDS)
            .listen(listener)?
            .run();
        let handle = http.handle();
        actix::spawn(http);
        Ok(Server { address, app, http: handle, _data_dir: data_dir })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn operator_id(&self) -> &str {
        &self.app.operator_id
    }

    pub fn services(&self) -> &Services {
        &self.app.services
    }

    pub fn color(&self) -> &ColorGame {
        &self.app.color
    }

    /// A new one-time link that creates the first admin, in place of any earlier one. `None` once there is an admin.
    ///
    /// # Errors
    /// The link cannot be stored.
    pub async fn invite_first_admin(&self) -> anyhow::Result<Option<String>> {
        let link = SetupLink::random();
        let hash = link.hash();
        let wanted = self.app.services.wallet.submit(move |tx| tx.roster().invite_first_admin(&hash)).await?;
        Ok(wanted.then(|| link.url(&format!("http://{}", self.address), None)))
    }

    /// Closes the sockets, lets requests in flight finish, and commits what is queued.
    pub async fn stop(self) {
        self.app.stopping.cancel();
        self.http.stop(true).await;
        self.app.services.close().await;
    }
}
