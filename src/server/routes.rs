//! Puts every module's routes on the one port.

use actix_cors::Cors;
use actix_web::body::MessageBody;
use actix_web::dev::{Service, ServiceFactory, ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::middleware::{Condition, DefaultHeaders, from_fn};
use actix_web::web::to;

use super::parts::Parts;
use super::{openapi, pages};
use crate::kit::GameList;
use crate::settings::Settings;
use crate::transport::{self, Routes};
use crate::{access, accounts, admin, operator, site};

const PREFLIGHT_CACHE_SECONDS: usize = 3600;

/// A request is tried against each route in turn, and a path with a parameter costs a regular expression. So
/// the busiest come first.
pub fn list(routes: &mut Routes, games: &GameList) {
    games.iter().for_each(|(_, game)| game.routes(routes));
    routes
        .configure(site::routes)
        .configure(accounts::routes)
        .configure(operator::routes)
        .configure(crate::protection::routes)
        .configure(admin::routes)
        .service(openapi::serve);
}

/// Builds one worker thread's routes.
pub fn build(
    parts: &Parts,
) -> actix_web::App<
    impl ServiceFactory<
        ServiceRequest,
        Config = (),
        Response = ServiceResponse<impl MessageBody + use<>>,
        Error = actix_web::Error,
        InitError = (),
    > + use<>,
> {
    let headers =
        DefaultHeaders::new().add(("cache-control", "no-store")).add(("x-content-type-options", "nosniff"));
    let stats = parts.http_stats.clone();
    actix_web::App::new()
        .configure(|config| parts.for_routes.share(config))
        .configure(transport::explain_bad_requests)
        .configure(|config| list(&mut Routes::Served(config), &parts.games))
        .configure(pages::routes)
        .default_service(to(transport::no_such_route))
        .wrap(from_fn(access::find_staff_session))
        .wrap(Condition::new(parts.settings.limits.rate_limiting, from_fn(super::throttle::throttle)))
        .wrap_fn(move |request, routes| admin::count_request(stats.clone(), request, routes))
        .wrap(headers)
        // A later wrapper runs earlier, so refusals carry the CORS headers too.
        .wrap(cors(&parts.settings))
        .wrap_fn(|mut request, routes| {
            transport::connection::hold_chunked_body(&mut request);
            // The connection has seen the real method, and leaves the body out. A socket's handshake is no page.
            if request.method() == Method::HEAD && !request.head().upgrade() {
                request.head_mut().method = Method::GET;
            }
            transport::unescape_dots(&mut request);
            transport::warn_of_unlisted_proxy(request.request());
            routes.call(request)
        })
}

fn cors(settings: &Settings) -> Cors {
    let cors = Cors::default()
        .allow_any_method()
        .allow_any_header()
        .expose_headers(["country-code", "retry-after"])
        .max_age(PREFLIGHT_CACHE_SECONDS);
    settings.web.allowed_origins.iter().fold(cors, |cors, origin| cors.allowed_origin(&origin.0))
}
