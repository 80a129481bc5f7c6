//! Dice on the wire: two routes, its pages and its verifier.

use std::sync::Arc;

use actix_web::web::Data;
use actix_web::{get, post};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use croupier::access::{InSession, SignedIn};
use croupier::kit::{Card, EdgeKit, GameEdge, RouteData, revealed_seed};
use croupier::settings::Sections;
use croupier::transport::limits::{Allowance, ROUND_BYTES};
use croupier::transport::wire::{Amount, AsText};
use croupier::transport::{ApiError, ApiResult, Body, Routes, ok};
use croupier_actors::kit::{Fact, Game, Writing};
use croupier_ledger::{Kit, StakeId, StakeRequest};
use croupier_rules::fairness::ClientSeed;
use croupier_rules::money::Currency;
use futures_util::future::LocalBoxFuture;
use rust_embed::{Embed, EmbeddedFile};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::host::Dice;
use crate::player::{DicePlayer, Message};
use crate::rules;

#[derive(Embed)]
#[folder = "examples/dice/static"]
struct Files;

/// What the routes share. Each game needs a type of its own for that.
struct Running(Kit);

/// Print a Dice roll
#[derive(Args)]
struct Seeds {
    #[arg(long, allow_hyphen_values = true)]
    server_seed: String,
    #[arg(long, allow_hyphen_values = true)]
    client_seed: String,
}

/// A game with settings would read its section here.
pub fn plugin(_: &mut Sections) -> anyhow::Result<Arc<dyn GameEdge>> {
    Ok(Arc::new(Dice))
}

impl GameEdge for Dice {
    fn game(&self) -> Arc<dyn Game> {
        Arc::new(Dice)
    }

    fn card(&self) -> Card {
        Card {
            name: "Dice",
            blurb: "Pick a number and roll under it. The lower you dare, the more it pays.",
            game_mode: "dice",
            login_currency: None,
            takes_free_bets: false,
            http_areas: &[("/api/dice/", "dice")],
        }
    }

    fn routes(&self, routes: &mut Routes) {
        routes.service(next).service(place_roll);
    }

    fn start(&self, EdgeKit { kit, .. }: EdgeKit) -> LocalBoxFuture<'_, anyhow::Result<RouteData>> {
        Box::pin(async { Ok(RouteData::new(Running(kit))) })
    }

    fn file(&self, path: &str) -> Option<EmbeddedFile> {
        Files::get(path)
    }

    fn site_fields(&self) -> Vec<(&'static str, serde_json::Value)> {
        Vec::new()
    }

    fn shown_settings(&self) -> Vec<Fact> {
        Vec::new()
    }

    fn verify_options(&self, command: Command) -> Command {
        Seeds::augment_args(command)
    }

    fn verify(&self, options: &ArgMatches) -> anyhow::Result<()> {
        let Seeds { server_seed, client_seed } = Seeds::from_arg_matches(options)?;
        println!("{}", rules::roll(&revealed_seed(server_seed), &client_seed));
        Ok(())
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct NextRoll {
    hashed_server_seed: String,
}

/// The hash of the seed behind your next roll.
#[utoipa::path(security(("player" = [])))]
#[get("/api/dice/next")]
async fn next(game: Data<Running>, SignedIn(account): SignedIn) -> ApiResult<NextRoll> {
    ok(NextRoll { hashed_server_seed: DicePlayer::ask(&game.0, account.player, Message::Commitment).await? })
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct RollRequest {
    amount: Option<Amount>,
    under: u32,
    #[schema(value_type = String)]
    client_seed: ClientSeed,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct RollResult {
    id: StakeId,
    amount: AsText,
    under: u32,
    roll: u32,
    payout: AsText,
    currency: Currency,
    server_seed: String,
    hashed_server_seed: String,
    client_seed: String,
    next_hashed_server_seed: String,
}

/// Stake an amount, and roll.
#[utoipa::path(request_body = RollRequest, security(("player" = [])))]
#[post("/api/dice/roll")]
async fn place_roll(
    game: Data<Running>,
    InSession { account, session }: InSession,
    allowance: Allowance,
    Body(RollRequest { amount, under, client_seed }): Body<RollRequest>,
) -> ApiResult<RollResult> {
    if !rules::TARGETS.contains(&under) {
        return Err(ApiError::bad_request("Invalid under: it must be from 2 to 95").at("under"));
    }
    let catalog = game.0.currencies.current();
    let terms = catalog.enabled(account.currency)?;
    let amount = Amount::parse(amount.as_ref(), terms.denomination)?;
    terms.denomination.check_limits(amount, terms.min_bet, terms.max_bet)?;
    allowance.for_stakes_in(account.currency).store(Writing::Beginning, ROUND_BYTES)?;
    // The ledger sees to the balance, blocks, loss limits, breaks, pauses and the operator's wallet.
    let stake = StakeRequest {
        account,
        session: Some(session),
        amount,
        max_payout: rules::win(amount, under, terms.max_win),
        rules_version: rules::VERSION,
        table_id: None,
        bonus_id: None,
        return_basis_points: rules::RETURN_PERCENT * 100,
    };
    let chosen = client_seed.as_str().to_owned();
    let rolled =
        DicePlayer::ask(&game.0, account.player, |reply| Message::Roll { stake, under, client_seed, reply })
            .await?;
    ok(RollResult {
        id: rolled.id,
        amount: AsText::money(terms.denomination, amount),
        under,
        roll: rolled.roll,
        payout: AsText::money(terms.denomination, rolled.payout),
        currency: account.currency,
        server_seed: rolled.server_seed.reveal().to_owned(),
        hashed_server_seed: rolled.server_seed.commitment(),
        client_seed: chosen,
        next_hashed_server_seed: rolled.next_commitment,
    })
}
