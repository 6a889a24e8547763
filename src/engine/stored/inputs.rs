//! Where a run in a package gets new inputs: from the generators that made the stored tests, and from a
//! format that those tests fit.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::Suite;
use super::suite::generate;
use crate::engine::Deadline;
use crate::engine::scale::Guessed;
use crate::exec::Workers;
use crate::format::infer::{Trust, infer, infer_with_validator};
use crate::format::{Format, FormatGenerator};
use crate::judge::Judge;
use crate::model::{CaseId, Message, Result, msg, unless_fault};
use crate::problem::Problem;
use crate::problem::package::Input;
use crate::toolchain::command_line;

/// So many command lines take turns at most, each with a build of its own. Three times as many are tried.
const MAX_GENERATORS: usize = 4;
/// One whose inputs are larger is only taken if there is no other.
const SMALL_BYTES: usize = 256 << 10;
const SEEDS: u64 = 4;
/// Inference takes about two seconds for so many.
const SAMPLE_BYTES: usize = 4 << 20;
/// After this, the bounds stay where they are.
const WIDENING_TIME: Duration = Duration::from_secs(20);

/// Of the command lines that made stored tests, those that give small, varied and valid inputs with a
/// seed after them.
pub fn choose_generators(suite: &Suite, judge: &Judge, workers: &Workers) -> Result<Vec<String>> {
    let mut commands = Vec::new();
    for test in suite.valid() {
        if let Input::Command {
            generator,
            args,
            file: None,
        } = &test.stored.input
        {
            let without_seed = &args[..args.len() - usize::from(test.stored.ends_with_seed)];
            commands.push((test.bytes, generator, without_seed));
        }
    }
    commands.sort();
    let mut seen = HashSet::new();
    commands.retain(|it| seen.insert((it.1, it.2)));
    // Each generator's smallest comes before any other's second, since it has shapes of its own.
    let mut turns = BTreeMap::new();
    let mut ranked = Vec::from_iter(commands.into_iter().map(|command| {
        let turn: &mut usize = turns.entry(command.1).or_default();
        *turn += 1;
        ((command.0 > SMALL_BYTES, *turn), command)
    }));
    ranked.sort();
    ranked.truncate(3 * MAX_GENERATORS);

    let works = |(_, (_, generator, args)): &(_, (usize, &String, &[String]))| {
        let mut inputs = HashSet::new();
        for index in 0..SEEDS {
            let seed = CaseId { seed: 0, index }.argument().to_string();
            let made = generate(
                &suite.generators[*generator],
                &[args, &[seed][..]].concat(),
                None,
            );
            match unless_fault(made)? {
                Some(input) if judge.validate(&input)?.is_ok() => inputs.insert(input),
                _ => return Ok(false),
            };
        }
        Ok(inputs.len() > 1)
    };
    let verdicts = workers.all(ranked.iter(), works)?;
    let mut chosen = Vec::new();
    for (((is_large, _), (_, generator, args)), works) in ranked.into_iter().zip(verdicts) {
        if works && chosen.len() < MAX_GENERATORS && (!is_large || chosen.is_empty()) {
            chosen.push(command_line(
                &[std::slice::from_ref(generator), args].concat(),
            ));
        }
    }
    Ok(chosen)
}

/// One that the `samples` fit, as wide as the judge's validators show that it may be.
pub fn validated_format(samples: &[&[u8]], judge: &Judge) -> Result<Option<Arc<Format>>> {
    let deadline = Deadline::after(WIDENING_TIME);
    let accepts = |input: &[u8]| {
        if deadline.is_reached() {
            return Ok(false);
        }
        Ok(unless_fault(judge.validate(input))?.is_some_and(|it| it.is_ok()))
    };
    infer_with_validator(samples, &accepts)
}

/// Gives the problem the format that its stored tests fit, and says so. With a validator it serves as
/// a written one does. With none it is a guess, and only stands in for a missing generator.
pub fn infer_inputs(problem: &mut Problem, suite: &Suite) -> Result<Option<Message>> {
    let is_validated = !problem.judge.validators.is_empty();
    if !is_validated && problem.generator.is_some() {
        return Ok(None);
    }
    let inputs = suite.smallest_inputs(SAMPLE_BYTES)?;
    let samples = Vec::from_iter(inputs.iter().map(Vec::as_slice));
    let inferred = match is_validated {
        true => validated_format(&samples, &problem.judge)?,
        false => infer(&samples, Trust::Guess).map(|it| it.format),
    };
    let Some(inferred) = inferred.filter(|_| !samples.is_empty()) else {
        return Ok(None);
    };
    let caps = problem.settings.caps();
    let guessed = Guessed::new(Arc::clone(&inferred), caps, &problem.judge);
    let format = guessed.format();
    if is_validated {
        let generator = || FormatGenerator::new(Arc::clone(&inferred), caps);
        problem
            .generator
            .get_or_insert_with(|| Arc::new(generator()));
        problem.format = Some(generator());
        problem.format_name = Some(format.clone());
        problem.format_is_inferred = true;
    } else {
        problem.generator = Some(Arc::new(guessed));
    }
    Ok(Some(msg!("stored.inferred", count = samples.len(), format)))
}
