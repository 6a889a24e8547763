//! What weakens a pass, and what makes it no pass at all.

use std::time::Duration;

use super::stats::Stats;
use super::trial::Skip;
use super::{Budget, Event, Session};
use crate::model::{CaseId, Generator, Message, PhaseName, Result, Role, msg};
use crate::problem::Problem;
use crate::text;
use crate::toolchain::{FileUse, Program};

/// With fewer cases than this, their being alike says little.
const TELLING: u64 = 20;
const SAME_ANSWER_PERCENT: u64 = 95;
const SLOW_REFERENCE: Duration = Duration::from_millis(200);

pub fn review_pass(session: &mut Session) -> Result<()> {
    let (problem, stats) = (session.problem, &session.stats);
    let random = stats.tallies.get(&PhaseName::Random);
    let too_slow = random.and_then(|it| it.skips.get(&Skip::BeyondReference));
    let (skipped, compared) = (
        too_slow.copied().unwrap_or(0),
        random.map_or(0, |it| it.compared.cases),
    );
    if skipped > 0 && compared == 0 {
        return Err(msg!("caveat.brute_never_answered").into());
    }
    if let (dropped @ 1.., 0) = (stats.dropped(), stats.cases) {
        return Err(msg!("caveat.all_dropped", dropped).into());
    }
    if stats.cases == 0 {
        if let Some(why) = session.rare.why_no_tapes() {
            let why = msg!("covered.no_tapes", why);
            return Err(msg!("caveat.no_cases_since", why).into());
        }
        return Err(msg!("caveat.no_cases").into());
    }
    if stats.answered == 0 {
        return Err(msg!("caveat.no_output").into());
    }
    if let (Some(name), false) = (&problem.unused_reference, problem.judge.needs_no_answer()) {
        return Err(msg!("caveat.unused_reference", name).into());
    }
    let mut warnings = Vec::from_iter(too_few_cases(session));
    if skipped > compared {
        warnings.push(msg!("caveat.mostly_skipped", skipped, compared));
    }
    if let (Some(generator), Some(program)) = (&problem.generator, problem.helper(Role::Generator))
        && stats.first_input.is_some()
    {
        warnings.extend(check_seeding(
            generator.as_ref(),
            program,
            &session.config.budget,
            stats,
        )?);
    }
    if !session.has_proof() {
        warnings.extend(variety_warnings(problem, stats));
    }
    warnings.extend(judging_warnings(problem));
    for solution in &problem.solutions {
        if let Some(FileUse::MisledBy(file)) = solution.file_use() {
            warnings.push(msg!("caveat.misled_by_file", name = solution.name(), file));
        }
    }
    // In any other run, the cases that it is too slow for are skipped.
    if stats.slowest_reference > SLOW_REFERENCE && problem.settings.search.iters.is_some() {
        warnings.extend(advice_for_slow_brute(problem));
    }
    for warning in warnings {
        session.emit(Event::Warning(warning));
    }
    Ok(())
}

/// If the time ran out after a handful, it names the program that took it.
fn too_few_cases(session: &Session) -> Option<Message> {
    let (problem, stats, budget) = (session.problem, &session.stats, &session.config.budget);
    let cases = stats.cases;
    if cases >= TELLING || budget.cases().is_some_and(|asked| cases >= asked) || session.has_proof()
    {
        return None;
    }
    let solutions = problem.solutions.iter().zip(&stats.costs);
    let mut times: Vec<_> = solutions
        .map(|(solution, cost)| (solution, cost.slowest))
        .collect();
    times.extend(
        problem
            .judge
            .reference
            .iter()
            .map(|brute| (brute, stats.slowest_reference)),
    );
    let (slowest, time) = times.into_iter().max_by_key(|it| it.1)?;
    Some(if time > SLOW_REFERENCE {
        msg!("caveat.few_cases_since", cases, who = slowest.title(), time)
    } else {
        msg!("caveat.few_cases", cases)
    })
}

pub fn advice_for_slow_brute(problem: &Problem) -> Option<Message> {
    let size = problem.settings.caps().size;
    problem
        .generates_from_format()
        .then(|| msg!("caveat.lower_max_size", size))
}

/// An error if the user's generator ignores its seed, and a warning if the seed does not decide its
/// output.
fn check_seeding(
    generator: &dyn Generator,
    program: &Program,
    budget: &Budget,
    stats: &Stats,
) -> Result<Option<Message>> {
    let (who, (distinct, cases)) = (program.title(), random_cases(stats));
    let first = budget.ids().next().map_or(0, |id| id.index);
    let input = |index| -> Result<u64> {
        let case = generator.generate(CaseId {
            seed: budget.seed,
            index,
        })?;
        Ok(text::hash(&case.input))
    };
    let again = input(first)?;
    if distinct == 1 {
        // A few equal inputs can be chance.
        let more: Vec<u64> = (first + 1..=first + TELLING)
            .map(input)
            .collect::<Result<_>>()?;
        if more.iter().all(|&other| other == again) {
            return Err(msg!("caveat.one_input", who, cases).into());
        }
    }
    Ok((stats.first_input != Some(again))
        .then(|| msg!("caveat.not_repeatable", who, distinct, cases)))
}

/// How many were distinct, of how many. The other phases say nothing of the generator.
fn random_cases(stats: &Stats) -> (u64, u64) {
    let tally = stats.tallies.get(&PhaseName::Random);
    tally.map_or((0, 0), |it| (it.judged, it.run.cases))
}

fn variety_warnings(problem: &Problem, stats: &Stats) -> Vec<Message> {
    let mut warnings = Vec::new();
    let (distinct, cases) = random_cases(stats);
    if cases >= TELLING && distinct < cases / 4 && stats.inputs.is_exact() {
        warnings.push(match problem.helper(Role::Generator) {
            Some(_) => msg!("caveat.few_inputs", distinct, cases),
            None => msg!("caveat.small_domain", distinct, cases),
        });
    }
    let (same, cases) = (stats.commonest_answer(), stats.judged());
    if cases >= TELLING && same * 100 >= cases * SAME_ANSWER_PERCENT {
        warnings.push(msg!("caveat.same_answer", same, cases));
    }
    warnings
}

fn judging_warnings(problem: &Problem) -> Vec<Message> {
    let mut warnings = Vec::new();
    let judge = &problem.judge;
    if judge.reference.is_none() && judge.checker.is_none() {
        match &judge.interactor {
            None => warnings.push(msg!("caveat.no_reference")),
            Some(interactor) if interactor.wrote_result() => {
                warnings.push(msg!("caveat.unjudged_result"))
            }
            Some(_) => {}
        }
    }
    if let Some(brute) = &judge.reference {
        for solution in problem
            .solutions
            .iter()
            .filter(|solution| solution.is_same_as(brute))
        {
            warnings.push(msg!(
                "caveat.same_program",
                solution = solution.name(),
                brute = brute.name()
            ));
        }
    }
    warnings
}
