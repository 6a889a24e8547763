//! Checkers, by the protocols of testlib, Kattis and Lemon.

use std::ffi::OsString;
use std::sync::OnceLock;

use super::{ACCEPTED, Protocol, REJECTED};
use crate::exec::Call;
use crate::model::{Error, Limits, Outcome, Result, Start, Termination, msg};
use crate::text;
use crate::toolchain::Program;

pub(super) const FEEDBACK: &str = "feedback/";
const FULL_SCORE: i64 = 100;

pub struct Checker {
    pub program: Program,
    protocol: OnceLock<Protocol>,
}

impl Checker {
    /// With no `protocol`, the first call finds out which one the checker answers in.
    pub fn new(program: Program, protocol: Option<Protocol>) -> Self {
        Self {
            program,
            protocol: protocol.map(OnceLock::from).unwrap_or_default(),
        }
    }

    pub fn protocol(&self) -> Option<Protocol> {
        self.protocol.get().copied()
    }

    /// What the checker has against `output`, if it rejects it.
    pub fn complaint(
        &self,
        input: &[u8],
        output: &[u8],
        answer: &[u8],
        start: Start,
    ) -> Result<Option<String>> {
        let call = |protocol, start| {
            let args = match protocol {
                Protocol::Testlib => "input.txt output.txt answer.txt".to_owned(),
                Protocol::Kattis => format!("input.txt answer.txt {FEEDBACK}"),
                Protocol::Lemon => {
                    format!("input.txt output.txt answer.txt {FULL_SCORE} score.txt message.txt")
                }
            };
            let args: Vec<OsString> = args.split(' ').map(OsString::from).collect();
            let files = [
                ("input.txt", input),
                ("output.txt", output),
                ("answer.txt", answer),
                (FEEDBACK, &[]),
            ];
            let (stdin, files) = if protocol == Protocol::Kattis {
                (output, &files[..])
            } else {
                (&[][..], &files[..3])
            };
            self.program.run(Call {
                args: &args,
                stdin,
                files,
                ..Call::new(Limits::HELPER, start)
            })
        };
        let protocol = match self.protocol() {
            Some(protocol) => protocol,
            // A Lemon checker exits 0 whatever it thinks, so it must be ruled out before 0 is believed.
            None if score(&call(Protocol::Lemon, Start::Plain)?).is_some() => Protocol::Lemon,
            None if [ACCEPTED, REJECTED]
                .contains(&call(Protocol::Kattis, Start::Plain)?.termination) =>
            {
                Protocol::Kattis
            }
            None => Protocol::Testlib,
        };
        let protocol = *self.protocol.get_or_init(|| protocol);
        read_decision(protocol, &self.program, &call(protocol, start)?)
    }
}

fn score(outcome: &Outcome) -> Option<f64> {
    text::decode(outcome.file("score.txt")?).trim().parse().ok()
}

/// The complaint of a checker or interactor that has run, or its fault.
pub(super) fn read_decision(
    protocol: Protocol,
    program: &Program,
    outcome: &Outcome,
) -> Result<Option<String>> {
    let said = text::decode_start;
    let fault = || outcome.fault(program.title(), &Limits::HELPER);
    match protocol {
        Protocol::Testlib => {
            let remark = said(if text::is_blank(&outcome.stderr) {
                &outcome.output
            } else {
                &outcome.stderr
            });
            // `_pc(n)` exits with n, also for 0 and 3. Python exits with 1 when it crashes.
            // A home-made checker may only print its verdict.
            let first_word = remark
                .split(|letter: char| !letter.is_alphabetic())
                .next()
                .unwrap_or_default();
            let partial = remark.starts_with("partially correct")
                || (outcome.termination.is_clean()
                    && ["wa", "wrong"].contains(&first_word.to_lowercase().as_str()));
            let crashed = remark.starts_with("FAIL")
                || remark.contains("Traceback (most recent")
                || remark.contains("Exception in thread");
            match outcome.termination {
                Termination::Exited(_) if partial => Ok(Some(remark)),
                Termination::Exited(0) => Ok(None),
                Termination::Exited(7)
                    if matches!(
                        remark.split(' ').nth(1).map(str::parse),
                        Some(Ok(1.0 | 100.0))
                    ) =>
                {
                    Ok(None)
                }
                Termination::Exited(1 | 2 | 4 | 5 | 7 | 8) if !crashed => Ok(Some(remark)),
                _ => Err(fault()),
            }
        }
        Protocol::Kattis => match outcome.termination {
            ACCEPTED => Ok(None),
            REJECTED => Ok(Some(said(
                outcome
                    .file("feedback/judgemessage.txt")
                    .unwrap_or(&outcome.stderr),
            ))),
            _ => Err(fault()),
        },
        Protocol::Lemon if !outcome.termination.is_clean() => Err(fault()),
        Protocol::Lemon => match score(outcome) {
            Some(score) => Ok((score < FULL_SCORE as f64)
                .then(|| said(outcome.file("message.txt").unwrap_or_default()))),
            None => Err(Error::fault(
                msg!("fault.no_score", who = program.title()),
                &outcome.stderr,
            )),
        },
    }
}
