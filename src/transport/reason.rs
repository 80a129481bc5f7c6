//! Why a request was refused, for programs and for the pages' catalogues. A message may be reworded; a code stays.

use std::collections::BTreeMap;

use actix_web::http::StatusCode;
use croupier_ledger::{BonusError, WalletError};
use croupier_rules::money::AmountError;
use croupier_rules::protection::{Break, BreakKind, Excess, Refusal};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::wire::{AsText, Time};

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = RefusalReason)]
pub struct Reason {
    code: &'static str,
    /// What the message names. Amounts are text.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = Option<Object>)]
    values: BTreeMap<&'static str, Value>,
}

impl Reason {
    /// The pages word it by their text `refusal.<code>`. A game's own codes begin with its id and a dot.
    pub fn new(code: &'static str) -> Self {
        Reason { code, values: BTreeMap::new() }
    }

    pub fn with(mut self, name: &'static str, value: impl Serialize) -> Self {
        self.values.insert(name, serde_json::to_value(value).unwrap_or_default());
        self
    }

    /// Adds `amount` and `currency`, from what `Denomination::describe` gave.
    pub fn with_money(self, described: &str) -> Self {
        let (amount, currency) = described.split_once(' ').unwrap_or((described, ""));
        self.with("amount", amount).with("currency", currency)
    }
}

/// For a refusal that has no code of its own.
impl From<StatusCode> for Reason {
    fn from(status: StatusCode) -> Self {
        match status.as_u16() {
            401 => Reason::new("unauthorized"),
            403 => Reason::new("forbidden"),
            404 => Reason::new("not_found"),
            409 => Reason::new("conflict"),
            429 => Reason::new("too_many_requests"),
            503 => Reason::new("busy"),
            500.. => Reason::new("server_error"),
            _ => Reason::new("invalid_request"),
        }
    }
}

impl From<&WalletError> for Reason {
    fn from(error: &WalletError) -> Self {
        match error {
            WalletError::InsufficientBalance => Reason::new("insufficient_balance"),
            WalletError::CurrencyDisabled(currency) => {
                Reason::new("currency_disabled").with("currency", currency)
            }
            WalletError::Blocked => Reason::new("blocked"),
            WalletError::CountryDenied(country) => Reason::new("country_denied").with("country", country),
            WalletError::Protected(refusal) => (&**refusal).into(),
            WalletError::Paused => Reason::new("paused"),
            WalletError::SessionEnded | WalletError::SignedOut => Reason::new("session_ended"),
            WalletError::Declined => Reason::new("declined"),
            WalletError::NoAnswer => Reason::new("wallet_no_answer"),
            WalletError::HeldByOperator(_) => Reason::new("invalid_request"),
            WalletError::DemoOnly => Reason::new("demo_only"),
            WalletError::Stale => Reason::new("stale"),
            WalletError::Busy => Reason::new("busy"),
            WalletError::Storage => Reason::new("server_error"),
        }
    }
}

impl From<&Refusal> for Reason {
    fn from(refusal: &Refusal) -> Self {
        match *refusal {
            Refusal::Break(Break { kind: BreakKind::TimeOut, until, .. }) => {
                Reason::new("time_out").with("until", Time(until))
            }
            Refusal::Break(Break { until, .. }) => Reason::new("excluded").with("until", Time(until)),
            Refusal::TooSoon(until) => Reason::new("too_soon").with("until", Time(until)),
            Refusal::Loss(Excess { limit, remaining, until }, denomination) => until
                .map_or(Reason::new("above_loss_limit"), |until| {
                    Reason::new("loss_limit").with("until", Time(until))
                })
                .with("period", limit.period.name())
                .with("remaining", AsText::money(denomination, remaining))
                .with_money(&denomination.describe(limit.amount)),
        }
    }
}

impl From<&AmountError> for Reason {
    fn from(error: &AmountError) -> Self {
        match error {
            AmountError::FinerThanCurrency { currency, decimals } => {
                Reason::new("amount_too_fine").with("currency", currency).with("decimals", decimals)
            }
            AmountError::BelowMinimum(least) => Reason::new("below_minimum").with_money(least),
            AmountError::AboveMaximum(most) => Reason::new("above_maximum").with_money(most),
            _ => Reason::new("invalid_amount"),
        }
    }
}

impl From<&BonusError> for Reason {
    fn from(error: &BonusError) -> Self {
        match error {
            BonusError::NotFound | BonusError::Spent | BonusError::Expired | BonusError::Cancelled => {
                Reason::new("bonus_unavailable")
            }
            BonusError::WrongStake(stake) => Reason::new("wrong_stake").with_money(stake),
            BonusError::ExistsWithDifferentTerms | BonusError::TooMany => Reason::new("conflict"),
            BonusError::InvalidCount | BonusError::ExpiresInThePast => Reason::new("invalid_request"),
            BonusError::Amount(error) => error.into(),
            BonusError::Wallet(error) => error.into(),
        }
    }
}
