//! Colour periods and their bets. Colours are 0, 1 and 2, in the order of the draw.

use std::collections::{BTreeMap, VecDeque};

use super::books::Ticket;
use super::draws::{check_commitment, draws};
use super::{Account, Books, Currency, Time};

pub const PERIOD_MS: i64 = 30_000;
pub const BETTING_MS: i64 = 24_000;

#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub currency: Currency,
    pub thousandths: i64,
    pub is_random: bool,
}

#[derive(Clone)]
pub struct Wager {
    pub account: Account,
    pub amount: i64,
    pub color: usize,
    pub key: Option<String>,
}

/// The answer to a bet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    pub id: i64,
    pub period_id: String,
    pub period_start: i64,
    pub commitment: String,
}

struct Period {
    first_bet: Receipt,
    terms: Terms,
    is_void: bool,
    bets: Vec<(i64, Wager, Ticket)>,
}

#[derive(Default)]
pub struct Color {
    /// What the next period will open with.
    pub saved: Option<Terms>,
    pub is_void: bool,
    pub last_with_key: Option<(Wager, Receipt)>,
    in_force: Option<Terms>,
    unpaid: VecDeque<Period>,
}

impl Color {
    pub fn next_period(&mut self) {
        (self.in_force, self.is_void) = (self.saved, false);
    }

    /// Betting that has closed stays closed when the clock steps back.
    pub fn is_open(&self, time: Time) -> bool {
        time.latest % PERIOD_MS < BETTING_MS && !self.is_void
    }

    pub fn allows(&self, books: &Books, wager: &Wager, time: Time) -> bool {
        let &Wager { account, amount, .. } = wager;
        self.is_open(time)
            && self.in_force.is_some_and(|terms| terms.currency == account.currency)
            && account.currency.takes(amount)
            && books.balance(account) >= amount
            && self.is_within_caps(wager, time)
    }

    /// A player wins one cap at most, and in a random draw the house loses ten at most.
    fn is_within_caps(&self, wager: &Wager, time: Time) -> bool {
        let Terms { thousandths, is_random, currency } = self.in_force.unwrap();
        let open =
            self.unpaid.back().filter(|period| period.first_bet.period_start + PERIOD_MS > time.latest);
        let all = || open.iter().flat_map(|period| &period.bets).map(|(_, bet, _)| bet).chain([wager]);
        let on_color = || all().filter(|bet| bet.color == wager.color);
        let own = on_color().filter(|bet| bet.account == wager.account);
        let won: i64 = own.map(|bet| bet.amount * thousandths / 1000).sum();
        let paid = on_color().map(|bet| bet.amount).sum::<i64>() * thousandths / 1000;
        let lost = paid - all().map(|bet| bet.amount).sum::<i64>();
        won <= currency.max_win && (!is_random || lost <= 10 * currency.max_win)
    }

    pub fn place(&mut self, books: &mut Books, wager: Wager, receipt: Receipt, time: Time) {
        assert_eq!(receipt.period_start, time.latest - time.latest % PERIOD_MS, "the bet's period");
        if self.unpaid.back().is_none_or(|period| period.first_bet.period_id != receipt.period_id) {
            let terms = self.in_force.unwrap();
            self.unpaid.push_back(Period {
                first_bet: receipt.clone(),
                terms,
                is_void: false,
                bets: Vec::new(),
            });
        }
        if wager.key.is_some() {
            self.last_with_key = Some((wager.clone(), receipt.clone()));
        }
        let ticket = books.stake(wager.account, "color", wager.amount, false);
        self.unpaid.back_mut().unwrap().bets.push((receipt.id, wager, ticket));
    }

    pub fn void(&mut self) {
        self.is_void = true;
        self.unpaid.iter_mut().for_each(|period| period.is_void = true);
    }

    /// The id of the oldest period whose bets are owed their result.
    pub fn next_due(&self, time: Time) -> Option<String> {
        let Period { first_bet, is_void, .. } = self.unpaid.front()?;
        (*is_void || first_bet.period_start + PERIOD_MS <= time.latest).then(|| first_bet.period_id.clone())
    }

    /// Pays that period. Returns its winner, and what each bet returned.
    pub fn settle(&mut self, books: &mut Books, server_seed: &str) -> (Option<usize>, BTreeMap<i64, i64>) {
        let Period { first_bet, terms, is_void, bets } = self.unpaid.pop_front().unwrap();
        check_commitment(server_seed, &first_bet.commitment);
        let mut totals = [0; 3];
        bets.iter().for_each(|(_, wager, _)| totals[wager.color] += wager.amount);
        let lowest = totals.into_iter().min().unwrap();
        let candidates: Vec<usize> =
            (0..3).filter(|&color| terms.is_random || totals[color] == lowest).collect();
        let winner = candidates[draws(server_seed, &first_bet.period_id, 0)(candidates.len())];
        let mut returns = BTreeMap::new();
        for (id, wager, ticket) in bets {
            let win = if wager.color == winner { wager.amount * terms.thousandths / 1000 } else { 0 };
            returns.insert(id, if is_void { wager.amount } else { win });
            if is_void { books.refund(ticket) } else { books.settle(ticket, win) }
        }
        ((!is_void).then_some(winner), returns)
    }
}
