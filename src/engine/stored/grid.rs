//! Every solution on every stored test, in fresh processes as on a judge.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::{Progress, Suite, on_test};
use crate::engine::{Candidate, Evaluator, Finding};
use crate::exec::Workers;
use crate::judge::Judgement;
use crate::model::{Error, Message, Outcome, Result, Validity, Verdict, interrupt, msg};
use crate::problem::Problem;
use crate::problem::expectation::Surprise;
use crate::text;

/// What the solutions get from whose times the limit is worked out.
const GENEROUS: Duration = Duration::from_secs(30);

#[derive(Debug, Clone)]
pub struct Cell {
    pub verdict: Verdict,
    pub time: Duration,
    pub memory: u64,
    /// What was wrong.
    pub remark: Option<Message>,
    /// Of a failure, if a search is to go on from it.
    pub judgement: Option<Box<Judgement>>,
    was_alone: bool,
}

pub struct Grid {
    /// By solution, then by test. `None` where it was not run.
    pub cells: Vec<Vec<Option<Cell>>>,
    /// By solution, what stopped it from being judged.
    pub faults: Vec<Option<Error>>,
    pub time_limit: Duration,
    /// Set if the limit was worked out from it.
    pub slowest: Option<Duration>,
}

/// How far each solution is run.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    End,
    FirstFailure,
}

struct Runner<'a> {
    problem: &'a Problem,
    suite: &'a Suite,
    workers: &'a Workers,
    progress: Progress<'a>,
    until: Until,
    evaluator: Evaluator,
    grid: Grid,
}

impl Grid {
    /// The other solutions' rows stay empty.
    pub fn run(
        problem: &Problem,
        suite: &Suite,
        solutions: &[usize],
        until: Until,
        workers: &Workers,
        progress: Progress,
    ) -> Result<Self> {
        let count = problem.solutions.len();
        let mut runner = Runner {
            problem,
            suite,
            workers,
            progress,
            until,
            evaluator: Evaluator::new(problem).trusted(),
            grid: Self {
                cells: vec![vec![None; suite.tests.len()]; count],
                faults: std::iter::repeat_with(|| None).take(count).collect(),
                time_limit: problem.judge.limits.time,
                slowest: None,
            },
        };
        let mut rest = solutions.to_vec();
        let timed = runner.work_out_time_limit(solutions)?;
        rest.retain(|it| !timed.contains(it));
        runner.fill(&rest, |it| {
            until == Until::FirstFailure && it != Verdict::Ac
        })?;
        Ok(runner.grid)
    }

    /// The cells that a solution has, each with its test's index.
    pub fn row(&self, solution: usize) -> impl Iterator<Item = (usize, &Cell)> {
        let cells = self.cells[solution].iter().enumerate();
        cells.filter_map(|(test, cell)| Some((test, cell.as_ref()?)))
    }

    pub fn first_failure(&self, solution: usize) -> Option<(usize, &Cell)> {
        self.row(solution).find(|it| it.1.verdict != Verdict::Ac)
    }

    /// Its greatest time and memory.
    pub fn cost(&self, solution: usize) -> (Duration, u64) {
        let greater = |(time, memory): (Duration, u64), (_, cell): (usize, &Cell)| {
            (time.max(cell.time), memory.max(cell.memory))
        };
        self.row(solution).fold((Duration::ZERO, 0), greater)
    }

    pub fn has_passed(&self, solution: usize) -> bool {
        let was_judged = self.row(solution).next().is_some() && self.faults[solution].is_none();
        was_judged && self.first_failure(solution).is_none()
    }

    /// How its verdicts differ from those declared. [`Surprise::Got`] holds a test's index.
    pub fn surprise(&self, problem: &Problem, suite: &Suite, solution: usize) -> Option<Surprise> {
        let row = Vec::from_iter(self.row(solution));
        let results = row.iter().map(|(test, cell)| {
            let name = suite.tests[*test].stored.name.as_str();
            (name, cell.verdict)
        });
        let expectation = problem.expectation(problem.solutions[solution].name());
        match expectation.surprise(&Vec::from_iter(results))? {
            Surprise::Got(at) => Some(Surprise::Got(row[at].0)),
            Surprise::Lacks(_) if self.faults[solution].is_some() || row.is_empty() => None,
            lacks => Some(lacks),
        }
    }
}

impl Runner<'_> {
    /// If the package leaves it to that. Returns the solutions that have been run for it.
    fn work_out_time_limit(&mut self, solutions: &[usize]) -> Result<Vec<usize>> {
        let package = self.problem.package.as_deref();
        let Some((package, timing)) = package.and_then(|it| Some((it, it.timing?))) else {
            return Ok(Vec::new());
        };
        let mut timed = solutions.to_vec();
        timed.retain(|&it| {
            let declared = package.solution(self.problem.solutions[it].name());
            declared.is_some_and(|it| it.sets_time_limit)
        });
        self.evaluator.judge.limits.time = GENEROUS;
        self.fill(&timed, |it| it == Verdict::Tle)?;
        let cells = timed.iter().flat_map(|&it| self.grid.row(it));
        let finished = cells.filter(|it| it.1.verdict != Verdict::Tle);
        self.grid.slowest = finished.map(|it| it.1.time).max();
        if let Some(slowest) = self.grid.slowest {
            self.grid.time_limit = timing.limit_for(slowest);
        }
        self.evaluator.judge.limits.time = self.grid.time_limit;
        Ok(timed)
    }

    /// Runs each solution up to its first verdict that `stops` it. A second try may take that away.
    fn fill(&mut self, solutions: &[usize], stops: impl Fn(Verdict) -> bool + Sync) -> Result<()> {
        loop {
            let pairs = self.open_pairs(solutions, &stops);
            if pairs.is_empty() {
                return Ok(());
            }
            let ends = Vec::from_iter(self.grid.cells.iter().map(|it| AtomicUsize::new(it.len())));
            let run = |(done, &(solution, test)): (usize, &(usize, usize))| {
                interrupt::check()?;
                if test > ends[solution].load(Ordering::Relaxed) {
                    return Ok(None);
                }
                (self.progress)(msg!("stored.running", done, all = pairs.len()));
                let cell = self.run_cell(solution, test);
                if cell.as_ref().map_or(true, |it| stops(it.verdict)) {
                    ends[solution].fetch_min(test, Ordering::Relaxed);
                }
                Ok(Some(cell))
            };
            let cells = self.workers.all(pairs.iter().enumerate(), run)?;
            for ((solution, test), cell) in pairs.into_iter().zip(cells) {
                if let Some(cell) = cell {
                    self.record(solution, test, cell)?;
                }
            }
            for &solution in solutions {
                self.confirm(solution)?;
            }
        }
    }

    /// Each a solution and a test that it has yet to be run on, test by test.
    fn open_pairs(
        &self,
        solutions: &[usize],
        stops: impl Fn(Verdict) -> bool,
    ) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for &solution in solutions
            .iter()
            .filter(|&&it| self.grid.faults[it].is_none())
        {
            let name = self.problem.solutions[solution].name();
            for (at, test) in self.suite.tests.iter().enumerate() {
                match &self.grid.cells[solution][at] {
                    Some(cell) if stops(cell.verdict) => break,
                    None if test.violation.is_none() && test.stored.is_for(name) => {
                        pairs.push((solution, at))
                    }
                    _ => {}
                }
            }
        }
        pairs.sort_by_key(|it| it.1);
        pairs
    }

    fn record(&mut self, solution: usize, test: usize, cell: Result<Cell>) -> Result<()> {
        match cell {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => {
                self.grid.faults[solution].get_or_insert(error);
            }
            Ok(cell) => self.grid.cells[solution][test] = Some(cell),
        }
        Ok(())
    }

    /// A busy machine can push a run over a limit. So of the runs that would be a surprise, and of those
    /// that would meet a declaration, one has to be over it with nothing else running.
    fn confirm(&mut self, solution: usize) -> Result<()> {
        let expectation = (self.problem).expectation(self.problem.solutions[solution].name());
        for is_permitted in [false, true] {
            if is_permitted && expectation.required_failures().is_none() {
                continue;
            }
            for (at, test) in self.suite.tests.iter().enumerate() {
                let Some(cell) = &self.grid.cells[solution][at] else {
                    continue;
                };
                let (verdict, name) = (cell.verdict, &test.stored.name);
                if !verdict.is_measured() || expectation.permits(name, verdict) != is_permitted {
                    continue;
                }
                if cell.was_alone {
                    break;
                }
                (self.progress)(msg!("stored.confirming", name));
                let again = self.run_cell(solution, at).map(|cell| Cell {
                    was_alone: true,
                    ..cell
                });
                let holds = again.as_ref().map_or(true, |it| it.verdict == verdict);
                self.record(solution, at, again)?;
                if holds {
                    break;
                }
            }
        }
        Ok(())
    }

    fn run_cell(&self, solution: usize, test: usize) -> Result<Cell> {
        let test = &self.suite.tests[test];
        let mut evaluator = self.evaluator.clone();
        evaluator.judge = test.stored.judge_within_limits(&evaluator.judge);
        let candidate = Candidate::given(test.input()?, Validity::Given);
        let expected = test.answer()?.map(Outcome::of_answer);
        let finding = (evaluator.evaluate_against(candidate, expected, solution))
            .map_err(on_test(&test.stored.name))?;
        let outcome = &finding.judgement.outcome;
        Ok(Cell {
            verdict: finding.verdict(),
            time: outcome.time,
            memory: outcome.memory,
            remark: remark(&evaluator, &finding),
            judgement: (self.until == Until::FirstFailure && finding.fails())
                .then(|| Box::new(finding.judgement.clone())),
            was_alone: self.workers.jobs() == 1,
        })
    }
}

fn remark(evaluator: &Evaluator, finding: &Finding) -> Option<Message> {
    let (judge, outcome) = (&evaluator.judge, &finding.judgement.outcome);
    match (finding.verdict(), &finding.judgement.remark) {
        (Verdict::Ac, _) => None,
        (Verdict::Wa, Some(said)) => Some(msg!(
            "common.verbatim",
            text = rest_of_line(said.as_bytes())
        )),
        (Verdict::Wa, None) => {
            let answer = finding.answer()?;
            let [in_answer, in_output] =
                judge.comparison.first_difference(answer, &outcome.output)?;
            let line = 1 + answer[..in_answer]
                .iter()
                .filter(|&&it| it == b'\n')
                .count();
            let expected = rest_of_line(&answer[in_answer..]);
            let actual = rest_of_line(&outcome.output[in_output..]);
            if expected == actual {
                return Some(msg!("stored.differs_in_blanks", line));
            }
            Some(msg!("stored.differs", line, expected, actual))
        }
        _ => Some(msg!(
            "stored.ended",
            how = outcome.termination.describe(&judge.limits)
        )),
    }
}

fn rest_of_line(text: &[u8]) -> String {
    const BYTES: usize = 400;
    let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    text::clip(&text::quote(&line[..line.len().min(BYTES)]), BYTES / 4)
}
