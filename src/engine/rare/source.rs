//! Where edited inputs come from: the tapes of the format, or else of the generator.

use std::sync::Arc;
use std::time::Duration;

use duipai_generators::{Dice, Draw};

use super::dictionary::Dictionary;
use super::lanes::Lanes;
use super::special;
use crate::engine::{Candidate, Deadline, Origin, Session, sample};
use crate::format::infer::{self, Trust};
use crate::format::{Format, FormatGenerator};
use crate::model::{
    CaseId, Error, Extent, Generator, Message, Result, Tape, Taped, Validity, msg, unless_fault,
    verbose,
};
use crate::problem::samples;

/// A longer tape is no small input.
const MAX_DRAWS: usize = 1000;
/// The lanes are studied on so many cases.
const STUDIED: u64 = 24;
/// Its tapes are given up if more than so many are of no use for each that is.
const REFUSALS_A_CASE: usize = 5;
/// Each step of studying a slow generator gets this long, and at most this part of the time left.
const STEP_TIME: Duration = Duration::from_millis(1500);
const STEP_PART: u32 = 10;
/// The index from which a format's and a built-in problem's cases have their full sizes.
const FULL_GROWN: i64 = 1000;

/// A tape to be replayed, whose values are the numbers that its draws are printed as.
#[derive(Debug, Clone)]
pub struct Draft {
    pub tape: Tape,
    pub parent: CaseId,
}

impl Draft {
    /// The place of a draw that is no count, and whose range has at least this `width`.
    pub fn pick_draw(
        &self,
        width: u64,
        is_count: impl Fn(u64) -> bool,
        dice: &mut Dice,
    ) -> Option<usize> {
        let suits = |it: &Draw| it.high.abs_diff(it.low) >= width && !is_count(it.lane);
        let places = (0..self.tape.len()).filter(|&at| suits(&self.tape[at]));
        let places: Vec<usize> = places.collect();
        places.get(dice.index(places.len())).copied()
    }

    pub fn with(&self, at: usize, value: i64) -> Self {
        let mut draft = self.clone();
        draft.tape[at].value = value;
        draft
    }
}

pub enum Plan {
    Fresh(CaseId),
    /// A fresh case, filled with special values.
    Special(CaseId),
    Edited(Draft),
}

pub struct Source<'a> {
    maker: Maker<'a>,
    pub lanes: Lanes,
    pub dictionary: Dictionary,
    /// Those of the statement's samples that the format reads.
    pub samples: Vec<Draft>,
    /// Every input has to keep the properties of this format.
    guard: Option<Arc<Format>>,
    /// The tapes are those of a user's program.
    is_opaque: bool,
    validity: Validity,
}

enum Maker<'a> {
    Format(FormatGenerator),
    Taped(&'a dyn Taped),
    /// With the reason.
    Untaped(Option<&'a dyn Generator>, Message),
}

impl<'a> Source<'a> {
    pub(super) fn open(session: &mut Session<'a>) -> Result<Self> {
        let problem = session.problem;
        let generator = problem.generator.as_deref();
        let maker = match (&problem.format, generator) {
            (Some(format), _) => Maker::Format(format.for_mutating()),
            (None, Some(generator)) => match session.building(|_| generator.taped()) {
                Ok(taped) => Maker::Taped(taped),
                Err(Error::Refused(why)) => Maker::Untaped(Some(generator), why),
                Err(error) => return Err(error),
            },
            (None, None) => Maker::Untaped(None, msg!("tape.no_draws")),
        };
        let mut samples = Vec::new();
        if session.config.checks_samples && problem.users_programs().next().is_some() {
            // A damaged file has been reported by now, if it matters.
            samples = samples::find(problem).unwrap_or_default();
        }
        let mut source = Self {
            maker,
            lanes: Lanes::default(),
            dictionary: Dictionary::of(problem, &samples),
            samples: Vec::new(),
            guard: None,
            validity: match (&problem.format, generator) {
                (None, Some(generator)) => generator.validity(),
                _ => Validity::Format,
            },
            is_opaque: problem.format.is_none() && generator.is_some_and(|it| it.is_opaque()),
        };
        match session.timed(|session| source.study(session)) {
            Err(Error::Refused(why)) => source.maker = Maker::Untaped(generator, why),
            studied => studied?,
        }
        if let Some(why) = source.why_no_tapes() {
            verbose!("covered.no_tapes", why);
        } else if let Some(format) = &problem.format {
            for sample in samples {
                let read = format.format.read(&sample.input).ok();
                let parent = CaseId { seed: 0, index: 0 };
                let small = read.filter(|it| it.tape.len() <= MAX_DRAWS);
                (source.samples).extend(small.map(|it| source.draft(it.tape, parent)));
            }
        }
        Ok(source)
    }

    /// Finds out what the lanes are, and which properties edits must keep. A refusal says why the
    /// tapes are of no use.
    fn study(&mut self, session: &Session) -> Result<()> {
        let Some(taped) = self.taped() else {
            return Ok(());
        };
        let record = |index| {
            let id = small_case(&mut Dice::new(0, index));
            let recorded = taped.record(id)?;
            let (Some(case), 1..=MAX_DRAWS) = (recorded.case, recorded.tape.len()) else {
                let is_empty = recorded.tape.is_empty();
                return Ok(Err(if is_empty {
                    msg!("tape.no_draws")
                } else {
                    msg!("tape.too_long")
                }));
            };
            let replayed = taped.replay(&recorded.tape, id)?;
            if !replayed.gives(&case.input) {
                return Ok(Err(msg!("tape.not_repeatable")));
            }
            Ok(Ok((replayed, id)))
        };
        let left = session
            .end
            .map_or(Duration::MAX, |end| end.saturating_sub(session.clock()));
        let step = || Deadline::after(STEP_TIME.min(left / STEP_PART));
        let deadline = step();
        let indices = (0..STUDIED).take_while(|&index| index == 0 || !deadline.is_reached());
        let (mut cases, mut refusals) = (Vec::new(), Vec::new());
        for recorded in session.workers.all(indices, record)? {
            match recorded {
                Ok(case) => cases.push(case),
                Err(why) => refusals.push(why),
            }
        }
        if refusals.len() > cases.len() * REFUSALS_A_CASE {
            return Err(refusals.swap_remove(0).into());
        }
        self.lanes = Lanes::study(taped, cases, self.dictionary.has_words(), step())?;

        // Random values up to 1e9 are nearly always distinct, and the statement may promise that.
        let problem = session.problem;
        if let Some(generator) = problem.generator.as_deref()
            && self.is_opaque
            && problem.judge.validity().is_none()
        {
            let (seed, deadline) = (session.config.budget.seed, step());
            let outputs = sample(generator, seed, session.workers, |_| deadline.is_reached())?;
            let inputs: Vec<&[u8]> = outputs.inputs.iter().map(AsRef::as_ref).collect();
            self.guard = infer::infer(&inputs, Trust::Guess).map(|guess| guess.format);
        }
        Ok(())
    }

    fn taped(&self) -> Option<&dyn Taped> {
        match &self.maker {
            Maker::Format(format) => Some(format),
            Maker::Taped(taped) => Some(*taped),
            Maker::Untaped(..) => None,
        }
    }

    pub(super) fn why_no_tapes(&self) -> Option<&Message> {
        match &self.maker {
            Maker::Untaped(_, why) => Some(why),
            _ => None,
        }
    }

    /// `None` if it gives no valid input, or no small one.
    pub(super) fn make(&self, plan: &Plan) -> Result<Option<Candidate>> {
        let id = match plan {
            Plan::Edited(draft) => return self.replay(draft),
            Plan::Fresh(id) | Plan::Special(id) => id,
        };
        let mut dice = id.dice();
        let parent = small_case(&mut dice);
        let Some(taped) = self.taped() else {
            return self.untaped(parent);
        };
        let tape = taped.record(parent)?.tape;
        if tape.len() > MAX_DRAWS {
            return Ok(None);
        }
        let draft = self.draft(tape, parent);
        if matches!(plan, Plan::Fresh(_)) {
            return self.replay(&draft);
        }
        if let Some((at, value)) = special::swept(&draft.tape, id.index, self, &mut dice) {
            return self.replay(&draft.with(at, value));
        }
        for scope in special::SCOPES {
            let mut filled = draft.clone();
            special::fill(&mut filled.tape, scope, self, &mut dice);
            if let Some(candidate) = self.replay(&filled)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    fn untaped(&self, id: CaseId) -> Result<Option<Candidate>> {
        match self.maker {
            Maker::Untaped(Some(generator), _) => unless_fault(Candidate::from_seed(generator, id)),
            _ => Ok(None),
        }
    }

    pub(super) fn replay(&self, draft: &Draft) -> Result<Option<Candidate>> {
        let Some(taped) = self.taped() else {
            return Ok(None);
        };
        let mut tape = self.lanes.as_drawn(&draft.tape);
        if self.is_opaque {
            for draw in &mut tape {
                let (least, most) = self.lanes.safe_range(draw).into_inner();
                if (least, most) != (draw.low, draw.high) {
                    draw.value = draw.value.clamp(least, most);
                }
            }
        }
        let replayed = taped.replay(&tape, draft.parent)?;
        let (Some(mut case), ..=MAX_DRAWS) = (replayed.case, replayed.tape.len()) else {
            return Ok(None);
        };
        if (self.guard.as_ref())
            .is_some_and(|guard| guard.read_ignoring_ranges(&case.input).is_none())
        {
            return Ok(None);
        }
        if self.is_opaque {
            // A lane that has run out gives its least value.
            if !(replayed.tape.iter()).all(|it| self.lanes.safe_range(it).contains(&it.value)) {
                return Ok(None);
            }
            case.extent = Extent::of_text(&case.input);
        }
        let tape = Arc::new(replayed.tape);
        Ok(Some(Candidate::from_tape(
            case,
            tape,
            draft.parent,
            self.validity,
        )))
    }

    fn draft(&self, tape: Tape, parent: CaseId) -> Draft {
        let tape = self.lanes.as_printed(tape);
        Draft { tape, parent }
    }

    pub(super) fn draft_of(&self, candidate: &Candidate) -> Option<Draft> {
        match &candidate.origin {
            Origin::Tape { tape, parent } => Some(self.draft(tape.to_vec(), *parent)),
            _ => None,
        }
    }
}

/// Sizes grow with a case's index, and a coincidence is likelier among few values.
fn small_case(dice: &mut Dice) -> CaseId {
    let share = dice.roll(0..=FULL_GROWN);
    CaseId {
        seed: dice.roll(0..=i64::MAX) as u64,
        index: (share.pow(3) / FULL_GROWN.pow(2)) as u64,
    }
}
