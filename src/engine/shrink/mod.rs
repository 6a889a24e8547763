//! Makes a failing input small while keeping a reason to believe it valid.
//!
//! The methods are combined here: the generator's own tape, then the structure of the input, then its text, then
//! further seeds. A format turns an input into a tape, so the first two share their passes.

mod calibration;
#[cfg(test)]
mod challenges;
mod cut;
mod descent;
mod explore;
mod gate;
mod invariants;
mod lower;
mod outline;
mod rank;
mod shorten;
mod textual;

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use self::calibration::{AnswerShape, PinnedLanes, Reaction};
use self::descent::{Descent, Position, Space};
use self::explore::Explored;
use self::gate::{Flow, Gate, Halt, Tried, Warrant};
use self::invariants::Invariants;
pub use self::rank::Rank;
use crate::engine::progress::Progress;
use crate::exec::Workers;
use crate::format::infer::{self, Trust};
use crate::format::{Format, FormatGenerator};
use crate::judge::{Finding, Judge};
use crate::model::{
    Case, CaseId, Error, Generator, Message, Replayed, Result, Solver, Start, Validity, msg,
    unless_fault,
};

/// The most further seeds that are tried.
const FURTHER_SEEDS: u64 = 5000;
/// How many of the generator's inputs are run to learn how often the solution fails on them.
const BASELINE: usize = 120;

/// How long to go on looking after the last gain in size.
#[derive(Debug, Clone, Copy)]
struct Effort {
    proposals: usize,
    time: Duration,
    /// Whether to look for lower values too, and not only for a shorter input.
    polish: bool,
}

pub struct Shrinker<'a> {
    generator: Option<&'a dyn Generator>,
    /// The user's own.
    format: Option<&'a FormatGenerator>,
    judge: &'a Judge,
    workers: &'a Workers,
    progress: &'a dyn Progress,
    budget: Duration,
    /// Outputs of the generator, made once for all failures.
    samples: OnceLock<Vec<Vec<u8>>>,
    /// With `--keep-going`, most failures descend to where an earlier one did.
    explored: Explored,
}

pub struct Shrunk {
    pub best: Finding,
    /// The smallest that rests on no guess, if `best` does.
    pub certain: Option<Finding>,
    pub evaluations: u64,
    /// How many of them it took to reach `best`.
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "the public challenges are measured by it")
    )]
    pub evaluations_to_best: u64,
    pub notes: Vec<Message>,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        generator: Option<&'a dyn Generator>,
        format: Option<&'a FormatGenerator>,
        judge: &'a Judge,
        workers: &'a Workers,
        progress: &'a dyn Progress,
        budget: Duration,
    ) -> Self {
        Self {
            generator,
            format,
            judge,
            workers,
            progress,
            budget,
            samples: OnceLock::new(),
            explored: Explored::default(),
        }
    }

    pub fn shrink(&self, finding: Finding, solution: &dyn Solver) -> Result<Shrunk> {
        let mut gate = Gate::new(
            self.judge,
            solution,
            self.workers,
            self.progress,
            finding,
            self.budget,
        );
        let mut notes = Vec::new();
        let halt = self.apply_methods(&mut gate, &mut notes).err();
        match halt {
            Some(Halt::OutOfTime) => notes.push(msg!("shrink.out_of_time")),
            Some(Halt::Error(Error::Interrupted)) => notes.push(msg!("shrink.interrupted")),
            Some(Halt::Error(error)) => notes.push(msg!("shrink.stopped", cause = error.message())),
            None => {}
        }
        let best = self.first_confirmed(&gate, gate.fallbacks().map(AsRef::as_ref))?;
        let certain = (best.validity == Validity::Inferred)
            .then(|| self.first_confirmed(&gate, [gate.certain.as_ref()].into_iter()));
        let Gate {
            evaluations,
            evaluations_to_best,
            ..
        } = gate;
        Ok(Shrunk {
            best,
            certain: certain.transpose()?,
            evaluations,
            evaluations_to_best,
            notes,
        })
    }

    /// The first of `findings` that fails in plain processes too, or else the original.
    fn first_confirmed<'f>(
        &self,
        gate: &Gate,
        findings: impl Iterator<Item = &'f Finding>,
    ) -> Result<Finding> {
        for finding in findings.filter(|finding| finding.case.input != gate.original.case.input) {
            match unless_fault(self.judge.confirm(finding.clone(), gate.solution)) {
                Err(Error::Interrupted) => return Ok(finding.clone()),
                Ok(Some(Some(confirmed))) if !confirmed.flaky => return Ok(confirmed),
                other => drop(other?),
            }
        }
        Ok(Finding::clone(&gate.original))
    }

    fn effort(&self, gate: &Gate) -> Effort {
        let in_process = gate.solution.program().is_none();
        let proposals = match (gate.is_tle(), in_process) {
            (true, true) => 200,
            (true, false) => 0,
            (false, true) => 30_000,
            (false, false) => 4000,
        };
        // Only a solver in duipai's own process is sure to get through its proposals soon.
        let time = if in_process {
            self.budget
        } else {
            self.budget / 20
        };
        Effort {
            proposals,
            time,
            polish: in_process && !gate.is_tle(),
        }
    }

    fn apply_methods(&self, gate: &mut Gate, notes: &mut Vec<Message>) -> Flow<()> {
        let id = gate.original.id.unwrap_or(CaseId { seed: 0, index: 0 });
        // When every success costs seconds, the one step that gains the most has to come first.
        let start = if gate.is_tle() {
            self.by_seeds(gate, id)?
        } else {
            None
        };
        let is_program = self
            .generator
            .is_some_and(|generator| generator.program().is_some());
        let taped = self.by_tape(gate, start.or(gate.original.id), notes)?;
        if taped && !is_program {
            return Ok(());
        }
        let vouched = self.judge.vouches();
        let free_hand = match (self.format, vouched) {
            (Some(format), Some(validity)) => self.by_structure(
                gate,
                format,
                id,
                validity.into(),
                (&PinnedLanes::default(), &Invariants::default()),
            )?,
            _ if is_program => self.by_inference(gate, id, taped, notes)?,
            _ => false,
        };
        if vouched == Some(Validity::Validator) {
            if !free_hand && !taped {
                self.by_own_structure(gate, id)?;
            }
            textual::shrink(gate, Validity::Validator)?;
        }
        if !free_hand && !taped && !gate.is_tle() && self.by_seeds(gate, id)?.is_some() {
            self.by_inference(gate, id, false, &mut Vec::new())?;
        }
        Ok(())
    }

    /// Says whether the generator's draws could be edited. `id` is the case that the best input came from.
    fn by_tape(&self, gate: &mut Gate, id: Option<CaseId>, notes: &mut Vec<Message>) -> Flow<bool> {
        let Some((generator, id)) = self.generator.zip(id) else {
            return Ok(false);
        };
        let input = gate.certain.case.input.clone();
        let gives_input =
            |made: &Replayed| made.case.as_ref().is_some_and(|case| case.input == input);
        let opened = match generator.taped()? {
            Err(why) => Err(why),
            Ok(source) => match source.record(id)? {
                made if made.tape.is_empty() => Err(msg!("tape.no_draws")),
                made if gives_input(&made) && gives_input(&source.replay(&made.tape, id)?) => {
                    Ok((source, made.tape))
                }
                _ => Err(msg!("tape.not_repeatable")),
            },
        };
        let Ok((source, tape)) = opened.map_err(|why| notes.push(msg!("shrink.no_tape", why)))
        else {
            return Ok(false);
        };

        // Values up to 1e9 are distinct by luck, and shrinking removes luck.
        let needs_guard = generator.program().is_some() && self.judge.vouches().is_none();
        let guard = if needs_guard {
            self.inferred(gate, id, Trust::Guess)?
        } else {
            None
        };
        let admits = |_: &[_], input: &[u8]| {
            guard
                .as_ref()
                .is_none_or(|guess| guess.format.has_the_properties(input))
        };
        let space = Space {
            source,
            id,
            warrant: generator.validity().into(),
            admits: &admits,
        };
        let effort = self.effort(gate);
        let descend = |gate: &mut Gate| {
            Descent::new(gate, space, Position::new(tape, input)).shrink(effort, &self.explored)
        };
        // A tape that is stuck at the generator's floor must leave time for the structure, which can go below it.
        let structure_follows = generator.program().is_some()
            && (!needs_guard || guard.as_ref().is_some_and(|guess| !guess.floors.is_empty()));
        if structure_follows && !gate.is_tle() {
            gate.with_patience(self.budget / 12, descend)?
        } else {
            descend(gate)?
        }
        Ok(true)
    }

    /// Says whether the best input fits `format`, so that it could be edited.
    fn by_structure(
        &self,
        gate: &mut Gate,
        source: &FormatGenerator,
        id: CaseId,
        warrant: Warrant,
        (pinned, invariants): (&PinnedLanes, &Invariants),
    ) -> Flow<bool> {
        let input = gate.certain.case.input.clone();
        let Ok(start) = source.format.read(&input) else {
            return Ok(false);
        };
        let admits =
            |tape: &[_], _: &[u8]| pinned.allows(&start.tape, tape) && invariants.allow(tape);
        let effort = self.effort(gate);
        Descent::new(
            gate,
            Space {
                source,
                id,
                warrant,
                admits: &admits,
            },
            Position::new(start.tape.clone(), input),
        )
        .shrink(effort, &self.explored)?;
        Ok(true)
    }

    /// Says whether a format was inferred and every kind of edit could be used.
    fn by_inference(
        &self,
        gate: &mut Gate,
        id: CaseId,
        taped: bool,
        notes: &mut Vec<Message>,
    ) -> Flow<bool> {
        let vouched = self.judge.vouches();
        let Some(guess) = self.inferred(
            gate,
            id,
            if vouched.is_some() {
                Trust::Validated
            } else {
                Trust::Guess
            },
        )?
        else {
            notes.extend((!taped).then(|| msg!("shrink.no_format")));
            return Ok(false);
        };
        if taped && vouched.is_none() && !guess.is_at_a_floor(&gate.best().case.input) {
            return Ok(true);
        }
        let source = FormatGenerator::for_shrinking(guess.format);
        if let Some(validity) = vouched {
            let before = gate.best_rank.size;
            let fits = self.by_structure(
                gate,
                &source,
                id,
                validity.into(),
                (&PinnedLanes::default(), &Invariants::default()),
            )?;
            // If the validator let hardly anything through, the format misses what matters.
            return Ok(fits && (before < 30 || gate.best_rank.size < before / 2));
        }
        let known = self
            .samples(id)?
            .iter()
            .chain([&gate.original.case.input, &gate.certain.case.input]);
        let tapes: Vec<_> = known
            .filter_map(|input| Some(source.format.read(input).ok()?.tape))
            .collect();
        let Some(invariants) = Invariants::learn(&source.format, &tapes) else {
            notes.push(msg!("shrink.no_format"));
            return Ok(false);
        };
        let (answers, passing, fail_rate) = self.baseline(gate, id, &source.format)?;
        let warrant = Warrant {
            answers: Some(&answers),
            ..Validity::Inferred.into()
        };
        let pinned = PinnedLanes::find(
            gate,
            &Space {
                source: &source,
                id,
                warrant,
                admits: &|tape, _| invariants.allow(tape),
            },
            &passing,
            fail_rate,
        )?;
        notes.extend((!pinned.is_empty()).then(|| msg!("shrink.hidden_promise")));
        Ok(
            self.by_structure(gate, &source, id, warrant, (&pinned, &invariants))?
                && pinned.is_empty(),
        )
    }

    /// With a validator to correct it, even a format guessed from the one input is a better guide than none.
    fn by_own_structure(&self, gate: &mut Gate, id: CaseId) -> Flow<()> {
        if let Some(guess) = infer::infer(&[&gate.best().case.input], Trust::Validated) {
            let warrant = Warrant {
                validate_first: true,
                ..Validity::Validator.into()
            };
            self.by_structure(
                gate,
                &FormatGenerator::for_shrinking(guess.format),
                id,
                warrant,
                (&PinnedLanes::default(), &Invariants::default()),
            )?;
        }
        Ok(())
    }

    fn samples(&self, id: CaseId) -> Flow<&[Vec<u8>]> {
        if let Some(generator) = self.generator.filter(|_| self.samples.get().is_none()) {
            let samples =
                crate::engine::sampling::sample(generator, id.seed, self.workers, self.budget / 6)?;
            self.samples.get_or_init(|| samples);
        }
        Ok(self.samples.get().map_or(&[], Vec::as_slice))
    }

    fn inferred(&self, gate: &Gate, id: CaseId, trust: Trust) -> Flow<Option<infer::Guess>> {
        // The failing inputs are valid too, and the format has to take them in.
        let own = [&gate.original, &gate.certain].map(|finding| finding.case.input.as_slice());
        let samples: Vec<&[u8]> = self.samples(id)?.iter().map(Vec::as_slice).collect();
        let Some(with_floors_seen) = infer::infer(&[&samples[..], &own[..1]].concat(), trust)
        else {
            return Ok(None);
        };
        let fits = with_floors_seen.format.read(own[1]).is_ok();
        Ok(if fits {
            Some(with_floors_seen)
        } else {
            infer::infer(&[&samples[..], &own].concat(), trust)
        })
    }

    /// Runs the samples: the shape of their answers, the tapes of those that pass, and the share that fail.
    fn baseline(
        &self,
        gate: &mut Gate,
        id: CaseId,
        format: &Format,
    ) -> Flow<(AnswerShape, Vec<descent::Tape>, f64)> {
        let samples = self.samples(id)?;
        let started = Instant::now();
        let in_time = samples
            .iter()
            .take(BASELINE)
            .take_while(|_| started.elapsed() < self.budget / 10);
        let reactions = self.workers.until(
            in_time,
            |input| calibration::react(gate, &Case::from(input.clone()), None),
            Result::is_err,
        );
        let mut answers = AnswerShape::default();
        gate.original
            .expected
            .iter()
            .chain(&gate.certain.expected)
            .for_each(|expected| answers.learn(&expected.output));
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        for (input, reaction) in samples.iter().zip(reactions) {
            let (reaction, answer) = reaction?;
            answer.inspect(|answer| answers.learn(answer));
            match reaction {
                Reaction::Passes => passing.extend(format.read(input).map(|read| read.tape)),
                _ => failing.push(input),
            }
        }
        let fail_rate = failing.len() as f64 / (failing.len() + passing.len()).max(1) as f64;
        failing.sort_by_cached_key(|input| Rank::of(input));
        gate.first(failing.into_iter().take(3), |gate, input| {
            try_generated(gate, input.clone().into(), ())
        })?;
        Ok((answers, passing, fail_rate))
    }

    /// Tries further cases of the generator, the smallest first, and returns the first that fails.
    fn by_seeds(&self, gate: &mut Gate, id: CaseId) -> Flow<Option<CaseId>> {
        let Some(generator) = self.generator else {
            return Ok(None);
        };
        let generate = |id| unless_fault(generator.generate(id, Start::Warm));
        let within = |share: u32| {
            let started = Instant::now();
            move || started.elapsed() < self.budget / share
        };
        let in_time = within(20);
        let ids = (0..FURTHER_SEEDS)
            .map(|index| CaseId {
                seed: !id.seed,
                index,
            })
            .take_while(|_| in_time());
        let sized = self.workers.all(ids, |id| {
            Ok(generate(id)?.map(|case| (Rank::of(&case.input).size, id)))
        })?;
        let mut smaller: Vec<_> = sized
            .into_iter()
            .flatten()
            .filter(|&(size, _)| size < gate.certain_rank.size)
            .collect();
        smaller.sort_by_key(|&(size, _)| size);

        let in_time = within(4);
        let (found, _) = gate.first(
            smaller.into_iter().take_while(|_| in_time()),
            |gate, (_, id)| {
                generate(id)?.map_or(Ok(Tried::SKIPPED), |case| try_generated(gate, case, id))
            },
        )?;
        Ok(found)
    }
}

fn try_generated<T>(gate: &Gate, case: Case, value: T) -> Flow<Tried<T>> {
    let is_smaller = Rank::of(&case.input) < gate.certain_rank;
    if is_smaller {
        gate.test(case, Validity::Generator.into(), value)
    } else {
        Ok(Tried::SKIPPED)
    }
}
