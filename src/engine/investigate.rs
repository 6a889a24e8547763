//! From a suspect to a failure that can be reported, or to none.

use std::time::{Duration, Instant};

use super::vet::Vetted;
use super::{Candidate, Counterexample, Event, Finding, Oracle, Session};
use crate::format::Recipe;
use crate::judge::sanitizer::{self, Overflow};
use crate::model::{Extent, Message, PhaseName, Result, Termination, Verdict, msg};
use crate::text;

/// An oracle that takes longer than this, and ten times as long under the sanitizers, is vetted only
/// on the input as it was found.
const SLOW_TO_VET: Duration = Duration::from_millis(300);

impl Session<'_> {
    /// Confirms the failures that a search found, and deals with those that are real.
    pub(super) fn investigate(&mut self, suspects: Vec<Finding>) -> Result<()> {
        if suspects.is_empty() {
            return Ok(());
        }
        let fallbacks = self.evaluator.fallbacks();
        for mut suspect in suspects {
            let (started, clock) = (Instant::now(), self.clock());
            // A way that was given up over an earlier suspect can no longer be audited for this one.
            if self.evaluator.fallbacks() != fallbacks {
                let trusted = self.evaluator.with(suspect.check.clone()).trusted();
                suspect = trusted.evaluate_one(suspect.candidate, suspect.solution)?;
            }
            let is_unanswered = match suspect.check.oracle {
                Oracle::Alone(..) => true,
                Oracle::Nobody => suspect.judgement.is_undefined(),
                _ => false,
            };
            let ran_out_of_time = suspect.judgement.outcome.termination == Termination::OverTime;
            let name = self.problem.solutions[suspect.solution].name();
            let confirmed = if is_unanswered {
                self.confirm_with_reference(suspect)?
            } else {
                self.confirm(suspect)?
            };
            self.tell_of_demotions();
            if ran_out_of_time && confirmed.is_none() && self.evaluator.fallbacks() == fallbacks {
                self.emit(Event::Warning(msg!("caveat.timeout_not_repeated", name)));
            }
            // A false alarm is part of the search, which must end however many there are.
            let mut is_charged = true;
            if let Some(finding) = confirmed {
                if finding.flaky && finding.judgement.outcome.was_warm {
                    self.emit(Event::Warning(msg!("caveat.flaky_when_warm", name)));
                }
                // The later phases would only find the same bug again, at length.
                let goes_on = self.config.keep_going && self.stats.phase == PhaseName::Random;
                if !goes_on {
                    self.deactivate(finding.solution);
                }
                // Shrinking one solution's failure must not take the time that would find another's.
                is_charged = goes_on && !self.config.budget.is_default;
                self.handle(Counterexample::new(finding), None)?;
            }
            if is_charged {
                self.time_aside += started.elapsed().saturating_sub(self.clock() - clock);
            }
        }
        Ok(())
    }

    /// The failure as the trusted way shows it, unless its accuser turns out to be wrong.
    pub(super) fn confirm(&mut self, suspect: Finding) -> Result<Option<Finding>> {
        self.confirm_as(suspect, true)
    }

    /// Only an input that `was_found` by a search, and not by shrinking, limits the reference.
    fn confirm_as(&mut self, mut suspect: Finding, was_found: bool) -> Result<Option<Finding>> {
        if !suspect.fails() {
            return Ok(None);
        }
        let rests_on_answer =
            |it: &Finding| it.verdict() == Verdict::Wa || it.judgement.is_undefined();
        // An answer that nobody has vetted must not be saved.
        if matches!(suspect.check.oracle, Oracle::Stretched) && !rests_on_answer(&suspect) {
            (suspect.check.oracle, suspect.expected) = (Oracle::Nobody, None);
        }
        let Some(finding) = self.evaluator.confirm(suspect)? else {
            return Ok(None);
        };
        // Wrong replies can make a right solution crash or hang.
        let has_accuser =
            finding.verdict() == Verdict::Wa || self.evaluator.judge.interactor.is_some();
        if matches!(finding.check.oracle, Oracle::Reference)
            || !has_accuser
            || finding.judgement.is_undefined()
        {
            return Ok(Some(finding));
        }
        self.emit(Event::Vetting);
        let Some(why) = self.objection_to(&finding)? else {
            return Ok(Some(finding));
        };
        let case = &finding.candidate.case;
        if case.extent != Extent::default() && was_found {
            if matches!(finding.check.oracle, Oracle::Stretched) {
                self.reach.goes_wrong_at(&case.extent);
            }
            if !std::mem::replace(&mut self.has_doubted_the_reference, true) {
                let name = self.problem.solutions[finding.solution].name();
                let quoted = || msg!("large.this_input", input = text::quote(&case.input));
                let input = case.about.clone().unwrap_or_else(quoted);
                let verdict = finding.verdict();
                let warning = msg!("large.not_blamed", name, verdict, input, why);
                self.emit(Event::Warning(warning));
            }
        }
        Ok(None)
    }

    /// As [`Session::confirm`], for a smaller input than one that has been confirmed.
    pub(super) fn confirm_shrunk(&mut self, suspect: Finding) -> Result<Option<Finding>> {
        let is_slow = suspect
            .expected
            .as_ref()
            .is_some_and(|it| it.time > SLOW_TO_VET);
        if is_slow && suspect.verdict() == Verdict::Wa {
            return self.evaluator.confirm(suspect);
        }
        self.confirm_as(suspect, false)
    }

    /// What speaks against those on whom a verdict rests.
    fn objection_to(&mut self, finding: &Finding) -> Result<Option<Message>> {
        let evaluator = self.evaluator.with(finding.check.oracle.clone());
        let oracle = evaluator.vet(&finding.candidate, finding.expected.as_ref())?;
        self.oracle_ran_clean = matches!(oracle, Vetted::Clean);
        if let Vetted::Undefined(why) = oracle {
            return Ok(Some(why));
        }
        let least = (self.problem.format.as_ref())
            .and_then(|format| Candidate::from_recipe(format, Recipe::plainest(&format.format)));
        match evaluator.vet_helpers(finding, least)? {
            Vetted::Undefined(why) => Ok(Some(why)),
            Vetted::Clean | Vetted::Unknown => Ok(None),
        }
    }

    pub(super) fn note_harmless(&mut self, solution: usize, overflow: Overflow) {
        if self.harmless[solution].insert(overflow.place) {
            let program = &self.problem.solutions[solution];
            let gist = sanitizer::gist(overflow.report.as_bytes(), program).unwrap_or_default();
            let (name, gist) = (program.name(), gist.replace('\n', "; "));
            self.emit(Event::Warning(msg!("undefined.harmless", name, gist)));
        }
    }
}
