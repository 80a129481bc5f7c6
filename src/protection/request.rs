//! A request to change limits, whoever sends it.

use actix_web::http::StatusCode;
use croupier_actors::Services;
use croupier_actors::players::{self, PlayerError};
use croupier_ledger::protection::{self, Change, Protection, ProtectionError};
use croupier_ledger::{AccountKey, Author, Player, Tx};
use croupier_rules::money::Currency;
use croupier_rules::protection::{BreakError, BreakKind, Party, Period};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::views::{self, LimitsView, break_field, limit_field};
use crate::transport::wire::{Amount, Time, present};
use crate::transport::{ApiError, ApiResult, Reason, check_read_only, ok};

/// A field that is left out stays as it is. `null` removes a limit, after 24 hours.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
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
    #[schema(read_only, value_type = Option<Vec<Object>>)]
    in_force: Option<Vec<Value>>,
    #[schema(read_only, value_type = Option<Vec<Object>>)]
    pending: Option<Vec<Value>>,
    #[schema(read_only, value_type = Option<Vec<Object>>)]
    by_party: Option<Vec<Value>>,
    #[schema(read_only)]
    #[serde(rename = "serverTime")]
    _server_time: Option<Time>,
}

fn amounts_of(rows: &[Value]) -> Vec<&Value> {
    rows.iter().map(|row| &row["amount"]).collect()
}

impl LimitsRequest {
    pub async fn apply(
        mut self,
        services: &Services,
        protection: &Protection,
        party: Party,
        author: Author,
        find: impl FnOnce(&mut Tx) -> Result<Player, PlayerError> + Send + 'static,
    ) -> ApiResult<LimitsView> {
        let lists = [
            ("inForce", self.in_force.take()),
            ("pending", self.pending.take()),
            ("byParty", self.by_party.take()),
        ];
        let read = services.wallet.request(move |tx| {
            let player = find(tx)?;
            Ok::<_, ApiError>((self.into_change(tx, &player, party)?, player.external_id))
        });
        let (mut change, player_id) = read.await?;
        if lists.iter().any(|(_, rows)| rows.is_some()) {
            let current = json!(LimitsView::new(&services.limits_and_breaks(change.player).await?));
            // A break that is only sent back may be another party's, and must not become the sender's own.
            change.breaks.retain(|&(kind, until)| json!(until.map(Time)) != current[break_field(kind)]);
            // An edited list must not pass for a limit that was set. But one that has merely grown old must not
            // hold up a limit or a break.
            if change.limits.is_none() && change.breaks.is_empty() {
                for (field, rows) in lists {
                    let now = current[field].as_array().map(|rows| amounts_of(rows)).unwrap_or_default();
                    check_read_only(field, rows.as_deref().map(amounts_of), now)?;
                }
            }
        }
        let changed = protection.change(change, move |tx, update| {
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
        let (status, kind, reason) = match error {
            ProtectionError::Break(BreakError::Shortened(held)) => (
                StatusCode::CONFLICT,
                held.kind,
                Reason::new("break_running").with("until", Time(held.until)),
            ),
            ProtectionError::Break(BreakError::AlreadyOver(kind)) => {
                (StatusCode::BAD_REQUEST, kind, Reason::new("invalid_request"))
            }
            ProtectionError::Wallet(error) => return error.into(),
        };
        ApiError::new(status, error).because(reason).at(break_field(kind))
    }
}
