//! One currency's terms, and what makes them valid.

use croupier_rules::money::{Currency, Denomination, Money};

use super::CurrencyError;
use crate::{row, stored_as};

const MAX_PRESETS: usize = 8;
const COINS_OF_6_DECIMALS: [&str; 5] = ["ADA", "TRX", "USDC", "USDT", "XRP"];
/// These have 8 decimals or more, and 8 is the most that we keep.
const FINER_COINS: [&str; 11] =
    ["BCH", "BNB", "BTC", "DASH", "DOGE", "ETC", "ETH", "LTC", "TON", "XMR", "ZEC"];

pub fn is_coin(currency: Currency) -> bool {
    COINS_OF_6_DECIMALS.iter().chain(&FINER_COINS).any(|&code| code == currency.as_str())
}

/// The decimals that a currency starts with; `None` for a code that cannot be enabled.
pub fn standard_decimals(currency: Currency) -> Option<u8> {
    if currency == Currency::DEMO {
        Some(2)
    } else if COINS_OF_6_DECIMALS.contains(&currency.as_str()) {
        Some(6)
    } else if is_coin(currency) {
        Some(8)
    } else {
        // Metals and units of account have no minor unit in the standard.
        iso_currency::Currency::from_code(currency.as_str())
            .map(|iso| iso.exponent().map_or(4, |exponent| exponent as u8))
    }
}

row! {
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct CurrencyTerms {
        pub denomination: Denomination,
        pub enabled: bool,
        pub min_bet: Money,
        pub max_bet: Money,
        pub max_win: Money,
        pub default_bet: Money,
        pub presets: Vec<Money>,
    }
}

stored_as!(Vec<Money> = |json: String| serde_json::from_str(&json)?);

/// What an operator asks for. Amounts are still text, since the change may also set their decimals.
#[derive(Clone, Debug, Default)]
pub struct TermsChange {
    pub enabled: Option<bool>,
    pub decimals: Option<u8>,
    pub min_bet: Option<String>,
    pub max_bet: Option<String>,
    pub max_win: Option<String>,
    pub default_bet: Option<String>,
    pub presets: Option<Vec<String>>,
}

impl TermsChange {
    /// A new currency must name its three limits: no default suits both dong and bitcoin.
    pub(crate) fn apply(
        &self,
        currency: Currency,
        before: Option<&CurrencyTerms>,
    ) -> Result<CurrencyTerms, CurrencyError> {
        let standard = standard_decimals(currency).ok_or(CurrencyError::Unknown(currency))?;
        let decimals = self.decimals.or(before.map(|terms| terms.denomination.decimals)).unwrap_or(standard);
        require(decimals <= Denomination::MAX_DECIMALS, "decimals", "must be 0 to 8")?;
        let denomination = Denomination { currency, decimals };
        let parse = |field, text: &str| {
            denomination.parse(text).map_err(|cause| CurrencyError::Amount { field, cause })
        };
        // An amount that is kept goes through its text, which carries it over a change of decimals.
        let kept = |amount: Money| before.map(|terms| terms.denomination.decimal(amount).to_string());
        let limit = |field, new: &Option<String>, old: fn(&CurrencyTerms) -> Money| {
            let text = new.clone().or_else(|| kept(old(before?)));
            parse(field, &text.ok_or(CurrencyError::Rule { field, rule: "is required for a new currency" })?)
        };
        let min_bet = limit("minBetAmount", &self.min_bet, |terms| terms.min_bet)?;
        let max_bet = limit("maxBetAmount", &self.max_bet, |terms| terms.max_bet)?;
        let max_win = limit("maxWinAmount", &self.max_win, |terms| terms.max_win)?;
        require(min_bet <= max_bet, "maxBetAmount", "must be at least minBetAmount")?;
        require(max_bet <= max_win, "maxWinAmount", "must be at least maxBetAmount")?;
        require(max_win <= Money::MAX_LIMIT, "maxWinAmount", "must be at most 10^15 minor units")?;

        let in_range = |amount: &Money| (min_bet..=max_bet).contains(amount);
        let stake = |field, text: &str| {
            let amount = parse(field, text)?;
            require(in_range(&amount), field, "must lie between minBetAmount and maxBetAmount")
                .map(|()| amount)
        };
        let still_valid = |amount: Money| denomination.parse(&kept(amount)?).ok().filter(in_range);
        let default_bet = match &self.default_bet {
            Some(text) => stake("defaultBetAmount", text)?,
            None => before.and_then(|terms| still_valid(terms.default_bet)).unwrap_or(min_bet),
        };
        let presets: Vec<Money> = match (&self.presets, before) {
            (Some(texts), _) => {
                texts.iter().map(|text| stake("betPresets", text)).collect::<Result<_, _>>()?
            }
            (None, Some(terms)) => terms.presets.iter().copied().filter_map(still_valid).collect(),
            (None, None) => [1, 2, 5, 10]
                .into_iter()
                .filter_map(|times| default_bet.scaled(times, 1))
                .filter(in_range)
                .collect(),
        };
        require(presets.len() <= MAX_PRESETS, "betPresets", "may hold at most 8 amounts")?;
        let enabled = self.enabled.or(before.map(|terms| terms.enabled)).unwrap_or(true);
        Ok(CurrencyTerms { denomination, enabled, min_bet, max_bet, max_win, default_bet, presets })
    }
}

fn require(holds: bool, field: &'static str, rule: &'static str) -> Result<(), CurrencyError> {
    if holds { Ok(()) } else { Err(CurrencyError::Rule { field, rule }) }
}
