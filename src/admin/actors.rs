//! The live actors and their figures.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use actix_web::get;
use actix_web::web::{Data, Path, Query};
use croupier_actors::runtime::ActorRow;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use crate::app::App;
use crate::web::{ApiError, ApiResult, Staff, may, ok};

/// A stuck actor cannot describe itself, and its figures are wanted all the more.
const STATE_TIMEOUT: Duration = Duration::from_secs(1);
const DEFAULT_ROWS: usize = 100;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list).service(one).service(totals);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ActorView {
    kind: &'static str,
    id: String,
    mailbox_depth: usize,
    mailbox_high_water: usize,
    messages_handled: u64,
    messages_per_second: f64,
    wait_micros_p50: u64,
    wait_micros_p99: u64,
    handling_micros_p50: u64,
    handling_micros_p99: u64,
    busy_for_ms: Option<u128>,
    restarts: u64,
    refusals: u64,
    age_seconds: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<serde_json::Value>,
}

impl From<ActorRow> for ActorView {
    fn from(ActorRow { kind, id, stats }: ActorRow) -> Self {
        ActorView {
            kind,
            id: id.to_string(),
            mailbox_depth: stats.depth(),
            mailbox_high_water: stats.high_water(),
            messages_handled: stats.own.handled.load(Relaxed),
            messages_per_second: stats.messages_per_second(),
            wait_micros_p50: stats.own.wait_micros.percentile(50),
            wait_micros_p99: stats.own.wait_micros.percentile(99),
            handling_micros_p50: stats.own.handling_micros.percentile(50),
            handling_micros_p99: stats.own.handling_micros.percentile(99),
            busy_for_ms: stats.busy_for().map(|span| span.as_millis()),
            restarts: stats.own.restarts.load(Relaxed),
            refusals: stats.own.refusals.load(Relaxed),
            age_seconds: stats.age().as_secs(),
            state: None,
        }
    }
}

#[derive(Deserialize, IntoParams)]
struct Filter {
    kind: Option<String>,
    limit: Option<usize>,
}

/// The live actors.
#[utoipa::path(params(Filter))]
#[get("/api/admin/actors")]
async fn list(app: Data<App>, _: Staff<may::View>, filter: Query<Filter>) -> ApiResult<Vec<ActorView>> {
    let mut rows = app.services.registry.rows();
    rows.retain(|row| filter.kind.as_deref().is_none_or(|kind| kind.is_empty() || kind == row.kind));
    rows.sort_by_cached_key(|row| std::cmp::Reverse(row.stats.depth()));
    ok(rows.into_iter().take(filter.limit.unwrap_or(DEFAULT_ROWS)).map(ActorView::from).collect())
}

/// One actor, with its state.
#[utoipa::path]
#[get("/api/admin/actors/{kind}/{id}")]
async fn one(app: Data<App>, _: Staff<may::View>, path: Path<(String, String)>) -> ApiResult<ActorView> {
    let ((kind, id), registry) = (&*path, &app.services.registry);
    let row = registry.row(kind, id).ok_or_else(|| ApiError::not_found("No such actor is running"))?;
    let state = tokio::time::timeout(STATE_TIMEOUT, registry.describe(kind, id)).await.ok().flatten();
    ok(ActorView { state: Some(state.unwrap_or_default()), ..row.into() })
}

#[derive(Serialize, ToSchema)]
struct Totals {
    sockets: usize,
    actors: usize,
}

/// How many sockets and actors there are.
#[utoipa::path]
#[get("/api/admin/totals")]
async fn totals(app: Data<App>, _: Staff<may::View>) -> ApiResult<Totals> {
    ok(Totals { sockets: app.sockets.count(), actors: app.services.registry.rows().len() })
}
