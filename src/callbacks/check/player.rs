//! The test player: their bets, their balance, and putting it back after each rule.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use croupier_ledger::{Action, Call, Code, SessionToken, StakeId, TransactionId, WalletError};
use croupier_rules::money::Money;
use uuid::{Builder, Uuid};

use super::caller::{Answer, Caller, Manner};

/// In minor units, as all amounts of the check are.
pub const STAKE: i64 = 10;
const LEAST_BALANCE: i64 = 10 * STAKE;
/// No rule can cause a larger difference. One beyond it is somebody else's money, such as a deposit.
const LARGEST_CORRECTION: i64 = 20 * STAKE;

/// The error says what the wallet did wrong.
pub type Verdict<T = ()> = Result<T, String>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unsent,
    /// Or it may be.
    Open,
    Refused,
    Closed,
}

pub struct Bet {
    call: Call,
    token: SessionToken,
    state: Cell<State>,
}

pub struct TestPlayer<'a> {
    pub caller: &'a Caller,
    pub opening_balance: Money,
    user_id: String,
    token: RefCell<SessionToken>,
    /// A wallet may refuse to tell the balance by `init`.
    pub is_refreshable: Cell<bool>,
    /// Those of the rule in hand.
    bets: RefCell<Vec<Rc<Bet>>>,
    /// What those that are closed should have added to the balance.
    winnings: Cell<i64>,
}

impl Answer {
    pub fn is(&self, code: Code) -> bool {
        self.reply.code == Some(code)
    }

    /// By name, after which the server takes a bet as not booked.
    pub fn is_refusal(&self) -> bool {
        self.reply.agreed().is_err_and(|error| error != WalletError::NoAnswer)
    }

    pub fn ends_rollback(&self) -> bool {
        self.is(Code::Ok) || self.is(Code::DebitTransactionNotFound)
    }

    pub fn must(&self, is_right: bool, wanted: &str) -> Verdict {
        if is_right {
            Ok(())
        } else {
            Err(format!("{} must get {wanted}, but got: {}", self.call, self.reply.summary))
        }
    }

    pub fn ok(&self) -> Verdict {
        self.must(self.is(Code::Ok), "OK")
    }
}

impl<'a> TestPlayer<'a> {
    pub async fn sign_in(caller: &'a Caller) -> Verdict<Self> {
        let (answer, identity) = caller.init(&caller.subject.token, false, Manner::Usual).await;
        if !answer.is(Code::Ok) {
            return Err(why_not_signed_in(caller, &answer).await);
        }
        let identity = identity?;
        if identity.user_id.starts_with(croupier_ledger::OWN_ID_PREFIX) {
            return Err(format!("a userId must not begin with {:?}", croupier_ledger::OWN_ID_PREFIX));
        }
        let player = TestPlayer {
            caller,
            opening_balance: identity.balance,
            user_id: identity.user_id,
            token: identity.token.into(),
            is_refreshable: true.into(),
            bets: RefCell::default(),
            winnings: Cell::default(),
        };
        if !(Money(LEAST_BALANCE)..=Money::MAX_SUPPLY).contains(&identity.balance) {
            let [found, least, most] =
                [identity.balance, Money(LEAST_BALANCE), Money::MAX_SUPPLY].map(|sum| player.describe(sum));
            let need = if identity.balance < Money::MAX_SUPPLY {
                format!("least {least}")
            } else {
                format!("most {most}")
            };
            return Err(format!("the test player has {found}, and the check needs at {need}"));
        }
        Ok(player)
    }

    pub fn describe(&self, amount: Money) -> String {
        self.caller.subject.denomination.describe(amount)
    }

    /// As the server does, it keeps a new token for the bets that follow.
    pub async fn refresh(&self, manner: Manner) -> Verdict<Answer> {
        let token = self.token.borrow().clone();
        let (answer, identity) = self.caller.init(&token, true, manner).await;
        if manner == Manner::Usual && answer.is(Code::Ok) {
            let identity = identity?;
            answer.must(identity.user_id == self.user_id, "the same userId as before")?;
            self.token.replace(identity.token);
        }
        Ok(answer)
    }

    /// A bet that is not sent yet.
    pub fn new_bet(&self) -> Rc<Bet> {
        self.new_bet_with(|_| {})
    }

    pub fn new_bet_with(&self, change: impl FnOnce(&mut Call)) -> Rc<Bet> {
        let subject = &self.caller.subject;
        let random = Builder::from_custom_bytes(Uuid::new_v4().into_bytes()).into_uuid();
        let id: TransactionId = random.to_string().parse().expect("it is a UUID of version 8");
        let mut call = Call {
            id: 0,
            action: Action::Bet,
            transaction_id: id.bet(),
            stake: StakeId(0),
            user_id: self.user_id.clone(),
            game: subject.game.to_owned(),
            denomination: subject.denomination,
            stake_amount: Money(STAKE),
            bonus_id: None,
            table_id: None,
        };
        change(&mut call);
        if subject.games.get(&call.game).is_some_and(|edge| edge.game().about().shared_round == Some("room"))
        {
            call.table_id = Some(random.simple().to_string()[..8].to_uppercase());
        }
        let bet = Rc::new(Bet { call, token: self.token.borrow().clone(), state: State::Unsent.into() });
        self.bets.borrow_mut().push(bet.clone());
        bet
    }

    /// A new bet, which the wallet must accept.
    pub async fn place(&self) -> Verdict<Rc<Bet>> {
        let bet = self.new_bet();
        self.send(&bet, Action::Bet).await.ok()?;
        Ok(bet)
    }

    pub async fn send(&self, bet: &Bet, action: Action) -> Answer {
        self.send_as(bet, action, Manner::Usual).await
    }

    pub async fn send_as(&self, bet: &Bet, action: Action, manner: Manner) -> Answer {
        let id = bet.call.transaction_id;
        let transaction_id = if action == Action::Bet { id } else { id.closing() };
        let answer =
            self.caller.call(&Call { action, transaction_id, ..bet.call.clone() }, &bet.token, manner).await;
        match (action, bet.state.get()) {
            (Action::Bet, State::Unsent) if answer.is_refusal() => bet.state.set(State::Refused),
            (Action::Bet, State::Unsent | State::Refused) => bet.state.set(State::Open),
            (Action::Bet, _) => {}
            (Action::Withdraw { result }, State::Open) if answer.is(Code::Ok) => {
                self.winnings.update(|sum| sum + result.0 - bet.call.amount().0);
                bet.state.set(State::Closed);
            }
            _ if answer.is(Code::Ok) => bet.state.set(State::Closed),
            _ => {}
        }
        answer
    }

    /// The balance, less the opening one. Without a refresh, a round that returns its stake tells it.
    async fn difference(&self) -> Verdict<i64> {
        let answer = if self.is_refreshable.get() {
            self.refresh(Manner::Usual).await?
        } else {
            self.send(&*self.place().await?, pay(STAKE)).await
        };
        let balance = answer.reply.balance.filter(|_| answer.is(Code::Ok));
        answer.must(balance.is_some(), "OK and the balance")?;
        Ok(balance.unwrap_or_default().0.saturating_sub(self.opening_balance.0))
    }

    /// The balance must be `change` away from the opening one.
    pub async fn expect(&self, change: i64, after: &str) -> Verdict {
        let found = self.difference().await?;
        if found == change {
            return Ok(());
        }
        let [found, wanted] =
            [found, change].map(|change| self.describe(Money(self.opening_balance.0.saturating_add(change))));
        Err(format!("after {after} the balance must be {wanted}, but it is {found}"))
    }

    /// Closes the rule's bets, and undoes what they have won or lost with one more round. A rule that passed has
    /// done both itself, but for bets that may or may not have been booked.
    pub async fn put_back(&self, has_failed: bool) -> Verdict {
        let is_doubtful = |bet: &Rc<Bet>| match bet.state.get() {
            State::Open => true,
            State::Refused => has_failed,
            State::Unsent | State::Closed => false,
        };
        let (bets, winnings) = (self.bets.take(), self.winnings.take());
        let is_untouched = bets.iter().all(|bet| bet.state.get() == State::Unsent);
        if is_untouched || !(has_failed || bets.iter().any(is_doubtful)) {
            return Ok(());
        }
        self.caller.transcript.note("To put the balance back:");
        let mut open = Vec::new();
        for bet in bets.into_iter().filter(is_doubtful) {
            let answer = self.send(&bet, Action::Rollback).await;
            let is_over = answer.ends_rollback() || bet.state.get() == State::Refused;
            if !is_over && !self.send(&bet, pay(bet.call.amount().0)).await.is(Code::Ok) {
                open.push(bet.call.transaction_id.to_string());
            }
        }
        if !open.is_empty() {
            return Err(format!(
                "the wallet closes none of these bets, which it may have booked: {}",
                open.join(", ")
            ));
        }
        let corrected = self.correct(winnings).await;
        self.winnings.take();
        let open = self.bets.take().into_iter().filter(|bet| bet.state.get() == State::Open);
        corrected.map_err(|cause| {
            open.fold(cause, |cause, bet| format!("{cause}; the bet {} may be open", bet.call.transaction_id))
        })
    }

    async fn correct(&self, winnings: i64) -> Verdict {
        let surplus = self.difference().await?;
        let is_ours = surplus.saturating_abs() <= LARGEST_CORRECTION;
        let undone = if is_ours { surplus } else { winnings };
        if undone != 0 {
            // It never pays 0, which may be just what this wallet gets wrong.
            let bet = self.new_bet_with(|call| call.stake_amount = Money(STAKE + undone.max(0)));
            self.send(&bet, Action::Bet).await.ok()?;
            self.send(&bet, pay(STAKE - undone.min(0))).await.ok()?;
        }
        if !is_ours {
            let rest = self.describe(Money(surplus.saturating_sub(undone)));
            return Err(format!(
                "it has changed by {rest} beside the check's rounds, which is too much to undo"
            ));
        }
        if undone == 0 { Ok(()) } else { self.expect(0, "a round to correct it").await }
    }
}

pub fn pay(result: i64) -> Action {
    Action::Withdraw { result: Money(result) }
}

async fn why_not_signed_in(caller: &Caller, answer: &Answer) -> String {
    let (currency, summary) = (caller.subject.denomination.currency, &answer.reply.summary);
    let others = format!("it takes {currency}, and the ids in --operator and --game");
    match answer.reply.code {
        _ if !answer.is_reached => format!("the wallet cannot be reached; check --url. {summary}"),
        Some(Code::InvalidToken) => {
            "the wallet does not know the token, or it has expired; check --token".into()
        }
        Some(Code::AccountLocked | Code::AccountInvalid) => "the wallet does not let this player play".into(),
        Some(Code::GameDisabled) => "the wallet has this game disabled; name another with --game".into(),
        code => {
            let (forged, _) = caller.init(&caller.subject.token, false, Manner::WrongSignature).await;
            match (forged.reply.summary == *summary, code) {
                (false, _) => {
                    format!("the wallet seems to take the secret, but not the init; check that {others}")
                }
                (true, Some(_)) => {
                    format!(
                        "the wallet answers as it does to a wrong signature; check --secret, and then that {others}"
                    )
                }
                (true, None) => "the reply has no code that counts; check --url and --secret".into(),
            }
        }
    }
}
