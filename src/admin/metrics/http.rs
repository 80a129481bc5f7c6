//! Counts and times HTTP requests. It groups them by the start of their path, so a client cannot add labels.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use actix_web::dev::{Service, ServiceRequest, ServiceResponse};
use croupier_ledger::runtime::Histogram;
use futures_util::FutureExt;

use super::Scrape;
use crate::kit::GameList;
use crate::transport::Shared;

/// The first prefix that fits names the area. The games' come before these.
const AREAS: [(&str, &str); 7] = [
    ("/api/auth", "auth"),
    ("/api/user/", "user"),
    ("/api/operator/", "operator"),
    ("/api/admin/", "admin"),
    ("/metrics", "monitoring"),
    ("/healthz", "monitoring"),
    ("", "other"),
];

#[derive(Default)]
struct Area {
    /// From 1xx to 5xx.
    replies: [AtomicU64; 5],
    micros: Histogram,
}

pub struct HttpStats {
    prefixes: Vec<(&'static str, &'static str)>,
    areas: BTreeMap<&'static str, Area>,
}

/// Middleware. A socket's time is that of its handshake.
pub fn count_request<Routes, Body>(
    stats: Shared<HttpStats>,
    request: ServiceRequest,
    routes: &Routes,
) -> impl Future<Output = actix_web::Result<ServiceResponse<Body>>> + use<Routes, Body>
where
    Routes: Service<ServiceRequest, Response = ServiceResponse<Body>, Error = actix_web::Error>,
{
    let area = stats
        .prefixes
        .iter()
        .find(|(prefix, _)| request.path().starts_with(prefix))
        .map_or("other", |&(_, name)| name);
    let began = Instant::now();
    routes.call(request).inspect(move |reply| {
        let status = reply
            .as_ref()
            .map_or_else(|error| error.as_response_error().status_code(), ServiceResponse::status);
        let area = &stats.areas[area];
        area.replies[usize::from(status.as_u16() / 100).clamp(1, 5) - 1].fetch_add(1, Relaxed);
        area.micros.record_micros(began.elapsed());
    })
}

impl HttpStats {
    pub fn new(games: &GameList) -> Self {
        let prefixes: Vec<_> =
            games.iter().flat_map(|(_, game)| game.card().http_areas).copied().chain(AREAS).collect();
        HttpStats { areas: prefixes.iter().map(|&(_, name)| (name, Area::default())).collect(), prefixes }
    }

    pub(super) fn report(&self, scrape: &mut Scrape) {
        for (&name, area) in &self.areas {
            let mut scrape = scrape.labelled("area", name);
            scrape.seconds("http_request_duration_seconds", "Time until a reply's head.", &area.micros);
            for (class, replies) in (1..).zip(&area.replies) {
                let mut scrape = scrape.labelled("status", format!("{class}xx"));
                scrape.counter("http_requests", "HTTP requests answered.", replies.load(Relaxed));
            }
        }
    }
}
