//! The currencies that the operator has set up, with their limits, and the display rates.

use std::collections::BTreeMap;
use std::sync::Arc;

use croupier_rules::money::{AmountError, Currency, Denomination, Money};
use diesel::prelude::*;
use parking_lot::RwLock;
use rust_decimal::Decimal;

use super::schema::accounts;
use super::{CurrencyTerms, TermsChange, Tx, standard_decimals};
use crate::error::WalletError;
use crate::storage::{Db, corrupt};
use crate::wraps_wallet_errors;

diesel::table! {
    currencies (code) {
        code -> Text,
        decimals -> Integer,
        enabled -> Bool,
        min_bet -> BigInt,
        max_bet -> BigInt,
        max_win -> BigInt,
        default_bet -> BigInt,
        presets -> Text,
    }
}

diesel::table! {
    rates (code) {
        code -> Text,
        rate -> Text,
    }
}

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

#[derive(Queryable, Insertable, AsChangeset)]
#[diesel(table_name = currencies)]
struct Row {
    code: String,
    decimals: i32,
    enabled: bool,
    min_bet: i64,
    max_bet: i64,
    max_win: i64,
    default_bet: i64,
    presets: String,
}

impl Row {
    fn new(terms: &CurrencyTerms) -> QueryResult<Row> {
        Ok(Row {
            code: terms.denomination.currency.to_string(),
            decimals: terms.denomination.decimals.into(),
            enabled: terms.enabled,
            min_bet: terms.min_bet.0,
            max_bet: terms.max_bet.0,
            max_win: terms.max_win.0,
            default_bet: terms.default_bet.0,
            presets: serde_json::to_string(&terms.presets).map_err(corrupt)?,
        })
    }

    fn into_terms(self) -> QueryResult<CurrencyTerms> {
        Ok(CurrencyTerms {
            denomination: Denomination {
                currency: self.code.parse().map_err(corrupt)?,
                decimals: self.decimals.try_into().map_err(corrupt)?,
            },
            enabled: self.enabled,
            min_bet: Money(self.min_bet),
            max_bet: Money(self.max_bet),
            max_win: Money(self.max_win),
            default_bet: Money(self.default_bet),
            presets: serde_json::from_str(&self.presets).map_err(corrupt)?,
        })
    }
}

impl CurrencyTerms {
    /// As this transaction sees them. `None` for a currency that was never set up.
    ///
    /// # Errors
    /// Storage fails.
    pub fn find(db: &mut Db, currency: Currency) -> QueryResult<Option<CurrencyTerms>> {
        let row = currencies::table.find(currency.as_str()).get_result::<Row>(db).optional()?;
        row.map(Row::into_terms).transpose()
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
        for row in currencies::table.load::<Row>(db)? {
            let terms = row.into_terms()?;
            catalog.terms.insert(terms.denomination.currency, terms);
        }
        for (code, rate) in rates::table.load::<(String, String)>(db)? {
            catalog.rates.insert(
                code.parse().map_err(corrupt)?,
                rate.parse().map_err(|_| corrupt("a rate is no number"))?,
            );
        }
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
        let row = Row::new(&terms)?;
        diesel::insert_into(currencies::table)
            .values(&row)
            .on_conflict(currencies::code)
            .do_update()
            .set(&row)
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
            let row = (rates::code.eq(currency.as_str()), rates::rate.eq(rate.to_string()));
            diesel::replace_into(rates::table).values(row).execute(tx.ledger_db())?;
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
        accounts::table.filter(accounts::player_id.is_null().and(accounts::currency.eq(currency.as_str())));
    Ok(currency == Currency::DEMO || diesel::select(diesel::dsl::exists(opened)).get_result(db)?)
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
