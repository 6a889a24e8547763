//! Finds out which protocol a checker speaks, by asking it about right and damaged outputs.

use std::ffi::OsString;

use super::checker::{PROBE_TIME, Question};
use super::protocol::{ANSWER, Decision, INPUT, OUTPUT, Protocol, cms, testlib};
use crate::exec::Call;
use crate::model::{Limits, Message, Result, msg, unless_fault};
use crate::text;
use crate::toolchain::{Program, missing_files};

/// No problem has these for an answer.
pub const NONSENSE: [&[u8]; 2] = [b"", b"-987654321 nonsense\n"];

pub struct Detected {
    pub protocol: Protocol,
    pub doubt: Option<Message>,
}

/// Which of its two files a checker looks at more closely, as it does the solution's.
#[derive(PartialEq)]
enum Scrutiny {
    Output,
    Answer,
    /// It treats them alike, so their order does not matter.
    Even,
    /// Some damage counts only in one, and some only in the other.
    Mixed,
}

/// `rights` holds at least one question, each with a right output.
pub fn protocol(program: &Program, rights: &[Question]) -> Result<Detected> {
    let sure = |protocol| {
        Ok(Detected {
            protocol,
            doubt: None,
        })
    };
    let right = rights[0];
    if let Some(protocol) = Protocol::by_its_mark(|it| right.put_to(program, it).map(Some))? {
        return sure(protocol);
    }
    let ask = |protocol: Protocol, output| {
        Question { output, ..right }.put_to(program, protocol.convention())
    };
    let accepting = ask(Protocol::Testlib, right.output)?;
    if testlib::says_ok(&accepting) {
        return sure(Protocol::Testlib);
    }
    if !accepting.termination.is_clean() && arguments_taken(program, right.input)? == Some(2) {
        return sure(Protocol::Pair);
    }
    if let Some(full) = cms::score(&ask(Protocol::Syzoj, right.output)?)
        && full > 0.0
        && cms::score(&ask(Protocol::Syzoj, NONSENSE[1])?) < Some(full)
    {
        return sure(Protocol::Syzoj);
    }
    // A number on stdout is only debugging if the checker rejects by its exit code.
    let mut protocol = Protocol::Testlib;
    let nonsense = Question {
        output: NONSENSE[1],
        ..right
    };
    if cms::score(&accepting) > Some(0.0)
        && !rejects(program, Protocol::Testlib, nonsense)?
        && !rejects(program, Protocol::Hustoj, nonsense)?
    {
        protocol = Protocol::Cms;
    }

    let who = program.title();
    match (scrutiny(program, protocol, rights)?, protocol) {
        (Scrutiny::Output | Scrutiny::Even, _) => sure(protocol),
        (Scrutiny::Answer, Protocol::Testlib) => Ok(Detected {
            protocol: Protocol::Hustoj,
            doubt: Some(msg!("caveat.hustoj_order", who)),
        }),
        (Scrutiny::Answer, _) => Err(msg!("fault.scores_in_another_order", who).into()),
        (Scrutiny::Mixed, _) => Ok(Detected {
            protocol,
            doubt: Some(msg!(
                "caveat.checkers_order",
                who,
                protocol = protocol.convention().name
            )),
        }),
    }
}

/// With how many arguments it is seen to read the file that the second names. The first holds `input`.
pub fn arguments_taken(program: &Program, input: &[u8]) -> Result<Option<usize>> {
    let args = [INPUT, OUTPUT, ANSWER].map(OsString::from);
    for count in [3, 2] {
        let outcome = program.run(Call {
            args: &args[..count],
            files: &[(INPUT, input), (ANSWER, b"")],
            ..Call::new(Limits::HELPER.with_time(PROBE_TIME))
        })?;
        if missing_files(&outcome).iter().any(|it| it == OUTPUT) {
            return Ok(Some(count));
        }
    }
    Ok(None)
}

/// `None` if it crashes.
fn decision(program: &Program, protocol: Protocol, question: Question) -> Result<Option<Decision>> {
    let convention = protocol.convention();
    let decided = (convention.decide)(&question.put_to(program, convention)?, program.title());
    Ok(unless_fault(decided)?.map(Decision::unscored))
}

fn rejects(program: &Program, protocol: Protocol, question: Question) -> Result<bool> {
    Ok(matches!(
        decision(program, protocol, question)?,
        Some(Decision::Rejected(_))
    ))
}

/// A failed `assert` counts as much as a rejection.
fn notices(program: &Program, protocol: Protocol, question: Question) -> Result<bool> {
    Ok(decision(program, protocol, question)? != Some(Decision::Accepted))
}

fn scrutiny(program: &Program, protocol: Protocol, rights: &[Question]) -> Result<Scrutiny> {
    for &right in rights {
        let (mut only_as_output, mut only_as_answer) = (false, false);
        for damaged in &damaged(right.output) {
            let as_output = notices(
                program,
                protocol,
                Question {
                    output: damaged,
                    ..right
                },
            )?;
            let as_answer = notices(
                program,
                protocol,
                Question {
                    answer: damaged,
                    ..right
                },
            )?;
            only_as_output |= as_output && !as_answer;
            only_as_answer |= as_answer && !as_output;
        }
        match (only_as_output, only_as_answer) {
            (true, true) => return Ok(Scrutiny::Mixed),
            (true, false) => return Ok(Scrutiny::Output),
            (false, true) => return Ok(Scrutiny::Answer),
            (false, false) => {}
        }
    }
    Ok(Scrutiny::Even)
}

/// Copies without the last word, and with the first or the last one a little off. A checker that
/// allows anything at least as good rejects one direction in each file.
pub(super) fn damaged(answer: &[u8]) -> Vec<Vec<u8>> {
    let words: Vec<&[u8]> = text::tokens(answer).collect();
    let mut copies = Vec::new();
    let mut replace = |word: &[u8], with: &[u8]| {
        let start = word.as_ptr().addr() - answer.as_ptr().addr();
        copies.push([&answer[..start], with, &answer[start + word.len()..]].concat());
    };
    if let (Some(first), Some(last)) = (words.first(), words.last()) {
        replace(last, b"");
        for word in [first, last] {
            match text::integer(word) {
                Some(number) => {
                    replace(word, number.wrapping_add(1).to_string().as_bytes());
                    replace(word, number.wrapping_sub(1).to_string().as_bytes());
                }
                None => replace(word, &[b"9", *word].concat()),
            }
        }
    }
    copies.sort();
    copies.dedup();
    copies
}
