//! Mines rounds and free bets. The model learns where the mines were only when the player does.

use std::collections::{BTreeMap, BTreeSet};

use super::books::Ticket;
use super::draws::{check_commitment, draws};
use super::{Account, Books, LONGEST_STEP_BACK_MS};

pub const ABANDON_MS: i64 = 20 * 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Open,
    Won,
    Lost,
    Refunded,
}

/// A round as its player is shown it.
#[derive(Debug, PartialEq, Eq)]
pub struct View {
    pub outcome: Outcome,
    pub opened: Vec<u8>,
    pub win: i64,
    pub revealed: Option<Revealed>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Revealed {
    pub mines: Vec<u8>,
    pub server_seed: String,
}

/// What the player was shown before staking.
pub struct Seeds {
    pub commitment: String,
    pub client_seed: String,
    pub nonce: u64,
}

pub struct Wager {
    pub account: Account,
    pub amount: i64,
    pub mines: u8,
    pub bonus: Option<String>,
    pub seeds: Seeds,
    pub own_seed: Option<String>,
}

impl Wager {
    /// The stake times 95% over the chance of surviving so many steps, rounded down twice and capped.
    fn win_after(&self, steps: usize) -> i64 {
        let ways = |cells: u8| (0..steps as i128).map(|step| i128::from(cells) - step).product::<i128>();
        let hundredths = if steps == 0 { 0 } else { 95 * ways(25) / ways(25 - self.mines) };
        (i128::from(self.amount) * hundredths / 100).min(self.account.currency.max_win.into()) as i64
    }
}

#[derive(Clone, Debug)]
pub struct Grant {
    pub id: String,
    pub account: Account,
    pub left: u32,
    pub amount: i64,
    pub expires_at: i64,
    pub is_cancelled: bool,
    is_in_play: bool,
}

impl Grant {
    pub fn new(id: String, account: Account, left: u32, amount: i64, expires_at: i64) -> Grant {
        Grant { id, account, left, amount, expires_at, is_cancelled: false, is_in_play: false }
    }

    pub fn can_be_cancelled(&self, now: i64) -> bool {
        self.is_cancelled || if self.left == 0 { self.is_in_play } else { now < self.expires_at }
    }
}

struct Round {
    wager: Wager,
    ticket: Ticket,
    opened: Vec<u8>,
    moved_at: i64,
}

/// A round that the model has paid.
pub struct Ended {
    wager: Wager,
    opened: Vec<u8>,
    outcome: Outcome,
    win: i64,
}

impl Ended {
    pub fn account(&self) -> Account {
        self.wager.account
    }

    pub fn check(&self, told: &View) {
        let Wager { seeds, own_seed, .. } = &self.wager;
        assert_eq!((told.outcome, &told.opened, told.win), (self.outcome, &self.opened, self.win));
        let Revealed { mines, server_seed } = told.revealed.as_ref().expect("an ended round shows its mines");
        check_commitment(server_seed, &seeds.commitment);
        let mut draw = draws(server_seed, own_seed.as_ref().unwrap_or(&seeds.client_seed), seeds.nonce);
        let mut cells: Vec<u8> = (1..=25).collect();
        let drawn: Vec<u8> = (0..self.wager.mines).map(|_| cells.remove(draw(cells.len()))).collect();
        assert_eq!(*mines, drawn);
        let first_hit = self.opened.iter().position(|cell| drawn.contains(cell));
        assert_eq!(first_hit, (self.outcome == Outcome::Lost).then(|| self.opened.len() - 1));
    }
}

#[derive(Default)]
pub struct Mines {
    pub grants: Vec<Grant>,
    rounds: BTreeMap<Account, Round>,
    rounds_played: BTreeMap<usize, u64>,
    commitments: BTreeSet<String>,
}

impl Mines {
    pub fn open_view(&self, account: Account) -> Option<View> {
        self.rounds.get(&account).map(|Round { wager, opened, .. }| View {
            outcome: Outcome::Open,
            opened: opened.clone(),
            win: wager.win_after(opened.len()),
            revealed: None,
        })
    }

    pub fn allows(&self, books: &Books, wager: &Wager, now: i64) -> bool {
        let Wager { account, amount, .. } = *wager;
        let is_covered = match &wager.bonus {
            None => account.currency.takes(amount) && books.balance(account) >= amount,
            Some(id) => self.grants.iter().rfind(|grant| grant.id == *id).is_some_and(|grant| {
                let is_live = grant.left > 0 && !grant.is_cancelled && now < grant.expires_at;
                is_live && (grant.account, grant.amount) == (account, amount)
            }),
        };
        is_covered && !self.rounds.contains_key(&account)
    }

    pub fn begin(&mut self, books: &mut Books, wager: Wager, now: i64) {
        let played = self.rounds_played.entry(wager.account.player).or_default();
        *played += 1;
        assert_eq!(wager.seeds.nonce, *played, "the nonce counts the player's rounds");
        assert!(self.commitments.insert(wager.seeds.commitment.clone()), "a server seed serves one round");
        if let Some(grant) = self.grant_of(&wager) {
            grant.left -= 1;
            grant.is_in_play = true;
        }
        let ticket = books.stake(wager.account, "mines", wager.amount, wager.bonus.is_some());
        self.rounds.insert(wager.account, Round { wager, ticket, opened: Vec::new(), moved_at: now });
    }

    /// A step on `cell`, or without one a cash-out. A loss is taken on trust until its seed bears it out.
    pub fn moved(&mut self, books: &mut Books, account: Account, cell: Option<u8>, told: &View, now: i64) {
        let round = self.rounds.get_mut(&account).unwrap();
        round.opened.extend(cell);
        round.moved_at = now;
        let steps = round.opened.len();
        if cell.is_some() && told.outcome == Outcome::Lost {
            self.end(books, account, Outcome::Lost).check(told);
        } else if cell.is_none()
            || steps == usize::from(25 - round.wager.mines)
            || round.wager.win_after(steps) == account.currency.max_win
        {
            self.end(books, account, Outcome::Won).check(told);
        } else {
            assert_eq!(Some(told), self.open_view(account).as_ref());
        }
    }

    /// After the clock has stepped back, a round may be found abandoned that much later.
    pub fn is_barely_abandoned(&self, now: i64) -> bool {
        self.rounds
            .values()
            .any(|round| (0..LONGEST_STEP_BACK_MS).contains(&(now - round.moved_at - ABANDON_MS)))
    }

    pub fn abandon_due(&mut self, books: &mut Books, now: i64) -> Vec<Ended> {
        let due = self.rounds.iter().filter(|(_, round)| round.moved_at + ABANDON_MS <= now);
        let fate = |round: &Round| if round.opened.is_empty() { Outcome::Refunded } else { Outcome::Won };
        let due: Vec<_> = due.map(|(&account, round)| (account, fate(round))).collect();
        due.into_iter().map(|(account, outcome)| self.end(books, account, outcome)).collect()
    }

    fn end(&mut self, books: &mut Books, account: Account, outcome: Outcome) -> Ended {
        let Round { wager, ticket, opened, .. } = self.rounds.remove(&account).unwrap();
        let win = if outcome == Outcome::Won { wager.win_after(opened.len()) } else { 0 };
        match outcome {
            Outcome::Refunded => books.refund(ticket),
            _ => books.settle(ticket, win),
        }
        if let Some(grant) = self.grant_of(&wager) {
            grant.left += u32::from(outcome == Outcome::Refunded);
            grant.is_in_play = false;
        }
        Ended { wager, opened, outcome, win }
    }

    fn grant_of(&mut self, wager: &Wager) -> Option<&mut Grant> {
        let id = wager.bonus.as_ref()?;
        self.grants.iter_mut().rfind(|grant| grant.id == *id)
    }
}
