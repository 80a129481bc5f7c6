//! Limits and breaks as JSON.

use std::collections::BTreeMap;

use croupier_ledger::protection::{LimitInForce, LimitsAndBreaks};
use croupier_rules::money::{Currency, Denomination};
use croupier_rules::protection::{BreakKind, LossLimit, Party, Period, longest};
use serde::Serialize;
use utoipa::ToSchema;

use crate::transport::wire::{AsText, Time};

pub fn limit_field(period: Period) -> &'static str {
    match period {
        Period::Daily => "dailyLoss",
        Period::Weekly => "weeklyLoss",
        Period::Monthly => "monthlyLoss",
    }
}

pub fn break_field(kind: BreakKind) -> &'static str {
    match kind {
        BreakKind::TimeOut => "timeoutUntil",
        BreakKind::Exclusion => "excludedUntil",
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LimitsView {
    /// The strictest limit of each currency and period.
    in_force: Vec<LimitInForceView>,
    /// Loosenings that are waiting out their 24 hours.
    pending: Vec<PendingLimitView>,
    /// Each party's own limits, also those that a stricter one overrules.
    by_party: Vec<LossLimitView>,
    timeout_until: Option<Time>,
    excluded_until: Option<Time>,
    server_time: Time,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct LossLimitView {
    currency: Currency,
    /// `dailyLoss`, `weeklyLoss` or `monthlyLoss`.
    limit: &'static str,
    /// `player`, `staff` or `operator`.
    set_by: &'static str,
    /// `null` in a pending removal.
    amount: Option<AsText>,
}

#[derive(Serialize, ToSchema)]
struct LimitInForceView {
    #[serde(flatten)]
    limit: LossLimitView,
    /// In the window, with open stakes. Below zero when the player is ahead.
    lost: AsText,
    remaining: AsText,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PendingLimitView {
    #[serde(flatten)]
    limit: LossLimitView,
    effective_at: Time,
}

impl LossLimitView {
    fn new(denomination: Denomination, limit: LossLimit) -> Self {
        LossLimitView {
            currency: denomination.currency,
            limit: limit_field(limit.period),
            set_by: limit.party.name(),
            amount: Some(AsText::money(denomination, limit.amount)),
        }
    }
}

impl PendingLimitView {
    fn new(denomination: Denomination, limit: LossLimit) -> Option<Self> {
        let loosening = limit.pending?;
        let amount = loosening.amount.map(|amount| AsText::money(denomination, amount));
        let limit = LossLimitView { amount, ..LossLimitView::new(denomination, limit) };
        Some(PendingLimitView { limit, effective_at: Time(loosening.at) })
    }
}

impl LimitsView {
    pub fn new(held: &LimitsAndBreaks) -> Self {
        let in_force = |&LimitInForce { denomination, limit, lost }| LimitInForceView {
            limit: LossLimitView::new(denomination, limit),
            lost: AsText::money(denomination, lost),
            remaining: AsText::money(denomination, limit.remaining(lost)),
        };
        let until = |kind| {
            let of_kind = held.breaks.iter().copied().filter(|taken| taken.kind == kind);
            longest(of_kind, held.at).map(|taken| Time(taken.until))
        };
        let limits = held.limits.iter().copied();
        LimitsView {
            in_force: held.in_force.iter().map(in_force).collect(),
            pending: limits.clone().filter_map(|(unit, limit)| PendingLimitView::new(unit, limit)).collect(),
            by_party: limits.map(|(unit, limit)| LossLimitView::new(unit, limit)).collect(),
            timeout_until: until(BreakKind::TimeOut),
            excluded_until: until(BreakKind::Exclusion),
            server_time: Time(held.at),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Logged {
    Amount(Option<AsText>),
    Time(Time),
}

/// One party's limits and breaks, flat, so that the change log can show what differs.
pub fn for_log(held: &LimitsAndBreaks, party: Party) -> BTreeMap<String, Logged> {
    let mut fields = BTreeMap::new();
    for taken in held.breaks.iter().filter(|taken| taken.party == party) {
        fields.insert(break_field(taken.kind).to_owned(), Logged::Time(Time(taken.until)));
    }
    for &(denomination, limit) in held.limits.iter().filter(|(_, limit)| limit.party == party) {
        let name = format!("{} {}", limit_field(limit.period), denomination.currency);
        if let Some(pending) = PendingLimitView::new(denomination, limit) {
            fields.insert(format!("{name} pending"), Logged::Amount(pending.limit.amount));
            fields.insert(format!("{name} effectiveAt"), Logged::Time(pending.effective_at));
        }
        fields.insert(name, Logged::Amount(Some(AsText::money(denomination, limit.amount))));
    }
    fields
}
