use croupier_actors::disputes::StakeRecord;
use croupier_actors::wallet::WalletError;
use croupier_rules::mines::{self, Cell, RETURN_PERCENT, Status};
use rust_decimal::Decimal;

use super::Story;
use super::views::{Board, SeedCheck, Timeline};
use crate::admin::Fact;
use crate::app::App;

pub async fn story(app: &App, stake: &StakeRecord) -> Result<Option<Story>, WalletError> {
    let Some(record) = app.mines.round_record(stake.id).await? else { return Ok(None) };
    let mut timeline = Timeline {
        kind: "round",
        id: stake.id.0.to_string(),
        game: Some("mines"),
        stake_count: 1,
        ..Timeline::default()
    };
    let Some(stored) = record.replayed else {
        timeline.summary = "The stored round is damaged".into();
        timeline.seed_check = Some(SeedCheck::new(
            None,
            None,
            vec!["its seeds and moves do not give its stored result".into()],
        ));
        return Ok(Some((timeline, vec![(stake.id, None)])));
    };
    let (round, deal) = (&stored.round, stored.round.deal());
    let denomination = app.services.currencies.current().denomination(stake.currency)?;
    let multiplier =
        |cells| Decimal::from_i128_with_scale(mines::multiplier(deal.mines, cells).hundredths.into(), 2);
    let positions = |cells: &[Cell]| cells.iter().map(|cell| cell.position()).collect::<Vec<_>>();
    let (opened, mine_cells) = (positions(round.opened()), round.revealed_mines().map(positions));

    timeline.tell(stored.created_at, format!("The round began, with {} of 25 cells mined", deal.mines.get()));
    for (count, (cell, &at)) in (1..).zip(opened.iter().zip(&record.move_times)) {
        let is_mine = mine_cells.as_ref().is_some_and(|mines| mines.contains(cell));
        let found = if is_mine { "a mine".to_owned() } else { format!("safe, x{}", multiplier(count)) };
        timeline.tell(at, format!("Opened cell {cell}: {found}"));
    }
    if round.status() == Status::Won {
        let waited = record.move_times.iter().rev().nth(1).map(|before| before.until(stored.moved_at));
        let how = match waited.filter(|_| record.move_times.len() > opened.len()) {
            None => "Cashed out automatically, at the last safe cell or the highest win,",
            Some(waited) if waited >= app.mines.abandon_after() => {
                "Cashed out automatically, since the round was left,"
            }
            Some(_) => "Cashed out",
        };
        timeline.tell(stored.moved_at, format!("{how} at x{}", multiplier(opened.len())));
    }
    timeline.is_open = round.status() == Status::InGame;
    timeline.summary = match round.status() {
        Status::InGame => "In play".into(),
        Status::Won => format!("Won {}", denomination.describe(round.win())),
        Status::Lost => "Lost on a mine".into(),
        Status::Refunded => "Called off".into(),
    };
    timeline.settings = vec![
        Fact::new("Mines", deal.mines.get()),
        Fact::new("Highest win", denomination.describe(deal.max_win)),
        Fact::new("Theoretical return", format!("{RETURN_PERCENT}%")),
    ];
    let inputs = mine_cells.as_ref().map(|cells| {
        vec![
            Fact::new("serverSeed", deal.server_seed.reveal()),
            Fact::new("clientSeed", deal.client_seed.as_str()),
            Fact::new("nonce", deal.nonce),
            Fact::new("mines", deal.mines.get()),
            Fact::new("reported", cells.iter().map(u8::to_string).collect::<Vec<_>>().join(",")),
        ]
    });
    let differences =
        (!record.paid_as_replayed).then(|| "the ledger did not pay what the replay wins".to_owned());
    timeline.seed_check =
        Some(SeedCheck::new(Some(deal.server_seed.commitment()), inputs, differences.into_iter().collect()));
    timeline.board = Some(Board { opened, mines: mine_cells });
    Ok(Some((timeline, vec![(stake.id, None)])))
}
