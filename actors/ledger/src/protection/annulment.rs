//! Annulling a break that should never have been taken, such as one set with a stolen token.

use std::time::Duration;

use croupier_rules::protection::{Break, Party};

use super::{LimitsAndBreaks, Update};
use crate::books::{PlayerId, Tx, limits as limit_rows};
use crate::error::WalletError;

/// Long enough that no break can be talked away in the heat of the moment.
const NOTICE: Duration = Duration::from_secs(7 * 24 * 3600);

/// Makes the party's breaks end in seven days. `None` if none of them runs longer than that.
///
/// # Errors
/// Storage fails.
pub fn annul_breaks(tx: &mut Tx, player: PlayerId, party: Party) -> Result<Option<Update>, WalletError> {
    let (now, until) = (tx.now(), tx.now() + NOTICE);
    let before = LimitsAndBreaks::read(tx.ledger_db(), player, now)?;
    for &taken in before.breaks.iter().filter(|taken| taken.party == party && taken.until > until) {
        limit_rows::save_break(tx.ledger_db(), player, Break { until, ..taken })?;
    }
    let after = LimitsAndBreaks::read(tx.ledger_db(), player, now)?;
    Ok(before.breaks.iter().any(|taken| !after.breaks.contains(taken)).then_some(Update { before, after }))
}
