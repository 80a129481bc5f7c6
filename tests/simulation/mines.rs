//! Mines players, their tabs and their free bets.

use std::sync::Arc;

use croupier_actors::games::mines::{
    Answer, Connection, Listener, MinesError, Play, Push, Request, Responder, StoredRound,
};
use croupier_ledger::NewGrant;
use croupier_rules::mines::{Cell, MinesCount, Status};
use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;
use parking_lot::Mutex;
use rand::RngExt;
use tokio::sync::oneshot;

use crate::model::Account;
use crate::model::mines::{Grant, Outcome, Revealed, Seeds, View, Wager};
use crate::server::Server;
use crate::world::{MINES_ROUNDS, World};

const MAX_TABS: usize = 8;

pub struct Tab {
    account: Account,
    connection: Connection,
    balance: Arc<Mutex<Option<i64>>>,
}

struct Screen(Arc<Mutex<Option<i64>>>);

impl Listener for Screen {
    fn push(&self, push: Push<'_>) {
        if let Push::Balance(balance) = push {
            *self.0.lock() = Some(balance.0);
        }
    }

    fn close(&self) {
        *self.0.lock() = None;
    }
}

enum Reply {
    Rounds(Vec<View>),
    Seeds(Seeds),
}

struct Ack(oneshot::Sender<Result<Reply, MinesError>>);

impl Responder for Ack {
    fn respond(self: Box<Self>, answer: Result<Answer<'_>, MinesError>) {
        _ = self.0.send(answer.map(|answer| match answer {
            Answer::Round(round) => Reply::Rounds(round.into_iter().map(view).collect()),
            Answer::History(rounds) => Reply::Rounds(rounds.iter().map(view).collect()),
            Answer::Seeds(next) => Reply::Seeds(Seeds {
                commitment: next.commitment(),
                client_seed: next.user_seed.as_str().to_owned(),
                nonce: next.nonce,
            }),
            _ => unreachable!("nothing else is asked for"),
        }));
    }
}

/// What the edge would show of a round.
fn view(StoredRound { round, .. }: &StoredRound) -> View {
    let positions = |cells: &[Cell]| cells.iter().map(|cell| cell.position()).collect();
    View {
        outcome: match round.status() {
            Status::InGame => Outcome::Open,
            Status::Won => Outcome::Won,
            Status::Lost => Outcome::Lost,
            Status::Refunded => Outcome::Refunded,
        },
        opened: positions(round.opened()),
        win: round.win().0,
        revealed: round.revealed_mines().map(|mines| Revealed {
            mines: positions(mines),
            server_seed: round.deal().server_seed.reveal().to_owned(),
        }),
    }
}

impl Tab {
    async fn ask(&self, request: Request) -> Result<Reply, MinesError> {
        let (ack, answer) = oneshot::channel();
        self.connection.send(request, Box::new(Ack(ack)));
        answer.await.expect("every request is answered")
    }

    async fn round(&self, request: Request) -> Result<Option<View>, MinesError> {
        let Reply::Rounds(rounds) = self.ask(request).await? else { panic!("the answer is no round") };
        Ok(rounds.into_iter().next())
    }

    pub async fn play(&self, wager: &Wager) -> Result<Option<View>, MinesError> {
        self.round(Request::Play(Play {
            amount: Money(wager.amount),
            mines: MinesCount::new(wager.mines.into()).unwrap(),
            bonus_id: wager.bonus.clone(),
            user_seed: wager.own_seed.as_ref().map(|seed| seed.parse().unwrap()),
        }))
        .await
    }
}

impl World {
    pub async fn play_mines(&mut self, server: &Server) {
        if self.tabs.is_empty() || self.chance(12) {
            let account = self.any_account();
            self.open_tab(server, account).await;
        }
        let tab = self.random.random_range(0..self.tabs.len());
        let account = self.tabs[tab].account;
        match self.random.random_range(0..100) {
            0..5 => drop(self.tabs.remove(tab)),
            5..9 => _ = self.open_tab(server, account).await,
            9..13 => self.rebuild(server, "mines_session", &self.players[account.player].0.to_string()),
            13..18 => self.grant(server, account).await,
            18..20 => self.cancel_grant(server).await,
            20..35 => self.play_free_bet(server, tab).await,
            _ => {
                for _ in 0..self.random.random_range(1..5) {
                    self.make_move(tab).await;
                }
            }
        }
    }

    /// A tab that opens finds the round as its player left it.
    async fn open_tab(&mut self, server: &Server, account: Account) -> usize {
        if self.tabs.len() == MAX_TABS {
            self.tabs.remove(0);
        }
        let balance = Arc::<Mutex<_>>::default();
        let connection = server.mines.connect(self.key(account), None, Box::new(Screen(balance.clone())));
        let tab = Tab { account, connection, balance };
        self.trace.line(format!("{account} opens a tab"));
        assert_eq!(tab.round(Request::State).await.unwrap(), self.model.mines.open_view(account));
        self.tabs.push(tab);
        self.tabs.len() - 1
    }

    pub async fn tab_of(&mut self, server: &Server, account: Account) -> usize {
        match self.tabs.iter().position(|tab| tab.account == account) {
            Some(tab) => tab,
            None => self.open_tab(server, account).await,
        }
    }

    async fn make_move(&mut self, tab: usize) {
        let (account, now) = (self.tabs[tab].account, self.model.time.now);
        let open = self.model.mines.open_view(account).map(|view| view.opened);
        // One move in twenty ignores whether a round is open.
        if open.is_none() != self.chance(5) {
            let amount = self.any_stake(account.currency);
            return self.play(tab, amount, None).await;
        }
        let has_opened = open.as_ref().is_some_and(|cells| !cells.is_empty());
        let cell =
            (!self.chance(if has_opened { 30 } else { 5 })).then(|| self.random.random_range(1..=25_u8));
        let (what, allowed, request) = match cell {
            Some(cell) => (
                format!("{account} steps on {cell}"),
                open.is_some_and(|cells| !cells.contains(&cell)),
                Request::Step(Cell::new(cell.into()).unwrap()),
            ),
            None => (format!("{account} cashes out"), has_opened, Request::Payout),
        };
        let answer = self.tabs[tab].round(request).await;
        let Some(Some(told)) = self.judge(what, allowed, answer) else { return };
        self.model.mines.moved(&mut self.model.books, account, cell, &told, now);
        self.trace.line(format!("{told:?}"));
        if told.outcome != Outcome::Open {
            self.trace.count(format!("Mines rounds {:?}", told.outcome));
        }
        if told.win == account.currency.max_win {
            self.trace.count("Mines rounds Won at the cap");
        }
    }

    async fn play(&mut self, tab: usize, amount: i64, bonus: Option<String>) {
        let wager = self.plan_play(tab, amount, bonus).await;
        let answer = self.tabs[tab].play(&wager).await;
        self.judge_play(wager, answer);
    }

    pub async fn plan_play(&mut self, tab: usize, amount: i64, bonus: Option<String>) -> Wager {
        let Ok(Reply::Seeds(seeds)) = self.tabs[tab].ask(Request::Seeds).await else { panic!("no seeds") };
        let mines = if self.chance(60) { self.pick(&[1, 3, 5]) } else { self.random.random_range(1..=24) };
        let own_seed = self.chance(50).then(|| self.new_id("seed"));
        Wager { account: self.tabs[tab].account, amount, mines, bonus, seeds, own_seed }
    }

    pub fn judge_play(&mut self, wager: Wager, answer: Result<Option<View>, MinesError>) {
        let Wager { account, amount, mines, .. } = wager;
        let now = self.model.time.now;
        let what = format!("{account} plays {amount} on {mines} mines with {:?}", wager.bonus);
        let allowed = self.model.mines.allows(&self.model.books, &wager, now);
        let Some(told) = self.judge(what, allowed, answer) else { return };
        self.trace.count(MINES_ROUNDS);
        if wager.bonus.is_some() {
            self.trace.count("Mines rounds on a free bet");
        }
        self.model.mines.begin(&mut self.model.books, wager, now);
        assert_eq!(told, self.model.mines.open_view(account));
    }

    async fn grant(&mut self, server: &Server, account: Account) {
        let grant = Grant::new(
            self.new_id("bonus"),
            account,
            self.random.random_range(1..5),
            self.random.random_range(account.currency.min_bet..=account.currency.max_bet),
            self.model.time.now + self.random.random_range(1..3_600_000),
        );
        let new = NewGrant {
            bonus_id: grant.id.clone(),
            account: self.key(account),
            count: grant.left,
            bet_amount: Money(grant.amount),
            expires_at: Timestamp(grant.expires_at),
            campaign: None,
            max_win: None,
        };
        let answer = server.change_grant(move |tx| croupier_ledger::Grant::give(tx, &new)).await;
        if self.judge(format!("{grant:?}"), true, answer).is_some() {
            self.model.mines.grants.push(grant);
        }
    }

    fn recent_grant(&mut self) -> Option<usize> {
        let count = self.model.mines.grants.len();
        (count > 0).then(|| self.random.random_range(count.saturating_sub(3)..count))
    }

    async fn cancel_grant(&mut self, server: &Server) {
        let Some(index) = self.recent_grant() else { return };
        let grant = self.model.mines.grants[index].clone();
        let id = grant.id.clone();
        let answer = server.change_grant(move |tx| croupier_ledger::Grant::cancel(tx, &id)).await;
        let allowed = grant.can_be_cancelled(self.model.time.now);
        if self.judge(format!("{} is cancelled", grant.id), allowed, answer).is_some() {
            self.model.mines.grants[index].is_cancelled = true;
        }
    }

    /// Sometimes by the wrong player, or at the wrong stake.
    async fn play_free_bet(&mut self, server: &Server, any_tab: usize) {
        let Some(index) = self.recent_grant() else { return };
        let grant = self.model.mines.grants[index].clone();
        let tab = if self.chance(10) { any_tab } else { self.tab_of(server, grant.account).await };
        let amount = grant.amount + i64::from(self.chance(5));
        self.play(tab, amount, Some(grant.id)).await;
        self.make_move(tab).await;
    }

    /// The players of abandoned rounds come back, and find in their history what the model paid them.
    pub async fn look_up_abandoned(&mut self, server: &Server, rounds: Vec<crate::model::mines::Ended>) {
        for ended in rounds {
            let tab = self.tab_of(server, ended.account()).await;
            let told =
                self.tabs[tab].round(Request::History { before: None, limit: 1 }).await.unwrap().unwrap();
            ended.check(&told);
            self.trace.count(format!("Mines rounds abandoned and {:?}", told.outcome));
        }
    }

    pub fn check_tabs(&self) -> Result<(), String> {
        self.tabs.iter().try_for_each(|Tab { account, balance, .. }| {
            let (shown, held) = (*balance.lock(), self.model.books.balance(*account));
            (shown == Some(held))
                .then_some(())
                .ok_or_else(|| format!("a tab shows {shown:?}, but {account} holds {held}"))
        })
    }
}
