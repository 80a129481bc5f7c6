//! What an operator may set, and its bounds.

use std::str::FromStr;

use rust_decimal::Decimal;

use super::DrawMode;
use super::schedule::DAY_SECONDS;
use crate::money::{AmountError, Denomination, Money, parse_decimal};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidSetting {
    #[error("Invalid {field}: {rule}")]
    Rule { field: &'static str, rule: &'static str },
    #[error("{cause} ({field})")]
    Amount { field: &'static str, cause: AmountError },
}

impl InvalidSetting {
    pub fn field(&self) -> &'static str {
        let (InvalidSetting::Rule { field, .. } | InvalidSetting::Amount { field, .. }) = self;
        field
    }
}

fn require(holds: bool, field: &'static str, rule: &'static str) -> Result<(), InvalidSetting> {
    if holds { Ok(()) } else { Err(InvalidSetting::Rule { field, rule }) }
}

/// What a winning bet returns: above 1, and at most 3, since beyond that backing all three colours beats the house.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Multiplier {
    millionths: u32,
}

impl Multiplier {
    pub const STANDARD: Multiplier = Multiplier { millionths: 1_800_000 };
    const DECIMALS: u32 = 6;
    const ONE: u32 = 10_u32.pow(Self::DECIMALS);
    const INVALID: InvalidSetting = InvalidSetting::Rule {
        field: "winMultiplier",
        rule: "it must be a number above 1 and at most 3, with at most 6 decimal places",
    };

    /// # Errors
    /// It is out of bounds.
    pub fn from_millionths(millionths: i64) -> Result<Multiplier, InvalidSetting> {
        let in_bounds = |millionths: &u32| (Self::ONE + 1..=3 * Self::ONE).contains(millionths);
        let millionths = u32::try_from(millionths).ok().filter(in_bounds).ok_or(Self::INVALID)?;
        Ok(Multiplier { millionths })
    }

    pub fn millionths(self) -> u32 {
        self.millionths
    }

    pub fn decimal(self) -> Decimal {
        Decimal::new(self.millionths.into(), Self::DECIMALS).normalize()
    }

    /// A winning bet's whole return, rounded down. No stake within [`Limits`] can saturate it.
    pub fn winnings(self, stake: Money) -> Money {
        stake.scaled(self.millionths.into(), Self::ONE.into()).unwrap_or(Money(i64::MAX))
    }

    /// The return of a fair draw, which is also the most that the lowest-total rule returns. 6000 is 60%.
    pub fn return_basis_points(self) -> u32 {
        self.millionths / 3 / (Self::ONE / 10_000)
    }
}

impl FromStr for Multiplier {
    type Err = InvalidSetting;

    fn from_str(text: &str) -> Result<Self, InvalidSetting> {
        let millionths = parse_decimal(text).ok().filter(|number| number.scale() <= Self::DECIMALS);
        let millionths = millionths.and_then(|number| number.checked_mul(Self::ONE.into())?.try_into().ok());
        Multiplier::from_millionths(millionths.ok_or(Self::INVALID)?)
    }
}

/// The smallest and the largest bet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub min: Money,
    pub max: Money,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub period_seconds: u32,
    pub betting_seconds: u32,
    pub multiplier: Multiplier,
    pub draw_mode: DrawMode,
    pub limits: Limits,
    /// What the limits were saved in.
    pub limits_denomination: Denomination,
}

/// What an operator asks for, still as text. A field that is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct SettingsChange {
    pub period_seconds: Option<String>,
    pub betting_seconds: Option<String>,
    pub multiplier: Option<String>,
    pub draw_mode: Option<String>,
    pub min_bet: Option<String>,
    pub max_bet: Option<String>,
}

/// All that is set for a table with a random draw, whose limits are each currency's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawnSettings {
    pub period_seconds: u32,
    pub betting_seconds: u32,
    pub multiplier: Multiplier,
}

impl DrawnSettings {
    pub const FAIR: DrawnSettings = DrawnSettings {
        period_seconds: 30,
        betting_seconds: 25,
        multiplier: Multiplier { millionths: 2_850_000 },
    };

    /// # Errors
    /// A duration is out of bounds.
    pub fn checked(self) -> Result<DrawnSettings, InvalidSetting> {
        let DrawnSettings { period_seconds, betting_seconds, .. } = self;
        require(
            DAY_SECONDS.is_multiple_of(period_seconds),
            "periodDuration",
            "it must divide a day's 86400 seconds",
        )?;
        let rule = "it must be above zero and below periodDuration";
        require((1..period_seconds).contains(&betting_seconds), "bettingDuration", rule).map(|()| self)
    }

    /// It takes the durations and the multiplier from `change`.
    ///
    /// # Errors
    /// A value cannot be read, or the result is out of bounds.
    pub fn changed(mut self, change: &SettingsChange) -> Result<DrawnSettings, InvalidSetting> {
        if let Some(text) = &change.period_seconds {
            self.period_seconds = seconds("periodDuration", text)?;
        }
        if let Some(text) = &change.betting_seconds {
            self.betting_seconds = seconds("bettingDuration", text)?;
        }
        if let Some(text) = &change.multiplier {
            self.multiplier = text.parse()?;
        }
        self.checked()
    }
}

impl Settings {
    pub fn timing_and_odds(&self) -> DrawnSettings {
        let Settings { period_seconds, betting_seconds, multiplier, .. } = *self;
        DrawnSettings { period_seconds, betting_seconds, multiplier }
    }

    /// The limits of a game played in `denomination`. Those saved in another do not count: 10 DEMO is not 10 BTC.
    pub fn limits_in(&self, denomination: Denomination) -> Option<Limits> {
        (self.limits_denomination == denomination).then_some(self.limits)
    }

    /// # Errors
    /// A setting is out of bounds.
    pub fn checked(self) -> Result<Settings, InvalidSetting> {
        self.timing_and_odds().checked()?;
        let limits = self.limits;
        require(limits.min > Money::ZERO, "minBetAmount", "it must be above zero")?;
        require(limits.min <= limits.max, "minBetAmount", "it must not be above maxBetAmount")?;
        require(limits.max <= Money::MAX_LIMIT, "maxBetAmount", "it must be at most 10^15 minor units")?;
        Ok(self)
    }

    /// These settings with `change` applied, in a game played in `denomination`.
    ///
    /// # Errors
    /// A value cannot be read, the result is out of bounds, or only one limit is given for a new currency.
    pub fn changed(
        self,
        change: &SettingsChange,
        denomination: Denomination,
    ) -> Result<Settings, InvalidSetting> {
        let DrawnSettings { period_seconds, betting_seconds, multiplier } =
            self.timing_and_odds().changed(change)?;
        let mut next = Settings { period_seconds, betting_seconds, multiplier, ..self };
        if let Some(text) = &change.draw_mode {
            next.draw_mode = text.parse()?;
        }
        if change.min_bet.is_some() || change.max_bet.is_some() {
            let limit = |field, new: &Option<String>, old: Option<Money>| match new {
                Some(text) => {
                    denomination.parse(text).map_err(|cause| InvalidSetting::Amount { field, cause })
                }
                None => old.ok_or(InvalidSetting::Rule { field, rule: "a new currency needs both limits" }),
            };
            let old = self.limits_in(denomination);
            next.limits = Limits {
                min: limit("minBetAmount", &change.min_bet, old.map(|limits| limits.min))?,
                max: limit("maxBetAmount", &change.max_bet, old.map(|limits| limits.max))?,
            };
            next.limits_denomination = denomination;
        }
        next.checked()
    }
}

fn seconds(field: &'static str, text: &str) -> Result<u32, InvalidSetting> {
    let whole =
        parse_decimal(text).ok().filter(Decimal::is_integer).and_then(|number| number.try_into().ok());
    whole.ok_or(InvalidSetting::Rule { field, rule: "it must be a whole number of seconds, from 1 to 86400" })
}
