//! What stops or limits a player's stakes now, each with the entry of the change log that says why.

use croupier_actors::{Services, players};
use croupier_ledger::{Author, Change, ChangeFilter, Player, WalletError};
use croupier_rules::money::Currency;
use croupier_rules::protection::Party;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::protection::{break_field, limit_field};
use crate::transport::wire::{AsText, Time};

const MAX_ENTRIES_READ: u32 = 1000;

#[derive(Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Restriction {
    /// `blocked`, `excludedUntil`, `timeoutUntil`, `dailyLoss`, `weeklyLoss` or `monthlyLoss`.
    kind: &'static str,
    /// `player`, `staff` or `operator`.
    set_by: &'static str,
    until: Option<Time>,
    currency: Option<Currency>,
    amount: Option<AsText>,
    /// These three are from the change log.
    who: Option<String>,
    at: Option<Time>,
    reason: Option<String>,
}

impl Restriction {
    fn new(kind: &'static str, party: Party, entry: Option<&Change>) -> Self {
        Restriction {
            kind,
            set_by: party.name(),
            who: entry.map(|entry| entry.who.clone()),
            at: entry.map(|entry| Time(entry.at)),
            reason: entry.and_then(|entry| entry.reason.clone()),
            ..Restriction::default()
        }
    }
}

pub async fn of(services: &Services, player: &Player) -> Result<Vec<Restriction>, WalletError> {
    let logged = |action: &str, limit| {
        let (action, subject) = (Some(action.to_owned()), Some(players::subject(&player.external_id)));
        services.readers.changes(ChangeFilter { action, subject, ..ChangeFilter::default() }, limit)
    };
    let mut found = Vec::new();
    if player.blocked {
        found.push(Restriction::new("blocked", Party::Staff, logged("player.block", 1).await?.first()));
    }
    let held = services.limits_and_breaks(player.id).await?;
    let log = logged("player.limits", MAX_ENTRIES_READ).await?;
    for taken in &held.breaks {
        let (kind, until) = (break_field(taken.kind), Time(taken.until));
        let entry = origin(&log, taken.party, kind, &json!(until));
        found.push(Restriction { until: Some(until), ..Restriction::new(kind, taken.party, entry) });
    }
    for (denomination, limit) in &held.limits {
        let (kind, currency) = (limit_field(limit.period), denomination.currency);
        let amount = AsText::money(*denomination, limit.amount);
        let entry = origin(&log, limit.party, &format!("{kind} {currency}"), &json!(amount));
        let restriction = Restriction::new(kind, limit.party, entry);
        found.push(Restriction { currency: Some(currency), amount: Some(amount), ..restriction });
    }
    Ok(found)
}

/// The newest entry in which `party` gave `field` this value, at once or as a pending loosening. If something else
/// has changed the value since, it is the newest in which they set the field at all.
fn origin<'a>(log: &'a [Change], party: Party, field: &str, value: &Value) -> Option<&'a Change> {
    // A key can act for the staff as well as for the operator. Unlike a member's name, a key's has a space.
    let by_party = |entry: &&Change| match party {
        Party::Player => entry.who == Author::PLAYER,
        Party::Staff => entry.who != Author::PLAYER,
        Party::Operator => entry.who != Author::PLAYER && entry.who.contains(' '),
    };
    let given = |entry: &Change| {
        let [before, after] =
            [&entry.before, &entry.after].map(|side| side.parse::<Value>().unwrap_or_default());
        let keys = [field.to_owned(), format!("{field} pending")];
        keys.iter().filter(|&key| before[key] != after[key]).map(|key| after[key].clone()).collect::<Vec<_>>()
    };
    let entries = || log.iter().filter(by_party);
    entries()
        .find(|entry| given(entry).contains(value))
        .or_else(|| entries().find(|entry| !given(entry).is_empty()))
}
