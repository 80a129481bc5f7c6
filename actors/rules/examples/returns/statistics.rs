//! Money is summed exactly. Floats appear only in the statistics about it.

use std::fmt;

use croupier_rules::money::Money;

/// What came back for what was staked, round by round.
#[derive(Clone, Copy, Default)]
pub struct Return {
    staked: i128,
    paid: i128,
    staked_squared: i128,
    paid_squared: i128,
    products: i128,
}

impl Return {
    pub fn add(&mut self, staked: Money, paid: Money) {
        let (staked, paid) = (i128::from(staked.0), i128::from(paid.0));
        self.staked += staked;
        self.paid += paid;
        self.staked_squared += staked * staked;
        self.paid_squared += paid * paid;
        self.products += staked * paid;
    }
}

impl fmt::Display for Return {
    /// The ratio, and its standard error.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ratio = self.paid as f64 / self.staked as f64;
        let squared_residuals = self.paid_squared as f64 - 2.0 * ratio * self.products as f64
            + ratio * ratio * self.staked_squared as f64;
        let error = squared_residuals.max(0.0).sqrt() / self.staked as f64;
        write!(formatter, "{} ± {:.2}", percent(ratio), 100.0 * error)
    }
}

pub fn percent(ratio: f64) -> String {
    format!("{:.2}%", 100.0 * ratio)
}

pub fn print_header(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// Pearson's test of each named tally against equal chances.
pub fn print_uniformity(tallies: &[(String, Vec<u64>)]) {
    print_header(&["Draw", "Count", "χ²", "Degrees of freedom", "Critical value at 1%", "Below it"]);
    for (name, counts) in tallies {
        let total: u64 = counts.iter().sum();
        let expected = total as f64 / counts.len() as f64;
        let statistic: f64 = counts.iter().map(|&count| (count as f64 - expected).powi(2) / expected).sum();
        let freedom = counts.len() - 1;
        let critical = critical_value(freedom);
        let verdict = if statistic < critical { "yes" } else { "NO" };
        println!("| {name} | {total} | {statistic:.2} | {freedom} | {critical:.2} | {verdict} |");
    }
}

/// The value that a uniform source exceeds once in a hundred runs.
fn critical_value(degrees_of_freedom: usize) -> f64 {
    match degrees_of_freedom {
        1 => 6.635,
        2 => 9.210,
        3 => 11.345,
        5 => 15.086,
        24 => 42.980,
        _ => unreachable!("no draw has {degrees_of_freedom} degrees of freedom"),
    }
}
