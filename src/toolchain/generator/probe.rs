//! Tries a generator before a run, to see whether it was written for another way of being called.

use std::time::Duration;

use super::{Adapting, Runner, SEED, arguments, seeding, stdin};
use crate::exec::Call;
use crate::model::{CaseId, Extent, Limits, Outcome, Result, msg};
use crate::text::{self, MIB};
use crate::toolchain::missing_files;

/// One that takes the seed for a size should not be waited for long.
pub(super) const QUICK: Limits = Limits {
    time: Duration::from_secs(2),
    output: 64 * MIB,
    ..Limits::HELPER
};
/// What is offered for each size that a generator may want, and how many it may want.
pub(super) const SIZE: &str = "10";
pub(super) const MAX_SIZES: usize = 6;
/// A seed is at least this many times such a size.
pub(super) const SEED_TO_SIZE: u64 = 10_000;
/// An input that such sizes give is shorter than this.
const SMALL_INPUT: usize = 64 << 10;
/// Its numbers must follow the argument on this many, or they may only vary widely.
const SEEDS_FOR_A_BOUND: u64 = 6;

pub fn adapted(mut runner: Runner, adapting: &mut Adapting) -> Result<Runner> {
    let mut first = runner.afresh(0)?;
    if first.read_stdin && runner.stdin.is_none() && runner.depends_on_stdin(&first)? {
        runner = stdin::adapted(runner, &first, adapting)?;
        first = runner.afresh(0)?;
    }
    if let Some(other) = arguments::adapted(&runner, &first, adapting)? {
        runner = other;
        first = runner.afresh(0)?;
    }
    if let Some(short) = runner.with_short_rand(&first)? {
        let who = runner.program.title();
        adapting.warnings.push(msg!("generator.short_rand", who));
        runner = short;
        first = runner.afresh(0)?;
    }
    if first.termination.is_clean() {
        return seeding::adapted(runner, &first, adapting);
    }
    if let Some(file) = missing_files(&first).first()
        && !runner
            .run(case(1), Call::new(Limits::HELPER))?
            .termination
            .is_clean()
    {
        let who = runner.program.title();
        return Err(msg!("generator.reads_a_file", who, file).into());
    }
    // The search reports a failure, under the full limits.
    Ok(runner)
}

pub(super) fn case(index: u64) -> CaseId {
    CaseId { seed: 0, index }
}

pub(super) fn magnitude(outcome: &Outcome) -> u64 {
    Extent::of_text(&outcome.output).magnitude
}

pub(super) fn is_small_input(outcome: &Outcome) -> bool {
    let is_small = outcome.output.len() < SMALL_INPUT && !text::is_blank(&outcome.output);
    outcome.termination.is_clean() && is_small
}

/// A way to hand a generator some words: on its stdin, or as its arguments.
pub(super) type Give<'a> = &'a dyn Fn(&[&str]) -> Runner;

/// So many sizes. If they alone decide its input, the last that can be its seed is that instead.
pub(super) fn with_a_seed_among(count: usize, give: Give) -> Result<Vec<&'static str>> {
    let sizes = vec![SIZE; count];
    let sized = give(&sizes);
    if sized.afresh(0)?.output != sized.afresh(1)?.output {
        return Ok(sizes);
    }
    for at in (0..count).rev() {
        let mut words = sizes.clone();
        words[at] = SEED;
        let seeded = give(&words);
        let one = seeded.afresh(0)?;
        let varies = is_small_input(&one) && one.output != seeded.afresh(1)?.output;
        if varies && !takes_for_a_bound(&words, give)? {
            return Ok(words);
        }
    }
    Ok(sizes)
}

/// Whether it does so with the seed among `words`.
pub(super) fn takes_for_a_bound(words: &[&str], give: Give) -> Result<bool> {
    seed_is_a_bound(|index| {
        let size = (SEEDS_FOR_A_BOUND + index).to_string();
        let sized = Vec::from_iter(words.iter().map(|&it| if it == SEED { &size } else { it }));
        let run = |words| give(words).afresh(index);
        Ok((run(words)?, run(&sized)?))
    })
}

/// Whether the numbers that come of a seed are, case after case, far larger than those that come of
/// a size in its place. `both` runs a case in those two ways.
pub(super) fn seed_is_a_bound(
    mut both: impl FnMut(u64) -> Result<(Outcome, Outcome)>,
) -> Result<bool> {
    for index in 0..SEEDS_FOR_A_BOUND {
        let (by_seed, by_size) = both(index)?;
        if !is_small_input(&by_size) || !dwarfs(&by_seed, &by_size) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether its numbers stand to the `other`'s as a seed does to a size.
pub(super) fn dwarfs(outcome: &Outcome, other: &Outcome) -> bool {
    magnitude(outcome) / SEED_TO_SIZE > magnitude(other)
}

impl Runner {
    /// In a new process.
    pub(super) fn afresh(&self, index: u64) -> Result<Outcome> {
        self.in_new_processes().run(case(index), Call::new(QUICK))
    }

    pub(super) fn in_new_processes(&self) -> Self {
        let mut runner = self.clone();
        runner.program.executable = runner.program.executable.trusted();
        runner
    }
}
