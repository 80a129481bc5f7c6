//! The countries whose players are kept out.

use std::collections::BTreeSet;

use croupier_rules::country::Country;
use diesel::prelude::*;

use super::{PlayerId, Tx};
use crate::error::WalletError;
use crate::storage::Db;
use crate::{cached, sql, stored_as};

stored_as!(Country = |code: String| code.parse()?);

#[derive(Clone, Debug)]
pub struct DeniedCountries {
    pub list: BTreeSet<Country>,
    /// The list is not empty, but no player's country has ever been known.
    pub is_blind: bool,
}

impl DeniedCountries {
    /// # Errors
    /// Storage fails.
    pub fn read(db: &mut Db) -> QueryResult<Self> {
        let codes: Vec<Country> = sql!("SELECT code FROM denied_countries").load(db)?;
        let is_blind = !codes.is_empty()
            && sql!("SELECT NOT EXISTS (SELECT 1 FROM players WHERE coalesce(launch_country, seen_country) NOTNULL)")
                .get_result(db)?;
        Ok(DeniedCountries { list: codes.into_iter().collect(), is_blind })
    }
}

impl Tx<'_> {
    /// # Errors
    /// Storage fails.
    pub fn deny_countries(&mut self, list: &BTreeSet<Country>) -> QueryResult<()> {
        sql!("DELETE FROM denied_countries").execute(self.db())?;
        list.iter().try_for_each(|country| {
            sql!("INSERT INTO denied_countries VALUES (?)", country.code()).execute(self.db()).map(drop)
        })
    }

    /// # Errors
    /// Storage fails.
    pub fn set_launch_country(&mut self, player: PlayerId, country: Country) -> QueryResult<()> {
        sql!("UPDATE players SET launch_country = ? WHERE id = ?", country.code(), player)
            .execute(self.db())
            .map(drop)
    }

    /// Notes where a sign-in comes from. One that does not say leaves what was known.
    ///
    /// # Errors
    /// That country is denied, or the one that the player's launch named.
    pub fn admit_from(&mut self, player: PlayerId, seen: Option<Country>) -> Result<(), WalletError> {
        if let Some(seen) = seen {
            sql!("UPDATE players SET seen_country = ? WHERE id = ?", seen.code(), player)
                .execute(self.db())?;
        }
        check(self, player, None)
    }
}

/// Refuses a player if `present`, or either country that is stored for them, is denied.
pub(super) fn check(tx: &mut Tx, player: PlayerId, present: Option<Country>) -> Result<(), WalletError> {
    let denied: Option<Country> = cached!(
        "SELECT coalesce((SELECT code FROM denied_countries WHERE code = ?),
                         (SELECT code FROM denied_countries WHERE code = seen_country),
                         (SELECT code FROM denied_countries WHERE code = launch_country))
         FROM players WHERE id = ?",
        present.map(Country::code),
        player
    )
    .get_result(tx.ledger_db())?;
    denied.map_or(Ok(()), |country| Err(WalletError::CountryDenied(country)))
}
