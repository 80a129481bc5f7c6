//! The OpenAPI document.

use std::sync::OnceLock;

use actix_web::get;
use serde_json::Value;
use utoipa::openapi::path::{Operation, Paths};
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Components, Info, OpenApi};
use utoipa::{PartialSchema, ToSchema};

use crate::access::scopes;
use crate::kit::GameList;
use crate::transport::{ApiError, Bare, Routes, Shared, take_schemas};

const SCHEMES: [(&str, &str); 4] = [
    ("player", "A player's token"),
    ("staff", "The token of a staff session. Each role opens some of these routes"),
    ("operator", "The operator's key"),
    ("key", "A key with the scope that the route names"),
];

/// Made on the first request and kept as text, since as a tree it takes megabytes.
#[derive(Default)]
pub struct Document(OnceLock<String>);

/// Panics if two different wire types have one name, which the document's test finds.
fn document(games: &GameList) -> Value {
    let (mut api, mut schemas) = (OpenApi::default(), Vec::new());
    super::routes::list(&mut Routes::Described(&mut api.paths, &mut schemas), games);
    name_each_kind_of_round(&mut api.paths, games);
    api.info = Info::new("Croupier", env!("CARGO_PKG_VERSION"));
    let components = api.components.get_or_insert_with(Components::new);
    components.schemas.extend(schemas);
    for (name, description) in SCHEMES {
        let scheme = HttpBuilder::new().scheme(HttpAuthScheme::Bearer).description(Some(description));
        components.add_security_scheme(name, SecurityScheme::Http(scheme.build()));
    }
    components.schemas.insert(ApiError::name().into(), ApiError::schema());
    let mut carried = Vec::new();
    for (path, item) in &mut api.paths.paths {
        let methods = [
            ("get", &mut item.get),
            ("post", &mut item.post),
            ("put", &mut item.put),
            ("patch", &mut item.patch),
            ("delete", &mut item.delete),
        ];
        for (method, operation) in methods {
            if let Some(operation) = operation {
                complete(operation, method, path);
                carried.extend(operation.responses.responses.values_mut().flat_map(take_schemas));
            }
        }
    }
    let mut document = serde_json::to_value(api).expect("the document is JSON");
    for (name, schema) in carried {
        let known = &mut document["components"]["schemas"][&name];
        assert!(known.is_null() || *known == schema, "two wire types are called {name}");
        *known = schema;
    }
    document
}

/// One route serves every kind, and the document lists it for each that this server has.
fn name_each_kind_of_round(paths: &mut Paths, games: &GameList) {
    let Some(item) = paths.paths.remove("/api/admin/{kind}s/{id}/void") else { return };
    for kind in games.actors.round_kinds() {
        paths.paths.insert(format!("/api/admin/{kind}s/{{id}}/void"), item.clone());
    }
}

/// Fills in what follows from the path.
fn complete(operation: &mut Operation, method: &str, path: &str) {
    let words: Vec<&str> = path
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !["", "api"].contains(word))
        .collect();
    operation.operation_id = Some(format!("{method}_{}", words.join("_")));
    operation.tags = Some(words.iter().take(1).map(|&word| word.to_owned()).collect());
    let schemes: &[&str] = match words.first() {
        Some(&"admin" | &"metrics") => &["staff", "operator"],
        Some(&"operator") => &["operator"],
        Some(&"user") => &["player"],
        _ => &[],
    };
    let requirement = |&scheme| SecurityRequirement::new(scheme, [""; 0]);
    let security = operation.security.get_or_insert_with(|| schemes.iter().map(requirement).collect());
    security
        .extend(scopes::opening(method, path).map(|scope| SecurityRequirement::new("key", [scope.name()])));
}

/// This document.
#[utoipa::path]
#[get("/api/openapi.json")]
pub async fn serve(games: Shared<GameList>, Shared(made): Shared<Document>) -> Bare<Value> {
    Bare::new(made.0.get_or_init(|| document(&games).to_string()).parse().expect("the document is JSON"))
}
