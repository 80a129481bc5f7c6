//! A round in words, for staff.

use std::time::Duration;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{CurrencyTerms, StakeId, sql};
use croupier_rules::mines::{self, Cell, RETURN_PERCENT, Status};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use rust_decimal::Decimal;

use super::StoredRound;
use super::rounds::{Row, select_rounds};
use crate::kit::{SeedCheck, Story, fact};

pub(super) fn tell(db: &mut Db, id: StakeId, abandon_after: Duration) -> QueryResult<Story> {
    let row: Row = sql!(select_rounds!("WHERE r.stake_id = ?"), id).get_result(db)?;
    let mut story = Story::of_stake(id);
    let Some(stored) = row.replay() else {
        let differences = vec!["its seeds and moves do not give its stored result".into()];
        let seed_check = Some(SeedCheck { commitment: None, inputs: None, differences });
        return Ok(Story { summary: "The stored round is damaged".into(), seed_check, ..story });
    };
    let (round, deal, move_times) = (&stored.round, stored.round.deal(), move_times(db, &stored)?);
    let denomination =
        CurrencyTerms::find(db, stored.account.currency)?.ok_or(diesel::NotFound)?.denomination;
    let multiplier =
        |cells| Decimal::from_i128_with_scale(mines::multiplier(deal.mines, cells).hundredths.into(), 2);
    let positions = |cells: &[Cell]| cells.iter().map(|cell| cell.position()).collect::<Vec<_>>();
    let (opened, mine_cells) = (positions(round.opened()), round.revealed_mines().map(positions));

    story.tell(stored.created_at, format!("The round began, with {} of 25 cells mined", deal.mines.get()));
    for (count, (cell, &at)) in (1..).zip(opened.iter().zip(&move_times)) {
        let is_mine = mine_cells.as_ref().is_some_and(|mines| mines.contains(cell));
        let found = if is_mine { "a mine".to_owned() } else { format!("safe, x{}", multiplier(count)) };
        story.tell(at, format!("Opened cell {cell}: {found}"));
    }
    if round.status() == Status::Won {
        let waited = move_times.iter().rev().nth(1).map(|before| before.until(stored.moved_at));
        let how = match waited.filter(|_| move_times.len() > opened.len()) {
            None => "Cashed out automatically, at the last safe cell or the highest win,",
            Some(waited) if waited >= abandon_after => "Cashed out automatically, since the round was left,",
            Some(_) => "Cashed out",
        };
        story.tell(stored.moved_at, format!("{how} at x{}", multiplier(opened.len())));
    }
    story.is_open = round.status() == Status::InGame;
    story.summary = match round.status() {
        Status::InGame => "In play".into(),
        Status::Won => format!("Won {}", denomination.describe(round.win())),
        Status::Lost => "Lost on a mine".into(),
        Status::Refunded => "Called off".into(),
    };
    story.settings = vec![
        fact("Mines", deal.mines.get()),
        fact("Highest win", denomination.describe(deal.max_win)),
        fact("Theoretical return", format!("{RETURN_PERCENT}%")),
    ];
    let inputs = mine_cells.as_ref().map(|cells| {
        vec![
            fact("serverSeed", deal.server_seed.reveal()),
            fact("clientSeed", deal.client_seed.as_str()),
            fact("nonce", deal.nonce),
            fact("mines", deal.mines.get()),
            fact("reported", cells.iter().map(u8::to_string).collect::<Vec<_>>().join(",")),
        ]
    });
    let owed = (!story.is_open).then(|| stored.returned().0);
    let unpaid = (row.stake.payout != owed).then(|| "the ledger did not pay what the replay wins".to_owned());
    let commitment = Some(deal.server_seed.commitment());
    story.seed_check = Some(SeedCheck { commitment, inputs, differences: unpaid.into_iter().collect() });
    story.board = Some(serde_json::json!({"opened": opened, "mines": mine_cells}));
    Ok(story)
}

/// When each cell was opened, and then when the round was cashed out or called off.
fn move_times(db: &mut Db, stored: &StoredRound) -> QueryResult<Vec<Timestamp>> {
    let gaps = sql!("SELECT move_times FROM mines_rounds WHERE stake_id = ?", stored.id);
    let (mut times, mut at) = (Vec::new(), stored.created_at);
    for gap in gaps.get_result::<String>(db)?.split_whitespace() {
        at = Timestamp(at.0.saturating_add(gap.parse().map_err(corrupt)?));
        times.push(at);
    }
    Ok(times)
}
