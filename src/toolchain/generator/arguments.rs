//! Generators whose first argument is not a seed.

use std::collections::HashSet;
use std::ffi::OsString;

use super::probe::{
    MAX_SIZES, QUICK, SEED_TO_SIZE, SIZE, dwarfs, is_small_input, magnitude, seed_is_a_bound,
    with_a_seed_among,
};
use super::{Adapting, Runner, SEED, has_seed_marker};
use crate::exec::Call;
use crate::model::{Outcome, Result, msg, verbose};

const SMALL_SEED: u32 = 10;
const SEED_FLAG: &str = "--seed";
/// It must fail on this many seeds, or it may only have a rare bug.
const SEEDS: u64 = 3;

/// If the seed is of no use to it as its first argument, a runner that gives none or gives sizes.
/// `first` is what it did with the seed.
pub fn adapted(
    runner: &Runner,
    first: &Outcome,
    adapting: &mut Adapting,
) -> Result<Option<Runner>> {
    let program = &runner.program;
    let may_take_arguments = program.mentions().arguments || program.text().is_empty();
    if !may_take_arguments || has_seed_marker(program.own_args()) {
        return Ok(None);
    }
    let works = first.termination.is_clean();
    if works && !runner.takes_its_seed_for_a_bound(first)? {
        return Ok(None);
    }
    if !works && runner.works_on_a_later_seed()? {
        return Ok(None);
    }
    if let Some(bare) = runner.without_the_seed()? {
        verbose!("log.no_arguments", who = program.title());
        return Ok(Some(bare));
    }
    let Some(args) = runner.arguments_that_work()? else {
        return Ok(None);
    };
    let (who, name) = (program.title(), program.name());
    let command = format!("{name} {}", args.join(" "));
    let (flag, marked) = (format!("--gen \"{command}\""), format!("{name} {SEED}"));
    let advice = match works {
        true => msg!("generator.seed_is_a_bound", who, command, marked),
        false => msg!("generator.wants_sizes", who, command),
    };
    adapting.guess(program, flag, advice)?;
    Ok(Some(runner.taking(&args)))
}

impl Runner {
    fn taking(&self, args: &[&str]) -> Self {
        Self {
            args: args.iter().map(OsString::from).collect(),
            ..self.clone()
        }
    }

    /// Its numbers would be far past the statement's limits, and a right solution would be blamed.
    fn takes_its_seed_for_a_bound(&self, first: &Outcome) -> Result<bool> {
        if magnitude(first) < SEED_TO_SIZE {
            return Ok(false);
        }
        // A bound that it has by default would not fall with the seed.
        let fresh = self.in_new_processes();
        if !dwarfs(first, &fresh.run_with(SMALL_SEED, Call::new(QUICK))?) {
            return Ok(false);
        }
        let sized = self.taking(&[SIZE; MAX_SIZES]);
        let mut bounded = HashSet::new();
        let is_a_bound = seed_is_a_bound(|index| {
            let by_size = sized.afresh(index)?;
            bounded.insert(by_size.output.clone());
            Ok((self.afresh(index)?, by_size))
        })?;
        // If these are all alike, the argument is its only seed, whatever else it is used for.
        Ok(is_a_bound && bounded.len() > 1)
    }

    fn works_on_a_later_seed(&self) -> Result<bool> {
        for index in 1..SEEDS {
            if self.afresh(index)?.termination.is_clean() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// For one that has small sizes to fall back on, and takes its variety from a clock or the like.
    fn without_the_seed(&self) -> Result<Option<Self>> {
        let Some(program) = self.program.adapted(|it| it.omits_seed = true)? else {
            return Ok(None);
        };
        let bare = self.with(program);
        let mut inputs = HashSet::new();
        for index in 0..SEEDS {
            let outcome = bare.afresh(index)?;
            if !is_small_input(&outcome) {
                return Ok(None);
            }
            inputs.insert(outcome.output);
        }
        Ok((inputs.len() > 1).then_some(bare))
    }

    fn arguments_that_work(&self) -> Result<Option<Vec<&'static str>>> {
        let run = |args: &[&str]| self.taking(args).afresh(0);
        if self.program.mentions().literals.contains(SEED_FLAG)
            && run(&[SEED_FLAG])?.termination.is_clean()
        {
            return Ok(Some(vec![SEED_FLAG]));
        }
        let works_with_the_most = is_small_input(&run(&[SIZE; MAX_SIZES])?);
        let mut best: Option<(usize, Outcome)> = None;
        for count in 1..=MAX_SIZES {
            let outcome = run(&vec![SIZE; count])?;
            // With fewer, the seed may still have been taken for a bound on the values.
            let is_better = best.as_ref().is_none_or(|it| dwarfs(&it.1, &outcome));
            if is_small_input(&outcome) && is_better {
                best = Some((count, outcome));
            } else if best.is_some() || (outcome.time >= QUICK.time && !works_with_the_most) {
                break;
            }
        }
        let with_a_seed = |(count, _)| with_a_seed_among(count, &|args| self.taking(args));
        best.map(with_a_seed).transpose()
    }
}
