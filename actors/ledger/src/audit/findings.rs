//! What an audit has found.

use std::collections::BTreeMap;

/// One broken row can upset millions after it, so only this many differences are spelled out.
const MAX_LISTED: usize = 200;

#[derive(Debug, Default)]
pub struct Findings {
    /// How many of each kind of thing were checked.
    pub counts: BTreeMap<&'static str, u64>,
    /// The first differences, in words.
    pub differences: Vec<String>,
    pub difference_count: u64,
}

impl Findings {
    pub fn checked(&mut self, what: &'static str, count: u64) {
        *self.counts.entry(what).or_default() += count;
    }

    pub fn differs(&mut self, difference: String) {
        self.difference_count += 1;
        if self.differences.len() < MAX_LISTED {
            self.differences.push(difference);
        }
    }
}
