//! A generator's first outputs, to infer its format from.

use std::time::{Duration, Instant};

use crate::exec::Workers;
use crate::format::infer::MAX_BYTES;
use crate::model::{CaseId, Generator, Result, Start};

const SAMPLES: u64 = 300;
const BATCH: usize = 20;
const ENOUGH_BYTES: usize = 2 << 20;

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
