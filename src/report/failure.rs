//! One failure, on a terminal.

use std::sync::LazyLock;

use regex::Regex;

use super::console::{BAD, DOUBT, FAINT, Page};
use super::excerpt;
use crate::engine::shrink::Rank;
use crate::judge::{Comparison, Finding, Verdict};
use crate::model::{Message, Termination, Validity, msg};
use crate::problem::Plan;
use crate::report::summary::Entry;
use crate::text;

/// A larger board does not fit on a screen.
const MAX_DRAWING: usize = 40;

/// What is said about a failure besides what is in its file.
#[derive(Default)]
pub struct Shown {
    /// The size that it had, and how many candidates were run.
    pub shrinking: Option<(usize, u64)>,
    pub notes: Vec<Message>,
    /// The stderr of a build with the sanitizers, which failed.
    pub sanitizer: Option<Vec<u8>>,
}

pub fn why_valid(validity: Validity) -> Message {
    match validity {
        Validity::Generator => msg!("validity.generator"),
        Validity::Validator => msg!("validity.validator"),
        Validity::Format => msg!("validity.format"),
        Validity::Inferred => msg!("validity.inferred"),
        Validity::Given => msg!("validity.given"),
    }
}

pub fn headline(page: &mut Page, finding: &Finding, entry: &Entry) {
    let (solution, verdict) = (&entry.solution, finding.judgement.verdict.in_words());
    page.add(BAD, entry.verdict)
        .plain(" ")
        .line(match finding.id {
            _ if entry.retried => msg!("failure.retried", solution, verdict),
            Some(id) => msg!(
                "failure.found",
                solution,
                verdict,
                case = id.index,
                seed = id.seed
            ),
            None => msg!("failure.given", solution, verdict),
        });
}

pub fn describe(page: &mut Page, plan: &Plan, finding: &Finding, entry: &Entry, shown: &Shown) {
    let Finding {
        case,
        expected,
        judgement,
        ..
    } = finding;
    headline(page.end_line(), finding, entry);
    if let Some((from, evaluations)) = shown.shrinking {
        page.line(msg!(
            "failure.shrunk",
            from,
            to = Rank::of(&case.input).size,
            evaluations
        ));
    }
    page.line(why_valid(finding.validity));
    if let Some(certain) = entry
        .failure
        .as_ref()
        .and_then(|failure| failure.certain_input.as_ref())
    {
        page.add(
            DOUBT,
            msg!("validity.to_be_sure", size = Rank::of(certain).size),
        )
        .end_line();
    }
    page.end_line()
        .block(msg!("failure.input"), &excerpt::head(&case.input));
    if let Some(rows) = plan
        .problem
        .and_then(|problem| problem.drawing(&case.input))
        .filter(|rows| rows.len() <= MAX_DRAWING)
    {
        let spaced: Vec<String> = rows
            .iter()
            .map(|row| {
                row.chars()
                    .flat_map(|cell| [cell, ' '])
                    .collect::<String>()
                    .trim_end()
                    .to_owned()
            })
            .collect();
        page.block(
            msg!("failure.board"),
            &excerpt::head(spaced.join("\n").as_bytes()),
        );
    }
    if let Some(transcript) = &judgement.transcript {
        page.block(msg!("failure.transcript"), &excerpt::head(transcript));
    }
    let (output, end) = (&judgement.outcome.output, judgement.outcome.termination);
    let is_compared = judgement.verdict == Verdict::Wa && judgement.remark.is_none();
    let answer = expected.as_ref().map(|expected| expected.output.as_slice());
    let [right, got] = match answer {
        Some(answer) if is_compared => excerpt::difference(&plan.judge.comparison, answer, output),
        _ => [answer.unwrap_or_default(), output].map(excerpt::head),
    };
    if answer.is_some() && (judgement.transcript.is_none() || is_compared) {
        page.block(msg!("failure.expected"), &right);
    }
    if is_compared || !output.is_empty() {
        page.block(msg!("failure.actual"), &got);
    }
    if let Some(remark) = judgement
        .remark
        .as_ref()
        .filter(|remark| !remark.is_empty())
    {
        page.block(msg!("failure.remark"), &excerpt::head(remark.as_bytes()));
    }
    let tolerant = Comparison {
        float: Some(1e-4),
        ..Comparison::default()
    };
    let differs = |rule: Comparison| {
        answer.is_some_and(|answer| rule.first_difference(answer, output).is_some())
    };
    if is_compared
        && plan.judge.comparison.float.is_none()
        && differs(Comparison::default())
        && !differs(tolerant)
    {
        page.add(DOUBT, msg!("failure.close")).end_line();
    }
    if judgement.verdict != Verdict::Wa {
        page.add(
            BAD,
            msg!("failure.ending", how = end.describe(&plan.rules.limits)),
        )
        .end_line();
    }
    if end == Termination::Stalled && judgement.transcript.is_some() {
        page.add(DOUBT, msg!("failure.flush")).end_line();
    }
    let own_report = sanitizer_lines(&judgement.outcome.stderr, plan, entry);
    if own_report.is_none() && !text::is_blank(&judgement.outcome.stderr) {
        page.block(
            msg!("failure.stderr"),
            &excerpt::head(&judgement.outcome.stderr),
        );
    }
    if let Some(lines) =
        own_report.or_else(|| sanitizer_lines(shown.sanitizer.as_ref()?, plan, entry))
    {
        page.block(msg!("failure.sanitizer"), &excerpt::head(lines.as_bytes()));
    }
    page.end_line();
    shown
        .notes
        .iter()
        .for_each(|note| _ = page.add(FAINT, note).end_line());
    if let Some((path, command)) = entry.path.as_ref().zip(entry.replay_command()) {
        page.line(msg!("failure.saved", path))
            .line(msg!("failure.replay", command))
            .end_line();
    }
}

/// What a sanitizer or a library assertion found, and the line of the user's source where.
fn sanitizer_lines(stderr: &[u8], plan: &Plan, entry: &Entry) -> Option<String> {
    static FINDING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"runtime error: .*|Assertion '.*|AddressSanitizer: [\w-]+")
            .expect("a fixed pattern")
    });
    let stderr = String::from_utf8_lossy(stderr);
    let found = FINDING
        .find(&stderr)
        .filter(|found| !found.as_str().ends_with("ABRT"))?
        .as_str();
    let spec = &plan
        .solutions
        .iter()
        .find(|solution| solution.name() == entry.solution)?
        .program()?
        .spec;
    let place = Regex::new(&format!(
        r"(?:^|[\s/\\]){}:(\d+)",
        regex::escape(&spec.file_name())
    ))
    .ok()?;
    let Some(number) = place
        .captures(&stderr)
        .and_then(|place| place[1].parse::<usize>().ok())
    else {
        return Some(found.to_owned());
    };
    let source = text::decode(&crate::files::read(&spec.path, crate::files::MAX_SOURCE).ok()?);
    Some(format!(
        "{found}\n{}:{number}: {}",
        spec.text,
        source
            .lines()
            .nth(number.saturating_sub(1))
            .unwrap_or_default()
            .trim()
    ))
}
