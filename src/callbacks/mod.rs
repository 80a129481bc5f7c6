//! The operator's own wallet, over HTTP or HTTPS. When a call is made, and what follows from its reply, is
//! decided in `croupier_actors::wallet::callbacks`.

mod init;
mod reply;
pub mod request;
mod transport;

use std::sync::Arc;

use anyhow::Context;
use croupier_actors::Services;
use croupier_actors::wallet::callbacks::{Call, OperatorWallet, Reply, SessionToken};
use futures_util::future::BoxFuture;

pub use init::Arrival;

use crate::settings::WalletSettings;
use init::Door;
use transport::Transport;

pub struct Callbacks {
    operator_id: String,
    transport: Transport,
    door: Door,
}

/// Starts the kind of wallet that the settings name. `None` is our own.
pub async fn start(
    services: &Services,
    settings: &WalletSettings,
    operator_id: &str,
) -> anyhow::Result<Option<Arc<Callbacks>>> {
    let callbacks = Transport::new(settings).await?.map(|transport| {
        Arc::new(Callbacks { operator_id: operator_id.to_owned(), transport, door: Door::new() })
    });
    let operator = callbacks.clone().map(|callbacks| callbacks as Arc<dyn OperatorWallet>);
    services.choose_wallet(operator).await.context("cannot start the wallet")?;
    Ok(callbacks)
}

impl OperatorWallet for Callbacks {
    fn send<'a>(&'a self, call: &'a Call, token: &'a SessionToken) -> BoxFuture<'a, Reply> {
        Box::pin(async move {
            let body = request::Payload::of(call, &self.operator_id).with_token(token);
            reply::read(self.transport.post(body).await, call.denomination, token).0
        })
    }
}
