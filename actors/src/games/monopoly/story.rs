//! A table in words, for staff.

use std::collections::HashMap;

use croupier_ledger::storage::Db;
use croupier_rules::monopoly::{Cash, Choice, EndReason, Ending, Event, Player, PlayerId, Table};
use diesel::QueryResult;
use rust_decimal::Decimal;

use super::replay;
use super::store::{TableId, TableRow};
use crate::kit::{Fact, SeedCheck, Story, fact};

pub(super) fn tell(db: &mut Db, id: TableId) -> QueryResult<Story> {
    let row = TableRow::read(db, id)?;
    let record = replay::read(db, id, &row)?;
    let (table, terms) = (&record.table, record.table.terms());
    let mut story = Story {
        shared_id: Some(row.code),
        is_open: table.ending().is_none(),
        summary: table
            .ending()
            .map_or(if table.has_started() { "In play" } else { "In the lobby" }.into(), outcome),
        settings: vec![
            fact(
                "Stake",
                terms.stake.map_or("Free".into(), |stake| stake.denomination.describe(stake.amount)),
            ),
            fact("Rake", format!("{}%", terms.rake.percent())),
            fact("Turn time", format!("{} s", terms.turn_time.as_secs())),
            fact("Grace", format!("{} s", terms.grace.as_secs())),
            fact("Turn limit", terms.max_turns),
        ],
        seed_check: Some(SeedCheck {
            commitment: Some(table.commitment()),
            inputs: inputs(table),
            differences: record.differences.clone(),
        }),
        ..Story::default()
    };
    story.tell(row.created_at, "The table was created");
    let mut names = Names::new();
    for entry in &record.entries {
        for text in entry.events.iter().filter_map(|event| narrate(event, &mut names)) {
            story.tell(entry.played.at, text);
        }
    }
    let stakes: Vec<_> = record
        .seats
        .iter()
        .filter_map(|seat| Some((seat.stake.as_ref()?.id, names.get(&seat.player).cloned())))
        .collect();
    Ok(Story { stake_count: stakes.len() as i64, stakes, ..story })
}

fn inputs(table: &Table) -> Option<Vec<Fact>> {
    let dice = table.revealed_dice()?;
    let mut facts = vec![
        fact("serverSeed", dice.server_seed.reveal()),
        fact("clientSeed", dice.client_seed),
        fact("rolls", table.roll_count()),
    ];
    facts.extend(table.terms().stake.map(|_| fact("seats", table.seat_count())));
    Some(facts)
}

fn outcome(ending: &Ending) -> String {
    let winner = ending.standings.first().map_or("Nobody", |winner| winner.name.as_str());
    match ending.reason {
        EndReason::PlayerWon => format!("{winner} won"),
        EndReason::TurnLimit => format!("{winner} was ahead at the turn limit"),
        EndReason::Abandoned => format!("{winner} was ahead when no person was left"),
        EndReason::LobbyIdle => "Closed, since the game never started".into(),
        EndReason::LobbyEmpty => "Closed, since everyone left the lobby".into(),
        EndReason::Interrupted => "Cut short by a restart of the server".into(),
        EndReason::Voided => "Called off".into(),
    }
}

/// Of those who have sat down, by their ids.
type Names = HashMap<String, String>;

/// `None` for what the events around it already say.
fn narrate(event: &Event, names: &mut Names) -> Option<String> {
    if let Event::Created { player } | Event::Joined { player, .. } = event {
        names.insert(player.id.to_string(), player.name.to_string());
    }
    let name = |id: &PlayerId| names.get(id.as_str()).map_or(id.as_str(), String::as_str).to_owned();
    let cash = |cash: Cash| Decimal::new(cash.0, 2);
    Some(match event {
        Event::Created { player } | Event::Joined { player, .. } => {
            format!("{}{} sat down", player.name, if player.is_bot { ", a computer player," } else { "" })
        }
        Event::Started { turn, .. } => format!("The game started, with {} to move", turn.current.name),
        Event::PassedGo { player, amount } => format!("{} passed GO and got {}", name(player), cash(*amount)),
        Event::Rolled { player, die, landed } => {
            format!("{} rolled {die} and reached {}", player.name, landed.square.name())
        }
        Event::Asked(Choice::RaiseRent { player, rent }) => {
            format!("{} owed {} in rent, and had {}", player.name, cash(*rent), cash(player.cash))
        }
        Event::Bought { player: Player { name, cash: left, .. }, square, price } => {
            format!("{name} bought {} for {}, leaving {}", square.name(), cash(*price), cash(*left))
        }
        Event::Passed { player, square } => format!("{} did not buy {}", name(player), square.name()),
        Event::Sold { player: Player { name, cash: left, .. }, square, price } => {
            format!("{name} sold {} for {}, making {}", square.name(), cash(*price), cash(*left))
        }
        Event::RentPaid { payer, owner, rent, .. } => {
            format!(
                "{} paid {} rent of {}, leaving {}",
                payer.name,
                owner.name,
                cash(*rent),
                cash(payer.cash)
            )
        }
        Event::CornerEffect { player: Player { name, cash: left, .. }, square, change } => {
            format!("{} changed the cash of {name} by {}, to {}", square.name(), cash(*change), cash(*left))
        }
        Event::TimedOut { player } => format!("{} ran out of time, so the server moved", name(player)),
        Event::Bankrupt { elimination, .. } => format!("{} went bankrupt", elimination.name),
        Event::Disconnected { player, players, .. } if players.iter().any(|seated| seated.id == *player) => {
            format!("{} lost the connection; the seat was held", name(player))
        }
        Event::Disconnected { player, .. } => format!("{} left or lost the seat", name(player)),
        Event::Reconnected { player, .. } => format!("{} came back", name(player)),
        Event::Chat(line) => format!("{} wrote: {}", line.name, line.text),
        Event::Ended { ending, .. } => outcome(ending),
        Event::Asked(Choice::BuyOrPass { .. }) | Event::NextTurn(_) | Event::Rewarded(_) => return None,
    })
}
