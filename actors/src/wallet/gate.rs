//! Who may stake. Every stake of every game passes here, inside the transaction that takes it.

use diesel::prelude::*;
use diesel::sql_types::Bool;

use super::{StakeRequest, Tx, WalletError};
use crate::protection;
use crate::storage::cached;

pub(super) fn check(tx: &mut Tx, request: &StakeRequest) -> Result<(), WalletError> {
    request.session.iter().try_for_each(|session| session.check())?;
    let (blocked, protected, enabled, paused): (bool, bool, bool, bool) = cached!(
        "SELECT blocked, protected,
                EXISTS (SELECT 1 FROM currencies WHERE code = ? AND enabled),
                EXISTS (SELECT 1 FROM pauses WHERE game = ?) OR EXISTS (SELECT 1 FROM pauses WHERE game = 'all')
         FROM players WHERE id = ?",
        &request.account.currency,
        request.game,
        request.account.player
    )
    .returning::<(Bool, Bool, Bool, Bool)>()
    .get_result(tx.db())?;
    if blocked {
        Err(WalletError::Blocked)
    } else if !enabled {
        Err(WalletError::CurrencyDisabled(request.account.currency))
    } else if paused {
        Err(WalletError::Paused)
    } else if protected {
        protection::check(tx, request)
    } else {
        Ok(())
    }
}
