//! The operator's API: launching games, moving money in and out, and looking a player up.

mod games;
mod launch;
mod transfers;

use std::collections::BTreeMap;

use actix_web::get;
use actix_web::web::Path;
use croupier_actors::Services;
use croupier_rules::money::Currency;
use serde::Serialize;
use utoipa::ToSchema;

use crate::access::Operator;
use crate::transport::wire::AsText;
use crate::transport::{ApiResult, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(launch::launch).service(games::list).service(transfers::transfer).service(player);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PlayerView {
    player_id: String,
    nickname: String,
    balances: BTreeMap<Currency, AsText>,
}

/// A player's nickname and balances.
#[utoipa::path]
#[get("/api/operator/players/{playerId}")]
async fn player(services: Shared<Services>, _: Operator, player_id: Path<String>) -> ApiResult<PlayerView> {
    let found = services.known_player(player_id.into_inner()).await?;
    let mut balances = BTreeMap::new();
    for (currency, amount) in services.readers.balances(found.id).await? {
        balances
            .insert(currency, AsText::money(services.currencies.current().denomination(currency)?, amount));
    }
    ok(PlayerView { player_id: found.external_id, nickname: found.nickname, balances })
}
