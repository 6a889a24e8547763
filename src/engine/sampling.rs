//! A generator's first outputs, to infer its format from.

use crate::exec::Workers;
use crate::format::infer::MAX_BYTES;
use crate::model::{CaseId, Generator, Result, interrupt};

const SAMPLES: usize = 300;
const BATCH: usize = 20;
/// Past this much text, more samples cost more than they tell.
const ENOUGH_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct Samples {
    pub inputs: Vec<Vec<u8>>,
    /// There would have been more, given time.
    pub is_cut_short: bool,
}

/// A few hundred, or fewer if they are large. `is_out_of_time` is told how many there are so far.
pub fn sample(
    generator: &dyn Generator,
    seed: u64,
    workers: &Workers,
    is_out_of_time: impl Fn(usize) -> bool + Sync,
) -> Result<Samples> {
    let generate = |index: usize| {
        let id = CaseId {
            seed,
            index: index as u64,
        };
        Ok(Vec::from(generator.generate(id)?.input))
    };
    let mut inputs = vec![generate(0)?];
    // Inference has to be left room for the failing inputs too.
    let batch = BATCH.min(MAX_BYTES / 2 / inputs[0].len().max(1));
    let mut is_cut_short = false;
    while batch > 0 && inputs.len() < SAMPLES && !is_cut_short {
        interrupt::check()?;
        let end = SAMPLES.min(inputs.len() + batch);
        let indices = (inputs.len()..end).take_while(|&index| !is_out_of_time(index));
        inputs.extend(workers.all(indices, generate)?);
        is_cut_short = inputs.len() < end;
        if inputs.iter().map(Vec::len).sum::<usize>() >= ENOUGH_BYTES {
            break;
        }
    }
    Ok(Samples {
        inputs,
        is_cut_short,
    })
}
