//! Collects figures over passes, and prints their medians.

use std::time::{Duration, Instant};

use crate::Options;
use crate::servers::Server;

pub const WARM_UP: Duration = Duration::from_secs(1);
const MOST_STOLEN_PERCENT: f64 = 2.0;

/// When an action ended, and how long it took.
pub type Timing = (Instant, Duration);

pub fn milliseconds(span: Duration) -> f64 {
    span.as_secs_f64() * 1e3
}

pub fn percentile_ms(spans: &mut [Duration], percent: usize) -> f64 {
    spans.sort_unstable();
    milliseconds(spans[(spans.len() * percent).div_ceil(100) - 1])
}

/// The stretch of a load that counts, with the server's CPU time in it.
pub struct Window {
    pub from: Instant,
    pub to: Instant,
    pub cpu: Duration,
}

impl Window {
    pub async fn after_warm_up(server: &Server, span: Duration) -> Window {
        tokio::time::sleep(WARM_UP).await;
        let (from, cpu_before) = (Instant::now(), server.cpu());
        tokio::time::sleep(span).await;
        Window { from, to: Instant::now(), cpu: server.cpu() - cpu_before }
    }

    pub fn latencies(&self, timings: &[Timing]) -> Vec<Duration> {
        timings
            .iter()
            .filter(|(ended, _)| (self.from..self.to).contains(ended))
            .map(|&(_, took)| took)
            .collect()
    }

    pub fn figures(&self, timings: &[Timing], server: &Server) -> Vec<(&'static str, f64)> {
        let mut latencies = self.latencies(timings);
        let count = latencies.len() as f64;
        vec![
            ("actions/s", count / (self.to - self.from).as_secs_f64()),
            ("CPU µs/action", self.cpu.as_secs_f64() * 1e6 / count),
            ("p50 ms", percentile_ms(&mut latencies, 50)),
            ("p99 ms", percentile_ms(&mut latencies, 99)),
            ("memory MiB", server.memory_kib() / 1024.0),
        ]
    }
}

/// All CPU time since boot, and the part of it that a virtual machine's host gave to others.
fn machine_ticks() -> [f64; 2] {
    let stat = std::fs::read_to_string("/proc/stat").unwrap();
    let ticks: Vec<f64> =
        stat.split_whitespace().skip(1).take(8).map(|ticks| ticks.parse().unwrap()).collect();
    [ticks.iter().sum(), ticks[7]]
}

#[derive(Default)]
pub struct Figures {
    rows: Vec<(String, &'static str, Vec<f64>)>,
    ticks_at_pass: Option<[f64; 2]>,
    /// For each pass that counts.
    stolen_percent: Vec<f64>,
    repeated: usize,
}

impl Figures {
    /// Whether another pass is wanted. One that the host disturbed is dropped, whatever its figures.
    pub fn next_pass(&mut self, options: &Options) -> bool {
        let now = machine_ticks();
        if let Some(before) = self.ticks_at_pass.replace(now) {
            let stolen = 100.0 * (now[1] - before[1]) / (now[0] - before[0]);
            if stolen > MOST_STOLEN_PERCENT && self.repeated < options.repeats {
                self.repeated += 1;
                self.rows.iter_mut().for_each(|row| row.2.truncate(self.stolen_percent.len()));
            } else {
                self.stolen_percent.push(stolen);
            }
        }
        self.stolen_percent.len() < options.passes
    }

    pub fn passes_begun(&self) -> usize {
        self.stolen_percent.len() + self.repeated + 1
    }

    pub fn add(&mut self, subject: &str, pass: impl IntoIterator<Item = (&'static str, f64)>) {
        for (name, value) in pass {
            match self.rows.iter_mut().find(|row| row.0 == subject && row.1 == name) {
                Some(row) => row.2.push(value),
                None => self.rows.push((subject.to_owned(), name, vec![value])),
            }
        }
    }

    pub fn median(&self, subject: &str, name: &str) -> f64 {
        let sorted = sorted(self.passes(subject, name));
        sorted[sorted.len() / 2]
    }

    pub fn print(&self) {
        for (subject, name, values) in &self.rows {
            let (median, sorted) = (self.median(subject, name), sorted(values));
            println!(
                "{subject:<20} {name:<28} {median:>10.2}   ({:.2} to {:.2})",
                sorted[0],
                sorted[sorted.len() - 1]
            );
        }
        println!("% that the host took: {:.1?}, after {} repeats", self.stolen_percent, self.repeated);
    }

    /// The median of each pass's own ratio, which a drift in the machine's speed leaves alone.
    pub fn print_ratio(&self, subject: &str, other: &str, name: &str) {
        let pairs = self.passes(subject, name).iter().zip(self.passes(other, name));
        let ratios = sorted(&pairs.map(|(own, theirs)| own / theirs).collect::<Vec<_>>());
        let (least, median, most) = (ratios[0], ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
        println!("{subject} / {other}, {name}: {median:.2}   ({least:.2} to {most:.2})");
    }

    fn passes(&self, subject: &str, name: &str) -> &[f64] {
        &self.rows.iter().find(|row| row.0 == subject && row.1 == name).unwrap().2
    }
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}
