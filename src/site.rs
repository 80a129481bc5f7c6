//! What anybody may know about this server: its health, and what it offers.

use std::collections::BTreeMap;

use actix_web::get;
use actix_web::http::StatusCode;
use croupier_actors::Services;
use croupier_ledger::{Catalog, CurrencyTerms};
use croupier_rules::money::Currency;
use serde::Serialize;
use utoipa::ToSchema;

use crate::callbacks::Platform;
use crate::kit::{Card, GameEdge};
use crate::pages::brand::Rgb;
use crate::pages::{Edition, Pages};
use crate::settings::Settings;
use crate::transport::wire::AsText;
use crate::transport::{ApiError, ApiResult, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(health).service(site);
}

/// 200 once the server is up and recovered, and 503 while the wallet cannot commit or takes over 3 s to answer.
#[utoipa::path]
#[get("/healthz")]
async fn health(services: Shared<Services>) -> ApiResult<String> {
    if services.wallet.is_healthy().await {
        ok("ok".to_owned())
    } else {
        Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "The wallet cannot commit"))
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Site {
    demo_enabled: bool,
    registration: bool,
    /// Real money comes only by a launch, and accounts made here play in DEMO.
    operator_wallet: bool,
    /// The sites that may frame a page, and talk with it.
    allowed_origins: Vec<String>,
    brand: BrandView,
    languages: Vec<LanguageView>,
    currencies: Vec<CurrencyView>,
    games: Vec<GameView>,
    /// What each game adds.
    #[serde(flatten)]
    of_games: BTreeMap<String, serde_json::Value>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct BrandView {
    name: String,
    #[schema(value_type = Option<String>)]
    accent_color: Option<Rgb>,
    #[schema(value_type = Option<String>)]
    background_color: Option<Rgb>,
    logo_url: String,
    icon_url: String,
}

#[derive(Serialize, ToSchema)]
struct LanguageView {
    code: String,
    name: String,
    dir: &'static str,
    /// Of its catalogue.
    url: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct GameView {
    id: &'static str,
    name: &'static str,
    blurb: &'static str,
    /// What the operator's wallet calls it.
    game_mode: &'static str,

    /// What it calls a round that several players share.
    shared_round: Option<&'static str>,
    free_bets: bool,
    /// Whether it adds to the lobby with `/games/<id>/lobby.js`.
    lobby_script: bool,
}

impl GameView {
    fn new((id, edge): (&'static str, &dyn GameEdge)) -> Self {
        let Card { name, blurb, game_mode, takes_free_bets: free_bets, .. } = edge.card();
        GameView {
            id,
            name,
            blurb,
            game_mode,
            shared_round: edge.game().about().shared_round,
            free_bets,
            lobby_script: edge.file("lobby.js").is_some(),
        }
    }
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

impl Site {
    pub fn new(
        services: &Services,
        settings: &Settings,
        platform: &Platform,
        edition: &Edition,
    ) -> Result<Site, ApiError> {
        let (catalog, catalogues, brand) =
            (services.currencies.current(), edition.catalogues()?, &edition.brand);
        let of_games = platform.games.iter().flat_map(|(_, game)| game.site_fields());
        let [logo_url, icon_url] = edition.picture_addresses()?;
        let languages = catalogues.iter().map(|texts| LanguageView {
            code: texts.code.clone(),
            name: texts.name().to_owned(),
            dir: texts.direction(),
            url: texts.address(),
        });
        Ok(Site {
            demo_enabled: settings.demo.enabled,
            registration: settings.accounts.registration,
            operator_wallet: platform.wallet.is_some(),
            allowed_origins: settings.web.allowed_origins.iter().map(|origin| origin.0.clone()).collect(),
            brand: BrandView {
                name: brand.shown_name().to_owned(),
                accent_color: brand.accent_color.clone(),
                background_color: brand.background_color.clone(),
                logo_url,
                icon_url,
            },
            languages: languages.collect(),
            currencies: catalog.all_enabled().map(|terms| CurrencyView::new(terms, &catalog)).collect(),
            games: platform.games.iter().map(GameView::new).collect(),
            of_games: of_games.map(|(name, value)| (name.to_owned(), value)).collect(),
        })
    }
}

/// What this server offers.
#[utoipa::path]
#[get("/api/site")]
async fn site(
    services: Shared<Services>,
    settings: Shared<Settings>,
    platform: Shared<Platform>,
    pages: Shared<Pages>,
) -> ApiResult<Site> {
    ok(Site::new(&services, &settings, &platform, &pages.current())?)
}
