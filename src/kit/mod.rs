//! What a game is to the edge, and what it is built from here.

pub(crate) mod balance;
mod bonus;
mod config;
pub mod days;
pub mod download;
pub mod feed;
mod list;
pub mod spreadsheet;

use std::sync::Arc;

use actix_web::web::{Data, ServiceConfig};
use croupier_actors::kit::{Fact, Game};
use croupier_ledger::Kit;
use croupier_rules::fairness::ServerSeed;
use croupier_rules::money::Currency;
use futures_util::future::LocalBoxFuture;
use rust_embed::{Embed, EmbeddedFile};

pub use balance::BalanceFeed;
pub use bonus::Bonus;
pub use config::Config;
pub use list::GameList;

use crate::access::Tokens;
use crate::settings::Sections;
use crate::transport::socket_io::Bridge;
use crate::transport::{Routes, Shared};

/// Makes a game from its settings.
pub type Plugin = fn(&mut Sections) -> anyhow::Result<Arc<dyn GameEdge>>;

/// No method has a default, so that a game cannot leave one out unawares.
pub trait GameEdge: Send + Sync {
    /// Its side among the actors.
    fn game(&self) -> Arc<dyn Game>;

    fn card(&self) -> Card;

    /// Its routes and sockets. They take what [`Self::start`] gave as `Data`.
    fn routes(&self, routes: &mut Routes);

    /// Starts its actors. [`Game::recover`] has run.
    fn start(&self, kit: EdgeKit) -> LocalBoxFuture<'_, anyhow::Result<RouteData>>;

    /// A file of its pages, served under `/games/<id>/`. It has at least `index.html`, which is also `/<id>`,
    /// `cover.svg`, `text/en.json`, `console.js` and `verify.js`, and may have `lobby.js`.
    fn file(&self, path: &str) -> Option<EmbeddedFile>;

    /// Fields that it adds to `/api/site`.
    fn site_fields(&self) -> Vec<(&'static str, serde_json::Value)>;

    /// Its settings, as the console shows them. No secret belongs among them.
    fn shown_settings(&self) -> Vec<Fact>;

    /// Adds its help and options to `croupier verify <id>`.
    fn verify_options(&self, command: clap::Command) -> clap::Command;

    /// Prints the result to standard output, and nothing else there, so that scripts can read it.
    ///
    /// # Errors
    /// The options describe no round.
    fn verify(&self, options: &clap::ArgMatches) -> anyhow::Result<()>;
}

#[derive(Clone, Copy)]
pub struct Card {
    pub name: &'static str,
    /// One or two sentences for the lobby.
    pub blurb: &'static str,
    /// What the operator's wallet calls it.
    pub game_mode: &'static str,
    /// What a login that names no currency gets, if the game has a say in that.
    pub login_currency: Option<Currency>,
    pub takes_free_bets: bool,
    /// The beginnings of its routes' paths, each with its `area` in `/metrics`.
    pub http_areas: &'static [(&'static str, &'static str)],
}

/// All that a game gets of the server.
pub struct EdgeKit {
    pub kit: Kit,
    pub tokens: Arc<Tokens>,
    pub socket_io: Arc<Bridge>,
}

type Share = Box<dyn Fn(&mut ServiceConfig) + Send + Sync>;

/// What routes share: a running game's state, or the host's services.
#[derive(Default)]
pub struct RouteData(Vec<Share>);

impl RouteData {
    pub fn new<T: Send + Sync + 'static>(value: T) -> Self {
        let data = Data::new(value);
        RouteData(vec![Box::new(move |config| _ = config.app_data(data.clone()))])
    }

    /// For the host, whose routes take the service as [`Shared`].
    pub(crate) fn add<T: Send + Sync + 'static>(&mut self, service: T) -> Shared<T> {
        let service = Shared(Arc::new(service));
        let kept = service.clone();
        self.0.push(Box::new(move |config| _ = config.app_data(kept.clone())));
        service
    }

    pub(crate) fn append(&mut self, more: RouteData) {
        self.0.extend(more.0);
    }

    pub(crate) fn share(&self, config: &mut ServiceConfig) {
        self.0.iter().for_each(|share| share(config));
    }
}

/// A release build has these inside it.
#[derive(Embed)]
#[folder = "static"]
pub(crate) struct StaticFiles;

/// For [`GameEdge::verify`]. It shows the seed's commitment, to hold against the one published before the round.
pub fn revealed_seed(server_seed: String) -> ServerSeed {
    let seed = ServerSeed::from_text(server_seed);
    eprintln!("hashedServerSeed: {}", seed.commitment());
    seed
}
