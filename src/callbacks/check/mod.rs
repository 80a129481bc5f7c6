//! `croupier check-wallet`: tries an operator's wallet against docs/integration.md. Its calls are built, signed, sent
//! and read by the code that the server uses.

mod caller;
mod player;
mod rules;
mod transcript;

use std::io::Write;

use anyhow::bail;
use croupier_ledger::SessionToken;
use croupier_rules::money::Denomination;
use tokio_util::sync::CancellationToken;

use crate::kit::GameList;
use crate::settings::WalletSettings;
use caller::Caller;
use player::TestPlayer;
use rules::RULES;

const NOT_CHECKED: &str = "No check from outside can show that a locked player is paid, that ids are kept for days, or \
                           that a crash books a call whole or not at all.";

/// What is checked.
pub struct Subject {
    pub wallet: WalletSettings,
    pub token: SessionToken,
    pub denomination: Denomination,
    pub operator_id: String,
    pub game: &'static str,
    pub games: GameList,
}

/// Returns whether every rule passed. It writes only between rules, so a closed pipe leaves no bet open.
///
/// # Errors
/// The check cannot begin, and has moved nothing; or `out` cannot be written.
pub async fn run(
    subject: Subject,
    interrupted: &CancellationToken,
    out: &mut impl Write,
) -> anyhow::Result<bool> {
    let caller = Caller::new(subject).await?;
    let signed_in = TestPlayer::sign_in(&caller).await;
    let flaw = signed_in.as_ref().err().map(String::as_str);
    caller.transcript.print(out, "init", "`init` says whose the token is, and gives their balance", flaw)?;
    let Ok(player) = signed_in else { bail!("the check cannot begin, and has moved no money") };

    let (mut passed, mut failed, mut leftover) = (1, Vec::new(), None);
    for rule in RULES {
        if interrupted.is_cancelled() {
            break;
        }
        let flaw = (rule.check)(&player).await.err();
        leftover = player.put_back(flaw.is_some()).await.err();
        let flaw = flaw.or_else(|| leftover.clone());
        caller.transcript.print(out, rule.name, rule.demand, flaw.as_deref())?;
        match flaw {
            Some(_) => failed.push(rule.name),
            None => passed += 1,
        }
        if leftover.is_some() || (flaw.is_some() && rule.is_basic) {
            break;
        }
    }

    let (total, found) = (RULES.len() + 1, player.describe(player.opening_balance));
    write!(out, "{passed} of {total} rules passed.")?;
    if !failed.is_empty() {
        write!(out, " Failed: {}.", failed.join(", "))?;
    }
    if let untried @ 1.. = total - passed - failed.len() {
        write!(out, " The check stopped with {untried} not tried.")?;
    }
    match leftover {
        None => writeln!(out, "\nThe balance is {found}, as it was found.")?,
        Some(cause) => writeln!(
            out,
            "\nTHE BALANCE MAY NOT BE THE {found} THAT WAS FOUND, since the check could not put it back: {}. Look in your books.",
            caller.transcript.withhold(&cause)
        )?,
    }
    writeln!(out, "{NOT_CHECKED}")?;
    Ok(passed == total)
}
