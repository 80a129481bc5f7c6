//! Enabling currencies, their limits, and the display rates.

use std::collections::BTreeMap;

use actix_web::web::{Data, Path, ServiceConfig};
use actix_web::{get, put};
use croupier_actors::currencies::{CurrencyError, TermsChange};
use croupier_rules::money::{Currency, parse_decimal};
use serde::Deserialize;

use crate::app::App;
use crate::site::CurrencyView;
use crate::web::wire::{self, Amount, AsNumber};
use crate::web::{ApiError, ApiResult, Body, Operator, ok};

pub fn routes(config: &mut ServiceConfig) {
    config.service(list).service(change).service(set_rates);
}

impl From<CurrencyError> for ApiError {
    fn from(error: CurrencyError) -> Self {
        match error {
            CurrencyError::Unknown(_) => ApiError::bad_request(error).at("code"),
            CurrencyError::DecimalsFrozen(_) => ApiError::conflict(error).at("decimals"),
            CurrencyError::Amount { field, .. } | CurrencyError::Rule { field, .. } => {
                ApiError::bad_request(error).at(field)
            }
            CurrencyError::Wallet(error) => error.into(),
        }
    }
}

#[get("/api/admin/currencies")]
async fn list(app: Data<App>, _: Operator) -> ApiResult<Vec<CurrencyView>> {
    let catalog = app.services.currencies.current();
    ok(catalog.terms.values().map(|terms| CurrencyView::new(terms, &catalog)).collect())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CurrencyRequest {
    enabled: Option<bool>,
    decimals: Option<u8>,
    min_bet_amount: Option<Amount>,
    max_bet_amount: Option<Amount>,
    max_win_amount: Option<Amount>,
    default_bet_amount: Option<Amount>,
    bet_presets: Option<Vec<Amount>>,
}

#[put("/api/admin/currencies/{code}")]
async fn change(
    app: Data<App>,
    _: Operator,
    code: Path<Currency>,
    Body(body): Body<CurrencyRequest>,
) -> ApiResult<CurrencyView> {
    let text = |amount: Amount| amount.0;
    let terms_change = TermsChange {
        enabled: body.enabled,
        decimals: body.decimals,
        min_bet: body.min_bet_amount.map(text),
        max_bet: body.max_bet_amount.map(text),
        max_win: body.max_win_amount.map(text),
        default_bet: body.default_bet_amount.map(text),
        presets: body.bet_presets.map(|presets| presets.into_iter().map(text).collect()),
    };
    let currencies = app.services.currencies.clone();
    let terms = app.services.wallet.request(move |tx| currencies.change(tx, *code, &terms_change)).await?;
    ok(CurrencyView::new(&terms, &app.services.currencies.current()))
}

#[put("/api/operator/rates")]
async fn set_rates(
    app: Data<App>,
    _: Operator,
    Body(body): Body<BTreeMap<Currency, Amount>>,
) -> ApiResult<BTreeMap<Currency, AsNumber>> {
    let mut rates = BTreeMap::new();
    for (currency, rate) in body {
        let refuse = |cause| ApiError::bad_request(format!("{currency}: {cause}")).at(currency.as_str());
        rates.insert(currency, parse_decimal(&rate.0).map_err(refuse)?);
    }
    let currencies = app.services.currencies.clone();
    app.services.wallet.request(move |tx| currencies.set_rates(tx, &rates)).await?;
    ok(wire::rates(&app.services.currencies.current()))
}
