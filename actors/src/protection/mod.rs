//! Player protection in storage. The wallet's gate asks [`check`] about each stake of a protected player.

mod annulment;
pub(crate) mod audit;
mod changes;
mod marks;
mod sitting;
mod standing;
mod store;
mod tally;

use std::time::Duration;

use croupier_rules::protection::{self, Refusal};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::BigInt;

pub use annulment::annul_breaks;
pub use changes::{Change, Protection, ProtectionError, Update, open_account};
pub(crate) use marks::add_round;
pub use sitting::{Count, Sitting};
pub use standing::{LimitInForce, Standing};

use crate::storage::cached;
use crate::wallet::{StakeId, StakeRequest, Tx, WalletError};
use marks::Marks;

impl From<Refusal> for WalletError {
    fn from(refusal: Refusal) -> Self {
        WalletError::Protected(Box::new(refusal))
    }
}

/// # Errors
/// The player is on a break, or losing the stake would take them past a limit.
pub(crate) fn check(tx: &mut Tx, request: &StakeRequest) -> Result<(), WalletError> {
    let (account, now) = (request.account, tx.now());
    if let Some(running) = protection::longest(store::breaks(tx.db(), account.player)?, now) {
        return Err(Refusal::Break(running).into());
    }
    let by_currency = store::limits(tx.db(), account.player, now)?;
    // A free bet cannot lose the player anything.
    let Some(limits) = by_currency.get(&account.currency).filter(|_| request.bonus_id.is_none()) else {
        return Ok(());
    };
    match protection::excess(limits, &mut Marks::of(tx.db(), account)?, request.amount, now)? {
        Some(excess) => Err(Refusal::Loss(excess, tx.denomination(account.currency)?).into()),
        None => Ok(()),
    }
}

/// # Errors
/// The player's `latest` round began less than `minimum` ago.
pub(crate) fn check_pace(tx: &mut Tx, latest: Option<StakeId>, minimum: Duration) -> Result<(), WalletError> {
    let Some(latest) = latest.filter(|_| !minimum.is_zero()) else { return Ok(()) };
    let began = cached!("SELECT opened_at FROM stakes WHERE id = ?", latest)
        .returning::<BigInt>()
        .get_result(tx.db())
        .map(Timestamp)?;
    // A round that began in the future means that the clock was set back, which must not lock anybody out.
    if (began..began + minimum).contains(&tx.now()) {
        return Err(Refusal::TooSoon(began + minimum).into());
    }
    Ok(())
}
