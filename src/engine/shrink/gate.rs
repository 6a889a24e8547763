//! The one gate through which every candidate passes, however it was made.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::calibration::AnswerShape;
use super::rank::Rank;
use crate::engine::progress::Progress;
use crate::exec::Workers;
use crate::judge::{Finding, Judge, Terms, Verdict};
use crate::model::{Case, Error, Result, Solver, Validity, interrupt, unless_fault};
use crate::text;

/// How many earlier bests are kept, in case the last ones do not fail in a plain process.
const FALLBACKS: usize = 16;
/// A failing input above this size is run again rather than remembered.
const MAX_REMEMBERED: usize = 4096;

/// Why shrinking stops early.
#[derive(Debug)]
pub enum Halt {
    OutOfTime,
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub type Flow<T> = Result<T, Halt>;

/// Why candidates are believed valid, and how far that can be trusted.
#[derive(Debug, Clone, Copy)]
pub struct Warrant<'a> {
    pub validity: Validity,
    /// Most candidates are invalid, so ask the validator before a program can hang on one.
    pub validate_first: bool,
    /// The kind of answer that valid inputs have been seen to get.
    pub answers: Option<&'a AnswerShape>,
}

impl From<Validity> for Warrant<'_> {
    fn from(validity: Validity) -> Self {
        Self {
            validity,
            validate_first: false,
            answers: None,
        }
    }
}

/// What became of one candidate.
pub struct Tried<T> {
    pub evaluated: bool,
    pub passed: Option<(T, Option<Arc<Finding>>)>,
}

impl<T> Tried<T> {
    pub const SKIPPED: Self = Self {
        evaluated: false,
        passed: None,
    };
}

/// By an input's hash and whether its validity is a guess: how it failed, if it did.
type Verdicts = HashMap<(u64, bool), Option<Arc<Finding>>>;

pub struct Gate<'a> {
    pub judge: &'a Judge,
    pub solution: &'a dyn Solver,
    pub workers: &'a Workers,
    pub terms: Terms,
    progress: &'a dyn Progress,
    pub original: Arc<Finding>,
    /// The best is last.
    accepted: Vec<Arc<Finding>>,
    pub best_rank: Rank,
    /// The best that rests on no guess.
    pub certain: Arc<Finding>,
    pub certain_rank: Rank,
    verdicts: Mutex<Verdicts>,
    pub evaluations: u64,
    /// How many of them it took to reach the best.
    pub evaluations_to_best: u64,
    deadline: Option<Instant>,
    /// When the best last got shorter.
    last_gain: Instant,
    /// How long to go on after that.
    patience: Duration,
}

impl<'a> Gate<'a> {
    pub fn new(
        judge: &'a Judge,
        solution: &'a dyn Solver,
        workers: &'a Workers,
        progress: &'a dyn Progress,
        original: Finding,
        budget: Duration,
    ) -> Self {
        // A smaller input should not take much longer, and a candidate that hangs should cost little.
        let brisk = |took: Duration, limit: Duration| {
            (took * 10).max(Duration::from_millis(500)).min(limit)
        };
        let mut terms = judge.terms;
        terms.reference.time = brisk(
            original
                .expected
                .as_ref()
                .map(|it| it.time)
                .unwrap_or_default(),
            terms.reference.time,
        );
        terms.solution.time = match original.judgement.verdict {
            // Or the result would end up on the edge, failing only now and then.
            Verdict::Tle => terms.solution.time * 2,
            _ => brisk(original.judgement.outcome.time, terms.solution.time),
        };
        let patience = if original.judgement.verdict == Verdict::Tle {
            budget / 2
        } else {
            budget
        };
        let rank = Rank::of(&original.case.input);
        let original = Arc::new(original);
        Self {
            judge,
            solution,
            workers,
            terms,
            progress,
            accepted: vec![Arc::clone(&original)],
            best_rank: rank.clone(),
            certain: Arc::clone(&original),
            certain_rank: rank,
            original,
            verdicts: Mutex::default(),
            evaluations: 0,
            evaluations_to_best: 0,
            deadline: Instant::now().checked_add(budget),
            last_gain: Instant::now(),
            patience,
        }
    }

    pub fn best(&self) -> &Arc<Finding> {
        self.accepted.last().unwrap_or(&self.original)
    }

    /// From the best to the original.
    pub fn fallbacks(&self) -> impl Iterator<Item = &Arc<Finding>> {
        self.accepted.iter().rev().chain([&self.certain])
    }

    /// Each candidate that still fails takes twice the time limit, so only large gains are worth trying for.
    pub fn is_tle(&self) -> bool {
        self.best().judgement.verdict == Verdict::Tle
    }

    /// Runs one method, and moves on from it once it has gone for `patience` without a shorter input.
    pub fn with_patience(
        &mut self,
        patience: Duration,
        method: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        let usual = std::mem::replace(&mut self.patience, patience);
        self.last_gain = Instant::now();
        let ended = method(self);
        self.patience = usual;
        if let Err(Halt::OutOfTime) = ended {
            self.check_time()
        } else {
            ended
        }
    }

    pub fn check_time(&self) -> Flow<()> {
        interrupt::check()?;
        let is_stuck = self.last_gain.elapsed() > self.patience;
        if is_stuck
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() > deadline)
        {
            Err(Halt::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// Runs `try_one` on the candidates in parallel, and takes the earliest that passes, whichever ends first.
    /// Also says how many candidates that took.
    pub fn first<C: Send, T: Send>(
        &mut self,
        candidates: impl Iterator<Item = C> + Send,
        try_one: impl Fn(&Self, C) -> Flow<Tried<T>> + Sync,
    ) -> Flow<(Option<T>, usize)> {
        let work = |candidate| self.check_time().and_then(|()| try_one(self, candidate));
        let results = self.workers.until(candidates, work, |tried| {
            !tried.as_ref().is_ok_and(|tried| tried.passed.is_none())
        });
        let count = results.len();
        let mut winner = None;
        for tried in results {
            let tried = tried?;
            self.evaluations += u64::from(tried.evaluated);
            winner = tried.passed;
        }
        if let Some((_, Some(finding))) = &winner {
            self.keep_if_best(finding);
        }
        self.progress
            .shrinking(self.best_rank.size, self.evaluations);
        Ok((winner.map(|(value, _)| value), count))
    }

    fn keep_if_best(&mut self, finding: &Arc<Finding>) {
        let rank = Rank::of(&finding.case.input);
        let is_certain = finding.validity != Validity::Inferred;
        if is_certain && rank < self.certain_rank {
            (self.certain, self.certain_rank) = (Arc::clone(finding), rank.clone());
        }
        // A guess has to buy a shorter input; lower values alone are not worth the doubt.
        let better = match (is_certain, self.best().validity != Validity::Inferred) {
            (false, true) => rank.size < self.best_rank.size,
            (true, false) => rank.size <= self.best_rank.size,
            _ => rank < self.best_rank,
        };
        if better {
            if rank.size < self.best_rank.size {
                self.last_gain = Instant::now();
            }
            if self.accepted.len() == FALLBACKS {
                self.accepted.remove(0);
            }
            self.accepted.push(Arc::clone(finding));
            (self.best_rank, self.evaluations_to_best) = (rank, self.evaluations);
        }
    }

    /// Whether `case` is valid and the solution still fails on it; if so, `value` is the candidate's result.
    pub fn test<T>(&self, case: Case, warrant: Warrant, value: T) -> Flow<Tried<T>> {
        let verdicts = || self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (
            text::hash(&case.input),
            warrant.validity == Validity::Inferred,
        );
        let known = verdicts().get(&key).cloned();
        let evaluated = known.is_none();
        let finding = match known {
            Some(finding) => finding,
            None => unless_fault(self.evaluate(case, warrant))?
                .flatten()
                .map(Arc::new),
        };
        if evaluated
            && finding
                .as_ref()
                .is_none_or(|finding| finding.case.input.len() <= MAX_REMEMBERED)
        {
            verdicts().insert(key, finding.clone());
        }
        Ok(Tried {
            evaluated,
            passed: finding.map(|finding| (value, Some(finding))),
        })
    }

    fn evaluate(&self, case: Case, warrant: Warrant) -> Result<Option<Finding>> {
        let is_invalid = || {
            self.judge
                .objection(&case.input, self.terms.start)
                .map(|objection| objection.is_some())
        };
        if warrant.validate_first && is_invalid()? {
            return Ok(None);
        }
        let expected = self.judge.expect(&case, &self.terms)?;
        let answer = expected.as_ref().map(|expected| expected.output.as_slice());
        if warrant
            .answers
            .zip(answer)
            .is_some_and(|(shape, answer)| !shape.admits(answer))
        {
            return Ok(None);
        }
        let judgement = self.judge.rule(&case, answer, self.solution, &self.terms)?;
        let first = &self.original.judgement;
        let still_fails = match judgement.verdict {
            // On an input that may be invalid, another kind of failure is more likely the input's fault.
            verdict if warrant.validity == Validity::Inferred => {
                verdict == first.verdict
                    && (verdict != Verdict::Re
                        || judgement.outcome.termination == first.outcome.termination)
            }
            Verdict::Wa | Verdict::Re => true,
            verdict => verdict == first.verdict,
        };
        if !still_fails || (!warrant.validate_first && is_invalid()?) {
            return Ok(None);
        }
        Ok(Some(Finding {
            id: self.original.id,
            case,
            validity: warrant.validity,
            expected,
            judgement,
            flaky: false,
        }))
    }
}
