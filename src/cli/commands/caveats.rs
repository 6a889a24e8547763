//! What weakens a pass, and what makes it no pass at all.

use super::Results;
use crate::engine::search::{Budget, Stats};
use crate::model::{CaseId, Result, Start, msg};
use crate::problem::Plan;
use crate::text;

/// With fewer judged cases than this, their being alike says little.
const TELLING: u64 = 20;

pub fn review(plan: &Plan, scope: &Budget, stats: &Stats, results: &mut Results) -> Result<()> {
    let failed = |name: &str| {
        results
            .summary
            .failures
            .iter()
            .any(|entry| entry.solution == name)
    };
    let (Some(generator), true) = (
        plan.generator.as_deref(),
        plan.solutions.iter().any(|it| !failed(it.name())),
    ) else {
        return Ok(());
    };
    if stats.cases == 0 {
        return Err(msg!("caveat.no_cases").into());
    }
    if stats.answered == 0 {
        return Err(msg!("caveat.no_output").into());
    }
    let distinct = stats.inputs.count();
    let input = |index| {
        generator
            .generate(
                CaseId {
                    seed: scope.seed,
                    index,
                },
                Start::Warm,
            )
            .map(|case| text::hash(&case.input))
    };
    if let Some(program) = generator.program() {
        let first = scope.indices().next().unwrap_or_default();
        let again = input(first)?;
        // A few equal inputs can be chance.
        if distinct == 1
            && (1..=TELLING)
                .map(|step| input(first + step))
                .collect::<Result<Vec<_>>>()?
                .iter()
                .all(|&other| other == again)
        {
            return Err(msg!(
                "caveat.one_input",
                who = program.title(),
                cases = stats.cases
            )
            .into());
        }
        if stats.first_input != Some(again) {
            results.warn(msg!(
                "caveat.not_repeatable",
                who = program.title(),
                distinct,
                cases = stats.cases
            ));
        }
    }
    if stats.cases >= TELLING && distinct < stats.cases / 4 && stats.inputs.is_exact() {
        results.warn(match generator.program() {
            Some(_) => msg!("caveat.few_inputs", distinct, cases = stats.cases),
            None => msg!("caveat.small_domain", distinct, cases = stats.cases),
        });
    }
    if stats.judged() >= TELLING && stats.commonest_answer() * 100 >= stats.judged() * 95 {
        results.warn(msg!(
            "caveat.same_answer",
            same = stats.commonest_answer(),
            cases = stats.judged()
        ));
    }

    let judge = &plan.judge;
    if judge.reference.is_none() && judge.checker.is_none() {
        match &judge.interactor {
            None => results.warn(msg!("caveat.no_reference")),
            Some(interactor) if interactor.wrote_result() => {
                results.warn(msg!("caveat.unjudged_result"))
            }
            Some(_) => {}
        }
    }
    if let Some(brute) = judge
        .reference
        .as_ref()
        .and_then(|reference| reference.program())
    {
        let is_twin = |program: &&crate::toolchain::Program| {
            program.hash.is_some()
                && (&program.hash, &program.spec.args) == (&brute.hash, &brute.spec.args)
        };
        for twin in plan
            .solutions
            .iter()
            .filter_map(|solution| solution.program())
            .filter(is_twin)
        {
            results.warn(msg!(
                "caveat.same_program",
                solution = twin.spec.text,
                brute = brute.spec.text
            ));
        }
    }
    if plan.generates_from_format()
        && stats.slowest_reference > std::time::Duration::from_millis(200)
    {
        results.warn(msg!("caveat.lower_max_size", size = plan.rules.caps.size));
    }
    Ok(())
}
