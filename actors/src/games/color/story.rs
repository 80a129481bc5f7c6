//! A period in words, for staff.

use croupier_ledger::storage::Db;
use croupier_ledger::{CurrencyTerms, StakeId, sql};
use croupier_rules::color::{Color, DrawMode, Totals};
use croupier_rules::money::Denomination;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::{Bet, Period, bets, periods, settlement};
use crate::kit::{RoundKey, SeedCheck, Story, fact};

const BETS_A_PAGE: u32 = 200;

/// A period with a page of its bets, or with the one bet that `round` names.
pub(super) fn tell(db: &mut Db, round: RoundKey, now: Timestamp) -> QueryResult<Story> {
    let (period, rows) = match round {
        RoundKey::Stake(id) => {
            let bet = bets::find_row(db, id)?.ok_or(diesel::NotFound)?;
            (periods::load(db, bet.period)?, vec![bet])
        }
        RoundKey::Shared { id, after } => {
            let period = periods::named(db, &id)?.ok_or(diesel::NotFound)?.public()?;
            let page = bets::of_period(db, period.id, after.unwrap_or(StakeId(0)), BETS_A_PAGE)?;
            (period, page)
        }
    };
    let bets: Vec<Bet> = rows.into_iter().filter_map(|row| row.into_bet(period.clone()).ok()).collect();
    let count = sql!("SELECT count(*) FROM color_bets WHERE period = ?", period.id);
    let mut staked = Vec::new();
    for (&currency, &totals) in period.outcome.iter().flat_map(|outcome| &outcome.totals) {
        let set_up = CurrencyTerms::find(db, currency)?.map(|terms| terms.denomination);
        staked.extend(period.denomination.or(set_up).map(|denomination| (denomination, totals)));
    }
    Ok(Story { stake_count: count.get_result(db)?, ..narrate(&period, &staked, &bets, now) })
}

fn narrate(period: &Period, staked: &[(Denomination, Totals)], bets: &[Bet], now: Timestamp) -> Story {
    let slot = period.slot;
    let mut story = Story {
        shared_id: Some(period.name()),
        is_open: period.outcome.is_none(),
        summary: "In play".into(),
        ..Story::default()
    };
    story.tell(slot.start, "The period began");
    let last = period.outcome.as_ref().map_or(now, |outcome| outcome.completed_at);
    if slot.betting_end() <= last {
        story.tell(slot.betting_end(), "Betting closed");
    }
    let (mut inputs, mut differences) = (None, Vec::new());
    if let Some(outcome) = &period.outcome {
        story.summary =
            outcome.winner.map_or("Called off".into(), |winner| format!("The winner was {}", winner.name()));
        let mut facts = vec![
            fact("serverSeed", outcome.server_seed.reveal()),
            fact("periodId", &period.period_id),
            fact("clientSeed", &outcome.client_seed),
            fact("drawMode", period.draw_mode.name()),
        ];
        if let Some(winner) = outcome.winner {
            let in_words = |&(money, totals): &(Denomination, Totals)| {
                Color::ALL.map(|color| format!("{} {}", color.name(), money.describe(totals.on(color))))
            };
            let totals = Some(staked.iter().flat_map(in_words).collect::<Vec<_>>().join(", "))
                .filter(|text| !text.is_empty());
            story.tell(
                slot.end(),
                format!(
                    "The winner was {}. Staked: {}",
                    winner.name(),
                    totals.as_deref().unwrap_or("nothing")
                ),
            );
            for (money, totals) in staked.iter().filter(|_| period.table.is_classic()) {
                facts.extend(Color::ALL.map(|color| fact(color.name(), money.decimal(totals.on(color)))));
            }
            facts.push(fact("reported", winner.name()));
        }
        inputs = Some(facts);
        if period.seed_check() == Some(false) {
            differences.push("the seed does not match its hash, or does not give this colour".to_owned());
        }
        for bet in bets {
            let due = settlement::ending(period, outcome.winner, bet.color, bet.amount);
            differences.extend(
                (bet.status != due).then(|| format!("bet {} was not paid as the result demands", bet.id.0)),
            );
        }
    }
    story.seed_check = Some(SeedCheck { commitment: Some(period.commitment.clone()), inputs, differences });
    story.settings = vec![
        fact("Draw", if period.draw_mode == DrawMode::LowestTotal { "Lowest total wins" } else { "Random" }),
        fact("Multiplier", format!("x{}", period.multiplier.decimal().normalize())),
        fact(
            "Bets",
            match (period.denomination, period.limits) {
                (Some(money), Some(limits)) => {
                    format!("{} to {}", money.describe(limits.min), money.describe(limits.max))
                }
                (Some(_), None) => "None taken".into(),
                (None, _) => "Within each currency's limits".into(),
            },
        ),
        fact(
            "Betting time",
            format!("{} of {} s", slot.schedule.betting_seconds, slot.schedule.period_seconds),
        ),
        fact("Table", &period.table),
    ];
    // A bet's colour is withheld until the period is completed.
    let choice = |bet: &Bet| period.outcome.as_ref().map(|_| bet.color.name().to_owned());
    Story { stakes: bets.iter().map(|bet| (bet.id, choice(bet))).collect(), ..story }
}
