//! What every route can reach.

use std::sync::Arc;
use std::time::Duration;

use croupier_actors::Services;
use croupier_actors::color::ColorGame;
use croupier_actors::mines::Mines;
use croupier_actors::monopoly::Monopoly;
use croupier_actors::protection::Protection;
use croupier_actors::reports::RunningTotals;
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
    pub tokens: Tokens,
    pub passwords: Passwords,
    pub login_throttle: LoginThrottle,
    pub history: History,
    pub http_stats: HttpStats,
    pub running_totals: RunningTotals,
    pub operator_id: String,
    pub operator_key_fingerprint: String,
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
        let token_key = data_dir.secret(data_dir::TOKEN_KEY_FILE, tokens::random_secret)?;
        let callbacks = callbacks::start(&services, &settings.wallet, &operator_id).await?;
        let color_listeners = Arc::<Listeners>::default();
        let capacity = Capacity::claim(&settings.limits);
        Ok(App {
            tokens: Tokens::new(&token_key, &services.epoch, services.clock.clone())?,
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
            login_throttle: LoginThrottle::default(),
            history: History::start(&services),
            http_stats: HttpStats::default(),
            running_totals: RunningTotals::default(),
            operator_id,
            operator_key_fingerprint: tokens::fingerprint(&operator_key),
            limits: Limits::new(&settings),
            capacity,
            sockets: OpenSockets::new(capacity.sockets),
            stopping: CancellationToken::new(),
            settings,
            services,
        })
    }
}
