//! Starts every service, and hands each to the routes.

use std::sync::Arc;

use croupier_actors::Services;
use croupier_actors::reports::{Digest, RunningTotals};
use croupier_actors::staff::Keys;
use croupier_ledger::Sessions;
use croupier_ledger::protection::Protection;
use uuid::Uuid;

use super::openapi::Document;
use crate::access::keys::KeyRing;
use crate::access::{Passwords, Tokens, tokens};
use crate::accounts::SignIn;
use crate::admin::{History, HttpStats, Logins};
use crate::backups::Schedule;
use crate::callbacks::Platform;
use crate::data_dir::{self, DataDir};
use crate::kit::{EdgeKit, GameList, RouteData};
use crate::pages::Pages;
use crate::settings::Settings;
use crate::transport::socket_io::Bridge;
use crate::transport::{Shared, Transport};

/// The services that the server itself uses, and all that its routes can take.
pub struct Parts {
    pub settings: Shared<Settings>,
    pub games: Shared<GameList>,
    pub services: Shared<Services>,
    pub transport: Shared<Transport>,
    pub platform: Shared<Platform>,
    pub http_stats: Shared<HttpStats>,
    pub for_routes: RouteData,
}

impl Parts {
    /// Each game has recovered its open rounds by the time this returns.
    pub async fn start(
        settings: Settings,
        games: GameList,
        data_dir: &DataDir,
        services: Services,
        backups: Schedule,
    ) -> anyhow::Result<Self> {
        let mut for_routes = RouteData::default();
        let (settings, backups) = (for_routes.add(settings), for_routes.add(backups));
        let operator_id = match settings.operator.id {
            Some(id) => id.to_string(),
            None => data_dir.secret(data_dir::OPERATOR_ID_FILE, || Uuid::new_v4().to_string())?,
        };
        let (operator_key, key_file) = match &settings.operator.key {
            Some(key) => (key.expose().to_owned(), None),
            None => (
                data_dir.secret(data_dir::OPERATOR_KEY_FILE, tokens::random_secret)?,
                Some(data_dir.path().join(data_dir::OPERATOR_KEY_FILE)),
            ),
        };
        let token_key = data_dir.secret(data_dir::TOKEN_KEY_FILE, tokens::random_secret)?;
        let sessions = Sessions::load(&services.readers).await?;
        let tokens =
            for_routes.add(Tokens::new(&token_key, &services.epoch, sessions, services.clock.clone())?);
        let platform = Platform::connect(&services, &settings.wallet, operator_id, games.clone()).await?;
        let transport = for_routes.add(Transport::new(settings.0.clone()));
        let socket_io = for_routes.add(Bridge::new(&settings.socketio));

        services.recover_games().await?;
        for (_, edge) in games.iter() {
            let kit = services.kit_of(&*edge.game());
            let kit = EdgeKit { kit, tokens: tokens.0.clone(), socket_io: socket_io.0.clone() };
            for_routes.append(edge.start(kit).await?);
        }
        services.record_operator_id(platform.id.clone()).await?;
        let backing_up = Arc::clone(&backups.0).run(games.actors.clone(), services.clock.clone());
        actix::spawn(transport.stopping.clone().run_until_cancelled_owned(backing_up));
        let digest = Digest::new(services.clone(), settings.reports.calendar());
        actix::spawn(transport.stopping.clone().run_until_cancelled_owned(digest.clone().keep_up()));
        let passwords = for_routes.add(Passwords::default());
        for_routes.add(KeyRing::new(Keys::load(&services).await?, &operator_key, key_file));
        for_routes.add(SignIn::new(services.clone(), tokens.0, &platform));
        for_routes.add(Logins::new(services.clone(), passwords.0, &token_key, &settings.staff));
        for_routes.add(Protection::new((*services).clone()));
        for_routes.add(History::start(&services));
        for_routes.add(RunningTotals::default());
        for_routes.add(digest);
        for_routes.add(Document::default());
        for_routes.add(Pages::load(&services, games.clone()).await?);
        Ok(Parts {
            http_stats: for_routes.add(HttpStats::new(&games)),
            platform: for_routes.add(platform),
            services: for_routes.add(services),
            games: for_routes.add(games),
            settings,
            transport,
            for_routes,
        })
    }
}
