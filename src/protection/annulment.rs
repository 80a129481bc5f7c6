//! An admin annuls a break.

use actix_web::post;
use actix_web::web::Path;
use croupier_actors::{Services, players};
use croupier_ledger::protection;
use croupier_rules::protection::Party;
use serde::Deserialize;
use utoipa::ToSchema;

use super::views::{self, LimitsView};
use crate::access::{Staff, may};
use crate::transport::{ApiError, ApiResult, Body, Shared, ok};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Annulment {
    /// Whose breaks: `player` (the default), `staff` or `operator`.
    set_by: Option<String>,
    #[schema(required)]
    reason: Option<String>,
}

/// Annul one party's time-out and exclusion, which then end in 7 days.
#[utoipa::path(request_body = Annulment)]
#[post("/api/admin/players/{playerId}/breaks/annul")]
pub async fn annul(
    services: Shared<Services>,
    admin: Staff<may::Configure>,
    player_id: Path<String>,
    Body(body): Body<Annulment>,
) -> ApiResult<LimitsView> {
    let author = admin.because(body.reason)?;
    let name = body.set_by.as_deref().unwrap_or(Party::Player.name());
    let party = Party::ALL.into_iter().find(|party| party.name() == name);
    let party = party.ok_or_else(|| ApiError::invalid("setBy", "use player, staff or operator"))?;
    let annulled = services.wallet.request(move |tx| {
        let player = players::known(tx, &player_id)?;
        let update = protection::annul_breaks(tx, player.id, party)?.ok_or_else(|| {
            ApiError::conflict(format!("No break set by the {} runs for more than 7 days", party.name()))
        })?;
        let [before, after] = [&update.before, &update.after].map(|side| views::for_log(side, party));
        author.record(tx, "player.annul-break", &players::subject(&player.external_id), before, after)?;
        Ok::<_, ApiError>(update.after)
    });
    ok(LimitsView::new(&annulled.await?))
}
