//! Puts every module's routes on the one port.

use actix_cors::Cors;
use actix_web::body::MessageBody;
use actix_web::dev::{Service, ServiceFactory, ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::middleware::{Condition, DefaultHeaders, from_fn};
use actix_web::web::{Data, to};

use crate::app::App;
use crate::openapi::Routes;
use crate::{accounts, admin, color, monopoly, openapi, operator, pages, site, web};

const PREFLIGHT_CACHE_SECONDS: usize = 3600;

/// A request is tried against each route in turn, and a path with a parameter costs a regular expression. So
/// the busiest come first.
pub fn list(routes: &mut Routes) {
    routes
        .configure(color::routes)
        .configure(site::routes)
        .configure(accounts::routes)
        .configure(crate::mines::routes)
        .configure(monopoly::routes)
        .configure(operator::routes)
        .configure(crate::protection::routes)
        .configure(admin::routes)
        .service(openapi::serve);
}

/// Builds one worker thread's routes.
pub fn build(
    app: Data<App>,
) -> actix_web::App<
    impl ServiceFactory<
        ServiceRequest,
        Config = (),
        Response = ServiceResponse<impl MessageBody>,
        Error = actix_web::Error,
        InitError = (),
    >,
> {
    let headers =
        DefaultHeaders::new().add(("cache-control", "no-store")).add(("x-content-type-options", "nosniff"));
    let counted = app.clone();
    actix_web::App::new()
        .configure(web::explain_bad_requests)
        .configure(|config| list(&mut Routes::Served(config)))
        .configure(pages::routes)
        .default_service(to(web::no_such_route))
        .wrap(from_fn(web::find_staff_session))
        .wrap(Condition::new(app.settings.limits.rate_limiting, from_fn(crate::limits::throttle)))
        .wrap_fn(move |request, routes| admin::count_request(counted.clone(), request, routes))
        .wrap(headers)
        // A later wrapper runs earlier, so refusals carry the CORS headers too.
        .wrap(cors(&app))
        .wrap_fn(|mut request, routes| {
            web::connection::hold_chunked_body(&mut request);
            // The connection has seen the real method, and leaves the body out. A socket's handshake is no page.
            if request.method() == Method::HEAD && !request.head().upgrade() {
                request.head_mut().method = Method::GET;
            }
            web::unescape_dots(&mut request);
            web::warn_of_unlisted_proxy(request.request());
            routes.call(request)
        })
        .app_data(app)
}

fn cors(app: &App) -> Cors {
    let cors = Cors::default()
        .allow_any_method()
        .allow_any_header()
        .expose_headers(["country-code", "retry-after"])
        .max_age(PREFLIGHT_CACHE_SECONDS);
    app.settings.web.allowed_origins.iter().fold(cors, |cors, origin| cors.allowed_origin(&origin.0))
}
