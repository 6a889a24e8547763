//! Guesses a format from a generator's outputs, and writes it in the language that users write.
//!
//! `layout` finds which numbers count which lines and tokens. `describe` then states what held of each field.

mod describe;
mod field;
mod layout;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Format;
use crate::exec::Workers;
use crate::model::{CaseId, Generator, Result, Start};
use crate::text;

const SAMPLES: u64 = 300;
const BATCH: usize = 20;
/// Past this much text, more samples cost more than they tell.
const ENOUGH_BYTES: usize = 2 << 20;
const MAX_BYTES: usize = 64 << 20;

/// What stands between a wrong guess and a wrong counterexample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trust {
    /// Nothing, so whatever might be a rule is kept.
    Guess,
    /// A validator, so only what is plainly a rule is kept.
    Validated,
}

pub struct Guess {
    pub text: String,
    pub format: Arc<Format>,
    /// The counts that the format lets fall below anything seen, each with the least that was.
    pub floors: Vec<(String, i64)>,
}

impl Guess {
    /// Whether it is the generator's own least size that keeps `input` from being smaller.
    pub fn is_at_a_floor(&self, input: &[u8]) -> bool {
        let floor = |lane: u64| {
            self.floors
                .iter()
                .find(|(name, _)| *name == self.format.numbers[lane as usize].name)
        };
        let at_floor = |draw: &duipai_generators::Draw| {
            floor(draw.lane).is_some_and(|&(_, least)| draw.value <= least)
        };
        self.format
            .read(input)
            .is_ok_and(|read| read.tape.iter().any(at_floor))
    }
}

/// The first outputs of a generator: a few hundred, or fewer if they are large or slow.
pub fn sample(
    generator: &dyn Generator,
    seed: u64,
    workers: &Workers,
    time: Duration,
) -> Result<Vec<Vec<u8>>> {
    let started = Instant::now();
    let generate = |index| {
        generator
            .generate(CaseId { seed, index }, Start::Warm)
            .map(|case| case.input)
    };
    let mut samples = vec![generate(0)?];
    let bytes = |samples: &[Vec<u8>]| samples.iter().map(Vec::len).sum::<usize>();
    while (samples.len() as u64) < SAMPLES
        && started.elapsed() < time
        && (bytes(&samples) < ENOUGH_BYTES || samples.len() == 1)
    {
        crate::model::interrupt::check()?;
        let affordable = (MAX_BYTES / 2 / samples[0].len().max(1)).min(BATCH);
        if affordable == 0 {
            break;
        }
        samples.extend(workers.all((samples.len() as u64..SAMPLES).take(affordable), generate)?);
    }
    Ok(samples)
}

/// A format that every sample fits, if one can be found.
pub fn infer(samples: &[&[u8]], trust: Trust) -> Option<Guess> {
    if samples.iter().map(|sample| sample.len()).sum::<usize>() > MAX_BYTES {
        return None;
    }
    let lines: Vec<_> = samples
        .iter()
        .map(|sample| text::lines_of_tokens(sample))
        .collect();
    let cursors: Vec<_> = lines
        .iter()
        .map(|lines| layout::Cursor::new(lines))
        .collect();
    let (text, floors) = describe::describe(&layout::find(&cursors)?, cursors, trust)?;
    let format = Format::parse(&text)
        .ok()
        .filter(|format| samples.iter().all(|sample| format.read(sample).is_ok()))?;
    Some(Guess {
        text,
        format: Arc::new(format),
        floors,
    })
}
