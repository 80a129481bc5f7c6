//! Periods, bets and settings as they go out. Amounts in this game are JSON numbers.

use croupier_actors::games::color::{Bet, BetStatus, GameSettings, Period, Snapshot};
use croupier_ledger::{Catalog, PlayerId, StakeId};
use croupier_rules::color::{Color, Limits};
use croupier_rules::money::{Currency, Denomination, Money};
use croupier_rules::time::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use crate::transport::wire::{AsNumber, Time};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PeriodView {
    id: i64,
    table: String,
    period_id: String,
    start_time: Time,
    end_time: Time,
    betting_end_time: Time,
    status: &'static str,
    winning_color: Option<&'static str>,
    total_green_bets: AsNumber,
    total_purple_bets: AsNumber,
    total_red_bets: AsNumber,
    time_remaining: u128,
    betting_time_remaining: u128,
    can_bet: bool,
    paused: bool,
    currency: Currency,
    decimals: u8,
    draw_mode: &'static str,
    win_multiplier: AsNumber,
    min_bet_amount: AsNumber,
    max_bet_amount: AsNumber,
    /// For one player in this period. Null until the currency is set up.
    max_win_amount: Option<AsNumber>,
    hashed_server_seed: String,
    server_time: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    server_seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client_seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    completed_at: Option<Time>,
    /// Only while the game waits for the first period after a restore.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_start_time: Option<Time>,
}

impl PeriodView {
    /// `classic` is shown in its own currency, and any other table in `currency`.
    pub fn new(snapshot: &Snapshot, catalog: &Catalog, currency: Currency) -> Self {
        let Snapshot { period, now, paused, .. } = snapshot;
        let (slot, outcome) = (period.slot, period.outcome.as_ref());
        let terms = catalog.terms.get(&period.denomination.map_or(currency, |only| only.currency));
        let is_off = outcome.is_none() && terms.is_none_or(|terms| !terms.enabled);
        let denomination = period.denomination.or(terms.map(|terms| terms.denomination));
        let denomination = denomination.unwrap_or(Denomination { currency, decimals: 0 });
        let number = |amount| AsNumber::money(denomination, amount);
        let totals = outcome
            .and_then(|outcome| outcome.totals.get(&denomination.currency).copied())
            .unwrap_or_default();
        let limits = terms.map_or(period.limits, |terms| period.limits_in(terms));
        let limits = limits.unwrap_or(Limits { min: Money::ZERO, max: Money::ZERO });
        // Rounded up, so that it reads 0 only once the moment has come.
        let seconds_until = |time: Timestamp| now.max(&slot.start).until(time).as_millis().div_ceil(1000);
        PeriodView {
            id: period.id,
            table: period.table.to_string(),
            period_id: period.period_id.clone(),
            start_time: Time(slot.start),
            end_time: Time(slot.end()),
            betting_end_time: Time(slot.betting_end()),
            status: snapshot.status().name(),
            winning_color: winning_color(period),
            total_green_bets: number(totals.on(Color::Green)),
            total_purple_bets: number(totals.on(Color::Purple)),
            total_red_bets: number(totals.on(Color::Red)),
            time_remaining: seconds_until(slot.end()),
            betting_time_remaining: seconds_until(slot.betting_end()),
            can_bet: snapshot.can_bet() && !is_off,
            paused: *paused || is_off,
            currency: denomination.currency,
            decimals: denomination.decimals,
            draw_mode: period.draw_mode.name(),
            win_multiplier: AsNumber(period.multiplier.decimal()),
            min_bet_amount: number(limits.min),
            max_bet_amount: number(limits.max),
            max_win_amount: terms.map(|terms| AsNumber::money(terms.denomination, terms.max_win)),
            hashed_server_seed: period.commitment.clone(),
            server_time: Time(*now),
            server_seed: outcome.map(|outcome| outcome.server_seed.reveal().to_owned()),
            client_seed: outcome.map(|outcome| outcome.client_seed.clone()),
            completed_at: completed_at(period),
            next_start_time: snapshot.next_start().map(Time),
        }
    }
}

fn winning_color(period: &Period) -> Option<&'static str> {
    period.outcome.as_ref()?.winner.map(Color::name)
}

fn completed_at(period: &Period) -> Option<Time> {
    period.outcome.as_ref().map(|outcome| Time(outcome.completed_at))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BetView {
    id: StakeId,
    user_id: PlayerId,
    table: String,
    period_id: String,
    game_period_id: i64,
    color: &'static str,
    amount: AsNumber,
    currency: Currency,
    status: &'static str,
    win_amount: Option<AsNumber>,
    created_at: Time,
    #[serde(flatten)]
    progress: Option<Progress>,
}

/// The part of a bet that changes. It stays out of the reply to placing one, which a retry must get again.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Progress {
    settled_at: Option<Time>,
    game_period: PeriodSummary,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PeriodSummary {
    period_id: String,
    winning_color: Option<&'static str>,
    status: &'static str,
    completed_at: Option<Time>,
}

impl BetView {
    pub fn placed(bet: &Bet) -> Self {
        let number = |amount| AsNumber::money(bet.denomination, amount);
        let (status, win_amount) = match bet.status {
            BetStatus::Pending => ("pending", None),
            BetStatus::Won(payout) => ("won", Some(number(payout))),
            BetStatus::Lost => ("lost", None),
            BetStatus::Refunded => ("refunded", None),
        };
        BetView {
            id: bet.id,
            user_id: bet.player,
            table: bet.period.table.to_string(),
            period_id: bet.period.period_id.clone(),
            game_period_id: bet.period.id,
            color: bet.color.name(),
            amount: number(bet.amount),
            currency: bet.denomination.currency,
            status,
            win_amount,
            created_at: Time(bet.placed_at),
            progress: None,
        }
    }

    pub fn listed(bet: &Bet) -> Self {
        let game_period = PeriodSummary {
            period_id: bet.period.period_id.clone(),
            winning_color: winning_color(&bet.period),
            status: bet.period.status.name(),
            completed_at: completed_at(&bet.period),
        };
        let progress = Progress { settled_at: bet.settled_at.map(Time), game_period };
        BetView { progress: Some(progress), ..BetView::placed(bet) }
    }
}

/// A bet as anybody may see it once its period is completed.
#[derive(Serialize, ToSchema)]
pub struct PublicBet {
    id: StakeId,
    color: &'static str,
    amount: AsNumber,
    currency: Currency,
}

impl From<&Bet> for PublicBet {
    fn from(bet: &Bet) -> Self {
        let amount = AsNumber::money(bet.denomination, bet.amount);
        PublicBet { id: bet.id, color: bet.color.name(), amount, currency: bet.denomination.currency }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SettingsView {
    pub id: u8,
    period_duration: u32,
    betting_duration: u32,
    win_multiplier: AsNumber,
    min_bet_amount: AsNumber,
    max_bet_amount: AsNumber,
    pub currency: Currency,
    pub decimals: u8,
    draw_mode: &'static str,
    /// The limits shown were saved in another currency, and must be saved again.
    pub paused: bool,
}

impl From<GameSettings> for SettingsView {
    fn from(game: GameSettings) -> Self {
        let GameSettings { settings, denomination } = game;
        SettingsView {
            id: 1,
            period_duration: settings.period_seconds,
            betting_duration: settings.betting_seconds,
            win_multiplier: AsNumber(settings.multiplier.decimal()),
            min_bet_amount: AsNumber::money(settings.limits_denomination, settings.limits.min),
            max_bet_amount: AsNumber::money(settings.limits_denomination, settings.limits.max),
            currency: denomination.currency,
            decimals: denomination.decimals,
            draw_mode: settings.draw_mode.name(),
            paused: game.limits().is_none(),
        }
    }
}
