//! What a proxy in front of us says about a request. Only a trusted one is believed.

use std::sync::Once;

use actix_web::HttpRequest;
use actix_web::http::header::{self, X_FORWARDED_FOR, X_FORWARDED_HOST, X_FORWARDED_PROTO};

use super::Transport;
use super::limits::{ClientAddress, sender};

fn is_from_trusted_proxy(request: &HttpRequest) -> bool {
    let trusted = &Transport::of(request).settings.proxy.trusted;
    request.peer_addr().is_some_and(|peer| trusted.iter().any(|network| network.contains(peer.ip())))
}

/// Each proxy of a chain may add its own value, so the first is the one that the visitor saw.
fn from_proxy(request: &HttpRequest, name: impl header::AsHeaderName) -> Option<&str> {
    let list = request.headers().get(name).filter(|_| is_from_trusted_proxy(request))?.to_str().ok()?;
    list.split(',').map(str::trim).find(|value| !value.is_empty())
}

/// Where a request comes from, whether or not rate limiting is on.
pub fn client_address(request: &HttpRequest) -> ClientAddress {
    sender(request, &Transport::of(request).settings.proxy.trusted).into()
}

/// Says so once in the life of the process.
pub fn warn_of_unlisted_proxy(request: &HttpRequest) {
    static WARNED: Once = Once::new();
    let forwarded = [X_FORWARDED_FOR, X_FORWARDED_PROTO, X_FORWARDED_HOST, header::FORWARDED];
    if let Some(header) = forwarded.iter().find(|&name| request.headers().contains_key(name))
        && let Some(peer) = request.peer_addr().filter(|_| !is_from_trusted_proxy(request))
    {
        WARNED.call_once(|| {
            tracing::warn!(
                peer = %peer.ip(),
                %header,
                "ignoring forwarded headers; if this peer is your proxy, list it in proxy.trusted, or all players share one address's limits"
            );
        });
    }
}

/// The caller's two-letter country code, or `XX`.
pub fn country(request: &HttpRequest) -> String {
    let reported = Transport::of(request)
        .settings
        .proxy
        .country_header
        .as_ref()
        .and_then(|name| from_proxy(request, &name.0));
    reported
        .filter(|code| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .unwrap_or("XX")
        .to_ascii_uppercase()
}

pub fn is_https(request: &HttpRequest) -> bool {
    from_proxy(request, X_FORWARDED_PROTO).is_some_and(|scheme| scheme.eq_ignore_ascii_case("https"))
}

/// What our links begin with: `web.public_url`, or else the scheme and host by which the caller reached us.
pub fn origin(request: &HttpRequest) -> String {
    if let Some(base) = &Transport::of(request).settings.web.public_url {
        return base.0.clone();
    }
    let scheme = if is_https(request) { "https" } else { "http" };
    let direct = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let host = from_proxy(request, X_FORWARDED_HOST).or(direct).unwrap_or(request.app_config().host());
    format!("{scheme}://{host}")
}
