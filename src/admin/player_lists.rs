//! Many players at once: the list of accounts, and the report of who won and lost.

use std::num::NonZeroU32;

use actix_web::get;
use actix_web::web::Query;
use croupier_actors::Services;
use croupier_actors::reports::{Digest, ListCursor, ListedAccount, PlayerFilter, PlayerOrder, PlayerSums};
use croupier_ledger::{Player, WalletError};
use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::players::PlayerSummary;
use super::query::{A_CURRENCY, A_CURSOR, filled, parsed};
use crate::access::{Staff, may};
use crate::kit::days::{self, Days};
use crate::kit::download::{CSV, Download, JSON};
use crate::kit::spreadsheet::{Cell, Column, Format, Report, Row, write_csv, write_json};
use crate::transport::wire::{AsText, Page, Time};
use crate::transport::{ApiError, ApiResult, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(list).service(report);
}

#[derive(Deserialize, IntoParams)]
struct Filter {
    /// `lastPlay` unless told, or with a `currency`, `balance` or `netResult`.
    sort: Option<String>,
    /// `desc` unless told, or `asc`.
    order: Option<String>,
    currency: Option<String>,
    #[param(value_type = Option<bool>)]
    blocked: Option<String>,
    #[param(value_type = Option<bool>)]
    excluded: Option<String>,
    /// Part of an id or a nickname.
    q: Option<String>,
    /// The `next` of the page before.
    after: Option<String>,
}

impl Filter {
    fn read(self) -> Result<PlayerFilter, ApiError> {
        let order = match filled(self.sort).as_deref() {
            None | Some("lastPlay") => PlayerOrder::LastPlay,
            Some("balance") => PlayerOrder::Balance,
            Some("netResult") => PlayerOrder::NetResult,
            _ => return Err(ApiError::not_one_of("sort", &["lastPlay", "balance", "netResult"])),
        };
        let is_ascending = match filled(self.order).as_deref() {
            None | Some("desc") => false,
            Some("asc") => true,
            _ => return Err(ApiError::not_one_of("order", &["desc", "asc"])),
        };
        let currency = parsed("currency", self.currency, A_CURRENCY)?;
        if currency.is_none() && order != PlayerOrder::LastPlay {
            return Err(ApiError::invalid("currency", "amounts sort only within one"));
        }
        let cursor = |text: String| {
            let (key, account) = text.split_once('_').unwrap_or_default();
            let read = key.parse().and_then(|key| Ok(ListCursor { key, account: account.parse()? }));
            read.map_err(|_| ApiError::invalid("after", format!("it must be {A_CURSOR}")))
        };
        Ok(PlayerFilter {
            order,
            is_ascending,
            currency,
            blocked: parsed("blocked", self.blocked, "true or false")?,
            excluded: parsed("excluded", self.excluded, "true or false")?,
            text: filled(self.q),
            after: filled(self.after).map(cursor).transpose()?,
        })
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct AccountRow {
    #[serde(flatten)]
    player: PlayerSummary,
    excluded: bool,
    currency: Currency,
    balance: AsText,
    /// Returns less stakes, of all time.
    net_result: AsText,
    last_played_at: Option<Time>,
}

#[derive(Serialize, ToSchema)]
struct PlayersPage {
    players: Vec<AccountRow>,
    /// Null on the last page.
    next: Option<String>,
}

/// Players, with a row for each currency in which they have an account.
#[utoipa::path(params(Filter, ("limit" = Option<u32>, Query, description = "50 unless told, and at most 500.")))]
#[get("/api/admin/players")]
async fn list(
    services: Shared<Services>,
    _: Staff<may::View>,
    filter: Query<Filter>,
    page: Query<Page>,
) -> ApiResult<PlayersPage> {
    let limit = page.limit()?;
    let mut rows = services.list_players(filter.into_inner().read()?, limit + 1).await?;
    let has_more = rows.len() > limit as usize;
    rows.truncate(limit as usize);
    let last = rows.last().filter(|_| has_more).map(|(_, account)| account.cursor);
    let catalog = services.currencies.current();
    let view = |(player, account): (Player, ListedAccount)| {
        let denomination = catalog.denomination(account.currency)?;
        Ok::<_, WalletError>(AccountRow {
            player: player.into(),
            excluded: account.excluded,
            currency: account.currency,
            balance: AsText::money(denomination, Money(account.balance)),
            net_result: AsText::money(denomination, Money(account.net_result)),
            last_played_at: account.played_at.map(Timestamp).map(Time),
        })
    };
    ok(PlayersPage {
        players: rows.into_iter().map(view).collect::<Result<_, _>>()?,
        next: last.map(|ListCursor { key, account }| format!("{key}_{account}")),
    })
}

#[derive(Deserialize, IntoParams)]
struct Ranked {
    #[param(required = true)]
    currency: Option<String>,
    /// All of them unless told.
    #[param(value_type = Option<u32>)]
    limit: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PlayerResult {
    player_id: String,
    /// Without those that were refunded.
    stakes: AsText,
    /// With those of free bets.
    wins: AsText,
    /// Stakes less wins.
    ggr: AsText,
    rounds: i64,
}

impl Row for PlayerResult {
    const COLUMNS: &[Column<Self>] = &[
        ("playerId", |row| Cell::text(&row.player_id)),
        ("stakes", |row| Cell::amount(row.stakes)),
        ("wins", |row| Cell::amount(row.wins)),
        ("ggr", |row| Cell::amount(row.ggr)),
        ("rounds", |row| Cell::number(row.rounds)),
    ];
}

/// What each player staked and won in rounds that ended on those days, largest winners first.
#[utoipa::path(params(Days, Ranked, Format))]
#[get("/api/admin/reports/players")]
async fn report(
    services: Shared<Services>,
    digest: Shared<Digest>,
    _: Staff<may::Review>,
    days: Query<Days>,
    ranked: Query<Ranked>,
    format: Query<Format>,
) -> Result<Report<PlayerResult>, ApiError> {
    let Ranked { currency, limit } = ranked.into_inner();
    let (days, is_csv) = (days.range(&digest.calendar, services.clock.now())?, format.is_csv()?);
    let limit = parsed("limit", limit, "a whole number above zero")?.map(NonZeroU32::get);
    let currency: Currency = parsed("currency", currency, A_CURRENCY)?.ok_or_else(|| {
        ApiError::bad_request("Invalid request: `currency` is required, since amounts rank only within one")
            .at("currency")
    })?;
    let denomination = services.currencies.current().denomination(currency);
    let denomination = denomination.map_err(|error| ApiError::from(error).at("currency"))?;
    let view = move |PlayerSums { player_id, stakes, wins, rounds }| {
        let [stakes, wins, ggr] =
            [stakes, wins, stakes - wins].map(|sum| AsText::money(denomination, Money(sum)));
        PlayerResult { player_id, stakes, wins, ggr, rounds }
    };
    let name = is_csv.then(|| format!("{}.csv", days::named(&format!("players-{currency}"), &days)));
    let file = Download::start(name, if is_csv { CSV } else { JSON }, |sink| async move {
        let written = digest.rank_players(days, currency, limit, move |ranked| {
            let rows = ranked.map(|sums| sums.map(view));
            if is_csv {
                sink.fill(|out| write_csv(out, rows))
            } else {
                sink.fill_data(|out| write_json(out, rows))
            }
        });
        written.await
    });
    file.await.map(Report::File)
}
