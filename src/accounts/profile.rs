//! What a player can read about themselves.

use actix_web::web::Query;
use actix_web::{get, post};
use croupier_actors::Services;
use croupier_actors::players::{Holding, OpenStakes, Profile};
use croupier_ledger::{PlayerId, Transaction, TransactionKind, WalletError};
use croupier_rules::money::{Currency, Denomination};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::{InSession, SignedIn};
use crate::callbacks::Platform;
use crate::transport::wire::{AsText, Page, Time};
use crate::transport::{ApiResult, Body, OptionalBody, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(profile).service(refresh_balance).service(balances).service(transactions);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct User {
    id: PlayerId,
    user_id: String,
    player_id: String,
    nickname: String,
    kind: &'static str,
    currency: Currency,
    decimals: u8,
    balance: AsText,
}

impl From<Profile> for User {
    fn from(Profile { player, denomination, balance }: Profile) -> Self {
        let kind = player.kind();
        User {
            id: player.id,
            user_id: player.uuid,
            player_id: player.external_id,
            nickname: player.nickname,
            kind,
            currency: denomination.currency,
            decimals: denomination.decimals,
            balance: AsText::money(denomination, balance),
        }
    }
}

/// The player and balance that the token names.
#[utoipa::path]
#[get("/api/user/profile")]
async fn profile(services: Shared<Services>, SignedIn(account): SignedIn) -> ApiResult<User> {
    ok(services.profile(account).await?.into())
}

#[derive(Deserialize, ToSchema)]
struct Refresh {
    /// The one that is open, for the wallet's `gameMode`. The first game unless told.
    game: Option<String>,
}

/// Ask the operator's wallet for the balance again. A player's calls to it are 2 s apart at least.
#[utoipa::path(request_body = Option<Refresh>, security(("player" = [])))]
#[post("/api/user/balance/refresh")]
async fn refresh_balance(
    services: Shared<Services>,
    platform: Shared<Platform>,
    InSession { account, session }: InSession,
    Body(body): OptionalBody<Refresh>,
) -> ApiResult<User> {
    let named = body.game.and_then(|id| platform.games.get(&id));
    let game = named.or(platform.games.iter().map(|(_, game)| game).next());
    if let Some((wallet, game)) =
        platform.wallet.as_ref().zip(game).filter(|_| account.currency != Currency::DEMO)
    {
        wallet.clone().refresh_balance((*services).clone(), account, session, game.card().game_mode).await?;
    }
    ok(services.profile(account).await?.into())
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct HoldingView {
    currency: Currency,
    decimals: u8,
    balance: AsText,
    last_played_at: Option<Time>,
    open_rounds: Vec<OpenRounds>,
}

#[derive(Serialize, ToSchema)]
struct OpenRounds {
    game: String,
    count: i64,
    staked: AsText,
}

/// The player's balance and open rounds in each currency, the one last played first.
#[utoipa::path]
#[get("/api/user/balances")]
async fn balances(services: Shared<Services>, SignedIn(account): SignedIn) -> ApiResult<Vec<HoldingView>> {
    let holdings = services.holdings_of(account.player).await?;
    let catalog = services.currencies.current();
    let view = |Holding { currency, balance, last_played_at, open_stakes }| {
        let denomination = catalog.denomination(currency)?;
        let open = |OpenStakes { game, count, total }| OpenRounds {
            game,
            count,
            staked: AsText::money(denomination, total),
        };
        Ok::<_, WalletError>(HoldingView {
            currency,
            decimals: denomination.decimals,
            balance: AsText::money(denomination, balance),
            last_played_at: last_played_at.map(Time),
            open_rounds: open_stakes.into_iter().map(open).collect(),
        })
    };
    ok(holdings.into_iter().map(view).collect::<Result<_, _>>()?)
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct TransactionView {
    id: i64,
    r#type: &'static str,
    game: Option<String>,
    /// The game's page shows the round at `?round=` with this.
    #[serde(skip_serializing_if = "Option::is_none")]
    round_id: Option<String>,
    currency: Currency,
    amount: AsText,
    balance_after: Option<AsText>,
    /// The operator's wallet has not accepted it yet.
    pending: bool,
    created_at: Time,
}

impl TransactionView {
    fn new(transaction: Transaction, round_id: Option<String>, denomination: Denomination) -> Self {
        TransactionView {
            id: transaction.id,
            r#type: match transaction.kind {
                TransactionKind::Stake => "bet_debit",
                TransactionKind::Win => "bet_win_credit",
                TransactionKind::BonusWin => "bonus_win_credit",
                TransactionKind::Refund => "bet_refund",
                TransactionKind::Deposit => "deposit",
                TransactionKind::Withdrawal => "withdrawal",
                TransactionKind::AdjustmentCredit => "adjustment_credit",
                TransactionKind::AdjustmentDebit => "adjustment_debit",
            },
            game: transaction.game,
            round_id,
            currency: denomination.currency,
            amount: AsText::money(denomination, transaction.amount),
            balance_after: transaction.balance_after.map(|balance| AsText::money(denomination, balance)),
            pending: transaction.pending,
            created_at: Time(transaction.created_at),
        }
    }
}

/// The player's transactions, newest first.
#[utoipa::path(params(Page))]
#[get("/api/user/transactions")]
async fn transactions(
    services: Shared<Services>,
    SignedIn(account): SignedIn,
    page: Query<Page>,
) -> ApiResult<Vec<TransactionView>> {
    let denomination = services.currencies.current().denomination(account.currency)?;
    let rows = services.readers.transactions(account, page.before, page.limit()?).await?;
    let rows = services.with_round_ids(rows).await?;
    ok(rows.into_iter().map(|(row, round_id)| TransactionView::new(row, round_id, denomination)).collect())
}
