//! Signs of a wrong answer on an input that the reference was not waited for on.
//!
//! Each is settled the same way: find the least size at which the recipe still shows the sign, and
//! give the reference all of its time limit there.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::evaluator::{Evaluation, MAX_PIECES};
use super::{Candidate, Deadline, Event, Finding, Oracle, Session};
use crate::format::{Format, Recipe};
use crate::judge::{Judge, Undefined};
use crate::model::{Message, Outcome, Result, Validity, Verdict, msg, unless_fault};
use crate::text;

/// Smaller sizes are the random cases'.
const LEAST_SIZE: i64 = 16;
/// Each size is this part larger than the last. An overflow is only negative over a short stretch,
/// which doubling could step across.
const STEP_PART: i64 = 5;
/// However late it is, each step of settling a doubt gets this long.
const LEAST_TIME: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// The solution prints a large negative number, as an overflow does half of the time.
    Negative(usize),
    /// Two solutions answer differently.
    Disagreement(usize, usize),
}

#[derive(Clone)]
pub struct Doubt {
    sign: Sign,
    recipe: Arc<Recipe>,
}

#[derive(Default)]
pub struct Doubts {
    open: Vec<Doubt>,
    /// Each is looked into once.
    raised: BTreeSet<Sign>,
    /// Disagreements that nobody could settle, with the input in words.
    unsettled: Vec<(Doubt, Message)>,
}

impl Doubts {
    pub fn raise(&mut self, doubt: Doubt) {
        if self.raised.insert(doubt.sign) {
            self.open.push(doubt);
        }
    }

    pub fn unsettled_recipes(&self) -> impl Iterator<Item = Recipe> {
        (self.unsettled.iter()).map(|(doubt, _)| Recipe::clone(&doubt.recipe))
    }
}

/// Answers such as -1 mean "none", and do not count.
pub fn has_large_negative(output: &[u8]) -> bool {
    let is_one = |token: &[u8]| text::integer(token).is_some_and(|value| value < -1000);
    output.contains(&b'-') && text::tokens(output).any(is_one)
}

pub fn raised_by(evaluation: &Evaluation, judge: &Judge) -> Vec<Doubt> {
    let Some(recipe) = evaluation.candidate.origin.recipe() else {
        return Vec::new();
    };
    let outputs = outputs(evaluation);
    let mut signs = Vec::new();
    for &(solution, output) in &outputs {
        if has_large_negative(output) {
            signs.push(Sign::Negative(solution));
        }
        let (first, theirs) = outputs[0];
        let has_one_answer = judge.checker.is_none() && judge.interactor.is_none();
        if has_one_answer && !judge.comparison.accepts(theirs, output) {
            signs.push(Sign::Disagreement(first, solution));
        }
    }
    let doubt = |sign| Doubt {
        sign,
        recipe: Arc::clone(recipe),
    };
    signs.into_iter().map(doubt).collect()
}

/// Those of the solutions that ended normally.
fn outputs(evaluation: &Evaluation) -> Vec<(usize, &[u8])> {
    let judgements = evaluation.judgements.iter();
    judgements
        .filter(|(_, judgement)| judgement.verdict == Verdict::Ac)
        .map(|(solution, judgement)| (*solution, judgement.outcome.output.as_ref()))
        .collect()
}

impl Sign {
    fn solutions(self) -> Vec<usize> {
        match self {
            Self::Negative(solution) => vec![solution],
            Self::Disagreement(first, second) => vec![first, second],
        }
    }
}

impl Session<'_> {
    pub(super) fn settle_doubts(&mut self) -> Result<()> {
        for doubt in std::mem::take(&mut self.doubts.open) {
            let is_usual =
                matches!(doubt.sign, Sign::Negative(_)) && self.stats.has_negative_answer;
            if !is_usual && self.are_active(doubt.sign) {
                self.settle(doubt)?;
            }
        }
        Ok(())
    }

    /// An error if two solutions that would pass cannot both be right.
    pub(super) fn check_agreement(&self) -> Result<()> {
        for (doubt, input) in &self.doubts.unsettled {
            if let Sign::Disagreement(first, second) = doubt.sign
                && self.are_active(doubt.sign)
            {
                let [first, second] = [first, second].map(|at| self.problem.solutions[at].name());
                let recipe = doubt.recipe.to_string();
                return Err(msg!("large.disagreement", first, second, input, recipe).into());
            }
        }
        Ok(())
    }

    /// What is left of a time that the user has set.
    fn time_for_a_doubt(&self) -> Duration {
        match self.end {
            Some(end) if !self.config.budget.is_default => {
                end.saturating_sub(self.clock()).max(LEAST_TIME)
            }
            _ => Duration::MAX,
        }
    }

    fn are_active(&self, sign: Sign) -> bool {
        (sign.solutions().iter()).all(|solution| !self.has_failed[*solution])
    }

    fn settle(&mut self, Doubt { sign, recipe }: Doubt) -> Result<()> {
        let unanswered = self.evaluator.with(Oracle::Nobody);
        let shows_the_sign = |candidate| {
            let evaluation = unanswered.evaluate(candidate, &sign.solutions())?;
            let doubts = raised_by(&evaluation, &unanswered.judge);
            Ok(doubts.iter().any(|doubt| doubt.sign == sign))
        };
        let Some(candidate) =
            self.timed(|it| it.least_that(&recipe, it.time_for_a_doubt(), shows_the_sign))?
        else {
            return Ok(());
        };
        if let Some(answer) =
            self.timed(|it| it.ask_at_length(&candidate, it.time_for_a_doubt()))?
        {
            let stretched = self.evaluator.with(Oracle::Stretched);
            let mut suspects = Vec::new();
            for solution in sign.solutions() {
                let finding =
                    stretched.evaluate_against(candidate.clone(), Some(answer.clone()), solution);
                suspects.extend(unless_fault(finding)?.filter(Finding::fails));
            }
            if suspects.is_empty() {
                return Ok(());
            }
            self.investigate(suspects)?;
        }
        if matches!(sign, Sign::Disagreement(..)) && self.are_active(sign) {
            let outvoted = self.timed(|it| it.outvoted(&candidate))?;
            self.investigate(outvoted)?;
        }
        if !self.are_active(sign) {
            return Ok(());
        }

        let input = Message::list(candidate.case.about.clone());
        if let Sign::Negative(solution) = sign {
            let name = self.problem.solutions[solution].name();
            self.emit(Event::Warning(msg!("large.negative", name, input)));
        }
        let recipe = candidate.origin.recipe().cloned().unwrap_or(recipe);
        self.doubts.unsettled.push((Doubt { sign, recipe }, input));
        Ok(())
    }

    /// The solutions that differ from an answer which more than half of them give.
    fn outvoted(&self, candidate: &Candidate) -> Result<Vec<Finding>> {
        let evaluation = self
            .evaluator
            .with(Oracle::Nobody)
            .evaluate(candidate.clone(), &self.active);
        let Some(evaluation) = unless_fault(evaluation)? else {
            return Ok(Vec::new());
        };
        let outputs = outputs(&evaluation);
        // Copies of one source have one vote.
        let programs = &self.problem.solutions;
        let mut voters: Vec<(usize, &[u8])> = Vec::new();
        for &(solution, output) in &outputs {
            if !voters
                .iter()
                .any(|it| programs[it.0].is_same_as(&programs[solution]))
            {
                voters.push((solution, output));
            }
        }
        let agree = |answer, output| self.evaluator.judge.comparison.accepts(answer, output);
        let votes = |answer| voters.iter().filter(|it| agree(answer, it.1)).count();
        let Some(&(peer, answer)) = outputs.iter().find(|it| 2 * votes(it.1) > voters.len()) else {
            return Ok(Vec::new());
        };
        let evaluator = self.evaluator.with(Oracle::Peer(peer));
        let mut findings = Vec::new();
        for &(solution, _) in outputs.iter().filter(|it| !agree(answer, it.1)) {
            findings.extend(unless_fault(
                evaluator.evaluate_one(candidate.clone(), solution),
            )?);
        }
        Ok(findings)
    }

    /// As [`Session::confirm`], for a failure that was found without the reference and that it
    /// could overrule. A wrong answer is better evidence, and a right one excuses an overflow.
    pub(super) fn confirm_with_reference(&mut self, suspect: Finding) -> Result<Option<Finding>> {
        let (Some(recipe), Some(_)) = (
            suspect.candidate.origin.recipe(),
            &self.evaluator.judge.reference,
        ) else {
            return self.confirm(suspect);
        };
        let solution = suspect.solution;
        let evaluator = self.evaluator.with(suspect.check.clone());
        let stretched = self.evaluator.with(suspect.check.by(Oracle::Stretched));
        let fails = |candidate| Ok(evaluator.evaluate_one(candidate, solution)?.fails());
        if let Some(candidate) = self.least_that(recipe, Duration::MAX, fails)?
            && let Some(answer) = self.ask_at_length(&candidate, Duration::MAX)?
            && let Some(mut finding) =
                unless_fault(stretched.evaluate_against(candidate, Some(answer), solution))?
        {
            if let Some(Undefined::Harmless(overflows)) = finding.judgement.undefined {
                for overflow in overflows {
                    self.note_harmless(solution, overflow);
                }
                return Ok(None);
            }
            if let Oracle::Alone(_, format) = &suspect.check.oracle
                && !finding.fails()
            {
                let Some(piece) = self.wrong_piece(format, &finding)? else {
                    self.unanswered.get_or_insert_default().tests = None;
                    return Ok(None);
                };
                finding = piece;
            }
            if let Some(confirmed) = self.confirm(finding)? {
                return Ok(Some(confirmed));
            }
        }
        self.confirm(suspect)
    }

    /// The solution is right on a `whole` input, and answers its pieces otherwise. So it is wrong on
    /// one of them, or they are no separate tests after all.
    fn wrong_piece(&self, format: &Format, whole: &Finding) -> Result<Option<Finding>> {
        let stretched = self.evaluator.with(Oracle::Stretched);
        for piece in format.split(whole.input(), MAX_PIECES).unwrap_or_default() {
            let candidate = Candidate::given(piece, Validity::Format);
            let finding = unless_fault(stretched.evaluate_one(candidate, whole.solution))?;
            if let Some(finding) = finding.filter(Finding::fails)
                && !(finding.expected.as_ref()).is_some_and(|it| stretched.judge.gave_up(it))
            {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    /// The recipe's input at about the least size at which it `holds`, or at its own size if
    /// that is not found in `time`.
    fn least_that(
        &self,
        recipe: &Recipe,
        time: Duration,
        holds: impl Fn(Candidate) -> Result<bool>,
    ) -> Result<Option<Candidate>> {
        let Some(format) = &self.problem.format else {
            return Ok(None);
        };
        let make = |recipe| Candidate::from_recipe(format, recipe);
        let holds_for = |recipe| -> Result<bool> {
            let held = make(recipe).map(&holds).transpose();
            Ok(unless_fault(held)?.flatten() == Some(true))
        };
        let (mut size, deadline) = (LEAST_SIZE.min(recipe.size), Deadline::after(time));
        while size < recipe.size && !holds_for(recipe.at(size))? {
            if deadline.is_reached() {
                return Ok(make(recipe.clone()));
            }
            size = recipe.size.min(size + size / STEP_PART);
        }
        // Often only one count has to be large, and the reference is quick once the others are not.
        let mut least = recipe.at(size);
        for changes in least.lower_counts(&format.format) {
            for change in changes {
                if !deadline.is_reached() && holds_for(least.changed(change))? {
                    least = least.changed(change);
                    break;
                }
            }
        }
        Ok(make(least))
    }

    fn ask_at_length(&self, candidate: &Candidate, time: Duration) -> Result<Option<Outcome>> {
        let mut evaluator = self.evaluator.with(Oracle::Stretched);
        let limits = &mut evaluator.judge.reference_limits;
        limits.time = limits.time.min(time);
        let answer = unless_fault(evaluator.answer(candidate))?.flatten();
        Ok(answer.filter(|answer| !evaluator.judge.gave_up(answer)))
    }
}
