//! The host's settings, each declared once with its default. A game declares its own.

mod load;
mod values;

use std::num::NonZeroU32;

use anyhow::ensure;
use croupier_actors::reports::Calendar;
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use load::Sections;
pub use values::{BaseUrl, HeaderName, Network, Origin, Percent, Secret, UtcOffset, WebUrl, ZoneName};

/// Declares a section's keys, each with its default.
macro_rules! section {
    ($name:ident { $($(#[$doc:meta])* $key:ident: $type:ty = $default:expr),* $(,)? }) => {
        #[derive(Clone, Debug, serde::Deserialize, serde::Serialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$doc])* pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                $name { $($key: $default,)* }
            }
        }
    };
}
pub(crate) use section;

macro_rules! sections {
    ($($section:ident: $name:ident $keys:tt)*) => {
        $(section!($name $keys);)*

        pub struct Settings {
            $(pub $section: $name,)*
        }

        impl Settings {
            pub(crate) fn read(sections: &mut Sections) -> anyhow::Result<Settings> {
                let settings = Settings { $($section: sections.read(stringify!($section))?,)* };
                settings.check().map(|()| settings)
            }
        }
    };
}

pub(crate) const fn positive(value: u32) -> NonZeroU32 {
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
    protection: ProtectionSettings {
        /// Zero turns it off.
        reality_check_minutes: u32 = 60,

    }
    socketio: SocketIoSettings {
        ping_interval_ms: NonZeroU32 = positive(25_000),
        ping_timeout_ms: NonZeroU32 = positive(20_000),
        connect_timeout_ms: NonZeroU32 = positive(45_000),
        max_payload: NonZeroU32 = positive(65_536),
    }
    websocket: WebSocketSettings {
        /// For plain WebSockets. Proxies commonly cut a connection that is silent for 60 s.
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
        time_zone: Option<ZoneName> = None,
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

impl ReportSettings {
    pub fn calendar(&self) -> Calendar {
        let fixed = || TimeZone::fixed(Offset::from_seconds(self.utc_offset.seconds).unwrap_or(Offset::UTC));
        Calendar(self.time_zone.clone().map_or_else(fixed, |zone| zone.0))
    }
}

impl Settings {
    /// The rules that a value's type does not hold.
    fn check(&self) -> anyhow::Result<()> {
        ensure!(
            self.wallet.callback_url.is_none() || self.wallet.callback_secret.is_some(),
            "bad setting wallet.callback_secret: it is required with wallet.callback_url"
        );
        ensure!(
            self.wallet.callback_timeout_ms.get() <= 60_000,
            "bad setting wallet.callback_timeout_ms: it must be at most 60000"
        );
        ensure!(
            self.reports.time_zone.is_none() || self.reports.utc_offset == UtcOffset::UTC,
            "bad setting reports.utc_offset: remove it, since reports.time_zone is set"
        );
        ensure!(
            !self.backup.directory.as_os_str().is_empty(),
            "bad setting backup.directory: it must not be empty"
        );
        Ok(())
    }
}

pub(crate) fn millis(setting: NonZeroU32) -> std::time::Duration {
    std::time::Duration::from_millis(setting.get().into())
}

pub(crate) fn seconds(setting: NonZeroU32) -> std::time::Duration {
    std::time::Duration::from_secs(setting.get().into())
}
