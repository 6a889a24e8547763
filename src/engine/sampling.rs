//! A generator's first outputs, to infer its format from.

use super::Deadline;
use crate::exec::Workers;
use crate::format::infer::MAX_BYTES;
use crate::model::{CaseId, Generator, Result, interrupt};

const SAMPLES: usize = 300;
const BATCH: usize = 20;
/// Past this much text, more samples cost more than they tell.
const ENOUGH_BYTES: usize = 2 << 20;

/// A few hundred, or fewer if they are large or the deadline comes first.
pub fn sample(
    generator: &dyn Generator,
    seed: u64,
    workers: &Workers,
    deadline: Deadline,
) -> Result<Vec<Vec<u8>>> {
    let generate = |index: usize| {
        let id = CaseId {
            seed,
            index: index as u64,
        };
        Ok(generator.generate(id)?.input)
    };
    let mut samples = vec![generate(0)?];
    // Inference has to be left room for the failing inputs too.
    let batch = BATCH.min(MAX_BYTES / 2 / samples[0].len().max(1));
    while batch > 0 && samples.len() < SAMPLES && !deadline.is_reached() {
        interrupt::check()?;
        let indices = (samples.len()..SAMPLES)
            .take(batch)
            .take_while(|_| !deadline.is_reached());
        samples.extend(workers.all(indices, generate)?);
        if samples.iter().map(Vec::len).sum::<usize>() >= ENOUGH_BYTES {
            break;
        }
    }
    Ok(samples)
}
