//! Replays every period from its seed and its bets. What it reports never names an open period's colours or totals.

use std::collections::BTreeSet;

use croupier_ledger::audit::{Findings, Ids, Rows};
use croupier_ledger::storage::Db;
use croupier_ledger::{CurrencyTerms, row, sql};
use croupier_rules::color::{Color, winning_color};
use croupier_rules::money::{Currency, Denomination, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::periods::{self, COMPLETED, Row, select_periods};
use super::tally::Tally;
use super::{BetStatus, Period, settlement};

pub(super) const PERIODS: Rows = Rows { table: "color_periods", finished: "status = 'completed'", piece: 8 };

row! {
    /// A bet, and what its stake says.
    struct StoredBet {
        id: i64,
        color: String,
        amount: Money,
        placed_at: Timestamp,
        matches_stake: bool,
        stake_status: String,
        payout: Option<Money>,
        currency: String,
        decimals: i64,
    }
}

pub(super) fn check_periods(db: &mut Db, ids: &Ids, findings: &mut Findings) -> QueryResult<()> {
    for row in
        &sql!(select_periods!("WHERE id IN (SELECT value FROM json_each(?))"), &ids.0).load::<Row>(db)?
    {
        findings.checked("colour periods", 1);
        let name = format!("colour period {}", row.name.escape_debug());
        match row.public().and_then(|period| {
            Ok((period, row.winner()?, row.has_result().then(|| row.totals()).transpose()?))
        }) {
            Ok((period, winner, _)) => check_period(db, findings, &name, row, &period, winner)?,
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
    if !row.has_result() && periods::latest(db, &period.table)?.is_some_and(|latest| latest.id != row.id) {
        findings.differs(format!("{name} is over but has no result"));
    }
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
    check_bets(db, findings, name, row, period, winner)?;
    if !row.has_result() {
        return Ok(());
    }
    let (Tally { totals, client_seed }, stored) = (Tally::of(db, period)?, row.totals()?);
    for &currency in stored.keys().chain(totals.keys()).collect::<BTreeSet<_>>() {
        let [stored, summed] =
            [&stored, &totals].map(|side| side.get(&currency).copied().unwrap_or_default());
        for color in Color::ALL.into_iter().filter(|&color| stored.on(color) != summed.on(color)) {
            let [stored, summed] =
                [describe(db, currency, stored.on(color))?, describe(db, currency, summed.on(color))?];
            findings
                .differs(format!("{name} has {stored} on {}, but its bets add up to {summed}", color.name()));
        }
    }
    if row.client_seed() != client_seed {
        findings.differs(format!("{name} has a client seed that its bets do not give"));
    }
    let drawn = winning_color(&row.seed(), &client_seed, period.draw_mode, periods::deciding(&totals));
    if let Some(winner) = winner.filter(|&winner| winner != drawn) {
        findings.differs(format!("{name} was won by {}, but replays to {}", winner.name(), drawn.name()));
    }
    Ok(())
}

fn describe(db: &mut Db, currency: Currency, amount: Money) -> QueryResult<String> {
    let decimals = CurrencyTerms::find(db, currency)?.map_or(0, |terms| terms.denomination.decimals);
    Ok(Denomination { currency, decimals }.describe(amount))
}

fn check_bets(
    db: &mut Db,
    findings: &mut Findings,
    period_name: &str,
    row: &Row,
    period: &Period,
    winner: Option<Color>,
) -> QueryResult<()> {
    let bets = sql!(
        "SELECT b.stake_id, b.color, b.amount, b.placed_at,
                (s.game, s.player_id, s.currency, s.amount) IS ('color', b.player_id, coalesce(?, s.currency), b.amount),
                s.status, s.payout, s.currency, (SELECT decimals FROM currencies WHERE code = s.currency)
         FROM color_bets b JOIN stakes_as_asked s ON s.id = b.stake_id WHERE b.period = ?",
        period.denomination.as_ref().map(|only| &only.currency),
        period.id
    );

    for bet in bets.load_iter::<StoredBet>(db)? {
        let bet = bet?;
        findings.checked("colour bets", 1);
        let mut differs = |what: &str| findings.differs(format!("bet {} of {period_name} {what}", bet.id));
        let amount = bet.amount;
        if !bet.matches_stake {
            differs("does not match its stake");
        }
        // Beside `classic` the limits are the currency's, which may have changed since.
        if period.table.is_classic()
            && !period.limits.is_some_and(|limits| (limits.min..=limits.max).contains(&amount))
        {
            differs("is outside the period's limits");
        }
        if bet.placed_at >= period.slot.betting_end() {
            differs("was placed after betting closed");
        }
        let Ok(color) = bet.color.parse() else {
            differs("is on no colour");
            continue;
        };

        let reached = row.status == COMPLETED || row.has_result() && bet.id <= row.paid_through;
        let expected = match reached.then(|| settlement::ending(period, winner, color, amount)) {
            None | Some(BetStatus::Pending) => ("open", None),
            Some(BetStatus::Won(payout)) => ("settled", Some(payout)),
            Some(BetStatus::Lost) => ("settled", Some(Money::ZERO)),
            Some(BetStatus::Refunded) => ("refunded", Some(amount)),
        };
        let stored = (&*bet.stake_status, bet.payout);
        if stored != expected {
            let [stored, expected] = [stored, expected].map(|(status, payout)| match payout {
                Some(payout) => {
                    format!("{status} with {} {}", payout.to_decimal(bet.decimals as u8), bet.currency)
                }
                None => status.to_owned(),
            });
            differs(&format!("is {stored}, but should be {expected}"));
        }
    }
    Ok(())
}
