//! What each phase covered, which is what a pass has to say for itself.

use std::collections::BTreeMap;
use std::time::Duration;

use super::stats::Observation;
use super::trial::Skip;
use crate::format::Format;
use crate::judge::Build;
use crate::model::{Message, PhaseName, msg};
use crate::text;

/// A line names so many sizes.
const MAX_SIZES: usize = 4;

/// One line of a pass.
#[derive(Debug, Clone)]
pub struct Covered {
    pub phase: PhaseName,
    pub cases: u64,
    pub time: Duration,
    /// What it tried, or why it tried nothing.
    pub summary: Message,
}

#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub time: Duration,
    /// Its cases that were not skipped as repeats.
    pub judged: u64,
    /// Recipes whose cost was measured.
    pub scored: u64,
    /// New kinds of behaviour.
    pub discoveries: u64,
    /// It has no more cases to try.
    pub has_run_out: bool,
    pub run: Largest,
    pub compared: Largest,
    /// The cases that each second build finished.
    pub checked: Largest,
    pub poisoned: Largest,
    pub skips: BTreeMap<Skip, u64>,
}

/// Some cases, and how large they were.
#[derive(Debug, Clone, Default)]
pub struct Largest {
    pub cases: u64,
    pub bytes: usize,
    /// The sizes of the case in which their product was greatest.
    together: Vec<i64>,
    /// The greatest of each, in any case.
    singly: Vec<i64>,
}

impl Tally {
    pub(super) fn add(&mut self, case: &Observation, build: Option<Build>) {
        self.run.add(case);
        if case.is_compared {
            self.compared.add(case);
        }
        match build {
            Some(Build::Checked) if !case.is_unfinished => self.checked.add(case),
            Some(Build::Poisoned) if !case.is_unfinished => self.poisoned.add(case),
            _ => {}
        }
    }

    /// `summary`, and then what was skipped.
    pub fn with_skips(&self, mut summary: Message) -> Message {
        for (why, &count) in &self.skips {
            let next = match why {
                Skip::Nothing => continue,
                Skip::BeyondReference => msg!("covered.beyond_reference", count),
                Skip::Invalid => msg!("covered.invalid", count),
                Skip::Refused => msg!("covered.refused", count),
            };
            summary = msg!("covered.and", first = summary, next);
        }
        summary
    }
}

impl Largest {
    fn add(&mut self, case: &Observation) {
        self.cases += 1;
        self.bytes = self.bytes.max(case.bytes);
        let sizes = &case.extent.sizes;
        let product = |sizes: &[i64]| {
            sizes
                .iter()
                .map(|&size| size.max(1) as f64)
                .product::<f64>()
        };
        if self.together.is_empty() || product(sizes) > product(&self.together) {
            self.together.clone_from(sizes);
        }
        self.singly.resize(self.singly.len().max(sizes.len()), 0);
        for (most, &size) in self.singly.iter_mut().zip(sizes) {
            *most = size.max(*most);
        }
    }

    pub fn largest_size(&self) -> i64 {
        self.singly.iter().copied().max().unwrap_or(0)
    }

    /// "350 cases, up to n = 4097 of 200000"
    pub fn in_words(&self, format: Option<&Format>) -> Message {
        let cases = self.cases;
        if cases == 0 {
            return msg!("covered.no_cases");
        }
        let (Some(format), false) = (format, self.together.is_empty()) else {
            let size = text::size(self.bytes as u64);
            return msg!("covered.up_to", cases, size);
        };
        let (mut together, mut singly) = (Vec::new(), Vec::new());
        for (at, (name, limit)) in format.sizes().enumerate().take(MAX_SIZES) {
            let (value, most) = (self.together[at], self.singly[at]);
            together.push(msg!("covered.size", name, value, limit));
            if most / 2 > value {
                singly.push(msg!("recipe.equals", name, value = most));
            }
        }
        let words = msg!("covered.up_to", cases, size = Message::list(together));
        if singly.is_empty() {
            return words;
        }
        msg!("covered.singly", words, sizes = Message::list(singly))
    }
}
