//! Who may stake. Every stake of every game passes here, inside the transaction that takes it.

use croupier_rules::money::Currency;
use croupier_rules::protection::{self, Refusal};

use super::loss_marks::Marks;
use super::{StakeRequest, Tx, countries, limits};
use crate::cached;
use crate::error::WalletError;

pub(crate) fn check(tx: &mut Tx, game: &str, request: &StakeRequest) -> Result<(), WalletError> {
    request.session.iter().try_for_each(|session| session.check())?;
    let (blocked, protected, denies_countries, enabled, paused): (bool, bool, bool, bool, bool) = cached!(
        "SELECT blocked, protected, EXISTS (SELECT 1 FROM denied_countries),
                EXISTS (SELECT 1 FROM currencies WHERE code = ? AND enabled),
                EXISTS (SELECT 1 FROM pauses WHERE game = ?) OR EXISTS (SELECT 1 FROM pauses WHERE game = 'all')
         FROM players WHERE id = ?",
        &request.account.currency,
        game,
        request.account.player
    )
    .get_result(tx.ledger_db())?;
    if denies_countries && request.account.currency != Currency::DEMO {
        let present = request.session.as_ref().and_then(|session| session.country);
        countries::check(tx, request.account.player, present)?;
    }
    if blocked {
        Err(WalletError::Blocked)
    } else if !enabled {
        Err(WalletError::CurrencyDisabled(request.account.currency))
    } else if paused {
        Err(WalletError::Paused)
    } else if protected {
        check_limits(tx, request)
    } else {
        Ok(())
    }
}

/// Refuses a player who is on a break, or whom losing the stake would take past a limit.
fn check_limits(tx: &mut Tx, request: &StakeRequest) -> Result<(), WalletError> {
    let (account, now) = (request.account, tx.now());
    if let Some(running) = protection::longest(limits::breaks(tx.ledger_db(), account.player)?, now) {
        return Err(Refusal::Break(running).into());
    }
    let by_currency = limits::limits(tx.ledger_db(), account.player, now)?;
    // A free bet cannot lose the player anything.
    let Some(in_currency) = by_currency.get(&account.currency).filter(|_| request.bonus_id.is_none()) else {
        return Ok(());
    };
    match protection::excess(in_currency, &mut Marks::of(tx.ledger_db(), account)?, request.amount, now)? {
        Some(excess) => Err(Refusal::Loss(excess, tx.denomination(account.currency)?).into()),
        None => Ok(()),
    }
}
