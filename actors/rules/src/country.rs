//! A country, by its two letters.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

/// ISO 3166-1 alpha-2, and XK, by which address databases know Kosovo. They are sorted, and each ends in a space.
const CODES: &str = "\
    AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT BV BW BY BZ \
    CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER ES ET FI FJ FK FM FO FR \
    GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE JM JO JP \
    KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO MP MQ MR MS MT \
    MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT PW PY QA RE RO RS RU RW \
    SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ \
    UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS XK YE YT ZA ZM ZW ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&'static str")]
pub struct Country([u8; 2]);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a two-letter country code of ISO 3166, such as US, or GB for the United Kingdom")]
pub struct UnknownCountry(String);

impl Country {
    pub fn code(self) -> &'static str {
        listed(self.0).expect("it was parsed from the list")
    }
}

fn listed([first, second]: [u8; 2]) -> Option<&'static str> {
    let place = CODES.as_bytes().as_chunks().0.binary_search(&[first, second, b' ']).ok()?;
    Some(&CODES[place * 3..][..2])
}

impl FromStr for Country {
    type Err = UnknownCountry;

    fn from_str(text: &str) -> Result<Self, UnknownCountry> {
        let letters = <[u8; 2]>::try_from(text.trim().as_bytes()).ok();
        let code =
            letters.map(|both| both.map(|it| it.to_ascii_uppercase())).filter(|&it| listed(it).is_some());
        code.map(Country).ok_or_else(|| UnknownCountry(text.chars().take(40).collect()))
    }
}

impl From<Country> for &'static str {
    fn from(country: Country) -> Self {
        country.code()
    }
}

impl fmt::Display for Country {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.code())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_is_found_in_any_case_and_nothing_else_is() {
        assert_eq!(CODES.split_whitespace().count(), 250);
        for code in CODES.split_whitespace() {
            assert_eq!(format!(" {}", code.to_lowercase()).parse::<Country>().unwrap().code(), code);
        }
        for text in ["", "U", "UK", "XX", "T1", "USA", "D A", "é"] {
            assert!(text.parse::<Country>().is_err(), "{text}");
        }
    }
}
