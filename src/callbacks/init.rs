//! `init`: the operator's wallet vouches for a token, and says whose it is.

use actix_web::http::StatusCode;
use croupier_actors::Services;
use croupier_actors::players::{self, PlayerError};
use croupier_ledger::{AccountKey, Balance, SessionKey, SessionToken, Sessions, Tx, WalletError};
use croupier_rules::money::{Currency, Money};
use serde_json::value::RawValue;
use tokio::sync::Semaphore;

use super::Callbacks;
use super::reply::Fields;
use super::request::Payload;
use crate::transport::ApiError;
use crate::transport::wire::{ExternalId, MAX_ID_CHARS, MAX_NICKNAME_CHARS, check_text};

const MAX_TOKEN_CHARS: usize = 4096;
const MAX_IN_FLIGHT: usize = 128;
const MAX_WAITING: usize = 1024;

/// Anybody can ask for an `init`, so these have places of their own and cannot crowd out bets or payments.
pub(super) struct InitQueue {
    waiting: Semaphore,
    in_flight: Semaphore,
}

impl InitQueue {
    pub fn new() -> Self {
        InitQueue { waiting: Semaphore::new(MAX_WAITING), in_flight: Semaphore::new(MAX_IN_FLIGHT) }
    }

    /// The other half is kept for players who are signing in.
    pub fn is_half_full(&self) -> bool {
        self.in_flight.available_permits() < MAX_IN_FLIGHT / 2
    }
}

/// Somebody who comes with a token of the operator's.
pub struct Arrival {
    pub token: SessionToken,
    pub currency: Currency,
    pub game_mode: &'static str,
    /// They are signed in already, and only the balance is wanted.
    pub is_refresh: bool,
}

/// Whom the operator's wallet has vouched for.
pub struct Identity {
    pub(super) user_id: String,
    nickname: Option<String>,
    pub(super) token: SessionToken,
    currency: Currency,
    pub(super) balance: Money,
}

impl Identity {
    /// Opens a session, whose bets carry this token. `launched` is the account that our `launch` made it for.
    pub fn sign_in(
        self,
        tx: &mut Tx,
        sessions: &Sessions,
        launched: Option<AccountKey>,
    ) -> Result<(SessionKey, AccountKey), ApiError> {
        let player = match players::find_or_create(tx, &self.user_id) {
            Ok(player) if !player.is_own() => player,
            Ok(_) | Err(PlayerError::NotFound) => {
                return Err(bad_reply("its userId begins with \"croupier:\""));
            }
            Err(error) => return Err(error.into()),
        };
        let account = AccountKey { player: player.id, currency: self.currency };
        if launched.is_some_and(|launched| launched != account) {
            return Err(ApiError::unauthorized("Unauthorized: this launch is another player's"));
        }
        if let Some(nickname) = self.nickname.filter(|nickname| *nickname != player.nickname) {
            players::set_nickname(tx, player.id, &nickname)?;
        }
        let session = sessions.open(tx, player.id)?;
        tx.keep_init(session, account, &self.token, self.balance)?;
        Ok((session, account))
    }

    /// For a session that is open. `before` is the balance as it stood when the wallet was asked.
    pub(super) fn renew(
        self,
        tx: &mut Tx,
        session: SessionKey,
        account: AccountKey,
        before: Balance,
    ) -> Result<(), ApiError> {
        if tx.player(account.player)?.external_id != self.user_id {
            return Err(bad_reply("its userId is another player's"));
        }
        // What a bet or a payment has reported meanwhile may be newer.
        let now = tx.open_account(account)?;
        let balance = if now.version == before.version { self.balance } else { now.amount };
        Ok(tx.keep_init(session, account, &self.token, balance)?)
    }
}

impl Callbacks {
    pub async fn identify(&self, services: &Services, arrival: &Arrival) -> Result<Identity, ApiError> {
        let Arrival { token, currency, game_mode, is_refresh } = arrival;
        check_text("auth_token", &token.0, MAX_TOKEN_CHARS).map_err(ApiError::unauthorized)?;
        let denomination = services.currencies.current().enabled(*currency)?.denomination;

        let _place = self.inits.waiting.try_acquire().map_err(|_| WalletError::Busy)?;
        let turn = tokio::time::timeout(self.client.timeout, self.inits.in_flight.acquire()).await;
        let _turn = turn.map_err(|_| WalletError::Busy)?;
        let body = Payload::init(game_mode, *currency, &self.operator_id, *is_refresh).with_token(token);
        let (reply, fields) = self.call("init", body, denomination, token).await;

        match reply.agreed() {
            Ok(()) => identity(fields, reply.balance, arrival),
            Err(WalletError::NoAnswer) => {
                tracing::warn!(reply = ?reply.summary, "the operator's wallet did not answer an init");
                Err(ApiError::new(
                    StatusCode::SERVICE_UNAVAILABLE,
                    "The casino's wallet did not answer; try again",
                ))
            }
            Err(WalletError::SessionEnded) => {
                Err(ApiError::unauthorized("Unauthorized: the auth_token is unknown or has expired"))
            }
            Err(WalletError::Blocked) => Err(ApiError::unauthorized("Unauthorized: this account is blocked")),
            Err(_) => {
                tracing::info!(reply = ?reply.summary, "the operator's wallet refused an init");
                Err(ApiError::unauthorized("Unauthorized: the casino refused this sign-in"))
            }
        }
    }
}

pub(super) fn identity(
    fields: Fields,
    balance: Option<Money>,
    arrival: &Arrival,
) -> Result<Identity, ApiError> {
    let currency = arrival.currency;
    if text(fields.currency).is_some_and(|code| code.parse() != Ok(currency)) {
        return Err(ApiError::unauthorized(format!("Unauthorized: this launch is not in {currency}")));
    }
    let user_id = text(fields.user_id).filter(|id| check_text("userId", id, MAX_ID_CHARS).is_ok());
    let token = text(fields.token);
    if token.as_ref().is_some_and(|token| check_text("token", token, MAX_TOKEN_CHARS).is_err()) {
        return Err(bad_reply("its token is too long or holds control characters"));
    }
    // A name is not worth turning a player away for.
    let nickname = text(fields.nickname)
        .map(|name| {
            name.chars().filter(|letter| !letter.is_control()).take(MAX_NICKNAME_CHARS).collect::<String>()
        })
        .filter(|name| !name.trim().is_empty());
    let flaw = match fields.balance {
        Some(_) => {
            "its balance must be a plain decimal such as \"1000.00\", with no separator or currency sign"
        }
        None => "it has no balance",
    };
    Ok(Identity {
        user_id: user_id.ok_or_else(|| bad_reply("it has no userId of 1 to 128 characters"))?,
        nickname,
        token: token.map_or_else(|| arrival.token.clone(), SessionToken),
        currency,
        balance: balance.ok_or_else(|| bad_reply(flaw))?,
    })
}

/// Many platforms number their players, and send the id as a number.
fn text(value: Option<Box<RawValue>>) -> Option<String> {
    ExternalId::read(&value?).map(|id| id.0).filter(|text| !text.is_empty())
}

fn bad_reply(flaw: &str) -> ApiError {
    tracing::warn!(flaw, "the operator's wallet sent an init reply that cannot be used");
    ApiError::bad_gateway(format!("The casino's wallet sent a reply that cannot be used: {flaw}"))
}
