//! The statement's samples: checked before a search, and added to after one.

use std::time::Duration;

use super::Casework;
use crate::failure::Failure;
use crate::judge::{Finding, Verdict};
use crate::model::{Case, Error, Message, Outcome, Result, Validity, msg};
use crate::problem::samples;
use crate::text;

/// A brute is not meant for large samples, and is not waited for on them.
const BRUTE_ON_SAMPLE: Duration = Duration::from_secs(1);

impl Casework<'_, '_> {
    /// A wrong brute is a common way to lose an hour.
    pub fn check_samples(&mut self, active: &mut [bool]) -> Result<()> {
        let (plan, judge) = (self.plan, &self.plan.judge);
        if plan.builder.is_none() || judge.interactor.is_some() {
            return Ok(());
        }
        for sample in samples::find(plan)? {
            let (name, case) = (&sample.name, Case::from(sample.input));
            if let Some(why) = plan
                .problem
                .and_then(|problem| problem.objection(&case.input))
            {
                self.results.warn(msg!("samples.skipped", name, why));
                continue;
            }
            let mut terms = judge.terms.plain();
            if let Some(brute) = judge.reference.as_deref() {
                terms.solution = terms
                    .reference
                    .with_time(BRUTE_ON_SAMPLE.min(terms.reference.time));
                let judgement = judge.rule(&case, Some(&sample.answer), brute, &terms)?;
                if judgement.verdict == Verdict::Wa {
                    let [expected, actual] = [&sample.answer, &judgement.outcome.output]
                        .map(|answer| text::clip(&text::visible(answer.trim_ascii()), 200));
                    let what = msg!(
                        "samples.brute_wrong",
                        brute = brute.name(),
                        name,
                        expected,
                        actual
                    );
                    return Err(Error::fault(what, &judgement.outcome.stderr)
                        .on_case(None, Some(&case.input)));
                } else if judgement.verdict != Verdict::Ac {
                    self.results.warn(msg!(
                        "samples.brute_unchecked",
                        name,
                        how = judgement.outcome.termination.describe(&terms.solution)
                    ));
                }
            }
            for (at, solution) in plan
                .solutions
                .iter()
                .enumerate()
                .filter(|&(at, _)| active[at])
                .collect::<Vec<_>>()
            {
                let judgement = judge.rule(
                    &case,
                    Some(&sample.answer),
                    solution.as_ref(),
                    &judge.terms.plain(),
                )?;
                if judgement.verdict != Verdict::Ac {
                    active[at] = false;
                    self.results.console.note(&msg!(
                        "samples.solution_fails",
                        solution = solution.name(),
                        name
                    ));
                    let expected = Some(Outcome {
                        output: sample.answer.clone(),
                        ..Outcome::default()
                    });
                    self.handle(
                        at,
                        Finding {
                            id: None,
                            case: case.clone(),
                            validity: Validity::Given,
                            expected,
                            judgement,
                            flaky: false,
                        },
                        None,
                    )?;
                }
            }
            self.results.summary.samples += 1;
        }
        Ok(())
    }

    pub(super) fn add_sample(&self, failure: &Failure) -> Result<Message> {
        let (input, Some(answer)) = failure.certain() else {
            return Ok(msg!("samples.no_answer"));
        };
        Ok(
            samples::add(self.plan, input, answer)?.map_or(msg!("samples.already_there"), |path| {
                msg!("samples.added", path)
            }),
        )
    }
}
