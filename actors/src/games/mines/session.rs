//! One player's actor. It waits for each commit before it adopts the new state and tells anybody, so what it
//! holds is always what is on disk.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_ledger::runtime::{Behavior, Seeds, WeakMailbox};
use croupier_ledger::{
    AccountKey, GameTx, Kit, Player, PlayerId, PlayerSession, StakeId, StakeRequest, WalletError, sql,
};
use croupier_rules::fairness::ClientSeed;
use croupier_rules::mines::{Deal, RETURN_PERCENT, Round, RuleError, Status};
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use diesel::RunQueryDsl;
use serde_json::json;

use super::RULES_VERSION;
use super::messages::{Answer, Listener, ListenerId, Message, MinesError, Play, Push, Request, Responder};
use super::player::{MinesPlayer, NextSeeds};
use super::rounds::{self, Begin, StoredRound};
use super::sockets::Sockets;
use crate::kit::VoidOrder;

pub(super) struct MinesSession {
    kit: Kit,
    player: PlayerId,
    min_round: Duration,
    own_mailbox: WeakMailbox<Self>,
    sockets: Sockets,
    /// Loaded on first need, and dropped whenever it is in doubt.
    state: Option<State>,
    /// The grants could not be read, so the sockets may have missed a change.
    owes_grants: bool,
}

struct State {
    stored_player: MinesPlayer,
    open_rounds: BTreeMap<Currency, StoredRound>,
}

impl State {
    /// Runs as a job, and so sees every write that an earlier life of this actor had queued.
    fn load(tx: &mut GameTx, player: PlayerId, seeds: &dyn Seeds) -> Result<State, WalletError> {
        let stored_player = MinesPlayer::load_or_create(tx, player, seeds)?;
        let mut open_rounds = BTreeMap::new();
        for (&currency, &id) in &stored_player.last_rounds {
            open_rounds.extend(rounds::open_or_refund(tx, id)?.map(|stored| (currency, stored)));
        }
        Ok(State { stored_player, open_rounds })
    }
}

/// What a request came to.
enum Outcome {
    Moved(StoredRound),
    State(Option<StoredRound>),
    Seeds(NextSeeds),
    History(Vec<StoredRound>),
    Avatar(Player),
    Nothing,
}

impl Behavior for MinesSession {
    const KIND: &'static str = "mines_session";
    const CAPACITY: usize = 4096;

    type Message = Message;

    async fn start(&mut self) {
        // Only a rebuilt actor has sockets at this point.
        for currency in self.sockets.currencies() {
            match self.open_round(currency).await.map(|open| open.cloned()) {
                Ok(open) => self
                    .sockets
                    .those_in(currency, None)
                    .for_each(|listener| listener.push(Push::Round(open.as_ref()))),
                Err(_) => self.sockets.those_in(currency, None).for_each(Listener::close),
            }
        }
    }

    async fn handle(&mut self, message: Message) {
        // The rare paths are boxed, which keeps the future of a plain move small.
        match message {
            Message::Request { from, currency, session, request, responder } => {
                self.serve(from, currency, session, request, responder).await
            }
            Message::Attach { id, currency, listener } => Box::pin(self.attach(id, currency, listener)).await,
            Message::Detach(id) => self.sockets.leave(id),
            Message::BalanceChanged => self.sockets.show_balances(),
            Message::Erased => self.state = None,
            Message::GrantsChanged => Box::pin(self.refresh_grants()).await,
            Message::Void { id, order, done } => _ = done.send(Box::pin(self.void(id, *order)).await),
            Message::Abandon { moved_by, moved_after, done } => {
                _ = done.send(Box::pin(self.abandon(moved_by, moved_after)).await)
            }
        }
    }

    fn deadline(&self) -> Option<Timestamp> {
        if self.owes_grants { Some(Timestamp(0)) } else { self.sockets.next_grant_expiry() }
    }

    async fn on_deadline(&mut self) {
        Box::pin(self.refresh_grants()).await;
    }

    fn rebuild(&mut self) {
        self.state = None;
        self.sockets.everyone().for_each(|listener| listener.push(Push::Crashed));
        self.sockets.show_balances();
    }

    fn is_idle(&self) -> bool {
        self.sockets.len() == 0
    }

    fn describe(&self) -> serde_json::Value {
        let describe_round = |stored: &StoredRound| {
            json!({
                "gameId": stored.id,
                "currency": stored.account.currency,
                "stakeMinorUnits": stored.round.deal().stake,
                "minesCount": stored.round.deal().mines.get(),
                "openedCells": stored.round.opened().iter().map(|cell| cell.position()).collect::<Vec<_>>(),
            })
        };
        json!({
            "player": self.player,
            "sockets": self.sockets.len(),
            "nextNonce": self.state.as_ref().map(|state| state.stored_player.next.nonce),
            "openRounds": self.state.as_ref().map(|state| state.open_rounds.values().map(describe_round).collect::<Vec<_>>()),
        })
    }
}

impl MinesSession {
    pub fn new(kit: Kit, player: PlayerId, min_round: Duration, own_mailbox: WeakMailbox<Self>) -> Self {
        MinesSession {
            kit,
            player,
            min_round,
            own_mailbox,
            sockets: Sockets::default(),
            state: None,
            owes_grants: false,
        }
    }

    async fn attach(&mut self, id: ListenerId, currency: Currency, listener: Box<dyn Listener>) {
        if self.sockets.is_full() {
            return listener.close();
        }
        let account = AccountKey { player: self.player, currency };
        let watched = self.sockets.watch_balance(&self.kit.wallet, account, self.own_mailbox.clone());
        let (connected, shown) =
            ([self.sockets.currencies(), vec![currency]].concat(), self.sockets.shown_grant_ids());
        let read = self.kit.wallet.submit(move |tx| {
            let grants = tx.grants(account.player, &connected, &shown)?;
            Ok::<_, WalletError>((
                Player::find(tx.db(), account.player)?,
                tx.balance(account)?,
                grants,
                tx.now(),
            ))
        });
        // Queued behind the read, so that the two share a commit.
        let loaded = self.state().await.map(drop);
        let Ok((player, balance, grants, now)) = loaded.and(read.await) else { return listener.close() };
        self.sockets.show_grants(grants, now);
        self.sockets.join(id, listener, watched, balance, &player);
    }

    async fn serve(
        &mut self,
        from: ListenerId,
        currency: Currency,
        session: Option<PlayerSession>,
        request: Request,
        responder: Box<dyn Responder>,
    ) {
        self.sockets.will_show_balances();
        match self.carry_out(currency, session, request).await {
            Ok(Outcome::Moved(stored)) => {
                responder.respond(Ok(Answer::Round(Some(&stored))));
                self.announce(&stored, Some(from)).await;
            }
            Ok(Outcome::State(open)) => responder.respond(Ok(Answer::Round(open.as_ref()))),
            Ok(Outcome::Seeds(next)) => responder.respond(Ok(Answer::Seeds(&next))),
            Ok(Outcome::History(rows)) => responder.respond(Ok(Answer::History(&rows))),
            Ok(Outcome::Avatar(player)) => {
                responder.respond(Ok(Answer::Player(&player)));
                self.sockets.everyone().for_each(|listener| listener.push(Push::Player(&player)));
            }
            Ok(Outcome::Nothing) => responder.respond(Ok(Answer::Nothing)),
            Err(error) => {
                self.doubt_state_after(&error);
                responder.respond(Err(error));
            }
        }
        self.sockets.show_balances();
    }

    async fn carry_out(
        &mut self,
        currency: Currency,
        session: Option<PlayerSession>,
        request: Request,
    ) -> Result<Outcome, MinesError> {
        session.iter().try_for_each(PlayerSession::check)?;
        Ok(match request {
            Request::Play(play) => Outcome::Moved(self.play(currency, session, play).await?),
            Request::Step(cell) => Outcome::Moved(
                self.advance(currency, RuleError::NothingToStep, true, |round| round.step(cell)).await?,
            ),
            Request::Payout => Outcome::Moved(
                self.advance(currency, RuleError::NothingToPayOut, true, Round::cash_out).await?,
            ),
            Request::State => Outcome::State(self.open_round(currency).await?.cloned()),
            Request::Seeds => Outcome::Seeds(self.state().await?.stored_player.next.clone()),
            Request::SetUserSeed(seed) => Outcome::Seeds(self.set_user_seed(seed).await?),
            Request::History { before, limit } => {
                Outcome::History(Box::pin(self.history(currency, before, limit)).await?)
            }
            Request::SetAvatar(avatar) => {
                let player = self.player;
                let changed = self.kit.wallet.request(move |tx| {
                    sql!("UPDATE players SET avatar = ? WHERE id = ?", &avatar, player).execute(tx.db())?;
                    Ok::<_, WalletError>(Player::find(tx.db(), player)?)
                });
                Outcome::Avatar(changed.await?)
            }
            Request::Nothing => Outcome::Nothing,
        })
    }

    async fn play(
        &mut self,
        currency: Currency,
        session: Option<PlayerSession>,
        play: Play,
    ) -> Result<StoredRound, MinesError> {
        if self.open_round(currency).await?.is_some() {
            return Err(RuleError::AlreadyPlaying.into());
        }
        let catalog = self.kit.currencies.current();
        let terms = catalog.enabled(currency)?;
        // A free bet's stake was held to the limits when it was granted.
        let (account, mut max_win) = (AccountKey { player: self.player, currency }, terms.max_win);
        if let Some(bonus_id) = play.bonus_id.clone() {
            let grant = self.kit.wallet.request(move |tx| tx.check_free_bet(&bonus_id, account, play.amount));
            max_win = grant.await?.left_to_win().map_or(max_win, |left| left.min(max_win));
        } else {
            terms.denomination.check_limits(play.amount, terms.min_bet, terms.max_bet)?;
        }
        let stored_player = self.state().await?.stored_player.clone();
        let NextSeeds { server_seed, user_seed, nonce } = stored_player.next.clone();
        let client_seed = play.user_seed.unwrap_or(user_seed);
        let round = Round::new(Deal {
            stake: play.amount,
            max_win,
            mines: play.mines,
            server_seed,
            client_seed,
            nonce,
        });
        let request = StakeRequest {
            account,
            session,
            amount: play.amount,
            max_payout: round.most_win(),
            rules_version: RULES_VERSION,
            table_id: None,
            bonus_id: play.bonus_id.clone(),
            return_basis_points: RETURN_PERCENT as u32 * 100,
        };
        let following = NextSeeds::fresh(&*self.kit.seeds, nonce + 1);
        let (stored_player, stored) = self
            .kit
            .wallet
            .stake(
                request,
                Begin {
                    account,
                    round,
                    bonus_id: play.bonus_id,
                    stored_player,
                    following,
                    min_round: self.min_round,
                },
            )
            .await?;
        let state = self.state().await?;
        state.stored_player = stored_player;
        state.open_rounds.insert(currency, stored.clone());
        Ok(stored)
    }

    /// Makes a move in the open round. It is never refused as busy: it may be the round's settlement.
    async fn advance(
        &mut self,
        currency: Currency,
        if_none: RuleError,
        is_awaited: bool,
        make_move: impl FnOnce(&Round) -> Result<Round, RuleError>,
    ) -> Result<StoredRound, MinesError> {
        let open = self.open_round(currency).await?.ok_or(if_none)?;
        let cells_before = open.round.opened().len();
        let next = StoredRound { round: make_move(&open.round)?, bonus_id: open.bonus_id.clone(), ..*open };
        let stored =
            self.kit.wallet.submit(move |tx| rounds::advance(tx, next, cells_before, is_awaited)).await?;
        let open_rounds = &mut self.state().await?.open_rounds;
        match stored.round.status() {
            Status::InGame => open_rounds.insert(currency, stored.clone()),
            _ => open_rounds.remove(&currency),
        };
        Ok(stored)
    }

    /// The pushes that follow a move, and its answer.
    async fn announce(&mut self, stored: &StoredRound, mover: Option<ListenerId>) {
        self.sockets
            .those_in(stored.account.currency, mover)
            .for_each(|listener| listener.push(Push::Round(Some(stored))));
        self.sockets.show_balances();
        if stored.bonus_id.is_some() {
            Box::pin(self.refresh_grants()).await;
        }
    }

    async fn abandon(&mut self, moved_by: Timestamp, moved_after: Timestamp) -> Result<(), MinesError> {
        let is_due = |moved_at| moved_at <= moved_by || moved_at > moved_after;
        let waiting = self.state().await?.open_rounds.values().filter(|stored| is_due(stored.moved_at));
        for currency in waiting.map(|stored| stored.account.currency).collect::<Vec<_>>() {
            let ended = self
                .advance(currency, RuleError::NothingToPayOut, false, |round| Ok(round.abandoned()))
                .await;
            let stored = ended.inspect_err(|error| self.doubt_state_after(error))?;
            tracing::info!(round = stored.id.0, status = ?stored.round.status(), "ended an abandoned Mines round");
            self.announce(&stored, None).await;
        }
        Ok(())
    }

    async fn void(&mut self, id: StakeId, order: VoidOrder) -> Result<(), WalletError> {
        let open = self
            .state()
            .await?
            .open_rounds
            .values()
            .find(|stored| stored.id == id)
            .ok_or(WalletError::Stale)?;
        let (cells_before, next) =
            (open.round.opened().len(), StoredRound { round: open.round.called_off(), ..open.clone() });
        let voided = self.kit.wallet.submit(move |tx| {
            order.record(tx)?;
            rounds::advance(tx, next, cells_before, true)
        });
        let stored = voided.await.inspect_err(|error| self.doubt_state_after(&error.clone().into()))?;
        self.state().await?.open_rounds.remove(&stored.account.currency);
        self.announce(&stored, None).await;
        Ok(())
    }

    async fn set_user_seed(&mut self, user_seed: ClientSeed) -> Result<NextSeeds, MinesError> {
        let mut stored_player = self.state().await?.stored_player.clone();
        stored_player.next.user_seed = user_seed;
        let saved = self.kit.wallet.request(move |tx| stored_player.save(tx)).await?;
        let state = self.state().await?;
        state.stored_player = saved;
        Ok(state.stored_player.next.clone())
    }

    async fn history(
        &mut self,
        currency: Currency,
        before: Option<StakeId>,
        limit: u32,
    ) -> Result<Vec<StoredRound>, MinesError> {
        let account = AccountKey { player: self.player, currency };
        let latest = self.state().await?.stored_player.last_rounds.get(&currency).copied();
        let page = self.kit.readers.read(move |db| {
            let newest = match before {
                None => Some(latest),
                Some(cursor) => rounds::find(db, cursor)?
                    .filter(|stored| stored.account == account)
                    .map(|stored| stored.previous),
            };
            newest.map(|newest| rounds::history(db, newest, limit)).transpose()
        });
        page.await?.ok_or(MinesError::UnknownCursor)
    }

    async fn refresh_grants(&mut self) {
        let (player, connected, shown) =
            (self.player, self.sockets.currencies(), self.sockets.shown_grant_ids());
        let read = self
            .kit
            .wallet
            .submit(move |tx| Ok::<_, WalletError>((tx.grants(player, &connected, &shown)?, tx.now())));
        let read = read.await;
        self.owes_grants = read.is_err();
        if let Ok((grants, now)) = read {
            self.sockets.show_grants(grants, now);
        }
    }

    fn doubt_state_after(&mut self, error: &MinesError) {
        if matches!(error, MinesError::Wallet(WalletError::Stale)) {
            self.state = None;
        }
    }

    async fn open_round(&mut self, currency: Currency) -> Result<Option<&StoredRound>, WalletError> {
        Ok(self.state().await?.open_rounds.get(&currency))
    }

    async fn state(&mut self) -> Result<&mut State, WalletError> {
        match &mut self.state {
            Some(state) => Ok(state),
            empty => {
                let (player, seeds) = (self.player, self.kit.seeds.clone());
                Ok(empty.insert(self.kit.wallet.submit(move |tx| State::load(tx, player, &*seeds)).await?))
            }
        }
    }
}
