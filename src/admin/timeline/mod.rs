//! One timeline for a round or a transaction: the moves, the money, the settings and the seed check.
//! It is built from what each game hands out, and no game hands out the secrets of a round that is open.

mod views;

use actix_web::get;
use actix_web::web::{Path, Query};
use croupier_actors::disputes::{Movement, StakeRecord};
use croupier_actors::kit::{RoundKey, Story};
use croupier_actors::{Services, players};
use croupier_ledger::{ChangeFilter, StakeId, WalletError};
use croupier_rules::money::Money;
use serde::Deserialize;
use utoipa::IntoParams;

use super::Fact;
use super::payments::WalletCallView;
use crate::access::{Staff, may};
use crate::callbacks::Platform;
use crate::transport::wire::Time;
use crate::transport::{ApiError, ApiResult, Shared, ok};
use views::{Event, Timeline};

pub use views::{MovementView, StakeView};

#[derive(Deserialize, IntoParams)]
struct Continuation {
    /// For a round with many stakes: the id of the last of the page before.
    after: Option<i64>,
}

/// The timeline of a `round`, a `transaction`, or a game's shared round such as a `period`.
#[utoipa::path(params(Continuation))]
#[get("/api/admin/timeline/{kind}/{id}")]
pub async fn read(
    services: Shared<Services>,
    platform: Shared<Platform>,
    _: Staff<may::View>,
    path: Path<(String, String)>,
    page: Query<Continuation>,
) -> ApiResult<Timeline> {
    let (kind, id) = path.into_inner();
    let timeline = match (kind.as_str(), id.parse::<i64>().ok()) {
        ("round", Some(id)) => of_round(&services, &platform, StakeId(id)).await?,
        ("transaction", Some(id)) => of_transaction(&services, &platform, id).await?,
        ("round" | "transaction", None) => None,
        (shared, _) => {
            let kinds = || [services.games.round_kinds(), vec!["transaction"]].concat();
            let game = services
                .games
                .with_shared_round(shared)
                .ok_or_else(|| ApiError::not_one_of("kind", &kinds()))?;
            let (game, round) =
                (game.about().scope.id, RoundKey::Shared { id, after: page.after.map(StakeId) });
            match services.story(game.to_owned(), round).await? {
                Some(story) => Some(with_money(&services, &platform, game.to_owned(), story).await?),
                None => None,
            }
        }
    };
    ok(timeline.ok_or_else(|| ApiError::not_found(format!("There is no such {kind}")))?)
}

async fn of_round(
    services: &Services,
    platform: &Platform,
    id: StakeId,
) -> Result<Option<Timeline>, WalletError> {
    let Some(stake) = services.stake_records(vec![id]).await?.pop() else { return Ok(None) };
    let unplayed = || {
        let summary = if stake.status == "reserved" {
            "Waiting for the operator's wallet to confirm the bet"
        } else {
            "The bet was never confirmed, so nothing was played"
        };
        Story { summary: summary.into(), ..Story::of_stake(id) }
    };
    let story = services.story(stake.game.clone(), RoundKey::Stake(id)).await?.unwrap_or_else(unplayed);
    with_money(services, platform, stake.game, story).await.map(Some)
}

async fn of_transaction(
    services: &Services,
    platform: &Platform,
    id: i64,
) -> Result<Option<Timeline>, WalletError> {
    let Some(movement) = services.movement(id).await? else { return Ok(None) };
    if let Some(stake) = movement.stake {
        return of_round(services, platform, stake).await;
    }
    // The log's entry was written in the transfer's own job, and names it.
    let filter = ChangeFilter {
        subject: Some(players::subject(&movement.player_id)),
        at: Some(movement.at),
        ..ChangeFilter::default()
    };
    let logged = services.readers.changes(filter, u32::MAX).await?;
    let mut text = format!("Cashier: {}", movement.kind);
    if let Some(change) = logged.iter().find(|change| change.transaction() == Some(id)) {
        text += &by(&change.who, change.reason.as_deref());
    }
    let events = vec![money_event(services, &movement, text)?];
    let summary = format!("A cashier's {}, outside any game", movement.kind);
    Ok(Some(Timeline { kind: "transaction", id: id.to_string(), summary, events, ..Timeline::default() }))
}

fn by(who: &str, reason: Option<&str>) -> String {
    reason.map_or_else(|| format!(" by {who}"), |reason| format!(" by {who}: {reason}"))
}

/// Puts the stakes' transfers, and a void, among the game's own events.
async fn with_money(
    services: &Services,
    platform: &Platform,
    game: String,
    story: Story,
) -> Result<Timeline, WalletError> {
    let (choices, about) = (story.stakes, services.games.get(&game).map(|game| game.about()));
    let shared = about.and_then(|about| about.shared_round).zip(story.shared_id);
    let own_round = || ("round", choices.first().map(|(stake, _)| stake.0.to_string()).unwrap_or_default());
    let (kind, id) = shared.unwrap_or_else(own_round);
    let filter = ChangeFilter { subject: Some(format!("{kind}:{id}")), ..ChangeFilter::default() };
    let voids = services.readers.changes(filter, 1).await?.into_iter();
    let voids = voids.map(|void| (void.at, format!("Voided{}", by(&void.who, void.reason.as_deref()))));
    let events = story.events.into_iter().chain(voids).map(|(at, text)| Event {
        at: Time(at),
        text,
        transaction: None,
    });
    let mut timeline = Timeline {
        kind,
        id,
        game: Some(game),
        is_open: story.is_open,
        summary: story.summary,
        settings: Fact::list(story.settings),
        seed_check: story.seed_check.map(Into::into),
        board: story.board,
        stake_count: story.stake_count,
        ..Timeline::default()
    };
    let stakes = services.stake_records(choices.iter().map(|&(id, _)| id).collect()).await?;
    let catalog = services.currencies.current();
    // Within one millisecond: the first event, then money going in, the other events, and money coming out.
    let ranks = (0..).map(|place| if place == 0 && timeline.kind != "round" { 0 } else { 2 });
    let mut events: Vec<(u8, Event)> = ranks.zip(events).collect();
    for (stake, (_, choice)) in stakes.iter().zip(choices) {
        let mut view = StakeView::new(stake, &catalog)?;
        view.choice = choice;
        timeline.stakes.push(view);
        timeline.wallet_calls.extend(WalletCallView::list(
            stake.calls.clone(),
            platform,
            services.clock.now(),
        ));
        for movement in &stake.movements {
            let rank = if movement.kind == "stake" { 1 } else { 3 };
            events.push((rank, money_event(services, movement, describe(stake, movement))?));
        }
    }
    events.sort_by_key(|(rank, event)| (event.at.0, *rank));
    timeline.events = events.into_iter().map(|(_, event)| event).collect();
    Ok(timeline)
}

fn describe(stake: &StakeRecord, movement: &Movement) -> String {
    let (is_free, state) = (stake.bonus_id.is_some(), movement.wallet_state.as_deref());
    let what = match (movement.kind.as_str(), state) {
        ("stake", _) if movement.unconfirmed && is_free => "asked to stake a free bet",
        ("stake", _) if movement.unconfirmed => "asked to stake",
        ("stake", _) if is_free => "staked a free bet",
        ("stake", _) => "staked",
        ("settled", _) if stake.payout == Some(Money::ZERO) => "lost the stake",
        ("settled", None | Some("ok")) => "was paid",
        ("settled", Some("pending")) => "is owed the win, which the operator's wallet has not accepted yet",
        ("settled", _) => "was not paid by this server",
        // A bet that the wallet refused has no closing call.
        ("void", None) | (_, Some("not_found")) => "was never charged",
        _ if is_free => "got the free bet back",
        (_, None | Some("ok")) => "got the stake back",
        (_, Some("pending")) => "is owed the stake, which the operator's wallet has not returned yet",
        _ => "was not refunded by this server",
    };
    format!("{} {what}", stake.nickname)
}

fn money_event(services: &Services, movement: &Movement, text: String) -> Result<Event, WalletError> {
    let transaction = Some(MovementView::new(movement, &services.currencies.current())?);
    Ok(Event { at: Time(movement.at), text, transaction })
}
