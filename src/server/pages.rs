//! Serves the pages and their files.

use std::sync::Arc;

use actix_web::http::header::{self, AcceptEncoding, AcceptLanguage, ContentEncoding, Encoding, Header};
use actix_web::web::{self, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse, guard};
use croupier_actors::Services;

use crate::callbacks::Platform;
use crate::pages::{Asset, CONSOLE, Catalogue, Catalogues, Pages};
use crate::settings::Settings;
use crate::site::Site;
use crate::transport::{ApiError, Shared};

/// An SVG that is opened at its own address is a document, and an uploaded one may hold a script.
const PICTURE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

/// Goes last: it takes every `GET` that is left.
pub fn routes(config: &mut ServiceConfig) {
    let reads = guard::Any(guard::Get()).or(guard::Head());
    config.service(web::resource("/{path:.*}").guard(reads).to(serve));
}

async fn serve(
    services: Shared<Services>,
    settings: Shared<Settings>,
    platform: Shared<Platform>,
    pages: Shared<Pages>,
    request: HttpRequest,
) -> Result<HttpResponse, ApiError> {
    let name = request.path().trim_matches('/');
    let page = match name.strip_suffix(".html") {
        Some(file) => {
            Some(file.strip_prefix("games/").and_then(|file| file.strip_suffix("/index")).unwrap_or(file))
        }
        None if name.is_empty() => Some("index"),
        None => Some(name).filter(|name| !name.contains(['.', '/'])),
    };
    // A debug build reads the files from disk, so that a reload shows an edit.
    if cfg!(debug_assertions) && page.is_some() && request.headers().contains_key(header::CACHE_CONTROL) {
        pages.reload();
    }
    let edition = pages.current();
    let asset = if let Some(page) = page {
        let (site, catalogues) =
            (Site::new(&services, &settings, &platform, &edition)?, edition.catalogues()?);
        edition.document(page, likely_language(&request, &catalogues), &site)?.map(Arc::new)
    } else if let Some(code) = name.strip_prefix("text/").and_then(|file| file.strip_suffix(".json")) {
        let catalogues = match parameter(&request, "builtIn") {
            Some(_) => edition.built_in_catalogues()?,
            None => edition.catalogues()?,
        };
        Some(catalogues.choose(Some(code)).asset.clone())
    } else {
        edition.asset(name)?
    };
    let asset = asset.ok_or_else(|| ApiError::not_found("There is nothing at this address"))?;
    Ok(respond(&request, &asset, page.map(|page| page_policy(&settings, page))))
}

fn parameter(request: &HttpRequest, name: &str) -> Option<String> {
    let mut pairs = url::form_urlencoded::parse(request.query_string().as_bytes());
    pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

/// The page has the last word, since only it knows what the player chose in the menu.
fn likely_language<'a>(request: &HttpRequest, catalogues: &'a Catalogues) -> &'a Catalogue {
    if let Some(tag) = parameter(request, "lang") {
        return catalogues.choose(Some(&tag));
    }
    let preferred = AcceptLanguage::parse(request).map(|accepted| accepted.ranked()).unwrap_or_default();
    preferred.iter().find_map(|tag| catalogues.find(&tag.to_string())).unwrap_or(catalogues.english())
}

fn respond(request: &HttpRequest, asset: &Asset, page_policy: Option<String>) -> HttpResponse {
    let tag = format!("W/\"{}\"", asset.fingerprint);
    let unchanged = request.headers().get(header::IF_NONE_MATCH).is_some_and(|known| known == tag.as_str());
    let mut response = if unchanged { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    // A page is always asked for again, and names its files by their fingerprints, so no cache hides an upgrade.
    let is_final =
        page_policy.is_none() && parameter(request, "v").is_some_and(|asked| asked == asset.fingerprint);
    response
        .insert_header((header::ETAG, tag))
        .insert_header((
            header::CACHE_CONTROL,
            if is_final { "public, max-age=31536000, immutable" } else { "no-cache" },
        ))
        .insert_header((header::VARY, "accept-encoding"));
    if let Some(policy) = page_policy {
        response
            // A launch link's address holds its token.
            .insert_header((header::REFERRER_POLICY, "no-referrer"))
            .insert_header((header::CONTENT_SECURITY_POLICY, policy));
    } else if asset.is_picture() {
        response.insert_header((header::CONTENT_SECURITY_POLICY, PICTURE_POLICY));
    }
    if unchanged {
        return response.finish();
    }
    response.content_type(asset.content_type.as_str());
    match takes_gzip(request).then(|| asset.gzipped()).flatten() {
        Some(packed) => response.insert_header(ContentEncoding::Gzip).body(packed),
        None => response.body(asset.body.clone()),
    }
}

fn takes_gzip(request: &HttpRequest) -> bool {
    let offered = [Encoding::gzip(), Encoding::identity()];
    AcceptEncoding::parse(request)
        .is_ok_and(|taken| taken.negotiate(offered.iter()) == Some(Encoding::gzip()))
}

fn page_policy(settings: &Settings, page: &str) -> String {
    let origins = settings.web.allowed_origins.iter();
    let framers = match page {
        CONSOLE => "'none'".to_owned(),
        _ => origins.fold("'self'".to_owned(), |list, origin| format!("{list} {}", origin.0)),
    };
    format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
         base-uri 'none'; form-action 'self'; frame-ancestors {framers}"
    )
}
