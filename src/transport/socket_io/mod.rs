//! Socket.IO 4, with one namespace and text events. A session travels by [`polling`], which is engineioxide's, or over
//! the WebSocket that all games share. A polling session moves to a WebSocket when its client upgrades.

pub mod packet;
mod polling;
mod session;
mod websocket;

use std::sync::{Arc, OnceLock};

use actix_web::web::{self, Query, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};
use serde::Deserialize;

pub use session::{Events, Namespace, Socket};

use crate::settings::SocketIoSettings;
use polling::Polling;

const PATHS: [&str; 2] = ["/socket.io/", "/socket.io"];

/// Joins the routes to the game that speaks Socket.IO.
pub struct Bridge {
    namespace: OnceLock<Arc<dyn Namespace>>,
    polling: Polling,
}

impl Bridge {
    pub(crate) fn new(settings: &SocketIoSettings) -> Self {
        Bridge { namespace: OnceLock::new(), polling: Polling::new(settings) }
    }

    /// # Errors
    /// Another game has taken the one namespace.
    pub fn serve(&self, namespace: Arc<dyn Namespace>) -> anyhow::Result<()> {
        self.namespace.set(namespace).map_err(|_| anyhow::anyhow!("only one game can speak Socket.IO"))
    }

    /// Whether the request belongs to an open polling session.
    pub(crate) fn knows_session(&self, request: &HttpRequest) -> bool {
        PATHS.contains(&request.path())
            && Query::<Handshake>::from_query(request.query_string())
                .is_ok_and(|handshake| handshake.sid.as_ref().and_then(|id| self.polling.find(id)).is_some())
    }
}

pub fn routes(config: &mut ServiceConfig) {
    // A list of paths would be a regular expression, which every request to a later route pays for.
    for path in PATHS {
        let socket = web::route().guard(super::websocket::is_upgrade()).to(websocket::accept);
        config.service(web::resource(path).route(socket).to(polling::serve));
    }
}

#[derive(Deserialize)]
struct Handshake {
    #[serde(rename = "EIO")]
    version: Option<String>,
    transport: Option<String>,
    sid: Option<String>,
    token: Option<String>,
}

/// Engine.IO's own form of refusal.
fn refusal(code: u8, message: &str) -> HttpResponse {
    HttpResponse::BadRequest().json(serde_json::json!({"code": code, "message": message}))
}

fn unknown_session() -> HttpResponse {
    refusal(1, "Session ID unknown")
}
