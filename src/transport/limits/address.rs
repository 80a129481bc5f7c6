//! Whom a request is counted against.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use actix_web::HttpRequest;
use actix_web::http::header::X_FORWARDED_FOR;

use crate::settings::Network;

/// An IPv4 address, or an IPv6 /64: one subscriber has all the addresses in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClientAddress(IpAddr);

impl From<IpAddr> for ClientAddress {
    fn from(address: IpAddr) -> Self {
        ClientAddress(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            version_4 => version_4,
        })
    }
}

impl fmt::Display for ClientAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.0, if self.0.is_ipv6() { "/64" } else { "" })
    }
}

/// Each proxy appends its peer to `X-Forwarded-For`, so the list is believed from the right, up to the first
/// address that is not a trusted proxy's. Whatever stands left of that, the client may have written.
pub(crate) fn sender(request: &HttpRequest, proxies: &[Network]) -> IpAddr {
    let mut sender = request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip());
    let lines = request.headers().get_all(X_FORWARDED_FOR);
    for hop in lines.rev().flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b',')) {
        match read_hop(hop).filter(|_| is_among(proxies, sender)) {
            Some(earlier) => sender = earlier,
            None => break,
        }
    }
    sender
}

pub(super) fn is_among(networks: &[Network], address: IpAddr) -> bool {
    networks.iter().any(|network| network.contains(address))
}

/// Some proxies add the port.
fn read_hop(hop: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(hop).ok()?.trim();
    text.parse().or_else(|_| text.parse::<SocketAddr>().map(|with_port| with_port.ip())).ok()
}

#[cfg(test)]
mod tests {
    use actix_web::test::TestRequest;

    use super::*;

    #[test]
    fn the_client_is_the_right_most_hop_that_is_not_a_trusted_proxy() {
        let proxies = ["10.0.0.0/8", "::1"].map(|text| Network::try_from(text.to_owned()).unwrap());
        let cases: [(&str, &[&str], &str); 12] = [
            ("192.0.2.1", &[], "192.0.2.1"),
            ("192.0.2.1", &["198.51.100.7"], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("10.0.0.1", &["198.51.100.7"], "198.51.100.7"),
            ("10.0.0.1", &["203.0.113.9, 198.51.100.7 ,10.0.0.2"], "198.51.100.7"),
            ("10.0.0.1", &["203.0.113.9", "198.51.100.7", "10.0.0.2"], "198.51.100.7"),
            ("10.0.0.1", &["é, 198.51.100.7:4711"], "198.51.100.7"),
            ("10.0.0.1", &["203.0.113.9, unknown"], "10.0.0.1"),
            ("10.0.0.1", &["10.0.0.3, 10.0.0.2"], "10.0.0.3"),
            ("::ffff:10.0.0.1", &["::ffff:198.51.100.7"], "198.51.100.7"),
            ("::1", &["[2001:db8:1:2:3:4:5:6]:443"], "2001:db8:1:2::/64"),
            ("2001:db8:1:2:ffff::1", &[], "2001:db8:1:2::/64"),
        ];
        for (peer, lines, expected) in cases {
            let request = TestRequest::default().peer_addr(SocketAddr::new(peer.parse().unwrap(), 1));
            let request = lines
                .iter()
                .fold(request, |request, line| request.append_header((X_FORWARDED_FOR, line.as_bytes())));
            let client = ClientAddress::from(sender(&request.to_http_request(), &proxies));
            assert_eq!(client.to_string(), expected, "{peer} with {lines:?}");
        }
    }
}
