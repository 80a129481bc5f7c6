//! Engine.IO over the shared WebSocket. engineioxide's own would hang up on a packet that it cannot read, hide pings and
//! fragments from the rate limit and give no close codes, unless every frame were parsed a second time in front of it.

use std::time::Duration;

use actix_web::web::{self, Query};
use actix_web::{HttpRequest, HttpResponse};
use engineioxide::socket::Sid;
use serde_json::json;

use super::packet::{PING, Packet};
use super::polling::Upgrade;
use super::session::{Admitted, Deadline, Line, Session};
use super::{Bridge, Handshake, refusal, unknown_session};
use crate::settings;
use crate::transport::limits::{Meter, Verdict};
use crate::transport::websocket::{self, CloseCode, Data, Outbox, Protocol, Terms};
use crate::transport::{ApiError, Shared, Transport};

const UPGRADE_PATIENCE: Duration = Duration::from_secs(10);

enum Carrier {
    Upgrading { upgrade: Upgrade, is_probed: bool, outbox: Outbox, _deadline: Deadline },
    Open(Session),
}

pub(super) async fn accept(
    bridge: Shared<Bridge>,
    request: HttpRequest,
    Query(handshake): Query<Handshake>,
    payload: web::Payload,
) -> Result<HttpResponse, ApiError> {
    if handshake.transport.as_deref() != Some("websocket") {
        return Ok(refusal(0, "Transport unknown"));
    }
    if handshake.version.as_deref() != Some("4") {
        return Ok(refusal(5, "Unsupported protocol version"));
    }
    let transport = Transport::of(&request);
    let own = &transport.settings.socketio;
    let terms = |cut| Terms {
        cut,
        meter: Meter::new(&transport.limits.allowance(&request)),
        max_message_bytes: own.max_payload.get() as usize,
        ping: Some(PING),
        ping_interval: settings::millis(own.ping_interval_ms),
        ping_timeout: settings::millis(own.ping_timeout_ms),
    };
    let Some(id) = handshake.sid else {
        let client = Admitted::new(&request, handshake.token)?;
        return websocket::run(&request, payload, terms(client.cut.clone()), |outbox| {
            let open = json!({
                "sid": Sid::new(),
                "upgrades": [],
                "pingInterval": own.ping_interval_ms,
                "pingTimeout": own.ping_timeout_ms,
                "maxPayload": own.max_payload,
            });
            outbox.send(format!("0{open}"));
            Carrier::Open(client.on(Line::WebSocket(outbox)))
        });
    };
    let Some(polled) = bridge.polling.find(&id) else { return Ok(unknown_session()) };
    polled.count_request()?;
    let cut = polled.cut.child_token();
    let Some(upgrade) = Upgrade::begin(polled) else { return Ok(refusal(3, "Bad request")) };
    websocket::run(&request, payload, terms(cut.clone()), |outbox| Carrier::Upgrading {
        upgrade,
        is_probed: false,
        outbox,
        _deadline: Deadline::after(UPGRADE_PATIENCE, cut),
    })
}

impl Protocol for Carrier {
    fn take(&mut self, data: Data, verdict: Verdict) -> Result<(), CloseCode> {
        match (&mut *self, data) {
            (Carrier::Open(session), data) => {
                let packet =
                    if let Data::Text(text) = data { Packet::read(text) } else { Packet::Unreadable };
                if Session::is_flood(&packet, verdict) {
                    return Err(CloseCode::Policy);
                }
                session.take(packet, verdict);
            }
            (
                Carrier::Upgrading { upgrade, is_probed: is_probed @ false, outbox, .. },
                Data::Text("2probe"),
            ) => {
                *is_probed = true;
                outbox.send("3probe");
                upgrade.probe();
            }
            (Carrier::Upgrading { upgrade, is_probed: true, outbox, .. }, Data::Text("5")) => {
                *self = Carrier::Open(upgrade.finish(outbox).ok_or(CloseCode::Away)?);
            }
            (Carrier::Upgrading { .. }, _) => return Err(CloseCode::Protocol),
        }
        Ok(())
    }
}
