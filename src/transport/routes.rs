//! A list of routes, to serve or to describe. A route's entry in the OpenAPI document comes from its signature, its
//! doc comment and `#[utoipa::path]`, and [`Routes::service`] takes no route that lacks one.

use std::collections::BTreeMap;

use actix_web::dev::HttpServiceFactory;
use actix_web::web::ServiceConfig;
use serde_json::Value;
use utoipa::ToSchema;
use utoipa::openapi::extensions::Extensions;
use utoipa::openapi::path::Paths;
use utoipa::openapi::{Content, RefOr, Response, ResponseBuilder, Schema};
use utoipa_actix_web::OpenApiFactory;

/// Where a reply keeps the schemas that it refers to, until they move to the components.
const CARRIED_SCHEMAS: &str = "x-schemas";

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

pub fn take_schemas(response: &mut RefOr<Response>) -> Vec<(String, Value)> {
    let RefOr::T(response) = response else { return Vec::new() };
    let carried = response.extensions.take().and_then(|mut extensions| extensions.remove(CARRIED_SCHEMAS));
    carried.and_then(|schemas| serde_json::from_value(schemas).ok()).unwrap_or_default()
}
