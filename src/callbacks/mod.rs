//! The operator's own wallet, over HTTP or HTTPS. When a call is made, and what follows from its reply, is
//! decided in the ledger's outbox.

pub mod check;
mod client;
mod init;
mod refresh;
mod reply;
mod request;
mod stats;

use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use croupier_actors::Services;
use croupier_ledger::{Call, OperatorWallet, Reply, SessionToken};
use croupier_rules::money::Denomination;
use futures_util::future::BoxFuture;
use serde::Serialize;

use crate::kit::GameList;
use crate::settings::WalletSettings;
use client::SigningClient;
use init::InitQueue;
use reply::Fields;
use request::Payload;

pub use init::Arrival;
pub use stats::CallStats;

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
    pub stats: CallStats,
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
                stats: CallStats::new(),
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

impl Callbacks {
    async fn call(
        &self,
        action: &'static str,
        body: Vec<u8>,
        denomination: Denomination,
        token: &SessionToken,
    ) -> (Reply, Fields) {
        let began = Instant::now();
        let response = self.client.post(body).await;
        let is_answered = response.is_ok();
        let (reply, fields) = reply::read(response, denomination, token);
        self.stats.record(action, is_answered.then_some(&reply), began.elapsed());
        (reply, fields)
    }
}

impl OperatorWallet for Callbacks {
    fn send<'a>(&'a self, call: &'a Call, token: &'a SessionToken) -> BoxFuture<'a, Reply> {
        Box::pin(async move {
            let body = Payload::of(call, &self.operator_id, &self.games).with_token(token);
            self.call(call.action.name(), body, call.denomination, token).await.0
        })
    }
}
