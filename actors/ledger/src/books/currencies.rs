//! The currencies that the operator has set up, with their limits, and the display rates.

use std::collections::BTreeMap;
use std::sync::Arc;

use croupier_rules::money::{AmountError, Currency, Denomination};
use diesel::prelude::*;
use parking_lot::RwLock;
use rust_decimal::Decimal;

use super::{CurrencyTerms, TermsChange, Tx, standard_decimals};
use crate::error::WalletError;
use crate::storage::{Db, corrupt};
use crate::{cached, sql, stored_as, wraps_wallet_errors};

#[derive(Debug, thiserror::Error)]
pub enum CurrencyError {
    #[error("Invalid currency: {0} is neither an ISO 4217 code nor a supported coin")]
    Unknown(Currency),
    #[error("{0} has been used, so its decimals cannot change")]
    DecimalsFrozen(Currency),
    #[error("{field}: {cause}")]
    Amount { field: &'static str, cause: AmountError },
    #[error("{field}: {rule}")]
    Rule { field: &'static str, rule: &'static str },
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(CurrencyError);

stored_as!(Decimal = |text: String| text.parse().map_err(|_| "a rate is no number")?);

impl CurrencyTerms {
    /// As this transaction sees them. `None` for a currency that was never set up.
    ///
    /// # Errors
    /// Storage fails.
    pub fn find(db: &mut Db, currency: Currency) -> QueryResult<Option<CurrencyTerms>> {
        cached!(
            "SELECT code, decimals, enabled, min_bet, max_bet, max_win, default_bet, presets
             FROM currencies WHERE code = ?",
            &currency
        )
        .get_result(db)
        .optional()
    }
}

/// Every currency and rate, as of one commit.
#[derive(Debug, Default)]
pub struct Catalog {
    pub terms: BTreeMap<Currency, CurrencyTerms>,
    /// Units per US dollar. They never move money.
    pub rates: BTreeMap<Currency, Decimal>,
}

impl Catalog {
    fn load(db: &mut Db) -> QueryResult<Catalog> {
        let mut catalog = Catalog::default();
        for currency in sql!("SELECT code FROM currencies").load(db)? {
            catalog.terms.insert(currency, CurrencyTerms::find(db, currency)?.ok_or(diesel::NotFound)?);
        }
        catalog.rates.extend(sql!("SELECT code, rate FROM rates").load::<(Currency, Decimal)>(db)?);
        Ok(catalog)
    }

    pub fn all_enabled(&self) -> impl Iterator<Item = &CurrencyTerms> {
        self.terms.values().filter(|terms| terms.enabled)
    }

    /// # Errors
    /// The currency was never set up, or is switched off.
    pub fn enabled(&self, currency: Currency) -> Result<&CurrencyTerms, WalletError> {
        self.terms.get(&currency).filter(|terms| terms.enabled).ok_or(WalletError::CurrencyDisabled(currency))
    }

    /// Also for a currency that is switched off, whose balances and open rounds remain.
    ///
    /// # Errors
    /// The currency was never set up.
    pub fn denomination(&self, currency: Currency) -> Result<Denomination, WalletError> {
        self.terms
            .get(&currency)
            .map(|terms| terms.denomination)
            .ok_or(WalletError::CurrencyDisabled(currency))
    }
}

/// The catalogue in memory. It is replaced after each commit that changes it.
#[derive(Clone, Default)]
pub struct Currencies(Arc<RwLock<Arc<Catalog>>>);

impl Currencies {
    pub fn current(&self) -> Arc<Catalog> {
        self.0.read().clone()
    }

    /// Sets up a currency or changes its terms. Open rounds keep the terms that they began with.
    ///
    /// # Errors
    /// The code is unknown, the terms contradict each other, or they change the decimals of a used currency.
    pub fn change(
        &self,
        tx: &mut Tx,
        currency: Currency,
        change: &TermsChange,
    ) -> Result<CurrencyTerms, CurrencyError> {
        let before = CurrencyTerms::find(tx.ledger_db(), currency)?;
        let terms = change.apply(currency, before.as_ref())?;
        if before.is_some_and(|before| before.denomination != terms.denomination)
            && is_used(tx.ledger_db(), currency)?
        {
            return Err(CurrencyError::DecimalsFrozen(currency));
        }
        let presets = serde_json::to_string(&terms.presets).map_err(corrupt)?;
        sql!(
            "INSERT INTO currencies VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (code) DO UPDATE SET
                 decimals = ?2, enabled = ?3, min_bet = ?4, max_bet = ?5, max_win = ?6, default_bet = ?7,
                 presets = ?8",
            &currency,
            terms.denomination.decimals,
            terms.enabled,
            terms.min_bet,
            terms.max_bet,
            terms.max_win,
            terms.default_bet,
            &presets
        )
        .execute(tx.ledger_db())?;
        self.reload(tx)?;
        Ok(terms)
    }

    /// Sets the rates named, and leaves the others.
    ///
    /// # Errors
    /// A code is unknown.
    pub fn set_rates(
        &self,
        tx: &mut Tx,
        new_rates: &BTreeMap<Currency, Decimal>,
    ) -> Result<(), CurrencyError> {
        for (&currency, rate) in new_rates {
            standard_decimals(currency).ok_or(CurrencyError::Unknown(currency))?;
            sql!("REPLACE INTO rates VALUES (?, ?)", &currency, &rate.to_string()).execute(tx.ledger_db())?;
        }
        Ok(self.reload(tx)?)
    }

    pub(crate) fn reload(&self, tx: &mut Tx) -> QueryResult<()> {
        let (catalog, shared) = (Catalog::load(tx.ledger_db())?, self.0.clone());
        tx.after_commit(move || *shared.write() = Arc::new(catalog));
        Ok(())
    }
}

/// The casino's own accounts in a currency are opened with its first use.
fn is_used(db: &mut Db, currency: Currency) -> QueryResult<bool> {
    let opened =
        sql!("SELECT EXISTS (SELECT 1 FROM accounts WHERE player_id IS NULL AND currency = ?)", &currency);
    Ok(currency == Currency::DEMO || opened.get_result(db)?)
}

impl Tx<'_> {
    /// Every currency and rate, as this transaction sees them.
    ///
    /// # Errors
    /// Storage fails.
    pub fn catalog(&mut self) -> Result<Catalog, WalletError> {
        Ok(Catalog::load(self.ledger_db())?)
    }

    /// [`Catalog::denomination`], as this transaction sees it.
    ///
    /// # Errors
    /// The currency was never set up.
    pub fn denomination(&mut self, currency: Currency) -> Result<Denomination, WalletError> {
        CurrencyTerms::find(self.ledger_db(), currency)?
            .map(|terms| terms.denomination)
            .ok_or(WalletError::CurrencyDisabled(currency))
    }
}
