//! The body of a callback.

use croupier_ledger::{Action, Call, SessionToken};
use croupier_rules::money::{Currency, Money};
use serde::Serialize;

use crate::kit::GameList;
use crate::transport::wire::AsText;

/// A body without its token, which is how the console shows it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Payload<'a> {
    action: &'static str,
    game_mode: &'a str,
    data: Data<'a>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Data<'a> {
    Init {
        operator: &'a str,
        currency: Currency,
        game_mode: &'a str,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        refresh: bool,
    },
    Movement {
        operator: &'a str,
        #[serde(rename = "user_id")]
        user_id: &'a str,
        currency: Currency,
        amount: AsText,
        transaction_id: String,
        game_id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        bonus_id: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        table_id: Option<&'a str>,
        #[serde(flatten)]
        closing: Option<Closing>,
        #[serde(flatten)]
        outcome: Option<Outcome>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Closing {
    debit_id: String,
    is_finished: bool,
}

#[derive(Serialize)]
struct Outcome {
    result: AsText,
    coefficient: AsText,
}

impl<'a> Payload<'a> {
    pub(super) fn init(game_mode: &'a str, currency: Currency, operator: &'a str, refresh: bool) -> Self {
        Payload { action: "init", game_mode, data: Data::Init { operator, currency, game_mode, refresh } }
    }

    pub fn of(call: &'a Call, operator: &'a str, games: &GameList) -> Self {
        let game_mode = games.get(&call.game).map_or(&*call.game, |game| game.card().game_mode);
        let id = call.transaction_id;
        let outcome = match call.action {
            Action::Withdraw { result } => {
                let hundredths =
                    result.scaled(100, call.stake_amount.0.unsigned_abs()).unwrap_or(Money::ZERO);
                Some(Outcome {
                    result: AsText::money(call.denomination, result),
                    coefficient: AsText(hundredths.to_decimal(2)),
                })
            }
            Action::Bet | Action::Rollback => None,
        };
        let data = Data::Movement {
            operator,
            user_id: &call.user_id,
            currency: call.denomination.currency,
            amount: AsText::money(call.denomination, call.amount()),
            transaction_id: id.to_string(),
            game_id: id.round().to_string(),
            bonus_id: call.bonus_id.as_deref(),
            table_id: call.table_id.as_deref(),
            closing: (call.action != Action::Bet)
                .then(|| Closing { debit_id: id.bet().to_string(), is_finished: true }),
            outcome,
        };
        Payload { action: call.action.name(), game_mode, data }
    }

    pub(super) fn with_token(self, token: &SessionToken) -> Vec<u8> {
        #[derive(Serialize)]
        struct Body<'a> {
            #[serde(flatten)]
            payload: Payload<'a>,
            token: &'a str,
        }
        serde_json::to_vec(&Body { payload: self, token: &token.0 }).expect("text and numbers are JSON")
    }
}
