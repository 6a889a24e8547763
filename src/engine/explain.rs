//! What can be said of a failure besides what the programs printed.

use super::{Counterexample, Event, Oracle, Session, size_of_input};
use crate::model::{Message, Verdict, msg};
use crate::toolchain::Variant;

/// On an input up to this size, the reference is trusted as it is on the random cases.
const SMALL_INPUT: usize = 60;

impl Session<'_> {
    /// What the sanitizers say about the solution on this input, if its language has them.
    pub(super) fn sanitizer_report(&mut self, counterexample: &Counterexample) -> Option<Vec<u8>> {
        let finding = &counterexample.best;
        let is_wanted = matches!(finding.verdict(), Verdict::Wa | Verdict::Re)
            && !finding.judgement.is_undefined()
            && self.config.shrink_time.is_some()
            && !self.problem.settings.building.sanitize;
        if !is_wanted {
            return None;
        }
        self.emit(Event::Provisional(counterexample));
        self.emit(Event::Building);
        let solution = &self.problem.solutions[finding.solution];
        let sanitized = solution.variant(Variant::Sanitized).ok()??;
        let evaluator = self.evaluator.testing_only(sanitized).trusted();
        let rerun = evaluator
            .evaluate_against(finding.candidate.clone(), None, 0)
            .ok()?;
        (rerun.verdict() == Verdict::Re).then_some(rerun.judgement.outcome.stderr)
    }

    /// A generator may keep a promise only by chance, which steering its draws takes away.
    pub(super) fn note_on_steering(&self, counterexample: &Counterexample) -> Option<Message> {
        let is_steered = self.stats.phase.edits_tapes()
            && counterexample.original.id.is_none()
            && self.problem.judge.validity().is_none()
            && self.problem.builtin.is_none();
        is_steered.then(|| msg!("validity.steered"))
    }

    /// Where duipai has chosen for the user.
    pub(super) fn notes_on_setup(&self, counterexample: &Counterexample) -> Vec<Message> {
        let (problem, mut notes) = (self.problem, Vec::new());
        if problem.full_size.is_some() && counterexample.original.id.is_some() {
            notes.push(msg!("scale.case_is_smaller"));
        }
        if problem.reference_is_a_guess
            && counterexample.best.verdict() == Verdict::Wa
            && let Some(brute) = &problem.judge.reference
        {
            notes.push(msg!("failure.either", brute = brute.name()));
        }
        notes
    }

    /// What the verdict rests on, where that is more than the brute's word on a small input.
    pub(super) fn note_on(&self, counterexample: &Counterexample) -> Option<Message> {
        let finding = &counterexample.best;
        let judging = &self.problem.settings.judging;
        let has_usual_limits =
            self.problem.builtin.is_none() && counterexample.original.about.is_some();
        match (finding.verdict(), &finding.check.oracle) {
            _ if finding.judgement.is_undefined() => None,
            (Verdict::Wa, Oracle::Peer(peer)) => {
                let peer = self.problem.solutions[*peer].name();
                Some(msg!("large.outvoted", peer))
            }
            (Verdict::Wa, Oracle::Stretched) if size_of_input(finding.input()) > SMALL_INPUT => {
                Some(if self.oracle_ran_clean {
                    msg!("large.brute_ran_clean")
                } else {
                    msg!("large.brute_not_vetted")
                })
            }
            (Verdict::Wa, Oracle::Nobody)
                if size_of_input(finding.input()) > SMALL_INPUT
                    && finding.judgement.remark.is_some() =>
            {
                Some(msg!("large.helpers_word"))
            }
            (Verdict::Tle, _) if has_usual_limits && judging.time_limit.is_none() => {
                Some(msg!("large.usual_limit", flag = "--time-limit"))
            }
            (Verdict::Mle, _) if has_usual_limits && judging.memory_limit.is_none() => {
                Some(msg!("large.usual_limit", flag = "--memory-limit"))
            }
            _ => None,
        }
    }
}
