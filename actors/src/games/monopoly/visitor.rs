//! One connection's dealings with the tables. Its requests are made one at a time, so they apply in the order sent.

use std::sync::Arc;

use croupier_ledger::runtime::{Mailbox, Quota};
use croupier_ledger::{AccountKey, PlayerId, PlayerSession};
use croupier_rules::fairness::ClientSeed;
use croupier_rules::money::{AmountError, parse_decimal};
use croupier_rules::monopoly::{ChatText, Entrant, Listing, Refusal, Stake};

use super::client::Client;
use super::room::{self, Message, Reply, Room};
use super::{Cost, GameCode, Monopoly, Outlet, SeatToken, TableError, seats, store};

/// One request is in hand at a time, but a room gives a place back only a moment after its reply.
const QUEUED_REQUESTS: usize = 4;
/// A quick match that this many lobbies have turned away opens its own.
const LOBBIES_TRIED: usize = 3;

/// What a seated player can ask for.
pub enum Action {
    Start { client_seed: Option<ClientSeed> },
    AddBot,
    Roll,
    Buy,
    Pass,
    Sell { block_name: String },
    Chat(ChatText),
    Leave,
}

#[derive(Clone)]
pub enum Payer {
    /// No token was sent.
    Nobody,
    /// A token was sent and refused, for this reason. That matters only at a staked table.
    Unknown(String),
    Account(AccountKey, Option<PlayerSession>),
}

/// What a player brings to pay a stake with. A free table only notes whose seat it is.
#[derive(Clone)]
pub struct Offer {
    pub payer: Payer,
    pub amount: Option<String>,
}

impl Offer {
    pub fn session(&self) -> Option<PlayerSession> {
        match &self.payer {
            Payer::Account(_, session) => session.clone(),
            Payer::Nobody | Payer::Unknown(_) => None,
        }
    }

    pub(super) fn account(&self) -> Option<AccountKey> {
        match &self.payer {
            Payer::Account(account, _) => Some(*account),
            Payer::Nobody | Payer::Unknown(_) => None,
        }
    }

    /// The stake of a table opened with this offer: there is one if it has a token and an amount above zero.
    fn stake(&self, game: &Monopoly) -> Result<Option<Stake>, TableError> {
        let amount = self.amount.as_deref().filter(|text| parse_decimal(text) != Err(AmountError::Zero));
        match (&self.payer, amount) {
            (Payer::Nobody, _) | (_, None) => Ok(None),
            (Payer::Unknown(reason), Some(_)) => Err(TableError::InvalidToken(reason.clone())),
            (Payer::Account(account, _), Some(amount)) => game.stake(account.currency, amount).map(Some),
        }
    }

    /// The account that is to pay `stake`.
    pub(super) fn account_for(&self, stake: Stake) -> Result<AccountKey, TableError> {
        let Stake { denomination, amount } = stake;
        let account = match &self.payer {
            Payer::Nobody => return Err(TableError::TokenRequired(denomination.describe(amount))),
            Payer::Unknown(reason) => return Err(TableError::InvalidToken(reason.clone())),
            Payer::Account(account, _) => *account,
        };
        if account.currency != denomination.currency {
            return Err(TableError::WrongCurrency(denomination.currency));
        }
        let offered = self.amount.as_deref().map(|text| denomination.parse_or_zero(text)).transpose()?;
        if offered == Some(amount) {
            Ok(account)
        } else {
            Err(TableError::WrongStake(denomination.describe(amount)))
        }
    }
}

/// Dropping it tells its room that the connection is gone. What a request brings about is sent through the
/// [`Outlet`]; only a refusal is returned.
pub struct Visitor {
    game: Monopoly,
    client: Client,
    quota: Quota,
    /// The last room that it asked into. Only that room knows whether it has a seat there.
    room: Option<(GameCode, Mailbox<Room>)>,
}

impl Visitor {
    pub fn new(game: Monopoly, outlet: Arc<dyn Outlet>) -> Self {
        Visitor { game, client: Client(outlet), quota: Quota::new(QUEUED_REQUESTS), room: None }
    }

    /// Opens a table and takes its first seat.
    /// `place` is dropped when the table has ended, so that the caller can count its open tables.
    ///
    /// # Errors
    /// The connection has a seat, or the stake is refused.
    pub async fn create(
        &mut self,
        entrant: Entrant,
        offer: Offer,
        listing: Listing,
        place: impl Send + 'static,
    ) -> Result<GameCode, TableError> {
        let stake = offer.stake(&self.game)?;
        self.leave_room().await?;
        self.client.pay(Cost::of_table(stake))?;
        let (code, room) = self.game.create(stake, listing, Box::new(place)).await?;
        self.enter(code, room, |client, reply| Message::Join { client, entrant, offer, reply }).await?;
        Ok(code)
    }

    /// Joins the oldest public lobby of the offer's stake, or opens one that starts by itself. `place` is called
    /// only then, and gives what [`Self::create`] takes.
    ///
    /// # Errors
    /// The connection has a seat, the stake is refused, or `place` fails.
    pub async fn quick_match<P: Send + 'static>(
        &mut self,
        entrant: Entrant,
        offer: Offer,
        place: impl Fn() -> Result<P, TableError>,
    ) -> Result<(), TableError> {
        use Refusal::{AlreadyStarted, DuplicatePlayer, GameFull, GameNotFound, JoinLimit};
        let (game, stake) = (self.game.clone(), offer.stake(&self.game)?);
        self.leave_room().await?;
        let (lobbies, price, mut tried) = (&game.0.lobbies, (stake, game.settings().rake), Vec::new());
        loop {
            let turn = game.0.matching.lock().await;
            let is_last_try = tried.len() == LOBBIES_TRIED;
            let claim =
                match lobbies.claim(price, &entrant.player, |code| !is_last_try && !tried.contains(&code)) {
                    Some(claim) => claim,
                    None => {
                        let place = Box::new(place()?);
                        self.client.pay(Cost::of_table(stake))?;
                        let (opened, _) = game.create(stake, Listing::Quick, place).await?;
                        lobbies
                            .claim(price, &entrant.player, |code| code == opened)
                            .ok_or(TableError::GAME_NOT_FOUND)?
                    }
                };
            drop(turn);
            match self.join(claim.code, entrant.clone(), offer.clone()).await {
                Err(
                    TableError::AccountSeated
                    | TableError::Refused(
                        AlreadyStarted | DuplicatePlayer | GameFull | GameNotFound | JoinLimit,
                    ),
                ) if !is_last_try => tried.push(claim.code),
                outcome => return outcome,
            }
        }
    }

    /// # Errors
    /// The connection has a seat, the table takes nobody, or the stake is refused.
    pub async fn join(&mut self, code: GameCode, entrant: Entrant, offer: Offer) -> Result<(), TableError> {
        let room = self.game.room(code)?;
        self.enter(code, room, |client, reply| Message::Join { client, entrant, offer, reply }).await
    }

    /// Resumes a seat or, with `watch`, looks on if the seat is lost. If its table has ended, the connection is sent the ending and closed.
    ///
    /// # Errors
    /// The token is not one of this table's, or its seat is lost.
    pub async fn rejoin(&mut self, code: GameCode, token: &SeatToken, watch: bool) -> Result<(), TableError> {
        self.resume(code, token.hash(), watch).await
    }

    /// As [`Self::rejoin`], for the seat that was taken with a token of `owner`.
    ///
    /// # Errors
    /// They have no seat there, or it is lost.
    pub async fn rejoin_own(
        &mut self,
        code: GameCode,
        owner: PlayerId,
        named: Option<String>,
        watch: bool,
    ) -> Result<(), TableError> {
        let read =
            self.game.0.kit.readers.read(move |db| seats::token_hash_of(db, code, owner, named.as_deref()));
        match read.await? {
            Some(token_hash) => self.resume(code, token_hash, watch).await,
            None => self.game.room(code).and(Err(TableError::NoSeatOfAccount)),
        }
    }

    async fn resume(&mut self, code: GameCode, token_hash: String, watch: bool) -> Result<(), TableError> {
        if let Ok(room) = self.game.room(code) {
            let token_hash = token_hash.clone();
            match self
                .enter(code, room, |client, reply| Message::Rejoin { client, token_hash, watch, reply })
                .await
            {
                Err(error) if error == TableError::GAME_NOT_FOUND => {}
                outcome => return outcome,
            }
        }
        self.send_ending(code, token_hash).await
    }

    /// Acts for the connection's seat. `code` and `player`, where given, must name that seat.
    ///
    /// # Errors
    /// The connection does not hold the seat, or the move is refused.
    pub async fn act(
        &self,
        code: Option<GameCode>,
        player: Option<String>,
        action: Action,
    ) -> Result<(), TableError> {
        match (&self.room, code) {
            (Some((own, room)), _) if code.is_none_or(|code| code == *own) => {
                let client = self.client.clone();
                room::ask(room, Some(&self.quota), |reply| Message::Act { client, player, action, reply })
                    .await
            }
            (_, Some(code)) => self.game.look_up(code).await.and(Err(TableError::PLAYER_NOT_FOUND)),
            (_, None) => Err(TableError::GAME_NOT_FOUND),
        }
    }

    async fn enter(
        &mut self,
        code: GameCode,
        room: Mailbox<Room>,
        message: impl FnOnce(Client, Reply) -> Message,
    ) -> Result<(), TableError> {
        let was_here = self.room.as_ref().is_some_and(|(own, _)| *own == code);
        if !was_here {
            self.leave_room().await?;
        }
        // Set first, so that the room hears of a disconnect even if this call is cancelled.
        self.room = Some((code, room.clone()));
        let outcome = room::ask(&room, Some(&self.quota), |reply| message(self.client.clone(), reply)).await;
        if outcome.is_err() && !was_here {
            self.forget_room();
        }
        outcome
    }

    /// Stops watching the last room. It is refused while the connection is still playing there.
    async fn leave_room(&mut self) -> Result<(), TableError> {
        if let Some((_, room)) = &self.room {
            let client = self.client.clone();
            room::ask(room, Some(&self.quota), |reply| Message::Release { client, reply }).await?;
        }
        self.room = None;
        Ok(())
    }

    fn forget_room(&mut self) {
        if let Some((_, room)) = self.room.take() {
            room.notify(Message::Gone(self.client.clone()));
        }
    }

    async fn send_ending(&mut self, code: GameCode, token_hash: String) -> Result<(), TableError> {
        let shared = self.game.0.clone();
        let read = shared.kit.readers.read(move |db| match store::find(db, code)? {
            Some(id) if seats::was_issued(db, id, &token_hash)? => store::load(db, id).map(Some),
            _ => Ok(None),
        });
        let table = read.await?.ok_or(TableError::GAME_NOT_FOUND)?.table;
        let ending = shared.ending_frame(code, &table).ok_or(TableError::GAME_NOT_FOUND)?;
        self.leave_room().await?;
        self.client.0.send(&ending);
        self.client.0.close();
        Ok(())
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        self.forget_room();
    }
}
