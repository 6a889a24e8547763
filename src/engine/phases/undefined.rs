//! Undefined behaviour that happens to work: small, middling and large cases again, in a build with
//! the sanitizers and in one with poisoned variables.

use std::time::Duration;

use super::{Phase, large, random};
use crate::engine::coverage::Tally;
use crate::engine::search::Search;
use crate::engine::{Candidate, Session};
use crate::format::{Caps, FormatGenerator, Recipe};
use crate::judge::Build;
use crate::model::{Case, CaseId, Message, PhaseName, Result, Validity, msg};
use crate::problem::Problem;
use crate::toolchain::Variant;

pub(super) const PHASE: Phase = Phase {
    name: PhaseName::Undefined,
    share: |problem| match problem.format {
        Some(_) => large::share(problem, 5500, 4000),
        None => Duration::from_secs(3),
    },
    obstacle,
    run,
    summary,
};

#[derive(Clone, Copy, PartialEq)]
enum Cases {
    Small,
    /// The reference can still answer these, which tells a harmless overflow from another.
    Middling,
    AtTheLimits,
}

/// Each with its weight.
const STEPS: [(Build, Cases, u32); 6] = [
    (Build::Checked, Cases::Small, 4),
    (Build::Poisoned, Cases::Small, 2),
    (Build::Checked, Cases::Middling, 3),
    (Build::Poisoned, Cases::Middling, 1),
    (Build::Checked, Cases::AtTheLimits, 10),
    (Build::Poisoned, Cases::AtTheLimits, 1),
];
/// However late it is, a build that took seconds to make gets this long on the small cases.
const LEAST_TIME: Duration = Duration::from_millis(100);
const MIDDLING_SIZE: i64 = 3000;
const MIDDLING_VALUES: u64 = 20_000;
const SERIES: u64 = 1;

fn obstacle(problem: &Problem) -> Option<Message> {
    let mut solutions = problem.solutions.iter();
    let has_one = solutions.any(|it| it.has_variant(Build::Checked.variant()));
    (!has_one).then(|| msg!("covered.not_cpp"))
}

fn run(session: &mut Session, until: Duration) -> Result<()> {
    let mut variants = Build::ALL.map(Build::variant).to_vec();
    // The next phase needs this one, and there is a core free for it while the sanitizers build.
    let slowest_follows =
        session.config.phases.contains(&PhaseName::Slowest) && !session.has_proof();
    if session.problem.format.is_some() && slowest_follows {
        variants.push(Variant::Counted);
    }
    let (built, until) = session.build_variants(&variants, until)?;
    let has_larger = session.problem.format.is_some() && whole_domain(session).is_none();
    let mut steps = Vec::new();
    for solution in session.active.clone() {
        for (build, cases, weight) in STEPS {
            let has_cases = cases == Cases::Small || has_larger;
            if has_cases && built.contains(&(solution, build.variant())) {
                steps.push((solution, build, cases, weight));
            }
        }
    }
    let large = match session.problem.format {
        Some(_) => Some(large::search(session, until)?),
        None => None,
    };
    for (at, &(solution, build, cases, weight)) in steps.iter().enumerate() {
        // Unoptimized code is slow on these, and they seldom show what smaller ones do not.
        if (build, cases) == (Build::Poisoned, Cases::AtTheLimits) && !session.has_time_until(until)
        {
            continue;
        }
        let weights: u32 = steps[at..].iter().map(|step| step.3).sum();
        let mut until = session.part_of_time_until(until, f64::from(weight) / f64::from(weights));
        if cases == Cases::Small {
            until = until.max(session.clock() + LEAST_TIME);
        }
        let probing = |search: Search<'static>| Search {
            until,
            only: Some(solution),
            build: Some(build),
            ..search
        };
        match (cases, &session.problem.format, large) {
            (Cases::Middling, Some(format), Some(large)) => {
                middling(session, probing(large), format)?
            }
            (Cases::AtTheLimits, Some(format), Some(large)) => {
                at_the_limits(session, probing(large), format)?
            }
            _ => small(session, probing(random::small_cases(session, until)))?,
        }
    }
    Ok(())
}

/// Every input that there is, if they are few.
fn whole_domain<'s>(session: &'s Session) -> Option<&'s Vec<Case>> {
    session.enumerated.as_ref()?.domain.as_ref()
}

fn small(session: &mut Session, search: Search) -> Result<()> {
    if let Some(domain) = whole_domain(session).cloned() {
        let make = |case| Ok(Some(Candidate::given(case, Validity::Format)));
        return session.search(search, &mut domain.iter().cloned(), make);
    }
    let Some(generator) = session.problem.generator.as_deref() else {
        return Ok(());
    };
    let mut ids = session.config.budget.ids();
    let problem = session.problem;
    session.search(search, &mut ids, |id| {
        random::small_case(problem, generator, id)
    })
}

fn middling(session: &mut Session, search: Search, format: &FormatGenerator) -> Result<()> {
    let most = large::full_size(session.problem).min(MIDDLING_SIZE);
    let make = |id: CaseId| {
        // As many of each order of magnitude.
        let size = most
            >> id
                .dice()
                .roll(0..=(most / Caps::DEFAULT_SIZE).max(1).ilog2().into());
        let recipe = Recipe::nth(&format.format, size, id).fitted(&format.format, MIDDLING_VALUES);
        Ok(Candidate::from_recipe(format, recipe))
    };
    let mut ids = session.config.budget.series(SERIES);
    session.search(search, &mut ids, make)
}

/// The inputs that have raised a doubt come first.
fn at_the_limits(session: &mut Session, search: Search, format: &FormatGenerator) -> Result<()> {
    let doubted: Vec<Recipe> = session.doubts.unsettled_recipes().collect();
    let make = |recipe| Ok(Candidate::from_recipe(format, recipe));
    session.search(search, &mut doubted.into_iter(), make)?;

    let size = large::full_size(session.problem);
    let mut ids = session.config.budget.series(SERIES);
    session.search(search, &mut ids, |id| Ok(large::nth(format, size, id)))
}

fn summary(session: &Session, tally: &Tally) -> Message {
    let [checked, poisoned] =
        [&tally.checked, &tally.poisoned].map(|it| it.in_words(session.format()));
    msg!("covered.undefined", checked, poisoned)
}
