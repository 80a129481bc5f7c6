//! Collects figures over passes, and prints their medians.

use std::time::{Duration, Instant};

use crate::servers::Server;

pub const WARM_UP: Duration = Duration::from_secs(1);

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

#[derive(Default)]
pub struct Figures(Vec<(String, &'static str, Vec<f64>)>);

impl Figures {
    pub fn add(&mut self, subject: &str, pass: impl IntoIterator<Item = (&'static str, f64)>) {
        for (name, value) in pass {
            match self.0.iter_mut().find(|row| row.0 == subject && row.1 == name) {
                Some(row) => row.2.push(value),
                None => self.0.push((subject.to_owned(), name, vec![value])),
            }
        }
    }

    pub fn median(&self, subject: &str, name: &str) -> f64 {
        let sorted = sorted(&self.0.iter().find(|row| row.0 == subject && row.1 == name).unwrap().2);
        sorted[sorted.len() / 2]
    }

    pub fn print(&self) {
        for (subject, name, values) in &self.0 {
            let (median, sorted) = (self.median(subject, name), sorted(values));
            println!(
                "{subject:<12} {name:<28} {median:>10.2}   ({:.2} to {:.2})",
                sorted[0],
                sorted[sorted.len() - 1]
            );
        }
    }

    pub fn print_ratio(&self, subject: &str, other: &str, name: &str) {
        println!("{subject} / {other}, {name}: {:.2}", self.median(subject, name) / self.median(other, name));
    }
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}
