//! Every setting, declared once with its default.

mod load;
mod values;

use std::num::NonZeroU32;

use anyhow::ensure;
use croupier_actors::currencies::standard_decimals;
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use values::{BaseUrl, HeaderName, Network, Origin, Percent, Secret, UtcOffset, WebUrl};

/// Declares the sections. A key that is not listed here stops the start.
macro_rules! sections {
    ($($section:ident: $name:ident { $($(#[$doc:meta])* $key:ident: $type:ty = $default:expr,)* })*) => {
        #[derive(Clone, Debug, Default, Deserialize, Serialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Settings {
            $(pub $section: $name,)*
        }

        $(
            #[derive(Clone, Debug, Deserialize, Serialize)]
            #[serde(default, deny_unknown_fields)]
            pub struct $name {
                $($(#[$doc])* pub $key: $type,)*
            }

            impl Default for $name {
                fn default() -> Self {
                    $name { $($key: $default,)* }
                }
            }
        )*
    };
}

const fn positive(value: u32) -> NonZeroU32 {
    NonZeroU32::new(value).expect("a default is above zero")
}

sections! {
    operator: OperatorSettings {
        /// Generated when unset, like the key.
        id: Option<Uuid> = None,
        key: Option<Secret> = None,
    }
    demo: DemoSettings {
        enabled: bool = true,
    }
    accounts: AccountSettings {
        registration: bool = true,
    }
    color: ColorSettings {
        currency: Currency = Currency::DEMO,
        utc_offset: UtcOffset = UtcOffset::UTC,
        /// With `betting_seconds`, what `game_settings` starts with in a new database.
        period_seconds: NonZeroU32 = positive(180),
        betting_seconds: NonZeroU32 = positive(150),
    }
    monopoly: MonopolySettings {
        turn_seconds: NonZeroU32 = positive(60),
        grace_seconds: NonZeroU32 = positive(60),
        max_turns: NonZeroU32 = positive(1000),
        rake_percent: Percent = Percent::ZERO,
    }
    mines: MinesSettings {
        abandon_hours: NonZeroU32 = positive(24),
    }
    protection: ProtectionSettings {
        /// Zero turns it off, like the next.
        reality_check_minutes: u32 = 60,
        min_mines_round_ms: u32 = 0,
    }
    socketio: SocketIoSettings {
        ping_interval_ms: NonZeroU32 = positive(25_000),
        ping_timeout_ms: NonZeroU32 = positive(20_000),
        connect_timeout_ms: NonZeroU32 = positive(45_000),
        max_payload: NonZeroU32 = positive(65_536),
    }
    websocket: WebSocketSettings {
        /// For Monopoly and the colour feed. Proxies commonly cut a connection that is silent for 60 s.
        ping_interval_ms: NonZeroU32 = positive(25_000),
        ping_timeout_ms: NonZeroU32 = positive(20_000),
    }
    limits: LimitSettings {
        /// Whether the rates and the limits for each address hold.
        rate_limiting: bool = true,
        exempt: Vec<Network> = Vec::new(),
        requests_per_second: NonZeroU32 = positive(200),
        logins_per_minute: NonZeroU32 = positive(60),
        signups_per_hour: NonZeroU32 = positive(120),
        guests_per_hour: NonZeroU32 = positive(600),
        rooms_per_hour: NonZeroU32 = positive(600),
        free_play_kilobytes_per_day: NonZeroU32 = positive(20_000),
        chat_kilobytes_per_day: NonZeroU32 = positive(1000),
        connections_per_address: NonZeroU32 = positive(2000),
        sockets_per_address: NonZeroU32 = positive(1000),
        rooms_per_address: NonZeroU32 = positive(500),
        socket_messages_per_second: NonZeroU32 = positive(100),
        address_messages_per_second: NonZeroU32 = positive(1000),
        max_sockets: NonZeroU32 = positive(50_000),
        max_rooms: NonZeroU32 = positive(20_000),
        /// How long a request's head may take to arrive, and then its body.
        request_seconds: NonZeroU32 = positive(10),
        /// How long a peer may leave what we sent unread before its connection is closed.
        stall_seconds: NonZeroU32 = positive(30),
    }
    proxy: ProxySettings {
        trusted: Vec<Network> = Network::loopback(),
        country_header: Option<HeaderName> = None,
    }
    web: WebSettings {
        public_url: Option<BaseUrl> = None,
        allowed_origins: Vec<Origin> = Vec::new(),
    }
    staff: StaffSettings {
        /// How long a console session may go unused.
        idle_minutes: NonZeroU32 = positive(30),
    }
    reports: ReportSettings {
        utc_offset: UtcOffset = UtcOffset::UTC,
    }
    wallet: WalletSettings {
        callback_url: Option<WebUrl> = None,
        callback_secret: Option<Secret> = None,
        callback_timeout_ms: NonZeroU32 = positive(5000),
        /// PEM certificates to trust in place of the system's.
        callback_ca_file: Option<std::path::PathBuf> = None,
    }
    backup: BackupSettings {
        /// Zero turns scheduled backups off.
        every_minutes: u32 = 60,
        /// Unset, they are thinned with age.
        keep: Option<NonZeroU32> = None,
        /// A relative path is within the data folder.
        directory: std::path::PathBuf = "backups".into(),
    }
    log: LogSettings {
        format: LogFormat = LogFormat::Text,
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    Json,
}

impl Settings {
    /// The rules that a value's type does not hold.
    fn check(&self) -> anyhow::Result<()> {
        let ColorSettings { currency, period_seconds, betting_seconds, .. } = self.color;
        ensure!(
            standard_decimals(currency).is_some(),
            "color.currency: {currency} is not DEMO, an ISO 4217 code or a supported coin"
        );
        ensure!(
            86_400_u32.is_multiple_of(period_seconds.get()),
            "color.period_seconds: {period_seconds} does not divide a day's 86400 seconds"
        );
        ensure!(
            betting_seconds < period_seconds,
            "color.betting_seconds: {betting_seconds} must be below color.period_seconds, which is {period_seconds}"
        );
        ensure!(
            self.wallet.callback_url.is_none() || self.wallet.callback_secret.is_some(),
            "wallet.callback_secret: it is required with wallet.callback_url"
        );
        ensure!(
            self.wallet.callback_timeout_ms.get() <= 60_000,
            "wallet.callback_timeout_ms: it must be at most 60000"
        );
        ensure!(!self.backup.directory.as_os_str().is_empty(), "backup.directory: it must not be empty");
        Ok(())
    }
}

pub(crate) fn millis(setting: NonZeroU32) -> std::time::Duration {
    std::time::Duration::from_millis(setting.get().into())
}

pub(crate) fn seconds(setting: NonZeroU32) -> std::time::Duration {
    std::time::Duration::from_secs(setting.get().into())
}
