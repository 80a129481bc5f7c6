//! Enabling currencies, their limits, and the display rates.

use std::collections::BTreeMap;

use actix_web::web::Path;
use actix_web::{get, put};
use croupier_actors::Services;
use croupier_ledger::{Author, Catalog, CurrencyError, CurrencyTerms, TermsChange};
use croupier_rules::money::{Currency, parse_decimal};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::{Operator, Staff, may};
use crate::site::CurrencyView;
use crate::transport::wire::{self, Amount, AsNumber, AsText};
use crate::transport::{ApiError, ApiResult, Body, Expected, Routes, Shared, check_read_only, ok};

pub fn routes(config: &mut Routes) {
    config.service(list).service(change).service(set_rates).service(set_rates_as_staff);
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

/// Every currency that has been set up.
#[utoipa::path]
#[get("/api/admin/currencies")]
async fn list(services: Shared<Services>, _: Staff<may::View>) -> ApiResult<Vec<CurrencyView>> {
    let catalog = services.currencies.current();
    ok(catalog.terms.values().map(|terms| CurrencyView::new(terms, &catalog)).collect())
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct CurrencyRequest {
    enabled: Option<bool>,
    decimals: Option<u8>,
    min_bet_amount: Option<Amount>,
    max_bet_amount: Option<Amount>,
    max_win_amount: Option<Amount>,
    default_bet_amount: Option<Amount>,
    bet_presets: Option<Vec<Amount>>,
    #[serde(default)]
    expected: Expected,
    reason: Option<String>,
    #[schema(read_only)]
    code: Option<Currency>,
    #[schema(read_only)]
    rate: Option<Amount>,
}

/// Set up a currency or change its terms, from the next round. `"expected": {"code": null}` only sets one up.
#[utoipa::path(request_body = CurrencyRequest, params(("code" = String, Path)))]
#[put("/api/admin/currencies/{code}")]
async fn change(
    services: Shared<Services>,
    caller: Staff<may::Configure>,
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
    let (currencies, author, code) = (services.currencies.clone(), caller.author(body.reason)?, *code);
    let changed = services.wallet.request(move |tx| {
        let before = tx.catalog()?;
        let view = |terms: &CurrencyTerms| CurrencyView::new(terms, &before);
        let shown = before.terms.get(&code).map(view);
        body.expected.check(&shown)?;
        check_read_only("code", body.code, code)?;
        let rate = body.rate.map(|rate| parse_decimal(&rate.0).ok());
        check_read_only("rate", rate, before.rates.get(&code).copied())?;
        let terms = currencies.change(tx, code, &terms_change)?;
        author.record(tx, "currency.change", &format!("currency:{code}"), shown, view(&terms))?;
        Ok::<_, ApiError>(view(&terms))
    });
    ok(changed.await?)
}

/// Set the display rates named, in units per US dollar.
#[utoipa::path(request_body = BTreeMap<String, Amount>)]
#[put("/api/operator/rates")]
async fn set_rates(
    services: Shared<Services>,
    operator: Operator,
    Body(body): Body<BTreeMap<Currency, Amount>>,
) -> ApiResult<Rates> {
    set_rates_by(&services, operator.author(), body, Expected::default()).await
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct RatesRequest {
    rates: BTreeMap<Currency, Amount>,
    #[serde(default)]
    expected: Expected,
    reason: Option<String>,
}

/// Set the display rates named, in units per US dollar.
#[utoipa::path(request_body = RatesRequest)]
#[put("/api/admin/rates")]
async fn set_rates_as_staff(
    services: Shared<Services>,
    caller: Staff<may::Configure>,
    Body(body): Body<RatesRequest>,
) -> ApiResult<Rates> {
    set_rates_by(&services, caller.author(body.reason)?, body.rates, body.expected).await
}

#[derive(Serialize, ToSchema)]
struct Rates(BTreeMap<Currency, AsNumber>);

async fn set_rates_by(
    services: &Services,
    author: Author,
    texts: BTreeMap<Currency, Amount>,
    expected: Expected,
) -> ApiResult<Rates> {
    let mut rates = BTreeMap::new();
    for (currency, rate) in texts {
        let refuse = |cause| ApiError::bad_request(format!("{currency}: {cause}")).at(currency.as_str());
        rates.insert(currency, parse_decimal(&rate.0).map_err(refuse)?);
    }
    let currencies = services.currencies.clone();
    let changed = services.wallet.request(move |tx| {
        let before = tx.catalog()?;
        expected.check(wire::rates(&before))?;
        currencies.set_rates(tx, &rates)?;
        let after = tx.catalog()?;
        let named = |catalog: &Catalog| -> BTreeMap<_, _> {
            rates
                .keys()
                .map(|&code| (code, catalog.rates.get(&code).map(|rate| AsText(rate.normalize()))))
                .collect()
        };
        author.record(tx, "rates.change", "rates", named(&before), named(&after))?;
        Ok::<_, ApiError>(Rates(wire::rates(&after)))
    });
    ok(changed.await?)
}
