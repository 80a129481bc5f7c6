//! The protocol's two routes for a table's settings.

use actix_web::web::{Data, Query};
use actix_web::{get, put};
use croupier_actors::games::color::{GameSettings, TableChange, TableOverview};
use croupier_ledger::{CurrencyTerms, WalletError};
use croupier_rules::color::{DrawnSettings, Limits, Settings, SettingsChange};
use croupier_rules::money::Currency;
use serde::Deserialize;
use utoipa::ToSchema;

use super::views::SettingsView;
use super::{Running, TableQuery, tables};
use crate::access::{SignedIn, Staff, may};
use crate::transport::wire::Amount;
use crate::transport::{ApiError, ApiResult, Body, Expected, Routes, Success, check_read_only, ok};

pub fn routes(config: &mut Routes) {
    config.service(read_settings).service(change_settings);
}

/// Any table but `classic`, as it is for one currency.
fn in_currency(table: &TableOverview, terms: &CurrencyTerms) -> GameSettings {
    let DrawnSettings { period_seconds, betting_seconds, multiplier } = table.settings;
    let (limits, denomination) = (Limits { min: terms.min_bet, max: terms.max_bet }, terms.denomination);
    let draw_mode = table.draw_mode;
    let settings = Settings {
        period_seconds,
        betting_seconds,
        multiplier,
        draw_mode,
        limits,
        limits_denomination: denomination,
    };
    GameSettings { settings, denomination }
}

/// The settings that the next period opens with.
#[utoipa::path(params(TableQuery))]
#[get("/api/game/settings")]
async fn read_settings(
    game: Data<Running>,
    query: Query<TableQuery>,
    caller: Option<SignedIn>,
) -> ApiResult<SettingsView> {
    let id = game.table(query.table.as_deref()).await?.id;
    if id.is_classic() {
        return ok(game.tables.settings().await?.into());
    }
    let (currency, catalog) =
        (game.shown_in(&query, caller.map(|caller| caller.0))?, game.kit.currencies.current());
    let table = game.tables.overview().await?.into_iter().find(|table| table.id == id);
    let (table, terms) = table.zip(catalog.terms.get(&currency)).ok_or(WalletError::Stale)?;
    ok(in_currency(&table, terms).into())
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SettingsBody {
    period_duration: Option<Amount>,
    betting_duration: Option<Amount>,
    win_multiplier: Option<Amount>,
    min_bet_amount: Option<Amount>,
    max_bet_amount: Option<Amount>,
    draw_mode: Option<String>,
    #[serde(default)]
    expected: Expected,
    /// For the change log.
    reason: Option<String>,
    #[schema(read_only)]
    id: Option<u8>,
    #[schema(read_only)]
    currency: Option<Currency>,
    #[schema(read_only)]
    decimals: Option<u8>,
    #[schema(read_only)]
    paused: Option<bool>,
}

/// Change the settings, from the next period.
#[utoipa::path(request_body = SettingsBody, params(TableQuery), security(("staff" = []), ("operator" = [])))]
#[put("/api/game/settings")]
async fn change_settings(
    game: Data<Running>,
    caller: Staff<may::Configure>,
    query: Query<TableQuery>,
    Body(body): Body<SettingsBody>,
) -> ApiResult<SettingsView> {
    let text = |number: Option<Amount>| number.map(|number| number.0);
    let change = SettingsChange {
        period_seconds: text(body.period_duration),
        betting_seconds: text(body.betting_duration),
        multiplier: text(body.win_multiplier),
        draw_mode: body.draw_mode,
        min_bet: text(body.min_bet_amount),
        max_bet: text(body.max_bet_amount),
    };
    let (id, author) = (game.table(query.table.as_deref()).await?.id, caller.author(body.reason)?);
    let check = move |before: &SettingsView| {
        body.expected.check(before)?;
        check_read_only("id", body.id, before.id)?;
        check_read_only("currency", body.currency, before.currency)?;
        check_read_only("decimals", body.decimals, before.decimals)?;
        check_read_only("paused", body.paused, before.paused)
    };
    let after = if id.is_classic() {
        let tables = game.tables.clone();
        let changed = game.kit.wallet.request(move |tx| {
            let changed = tables.change_settings(tx, &change)?;
            let [before, after] = changed.map(SettingsView::from);
            // A job that fails is rolled back.
            check(&before)?;
            tx.log(&author, "settings.change", "game:color", before, after)?;
            Ok::<_, ApiError>(changed)
        });
        let [_, after] = changed.await?;
        after
    } else {
        let currency = game.shown_in(&query, None)?;
        let terms = game.kit.currencies.current().terms.get(&currency).cloned().ok_or(WalletError::Stale)?;
        let (asked, held_to) =
            (TableChange { settings: change.clone(), ..TableChange::default() }, terms.clone());
        let changed = tables::apply(&game, author, id, asked, move |before, after| {
            check(&in_currency(before.unwrap_or(after), &held_to).into())?;
            let GameSettings { settings, denomination } = in_currency(after, &held_to);
            if settings.changed(&change, denomination) == Ok(settings) {
                return Ok(());
            }
            Err(ApiError::bad_request(
                "Invalid request: this table's draw is random, and its limits are each currency's",
            ))
        });
        in_currency(&changed.await?, &terms)
    };
    Ok(Success::with_message("Game settings updated successfully", after.into()))
}
