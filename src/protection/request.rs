//! A request to change limits, whoever sends it.

use actix_web::http::StatusCode;
use croupier_actors::players::{self, Player, PlayerError};
use croupier_actors::protection::{self, Change, ProtectionError};
use croupier_actors::staff::Author;
use croupier_actors::wallet::{AccountKey, Tx};
use croupier_rules::money::Currency;
use croupier_rules::protection::{BreakError, BreakKind, Party, Period};
use serde::{Deserialize, Deserializer};
use utoipa::ToSchema;

use super::views::{self, LimitsView, break_field, limit_field};
use crate::app::App;
use crate::web::wire::{Amount, Time};
use crate::web::{ApiError, ApiResult, ok};

/// A field that is left out stays as it is. `null` removes a limit, after 24 hours.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LimitsRequest {
    /// Of the loss limits. A time-out or an exclusion covers every currency.
    pub currency: Option<Currency>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Amount>)]
    daily_loss: Option<Option<Amount>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Amount>)]
    weekly_loss: Option<Option<Amount>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Amount>)]
    monthly_loss: Option<Option<Amount>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Time>)]
    timeout_until: Option<Option<Time>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Time>)]
    excluded_until: Option<Option<Time>>,
    /// For the change log.
    pub reason: Option<String>,
}

/// Tells `null` from a field that was left out.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl LimitsRequest {
    pub async fn apply(
        self,
        app: &App,
        party: Party,
        author: Author,
        find: impl FnOnce(&mut Tx) -> Result<Player, PlayerError> + Send + 'static,
    ) -> ApiResult<LimitsView> {
        let read = app.services.wallet.request(move |tx| {
            let player = find(tx)?;
            Ok::<_, ApiError>((self.into_change(tx, &player, party)?, player.external_id))
        });
        let (change, player_id) = read.await?;
        let changed = app.protection.change(change, move |tx, update| {
            let [before, after] = [&update.before, &update.after].map(|side| views::for_log(side, party));
            author.record(tx, "player.limits", &players::subject(&player_id), before, after)
        });
        ok(LimitsView::new(&changed.await?))
    }

    fn into_change(self, tx: &mut Tx, player: &Player, party: Party) -> Result<Change, ApiError> {
        let amounts: Vec<_> =
            (Period::ALL.into_iter().zip([self.daily_loss, self.weekly_loss, self.monthly_loss]))
                .filter_map(|(period, field)| Some((period, field?)))
                .collect();
        let breaks: Vec<_> = (BreakKind::ALL.into_iter().zip([self.timeout_until, self.excluded_until]))
            .filter_map(|(kind, field)| Some((kind, field?.map(|time| time.0))))
            .collect();
        let mut change = Change { player: player.id, party, limits: None, breaks };
        if amounts.is_empty() {
            // Unknown fields are ignored, so a misspelt one must not pass for a limit that was set.
            let fields = "dailyLoss, weeklyLoss, monthlyLoss, timeoutUntil or excludedUntil";
            let nothing = ApiError::bad_request(format!("Invalid request: one of {fields} is required"));
            return if change.breaks.is_empty() { Err(nothing) } else { Ok(change) };
        }
        let currency = self.currency.ok_or_else(|| {
            ApiError::bad_request("Invalid request: `currency` is required with a loss limit").at("currency")
        })?;
        let denomination = protection::open_account(tx, AccountKey { player: player.id, currency })
            .map_err(|error| ApiError::from(error).at("currency"))?;
        let parse = |(period, amount): (Period, Option<Amount>)| {
            let amount = amount.map(|amount| denomination.parse(&amount.0)).transpose();
            Ok((period, amount.map_err(|error| ApiError::from(error).at(limit_field(period)))?))
        };
        change.limits = Some((currency, amounts.into_iter().map(parse).collect::<Result<_, ApiError>>()?));
        Ok(change)
    }
}

impl From<ProtectionError> for ApiError {
    fn from(error: ProtectionError) -> Self {
        let (status, kind) = match error {
            ProtectionError::Break(BreakError::Shortened(held)) => (StatusCode::CONFLICT, held.kind),
            ProtectionError::Break(BreakError::AlreadyOver(kind)) => (StatusCode::BAD_REQUEST, kind),
            ProtectionError::Wallet(error) => return error.into(),
        };
        ApiError::new(status, error).at(break_field(kind))
    }
}
