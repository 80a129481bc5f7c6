//! A grant of free bets, as players, staff and the operator all see it.

use croupier_ledger::{BonusStatus, Grant};
use croupier_rules::money::{Currency, Denomination};
use serde::Serialize;
use utoipa::ToSchema;

use crate::transport::wire::{AsNumber, AsText, Time};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Bonus {
    bonus_id: String,
    bonus_available: u32,
    status: &'static str,
    r#type: &'static str,
    win_sum: AsNumber,
    count: u32,
    bet_amount: AsText,
    currency: Currency,
    expires_at: Time,
    /// The most that all its free bets win together.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_win_amount: Option<AsText>,
}

impl Bonus {
    pub fn new(grant: &Grant, status: BonusStatus, denomination: Denomination) -> Self {
        Bonus {
            bonus_id: grant.terms.bonus_id.clone(),
            bonus_available: grant.available,
            status: match status {
                BonusStatus::Created => "CREATED",
                BonusStatus::Active => "ACTIVE",
                BonusStatus::Completed => "COMPLETED",
                BonusStatus::Expired => "EXPIRED",
                BonusStatus::Cancelled => "CANCELLED",
            },
            r#type: "FREEBET",
            win_sum: AsNumber::money(denomination, grant.win_sum),
            count: grant.terms.count,
            bet_amount: AsText::money(denomination, grant.terms.bet_amount),
            currency: denomination.currency,
            expires_at: Time(grant.terms.expires_at),
            max_win_amount: grant.terms.max_win.map(|most| AsText::money(denomination, most)),
        }
    }
}
