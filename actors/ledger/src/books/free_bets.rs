//! Grants of free bets: a number of rounds at a fixed stake, until an expiry.

use croupier_rules::money::{AmountError, Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::players::PlayerId;
use super::{AccountKey, CurrencyTerms, Ending, StakeRequest, Tx};
use crate::error::WalletError;
use crate::text::find_in_any_form;
use crate::{cached, row, sql, wraps_wallet_errors};

const MAX_LIVE_GRANTS: usize = 100;
const MAX_FREE_BETS: u32 = 1000;

#[derive(Debug, thiserror::Error)]
pub enum BonusError {
    /// Also the answer for another player's grant, whose existence is not this player's business.
    #[error("Bonus not found")]
    NotFound,
    #[error("A different bonus with this id exists")]
    ExistsWithDifferentTerms,
    #[error("This bonus has no free bets left")]
    Spent,
    #[error("This bonus has expired")]
    Expired,
    #[error("This bonus was cancelled")]
    Cancelled,
    #[error("Invalid amount: this bonus is played at {0}")]
    WrongStake(String),
    #[error("Invalid count: it must be from 1 to {MAX_FREE_BETS}")]
    InvalidCount,
    #[error("Invalid expiresAt: it has passed")]
    ExpiresInThePast,
    #[error("This player already has {MAX_LIVE_GRANTS} live bonuses")]
    TooMany,
    #[error(transparent)]
    Amount(#[from] AmountError),
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(BonusError);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BonusStatus {
    Created,
    Active,
    Completed,
    Expired,
    Cancelled,
}

impl BonusStatus {
    pub fn is_live(self) -> bool {
        matches!(self, BonusStatus::Created | BonusStatus::Active)
    }
}

row! {
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct NewGrant {
        pub bonus_id: String,
        pub account: AccountKey,
        pub count: u32,
        pub bet_amount: Money,
        pub expires_at: Timestamp,
        pub campaign: Option<String>,
        /// The most that all its free bets win together. It ends once they have.
        pub max_win: Option<Money>,
    }
}

row! {
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct Grant {
        pub terms: NewGrant,
        pub available: u32,
        pub played: i64,
        pub created_at: Timestamp,
        pub win_sum: Money,
        open_rounds: i64,
        activated: bool,
        cancelled: bool,
    }
}

/// The query for the grants that `$rest` selects.
macro_rules! select_grants {
    ($rest:literal) => {
        concat!(
            "SELECT bonus_id, player_id, currency, count, bet_amount, expires_at, campaign, max_win,
                    iif(max_win IS win_sum, 0, available), count - available - open_rounds, created_at, win_sum,
                    open_rounds, activated, cancelled
             FROM bonuses ",
            $rest
        )
    };
}
pub(super) use select_grants;

impl Grant {
    pub fn status(&self, now: Timestamp) -> BonusStatus {
        if self.cancelled {
            BonusStatus::Cancelled
        } else if self.available == 0 && self.open_rounds == 0 {
            BonusStatus::Completed
        } else if self.available > 0 && self.terms.expires_at <= now {
            BonusStatus::Expired
        } else if self.activated {
            BonusStatus::Active
        } else {
            BonusStatus::Created
        }
    }

    /// What its next round may pay, if it has a cap.
    pub fn left_to_win(&self) -> Option<Money> {
        self.terms.max_win.map(|most| Money(most.0 - self.win_sum.0))
    }

    /// Its `win_sum` may yet grow, even if it has expired or was cancelled.
    pub fn is_in_play(&self) -> bool {
        self.open_rounds > 0
    }

    fn check_live(&self, now: Timestamp) -> Result<(), BonusError> {
        match self.status(now) {
            BonusStatus::Created | BonusStatus::Active => Ok(()),
            BonusStatus::Completed => Err(BonusError::Spent),
            BonusStatus::Expired => Err(BonusError::Expired),
            BonusStatus::Cancelled => Err(BonusError::Cancelled),
        }
    }
}

/// As the operator or the staff name it. Players only repeat the id that we gave them.
fn find_named(tx: &mut Tx, bonus_id: &str) -> QueryResult<Option<Grant>> {
    find_in_any_form(bonus_id, |form| find(tx, form))
}

fn find(tx: &mut Tx, bonus_id: &str) -> QueryResult<Option<Grant>> {
    cached!(select_grants!("WHERE bonus_id = ?"), bonus_id).get_result(tx.ledger_db()).optional()
}

impl Grant {
    /// # Errors
    /// Storage fails.
    pub fn named(tx: &mut Tx, bonus_id: &str) -> Result<Option<Grant>, WalletError> {
        Ok(find_named(tx, bonus_id)?)
    }

    /// # Errors
    /// Nobody could play such free bets.
    pub fn check_terms(
        tx: &mut Tx,
        currency: Currency,
        count: u32,
        bet_amount: Money,
        expires_at: Timestamp,
    ) -> Result<(), BonusError> {
        let terms = CurrencyTerms::find(tx.ledger_db(), currency)?
            .filter(|terms| terms.enabled)
            .ok_or(WalletError::CurrencyDisabled(currency))?;
        terms.denomination.check_limits(bet_amount, terms.min_bet, terms.max_bet)?;
        if !(1..=MAX_FREE_BETS).contains(&count) {
            return Err(BonusError::InvalidCount);
        }
        if expires_at <= tx.now() { Err(BonusError::ExpiresInThePast) } else { Ok(()) }
    }

    /// Grants free bets, once for each `bonus_id`.
    ///
    /// # Errors
    /// The id names a different grant, or the terms are not playable.
    pub fn give(tx: &mut Tx, new: &NewGrant) -> Result<Grant, BonusError> {
        if let Some(earlier) = find_named(tx, &new.bonus_id)? {
            let repeated = NewGrant { bonus_id: earlier.terms.bonus_id.clone(), ..new.clone() };
            return if earlier.terms == repeated {
                Ok(earlier)
            } else {
                Err(BonusError::ExistsWithDifferentTerms)
            };
        }
        let AccountKey { player, currency } = new.account;
        Grant::check_terms(tx, currency, new.count, new.bet_amount, new.expires_at)?;
        if load(tx, player, &[], &[])?.len() >= MAX_LIVE_GRANTS {
            return Err(BonusError::TooMany);
        }
        tx.open_account(new.account)?;
        cached!(
            "INSERT INTO bonuses (bonus_id, player_id, currency, count, bet_amount, expires_at, campaign, max_win,
                                  created_at, available, open_rounds, win_sum, activated, cancelled)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?4, 0, 0, false, false)",
            &new.bonus_id,
            player,
            &currency,
            new.count,
            new.bet_amount,
            new.expires_at,
            new.campaign.as_ref(),
            new.max_win,
            tx.now()
        )
        .execute(tx.ledger_db())?;
        find(tx, &new.bonus_id)?.ok_or(BonusError::NotFound)
    }

    /// Takes back all of a player's free bets.
    ///
    /// # Errors
    /// Storage fails.
    pub fn cancel_all(tx: &mut Tx, player: PlayerId) -> Result<(), BonusError> {
        let (now, grants) = (tx.now(), load(tx, player, &[], &[])?);
        let mut live = grants.iter().filter(|grant| grant.status(now).is_live());
        live.try_for_each(|grant| Grant::cancel(tx, &grant.terms.bonus_id).map(drop))
    }

    /// Takes back the free bets that are left. A round that is open plays on.
    ///
    /// # Errors
    /// There is no such grant, or it has ended in another way.
    pub fn cancel(tx: &mut Tx, bonus_id: &str) -> Result<Grant, BonusError> {
        let grant = find_named(tx, bonus_id)?.ok_or(BonusError::NotFound)?;
        let bonus_id = &grant.terms.bonus_id;
        if !grant.cancelled {
            grant.check_live(tx.now())?;
            sql!("UPDATE bonuses SET cancelled = true WHERE bonus_id = ?", bonus_id)
                .execute(tx.ledger_db())?;
        }
        Ok(Grant { cancelled: true, ..grant })
    }
}

pub(crate) fn load(
    tx: &mut Tx,
    player: PlayerId,
    connected: &[Currency],
    also: &[String],
) -> QueryResult<Vec<Grant>> {
    let also = serde_json::Value::from(also).to_string();
    let live = cached!(
        select_grants!(
            "WHERE player_id = ?
               AND (NOT cancelled AND available > 0 AND expires_at > ? AND max_win IS NOT win_sum
                    OR open_rounds > 0 OR bonus_id IN (SELECT value FROM json_each(?)))
             ORDER BY expires_at, created_at, bonus_id"
        ),
        player,
        tx.now(),
        &also
    );
    let mut grants: Vec<Grant> = live.load(tx.ledger_db())?;
    for grant in grants
        .iter_mut()
        .filter(|grant| !grant.activated && connected.contains(&grant.terms.account.currency))
    {
        sql!("UPDATE bonuses SET activated = true WHERE bonus_id = ?", &grant.terms.bonus_id)
            .execute(tx.ledger_db())?;
        grant.activated = true;
    }
    Ok(grants)
}

pub(crate) fn check_playable(
    tx: &mut Tx,
    bonus_id: &str,
    account: AccountKey,
    stake: Money,
) -> Result<Grant, BonusError> {
    let grant =
        find(tx, bonus_id)?.filter(|grant| grant.terms.account == account).ok_or(BonusError::NotFound)?;
    grant.check_live(tx.now())?;
    if grant.available == 0 {
        return Err(BonusError::Spent);
    }
    if stake != grant.terms.bet_amount {
        return Err(BonusError::WrongStake(
            tx.denomination(account.currency)?.describe(grant.terms.bet_amount),
        ));
    }
    Ok(grant)
}

/// Uses up the free bet behind a stake, if it is one.
pub(super) fn take_one(tx: &mut Tx, request: &StakeRequest) -> Result<(), WalletError> {
    let Some(bonus_id) = &request.bonus_id else { return Ok(()) };
    let grant =
        check_playable(tx, bonus_id, request.account, request.amount).map_err(|refusal| match refusal {
            BonusError::Wallet(error) => error,
            _ => WalletError::Stale,
        })?;
    // A round that is open may yet win all that is left.
    if grant.left_to_win().is_some_and(|left| request.max_payout > left || grant.is_in_play()) {
        return Err(WalletError::Stale);
    }
    cached!(
        "UPDATE bonuses SET available = available - 1, open_rounds = open_rounds + 1 WHERE bonus_id = ?",
        bonus_id
    )
    .execute(tx.ledger_db())?;
    Ok(())
}

/// Adds a finished round's win to its grant. A refunded round comes back as a free bet.
pub(super) fn end_round(tx: &mut Tx, bonus_id: &str, ending: Ending) -> QueryResult<()> {
    let (returned, win) = match ending {
        Ending::Settled(win) => (0_u32, win),
        Ending::Refunded => (1, Money::ZERO),
        Ending::Void => return Ok(()),
    };
    cached!(
        "UPDATE bonuses SET available = available + ?, open_rounds = open_rounds - 1, win_sum = win_sum + ?
         WHERE bonus_id = ?",
        returned,
        win,
        bonus_id
    )
    .execute(tx.ledger_db())
    .map(drop)
}
