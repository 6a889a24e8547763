//! `duipai shrink`: an input that came from somewhere else.

use super::Results;
use super::casework::Casework;
use crate::cli::options::ShrinkArgs;
use crate::exec::Workers;
use crate::judge::{Comparison, Recheck};
use crate::model::{Limits, Result, Start, interrupt, msg};
use crate::problem::{Plan, Roles, Rules};
use crate::text;

pub fn run(args: &ShrinkArgs, results: &mut Results) -> Result<()> {
    let given = text::clean_input(&crate::files::read(&args.input, crate::files::MAX_DATA)?);
    interrupt::listen();
    let mut roles = Roles::new(None, &args.inputs, &args.judging);
    roles.solutions.extend(args.sol.clone());
    let can_vouch = |roles: &Roles| {
        roles.format.is_some() || roles.validator.is_some() || roles.generator.is_some()
    };
    if roles.solutions.is_empty() && roles.discover()? {
        results.console.roles(&roles);
    }
    if roles.solutions.is_empty() {
        return Err(msg!("plan.no_solution").into());
    } else if !can_vouch(&roles) {
        return Err(msg!("shrink.nothing_to_go_by").into());
    }
    let workers = Workers::new(args.work.jobs.map(usize::from))?;
    let rules = Rules::new(
        Limits::SOLUTION,
        Comparison::default(),
        &args.inputs,
        &args.judging,
        &args.build,
    )?;
    let plan = results
        .console
        .while_building(|| Plan::new(&roles, rules, &workers))?;
    plan.take_notes()
        .into_iter()
        .for_each(|note| results.warn(note));

    // Blanks may mean something, so they are only tidied if a validator wants that.
    let tidy = text::join_lines(&text::lines_of_tokens(&given));
    let input = if plan.judge.objection(&given, Start::Plain)?.is_none() {
        given
    } else {
        tidy
    };
    if let Some(why) = plan.judge.objection(&input, Start::Plain)? {
        return Err(msg!("config.problem", file = args.input, problem = why).into());
    }
    let solution = plan.solutions[0].as_ref();
    let Recheck::Fails(finding) = plan.judge.recheck(&input, None, solution, false)? else {
        return Err(msg!(
            "shrink.does_not_fail",
            solution = solution.name(),
            path = args.input
        )
        .into());
    };
    let finding = plan.judge.confirm(*finding, solution)?.ok_or_else(|| {
        msg!(
            "shrink.does_not_fail",
            solution = solution.name(),
            path = args.input
        )
    })?;
    results.summary.cases = 1;
    Casework::new(&plan, &workers, &args.work, true, results).handle(0, finding, None)
}
