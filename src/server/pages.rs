//! Serves `static/`, and each game's files.

use std::io::Write;

use actix_web::http::header::{self, AcceptEncoding, ContentEncoding, Encoding, Header};
use actix_web::web::{self, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse, guard};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::kit::{GameList, StaticFiles};
use crate::settings::Settings;
use crate::transport::{ApiError, Shared};

/// Goes last: it takes every `GET` that is left.
pub fn routes(config: &mut ServiceConfig) {
    let reads = guard::Any(guard::Get()).or(guard::Head());
    config.service(web::resource("/{path:.*}").guard(reads).to(serve));
}

async fn serve(
    settings: Shared<Settings>,
    games: Shared<GameList>,
    request: HttpRequest,
) -> Result<HttpResponse, ApiError> {
    let path = request.path().trim_matches('/');
    let name = match path {
        "" => "index.html".to_owned(),
        game if games.get(game).is_some() => format!("games/{game}/index.html"),
        page if !page.contains('.') => format!("{page}.html"),
        file => file.to_owned(),
    };
    let file = match name.strip_prefix("games/").and_then(|rest| rest.split_once('/')) {
        Some((game, path)) => games.get(game).and_then(|game| game.file(path)),
        None => StaticFiles::get(&name),
    };
    let file = file
        .filter(|_| !name.contains(".."))
        .ok_or_else(|| ApiError::not_found("There is nothing at this address"))?;
    let tag = format!("W/\"{}\"", hex::encode(&file.metadata.sha256_hash()[..8]));
    let unchanged = request.headers().get(header::IF_NONE_MATCH).is_some_and(|known| known == tag.as_str());
    let mut response = if unchanged { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    response.insert_header((header::ETAG, tag)).insert_header((header::CACHE_CONTROL, "no-cache"));
    // Only these open as documents, and nothing else heeds a policy.
    if name.ends_with(".html") || name.ends_with(".svg") {
        response
            // A launch link's address holds its token.
            .insert_header((header::REFERRER_POLICY, "no-referrer"))
            .insert_header((header::CONTENT_SECURITY_POLICY, content_security_policy(&settings, &name)));
    }
    let is_text = name.ends_with(".svg") || !file.metadata.mimetype().starts_with("image/");
    if is_text {
        response.insert_header((header::VARY, "accept-encoding"));
    }
    if unchanged {
        return Ok(response.finish());
    }
    response.content_type(file.metadata.mimetype());
    Ok(match (is_text && takes_gzip(&request)).then(|| gzip(&file.data)).and_then(Result::ok) {
        Some(packed) => response.insert_header(ContentEncoding::Gzip).body(packed),
        None => response.body(file.data),
    })
}

fn takes_gzip(request: &HttpRequest) -> bool {
    let offered = [Encoding::gzip(), Encoding::identity()];
    AcceptEncoding::parse(request)
        .is_ok_and(|taken| taken.negotiate(offered.iter()) == Some(Encoding::gzip()))
}

/// actix-web's own compression has only its fastest level, which leaves a page a fifth heavier.
fn gzip(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn content_security_policy(settings: &Settings, name: &str) -> String {
    let framers = if name.starts_with("console") {
        "'none'".to_owned()
    } else {
        settings
            .web
            .allowed_origins
            .iter()
            .fold("'self'".to_owned(), |list, origin| format!("{list} {}", origin.0))
    };
    format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'self'; frame-ancestors {framers}"
    )
}
