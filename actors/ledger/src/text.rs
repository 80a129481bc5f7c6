//! Text that differs only in Unicode form is the same text, as `é` is `e` with a combining accent.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

/// The composed form, which is the usual one.
pub fn composed(text: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(text).into_owned()
}

/// The forms in which the text may have been stored, beginning with its own. Ids are stored as they came, since
/// they go back to systems that compare bytes.
pub fn forms(text: &str) -> Vec<String> {
    let mut forms = vec![text.to_owned()];
    if !text.is_ascii() {
        let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize(text).into_owned();
        for form in [composed(text), decomposed] {
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
    }
    forms
}

/// The first thing that `find` finds under any form of the text.
pub fn find_in_any_form<T, E>(
    text: &str,
    mut find: impl FnMut(&str) -> Result<Option<T>, E>,
) -> Result<Option<T>, E> {
    forms(text).iter().find_map(|form| find(form).transpose()).transpose()
}

/// What a search compares: the text without its form, width or case. Readers have it as the SQL function `fold`.
pub(crate) fn fold(mut text: String) -> String {
    if text.is_ascii() {
        text.make_ascii_lowercase();
        return text;
    }
    let plain = DecomposingNormalizerBorrowed::new_nfkd().normalize(&text);
    // The way through upper case joins `ß` with `ss`, and `ς` with `σ`. A Turkish `İ` leaves its dot behind.
    let cased =
        plain.chars().flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    composed(&cased.collect::<String>().replace("i\u{307}", "i"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_drops_case_and_form_but_no_letter() {
        let same = [
            ("Иван", "иван"),
            ("JOSE\u{301}", "josé"),
            ("STRAẞE", "strasse"),
            ("ΟΔΟΣ", "οδος"),
            ("İPEK", "ipek"),
            ("Ｋen", "ken"),
        ];
        for (one, other) in same {
            assert_eq!(fold(one.into()), fold(other.into()));
        }
        assert_ne!(fold("й".into()), fold("и".into()));
    }
}
