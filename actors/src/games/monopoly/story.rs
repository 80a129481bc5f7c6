//! A table in words, for staff.

use std::collections::HashMap;

use croupier_ledger::storage::Db;
use croupier_rules::monopoly::{Cash, Choice, EndReason, Ending, Event, PlayerId, Table};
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
        shared_id: Some(record.code.clone()),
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
    story.tell(record.created_at, "The table was created");
    let mut narrator = Narrator::default();
    for entry in &record.entries {
        for text in entry.events.iter().filter_map(|event| narrator.tell(event)) {
            story.tell(entry.played.at, text);
        }
    }
    let stakes: Vec<_> = record
        .seats
        .iter()
        .filter_map(|seat| Some((seat.stake.as_ref()?.id, narrator.names.get(&seat.player).cloned())))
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

#[derive(Default)]
struct Narrator {
    names: HashMap<String, String>,
}

impl Narrator {
    /// `None` for what the events around it already say.
    fn tell(&mut self, event: &Event) -> Option<String> {
        if let Event::Created { player } | Event::Joined { player, .. } = event {
            self.names.insert(player.id.as_str().into(), player.name.as_str().into());
        }
        let name = |id: &PlayerId| self.names.get(id.as_str()).map_or(id.as_str(), String::as_str).to_owned();
        let cash = |cash: Cash| Decimal::new(cash.0, 2);
        Some(match event {
            Event::Created { player } | Event::Joined { player, .. } => {
                format!(
                    "{}{} sat down",
                    name(&player.id),
                    if player.is_bot { ", a computer player," } else { "" }
                )
            }
            Event::Started { turn, .. } => {
                format!("The game started, with {} to move", name(&turn.current.id))
            }
            Event::PassedGo { player, amount } => {
                format!("{} passed GO and got {}", name(player), cash(*amount))
            }
            Event::Rolled { player, die, landed } => {
                format!("{} rolled {die} and reached {}", name(&player.id), landed.square.name())
            }
            Event::Asked(Choice::RaiseRent { player, rent }) => {
                format!("{} owed {} in rent, and had {}", name(&player.id), cash(*rent), cash(player.cash))
            }
            Event::Bought { player, square, price } => format!(
                "{} bought {} for {}, leaving {}",
                name(&player.id),
                square.name(),
                cash(*price),
                cash(player.cash)
            ),
            Event::Passed { player, square } => format!("{} did not buy {}", name(player), square.name()),
            Event::Sold { player, square, price } => format!(
                "{} sold {} for {}, making {}",
                name(&player.id),
                square.name(),
                cash(*price),
                cash(player.cash)
            ),
            Event::RentPaid { payer, owner, rent, .. } => format!(
                "{} paid {} rent of {}, leaving {}",
                name(&payer.id),
                name(&owner.id),
                cash(*rent),
                cash(payer.cash)
            ),
            Event::CornerEffect { player, square, change } => format!(
                "{} changed the cash of {} by {}, to {}",
                square.name(),
                name(&player.id),
                cash(*change),
                cash(player.cash)
            ),
            Event::TimedOut { player } => format!("{} ran out of time, so the server moved", name(player)),
            Event::Bankrupt { elimination, .. } => format!("{} went bankrupt", name(&elimination.player)),
            Event::Disconnected { player, players, elimination, .. } => {
                let is_held = elimination.is_none() && players.iter().any(|seated| seated.id == *player);
                format!(
                    "{} {}",
                    name(player),
                    if is_held { "lost the connection; the seat was held" } else { "left or lost the seat" }
                )
            }
            Event::Reconnected { player, .. } => format!("{} came back", name(player)),
            Event::Chat(line) => format!("{} wrote: {}", name(&line.player), line.text.as_str()),
            Event::Ended { ending, .. } => outcome(ending),
            Event::Asked(Choice::BuyOrPass { .. }) | Event::NextTurn(_) | Event::Rewarded(_) => return None,
        })
    }
}
