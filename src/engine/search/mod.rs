//! The one search loop: generate, run, judge, on all cores, with the result of going in order.

mod budget;
mod distinct;
mod stats;

use std::time::{Duration, Instant};

pub use self::budget::{Budget, Shard};
pub use self::stats::Stats;
use self::stats::{Cost, Examined};
use crate::engine::progress::Progress;
use crate::exec::Workers;
use crate::judge::{Finding, Judge, Terms, Verdict};
use crate::model::{Case, CaseId, Error, Generator, Result, Solver, interrupt};
use crate::text;

/// Between batches nothing runs. That is when results are counted, and suspects are run again alone.
const BATCH_CASES: usize = 4096;
const BATCH_TIME: Duration = Duration::from_millis(200);

pub struct Search<'a> {
    pub generator: &'a dyn Generator,
    pub judge: &'a Judge,
    pub solutions: &'a [Box<dyn Solver>],
    pub scope: Budget,
    pub workers: &'a Workers,
    pub progress: &'a dyn Progress,
}

/// A case that has been run, and the solutions that seem to have failed on it.
type Trial = (Examined, Vec<(usize, Finding)>);

impl Search<'_> {
    /// Tests the solutions that are still `active`, and hands each confirmed failure to `on_finding`.
    pub fn run(
        &self,
        stats: &mut Stats,
        active: &mut [bool],
        on_finding: &mut dyn FnMut(usize, Finding) -> Result<()>,
    ) -> Result<()> {
        let mut deadline = self
            .scope
            .time
            .and_then(|time| Instant::now().checked_add(time));
        let mut indices = self.scope.indices();
        while active.contains(&true) && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            interrupt::check()?;
            let started = Instant::now();
            let batch_end = deadline.map_or(started + BATCH_TIME, |deadline| {
                deadline.min(started + BATCH_TIME)
            });
            let in_time = |&(place, _): &(usize, _)| {
                place == 0 || (Instant::now() < batch_end && !interrupt::requested())
            };
            let batch = indices
                .clone()
                .take(BATCH_CASES)
                .enumerate()
                .take_while(in_time)
                .map(|(_, index)| index);
            let try_case = |index, terms: &Terms, stats: &Stats, active: &[bool]| {
                self.try_case(
                    CaseId {
                        seed: self.scope.seed,
                        index,
                    },
                    terms,
                    stats,
                    active,
                )
            };
            let ends_batch = |trial: &Result<Trial>| {
                !trial
                    .as_ref()
                    .is_ok_and(|(_, suspects)| suspects.is_empty())
            };
            let trials = self.workers.until(
                batch,
                |index| try_case(index, &self.judge.terms, stats, active),
                ends_batch,
            );
            stats.time += started.elapsed();
            if trials.is_empty() {
                break;
            }
            for (trial, index) in trials.into_iter().zip(&mut indices) {
                let (examined, suspects) = match trial {
                    Err(Error::Fault(fault)) if fault.timed_out || self.is_warm() => {
                        let retried = try_case(index, &self.judge.terms.plain(), stats, active)?;
                        if !fault.timed_out {
                            self.cool();
                        }
                        retried
                    }
                    trial => trial?,
                };
                stats.count(examined);
                for (solution, suspect) in suspects {
                    let paused = Instant::now();
                    let (id, input) = (suspect.id, suspect.case.input.clone());
                    let confirmed = self
                        .judge
                        .confirm(suspect, self.solutions[solution].as_ref());
                    if let Some(finding) =
                        confirmed.map_err(|error| error.on_case(id, Some(&input)))?
                    {
                        active[solution] = self.scope.keep_going;
                        on_finding(solution, finding)?;
                    }
                    if !self.scope.time_includes_shrinking {
                        deadline = deadline.map(|deadline| deadline + paused.elapsed());
                    }
                }
            }
            self.progress.searching(stats.cases);
        }
        Ok(())
    }

    fn try_case(&self, id: CaseId, terms: &Terms, stats: &Stats, active: &[bool]) -> Result<Trial> {
        let case = self.generator.generate(id, terms.start)?;
        let mut examined = Examined {
            input: text::hash(&case.input),
            shape: case.shape,
            ..Examined::default()
        };
        if stats.has_seen(examined.input) {
            return Ok((examined, Vec::new()));
        }
        let suspects = self.try_solutions(id, &case, terms, active, &mut examined);
        Ok((
            examined,
            suspects.map_err(|error| error.on_case(Some(id), Some(&case.input)))?,
        ))
    }

    fn try_solutions(
        &self,
        id: CaseId,
        case: &Case,
        terms: &Terms,
        active: &[bool],
        examined: &mut Examined,
    ) -> Result<Vec<(usize, Finding)>> {
        let expected = self.judge.prepare(case, terms)?;
        if let Some(expected) = &expected {
            examined.note_answer(&expected.output);
            (examined.oracle, examined.reference_time) = (expected.oracle, expected.time);
        }
        let answer = expected.as_ref().map(|expected| expected.output.as_slice());
        let mut suspects = Vec::new();
        for (at, solution) in self
            .solutions
            .iter()
            .enumerate()
            .filter(|&(at, _)| active[at])
        {
            let judgement = self.judge.rule(case, answer, solution.as_ref(), terms)?;
            examined.note_answer(
                judgement
                    .transcript
                    .as_ref()
                    .unwrap_or(&judgement.outcome.output),
            );
            examined.costs.push((
                at,
                Cost {
                    cases: 1,
                    slowest: judgement.outcome.time,
                    peak_memory: judgement.outcome.memory,
                },
            ));
            if judgement.verdict != Verdict::Ac {
                let validity = self.generator.validity();
                suspects.push((
                    at,
                    Finding {
                        id: Some(id),
                        case: case.clone(),
                        validity,
                        expected: expected.clone(),
                        judgement,
                        flaky: false,
                    },
                ));
            }
        }
        Ok(suspects)
    }

    fn helpers(&self) -> impl Iterator<Item = &crate::toolchain::Program> {
        self.generator
            .program()
            .into_iter()
            .chain(self.judge.programs())
    }

    fn is_warm(&self) -> bool {
        self.helpers().any(|program| program.is_warm())
    }

    /// A helper failed when forked and not otherwise. If it fails again after this, that is its own fault.
    fn cool(&self) {
        for program in self.helpers() {
            program.cool();
        }
    }
}
