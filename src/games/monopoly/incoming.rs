//! What clients send.

use croupier_actors::games::monopoly::{Action, GameCode, Offer, Payer, SeatToken, TableError};
use croupier_rules::fairness::{ClientSeed, InvalidClientSeed};
use croupier_rules::monopoly::{Entrant, InvalidText, Listing};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// Reads a player's token.
pub type Verify<'a> = &'a dyn Fn(&str) -> Result<InSession, TokenError>;

use crate::access::{InSession, TokenError};
use crate::transport::limits::{TOO_MANY_MESSAGES, TooMany};
use crate::transport::parse_json;
use crate::transport::wire::Amount;

pub enum Request {
    Create { entrant: Entrant, listing: Listing, offer: Offer },
    QuickMatch { entrant: Entrant, offer: Offer },
    Join { code: GameCode, entrant: Entrant, offer: Offer },
    Rejoin { code: GameCode, token: SeatToken, caller: Option<InSession>, watch: bool },
    RejoinOwn { code: GameCode, caller: InSession, player: Option<String>, watch: bool },
    Act { code: Option<GameCode>, player: Option<String>, action: Action },
}

/// The text of each error is the `message` of an `ERROR`.
#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("Invalid JSON format")]
    NotJson,
    #[error("Unknown message type")]
    UnknownType,
    /// The protocol fixes this message, so the cause travels beside it.
    #[error("Invalid request")]
    Malformed { detail: String },
    #[error("Player ID is required")]
    NoPlayerId,
    #[error("Chat is turned off")]
    NoChat,
    #[error("{TOO_MANY_MESSAGES}")]
    TooManyMessages,
    #[error(transparent)]
    TooMany(#[from] TooMany),
    #[error(transparent)]
    Text(#[from] InvalidText),
    #[error(transparent)]
    Seed(#[from] InvalidClientSeed),
    #[error(transparent)]
    Table(#[from] TableError),
}

/// Every field of every message. It is one struct, since an exact amount cannot be read inside a tagged enum.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClientMessage {
    r#type: Option<String>,
    game_id: Option<String>,
    player_id: Option<String>,
    player_name: Option<String>,
    color_code: Option<String>,
    block_name: Option<String>,
    message: Option<String>,
    client_seed: Option<String>,
    resumable: Option<bool>,
    public: Option<bool>,
    watch: Option<bool>,
    seat_token: Option<String>,
    token: Option<String>,
    stake_amount: Option<Amount>,
}

pub fn read(text: &str, verify: Verify) -> Result<Request, RequestError> {
    let mut sent: ClientMessage =
        parse_json(text).map_err(|cause| match serde_json::from_str::<IgnoredAny>(text) {
            Ok(_) => RequestError::Malformed { detail: cause.to_string() },
            Err(_) => RequestError::NotJson,
        })?;
    let action = match sent.r#type.take().as_deref() {
        Some("CREATE_GAME") => {
            let listing = if sent.public == Some(true) { Listing::Public } else { Listing::Unlisted };
            return Ok(Request::Create { entrant: sent.entrant()?, listing, offer: sent.offer(verify) });
        }
        Some("QUICK_MATCH") => {
            return Ok(Request::QuickMatch { entrant: sent.entrant()?, offer: sent.offer(verify) });
        }
        Some("JOIN_GAME") => {
            return Ok(Request::Join {
                entrant: sent.entrant()?,
                code: sent.required_code()?,
                offer: sent.offer(verify),
            });
        }
        Some("REJOIN_GAME") => {
            if let (None, Some(token)) = (&sent.seat_token, &sent.token) {
                return Ok(Request::RejoinOwn {
                    code: sent.required_code()?,
                    caller: verify(token).map_err(|reason| TableError::InvalidToken(reason.to_string()))?,
                    watch: sent.watch.unwrap_or(false),
                    player: sent.player_id,
                });
            }
            return Ok(Request::Rejoin {
                code: sent.required_code()?,
                caller: sent.caller(verify)?,
                watch: sent.watch.unwrap_or(false),
                token: required(sent.seat_token, "seatToken")?.into(),
            });
        }
        Some("START_GAME") => Action::Start { client_seed: sent.client_seed()? },
        Some("ADD_BOT") => Action::AddBot,
        Some("ROLL_DICE") => Action::Roll,
        Some("BUY_PROPERTY") => Action::Buy,
        Some("PASS_PROPERTY") => Action::Pass,
        Some("SELL_PROPERTY") => Action::Sell { block_name: required(sent.block_name.take(), "blockName")? },
        Some("MESSAGE") => Action::Chat(required(sent.message.take(), "message")?.try_into()?),
        Some("LEAVE_GAME") => Action::Leave,
        _ => return Err(RequestError::UnknownType),
    };
    Ok(Request::Act { code: sent.code()?, player: sent.player_id, action })
}

impl ClientMessage {
    fn code(&self) -> Result<Option<GameCode>, TableError> {
        self.game_id.as_deref().map(str::parse).transpose()
    }

    fn required_code(&self) -> Result<GameCode, TableError> {
        self.code()?.ok_or(TableError::GAME_NOT_FOUND)
    }

    fn client_seed(&mut self) -> Result<Option<ClientSeed>, InvalidClientSeed> {
        self.client_seed.take().filter(|seed| !seed.is_empty()).map(ClientSeed::try_from).transpose()
    }

    fn entrant(&mut self) -> Result<Entrant, RequestError> {
        // A form's empty field counts as a missing one.
        let filled = |field: &mut Option<String>| field.take().filter(|text| !text.trim().is_empty());
        Ok(Entrant {
            player: filled(&mut self.player_id).ok_or(RequestError::NoPlayerId)?.try_into()?,
            name: filled(&mut self.player_name).map(TryInto::try_into).transpose()?,
            color: filled(&mut self.color_code).map(TryInto::try_into).transpose()?,
            client_seed: self.client_seed()?,
            resumable: self.resumable.unwrap_or(false),
        })
    }

    /// The seat's own token is what resumes it, so a player's token that has merely expired costs nobody a seat.
    fn caller(&self, verify: Verify) -> Result<Option<InSession>, TableError> {
        match self.token.as_deref().map(verify) {
            Some(Err(ended @ TokenError::Ended)) => Err(TableError::InvalidToken(ended.to_string())),
            found => Ok(found.and_then(Result::ok)),
        }
    }

    fn offer(self, verify: Verify) -> Offer {
        let payer = match self.token.map(|token| verify(&token)) {
            None => Payer::Nobody,
            Some(Ok(InSession { account, session })) => Payer::Account(account, Some(session)),
            Some(Err(reason)) => Payer::Unknown(reason.to_string()),
        };
        Offer { payer, amount: self.stake_amount.map(|amount| amount.0) }
    }
}

fn required(value: Option<String>, field: &str) -> Result<String, RequestError> {
    value.ok_or_else(|| RequestError::Malformed { detail: format!("Invalid request: `{field}` is required") })
}
