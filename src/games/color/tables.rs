//! The list of tables, and the staff's changes to them.

use std::collections::BTreeMap;

use actix_web::web::{Data, Path};
use actix_web::{get, put};
use croupier_actors::games::color::{Risk, TableChange, TableId, TableOverview};
use croupier_ledger::Author;
use croupier_rules::color::SettingsChange;
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::Running;
use crate::access::{Staff, may};
use crate::transport::wire::{Amount, AsNumber, AsText};
use crate::transport::{ApiError, ApiResult, Body, Expected, Routes, check_read_only, ok};

pub fn routes(config: &mut Routes) {
    config.service(list).service(list_for_staff).service(put_table);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ColorTableView {
    id: String,
    draw_mode: &'static str,
    win_multiplier: AsNumber,
    period_duration: u32,
    betting_duration: u32,
    currencies: Vec<Currency>,
}

impl From<&TableOverview> for ColorTableView {
    fn from(table: &TableOverview) -> Self {
        ColorTableView {
            id: table.id.to_string(),
            draw_mode: table.draw_mode.name(),
            win_multiplier: AsNumber(table.settings.multiplier.decimal()),
            period_duration: table.settings.period_seconds,
            betting_duration: table.settings.betting_seconds,
            currencies: table.currencies.clone(),
        }
    }
}

#[derive(Serialize, ToSchema)]
struct StaffTableView {
    #[serde(flatten)]
    table: ColorTableView,
    enabled: bool,
    /// For each currency of a random draw.
    exposure: Vec<ExposureView>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ExposureView {
    currency: Currency,
    /// The most that the house may lose in a period.
    ceiling: AsText,
    /// Otherwise it is ten times the currency's `maxWinAmount`.
    is_ceiling_set: bool,
    /// The most that it can lose in the open period.
    loss: AsText,
}

impl From<&TableOverview> for StaffTableView {
    fn from(table: &TableOverview) -> Self {
        let view = |&Risk { denomination, ceiling, is_ceiling_set, loss }| ExposureView {
            currency: denomination.currency,
            ceiling: AsText::money(denomination, ceiling),
            is_ceiling_set,
            loss: AsText::money(denomination, loss),
        };
        StaffTableView {
            table: table.into(),
            enabled: table.enabled,
            exposure: table.risks.iter().map(view).collect(),
        }
    }
}

/// The tables that are switched on.
#[utoipa::path]
#[get("/api/game/tables")]
async fn list(game: Data<Running>) -> ApiResult<Vec<ColorTableView>> {
    ok(game.tables.overview().await?.iter().filter(|table| table.enabled).map(Into::into).collect())
}

/// Every colour table, and how near its open period is to the house's ceiling.
#[utoipa::path]
#[get("/api/admin/color/tables")]
async fn list_for_staff(game: Data<Running>, _: Staff<may::View>) -> ApiResult<Vec<StaffTableView>> {
    ok(game.tables.overview().await?.iter().map(Into::into).collect())
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct TableRequest {
    period_duration: Option<Amount>,
    betting_duration: Option<Amount>,
    win_multiplier: Option<Amount>,
    enabled: Option<bool>,
    /// By currency. Null goes back to ten times its `maxWinAmount`.
    #[serde(default)]
    #[schema(value_type = Object)]
    max_house_loss: BTreeMap<Currency, Option<Amount>>,
    #[serde(default)]
    expected: Expected,
    /// For the change log.
    reason: Option<String>,
    #[schema(read_only)]
    id: Option<String>,
    #[schema(read_only)]
    draw_mode: Option<String>,
    #[schema(read_only)]
    currencies: Option<Vec<Currency>>,
    #[schema(read_only, value_type = Option<Vec<Object>>)]
    exposure: Option<Vec<Value>>,
}

/// Add a table with a random draw, or change one from its next period. `classic` takes `maxHouseLoss` alone.
#[utoipa::path(request_body = TableRequest)]
#[put("/api/admin/color/tables/{id}")]
async fn put_table(
    game: Data<Running>,
    caller: Staff<may::Configure>,
    id: Path<String>,
    Body(body): Body<TableRequest>,
) -> ApiResult<StaffTableView> {
    let table: TableId = id.parse().map_err(|error| ApiError::bad_request(error).at("id"))?;
    let text = |number: Option<Amount>| number.map(|number| number.0);
    let settings = SettingsChange {
        period_seconds: text(body.period_duration),
        betting_seconds: text(body.betting_duration),
        multiplier: text(body.win_multiplier),
        ..SettingsChange::default()
    };
    let ceilings =
        body.max_house_loss.into_iter().map(|(currency, amount)| (currency, text(amount))).collect();
    let change = TableChange { settings: settings.clone(), enabled: body.enabled, ceilings };
    let changed = apply(&game, caller.author(body.reason)?, table, change, move |before, after| {
        body.expected.check(before.map(StaffTableView::from))?;
        check_read_only("id", body.id, after.id.to_string())?;
        check_read_only("drawMode", body.draw_mode.as_deref(), after.draw_mode.name())?;
        check_read_only("currencies", body.currencies.as_ref(), &after.currencies)?;
        // An edited list must not pass for a ceiling that was set.
        let ceilings = |rows: &[Value]| rows.iter().map(|row| row["ceiling"].clone()).collect::<Vec<_>>();
        let held = json!(before.map(|before| StaffTableView::from(before).exposure));
        let held = ceilings(held.as_array().map_or(&[], Vec::as_slice));
        check_read_only("exposure", body.exposure.as_deref().map(ceilings), held)?;
        if after.id.is_classic()
            && (after.settings.changed(&settings) != Ok(after.settings) || body.enabled == Some(false))
        {
            let message = "Invalid request: classic takes only maxHouseLoss here; use PUT /api/game/settings, or pause the game";
            return Err(ApiError::bad_request(message));
        }
        Ok(())
    });
    ok((&changed.await?).into())
}

/// Makes the change and logs it, unless `check` refuses the table as it was, if it was, and as it would be.
pub async fn apply(
    game: &Running,
    author: Author,
    id: TableId,
    change: TableChange,
    check: impl FnOnce(Option<&TableOverview>, &TableOverview) -> Result<(), ApiError> + Send + 'static,
) -> Result<TableOverview, ApiError> {
    let tables = game.tables.clone();
    let changed = game.kit.wallet.request(move |tx| {
        let (before, after) = tables.change(tx, &id, &change)?;
        check(before.as_ref(), &after)?;
        let subject = format!("table:{id}");
        tx.log(&author, "table.change", &subject, before.as_ref().map(for_log), for_log(&after))?;
        Ok::<_, ApiError>(after)
    });
    changed.await
}

fn for_log(table: &TableOverview) -> Value {
    let mut fields = json!({
        "periodDuration": table.settings.period_seconds,
        "bettingDuration": table.settings.betting_seconds,
        "winMultiplier": AsText(table.settings.multiplier.decimal()),
        "enabled": table.enabled,
    });
    for (currency, ceiling) in &table.ceilings {
        fields[format!("maxHouseLoss {currency}")] = json!(ceiling);
    }
    fields
}
