//! Every stake as it ends and every transfer of the cashier's, for the operator's own books.

use actix_web::get;
use actix_web::web::Query;
use croupier_actors::Services;
use croupier_actors::reports::{CashierTransfer, Digest, EndedStake, Feed};
use croupier_ledger::storage::Db;
use croupier_ledger::{Catalog, TransactionId, WalletError};
use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::query::{A_CURSOR, parsed};
use crate::access::{Operator, Staff, may};
use crate::kit::days::{self, Days};
use crate::kit::download::{CSV, Download};
use crate::kit::spreadsheet::{Cell, Column, Format, JsonOrFile, Row, write_csv};
use crate::transport::wire::{AsText, Time};
use crate::transport::{ApiError, Routes, Shared, ok};

const DEFAULT_ROWS: u32 = 100;
const MAX_ROWS: u32 = 1000;

pub fn routes(config: &mut Routes) {
    config.service(stakes).service(stakes_as_staff).service(transfers).service(transfers_as_staff);
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Cursor {
    /// The `next` of the page before. Without it, the feed starts at its beginning.
    #[param(value_type = Option<i64>)]
    after: Option<String>,
    /// 100 unless told, and at most 1,000. A file has no limit.
    #[param(value_type = Option<u32>)]
    limit: Option<String>,
}

type Asked = (Shared<Services>, Shared<Digest>, Query<Cursor>, Query<Days>, Query<Format>);

async fn read<Stored: Feed + 'static, View: Row, Page>(
    (services, digest, cursor, days, format): Asked,
    name: &str,
    view: fn(Stored, &Catalog) -> Result<View, WalletError>,
    as_page: fn(Vec<View>, i64) -> Page,
) -> Result<JsonOrFile<Page>, ApiError> {
    let Cursor { after, limit } = cursor.into_inner();
    let after = parsed("after", after, A_CURSOR)?.unwrap_or(0);
    let limit = parsed::<std::num::NonZeroU64>("limit", limit, "a whole number above zero")?;
    let limit = limit.map_or(DEFAULT_ROWS, |rows| rows.get().min(MAX_ROWS.into()) as u32);
    let days = days.are_given().then(|| days.range(&digest.calendar, services.clock.now())).transpose()?;
    let (is_csv, name) =
        (format.is_csv()?, days.as_ref().map_or(name.into(), |days| days::named(name, days)));
    let mut window = digest.window(after, days).await?;
    let (catalog, games) = (services.currencies.current(), services.games.clone());
    if !is_csv {
        let rows = services.readers.read(move |db| Stored::page(db, &games, &window, limit)).await?;
        let next = rows.last().map_or(after, Feed::cursor);
        let rows = rows.into_iter().map(|row| view(row, &catalog)).collect::<Result<_, _>>()?;
        return ok(as_page(rows, next)).map(JsonOrFile::Json);
    }
    let file = Download::start(Some(format!("{name}.csv")), CSV, |sink| async move {
        let write = move |db: &mut Db| {
            let mut page = Vec::new().into_iter();
            let mut next_row = || {
                if page.len() == 0 {
                    let rows = Stored::page(db, &games, &window, MAX_ROWS)?;
                    window.after = rows.last().map_or(window.after, Feed::cursor);
                    page = rows.into_iter();
                }
                page.next().map(|row| view(row, &catalog)).transpose()
            };
            sink.fill(|out| write_csv(out, std::iter::from_fn(|| next_row().transpose())))
        };
        services.readers.read_at_length(write).await
    });
    file.await.map(JsonOrFile::File)
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EndedStakeView {
    id: i64,
    player_id: String,
    game: String,
    round_id: String,
    currency: Currency,
    /// What the player paid, which is zero for a free bet.
    amount: AsText,
    payout: AsText,
    /// `win` if it paid anything, `lose` or `refunded`.
    outcome: &'static str,
    bonus_id: Option<String>,
    free_bet_amount: Option<AsText>,
    placed_at: Time,
    ended_at: Time,
    /// The `gameId` that the operator's wallet saw. Like the next two, it is null with Croupier's own wallet.
    wallet_game_id: Option<String>,
    bet_transaction_id: Option<String>,
    closing_transaction_id: Option<String>,
}

impl EndedStakeView {
    pub fn new(
        EndedStake { stake, round_id, wallet_id }: EndedStake,
        catalog: &Catalog,
    ) -> Result<Self, WalletError> {
        let denomination = catalog.denomination(stake.currency)?;
        let (exact, is_free) = (|units| AsText::money(denomination, Money(units)), stake.bonus_id.is_some());
        let seen = |role: fn(TransactionId) -> TransactionId| wallet_id.map(|id| role(id).to_string());
        Ok(EndedStakeView {
            id: stake.id,
            player_id: stake.player_id,
            game: stake.game,
            round_id,
            currency: stake.currency,
            amount: exact(if is_free { 0 } else { stake.amount }),
            payout: exact(stake.payout),
            outcome: match stake.payout {
                _ if stake.is_refunded => "refunded",
                0 => "lose",
                _ => "win",
            },
            bonus_id: stake.bonus_id,
            free_bet_amount: is_free.then(|| exact(stake.amount)),
            placed_at: Time(Timestamp(stake.placed_at)),
            ended_at: Time(Timestamp(stake.ended_at)),
            wallet_game_id: seen(TransactionId::round),
            bet_transaction_id: seen(TransactionId::bet),
            closing_transaction_id: seen(TransactionId::closing),
        })
    }
}

impl Row for EndedStakeView {
    const COLUMNS: &[Column<Self>] = &[
        ("id", |row| Cell::number(row.id)),
        ("playerId", |row| Cell::text(&row.player_id)),
        ("game", |row| Cell::text(&row.game)),
        ("roundId", |row| Cell::text(&row.round_id)),
        ("currency", |row| Cell::text(row.currency)),
        ("amount", |row| Cell::amount(row.amount)),
        ("payout", |row| Cell::amount(row.payout)),
        ("outcome", |row| Cell::text(row.outcome)),
        ("bonusId", |row| Cell::optional(&row.bonus_id)),
        ("freeBetAmount", |row| Cell::amount(row.free_bet_amount)),
        ("placedAt", |row| Cell::time(row.placed_at)),
        ("endedAt", |row| Cell::time(row.ended_at)),
        ("walletGameId", |row| Cell::optional(&row.wallet_game_id)),
        ("betTransactionId", |row| Cell::optional(&row.bet_transaction_id)),
        ("closingTransactionId", |row| Cell::optional(&row.closing_transaction_id)),
    ];
}

#[derive(Serialize, ToSchema)]
pub struct StakesPage {
    stakes: Vec<EndedStakeView>,
    /// Pass it as `after`. An empty page gives back what it was sent.
    next: i64,
}

async fn read_stakes(asked: Asked) -> Result<JsonOrFile<StakesPage>, ApiError> {
    read(asked, "stakes", EndedStakeView::new, |rows, next| StakesPage { stakes: rows, next }).await
}

/// Stakes in the order in which they ended.
#[utoipa::path(params(Cursor, Days, Format))]
#[get("/api/operator/stakes")]
async fn stakes(_: Operator, asked: Asked) -> Result<JsonOrFile<StakesPage>, ApiError> {
    read_stakes(asked).await
}

/// Stakes in the order in which they ended.
#[utoipa::path(params(Cursor, Days, Format))]
#[get("/api/admin/stakes")]
async fn stakes_as_staff(_: Staff<may::Review>, asked: Asked) -> Result<JsonOrFile<StakesPage>, ApiError> {
    read_stakes(asked).await
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct TransferView {
    /// The `id` that the transfer was sent with. It is unique for its `source`.
    id: String,
    /// The ledger's own number, as a player's transactions show it.
    transaction_id: i64,
    /// `operator`, `console`, or `welcome` for a new player's play money.
    source: String,
    player_id: String,
    currency: Currency,
    /// `deposit`, `withdrawal`, `adjustment_credit` or `adjustment_debit`.
    r#type: String,
    amount: AsText,
    balance_after: AsText,
    created_at: Time,
}

impl Row for TransferView {
    const COLUMNS: &[Column<Self>] = &[
        ("id", |row| Cell::text(&row.id)),
        ("transactionId", |row| Cell::number(row.transaction_id)),
        ("source", |row| Cell::text(&row.source)),
        ("playerId", |row| Cell::text(&row.player_id)),
        ("currency", |row| Cell::text(row.currency)),
        ("type", |row| Cell::text(&row.r#type)),
        ("amount", |row| Cell::amount(row.amount)),
        ("balanceAfter", |row| Cell::amount(row.balance_after)),
        ("createdAt", |row| Cell::time(row.created_at)),
    ];
}

#[derive(Serialize, ToSchema)]
struct TransfersPage {
    transfers: Vec<TransferView>,
    /// Pass it as `after`. An empty page gives back what it was sent.
    next: i64,
}

impl TransferView {
    fn new(stored: CashierTransfer, catalog: &Catalog) -> Result<Self, WalletError> {
        let denomination = catalog.denomination(stored.currency)?;
        Ok(TransferView {
            id: stored.key,
            transaction_id: stored.id,
            source: stored.source,
            player_id: stored.player_id,
            currency: stored.currency,
            r#type: match &*stored.kind {
                "adjustment" if stored.change > 0 => "adjustment_credit".to_owned(),
                "adjustment" => "adjustment_debit".to_owned(),
                _ => stored.kind,
            },
            amount: AsText::money(denomination, Money(stored.change.abs())),
            balance_after: AsText::money(denomination, Money(stored.balance_after)),
            created_at: Time(Timestamp(stored.created_at)),
        })
    }
}

async fn read_transfers(asked: Asked) -> Result<JsonOrFile<TransfersPage>, ApiError> {
    read(asked, "transfers", TransferView::new, |rows, next| TransfersPage { transfers: rows, next }).await
}

/// Deposits, withdrawals and adjustments, oldest first.
#[utoipa::path(params(Cursor, Days, Format))]
#[get("/api/operator/transfers")]
async fn transfers(_: Operator, asked: Asked) -> Result<JsonOrFile<TransfersPage>, ApiError> {
    read_transfers(asked).await
}

/// Deposits, withdrawals and adjustments, oldest first.
#[utoipa::path(params(Cursor, Days, Format))]
#[get("/api/admin/transfers")]
async fn transfers_as_staff(
    _: Staff<may::Review>,
    asked: Asked,
) -> Result<JsonOrFile<TransfersPage>, ApiError> {
    read_transfers(asked).await
}
