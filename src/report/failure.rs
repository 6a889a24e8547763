//! One failure, on a terminal.

use super::excerpt;
use super::hints::hint;
use super::page::{BAD, DOUBT, FAINT, PLAIN, Page, STRONG};
use super::results::Entry;
use crate::engine::{Counterexample, Explanation, Finding, Oracle, ShrinkStats, size_of_input};
use crate::failure::Failure;
use crate::judge::{Build, Comparison, Undefined, sanitizer};
use crate::model::{Message, Termination, Validity, Verdict, msg};
use crate::problem::Problem;
use crate::text;

/// A larger board does not fit on a screen.
const MAX_DRAWING: usize = 40;

pub fn why_valid(failure: &Failure) -> Message {
    if let Some(flag) = &failure.guessed_sizes {
        return msg!("validity.guessed_sizes", flag);
    }
    match failure.validity {
        Validity::Generator => msg!("validity.generator"),
        Validity::Validator => msg!("validity.validator"),
        Validity::Format => msg!("validity.format"),
        Validity::Inferred => msg!("validity.inferred"),
        Validity::Given => msg!("validity.given"),
    }
}

pub fn headline(page: &mut Page, entry: &Entry) {
    let failure = &entry.failure;
    let (solution, verdict) = (failure.solution_name(), failure.verdict.in_words());
    let is_undefined = failure
        .check
        .as_ref()
        .is_some_and(|it| it.undefined.is_some());
    let verdict = if is_undefined {
        msg!("undefined.verdict")
    } else {
        verdict
    };
    let what = match failure.id() {
        _ if entry.retried => msg!("failure.retried", solution, verdict),
        Some(id) => msg!(
            "failure.found",
            solution,
            verdict,
            case = id.index,
            seed = id.seed
        ),
        None => msg!("failure.given", solution, verdict),
    };
    page.add(BAD, failure.verdict)
        .add(PLAIN, " ")
        .line(PLAIN, what);
}

pub fn describe(
    page: &mut Page,
    problem: &Problem,
    counterexample: &Counterexample,
    entry: &Entry,
    explanation: &Explanation,
) {
    let finding = &counterexample.best;
    page.end_line();
    headline(page, entry);
    let about = &finding.candidate.case.about;
    if let Some(input) = &counterexample.original.about
        && Some(input) != about.as_ref()
    {
        page.line(PLAIN, msg!("failure.found_with", input));
    }
    if let Some(shrinking) = explanation.shrinking {
        page.line(
            PLAIN,
            how_it_shrank(shrinking, size_of_input(finding.input())),
        );
    }
    page.line(PLAIN, why_valid(&entry.failure));
    if let Some(certain) = &counterexample.certain {
        page.line(
            DOUBT,
            msg!("validity.to_be_sure", size = size_of_input(&certain.input)),
        );
    }
    page.end_line();

    if let Some(about) = about {
        page.line(STRONG, msg!("failure.recipe"));
        page.line(PLAIN, format!("    {about}"));
    }
    show_input(page, problem, finding.input());
    show_outputs(page, problem.judge.comparison, finding);
    show_ending(page, problem, finding, explanation);
    show_method(page, finding);
    page.end_line();
    if let Some(guess) = &counterexample.guess {
        page.block(msg!("failure.guess"), &excerpt::head(&guess.input));
        page.end_line();
    }

    for note in explanation.notes.iter().chain(&explanation.why_stopped) {
        page.line(FAINT, note);
    }
    if let (Some(path), Some(command)) = (&entry.path, entry.replay_command()) {
        page.line(PLAIN, msg!("failure.saved", path));
        page.line(PLAIN, msg!("failure.replay", command));
        page.end_line();
    }
}

fn how_it_shrank(shrinking: ShrinkStats, size: usize) -> Message {
    let (from, evaluations) = (shrinking.from_size, shrinking.evaluations);
    if size != from {
        msg!("failure.shrunk", from, to = size, evaluations)
    } else if shrinking.has_changed {
        msg!("failure.only_lowered", size, evaluations)
    } else {
        msg!("failure.not_shrunk", size, evaluations)
    }
}

fn show_input(page: &mut Page, problem: &Problem, input: &[u8]) {
    page.block(msg!("failure.input"), &excerpt::head(input));
    if let Some(rows) = problem.builtin.and_then(|builtin| builtin.drawing(input))
        && rows.len() <= MAX_DRAWING
    {
        let spaced = |row: &String| row.chars().map(String::from).collect::<Vec<_>>().join(" ");
        let board: Vec<String> = rows.iter().map(spaced).collect();
        page.block(
            msg!("failure.board"),
            &excerpt::head(board.join("\n").as_bytes()),
        );
    }
}

fn show_outputs(page: &mut Page, comparison: Comparison, finding: &Finding) {
    let judgement = &finding.judgement;
    let output = judgement.outcome.output.as_ref();
    if let Some(transcript) = &judgement.transcript {
        page.block(msg!("failure.transcript"), &excerpt::head(transcript));
    }
    let was_compared = judgement.verdict == Verdict::Wa && judgement.remark.is_none();
    if was_compared && let Some(answer) = finding.answer() {
        let [expected, actual] = excerpt::difference(&comparison, answer, output);
        page.block(msg!("failure.expected"), &expected);
        page.block(msg!("failure.actual"), &actual);
        if let Some(hint) = hint(comparison, answer, output) {
            page.line(DOUBT, hint);
        }
        return;
    }
    if let (Some(answer), None) = (finding.answer(), &judgement.transcript) {
        page.block(msg!("failure.expected"), &excerpt::head(answer));
    }
    if !output.is_empty() {
        page.block(msg!("failure.actual"), &excerpt::head(output));
    }
    if let Some(remark) = &judgement.remark
        && !remark.is_empty()
    {
        page.block(msg!("failure.remark"), &excerpt::head(remark.as_bytes()));
    }
}

fn show_ending(page: &mut Page, problem: &Problem, finding: &Finding, explanation: &Explanation) {
    let judgement = &finding.judgement;
    let (termination, stderr) = (judgement.outcome.termination, &judgement.outcome.stderr);
    if judgement.verdict != Verdict::Wa && !termination.is_clean() {
        page.line(
            BAD,
            msg!(
                "failure.ending",
                how = termination.describe(&problem.judge.limits)
            ),
        );
    }
    if termination == Termination::Stalled && judgement.transcript.is_some() {
        page.line(DOUBT, msg!("failure.flush"));
    }
    let solution = &problem.solutions[finding.solution];
    let mut report = sanitizer::gist(stderr, solution);
    if report.is_none() {
        if !text::is_blank(stderr) {
            page.block(msg!("failure.stderr"), &excerpt::head(stderr));
        }
        report = explanation
            .sanitizer
            .as_ref()
            .and_then(|stderr| sanitizer::gist(stderr, solution));
    }
    if let Some(report) = report {
        page.block(msg!("failure.sanitizer"), &excerpt::head(report.as_bytes()));
    }
    let warnings = solution.uninitialised().join("\n");
    if !warnings.is_empty() && matches!(judgement.verdict, Verdict::Wa | Verdict::Re) {
        page.block(
            msg!("failure.compiler"),
            &excerpt::head(warnings.as_bytes()),
        );
    }
}

/// How the failure was shown, unless that was by the brute against a plain build.
fn show_method(page: &mut Page, finding: &Finding) {
    if matches!(finding.check.oracle, Oracle::Alone(..)) && finding.verdict() == Verdict::Wa {
        page.line(DOUBT, msg!("large.tests_alone"));
    }
    let (Some(probe), Some(undefined)) = (&finding.check.probe, &finding.judgement.undefined)
    else {
        return;
    };
    let build = match probe.build {
        Build::Checked => msg!("undefined.checked"),
        Build::Poisoned => msg!("undefined.poisoned"),
    };
    let what = match undefined {
        Undefined::Crash => msg!("undefined.crash", build),
        Undefined::OtherAnswer => msg!("undefined.other_answer", build),
        Undefined::Overflow => msg!("undefined.overflow"),
        _ => return,
    };
    page.line(DOUBT, what);
    let plain = match finding.expected {
        Some(_) => msg!("undefined.plain_right"),
        None => msg!("undefined.plain_unchecked"),
    };
    page.line(DOUBT, plain);
}
