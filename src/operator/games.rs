//! The games, for the casino's own lobby.

use actix_web::web::Query;
use actix_web::{HttpRequest, get};
use croupier_actors::Services;
use croupier_actors::kit::LobbyTerms;
use croupier_rules::money::Currency;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::access::Operator;
use crate::kit::GameList;
use crate::pages::Pages;
use crate::transport::wire::AsText;
use crate::transport::{self, ApiError, ApiResult, Shared, ok};

#[derive(Deserialize, IntoParams)]
struct Language {
    /// Of the names. English unless told.
    lang: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct OfferedGame {
    game: &'static str,
    name: String,
    thumbnail_url: String,
    currencies: Vec<Currency>,
    languages: Vec<String>,
    /// In percent, before rounding and the win cap.
    return_to_player: AsText,
    paused: bool,
}

/// The games that a launch can name.
#[utoipa::path(params(Language))]
#[get("/api/operator/games")]
pub async fn list(
    services: Shared<Services>,
    games: Shared<GameList>,
    pages: Shared<Pages>,
    _: Operator,
    request: HttpRequest,
    query: Query<Language>,
) -> ApiResult<Vec<OfferedGame>> {
    let (actors, edition, catalog) = (games.actors.clone(), pages.current(), services.currencies.current());
    let offers: Vec<LobbyTerms> =
        services.readers.read(move |db| actors.iter().map(|game| game.lobby_terms(db)).collect()).await?;
    let (paused, catalogues) = (services.paused_games().await?, edition.catalogues()?);
    let texts = catalogues.choose(query.lang.as_deref());
    let offered = games.iter().zip(offers).map(|((game, edge), offer)| {
        let cover = edition.address(&format!("games/{game}/cover.svg"))?.unwrap_or_default();
        let enabled = catalog.all_enabled().map(|terms| terms.denomination.currency);
        Ok(OfferedGame {
            game,
            name: texts.get(&format!("{game}.name")).unwrap_or(edge.card().name).to_owned(),
            thumbnail_url: format!("{}{cover}", transport::origin(&request)),
            currencies: enabled.filter(|&code| offer.only_currency.is_none_or(|only| only == code)).collect(),
            languages: catalogues.iter().map(|catalogue| catalogue.code.clone()).collect(),
            return_to_player: AsText(Decimal::new(offer.return_basis_points.into(), 2)),
            paused: paused.contains(&game),
        })
    });
    ok(offered.collect::<Result<_, ApiError>>()?)
}
