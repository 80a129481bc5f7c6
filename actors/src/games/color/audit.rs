//! Replays every period from its seed and its bets. What it reports never names an open period's colours or totals.

use croupier_ledger::audit::{Findings, Ids, Rows};
use croupier_ledger::sql;
use croupier_ledger::storage::Db;
use croupier_rules::color::{Color, Totals, winning_color};
use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;
use diesel::connection::DefaultLoadingMode;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool, Nullable, Text};

use super::periods::{self, COMPLETED, Row, color_periods};
use super::{BetStatus, Period, settlement};

pub(super) const PERIODS: Rows = Rows { table: "color_periods", finished: "status = 'completed'", piece: 8 };

/// A bet, and what its stake says.
#[derive(Queryable)]
struct StoredBet {
    id: i64,
    color: String,
    amount: i64,
    placed_at: i64,
    matches_stake: bool,
    stake_status: String,
    payout: Option<i64>,
}

pub(super) fn check_periods(db: &mut Db, ids: &Ids, findings: &mut Findings) -> QueryResult<()> {
    let latest = periods::latest(db)?.map(|row| row.id);
    for row in &color_periods::table.filter(ids.have_the_row()).load::<Row>(db)? {
        findings.checked("colour periods", 1);
        let name = format!("colour period {}", row.period_id.escape_debug());
        if !row.has_result() && Some(row.id) != latest {
            findings.differs(format!("{name} is over but has no result"));
        }
        match row.public().and_then(|period| Ok((period, row.winner()?))) {
            Ok((period, winner)) => check_period(db, findings, &name, row, &period, winner)?,
            Err(cause) => findings.differs(format!("{name} cannot be read: {cause}")),
        }
    }
    Ok(())
}

fn check_period(
    db: &mut Db,
    findings: &mut Findings,
    name: &str,
    row: &Row,
    period: &Period,
    winner: Option<Color>,
) -> QueryResult<()> {
    let slot = period.slot;
    // The first two keep a wild value out of the arithmetic.
    let on_grid = jiff::Timestamp::from_millisecond(slot.start.0).is_ok()
        && i32::try_from(slot.day).is_ok()
        && slot.schedule.slot_at(slot.start).start == slot.start
        && slot.has_id(&period.period_id);
    if !on_grid {
        findings.differs(format!("{name} does not start where its id puts it"));
        return Ok(());
    }
    if row.seed().commitment() != period.commitment {
        findings.differs(format!("{name} has a seed that does not match its commitment"));
    }
    let totals = check_bets(db, findings, name, row, period, winner)?;
    if !row.has_result() {
        return Ok(());
    }
    for color in Color::ALL.into_iter().filter(|&color| row.totals().on(color) != totals.on(color)) {
        let [stored, summed] =
            [row.totals(), totals].map(|totals| period.denomination.describe(totals.on(color)));
        findings.differs(format!("{name} has {stored} on {}, but its bets add up to {summed}", color.name()));
    }
    let drawn = winning_color(&row.seed(), &period.period_id, period.draw_mode, totals);
    if let Some(winner) = winner.filter(|&winner| winner != drawn) {
        findings.differs(format!("{name} was won by {}, but replays to {}", winner.name(), drawn.name()));
    }
    Ok(())
}

/// Returns what the bets add up to.
fn check_bets(
    db: &mut Db,
    findings: &mut Findings,
    period_name: &str,
    row: &Row,
    period: &Period,
    winner: Option<Color>,
) -> QueryResult<Totals> {
    let bets = sql!(
        "SELECT b.stake_id, b.color, b.amount, b.placed_at,
                (s.game, s.player_id, s.currency, s.amount) IS ('color', b.player_id, ?, b.amount),
                s.status, s.payout
         FROM color_bets b JOIN stakes_as_asked s ON s.id = b.stake_id WHERE b.period = ?",
        &period.denomination.currency,
        period.id
    )
    .returning::<(BigInt, Text, BigInt, BigInt, Bool, Text, Nullable<BigInt>)>();
    let mut totals = Totals::default();
    for bet in bets.load_iter::<StoredBet, DefaultLoadingMode>(db)? {
        let bet = bet?;
        findings.checked("colour bets", 1);
        let mut differs = |what: &str| findings.differs(format!("bet {} of {period_name} {what}", bet.id));
        let amount = Money(bet.amount);
        if !bet.matches_stake {
            differs("does not match its stake");
        }
        if !period.limits.is_some_and(|limits| (limits.min..=limits.max).contains(&amount)) {
            differs("is outside the period's limits");
        }
        if Timestamp(bet.placed_at) >= period.slot.betting_end() {
            differs("was placed after betting closed");
        }
        let Ok(color) = bet.color.parse() else {
            differs("is on no colour");
            continue;
        };
        totals.add(color, amount);
        let reached = row.status == COMPLETED || row.has_result() && bet.id <= row.paid_through;
        let expected = match reached.then(|| settlement::ending(period, winner, color, amount)) {
            None | Some(BetStatus::Pending) => ("open", None),
            Some(BetStatus::Won(payout)) => ("settled", Some(payout)),
            Some(BetStatus::Lost) => ("settled", Some(Money::ZERO)),
            Some(BetStatus::Refunded) => ("refunded", Some(amount)),
        };
        let stored = (&*bet.stake_status, bet.payout.map(Money));
        if stored != expected {
            let [stored, expected] = [stored, expected].map(|(status, payout)| match payout {
                Some(payout) => format!("{status} with {}", period.denomination.describe(payout)),
                None => status.to_owned(),
            });
            differs(&format!("is {stored}, but should be {expected}"));
        }
    }
    Ok(totals)
}
