//! Starts every service, and hands each to the routes.

use std::sync::Arc;

use actix_web::web::ServiceConfig;
use croupier_actors::Services;
use croupier_actors::reports::RunningTotals;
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

pub struct Parts {
    pub settings: Shared<Settings>,
    pub games: Shared<GameList>,
    pub services: Shared<Services>,
    pub transport: Shared<Transport>,
    pub platform: Shared<Platform>,
    pub http_stats: Shared<HttpStats>,
    socket_io: Shared<Bridge>,
    tokens: Shared<Tokens>,
    keys: Shared<KeyRing>,
    passwords: Shared<Passwords>,
    sign_in: Shared<SignIn>,
    logins: Shared<Logins>,
    protection: Shared<Protection>,
    backups: Shared<Schedule>,
    history: Shared<History>,
    running_totals: Shared<RunningTotals>,
    document: Shared<Document>,
    pages: Shared<Pages>,
    of_games: Vec<RouteData>,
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
        let (settings, backups) = (Shared::new(settings), Shared::new(backups));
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
        let tokens = Shared::new(Tokens::new(&token_key, &services.epoch, sessions, services.clock.clone())?);
        let platform = Platform::connect(&services, &settings.wallet, operator_id, games.clone()).await?;
        let transport = Shared::new(Transport::new(settings.0.clone()));
        let socket_io = Shared::new(Bridge::new(&settings.socketio));

        services.recover_games().await?;
        let mut of_games = Vec::new();
        for (_, edge) in games.iter() {
            let kit = services.kit_of(&*edge.game());
            of_games.push(
                edge.start(EdgeKit { kit, tokens: tokens.0.clone(), socket_io: socket_io.0.clone() }).await?,
            );
        }
        services.record_operator_id(platform.id.clone()).await?;
        let backing_up = Arc::clone(&backups.0).run(games.actors.clone(), services.clock.clone());
        actix::spawn(transport.stopping.clone().run_until_cancelled_owned(backing_up));
        let passwords = Shared::new(Passwords::default());
        Ok(Parts {
            keys: Shared::new(KeyRing::new(Keys::load(&services).await?, &operator_key, key_file)),

            sign_in: Shared::new(SignIn::new(services.clone(), tokens.0.clone(), &platform)),
            logins: Shared::new(Logins::new(
                services.clone(),
                passwords.0.clone(),
                &token_key,
                &settings.staff,
            )),
            protection: Shared::new(Protection::new((*services).clone())),
            history: Shared::new(History::start(&services)),
            running_totals: Shared::new(RunningTotals::default()),
            document: Shared::new(Document::default()),
            pages: Shared::new(Pages::load(&services, games.clone()).await?),
            http_stats: Shared::new(HttpStats::new(&games)),
            platform: Shared::new(platform),
            services: Shared::new(services),
            games: Shared::new(games),
            settings,
            transport,
            socket_io,
            tokens,
            backups,
            passwords,
            of_games,
        })
    }

    pub fn share(&self, config: &mut ServiceConfig) {
        macro_rules! share {
            ($($service:ident),*) => {
                // Leaving one out does not compile.
                let Parts { $($service,)* of_games } = self;
                $(config.app_data($service.clone());)*
                of_games.iter().for_each(|data| data.share(config));
            };
        }
        share! {
            settings, games, services, transport, platform, http_stats, socket_io, tokens, keys, passwords, sign_in,
            logins, protection, backups, history, running_totals, document, pages
        }
    }
}
