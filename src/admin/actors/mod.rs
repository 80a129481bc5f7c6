//! The live actors. Their figures are atomics, so nothing here waits for a mailbox but an actor's own `state`.

mod history;
mod totals;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use actix_web::get;
use actix_web::web::{Path, Query};
use croupier_actors::Services;
use croupier_actors::kit::ActorKind;
use croupier_ledger::PlayerId;
use croupier_ledger::runtime::{ActorRow, ActorStats};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::access::{Staff, may};
use crate::transport::{ApiError, ApiResult, Routes, Shared, ok};

pub use history::History;
pub use totals::KindLoad;

/// A stuck actor cannot describe itself, and its figures are wanted all the more.
const STATE_TIMEOUT: Duration = Duration::from_secs(1);
const DEFAULT_ROWS: usize = 100;
/// A longer list is a script's, which has no use for names.
const MAX_NAMED_ROWS: usize = 500;

pub fn routes(config: &mut Routes) {
    config.service(list).service(one).service(totals::totals).service(history::last_hour);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ActorView {
    kind: &'static str,
    id: String,
    /// Set for an actor that serves one player.
    #[serde(skip_serializing_if = "Option::is_none")]
    player_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nickname: Option<String>,
    mailbox_depth: usize,
    mailbox_high_water: usize,
    messages_handled: u64,
    messages_per_second: f64,
    wait_micros_p50: u64,
    wait_micros_p99: u64,
    handling_micros_p50: u64,
    handling_micros_p99: u64,
    /// How long the current message has taken so far; null between messages.
    busy_for_ms: Option<u64>,
    restarts: u64,
    refusals: u64,
    age_seconds: u64,
    /// Only when one actor is asked for. Null if it did not answer within a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<serde_json::Value>,
}

impl From<ActorRow> for ActorView {
    fn from(ActorRow { kind, id, stats }: ActorRow) -> Self {
        ActorView {
            kind,
            id: id.to_string(),
            player_id: None,
            nickname: None,
            mailbox_depth: stats.depth(),
            mailbox_high_water: stats.high_water(),
            messages_handled: stats.own.handled.load(Relaxed),
            messages_per_second: stats.messages_per_second(),
            wait_micros_p50: stats.own.wait_micros.percentile(50),
            wait_micros_p99: stats.own.wait_micros.percentile(99),
            handling_micros_p50: stats.own.handling_micros.percentile(50),
            handling_micros_p99: stats.own.handling_micros.percentile(99),
            busy_for_ms: stats.busy_for().map(|span| span.as_millis() as u64),
            restarts: stats.own.restarts.load(Relaxed),
            refusals: stats.own.refusals.load(Relaxed),
            age_seconds: stats.age().as_secs(),
            state: None,
        }
    }
}

impl ActorView {
    fn player(&self, kinds: &[ActorKind]) -> Option<PlayerId> {
        let is_per_player = kinds.iter().any(|kind| kind.name == self.kind && kind.is_per_player);
        self.id.parse().ok().filter(|_| is_per_player).map(PlayerId)
    }
}

/// If storage fails the names are left out, and the figures still show.
async fn name_players(services: &Services, views: &mut [ActorView]) {
    let kinds = services.games.actor_kinds();
    let ids = views.iter().filter_map(|view| view.player(&kinds)).collect();
    for player in services.players(ids).await.unwrap_or_default() {
        if let Some(view) = views.iter_mut().find(|view| view.player(&kinds) == Some(player.id)) {
            (view.player_id, view.nickname) = (Some(player.external_id), Some(player.nickname));
        }
    }
}

type Figure = fn(&ActorStats) -> u64;

const FIGURES: [(&str, Figure); 12] = [
    ("mailboxDepth", |stats| stats.depth() as u64),
    ("mailboxHighWater", |stats| stats.high_water() as u64),
    ("messagesHandled", |stats| stats.own.handled.load(Relaxed)),
    ("messagesPerSecond", |stats| (stats.messages_per_second() * 1000.0) as u64),
    ("waitMicrosP50", |stats| stats.own.wait_micros.percentile(50)),
    ("waitMicrosP99", |stats| stats.own.wait_micros.percentile(99)),
    ("handlingMicrosP50", |stats| stats.own.handling_micros.percentile(50)),
    ("handlingMicrosP99", |stats| stats.own.handling_micros.percentile(99)),
    ("busyForMs", |stats| stats.busy_for().map_or(0, |span| span.as_millis() as u64 + 1)),
    ("restarts", |stats| stats.own.restarts.load(Relaxed)),
    ("refusals", |stats| stats.own.refusals.load(Relaxed)),
    ("ageSeconds", |stats| stats.age().as_secs()),
];

#[derive(Deserialize, IntoParams)]
struct Filter {
    /// One of those that `/api/admin/totals` lists.
    kind: Option<String>,
    /// Any figure of a row, highest first, or `kind` or `id`. `mailboxDepth` unless told.
    sort: Option<String>,
    /// `asc` or `desc`.
    order: Option<String>,
    /// 100 unless told.
    #[param(value_type = Option<u32>)]
    limit: Option<String>,
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

/// The live actors.
#[utoipa::path(params(Filter))]
#[get("/api/admin/actors")]
async fn list(
    services: Shared<Services>,
    _: Staff<may::View>,
    filter: Query<Filter>,
) -> ApiResult<Vec<ActorView>> {
    let (kind, kinds) = (given(&filter.kind), services.games.actor_kinds());
    let kinds: Vec<_> = kinds.iter().map(|kind| kind.name).collect();
    let by_name = |a: &ActorRow, b: &ActorRow| {
        let name = |row: &ActorRow| (kinds.iter().position(|&kind| kind == row.kind), row.id.len());
        name(a).cmp(&name(b)).then_with(|| a.id.cmp(&b.id))
    };
    if kind.is_some_and(|kind| !kinds.contains(&kind)) {
        return Err(ApiError::not_one_of("kind", &kinds));
    }
    let figure = match given(&filter.sort).unwrap_or("mailboxDepth") {
        "kind" | "id" => None,
        sort => {
            let unknown = || {
                ApiError::invalid(
                    "sort",
                    format!("use kind, id, {}", FIGURES.map(|(name, _)| name).join(", ")),
                )
            };
            Some(FIGURES.iter().find(|(name, _)| *name == sort).ok_or_else(unknown)?.1)
        }
    };
    let descending = match given(&filter.order) {
        None => figure.is_some(),
        Some("desc") => true,
        Some("asc") => false,
        Some(_) => return Err(ApiError::not_one_of("order", &["asc", "desc"])),
    };
    let limit =
        given(&filter.limit).map_or(Some(DEFAULT_ROWS), |text| text.parse().ok().filter(|&rows| rows > 0));
    let limit = limit.ok_or_else(|| ApiError::invalid("limit", "use a whole number above zero"))?;

    // Each figure is read once: a sort must not see it change.
    let rows = services.registry.rows().into_iter().filter(|row| kind.is_none_or(|kind| kind == row.kind));
    let mut rows: Vec<_> = rows.map(|row| (figure.map(|figure| figure(&row.stats)), row)).collect();
    let order = |(a, a_row): &(Option<u64>, ActorRow), (b, b_row): &(Option<u64>, ActorRow)| {
        let first = if figure.is_some() { a.cmp(b) } else { by_name(a_row, b_row) };
        if descending { first.reverse() } else { first }.then_with(|| by_name(a_row, b_row))
    };
    if limit < rows.len() {
        rows.select_nth_unstable_by(limit, order);
        rows.truncate(limit);
    }
    rows.sort_unstable_by(order);
    let mut views: Vec<ActorView> = rows.into_iter().map(|(_, row)| row.into()).collect();
    if views.len() <= MAX_NAMED_ROWS {
        name_players(&services, &mut views).await;
    }
    ok(views)
}

/// One actor, with its state. Secrets are withheld.
#[utoipa::path]
#[get("/api/admin/actors/{kind}/{id}")]
async fn one(
    services: Shared<Services>,
    _: Staff<may::View>,
    path: Path<(String, String)>,
) -> ApiResult<ActorView> {
    let ((kind, id), registry) = (&*path, &services.registry);
    let row = registry.row(kind, id).ok_or_else(|| ApiError::not_found("No such actor is running"))?;
    let mut view = ActorView::from(row);
    let state = tokio::time::timeout(STATE_TIMEOUT, registry.describe(kind, id)).await.ok().flatten();
    view.state = Some(state.unwrap_or_default());
    name_players(&services, std::slice::from_mut(&mut view)).await;
    ok(view)
}
