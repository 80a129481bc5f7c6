//! The kinds of value that settings take. Each is checked as it is read.

use std::fmt;
use std::net::IpAddr;

use croupier_rules::money::{Currency, Denomination};
use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use url::Url;

/// How `croupier check-settings` shows each kind.
macro_rules! shown_as {
    ($($type:ty => |$value:ident| $text:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                serializer.collect_str(&$text)
            }
        }
    )*};
}

shown_as! {
    Secret => |secret| format!("{secret:?}");
    UtcOffset => |offset| offset;
    ZoneName => |zone| zone.0.iana_name().unwrap_or("UTC");
    Percent => |percent| percent.decimal();
    Network => |network| network.0;
    HeaderName => |name| name.0;
    // A URL's user and query may be credentials.
    WebUrl => |url| format!("{}{}", url.0.origin().ascii_serialization(), url.0.path());
    Origin => |origin| origin.0;
    BaseUrl => |url| url.0;
}

/// Text that `Debug` and error messages withhold.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("(withheld)")
    }
}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // serde's own message would quote the value.
        let text = String::deserialize(deserializer).ok().filter(|text| !text.trim().is_empty());
        text.map(|text| Secret(text.trim().to_owned()))
            .ok_or_else(|| serde::de::Error::custom("it must be text in quotes, and not empty"))
    }
}

/// Such as `+05:30`. Every offset in use is a whole number of quarter hours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct UtcOffset {
    pub seconds: i32,
}

impl UtcOffset {
    pub const UTC: UtcOffset = UtcOffset { seconds: 0 };
}

impl fmt::Display for UtcOffset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, minutes) = (if self.seconds < 0 { '-' } else { '+' }, self.seconds.abs() / 60);
        write!(formatter, "{sign}{:02}:{:02}", minutes / 60, minutes % 60)
    }
}

impl TryFrom<String> for UtcOffset {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let offset = jiff::fmt::strtime::parse("%:z", text.trim()).ok().and_then(|parsed| parsed.offset());
        let seconds = offset
            .map(|offset| offset.seconds())
            .filter(|seconds| seconds.abs() <= 14 * 3600 && seconds % 900 == 0);
        seconds
            .map(|seconds| UtcOffset { seconds })
            .ok_or(format!("{text:?} is not an offset such as \"+05:30\", in quarter hours up to 14:00"))
    }
}

/// Such as `Europe/Malta`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct ZoneName(pub jiff::tz::TimeZone);

impl TryFrom<String> for ZoneName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let zone = jiff::tz::TimeZone::get(text.trim()).ok().filter(|zone| !zone.is_unknown());
        zone.map(ZoneName).ok_or(format!("{text:?} is not the name of a time zone, such as \"Europe/Malta\""))
    }
}

/// From 0 to 100, with at most two decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Percent {
    pub hundredths: u32,
}

impl Percent {
    pub const ZERO: Percent = Percent { hundredths: 0 };

    pub fn decimal(self) -> Decimal {
        Decimal::new(self.hundredths.into(), 2).normalize()
    }
}

impl TryFrom<toml::Value> for Percent {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let hundredths = Denomination { currency: Currency::DEMO, decimals: 2 }.parse_or_zero(&text).ok();
        let hundredths = hundredths
            .and_then(|amount| u32::try_from(amount.0).ok())
            .filter(|&hundredths| hundredths <= 10_000);
        hundredths
            .map(|hundredths| Percent { hundredths })
            .ok_or(format!("{value} is not a number from 0 to 100 with at most two decimals"))
    }
}

/// One address, or a range such as `10.0.0.0/8`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Network(ipnet::IpNet);

impl Network {
    pub fn loopback() -> Vec<Network> {
        ["127.0.0.0/8", "::1/128"].map(|range| Network(range.parse().expect("it is a range"))).into()
    }

    pub fn contains(self, address: IpAddr) -> bool {
        self.0.contains(&address.to_canonical())
    }
}

impl TryFrom<String> for Network {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let network = text.trim().parse().ok().or_else(|| text.trim().parse::<IpAddr>().ok().map(Into::into));
        network
            .map(Network)
            .ok_or(format!("{text:?} is neither an IP address nor a range such as \"10.0.0.0/8\""))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct HeaderName(pub actix_web::http::header::HeaderName);

impl TryFrom<String> for HeaderName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.trim().parse().map(HeaderName).map_err(|_| format!("{text:?} is not the name of an HTTP header"))
    }
}

/// An `http` or `https` URL.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct WebUrl(pub Url);

impl TryFrom<String> for WebUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = Url::parse(text.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        url.map(WebUrl).ok_or("it must be a URL that begins with http:// or https://")
    }
}

/// What links begin with. It has no slash at its end.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(pub String);

impl TryFrom<String> for BaseUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let WebUrl(url) = text.try_into()?;
        let base = format!("{}{}", url.origin().ascii_serialization(), url.path());
        if base != url.as_str() {
            return Err("it must have no user, query or fragment");
        }
        Ok(BaseUrl(base.trim_end_matches('/').to_owned()))
    }
}

/// A site as browsers name it, such as `https://casino.example`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Origin(pub String);

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bare =
            WebUrl::try_from(text.clone()).ok().filter(|url| url.0.path() == "/" && url.0.query().is_none());
        let origin = bare
            .map(|url| url.0.origin().ascii_serialization())
            .filter(|origin| !origin.contains(['*', ';', ',', '\'']));
        origin.map(Origin).ok_or(format!(
            "{text:?} is not an origin such as \"https://casino.example\", without a path or a wildcard"
        ))
    }
}
