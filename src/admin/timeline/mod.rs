//! One timeline for a round, period, room or transaction: the moves, the money, the settings and the seed check.
//! It is built from what each game hands out, and no game hands out the secrets of a round that is open.

mod color;
mod mines;
mod monopoly;
mod views;

use actix_web::get;
use actix_web::web::{Data, Path, Query};
use croupier_actors::controls::GAMES;
use croupier_actors::disputes::{Movement, StakeRecord};
use croupier_actors::monopoly::TableKey;
use croupier_actors::players;
use croupier_actors::staff::ChangeFilter;
use croupier_actors::wallet::{StakeId, WalletError};
use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;
use serde::Deserialize;
use utoipa::IntoParams;

pub use views::{MovementView, StakeView};

use super::payments::WalletCallView;
use crate::app::App;
use crate::openapi::Routes;
use crate::web::wire::Time;
use crate::web::{ApiError, ApiResult, Staff, may, ok};
use views::{Event, Timeline};

/// A game's part of a timeline, and the stakes whose money belongs in it, each with its player's choice.
type Story = (Timeline, Vec<(StakeId, Option<String>)>);

pub fn routes(config: &mut Routes) {
    config.service(read);
}

#[derive(Deserialize, IntoParams)]
struct Continuation {
    /// For a period: the id of the last bet of the page before.
    after: Option<i64>,
}

/// The timeline of a `round`, `period`, `room` or `transaction`.
#[utoipa::path(params(Continuation))]
#[get("/api/admin/timeline/{kind}/{id}")]
async fn read(
    app: Data<App>,
    _: Staff<may::View>,
    path: Path<(String, String)>,
    page: Query<Continuation>,
) -> ApiResult<Timeline> {
    let (kind, id) = path.into_inner();
    let timeline = match (kind.as_str(), id.parse::<i64>().ok()) {
        ("round", Some(id)) => of_round(&app, StakeId(id)).await?,
        ("transaction", Some(id)) => of_transaction(&app, id).await?,
        ("round" | "transaction", None) => None,
        ("period", _) => with_money(&app, color::of_period(&app, id, page.after.map(StakeId)).await?).await?,
        ("room", _) => match id.parse() {
            Ok(code) => with_money(&app, monopoly::story(&app, TableKey::Code(code)).await?).await?,
            Err(_) => None,
        },
        _ => return Err(ApiError::bad_request("Invalid kind: use round, period, room or transaction")),
    };
    ok(timeline.ok_or_else(|| ApiError::not_found(format!("There is no such {kind}")))?)
}

async fn of_round(app: &App, id: StakeId) -> Result<Option<Timeline>, WalletError> {
    let Some(stake) = app.services.stake_records(vec![id]).await?.pop() else { return Ok(None) };
    let story = match stake.game.as_str() {
        "mines" => mines::story(app, &stake).await?,
        "color" => color::of_bet(app, id).await?,
        _ => monopoly::story(app, TableKey::Stake(id)).await?,
    };
    let unplayed = || {
        let summary = if stake.status == "reserved" {
            "Waiting for the operator's wallet to confirm the bet"
        } else {
            "The bet was never confirmed, so nothing was played"
        };
        let timeline = Timeline {
            kind: "round",
            id: id.0.to_string(),
            game: GAMES.into_iter().find(|game| *game == stake.game),
            summary: summary.into(),
            stake_count: 1,
            ..Timeline::default()
        };
        (timeline, vec![(id, None)])
    };
    with_money(app, Some(story.unwrap_or_else(unplayed))).await
}

async fn of_transaction(app: &App, id: i64) -> Result<Option<Timeline>, WalletError> {
    let Some(movement) = app.services.movement(id).await? else { return Ok(None) };
    if let Some(stake) = movement.stake {
        return of_round(app, stake).await;
    }
    // The log's entry was written in the transfer's own job, and names it.
    let filter = ChangeFilter {
        subject: Some(players::subject(&movement.player_id)),
        at: Some(movement.at),
        ..ChangeFilter::default()
    };
    let logged = app
        .services
        .changes(filter, u32::MAX)
        .await?
        .into_iter()
        .find(|change| change.transaction() == Some(id));
    let mut text = format!("Cashier: {}", movement.kind);
    if let Some(change) = logged {
        text += &by(&change.who, change.reason.as_deref());
    }
    let events = vec![money_event(app, &movement, text)?];
    let summary = format!("A cashier's {}, outside any game", movement.kind);
    Ok(Some(Timeline { kind: "transaction", id: id.to_string(), summary, events, ..Timeline::default() }))
}

fn by(who: &str, reason: Option<&str>) -> String {
    reason.map_or_else(|| format!(" by {who}"), |reason| format!(" by {who}: {reason}"))
}

/// Puts the stakes' transfers, and a void, among the game's own events.
async fn with_money(app: &App, story: Option<Story>) -> Result<Option<Timeline>, WalletError> {
    let Some((mut timeline, choices)) = story else { return Ok(None) };
    let filter = ChangeFilter {
        subject: Some(format!("{}:{}", timeline.kind, timeline.id)),
        ..ChangeFilter::default()
    };
    for void in app.services.changes(filter, 1).await? {
        timeline.tell(Timestamp(void.at), format!("Voided{}", by(&void.who, void.reason.as_deref())));
    }
    let stakes = app.services.stake_records(choices.iter().map(|&(id, _)| id).collect()).await?;
    let catalog = app.services.currencies.current();
    // Within one millisecond: the first event, then money going in, the other events, and money coming out.
    let ranks = (0..).map(|place| if place == 0 && timeline.kind != "round" { 0 } else { 2 });
    let mut events: Vec<(u8, Event)> = ranks.zip(std::mem::take(&mut timeline.events)).collect();
    for (stake, (_, choice)) in stakes.iter().zip(choices) {
        let mut view = StakeView::new(stake, &catalog)?;
        view.choice = choice;
        timeline.stakes.push(view);
        timeline.wallet_calls.extend(stake.calls.iter().map(|call| WalletCallView::new(call.clone(), app)));
        for movement in &stake.movements {
            let rank = if movement.kind == "stake" { 1 } else { 3 };
            events.push((rank, money_event(app, movement, describe(stake, movement))?));
        }
    }
    events.sort_by_key(|(rank, event)| (event.at.0, *rank));
    timeline.events = events.into_iter().map(|(_, event)| event).collect();
    Ok(Some(timeline))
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

fn money_event(app: &App, movement: &Movement, text: String) -> Result<Event, WalletError> {
    let transaction = Some(MovementView::new(movement, &app.services.currencies.current())?);
    Ok(Event { at: Time(movement.at), text, transaction })
}
