//! Setting limits and breaks.

use std::collections::BTreeSet;
use std::sync::Arc;

use croupier_rules::money::{Currency, Denomination, Money};
use croupier_rules::protection::{Break, BreakError, BreakKind, LossLimit, Party, Period};
use croupier_rules::time::Timestamp;
use tokio::sync::Mutex;

use super::LimitsAndBreaks;
use super::tally::Tally;
use crate::books::{AccountKey, PlayerId, Tx, limits as limit_rows, loss_marks};
use crate::error::WalletError;
use crate::runtime::steady_hour;
use crate::{Ledger, wraps_wallet_errors};

/// First limits that may be waiting for their history to be read.
const MAX_WAITING: usize = 1024;

type WantedLimit = (Period, Option<Money>);

/// What one party asks for. A `None` in either list asks for that limit or break to go.
pub struct Change {
    pub player: PlayerId,
    pub party: Party,
    /// In the minor units that [`open_account`] gave.
    pub limits: Option<(Currency, Vec<WantedLimit>)>,
    pub breaks: Vec<(BreakKind, Option<Timestamp>)>,
}

pub struct Update {
    pub before: LimitsAndBreaks,
    pub after: LimitsAndBreaks,
}

#[derive(Debug, thiserror::Error)]
pub enum ProtectionError {
    #[error(transparent)]
    Break(#[from] BreakError),
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(ProtectionError);

/// Readies an account for a limit. From then on its currency's decimals are frozen, so the limit keeps its worth.
///
/// # Errors
/// The currency is unknown.
pub fn open_account(tx: &mut Tx, account: AccountKey) -> Result<Denomination, WalletError> {
    let denomination = tx.denomination(account.currency)?;
    tx.open_account(account)?;
    Ok(denomination)
}

/// The one way to change a player's limits and breaks. Cloning it is cheap.
#[derive(Clone)]
pub struct Protection {
    ledger: Ledger,
    waiting: Line,
    /// Held while a history is read, which also leaves the other readers free.
    tallying: Arc<Mutex<()>>,
}

/// Who waits to have a history read. Each has one place, so that nobody can fill the line.
type Line = Arc<parking_lot::Mutex<BTreeSet<(PlayerId, Party)>>>;

struct Place(Line, (PlayerId, Party));

impl Place {
    fn take(line: &Line, change: &Change) -> Option<Place> {
        let (mut waiting, who) = (line.lock(), (change.player, change.party));
        (waiting.len() < MAX_WAITING && waiting.insert(who)).then(|| Place(line.clone(), who))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.0.lock().remove(&self.1);
    }
}

impl Protection {
    /// Call it inside an actix system.
    pub fn new(ledger: Ledger) -> Self {
        actix::spawn(keep_marks_out_of_the_future(ledger.clone()));
        Protection { ledger, waiting: Line::default(), tallying: Arc::default() }
    }

    /// Makes the whole change or none of it. `log` runs in the same job.
    ///
    /// # Errors
    /// A break would be shortened, or would end in the past.
    pub async fn change(
        &self,
        change: Change,
        log: impl FnOnce(&mut Tx, &Update) -> Result<(), WalletError> + Send + 'static,
    ) -> Result<LimitsAndBreaks, ProtectionError> {
        let limited =
            change.limits.as_ref().filter(|(_, wanted)| wanted.iter().any(|(_, amount)| amount.is_some()));
        let (mut tally, mut turn) = (None, None);
        if let Some(&(currency, _)) = limited {
            // A change that will be refused must not cost a reading of the history each time it is sent.
            let player = change.player;
            let taken = self.ledger.readers.read(move |db| limit_rows::breaks(db, player)).await?;
            check_breaks(&taken, &change, self.ledger.clock.now())?;
            let _place = Place::take(&self.waiting, &change).ok_or(WalletError::Busy)?;
            turn = Some(self.tallying.clone().lock_owned().await);
            let account = AccountKey { player: change.player, currency };
            tally = Some((Tally::prepare(&self.ledger, account).await?, account));
        }
        let changed = self.ledger.wallet.request(move |tx| {
            // The next tally must find this one's marks committed, even if this caller has gone away.
            tx.after_commit(move || drop(turn));
            let now = tx.now();
            let before = LimitsAndBreaks::read(tx.ledger_db(), change.player, now)?;
            change_breaks(tx, &change)?;
            tally.map(|(tally, account)| tally.finish(tx, account)).transpose()?;
            change_limits(tx, &change)?;
            let update = Update { before, after: LimitsAndBreaks::read(tx.ledger_db(), change.player, now)? };
            log(tx, &update)?;
            Ok(update.after)
        });
        changed.await
    }
}

/// A loss that a wrong clock dated in the future would count against its limit until then, and so would every later
/// one. Once the clock has proved steady, they count from that moment instead.
async fn keep_marks_out_of_the_future(ledger: Ledger) {
    loop {
        steady_hour(&*ledger.clock).await;
        let now = ledger.clock.now();
        let ahead = ledger.readers.read(move |db| loss_marks::accounts_ahead(db, now)).await;
        for account_id in ahead.unwrap_or_default() {
            // One that fails is found again in an hour.
            _ = ledger.wallet.submit(move |tx| loss_marks::bring_back(tx, account_id)).await;
        }
    }
}

fn check_breaks(taken: &[Break], change: &Change, now: Timestamp) -> Result<(), BreakError> {
    change.breaks.iter().try_for_each(|&(kind, wanted)| {
        let held = taken.iter().copied().find(|held| (held.kind, held.party) == (kind, change.party));
        kind.check_change(held, wanted, now)
    })
}

fn change_breaks(tx: &mut Tx, change: &Change) -> Result<(), ProtectionError> {
    check_breaks(&limit_rows::breaks(tx.ledger_db(), change.player)?, change, tx.now())?;
    for &(kind, wanted) in &change.breaks {
        if let Some(until) = wanted {
            limit_rows::save_break(
                tx.ledger_db(),
                change.player,
                Break { kind, party: change.party, until },
            )?;
        }
    }
    Ok(())
}

fn change_limits(tx: &mut Tx, &Change { player, party, ref limits, .. }: &Change) -> Result<(), WalletError> {
    let Some(&(currency, ref wanted)) = limits.as_ref() else { return Ok(()) };
    let now = tx.now();
    let standing = limit_rows::limits(tx.ledger_db(), player, now)?.remove(&currency).unwrap_or_default();
    for &(period, amount) in wanted {
        let limit = match standing.iter().find(|held| (held.period, held.party) == (period, party)) {
            Some(held) => Some(held.changed_to(amount, now)),
            None => amount.map(|amount| LossLimit { period, party, amount, pending: None }),
        };
        if let Some(limit) = limit {
            limit_rows::save_limit(tx.ledger_db(), AccountKey { player, currency }, limit)?;
        }
    }
    Ok(())
}
