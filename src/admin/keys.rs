//! Making, listing and deleting the keys with scopes.

use std::collections::BTreeSet;

use actix_web::web::Path;
use actix_web::{delete, get, post};
use croupier_actors::staff::{Key, KeyError, Scope};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ChangeReason;
use crate::access::keys::{self, KeyRing};
use crate::access::{Staff, may, tokens};
use crate::transport::wire::{Time, check_text};
use crate::transport::{ApiError, ApiResult, Body, OptionalBody, Routes, Shared, ok};

const MAX_NAME_CHARS: usize = 64;

pub fn routes(config: &mut Routes) {
    config.service(list).service(create).service(confirm).service(remove);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct KeyView {
    id: i64,
    name: String,
    #[schema(value_type = Vec<String>)]
    scopes: BTreeSet<Scope>,
    /// It came back with a restore, and opens nothing until it is confirmed.
    suspended: bool,
    created_at: Time,
    last_used_at: Option<Time>,
}

impl From<Key> for KeyView {
    fn from(Key { id, name, scopes, suspended, created_at, used_at, .. }: Key) -> Self {
        KeyView { id, name, scopes, suspended, created_at: Time(created_at), last_used_at: used_at.map(Time) }
    }
}

impl From<KeyError> for ApiError {
    fn from(error: KeyError) -> Self {
        match error {
            KeyError::NameTaken => ApiError::conflict(error).at("name"),
            KeyError::TooMany => ApiError::conflict(error),
            KeyError::NotFound => ApiError::not_found(error),
            KeyError::Wallet(error) => error.into(),
        }
    }
}

/// The keys with scopes, and when each was last used.
#[utoipa::path]
#[get("/api/admin/keys")]
async fn list(keys: Shared<KeyRing>, _: Staff<may::ManageStaff>) -> ApiResult<Vec<KeyView>> {
    ok(keys.scoped.list().into_iter().map(KeyView::from).collect())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct KeyRequest {
    name: String,
    /// Any of `launch`, `cashier`, `bonuses`, `protection`, `reports` and `metrics`.
    #[schema(value_type = Vec<String>)]
    scopes: BTreeSet<Scope>,
    /// For the change log.
    reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct NewKey {
    id: i64,
    /// It is not stored, and cannot be shown again.
    key: String,
}

/// Make a key that opens only the routes of its scopes.
#[utoipa::path(request_body = KeyRequest)]
#[post("/api/admin/keys")]
async fn create(
    keys: Shared<KeyRing>,
    caller: Staff<may::ManageStaff>,
    Body(KeyRequest { name, scopes, reason }): Body<KeyRequest>,
) -> ApiResult<NewKey> {
    let name = name.trim().to_owned();
    check_text("name", &name, MAX_NAME_CHARS)?;
    if scopes.is_empty() {
        return Err(ApiError::invalid("scopes", "choose at least one"));
    }
    let key = keys::new_scoped_key();
    let created = keys.scoped.create(caller.author(reason)?, name, scopes, tokens::fingerprint(&key));
    ok(NewKey { id: created.await?.id, key })
}

/// Let a key work again after a restore has suspended it.
#[utoipa::path(request_body = Option<ChangeReason>)]
#[post("/api/admin/keys/{id}/confirm")]
async fn confirm(
    keys: Shared<KeyRing>,
    caller: Staff<may::ManageStaff>,
    id: Path<i64>,
    Body(body): OptionalBody<ChangeReason>,
) -> ApiResult<KeyView> {
    ok(keys.scoped.confirm(caller.author(body.reason)?, *id).await?.into())
}

/// Delete a key. It stops working at once.
#[utoipa::path(request_body = Option<ChangeReason>)]
#[delete("/api/admin/keys/{id}")]
async fn remove(
    keys: Shared<KeyRing>,
    caller: Staff<may::ManageStaff>,
    id: Path<i64>,
    Body(body): OptionalBody<ChangeReason>,
) -> ApiResult<KeyView> {
    ok(keys.scoped.delete(caller.author(body.reason)?, *id).await?.into())
}
