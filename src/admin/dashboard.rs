//! Today's money and risk, on which the console opens. No figure adds one currency to another.

use std::collections::BTreeSet;

use actix_web::get;
use croupier_actors::Services;
use croupier_actors::reports::{Calendar, Deviation, Digest, Line, Outlook, Takings};
use croupier_ledger::WalletError;
use croupier_rules::money::{Currency, Money};
use serde::Serialize;
use utoipa::ToSchema;

use super::feeds::EndedStakeView;
use super::reports::percent;
use crate::access::{Staff, may};
use crate::transport::wire::AsText;
use crate::transport::{ApiResult, Shared, ok};

const DAYS_READ: i64 = 30;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Dashboard {
    day: String,
    /// A week before, and the whole of it.
    compared_day: String,
    lines: Vec<ComparedLine>,
    exposure: Vec<OpenRisk>,
    /// Of the last 7 days, up to 5 in each currency.
    largest_wins: Vec<EndedStakeView>,
    improbable: Vec<ImprobableReturn>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ComparedLine {
    game: String,
    currency: Currency,
    today: DayFigures,
    last_week: DayFigures,
}

#[derive(Serialize, ToSchema)]
struct DayFigures {
    stakes: AsText,
    ggr: AsText,
    rounds: i128,
    players: i64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct OpenRisk {
    game: String,
    currency: Currency,
    open_rounds: i64,
    staked: AsText,
    /// As if every stake won all that it can.
    most_payable: AsText,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ImprobableReturn {
    game: String,
    currency: Currency,
    /// Up to today.
    days: i64,
    rounds: i128,
    actual_return: Option<AsText>,
    theoretical_return: Option<AsText>,
    /// In standard deviations. Above zero, the players won too much.
    deviations: f64,
}

/// Today beside last week, what open rounds could pay, the largest wins, and games that stray from their theory.
#[utoipa::path]
#[get("/api/admin/dashboard")]
pub async fn read(
    services: Shared<Services>,
    digest: Shared<Digest>,
    _: Staff<may::Review>,
) -> ApiResult<Dashboard> {
    let today = digest.calendar.day_of(services.clock.now());
    let last_week = today - 7;
    let Outlook { players, exposure, largest_wins, deviations } = digest.outlook(today, last_week).await?;
    let revenue = services.revenue(today + 1 - DAYS_READ..today + 1, digest.calendar.clone()).await?;
    let catalog = services.currencies.current();

    let figures = |day: i64, line: &Line| {
        let (key, decimals) = ((day, line.clone()), catalog.denomination(line.1)?.decimals);
        let takings = revenue.get(&key).copied().unwrap_or_default();
        Ok::<_, WalletError>(DayFigures {
            stakes: AsText::sum(takings.stakes, decimals)?,
            ggr: AsText::sum(takings.ggr(), decimals)?,
            rounds: takings.rounds,
            players: players.get(&key).copied().unwrap_or(0),
        })
    };
    let mut dashboard = Dashboard {
        day: Calendar::date(today).to_string(),
        compared_day: Calendar::date(last_week).to_string(),
        lines: Vec::new(),
        exposure: Vec::new(),
        largest_wins: largest_wins
            .into_iter()
            .map(|win| EndedStakeView::new(win, &catalog))
            .collect::<Result<_, _>>()?,
        improbable: Vec::new(),
    };
    let compared = revenue.keys().filter(|(day, _)| [today, last_week].contains(day));
    for line in compared.map(|(_, line)| line).collect::<BTreeSet<_>>() {
        let (today, last_week) = (figures(today, line)?, figures(last_week, line)?);
        dashboard.lines.push(ComparedLine { game: line.0.clone(), currency: line.1, today, last_week });
    }
    for open in exposure {
        let denomination = catalog.denomination(open.currency)?;
        dashboard.exposure.push(OpenRisk {
            game: open.game,
            currency: open.currency,
            open_rounds: open.open_rounds,
            staked: AsText::money(denomination, Money(open.staked)),
            most_payable: AsText::money(denomination, Money(open.most_payable)),
        });
    }
    for (line, Deviation { days, standard_deviations }) in deviations {
        let mut takings = Takings::default();
        (today + 1 - days..=today)
            .filter_map(|day| revenue.get(&(day, line.clone())))
            .for_each(|more| takings.merge(more));
        dashboard.improbable.push(ImprobableReturn {
            game: line.0,
            currency: line.1,
            days,
            rounds: takings.rounds,
            actual_return: percent(takings.actual_return())?,
            theoretical_return: percent(takings.theoretical_return())?,
            deviations: (standard_deviations * 10.0).round() / 10.0,
        });
    }
    ok(dashboard)
}
