//! What every route can reach.

use std::sync::Arc;
use std::time::Duration;

use croupier_actors::Services;
use croupier_actors::color::ColorGame;
use croupier_actors::mines::Mines;
use croupier_actors::monopoly::Monopoly;
use croupier_actors::players::Sessions;
use croupier_actors::protection::Protection;
use croupier_actors::reports::RunningTotals;
use croupier_actors::staff::Keys;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::accounts::Passwords;
use crate::admin::{History, HttpStats, LoginThrottle};
use crate::callbacks::{self, Callbacks};
use crate::color::Listeners;
use crate::data_dir::{self, DataDir};
use crate::limits::{Capacity, Limits};
use crate::mines::Bridge;
use crate::settings::{self, Settings};
use crate::tokens::{self, Tokens};
use crate::web::OpenSockets;
use crate::web::keys::KeyRing;

pub struct App {
    pub settings: Settings,
    pub services: Services,
    pub color: ColorGame,
    pub color_listeners: Arc<Listeners>,
    pub monopoly: Monopoly,
    pub mines: Mines,
    pub protection: Protection,
    pub socket_io: Bridge,
    /// Set when the operator's wallet holds the real currencies.
    pub callbacks: Option<Arc<Callbacks>>,
    pub sessions: Sessions,
    pub tokens: Tokens,
    pub passwords: Passwords,
    pub login_throttle: LoginThrottle,
    pub history: History,
    pub http_stats: HttpStats,
    pub running_totals: RunningTotals,
    pub operator_id: String,
    pub keys: KeyRing,
    pub limits: Limits,
    pub capacity: Capacity,
    pub sockets: OpenSockets,
    /// Cancelled when the server begins to stop. Every socket closes on it.
    pub stopping: CancellationToken,
}

impl App {
    /// Starts the games, each of which has recovered its open rounds by the time this returns.
    pub async fn start(settings: Settings, data_dir: &DataDir, services: Services) -> anyhow::Result<Self> {
        let operator_id = match settings.operator.id {
            Some(id) => id.to_string(),
            None => data_dir.secret(data_dir::OPERATOR_ID_FILE, || Uuid::new_v4().to_string())?,
        };
        let operator_key = match &settings.operator.key {
            Some(key) => key.expose().to_owned(),
            None => data_dir.secret(data_dir::OPERATOR_KEY_FILE, tokens::random_secret)?,
        };
        let key_file =
            settings.operator.key.is_none().then(|| data_dir.path().join(data_dir::OPERATOR_KEY_FILE));
        let sessions = Sessions::load(&services).await?;
        let token_key = data_dir.secret(data_dir::TOKEN_KEY_FILE, tokens::random_secret)?;
        let callbacks = callbacks::start(&services, &settings.wallet, &operator_id).await?;
        let color_listeners = Arc::<Listeners>::default();
        let capacity = Capacity::claim(&settings.limits);
        Ok(App {
            tokens: Tokens::new(&token_key, &services.epoch, sessions.clone(), services.clock.clone())?,
            sessions,
            color: crate::color::start(&services, &settings.color, color_listeners.clone()).await?,
            color_listeners,
            monopoly: crate::monopoly::start(&services, &settings.monopoly, settings.limits.max_rooms)
                .await?,
            mines: Mines::start(
                services.clone(),
                settings::seconds(settings.mines.abandon_hours) * 3600,
                Duration::from_millis(settings.protection.min_mines_round_ms.into()),
            ),
            protection: Protection::new(services.clone()),
            socket_io: Bridge::new(&settings.socketio),
            callbacks,
            passwords: Passwords::default(),
            login_throttle: LoginThrottle::new(&token_key),
            history: History::start(&services),
            http_stats: HttpStats::default(),
            running_totals: RunningTotals::default(),
            operator_id,
            keys: KeyRing::new(Keys::load(&services).await?, &operator_key, key_file),
            limits: Limits::new(&settings),
            capacity,
            sockets: OpenSockets::new(capacity.sockets),
            stopping: CancellationToken::new(),
            settings,
            services,
        })
    }
}
