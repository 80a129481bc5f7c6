//! The operator's own wallet, over HTTP or HTTPS. When a call is made, and what follows from its reply, is
//! decided in the ledger's outbox.

mod client;
mod init;
mod refresh;
mod reply;
mod request;

use std::sync::Arc;

use anyhow::Context;
use croupier_actors::Services;
use croupier_ledger::{Call, OperatorWallet, Reply, SessionToken};
use futures_util::future::BoxFuture;
use serde::Serialize;

use crate::kit::GameList;
use crate::settings::WalletSettings;
use client::SigningClient;
use init::InitQueue;
use request::Payload;

pub use init::Arrival;

/// The operator's platform, as far as we know it.
pub struct Platform {
    pub id: String,
    pub games: GameList,
    /// Set when its wallet holds the real currencies.
    pub wallet: Option<Arc<Callbacks>>,
}

pub struct Callbacks {
    operator_id: String,
    games: GameList,
    client: SigningClient,
    inits: InitQueue,
    refreshes: refresh::RefreshQueues,
}

impl Platform {
    /// Starts the kind of wallet that the settings name.
    pub async fn connect(
        services: &Services,
        settings: &WalletSettings,
        id: String,
        games: GameList,
    ) -> anyhow::Result<Platform> {
        let wallet = SigningClient::new(settings).await?.map(|client| {
            Arc::new(Callbacks {
                operator_id: id.clone(),
                games: games.clone(),
                client,
                inits: InitQueue::new(),
                refreshes: refresh::RefreshQueues::default(),
            })
        });
        let operator = wallet.clone().map(|callbacks| callbacks as Arc<dyn OperatorWallet>);
        services.choose_wallet(operator).await.context("cannot start the wallet")?;
        Ok(Platform { id, games, wallet })
    }

    /// The body of a call, without its token.
    pub fn payload<'a>(&'a self, call: &'a Call) -> impl Serialize {
        Payload::of(call, &self.id, &self.games)
    }
}

impl OperatorWallet for Callbacks {
    fn send<'a>(&'a self, call: &'a Call, token: &'a SessionToken) -> BoxFuture<'a, Reply> {
        Box::pin(async move {
            let body = Payload::of(call, &self.operator_id, &self.games).with_token(token);
            reply::read(self.client.post(body).await, call.denomination, token).0
        })
    }
}
