//! What docs/integration.md demands of a wallet. A rule that passes has seen the balance back where it began, or leaves
//! a bet open to be rolled back.

use croupier_ledger::{Action, Code};
use croupier_rules::money::Money;
use futures_util::future::{LocalBoxFuture, join, join_all};
use uuid::Uuid;

use super::caller::{Answer, Manner};
use super::player::{Bet, STAKE, TestPlayer, Verdict, pay};

/// A race is not lost every time.
const RACES: usize = 5;
const COPIES: usize = 4;
/// Each gives the stake back.
const CLOSINGS: [Action; 2] = [Action::Withdraw { result: Money(STAKE) }, Action::Rollback];

pub struct Rule {
    pub name: &'static str,
    pub demand: &'static str,
    /// The later rules build on it.
    pub is_basic: bool,
    pub check: for<'a> fn(&'a TestPlayer<'a>) -> LocalBoxFuture<'a, Verdict>,
}

macro_rules! rules {
    ($($check:ident, $is_basic:literal, $demand:literal;)*) => {
        &[$(Rule {
            name: stringify!($check),
            demand: $demand,
            is_basic: $is_basic,
            check: |player| Box::pin($check(player)),
        }),*]
    };
}

pub const RULES: &[Rule] = rules! {
    refresh, true, "A refresh names the same player or is refused, and leaves the token valid";
    round, true, "A bet takes its `amount`, and a withdraw adds its `result`";
    loss, false, "A withdraw of 0 is accepted, and adds nothing";
    rollback, false, "A rollback gives the stake back";
    balance, false, "Each reply has the balance after its call";
    games, false, "Each game's calls are accepted, unless it is disabled";
    free_bet, false, "A free bet takes nothing, its win is paid, and its rollback adds nothing";
    signature, false, "A call with a wrong signature, or none, is not accepted and moves nothing";
    raw_body, false, "The signature is checked against the body as it came";
    unknown_token, false, "An init or a bet with an unknown token is refused, and moves nothing";
    funds, false, "A bet above the balance gets INSUFFICIENT_FUNDS, and moves nothing";
    repeated_bet, false, "A repeated bet gets OK, and moves nothing";
    repeated_closing, false, "A repeated withdraw or rollback gets OK, and moves nothing";
    closing_id, false, "Of a withdraw and a rollback with one id, the second gets OK and moves nothing";
    expired_token, false, "A withdraw or rollback is accepted whatever has become of its token";
    early_rollback, false, "A rollback before its bet moves nothing, and that bet costs nothing in the end";
    concurrent_calls, false, "A bet and the withdraw of another, sent at once, both count";
    concurrent_repeats, false, "Copies of a withdraw or rollback, sent at once, count once";
    concurrent_rollback, false, "A bet and its rollback, sent at once, cost nothing";
};

async fn refresh(player: &TestPlayer<'_>) -> Verdict {
    let answer = player.refresh(Manner::Usual).await?;
    answer.must(answer.is(Code::Ok) || answer.is_refusal(), "OK or a refusal by name")?;
    if answer.is_refusal() {
        player.is_refreshable.set(false);
        player.caller.transcript.note("So from here a round that returns its stake reads the balance.");
    }
    // Only a bet shows that the token still holds. All else about it is for the next rule.
    let answer = player.send(&player.new_bet(), Action::Bet).await;
    answer.must(!answer.is(Code::InvalidToken), "past the token's check after a refresh")
}

async fn round(player: &TestPlayer<'_>) -> Verdict {
    let mut change = 0;
    for result in [STAKE + 7, STAKE - 7] {
        let bet = player.place().await?;
        player.expect(change - STAKE, "the bet").await?;
        player.send(&bet, pay(result)).await.ok()?;
        change += result - STAKE;
        player.expect(change, "the withdraw").await?;
    }
    Ok(())
}

async fn loss(player: &TestPlayer<'_>) -> Verdict {
    player.send(&*player.place().await?, pay(0)).await.ok()?;
    player.expect(-STAKE, "a lost round").await?;
    player.send(&*player.place().await?, pay(2 * STAKE)).await.ok()?;
    player.expect(0, "a round that won it back").await
}

async fn rollback(player: &TestPlayer<'_>) -> Verdict {
    player.send(&*player.place().await?, Action::Rollback).await.ok()?;
    player.expect(0, "the rollback").await
}

async fn balance(player: &TestPlayer<'_>) -> Verdict {
    for closing in CLOSINGS {
        let bet = player.new_bet();
        for (action, change) in [(Action::Bet, -STAKE), (closing, 0)] {
            let (answer, wanted) =
                (player.send(&bet, action).await, Money(player.opening_balance.0 + change));
            answer.ok()?;
            answer.must(
                answer.reply.balance == Some(wanted),
                &format!("a balance of {}", player.describe(wanted)),
            )?;
        }
    }
    player.expect(0, "two rounds that returned their stakes").await
}

async fn games(player: &TestPlayer<'_>) -> Verdict {
    for (game, _) in player.caller.subject.games.iter() {
        let bet = player.new_bet_with(|call| call.game = game.to_owned());
        let answer = player.send(&bet, Action::Bet).await;
        if !answer.is(Code::GameDisabled) {
            answer.ok()?;
            player.send(&bet, pay(STAKE)).await.ok()?;
        }
    }
    player.expect(0, "rounds that returned their stakes").await
}

async fn free_bet(player: &TestPlayer<'_>) -> Verdict {
    let subject = &player.caller.subject;
    if !subject.games.get(subject.game).is_some_and(|game| game.card().takes_free_bets) {
        player.caller.transcript.note("This game has no free bets, so none was sent.");
        return Ok(());
    }
    let bonus_id = format!("check-{}", Uuid::new_v4());
    for (closing, change) in [(Action::Rollback, 0), (pay(STAKE), STAKE)] {
        let bet = player.new_bet_with(|call| call.bonus_id = Some(bonus_id.clone()));
        player.send(&bet, Action::Bet).await.ok()?;
        player.expect(0, "the free bet").await?;
        player.send(&bet, closing).await.ok()?;
        player.expect(change, &format!("its {}", closing.name())).await?;
    }
    let bet = player.new_bet_with(|call| call.stake_amount = Money(2 * STAKE));
    player.send(&bet, Action::Bet).await.ok()?;
    player.send(&bet, pay(STAKE)).await.ok()?;
    player.expect(0, "a round that lost the win again").await
}

async fn signature(player: &TestPlayer<'_>) -> Verdict {
    let not_ok = |answer: Answer| answer.must(!answer.is(Code::Ok), "anything but OK");
    let open = player.place().await?;
    for manner in [Manner::WrongSignature, Manner::NoSignature] {
        not_ok(player.refresh(manner).await?)?;
        not_ok(player.send_as(&player.new_bet(), Action::Bet, manner).await)?;
        player.expect(-STAKE, &format!("a bet{}", manner.describe())).await?;
        for closing in CLOSINGS {
            not_ok(player.send_as(&open, closing, manner).await)?;
        }
        player.expect(-STAKE, &format!("closing calls{}", manner.describe())).await?;
    }
    player.send(&open, pay(STAKE)).await.ok()?;
    player.expect(0, "the true withdraw").await
}

async fn raw_body(player: &TestPlayer<'_>) -> Verdict {
    let bet = player.new_bet();
    for action in [Action::Bet, pay(STAKE)] {
        player.send_as(&bet, action, Manner::Spaced).await.ok()?;
    }
    player.expect(0, "a round that returned its stake").await
}

async fn unknown_token(player: &TestPlayer<'_>) -> Verdict {
    let caller = player.caller;
    let (init, _) = caller.init(&caller.subject.token, false, Manner::UnknownToken).await;
    init.must(init.is_refusal(), "INVALID_TOKEN")?;
    let bet = player.send_as(&player.new_bet(), Action::Bet, Manner::UnknownToken).await;
    bet.must(bet.is_refusal(), "INVALID_TOKEN")?;
    player.expect(0, "the refused bet").await
}

async fn funds(player: &TestPlayer<'_>) -> Verdict {
    let bet = player.new_bet_with(|call| call.stake_amount = Money(player.opening_balance.0 + 1));
    let answer = player.send(&bet, Action::Bet).await;
    answer.must(answer.is(Code::InsufficientFunds), "INSUFFICIENT_FUNDS")?;
    answer
        .must(answer.reply.balance.is_none_or(|shown| shown == player.opening_balance), "the true balance")?;
    player.expect(0, "the refused bet").await
}

async fn repeated_bet(player: &TestPlayer<'_>) -> Verdict {
    let bet = player.place().await?;
    player.send(&bet, Action::Bet).await.ok()?;
    player.expect(-STAKE, "the repeat").await?;
    player.send(&bet, pay(STAKE)).await.ok()?;
    player.expect(0, "the withdraw").await
}

async fn repeated_closing(player: &TestPlayer<'_>) -> Verdict {
    for closing in CLOSINGS {
        close_twice(player, closing, closing).await?;
    }
    Ok(())
}

async fn closing_id(player: &TestPlayer<'_>) -> Verdict {
    let [withdraw, rollback] = CLOSINGS;
    close_twice(player, withdraw, rollback).await?;
    close_twice(player, rollback, withdraw).await
}

async fn close_twice(player: &TestPlayer<'_>, first: Action, second: Action) -> Verdict {
    let bet = player.place().await?;
    player.send(&bet, first).await.ok()?;
    player.send(&bet, second).await.ok()?;
    player.expect(0, &format!("a {} and then a {}", first.name(), second.name())).await
}

/// The check cannot make a token expire, so one that the wallet does not know stands in for it.
async fn expired_token(player: &TestPlayer<'_>) -> Verdict {
    for closing in CLOSINGS {
        player.send_as(&*player.place().await?, closing, Manner::UnknownToken).await.ok()?;
        player.expect(0, &format!("the {}", closing.name())).await?;
    }
    Ok(())
}

async fn early_rollback(player: &TestPlayer<'_>) -> Verdict {
    let bet = player.new_bet();
    let early = player.send(&bet, Action::Rollback).await;
    early.must(early.ends_rollback(), "DEBIT_TRANSACTION_NOT_FOUND or OK")?;
    player.expect(0, "a rollback without a bet").await?;
    let late = player.send(&bet, Action::Bet).await;
    if early.is(Code::Ok) {
        late.must(late.is_refusal(), "a refusal by name, since its rollback got OK")?;
    } else if !late.is_refusal() {
        late.ok()?;
        player.send(&bet, Action::Rollback).await.ok()?;
    }
    player.expect(0, "the late bet and its rollback").await
}

async fn concurrent_calls(player: &TestPlayer<'_>) -> Verdict {
    for _ in 0..RACES {
        let (old, new) = (player.place().await?, player.new_bet());
        let (paid, placed) = join(player.send(&old, pay(STAKE)), player.send(&new, Action::Bet)).await;
        repeat_if_busy(player, &old, pay(STAKE), &paid).await?;
        if placed.is(Code::TemporaryError) {
            let answer = player.send(&new, Action::Rollback).await;
            answer.must(answer.ends_rollback(), "OK or DEBIT_TRANSACTION_NOT_FOUND")?;
        } else {
            placed.ok()?;
            player.send(&new, pay(STAKE)).await.ok()?;
        }
        player.expect(0, "two overlapping rounds that returned their stakes").await?;
    }
    Ok(())
}

/// As when the wallet is still working on a call that the server has given up and sent again.
async fn concurrent_repeats(player: &TestPlayer<'_>) -> Verdict {
    for closing in CLOSINGS.into_iter().cycle().take(RACES) {
        let bet = player.place().await?;
        for answer in join_all((0..COPIES).map(|_| player.send(&bet, closing))).await {
            repeat_if_busy(player, &bet, closing, &answer).await?;
        }
        player.expect(0, &format!("{COPIES} copies of a {}", closing.name())).await?;
    }
    Ok(())
}

async fn concurrent_rollback(player: &TestPlayer<'_>) -> Verdict {
    for _ in 0..RACES {
        let bet = player.new_bet();
        let (_, first) = join(player.send(&bet, Action::Bet), player.send(&bet, Action::Rollback)).await;
        if !first.is(Code::Ok) {
            let again = player.send(&bet, Action::Rollback).await;
            again.must(again.ends_rollback(), "OK or DEBIT_TRANSACTION_NOT_FOUND")?;
        }
        player.expect(0, "a bet and its rollback").await?;
    }
    Ok(())
}

/// A wallet may turn away a call that meets another, since the server sends it again.
async fn repeat_if_busy(player: &TestPlayer<'_>, bet: &Bet, closing: Action, answer: &Answer) -> Verdict {
    if answer.is(Code::TemporaryError) { player.send(bet, closing).await.ok() } else { answer.ok() }
}
