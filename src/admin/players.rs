//! One player: what they hold, what they did, and the cashier.

use actix_web::web::{Path, Query};
use actix_web::{get, post, put};
use croupier_actors::Services;
use croupier_actors::controls::{logged_transfer, set_blocked};
use croupier_actors::disputes::MovementFilter;
use croupier_actors::players;
use croupier_ledger::{
    AccountKey, CashierError, GrantFilter, Order, OrderKind, Player, PlayerId, WalletError,
};
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::orders::refuse_if_cancelled;
use super::restrictions::{self, Restriction};
use super::timeline::{MovementView, StakeView};
use crate::access::{Staff, may};
use crate::kit::{Bonus, GameList};
use crate::transport::wire::{AccountBalance, Amount, ExternalId, Page, Time};
use crate::transport::{ApiError, ApiResult, Body, Routes, Shared, ok};

const MAX_OPEN_ROUNDS_SHOWN: u32 = 200;
const MAX_GRANTS_SHOWN: u32 = 200;

pub fn routes(config: &mut Routes) {
    config.service(read).service(transactions).service(block).service(transfer);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlayerSummary {
    /// The number by which games and actors know the player.
    id: PlayerId,
    player_id: String,
    nickname: String,
    /// `guest`, `registered` or `operator`.
    kind: &'static str,
    blocked: bool,
}

impl From<Player> for PlayerSummary {
    fn from(player: Player) -> Self {
        let (kind, Player { id, external_id, nickname, blocked, .. }) = (player.kind(), player);
        PlayerSummary { id, player_id: external_id, nickname, kind, blocked }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PlayerFile {
    #[serde(flatten)]
    player: PlayerSummary,
    balances: Vec<AccountBalance>,
    open_rounds: Vec<StakeView>,
    bonuses: Vec<Bonus>,
    restrictions: Vec<Restriction>,
    countries: PlayerCountries,
    erased_at: Option<Time>,
}

/// The latest that a launch named, and the latest that a sign-in came from.
#[derive(Serialize, ToSchema)]
struct PlayerCountries {
    launch: Option<String>,
    seen: Option<String>,
}

/// A player's balances, open rounds, free bets and restrictions.
#[utoipa::path]
#[get("/api/admin/players/{playerId}")]
async fn read(
    services: Shared<Services>,
    _: Staff<may::View>,
    player_id: Path<String>,
) -> ApiResult<PlayerFile> {
    let player = services.known_player(player_id.into_inner()).await?;
    let held = services.readers.balances(player.id).await?;
    let open = services.open_stakes_of(player.id, MAX_OPEN_ROUNDS_SHOWN).await?;
    let of_player = GrantFilter { player: Some(player.id), ..GrantFilter::default() };
    let grants = services.readers.grants(of_player, MAX_GRANTS_SHOWN).await?;
    let (catalog, now) = (services.currencies.current(), services.clock.now());
    let mut file = PlayerFile {
        restrictions: restrictions::of(&services, &player).await?,
        countries: PlayerCountries {
            launch: player.launch_country.clone(),
            seen: player.seen_country.clone(),
        },
        erased_at: player.erased_at.map(Time),
        player: player.into(),
        balances: Vec::new(),
        open_rounds: Vec::new(),
        bonuses: Vec::new(),
    };
    for (currency, amount) in held {
        file.balances.push(AccountBalance::new(catalog.denomination(currency)?, amount));
    }
    for stake in &open {
        file.open_rounds.push(StakeView::new(stake, &catalog)?);
    }
    for grant in &grants {
        file.bonuses.push(Bonus::new(
            grant,
            grant.status(now),
            catalog.denomination(grant.terms.account.currency)?,
        ));
    }
    ok(file)
}

#[derive(Deserialize, IntoParams)]
struct Filter {
    #[param(value_type = String)]
    currency: Currency,
    /// A game, or `cashier` for deposits, withdrawals and adjustments.
    game: Option<String>,
    /// A time in ISO 8601.
    #[param(value_type = Option<String>)]
    from: Option<Time>,
    /// The first moment that is left out.
    #[param(value_type = Option<String>)]
    to: Option<Time>,
}

/// A player's transactions in one currency, newest first.
#[utoipa::path(params(Filter, Page))]
#[get("/api/admin/players/{playerId}/transactions")]
async fn transactions(
    services: Shared<Services>,
    games: Shared<GameList>,
    _: Staff<may::View>,
    player_id: Path<String>,
    filter: Query<Filter>,
    page: Query<Page>,
) -> ApiResult<Vec<MovementView>> {
    let Filter { currency, game, from, to } = filter.into_inner();
    let [from, to] = [from, to].map(|time| time.map(|time| time.0));
    game.iter().try_for_each(|game| games.check_id(game, &[MovementFilter::CASHIER]))?;
    let account = AccountKey { player: services.known_player(player_id.into_inner()).await?.id, currency };
    let filter = MovementFilter { from, to, game, before: page.before };
    let movements = services.movements_of(account, filter, page.limit()?).await?;
    let catalog = services.currencies.current();
    ok(movements.iter().map(|movement| MovementView::new(movement, &catalog)).collect::<Result<_, _>>()?)
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct BlockRequest {
    blocked: bool,
    #[schema(required)]
    reason: Option<String>,
}

/// Block a player or lift the block. It stops new stakes at once, and lets open rounds finish.
#[utoipa::path(request_body = BlockRequest)]
#[put("/api/admin/players/{playerId}/blocked")]
async fn block(
    services: Shared<Services>,
    caller: Staff<may::Assist>,
    player_id: Path<String>,
    Body(body): Body<BlockRequest>,
) -> ApiResult<bool> {
    let author = caller.because(body.reason)?;
    services.wallet.request(move |tx| set_blocked(tx, &author, &player_id, body.blocked)).await?;
    ok(body.blocked)
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum CashierType {
    Deposit,
    Withdrawal,
    AdjustmentCredit,
    AdjustmentDebit,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct CashierRequest {
    /// Of the caller's choosing. The same `id` again moves nothing, and gives the first reply.
    id: ExternalId,
    player_id: ExternalId,
    currency: Currency,
    r#type: CashierType,
    #[schema(required)]
    amount: Option<Amount>,
    #[schema(required)]
    reason: Option<String>,
}

/// Deposit, withdraw or adjust, as a new entry in the ledger.
#[utoipa::path(request_body = CashierRequest)]
#[post("/api/admin/transfers")]
async fn transfer(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    Body(body): Body<CashierRequest>,
) -> ApiResult<AccountBalance> {
    let CashierRequest { id, player_id: ExternalId(player_id), currency, r#type, amount, reason } = body;
    let (key, author) = (id.checked("id")?, caller.because(reason));
    let kind = match r#type {
        CashierType::Deposit => OrderKind::Deposit,
        CashierType::Withdrawal => OrderKind::Withdrawal,
        CashierType::AdjustmentCredit => OrderKind::AdjustmentCredit,
        CashierType::AdjustmentDebit => OrderKind::AdjustmentDebit,
    };
    let done = services.wallet.request(move |tx| {
        refuse_if_cancelled(tx, &key)?;
        let denomination = tx.denomination(currency).map_err(|error| ApiError::from(error).at("currency"))?;
        let amount = Amount::parse(amount.as_ref(), denomination)
            .map_err(|error| ApiError::from(error).at("amount"))?;
        let account = AccountKey { player: players::known(tx, &player_id)?.id, currency };
        let moved = logged_transfer(tx, &author?, &Order { source: "console", key, account, kind, amount });
        let balance = moved.map_err(|error| match error {
            CashierError::Wallet(WalletError::InsufficientBalance) => ApiError::from(error).at("amount"),
            CashierError::Wallet(WalletError::CurrencyDisabled(_) | WalletError::HeldByOperator(_)) => {
                ApiError::from(error).at("currency")
            }
            other => other.into(),
        })?;
        Ok::<_, ApiError>(AccountBalance::new(denomination, balance))
    });
    ok(done.await?)
}
