//! The threads that serve connections. This is actix-web's `HttpServer`, put together by hand because that has no way
//! to let go of a WebSocket's connection.

use std::io;
use std::net::TcpListener;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use actix_http::body::BoxBody;
use actix_http::{HttpService, Request, Response};
use actix_server::{GracefulShutdownSignal, Server};
use actix_service::{IntoServiceFactory, Service, ServiceFactory, fn_factory, fn_service};
use actix_web::dev::AppConfig;
use actix_web::http::header::{HOST, HeaderValue};
use actix_web::rt::net::TcpStream;
use futures_util::FutureExt;

use super::parts::Parts;
use super::routes;
use crate::settings;
use crate::transport::{connection, upgraded};

/// How long requests in flight get once the server stops.
const REQUEST_DRAIN_SECONDS: u64 = 1;
/// Longer than the 60 s of common proxies, which must never send a bet into a connection that is closing.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
const RETURN_MEMORY_EVERY: Duration = Duration::from_secs(5);

pub fn serve(listener: TcpListener, parts: Arc<Parts>) -> io::Result<Server> {
    let workers = std::thread::available_parallelism().map_or(1, usize::from);
    let builder = Server::build()
        .workers(workers)
        .max_concurrent_connections(parts.transport.capacity.connections.div_ceil(workers))
        .disable_signals()
        .shutdown_timeout(REQUEST_DRAIN_SECONDS);
    let stopping = builder.graceful_shutdown_signal();
    let address = HeaderValue::try_from(listener.local_addr()?.to_string()).map_err(io::Error::other)?;
    let for_worker = move || {
        let (parts, address, stopping) = (parts.clone(), address.clone(), stopping.clone());
        fn_factory(move || worker(parts.clone(), address.clone(), stopping.clone()))
    };
    Ok(builder.listen("http", listener, for_worker)?.run())
}

async fn worker(
    parts: Arc<Parts>,
    address: HeaderValue,
    stopping: GracefulShutdownSignal,
) -> Result<impl Service<TcpStream, Response = (), Error: std::fmt::Debug>, ()> {
    actix::spawn(return_memory());
    let app = Rc::new(routes::build(&parts).into_factory().new_service(AppConfig::default()).await?);
    let route = move |mut request: Request| {
        if !request.head().headers.contains_key(HOST) {
            request.head_mut().headers.insert(HOST, address.clone());
        }
        app.call(request).map(|answer| -> Response<BoxBody> {
            answer.map_or_else(
                |error| error.error_response().into(),
                |answer| answer.map_into_boxed_body().into(),
            )
        })
    };
    let route_upgrade = route.clone();
    HttpService::build()
        .keep_alive(KEEP_ALIVE)
        .client_request_timeout(settings::seconds(parts.settings.limits.request_seconds))
        .client_disconnect_timeout(upgraded::LINGER)
        .graceful_shutdown_signal(move || {
            let stopping = stopping.clone();
            async move { stopping.notified().await }
        })
        .on_connect_ext(move |stream, kept| connection::admit(&parts.transport, stream, kept))
        .upgrade(fn_service(move |(request, connection)| {
            upgraded::serve(request, connection, route_upgrade.clone())
                .map(|_| Ok::<_, actix_http::Error>(()))
        }))
        .h1(fn_service(move |request| route(request).map(Ok::<_, actix_http::Error>)))
        .tcp()
        .new_service(())
        .await
}

/// mimalloc gives freed memory back only as its thread goes on allocating, which it does not once the players have left.
async fn return_memory() {
    loop {
        tokio::time::sleep(RETURN_MEMORY_EVERY).await;
        mimalloc::collect(false);
    }
}
