//! Reading the change log.

use actix_web::get;
use actix_web::web::Query;
use croupier_actors::Services;
use croupier_ledger::{Change, ChangeFilter};
use croupier_rules::time::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use crate::access::{Staff, may};
use crate::kit::spreadsheet::{Cell, Format, Report, Row};
use crate::transport::wire::{Page, Time};
use crate::transport::{ApiError, Routes, Shared};

pub fn routes(config: &mut Routes) {
    config.service(list);
}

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
        ChangeView { id, at: Time(Timestamp(at)), who, address, action, subject, reason, from, to }
    }
}

impl Row for ChangeView {
    const COLUMNS: &[&str] = &["id", "at", "who", "address", "action", "subject", "reason", "from", "to"];

    fn cells(&self) -> Vec<Cell> {
        let at = jiff::Timestamp::from_millisecond(self.at.0.0).unwrap_or_default();
        let [address, reason] = [&self.address, &self.reason].map(|text| text.as_deref().unwrap_or_default());
        let [from, to] = [&self.from, &self.to].map(|json| json.as_deref().map_or("", RawValue::get));
        let texts = [&self.who, address, &self.action, &self.subject, reason, from, to].map(Cell::text);
        [Cell::number(self.id), Cell::text(format_args!("{at:.3}"))].into_iter().chain(texts).collect()
    }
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
async fn list(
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
