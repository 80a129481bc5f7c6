use croupier_actors::color::{BetRecord, BetStatus, Period};
use croupier_actors::wallet::{StakeId, WalletError};
use croupier_rules::color::{Color, DrawMode};

use super::Story;
use super::views::{SeedCheck, Timeline};
use crate::admin::Fact;
use crate::app::App;

const BETS_A_PAGE: u32 = 200;

pub async fn of_period(
    app: &App,
    period_id: String,
    after: Option<StakeId>,
) -> Result<Option<Story>, WalletError> {
    let record = app.color.period_record(period_id, after, BETS_A_PAGE).await?;
    Ok(record.map(|record| story(app, &record.period, &record.bets, record.bet_count)))
}

/// The period, with this bet alone.
pub async fn of_bet(app: &App, id: StakeId) -> Result<Option<Story>, WalletError> {
    let Some(bet) = app.color.bet_record(id).await? else { return Ok(None) };
    let whole = app.color.period_record(bet.period.period_id.clone(), None, 0).await?;
    Ok(whole.map(|whole| story(app, &bet.period.clone(), &[bet], whole.bet_count)))
}

fn story(app: &App, period: &Period, bets: &[BetRecord], stake_count: i64) -> Story {
    let (slot, money) = (period.slot, |amount| period.denomination.describe(amount));
    let mut timeline = Timeline {
        kind: "period",
        id: period.period_id.clone(),
        game: Some("color"),
        is_open: period.outcome.is_none(),
        summary: "In play".into(),
        stake_count,
        ..Timeline::default()
    };
    timeline.tell(slot.start, "The period began");
    let last = period.outcome.as_ref().map_or(app.services.clock.now(), |outcome| outcome.completed_at);
    if slot.betting_end() <= last {
        timeline.tell(slot.betting_end(), "Betting closed");
    }
    let (mut inputs, mut differences) = (None, Vec::new());
    if let Some(outcome) = &period.outcome {
        let colors = [Color::Green, Color::Purple, Color::Red];
        timeline.summary =
            outcome.winner.map_or("Called off".into(), |winner| format!("The winner was {}", winner.name()));
        let mut facts = vec![
            Fact::new("serverSeed", outcome.server_seed.reveal()),
            Fact::new("periodId", &period.period_id),
            Fact::new("drawMode", period.draw_mode.name()),
        ];
        if let Some(winner) = outcome.winner {
            let totals = colors.map(|color| format!("{} {}", color.name(), money(outcome.totals.on(color))));
            timeline
                .tell(slot.end(), format!("The winner was {}. Staked: {}", winner.name(), totals.join(", ")));
            facts.extend(
                colors.map(|color| {
                    Fact::new(color.name(), period.denomination.decimal(outcome.totals.on(color)))
                }),
            );
            facts.push(Fact::new("reported", winner.name()));
        }
        inputs = Some(facts);
        if period.seed_check() == Some(false) {
            differences.push("the seed does not match its hash, or does not give this colour".to_owned());
        }
        for bet in bets {
            let due = match outcome.winner {
                None => BetStatus::Refunded,
                winner if winner == bet.color => BetStatus::Won(period.multiplier.winnings(bet.amount)),
                Some(_) => BetStatus::Lost,
            };
            differences.extend(
                (bet.status != due).then(|| format!("bet {} was not paid as the result demands", bet.id.0)),
            );
        }
    }
    timeline.seed_check = Some(SeedCheck::new(Some(period.commitment.clone()), inputs, differences));
    timeline.settings = vec![
        Fact::new(
            "Draw",
            if period.draw_mode == DrawMode::LowestTotal { "Lowest total wins" } else { "Random" },
        ),
        Fact::new("Multiplier", format!("x{}", period.multiplier.decimal().normalize())),
        Fact::new(
            "Bets",
            period.limits.map_or("None taken".into(), |limits| {
                format!("{} to {}", money(limits.min), money(limits.max))
            }),
        ),
        Fact::new(
            "Betting time",
            format!("{} of {} s", slot.schedule.betting_seconds, slot.schedule.period_seconds),
        ),
    ];
    (timeline, bets.iter().map(|bet| (bet.id, bet.color.map(|color| color.name().to_owned()))).collect())
}
