//! One reading of the server's figures, for the Prometheus encoder.

use std::fmt;

use croupier_ledger::runtime::Histogram;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, NoLabelSet, prometheus_text};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;

/// Each label takes a few values only: never a player or a room.
pub type Labels = Vec<(&'static str, String)>;

#[derive(Debug)]
enum Value {
    Counter(u64),
    Gauge(f64),
    Histogram { sum: f64, count: u64, buckets: Vec<(f64, u64)> },
}

#[derive(Debug)]
struct Family {
    name: &'static str,
    help: &'static str,
    kind: MetricType,
    samples: Vec<(Labels, Value)>,
}

/// Names get the prefix `croupier_`, and those of counters the suffix `_total`.
#[derive(Debug, Default)]
pub struct Scrape(Vec<Family>);

impl Scrape {
    pub fn counter(&mut self, name: &'static str, help: &'static str, labels: &Labels, value: u64) {
        self.add(name, help, MetricType::Counter, labels, Value::Counter(value));
    }

    pub fn gauge(&mut self, name: &'static str, help: &'static str, labels: &Labels, value: f64) {
        self.add(name, help, MetricType::Gauge, labels, Value::Gauge(value));
    }

    /// `per_unit` of the histogram's values make one of the metric's: a million, for microseconds as seconds.
    pub fn histogram(
        &mut self,
        name: &'static str,
        help: &'static str,
        labels: &Labels,
        histogram: &Histogram,
        per_unit: f64,
    ) {
        let fine: Vec<(u64, u64)> = histogram.buckets().collect();
        // Four of ours to each of these keeps the series few: every bound is four times the one before.
        let merge = |group: &[(u64, u64)]| {
            (group[group.len() - 1].0 as f64 / per_unit, group.iter().map(|(_, count)| count).sum::<u64>())
        };
        let mut buckets: Vec<(f64, u64)> = fine.chunks(4).map(merge).collect();
        let (sum, count) = (histogram.sum() as f64 / per_unit, buckets.iter().map(|(_, count)| count).sum());
        // The last has no upper bound, and the encoder writes that one itself.
        buckets.pop();
        self.add(name, help, MetricType::Histogram, labels, Value::Histogram { sum, count, buckets });
    }

    pub fn into_text(self) -> Result<String, fmt::Error> {
        let (mut registry, mut text) = (Registry::with_prefix("croupier"), String::new());
        registry.register_collector(Box::new(self));
        prometheus_text::encode(&mut text, &registry).map(|()| text)
    }

    fn add(
        &mut self,
        name: &'static str,
        help: &'static str,
        kind: MetricType,
        labels: &Labels,
        value: Value,
    ) {
        let sample = (labels.clone(), value);
        match self.0.iter_mut().find(|family| family.name == name) {
            Some(family) => family.samples.push(sample),
            None => self.0.push(Family { name, help, kind, samples: vec![sample] }),
        }
    }
}

impl Collector for Scrape {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        for Family { name, help, kind, samples } in &self.0 {
            let mut family = encoder.encode_descriptor(name, help, None, *kind)?;
            for (labels, value) in samples {
                if labels.is_empty() {
                    value.encode(&mut family)
                } else {
                    value.encode(&mut family.encode_family(labels)?)
                }?;
            }
        }
        Ok(())
    }
}

impl Value {
    fn encode(&self, metric: &mut prometheus_client::encoding::MetricEncoder) -> fmt::Result {
        match self {
            Value::Counter(value) => metric.encode_counter::<NoLabelSet, _, u64>(value, None),
            Value::Gauge(value) => metric.encode_gauge(value),
            Value::Histogram { sum, count, buckets } => {
                metric.encode_histogram::<NoLabelSet>(*sum, *count, buckets, None)
            }
        }
    }
}
