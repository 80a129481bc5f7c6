//! The OpenAPI document. A route's entry comes from its signature, its doc comment and `#[utoipa::path]`, and
//! [`Routes::service`] takes no route that lacks one.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use actix_web::dev::HttpServiceFactory;
use actix_web::get;
use actix_web::web::ServiceConfig;
use serde_json::Value;
use utoipa::openapi::extensions::Extensions;
use utoipa::openapi::path::{Operation, Paths};
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Components, Content, Info, OpenApi, RefOr, Response, ResponseBuilder, Schema};
use utoipa::{PartialSchema, ToSchema};
use utoipa_actix_web::OpenApiFactory;

use crate::web::keys::scopes;
use crate::web::{ApiError, Bare};

/// Where a reply keeps the schemas that it refers to, until they move to the components.
const CARRIED_SCHEMAS: &str = "x-schemas";
const SCHEMES: [(&str, &str); 4] = [
    ("player", "A player's token"),
    ("staff", "The token of a staff session. Each role opens some of these routes"),
    ("operator", "The operator's key"),
    ("key", "A key with the scope that the route names"),
];

pub type Responses = BTreeMap<String, RefOr<Response>>;

/// One JSON reply with the given schema, which may refer to whatever `T` does.
pub fn json_reply<T: ToSchema>(status: &str, description: &str, schema: RefOr<Schema>) -> Responses {
    let mut referenced = Vec::new();
    T::schemas(&mut referenced);
    let carried = serde_json::to_value(referenced).expect("a schema is JSON");
    let response = ResponseBuilder::new()
        .description(description)
        .content("application/json", Content::new(Some(schema)))
        .extensions(Some(Extensions::from_iter([(CARRIED_SCHEMAS, carried)])));
    Responses::from([(status.to_owned(), response.into())])
}

/// Where each module lists its routes, once for a worker to serve and again for the document.
pub enum Routes<'a> {
    Served(&'a mut ServiceConfig),
    Described(&'a mut Paths, &'a mut Vec<(String, RefOr<Schema>)>),
}

impl Routes<'_> {
    pub fn service(&mut self, route: impl HttpServiceFactory + OpenApiFactory + 'static) -> &mut Self {
        match self {
            Routes::Served(config) => _ = config.service(route),
            Routes::Described(paths, schemas) => {
                paths.merge(route.paths());
                route.schemas(schemas);
            }
        }
        self
    }

    pub fn configure(&mut self, list: impl FnOnce(&mut Routes)) -> &mut Self {
        list(self);
        self
    }

    /// For sockets, which OpenAPI cannot describe.
    pub fn undocumented(&mut self, add: impl FnOnce(&mut ServiceConfig) -> &mut ServiceConfig) -> &mut Self {
        if let Routes::Served(config) = self {
            add(config);
        }
        self
    }
}

/// Made on the first request and kept as text, since as a tree it takes megabytes.
static DOCUMENT: LazyLock<String> = LazyLock::new(|| document().to_string());

/// Panics if two different wire types have one name, which the document's test finds.
fn document() -> Value {
    let (mut api, mut schemas) = (OpenApi::default(), Vec::new());
    crate::routes::list(&mut Routes::Described(&mut api.paths, &mut schemas));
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

fn take_schemas(response: &mut RefOr<Response>) -> Vec<(String, Value)> {
    let RefOr::T(response) = response else { return Vec::new() };
    let carried = response.extensions.take().and_then(|mut extensions| extensions.remove(CARRIED_SCHEMAS));
    carried.and_then(|schemas| serde_json::from_value(schemas).ok()).unwrap_or_default()
}

/// This document.
#[utoipa::path]
#[get("/api/openapi.json")]
pub async fn serve() -> Bare<Value> {
    Bare::new(DOCUMENT.parse().expect("the document is JSON"))
}
