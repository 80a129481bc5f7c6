//! Sends the check's calls, as the server would or with one fault, and notes each with its reply.

use anyhow::Context;
use croupier_ledger::{Call, Reply, SessionToken};
use uuid::Uuid;

use super::Subject;
use super::transcript::Transcript;
use crate::callbacks::client::SigningClient;
use crate::callbacks::init::{Arrival, Identity, identity};
use crate::callbacks::reply::{self, Fields};
use crate::callbacks::request::Payload;

/// How a call differs from the server's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Usual,
    WrongSignature,
    NoSignature,
    /// Signed as it is sent, so only a wallet that hashes its own rendering of the JSON sees a wrong signature.
    Spaced,
    UnknownToken,
}

impl Manner {
    pub fn describe(self) -> &'static str {
        match self {
            Manner::Usual => "",
            Manner::WrongSignature => " with a wrong signature",
            Manner::NoSignature => " with no signature",
            Manner::Spaced => " with a space before its body",
            Manner::UnknownToken => " with an unknown token",
        }
    }
}

pub struct Answer {
    /// Such as "the bet with no signature".
    pub call: String,
    pub reply: Reply,
    /// Whether any HTTP reply came.
    pub is_reached: bool,
}

pub struct Caller {
    pub subject: Subject,
    pub transcript: Transcript,
    client: SigningClient,
}

impl Caller {
    pub async fn new(subject: Subject) -> anyhow::Result<Caller> {
        let client = SigningClient::new(&subject.wallet).await?.context("no wallet is named")?;
        let transcript = Transcript::default();
        transcript.keep_secret(&subject.token.0);
        subject.wallet.callback_secret.iter().for_each(|secret| transcript.keep_secret(secret.expose()));
        Ok(Caller { subject, transcript, client })
    }

    /// The identity is what the server would make of an `OK`.
    pub async fn init(
        &self,
        token: &SessionToken,
        is_refresh: bool,
        manner: Manner,
    ) -> (Answer, Result<Identity, String>) {
        let Subject { denomination, operator_id, game, games, .. } = &self.subject;
        let game_mode = games.get(game).map_or(*game, |game| game.card().game_mode);
        let payload = Payload::init(game_mode, denomination.currency, operator_id, is_refresh);
        let (answer, fields) = self.send("init", payload, token, manner).await;
        let arrival =
            Arrival { token: token.clone(), currency: denomination.currency, game_mode, is_refresh };
        let identity = identity(fields, answer.reply.balance, &arrival);
        identity.iter().for_each(|identity| self.transcript.keep_secret(&identity.token.0));
        (answer, identity.map_err(|refusal| format!("a player would be told: {}", refusal.message)))
    }

    pub async fn call(&self, call: &Call, token: &SessionToken, manner: Manner) -> Answer {
        let payload = Payload::of(call, &self.subject.operator_id, &self.subject.games);
        self.send(call.action.name(), payload, token, manner).await.0
    }

    async fn send(
        &self,
        action: &str,
        payload: Payload<'_>,
        token: &SessionToken,
        manner: Manner,
    ) -> (Answer, Fields) {
        let request = serde_json::to_string(&payload).expect("text and numbers are JSON");
        let unknown = SessionToken(Uuid::new_v4().to_string());
        let body = payload.with_token(if manner == Manner::UnknownToken { &unknown } else { token });
        let spaced = [b" ", &body[..]].concat();
        let response = match manner {
            Manner::Usual | Manner::UnknownToken => self.client.post(body).await,
            Manner::Spaced => self.client.post(spaced).await,
            Manner::WrongSignature => self.client.post_signed(Some(self.client.sign(b"{}")), body).await,
            Manner::NoSignature => self.client.post_signed(None, body).await,
        };
        let is_reached = response.is_ok();
        let quoted = response.as_ref().ok().and_then(|response| self.transcript.quote(response));
        let (mut reply, fields) = reply::read(response, self.subject.denomination, token);
        if let Some(quoted) = quoted {
            reply.summary = quoted;
        }
        self.transcript.note(format!("> {request}{}", manner.describe()));
        self.transcript.note(format!("< {}", reply.summary));
        (Answer { call: format!("the {action}{}", manner.describe()), reply, is_reached }, fields)
    }
}
