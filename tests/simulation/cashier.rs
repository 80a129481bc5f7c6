//! The players' accounts, and the money that enters and leaves them.

use croupier_actors::{Services, players};
use croupier_ledger::{AccountKey, Order, OrderKind, TermsChange};
use croupier_rules::money::Money;
use futures_util::future::join;
use rand::RngExt;

use crate::model::{Account, CURRENCIES, Currency};
use crate::server::Server;
use crate::world::World;

/// Few, so that each is often in several games at once.
const PLAYERS: usize = 8;

impl World {
    pub async fn open_accounts(&mut self, services: &Services) {
        for currency in CURRENCIES {
            let [min_bet, max_bet, max_win] = [currency.min_bet, currency.max_bet, currency.max_win]
                .map(|limit| Some(currency.text(limit)));
            let terms = TermsChange { min_bet, max_bet, max_win, ..TermsChange::default() };
            let (currencies, code) = (services.currencies.clone(), currency.code.parse().unwrap());
            services.wallet.request(move |tx| currencies.change(tx, code, &terms)).await.unwrap();
        }
        for player in 0..PLAYERS {
            let created =
                services.wallet.request(move |tx| players::find_or_create(tx, &format!("p{player}")));
            self.players.push(created.await.unwrap().id);
            for currency in CURRENCIES {
                self.transfer(services, Account { player, currency }, 4 * currency.max_bet).await;
            }
        }
    }

    pub fn key(&self, account: Account) -> AccountKey {
        AccountKey { player: self.players[account.player], currency: account.currency.code.parse().unwrap() }
    }

    pub fn any_account(&mut self) -> Account {
        let currency = self.pick(&CURRENCIES);
        self.account_in(currency)
    }

    pub fn account_in(&mut self, currency: Currency) -> Account {
        Account { player: self.random.random_range(0..PLAYERS), currency }
    }

    /// Mostly within the limits, and sometimes on or just past one.
    pub fn any_stake(&mut self, Currency { min_bet, max_bet, .. }: Currency) -> i64 {
        if self.chance(10) {
            self.pick(&[min_bet - 1, min_bet, max_bet, max_bet + 1])
        } else {
            self.random.random_range(min_bet..=max_bet)
        }
    }

    pub async fn visit_cashier(&mut self, server: &Server) {
        let account = self.any_account();
        let amount = self.random.random_range(1..=4 * account.currency.max_bet);
        let is_rich = self.model.books.balance(account) > 4 * account.currency.max_bet;
        let change = if is_rich || self.chance(10) { -amount } else { amount };
        self.transfer(&server.services, account, change).await;
    }

    /// Sometimes the order is sent twice, as by an operator who missed the first reply.
    pub async fn transfer(&mut self, services: &Services, account: Account, change: i64) {
        let order = Order {
            source: "simulation",
            key: self.new_id("order"),
            account: self.key(account),
            kind: if change > 0 { OrderKind::Deposit } else { OrderKind::Withdrawal },
            amount: Money(change.abs()),
        };
        let send = |order: Order| services.wallet.request(move |tx| tx.transfer(&order));
        let allowed = self.model.books.balance(account) + change >= 0;
        let answer = send(order.clone()).await;
        if let Some(balance) = self.judge(format!("{account} transfers {change}"), allowed, answer) {
            self.model.books.add(account, change);
            if self.chance(20) {
                assert_eq!(send(order).await, Ok(balance));
            }
        }
    }

    /// A Mines play and a colour bet arrive together, and each wants the whole balance.
    pub async fn race_for_one_balance(&mut self, server: &Server) {
        let account = self.account_in(server.options.color_currency);
        let amount = account.currency.max_bet / 3;
        let shortfall = amount - self.model.books.balance(account);
        if shortfall != 0 {
            self.transfer(&server.services, account, shortfall).await;
        }
        let tab = self.tab_of(server, account).await;
        let (play, bet) = (self.plan_play(tab, amount, None).await, self.plan_bet(account, amount));
        let mines_first = self.chance(50);
        server.quiet().await;
        let (playing, betting) = (self.tabs[tab].play(&play), self.send_bet(server, &bet));
        let (played, placed) = if mines_first {
            join(playing, betting).await
        } else {
            let (placed, played) = join(betting, playing).await;
            (played, placed)
        };
        // The one that got the money is booked first, and the model then refuses the other.
        if played.is_ok() {
            self.judge_play(play, played);
            self.judge_bet(bet, placed);
        } else {
            self.judge_bet(bet, placed);
            self.judge_play(play, played);
        }
        self.trace.count("races for one balance");
    }
}
