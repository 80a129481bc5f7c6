//! Counts and times HTTP requests. It groups them by the start of their path, so a client cannot add labels.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use actix_web::dev::{Service, ServiceRequest, ServiceResponse};
use actix_web::web::Data;
use croupier_actors::runtime::Histogram;
use futures_util::FutureExt;

use super::Scrape;
use crate::app::App;

/// The first prefix that fits names the area.
const AREAS: [(&str, &str); 11] = [
    ("/api/game/", "color"),
    ("/ws/", "color"),
    ("/socket.io", "socketio"),
    ("/api/monopoly/", "monopoly"),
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

/// An area with two prefixes counts in the place of its first.
#[derive(Default)]
pub struct HttpStats([Area; AREAS.len()]);

fn place_of(area: &str) -> usize {
    AREAS.iter().position(|&(_, name)| name == area).unwrap_or(AREAS.len() - 1)
}

/// Middleware. A socket's time is that of its handshake.
pub fn count_request<Routes, Body>(
    app: Data<App>,
    request: ServiceRequest,
    routes: &Routes,
) -> impl Future<Output = actix_web::Result<ServiceResponse<Body>>> + use<Routes, Body>
where
    Routes: Service<ServiceRequest, Response = ServiceResponse<Body>, Error = actix_web::Error>,
{
    let area =
        AREAS.iter().find(|(prefix, _)| request.path().starts_with(prefix)).map_or("", |&(_, name)| name);
    let began = Instant::now();
    routes.call(request).inspect(move |reply| {
        let status = reply
            .as_ref()
            .map_or_else(|error| error.as_response_error().status_code(), ServiceResponse::status);
        let area = &app.http_stats.0[place_of(area)];
        area.replies[usize::from(status.as_u16() / 100).clamp(1, 5) - 1].fetch_add(1, Relaxed);
        area.micros.record_micros(began.elapsed());
    })
}

impl HttpStats {
    pub(super) fn report(&self, scrape: &mut Scrape) {
        for (place, (&(_, name), area)) in AREAS.iter().zip(&self.0).enumerate() {
            if place_of(name) != place {
                continue;
            }
            let labels = vec![("area", name.to_owned())];
            scrape.histogram(
                "http_request_duration_seconds",
                "Time until a reply's head.",
                &labels,
                &area.micros,
                1e6,
            );
            for (class, replies) in (1..).zip(&area.replies) {
                let labels = [labels.clone(), vec![("status", format!("{class}xx"))]].concat();
                scrape.counter("http_requests", "HTTP requests answered.", &labels, replies.load(Relaxed));
            }
        }
    }
}
