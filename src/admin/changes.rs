//! Reading the change log.

use actix_web::get;
use actix_web::web::Query;
use croupier_actors::Services;
use croupier_ledger::{Change, ChangeFilter};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use crate::access::{Staff, may};
use crate::kit::spreadsheet::{Cell, Column, Format, Report, Row};
use crate::transport::wire::{Page, Time};
use crate::transport::{ApiError, Shared};

#[derive(Serialize, ToSchema)]
struct ChangeView {
    id: i64,
    at: Time,
    who: String,
    address: Option<String>,
    action: String,
    subject: String,
    reason: Option<String>,
    #[schema(value_type = Value)]
    from: Option<Box<RawValue>>,
    #[schema(value_type = Value)]
    to: Option<Box<RawValue>>,
}

impl From<Change> for ChangeView {
    fn from(Change { id, at, who, address, action, subject, reason, before, after }: Change) -> Self {
        let (from, to) = (RawValue::from_string(before).ok(), RawValue::from_string(after).ok());
        ChangeView { id, at: Time(at), who, address, action, subject, reason, from, to }
    }
}

impl Row for ChangeView {
    const COLUMNS: &[Column<Self>] = &[
        ("id", |row| Cell::number(row.id)),
        ("at", |row| Cell::time(row.at)),
        ("who", |row| Cell::text(&row.who)),
        ("address", |row| Cell::optional(&row.address)),
        ("action", |row| Cell::text(&row.action)),
        ("subject", |row| Cell::text(&row.subject)),
        ("reason", |row| Cell::optional(&row.reason)),
        ("from", |row| Cell::text(row.from.as_deref().map_or("", RawValue::get))),
        ("to", |row| Cell::text(row.to.as_deref().map_or("", RawValue::get))),
    ];
}

#[derive(Deserialize, IntoParams)]
struct Filter {
    who: Option<String>,
    /// The beginning of an action: `login` finds `login.failed` too.
    action: Option<String>,
    /// Such as `player:alice` or `currency:USD`.
    subject: Option<String>,
}

/// The change log, newest first.
#[utoipa::path(params(Filter, Page, Format))]
#[get("/api/admin/changes")]
pub async fn list(
    services: Shared<Services>,
    _: Staff<may::Review>,
    filter: Query<Filter>,
    page: Query<Page>,
    format: Query<Format>,
) -> Result<Report<ChangeView>, ApiError> {
    let Filter { who, action, subject } = filter.into_inner();
    let [who, action, subject] = [who, action, subject].map(|text| text.filter(|text| !text.is_empty()));
    let changes = services
        .readers
        .changes(ChangeFilter { who, action, subject, at: None, before: page.before }, page.limit()?)
        .await?;
    format.reply("changes", changes.into_iter().map(Into::into).collect())
}
