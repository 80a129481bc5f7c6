//! The one shape in which every game's story is told.

use croupier_actors::disputes::{Movement, StakeRecord};
use croupier_actors::kit;
use croupier_ledger::{Catalog, StakeId, WalletError};
use croupier_rules::money::{Currency, Money};
use serde::Serialize;
use utoipa::ToSchema;

use crate::admin::Fact;
use crate::admin::payments::WalletCallView;
use crate::transport::wire::{AsText, Time};

#[derive(Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    /// `round`, `transaction`, or what its game calls a shared round. With `id`, it names what a void would call off.
    pub kind: &'static str,
    pub id: String,
    pub game: Option<String>,
    pub is_open: bool,
    /// The outcome, in a few words.
    pub summary: String,
    /// The settings in force.
    pub settings: Vec<Fact>,
    pub seed_check: Option<SeedCheck>,
    /// For the game's own part of the console to draw.
    pub board: Option<serde_json::Value>,
    pub stakes: Vec<StakeView>,
    /// How many stakes there are in all, which may be more than are shown.
    pub stake_count: i64,
    /// Oldest first.
    pub events: Vec<Event>,
    /// The stakes' calls to the operator's wallet, with their replies.
    pub wallet_calls: Vec<WalletCallView>,
}

#[derive(Serialize, ToSchema)]
pub struct Event {
    pub at: Time,
    pub text: String,
    pub transaction: Option<MovementView>,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The round is open, so its seeds are withheld.
    Pending,
    Passed,
    Failed,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SeedCheck {
    pub verdict: Verdict,
    /// What failed.
    pub differences: Vec<String>,
    pub hashed_server_seed: Option<String>,
    /// The seeds and whatever else the draw took, by the names that `/verify` uses. Empty while the round is open.
    pub inputs: Vec<Fact>,
}

impl From<kit::SeedCheck> for SeedCheck {
    fn from(kit::SeedCheck { commitment, inputs, differences }: kit::SeedCheck) -> Self {
        let verdict = match (&inputs, differences.is_empty()) {
            (_, false) => Verdict::Failed,
            (Some(_), true) => Verdict::Passed,
            (None, true) => Verdict::Pending,
        };
        SeedCheck {
            verdict,
            differences,
            hashed_server_seed: commitment,
            inputs: Fact::list(inputs.unwrap_or_default()),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StakeView {
    /// The round's id.
    pub id: StakeId,
    game: String,
    player_id: String,
    nickname: String,
    currency: Currency,
    amount: AsText,
    bonus_id: Option<String>,
    /// `reserved`, `open`, `settled`, `refunded` or `void`.
    status: String,
    payout: Option<AsText>,
    opened_at: Time,
    /// What the player chose, if that is no longer a secret.
    pub choice: Option<String>,
}

impl StakeView {
    pub fn new(stake: &StakeRecord, catalog: &Catalog) -> Result<Self, WalletError> {
        let denomination = catalog.denomination(stake.currency)?;
        Ok(StakeView {
            id: stake.id,
            game: stake.game.clone(),
            player_id: stake.player_id.clone(),
            nickname: stake.nickname.clone(),
            currency: stake.currency,
            amount: AsText::money(denomination, stake.amount),
            bonus_id: stake.bonus_id.clone(),
            status: stake.status.clone(),
            payout: stake.payout.map(|payout| AsText::money(denomination, payout)),
            opened_at: Time(stake.opened_at),
            choice: None,
        })
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MovementView {
    id: i64,
    /// `stake`, `settled`, `refunded`, `void`, `deposit`, `withdrawal` or `adjustment`.
    r#type: String,
    player_id: String,
    game: Option<String>,
    round: Option<StakeId>,
    currency: Currency,
    /// Negative when it took from the player.
    change: AsText,
    /// Both balances are null for a loss, which leaves the account alone, and until the operator's wallet has answered.
    balance_before: Option<AsText>,
    balance_after: Option<AsText>,
    created_at: Time,
    /// The stake, if it was a free bet.
    free_bet: Option<AsText>,
    /// The operator's wallet has not confirmed the stake, so nothing was played.
    unconfirmed: bool,
    /// With the operator's wallet, the `state` of the call that moves this money. Only `ok` means that it has moved.
    wallet_state: Option<String>,
}

impl MovementView {
    pub fn new(movement: &Movement, catalog: &Catalog) -> Result<Self, WalletError> {
        let denomination = catalog.denomination(movement.currency)?;
        let text = |amount: Money| AsText::money(denomination, amount);
        Ok(MovementView {
            id: movement.id,
            r#type: movement.kind.clone(),
            player_id: movement.player_id.clone(),
            game: movement.game.clone(),
            round: movement.stake,
            currency: movement.currency,
            change: text(movement.change),
            balance_before: movement
                .balance_after
                .and_then(|after| after.checked_sub(movement.change))
                .map(text),
            balance_after: movement.balance_after.map(text),
            created_at: Time(movement.at),
            free_bet: movement.free_bet.map(text),
            unconfirmed: movement.unconfirmed,
            wallet_state: movement.wallet_state.clone(),
        })
    }
}
