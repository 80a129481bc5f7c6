//! What happened in a run, and how to repeat it.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

const LINES_SHOWN_ON_FAILURE: usize = 40;

pub struct Trace {
    command: String,
    lines: Vec<String>,
    /// What timers brought about. Those that are due together commit in any order, so these are sorted.
    notes: Vec<String>,
    counts: BTreeMap<String, u64>,
}

impl Trace {
    pub fn new(seed: u64, games: u64) -> Trace {
        let command = format!(
            "SIMULATION_SEED={seed} SIMULATION_GAMES={games} cargo test --test simulation every_game -- --nocapture"
        );
        Trace { command, lines: Vec::new(), notes: Vec::new(), counts: BTreeMap::new() }
    }

    pub fn line(&mut self, line: String) {
        self.lines.push(format!("{} {line}", self.lines.len()));
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn flush_notes(&mut self) {
        self.notes.sort();
        std::mem::take(&mut self.notes).into_iter().for_each(|note| self.line(note));
    }

    pub fn count(&mut self, what: impl Into<String>) {
        *self.counts.entry(what.into()).or_default() += 1;
    }

    pub fn counted(&self, what: &str) -> u64 {
        self.counts.get(what).copied().unwrap_or(0)
    }

    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    pub fn digest(&self) -> String {
        hex::encode(self.lines.iter().fold(Sha256::new(), Sha256::chain_update).finalize())
    }

    pub fn summary(&self) -> String {
        let counts: String = self.counts.iter().map(|(what, count)| format!("{count:>9} {what}\n")).collect();
        format!("{}\n{counts}{:>9} trace lines, SHA-256 {}", self.command, self.lines.len(), self.digest())
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.flush_notes();
            let last = &self.lines[self.lines.len().saturating_sub(LINES_SHOWN_ON_FAILURE)..];
            eprintln!("The run ended with:\n{}\nReplay it with: {}", last.join("\n"), self.command);
        }
    }
}
