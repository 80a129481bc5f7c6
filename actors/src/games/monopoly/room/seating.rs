//! Taking a seat, paying for it, and coming back to it.

use croupier_ledger::{AccountKey, StakeRequest};
use croupier_rules::money::Money;
use croupier_rules::monopoly::{Command, Entrant, Event, MAX_SEATS, Refusal};

use super::{Attendee, Message, Reply, Room};
use crate::games::monopoly::client::Client;
use crate::games::monopoly::seats::{BuyIn, Seat};
use crate::games::monopoly::{Cost, Notice, Offer, RULES_VERSION, SeatToken, TableError};

/// Someone who has been admitted and is not yet seated.
pub(super) struct Applicant {
    client: Client,
    entrant: Entrant,
    pub seat: Seat,
    owner: Option<AccountKey>,
    token: Option<SeatToken>,
    reply: Reply,
}

impl Room {
    pub(super) async fn apply_for_seat(
        &mut self,
        client: Client,
        entrant: Entrant,
        offer: &Offer,
        reply: Reply,
    ) {
        self.was_entered = true;
        let stake = match self.admit(&client, &entrant, offer) {
            Ok(stake) => stake,
            Err(error) => {
                _ = reply.send(Err(error));
                return;
            }
        };
        let token = (entrant.resumable || stake.is_some()).then(SeatToken::random);
        let seat = Seat {
            player: entrant.player.clone(),
            token_hash: token.as_ref().map(SeatToken::hash),
            account: stake.as_ref().map(|stake| stake.account.player),
        };
        let applicant = Applicant { client, entrant, seat, owner: offer.account(), token, reply };
        match stake {
            Some(stake) => self.hold(applicant, stake),
            None => self.seat(applicant).await,
        }
    }

    /// Decides whether the player may have a seat, and gives the stake to take for it.
    fn admit(
        &self,
        client: &Client,
        entrant: &Entrant,
        offer: &Offer,
    ) -> Result<Option<StakeRequest>, TableError> {
        let open = self.open()?;
        let held = || self.holds.iter().map(|applicant| &applicant.seat);
        open.table.admits(&entrant.player, &held().map(|seat| &seat.player).collect::<Vec<_>>())?;
        // Or one applicant after another could put the start off.
        if matches!(open.table.deadline(), Some((at, Command::AutoStart)) if at <= self.now()) {
            return Err(Refusal::AlreadyStarted.into());
        }
        if self.player_of(client).is_some() {
            return Err(TableError::AlreadySeated);
        }
        let terms = open.table.terms();
        // Before the stake is taken, since that is stored too.
        let pay = || client.pay(Cost::of(&Command::Join(entrant.clone()), &open.table));
        let Some(stake) = terms.stake else { return pay().map(|()| None) };
        let account = offer.account_for(stake)?;
        if open.seats.iter().chain(held()).any(|seat| seat.account == Some(account.player)) {
            return Err(TableError::AccountSeated);
        }
        pay()?;
        let return_basis_points = terms.rake.return_basis_points();
        Ok(Some(StakeRequest {
            account,
            session: offer.session(),
            amount: stake.amount,
            max_payout: Money(stake.amount.0.saturating_mul(MAX_SEATS as i64)),
            rules_version: RULES_VERSION,
            bonus_id: None,
            table_id: Some(self.code.to_string()),
            return_basis_points,
        }))
    }

    /// Keeps the seat while the stake is taken. The room goes on meanwhile, since a wallet may be slow.
    fn hold(&mut self, applicant: Applicant, stake: StakeRequest) {
        let Some(room) = self.own_mailbox.upgrade() else { return };
        let token_hash = applicant.seat.token_hash.clone();
        let session = stake.session.as_ref().map(|session| session.key());
        let buy_in = BuyIn { table: self.id, seat: applicant.seat.clone(), session };
        let taken = self.shared.kit.wallet.stake(stake, buy_in);
        self.holds.push(applicant);
        actix::spawn(async move { room.notify(Message::BoughtIn { token_hash, outcome: taken.await }) });
    }

    pub(super) async fn bought_in(&mut self, token_hash: Option<String>, outcome: Result<(), TableError>) {
        let Some(index) = self.holds.iter().position(|held| held.seat.token_hash == token_hash) else {
            return;
        };
        let applicant = self.holds.remove(index);
        match outcome {
            Ok(()) => self.seat(applicant).await,
            Err(error) => _ = applicant.reply.send(Err(error)),
        }
    }

    async fn seat(&mut self, Applicant { client, entrant, seat, owner, token, reply }: Applicant) {
        let (player, has_paid) = (seat.player.clone(), seat.account.is_some());
        // Someone who paid and then left would never learn the seat's token.
        let joined = if has_paid && !client.0.is_open() {
            Err(TableError::PLAYER_NOT_FOUND)
        } else {
            self.commit(Command::Join(entrant), Some((seat, owner))).await
        };
        match &joined {
            Ok(events) => {
                self.attendees.push(Attendee { player: player.clone(), client: client.clone() });
                self.announce(events);
                if let Some(token) = &token {
                    self.tell(&client, Notice::Seat { code: self.code, player: &player, token });
                }
            }
            Err(_) => {
                // The refund goes first, so that the player has it by the time they hear of the refusal.
                self.owes_refunds |= has_paid;
                self.catch_up().await;
            }
        }
        _ = reply.send(joined.map(drop));
    }

    pub(super) async fn rejoin(
        &mut self,
        client: Client,
        token_hash: String,
        watch: bool,
    ) -> Result<(), TableError> {
        let open = self.open()?;
        let seat = open.seats.iter().find(|seat| seat.token_hash.as_ref() == Some(&token_hash));
        let player = seat.ok_or(TableError::InvalidSeatToken)?.player.clone();
        if self.player_of(&client).is_some_and(|own| *own != player) {
            return Err(TableError::AlreadySeated);
        }
        let events: Vec<Event> = if open.table.is_playing(&player) {
            let command = Command::Reconnect { player: player.clone() };
            self.charge(&client, &command)?;
            self.commit(command, None).await?
        } else if watch || open.table.is_bankrupt(&player) {
            Vec::new()
        } else {
            return Err(TableError::SeatGivenUp);
        };
        let older: Vec<Attendee> =
            self.attendees.extract_if(.., |attendee| attendee.player == player).collect();
        for Attendee { client: older, .. } in older.iter().filter(|older| older.client != client) {
            self.tell(older, Notice::Error(&TableError::SeatTakenOver));
            older.0.close();
        }
        let attendee = Attendee { player, client };
        self.send_state(&attendee);
        self.attendees.push(attendee);
        self.announce(&events);
        Ok(())
    }

    pub(super) fn send_state(&self, Attendee { player, client }: &Attendee) {
        if let Ok(open) = self.open() {
            self.tell(client, Notice::State { code: self.code, table: &open.table, player, now: self.now() });
        }
    }

    /// Lets a connection go unless it is still playing here.
    pub(super) fn release(&mut self, client: &Client) -> Result<(), TableError> {
        if let Some(player) = self.player_of(client)
            && self.open()?.table.is_playing(player)
        {
            return Err(TableError::AlreadySeated);
        }
        self.detach(client);
        Ok(())
    }
}
