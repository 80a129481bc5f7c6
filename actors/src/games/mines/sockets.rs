//! A player's sockets, and what they have been shown.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use croupier_ledger::runtime::WeakMailbox;
use croupier_ledger::{AccountKey, Balance, BalanceWatch, BonusStatus, GameWallet, Grant, Player};
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;

use super::messages::{Listener, ListenerId, Message, Push};
use super::session::MinesSession;

const MAX_SOCKETS: usize = 512;

struct Member {
    id: ListenerId,
    currency: Currency,
    listener: Box<dyn Listener>,
}

/// Follows one currency's balance for as long as a socket shows it.
pub(super) struct ShownBalance {
    currency: Currency,
    watch: BalanceWatch,
    shown: Balance,
}

#[derive(Default)]
pub(super) struct Sockets {
    members: Vec<Member>,
    balances: Vec<ShownBalance>,
    /// Whether the actor is going to look at the balances anyway, and so needs no message about them.
    looking: Arc<AtomicBool>,
    /// The grants that are live or in play, as last shown, soonest expiry first.
    grants: Vec<(Grant, BonusStatus)>,
}

impl Sockets {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_full(&self) -> bool {
        self.members.len() >= MAX_SOCKETS
    }

    pub fn currencies(&self) -> Vec<Currency> {
        self.balances.iter().map(|watched| watched.currency).collect()
    }

    /// Call it before reading the balance, so that no change falls between the two.
    pub fn watch_balance(
        &self,
        wallet: &GameWallet,
        account: AccountKey,
        session: WeakMailbox<MinesSession>,
    ) -> ShownBalance {
        let looking = self.looking.clone();
        let watch = wallet.watch(account, move || {
            if !looking.swap(true, SeqCst)
                && let Some(session) = session.upgrade()
            {
                session.notify(Message::BalanceChanged);
            }
        });
        ShownBalance { currency: account.currency, watch, shown: Balance::default() }
    }

    /// A promise to call [`Self::show_balances`] before the current message is done.
    pub fn will_show_balances(&self) {
        self.looking.store(true, SeqCst);
    }

    /// Sends a new socket its opening pushes. `balance` was read after `watched` was opened.
    pub fn join(
        &mut self,
        id: ListenerId,
        listener: Box<dyn Listener>,
        mut watched: ShownBalance,
        balance: Balance,
        player: &Player,
    ) {
        let currency = watched.currency;
        if !self.balances.iter().any(|open| open.currency == currency) {
            watched.shown = balance;
            self.balances.push(watched);
        }
        self.show_balances();
        let shown =
            self.balances.iter().find(|open| open.currency == currency).map_or(balance, |open| open.shown);
        listener.push(Push::Balance(shown.amount));
        listener.push(Push::Terms);
        listener.push(Push::Player(player));
        if let Some((grant, status)) = self.offer(currency) {
            listener.push(Push::Bonus(grant, *status));
        }
        self.members.push(Member { id, currency, listener });
    }

    pub fn leave(&mut self, id: ListenerId) {
        self.members.retain(|member| member.id != id);
        self.balances.retain(|watched| self.members.iter().any(|member| member.currency == watched.currency));
    }

    pub fn everyone(&self) -> impl Iterator<Item = &dyn Listener> {
        self.members.iter().map(|member| &*member.listener)
    }

    /// The sockets in a currency, but for the one that gets the news as its answer.
    pub fn those_in(
        &self,
        currency: Currency,
        except: Option<ListenerId>,
    ) -> impl Iterator<Item = &dyn Listener> {
        let members = self
            .members
            .iter()
            .filter(move |member| member.currency == currency && Some(member.id) != except);
        members.map(|member| &*member.listener)
    }

    /// Pushes each balance that is newer than the one shown.
    pub fn show_balances(&mut self) {
        self.looking.store(false, SeqCst);
        for index in 0..self.balances.len() {
            let watched = &mut self.balances[index];
            let (latest, currency) = (watched.watch.latest(), watched.currency);
            if latest.version > watched.shown.version {
                watched.shown = latest;
                self.those_in(currency, None)
                    .for_each(|listener| listener.push(Push::Balance(latest.amount)));
            }
        }
    }

    pub fn shown_grant_ids(&self) -> Vec<String> {
        self.grants.iter().map(|(grant, _)| grant.terms.bonus_id.clone()).collect()
    }

    pub fn next_grant_expiry(&self) -> Option<Timestamp> {
        self.live_grants().find(|(grant, _)| grant.available > 0).map(|(grant, _)| grant.terms.expires_at)
    }

    /// Pushes each grant that changed. A client plays the last one it heard of, so the one on offer goes last.
    pub fn show_grants(&mut self, grants: Vec<Grant>, now: Timestamp) {
        let current: Vec<_> = grants
            .into_iter()
            .map(|grant| (grant.status(now), grant))
            .map(|(status, grant)| (grant, status))
            .collect();
        let was_shown = |grant: &Grant| self.grants.iter().any(|(shown, _)| shown.terms == grant.terms);
        let changed: Vec<_> = current
            .iter()
            .filter(|&entry| !self.grants.contains(entry) && (entry.1.is_live() || was_shown(&entry.0)))
            .cloned()
            .collect();
        self.grants =
            current.into_iter().filter(|(grant, status)| status.is_live() || grant.is_in_play()).collect();
        for currency in self.currencies() {
            let offer = self.offer(currency);
            let mut news =
                changed.iter().filter(|(grant, _)| grant.terms.account.currency == currency).peekable();
            if news.peek().is_none() {
                continue;
            }
            for (grant, status) in news.filter(|&entry| Some(entry) != offer).chain(offer) {
                self.those_in(currency, None).for_each(|listener| listener.push(Push::Bonus(grant, *status)));
            }
        }
    }

    fn offer(&self, currency: Currency) -> Option<&(Grant, BonusStatus)> {
        self.live_grants().find(|(grant, _)| grant.terms.account.currency == currency)
    }

    fn live_grants(&self) -> impl Iterator<Item = &(Grant, BonusStatus)> {
        self.grants.iter().filter(|(_, status)| status.is_live())
    }
}
