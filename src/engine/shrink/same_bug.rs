//! With no validator, a smaller input may fail only for being illegal: n has fallen to 1, or an empty
//! stack is popped. The verdict does not tell, but what the programs do on it often does.
//!
//! So a candidate is refused if it makes the solution crash where it gave a wrong answer, sets off a
//! sanitizer that the failure does not, or takes a branch of the brute that no generated input took.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use bytes::Bytes;

use super::trials::{self, Flow};
use crate::engine::{Candidate, Deadline, Evaluator, Finding, Oracle, Origin};
use crate::model::{Case, Error, Result, Validity, Verdict, unless_fault, verbose};
use crate::problem::Problem;
use crate::toolchain::{Program, Variant, visits};

/// An instrumented brute gets this many times as long as the plain one, but no more than
/// [`LONGEST_RUN`]. A run that is cut off shows nothing.
const SLOWDOWN: u32 = 4;
const LONGEST_RUN: Duration = Duration::from_secs(5);

pub struct SameBug {
    /// A failure on a valid input.
    start: Finding,
    /// It has no checker, since no answer is judged here.
    evaluator: Evaluator,
    sanitized: Vec<Sanitized>,
    traced: Option<Traced>,
}

struct Sanitized {
    program: Program,
    /// Found out when it first fires on a candidate. If not, it tells nothing apart.
    is_clean_on_start: OnceLock<bool>,
}

/// A block of the brute, and which of those before it led there.
type Branch = (u32, u32);

struct Traced {
    program: Program,
    /// Inputs that are known to be valid, the start first. Each is only traced once a candidate has
    /// a branch that the earlier ones lack.
    valid: Vec<Bytes>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    branches: HashSet<Branch>,
    inputs: usize,
    /// The start left no trace, so the branches that its bug needs are unknown.
    is_blind: bool,
    has_refused: bool,
}

impl SameBug {
    /// The builds that it uses, of those that the programs' languages have.
    pub fn builds<'a>(problem: &'a Problem, start: &Finding) -> Vec<(&'a Program, Variant)> {
        let mut builds = Vec::new();
        if matches!(start.verdict(), Verdict::Wa | Verdict::Re) {
            builds.push((&problem.solutions[start.solution], Variant::Sanitized));
        }
        if let (Some(brute), Oracle::Reference | Oracle::Stretched) =
            (&problem.judge.reference, &start.check.oracle)
        {
            builds.extend([(brute, Variant::Sanitized), (brute, Variant::Traced)]);
        }
        builds
    }

    /// `built` are those of [`SameBug::builds`] that could be made.
    pub fn new(
        start: Finding,
        evaluator: &Evaluator,
        built: Vec<(Program, Variant)>,
        generated: impl Iterator<Item = Bytes>,
    ) -> Self {
        let mut evaluator = evaluator.with(Oracle::Nobody);
        evaluator.judge.checker = None;
        let limits = &mut evaluator.judge.limits;
        limits.time =
            (limits.time.max(evaluator.judge.reference_limits.time) * SLOWDOWN).min(LONGEST_RUN);

        let mut valid = vec![start.candidate.case.input.clone()];
        valid.extend(generated.filter(|input| input != start.input()));
        let (mut sanitized, mut traced) = (Vec::new(), None);
        for (program, variant) in built {
            if variant == Variant::Traced {
                traced = Some(program);
            } else {
                sanitized.push(Sanitized {
                    program,
                    is_clean_on_start: OnceLock::new(),
                });
            }
        }
        Self {
            start,
            evaluator,
            sanitized,
            traced: traced.map(|program| Traced {
                program,
                valid,
                seen: Mutex::default(),
            }),
        }
    }

    pub fn admits(&self, finding: &Finding, deadline: Deadline) -> Flow<bool> {
        let Candidate {
            origin, validity, ..
        } = &finding.candidate;
        let is_edited = *validity == Validity::Inferred || matches!(origin, Origin::Tape { .. });
        if !is_edited {
            return Ok(true);
        }
        if self.start.verdict() == Verdict::Wa && finding.verdict() == Verdict::Re {
            return Ok(false);
        }
        if let Some(traced) = &self.traced
            && self.takes_a_new_branch(traced, finding, deadline)?
        {
            verbose!("log.new_branch");
            return Ok(false);
        }
        for sanitized in &self.sanitized {
            trials::check(deadline)?;
            if self.fires_anew(sanitized, finding)? {
                verbose!("log.new_complaint", name = sanitized.program.name());
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Stops looking at branches. Says whether one had kept a candidate out.
    pub fn allow_any_branch(&mut self) -> bool {
        let seen = self.traced.take().and_then(|it| it.seen.into_inner().ok());
        seen.is_some_and(|seen| seen.has_refused)
    }

    fn fires_anew(&self, sanitized: &Sanitized, finding: &Finding) -> Result<bool> {
        let verdict_on = |finding: &Finding| {
            let run = self.run(&sanitized.program, &finding.candidate.case, finding)?;
            Ok::<_, Error>(run.map(|run| run.verdict()))
        };
        let known = &sanitized.is_clean_on_start;
        if known.get() == Some(&false) || verdict_on(finding)? != Some(Verdict::Re) {
            return Ok(false);
        }
        if known.get().is_none() {
            // An interactor may reject what it says.
            let is_clean = matches!(verdict_on(&self.start)?, Some(Verdict::Ac | Verdict::Wa));
            known.get_or_init(|| is_clean);
        }
        Ok(known.get() == Some(&true))
    }

    fn takes_a_new_branch(
        &self,
        traced: &Traced,
        finding: &Finding,
        deadline: Deadline,
    ) -> Flow<bool> {
        let Some(branches) = self.branches(&traced.program, &finding.candidate.case, finding)?
        else {
            return Ok(false);
        };
        let mut seen = traced.seen.lock().unwrap_or_else(PoisonError::into_inner);
        while !seen.is_blind && !branches.is_subset(&seen.branches) {
            let Some(input) = traced.valid.get(seen.inputs) else {
                seen.has_refused = true;
                return Ok(true);
            };
            trials::check(deadline)?;
            match self.branches(&traced.program, &input.clone().into(), &self.start)? {
                Some(more) => seen.branches.extend(more),
                None => seen.is_blind = seen.inputs == 0,
            }
            seen.inputs += 1;
        }
        Ok(false)
    }

    /// `None` if the run left no trace.
    fn branches(
        &self,
        program: &Program,
        case: &Case,
        like: &Finding,
    ) -> Result<Option<HashSet<Branch>>> {
        let run = self.run(program, case, like)?;
        let Some(visits) = run.and_then(|run| visits(&run.judgement.outcome)) else {
            return Ok(None);
        };
        let mut branches = HashSet::new();
        for visit in visits {
            let sources = (0..u64::BITS).filter(|bit| visit.entered_from >> bit & 1 == 1);
            branches.extend(sources.map(|source| (visit.site, source)));
        }
        Ok(Some(branches))
    }

    /// An interactor gets the answer of the finding that this run is `like`.
    fn run(&self, program: &Program, case: &Case, like: &Finding) -> Result<Option<Finding>> {
        let evaluator = self.evaluator.testing_only(program.clone());
        let candidate = Candidate::given(case.clone(), like.candidate.validity);
        unless_fault(evaluator.evaluate_against(candidate, like.expected.clone(), 0))
    }
}
