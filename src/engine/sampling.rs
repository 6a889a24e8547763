//! A generator's first outputs, to infer its format from.

use bytes::Bytes;

use crate::exec::Workers;
use crate::model::{CaseId, Generator, Result, interrupt};

const SAMPLES: usize = 300;
const BATCH: usize = 20;
/// Past this much text, more samples cost more than they tell.
pub const ENOUGH_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct Samples {
    pub inputs: Vec<Bytes>,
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
        Ok(generator.generate(id)?.input)
    };
    let mut inputs = vec![generate(0)?];
    let (mut bytes, mut is_cut_short) = (inputs[0].len(), false);
    while bytes < ENOUGH_BYTES && inputs.len() < SAMPLES && !is_cut_short {
        interrupt::check()?;
        let room = (ENOUGH_BYTES - bytes).div_ceil((bytes / inputs.len()).max(1));
        let end = SAMPLES.min(inputs.len() + BATCH.min(room));
        let indices = (inputs.len()..end).take_while(|&index| !is_out_of_time(index));
        inputs.extend(workers.all(indices, generate)?);
        is_cut_short = inputs.len() < end;
        bytes = inputs.iter().map(Bytes::len).sum();
    }
    Ok(Samples {
        inputs,
        is_cut_short,
    })
}
