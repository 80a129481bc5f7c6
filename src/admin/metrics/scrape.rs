//! One reading of the server's figures, for the Prometheus encoder.

use std::fmt;

use croupier_ledger::runtime::Histogram;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, NoLabelSet, prometheus_text};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;

/// Each label takes a few values only: never a player or a room.
type Labels = Vec<(&'static str, String)>;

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
    samples: Vec<(Labels, Value)>,
}

#[derive(Debug, Default)]
pub struct Families(Vec<Family>);

impl Families {
    pub fn scrape(&mut self) -> Scrape<'_> {
        Scrape { families: &mut self.0, labels: Labels::new() }
    }

    pub fn into_text(self) -> Result<String, fmt::Error> {
        let (mut registry, mut text) = (Registry::with_prefix("croupier"), String::new());
        registry.register_collector(Box::new(self));
        prometheus_text::encode(&mut text, &registry).map(|()| text)
    }
}

/// Adds figures under its labels. Names get the prefix `croupier_`, and those of counters the suffix `_total`.
pub struct Scrape<'a> {
    families: &'a mut Vec<Family>,
    labels: Labels,
}

impl Scrape<'_> {
    pub fn labelled(&mut self, name: &'static str, value: impl ToString) -> Scrape<'_> {
        let labels = [self.labels.clone(), vec![(name, value.to_string())]].concat();
        Scrape { families: self.families, labels }
    }

    pub fn counter(&mut self, name: &'static str, help: &'static str, value: u64) {
        self.add(name, help, Value::Counter(value));
    }

    pub fn gauge(&mut self, name: &'static str, help: &'static str, value: f64) {
        self.add(name, help, Value::Gauge(value));
    }

    pub fn seconds(&mut self, name: &'static str, help: &'static str, micros: &Histogram) {
        self.histogram(name, help, micros, 1e6);
    }

    /// `per_unit` of the histogram's values make one of the metric's.
    pub fn histogram(
        &mut self,
        name: &'static str,
        help: &'static str,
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
        self.add(name, help, Value::Histogram { sum, count, buckets });
    }

    fn add(&mut self, name: &'static str, help: &'static str, value: Value) {
        let sample = (self.labels.clone(), value);
        match self.families.iter_mut().find(|family| family.name == name) {
            Some(family) => family.samples.push(sample),
            None => self.families.push(Family { name, help, samples: vec![sample] }),
        }
    }
}

impl Collector for Families {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        for Family { name, help, samples } in &self.0 {
            let kind = match samples[0].1 {
                Value::Counter(_) => MetricType::Counter,
                Value::Gauge(_) => MetricType::Gauge,
                Value::Histogram { .. } => MetricType::Histogram,
            };
            let mut family = encoder.encode_descriptor(name, help, None, kind)?;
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
