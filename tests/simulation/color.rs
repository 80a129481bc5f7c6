//! Colour bettors, and the staff who change the settings or void a period.

use std::collections::BTreeMap;

use croupier_actors::games::color::{Bet, BetError, BetRequest, BetStatus, Feed, Snapshot, TableId};
use croupier_ledger::AccountKey;
use croupier_rules::color::{Color, SettingsChange};
use croupier_rules::money::Money;
use futures_util::future::join_all;
use parking_lot::Mutex;
use rand::RngExt;

use crate::model::Account;
use crate::model::color::{PERIOD_MS, Receipt, Terms, Wager};
use crate::server::Server;
use crate::world::{COLOR_PERIODS, World};

/// More bets than one piece of a settlement pays.
const CROWD: usize = 1100;
/// A crowd comes to one in so many of the periods that have bets.
const PERIODS_PER_CROWD: u64 = 200;

/// Each time that the feed announced a bet's end, by the bet's id.
#[derive(Default)]
pub struct Announcements(Mutex<BTreeMap<i64, Vec<BetStatus>>>);

impl Feed for Announcements {
    fn period_changed(&self, _: &Snapshot) {}

    fn has_listeners(&self, _: &TableId) -> bool {
        false
    }

    fn bets_settled(&self, bets: &[Bet]) {
        bets.iter().for_each(|bet| self.0.lock().entry(bet.id.0).or_default().push(bet.status));
    }
}

impl World {
    /// Saves the limits, which hold from the next period.
    pub async fn prepare_color(&mut self, server: &Server) {
        self.change_color_settings(server).await;
        self.set_clock(self.model.time.now + PERIOD_MS);
    }

    pub async fn play_color(&mut self, server: &Server) {
        match self.random.random_range(0..100) {
            0..4 => self.change_color_settings(server).await,
            4..8 => self.rebuild(server, "color_clock", "main"),
            8 => self.void_period(server).await,
            9..18 => self.retry_a_bet(server).await,
            _ => {
                for _ in 0..self.random.random_range(1..4) {
                    let account = match self.chance(3) {
                        true => self.any_account(),
                        false => self.account_in(server.options.color_currency),
                    };
                    let amount = self.any_stake(account.currency);
                    let wager = self.plan_bet(account, amount);
                    let answer = self.send_bet(server, &wager).await;
                    self.judge_bet(wager, answer);
                }
                let is_due = self.trace.counted(COLOR_PERIODS)
                    > 10 + self.trace.counted("colour crowds") * PERIODS_PER_CROWD;
                if is_due && !self.is_failing && self.model.color.is_open(self.model.time) {
                    self.crowd(server).await;
                }
            }
        }
    }

    pub fn plan_bet(&mut self, account: Account, amount: i64) -> Wager {
        let key = self.chance(40).then(|| self.new_id("key"));
        Wager { account, amount, color: self.random.random_range(0..3), key }
    }

    pub async fn send_bet(&self, server: &Server, wager: &Wager) -> Result<Receipt, BetError> {
        let request = BetRequest {
            account: self.key(wager.account),
            session: None,
            color: Color::ALL[wager.color],
            amount: Money(wager.amount),
            client_seed: None,
            period_id: None,
            idempotency_key: wager.key.clone(),
        };
        let Bet { id, period, .. } = server.color.classic.bet(request).await?;
        assert!(period.outcome.is_none() || wager.key.is_some(), "an open period shows its result");
        Ok(Receipt {
            id: id.0,
            period_id: period.period_id.clone(),
            period_start: period.slot.start.0,
            commitment: period.commitment.clone(),
        })
    }

    pub fn judge_bet(&mut self, wager: Wager, answer: Result<Receipt, BetError>) {
        let allowed = self.model.color.allows(&self.model.books, &wager, self.model.time);
        let what = format!("{} bets {} on colour {}", wager.account, wager.amount, wager.color);
        if let Some(receipt) = self.judge(what, allowed, answer) {
            self.trace.count("colour bets");
            self.model.color.place(&mut self.model.books, wager, receipt, self.model.time);
        }
    }

    async fn crowd(&mut self, server: &Server) {
        let account = self.account_in(server.options.color_currency);
        let amount = account.currency.min_bet;
        self.transfer(&server.services, account, amount * CROWD as i64).await;
        let wagers: Vec<Wager> = (0..CROWD).map(|_| self.plan_bet(account, amount)).collect();
        let answers = join_all(wagers.iter().map(|wager| self.send_bet(server, wager))).await;
        wagers.into_iter().zip(answers).for_each(|(wager, answer)| self.judge_bet(wager, answer));
        self.trace.count("colour crowds");
    }

    /// However late it comes, a retry gets the first answer and stakes nothing.
    async fn retry_a_bet(&mut self, server: &Server) {
        let Some((wager, first)) = self.model.color.last_with_key.clone() else { return };
        let answer = self.send_bet(server, &wager).await;
        if let Some(again) = self.judge(format!("{} retries {:?}", wager.account, wager.key), true, answer) {
            assert_eq!(again, first);
            self.trace.count("colour bets retried");
        }
    }

    async fn change_color_settings(&mut self, server: &Server) {
        let currency = server.options.color_currency;
        let terms = Terms {
            currency,
            thousandths: self.random.random_range(1001..=3000),
            is_random: self.chance(50),
        };
        let change = SettingsChange {
            multiplier: Some(format!("{}.{:03}", terms.thousandths / 1000, terms.thousandths % 1000)),
            draw_mode: Some(if terms.is_random { "random" } else { "lowest_total" }.to_owned()),
            min_bet: Some(currency.text(currency.min_bet)),
            max_bet: Some(currency.text(currency.max_bet)),
            ..SettingsChange::default()
        };
        let game = server.color.clone();
        let wallet = server.services.kit_of(server.services.games.get("color").unwrap()).wallet;
        let answer = wallet.request(move |tx| game.change_settings(tx, &change)).await;
        if self.judge(format!("the colour settings become {terms:?}"), true, answer).is_some() {
            self.model.color.saved = Some(terms);
        }
    }

    async fn void_period(&mut self, server: &Server) {
        // Its refunds would race the players who come after it in an outage.
        if self.is_failing {
            return;
        }
        let id = server.color.classic.current().await.unwrap().period.period_id.clone();
        let what = format!("period {id} is voided");
        let answer = server.void("period", id).await;
        if self.judge(what, !self.model.color.is_void, answer).is_some() {
            self.model.color.void();
        }
    }

    /// Reads the result of each period that is over, and has the model pay its bets.
    pub async fn collect_periods(&mut self, server: &Server) -> Result<(), String> {
        while let Some(id) = self.model.color.next_due(self.model.time) {
            let completed = server.color.classic.completed_periods(None, 20).await.unwrap();
            let period = completed.iter().find(|period| period.period_id == id);
            let (period, mut bets) = (period.ok_or(format!("period {id} is never completed"))?, Vec::new());
            for &player in &self.players {
                let own = server
                    .color
                    .classic
                    .bets_of(
                        AccountKey { player, currency: croupier_rules::money::Currency::DEMO },
                        Some(period.id),
                        None,
                        u32::MAX,
                    )
                    .await
                    .unwrap()
                    .unwrap();
                bets.extend(own.into_iter().filter(|bet| bet.period.id == period.id));
            }
            // One that a fault has set aside is paid soon after.
            if bets.iter().any(|bet| bet.status == BetStatus::Pending) {
                return Err(format!("a bet of period {id} is never paid"));
            }
            let outcome = period.outcome.as_ref().unwrap();
            let (winner, returns) =
                self.model.color.settle(&mut self.model.books, outcome.server_seed.reveal());
            assert_eq!(outcome.winner, winner.map(|winner| Color::ALL[winner]), "the winner of {id}");
            let returned = |status, amount: Money| match status {
                BetStatus::Pending => unreachable!(),
                BetStatus::Won(payout) => payout.0,
                BetStatus::Lost => 0,
                BetStatus::Refunded => amount.0,
            };
            let told: BTreeMap<i64, i64> =
                bets.iter().map(|bet| (bet.id.0, returned(bet.status, bet.amount))).collect();
            assert_eq!(told, returns, "what the bets of {id} returned");
            // The feed hears nothing of a period that is paid as the server starts.
            for bet in &bets {
                let heard = self.feed.0.lock().remove(&bet.id.0);
                assert!(heard.is_none_or(|heard| heard == [bet.status]), "the feed's word on a bet of {id}");
            }
            self.trace.note(format!("period {id} goes to {winner:?}"));
            self.trace.count(if winner.is_some() { COLOR_PERIODS } else { "colour periods voided" });
        }
        Ok(())
    }

    /// The period of this moment has opened.
    pub async fn check_period(&self, server: &Server) -> Result<(), String> {
        let latest = self.model.time.latest;
        let start =
            server.color.classic.current().await.map_err(|error| error.to_string())?.period.slot.start.0;
        (start == latest - latest % PERIOD_MS)
            .then_some(())
            .ok_or(format!("the period of {start} never ends"))
    }
}
