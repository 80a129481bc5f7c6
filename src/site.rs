//! What anybody may know about this server: its health, and what it offers.

use actix_web::get;
use actix_web::http::StatusCode;
use actix_web::web::Data;
use croupier_actors::currencies::{Catalog, CurrencyTerms};
use croupier_rules::money::Currency;
use serde::Serialize;
use utoipa::ToSchema;

use crate::app::App;
use crate::openapi::Routes;
use crate::web::wire::AsText;
use crate::web::{ApiError, ApiResult, ok};

pub fn routes(config: &mut Routes) {
    config.service(health).service(site).configure(crate::wallet::routes);
}

/// 200 once the server is up and recovered, and 503 while the wallet cannot commit.
#[utoipa::path]
#[get("/healthz")]
async fn health(app: Data<App>) -> ApiResult<String> {
    if app.services.wallet.is_healthy().await {
        ok("ok".to_owned())
    } else {
        Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "The wallet cannot commit"))
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Site {
    demo_enabled: bool,
    registration: bool,
    /// Real money comes only by a launch, and accounts made here play in DEMO.
    operator_wallet: bool,
    color_currency: Currency,
    currencies: Vec<CurrencyView>,
    monopoly: MonopolyTerms,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct MonopolyTerms {
    rake_percent: AsText,
    turn_seconds: u32,
    grace_seconds: u32,
    max_turns: u32,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CurrencyView {
    code: Currency,
    enabled: bool,
    decimals: u8,
    min_bet_amount: AsText,
    max_bet_amount: AsText,
    max_win_amount: AsText,
    default_bet_amount: AsText,
    bet_presets: Vec<AsText>,
    rate: Option<AsText>,
}

impl CurrencyView {
    pub fn new(terms: &CurrencyTerms, catalog: &Catalog) -> Self {
        let text = |amount| AsText::money(terms.denomination, amount);
        CurrencyView {
            code: terms.denomination.currency,
            enabled: terms.enabled,
            decimals: terms.denomination.decimals,
            min_bet_amount: text(terms.min_bet),
            max_bet_amount: text(terms.max_bet),
            max_win_amount: text(terms.max_win),
            default_bet_amount: text(terms.default_bet),
            bet_presets: terms.presets.iter().copied().map(text).collect(),
            rate: catalog.rates.get(&terms.denomination.currency).copied().map(AsText),
        }
    }
}

/// What this server offers.
#[utoipa::path]
#[get("/api/site")]
async fn site(app: Data<App>) -> ApiResult<Site> {
    let (settings, catalog) = (&app.settings, app.services.currencies.current());
    ok(Site {
        demo_enabled: settings.demo.enabled,
        registration: settings.accounts.registration,
        operator_wallet: app.callbacks.is_some(),
        color_currency: settings.color.currency,
        currencies: catalog.all_enabled().map(|terms| CurrencyView::new(terms, &catalog)).collect(),
        monopoly: MonopolyTerms {
            rake_percent: AsText(settings.monopoly.rake_percent.decimal()),
            turn_seconds: settings.monopoly.turn_seconds.get(),
            grace_seconds: settings.monopoly.grace_seconds.get(),
            max_turns: settings.monopoly.max_turns.get(),
        },
    })
}
