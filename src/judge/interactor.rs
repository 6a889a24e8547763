//! Interactive problems. duipai stands between the two programs, which gives the transcript and settles who ended first.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};
use std::{fs, thread};

use super::checker::{FEEDBACK, read_decision};
use super::{ACCEPTED, Judgement, Protocol, REJECTED, Verdict};
use crate::exec::{Call, Pipes};
use crate::model::{Limits, Result, Start, Termination};
use crate::text;
use crate::toolchain::Program;

const MAX_TRANSCRIPT: usize = 64 << 10;
/// Where a testlib interactor writes what a checker is to judge.
const RESULT: &str = "output.txt";

pub struct Interactor {
    pub program: Program,
    protocol: OnceLock<Protocol>,
    /// It has written a result, so its exit code alone may not be the whole verdict.
    wrote_result: AtomicBool,
}

impl Interactor {
    pub fn new(program: Program, protocol: Option<Protocol>) -> Self {
        let protocol = protocol.filter(|&protocol| protocol != Protocol::Lemon);
        Self {
            program,
            protocol: protocol.map(OnceLock::from).unwrap_or_default(),
            wrote_result: AtomicBool::new(false),
        }
    }

    pub fn wrote_result(&self) -> bool {
        self.wrote_result.load(Ordering::Relaxed)
    }

    pub(super) fn interact(
        &self,
        input: &[u8],
        answer: &[u8],
        solution: &Program,
        limits: &Limits,
        start: Start,
    ) -> Result<Judgement> {
        let args = |protocol| match protocol {
            Protocol::Kattis => ["input.txt", "answer.txt", FEEDBACK].map(OsString::from),
            _ => ["input.txt", RESULT, "answer.txt"].map(OsString::from),
        };
        let files = [
            ("input.txt", input),
            ("answer.txt", answer),
            (FEEDBACK, &[]),
        ];
        let protocol = match self.protocol.get() {
            Some(&protocol) => protocol,
            None => {
                // Given silence for a solution, a Kattis interactor exits with one of its two codes.
                let brief = Limits::HELPER.with_time(std::time::Duration::from_secs(2));
                let alone = self.program.run(Call {
                    args: &args(Protocol::Kattis),
                    files: &files,
                    ..Call::new(brief, Start::Plain)
                })?;
                *self.protocol.get_or_init(|| {
                    if [ACCEPTED, REJECTED].contains(&alone.termination) {
                        Protocol::Kattis
                    } else {
                        Protocol::Testlib
                    }
                })
            }
        };

        let transcript = Transcript::default();
        let (solution_ended, interactor_first) = (AtomicBool::new(false), AtomicBool::new(false));
        let (dismiss_solution, dismiss_interactor) =
            (AtomicBool::new(false), AtomicBool::new(false));
        let on_interactor_end = |end: Termination| {
            interactor_first.store(!solution_ended.load(Ordering::SeqCst), Ordering::SeqCst);
            dismiss_solution.store(!end.is_clean() && end != ACCEPTED, Ordering::SeqCst);
        };
        let on_solution_end = |end: Termination| {
            solution_ended.store(true, Ordering::SeqCst);
            dismiss_interactor.store(!end.is_clean(), Ordering::SeqCst);
        };
        // It must outlast a solution that stalls.
        let patient = Limits::HELPER.with_time(Limits::HELPER.time.max(limits.wall() * 4));
        let (solved, judged) = thread::scope(|scope| {
            let (to_relay, interactor_pipes) = mpsc::channel();
            let (args, transcript) = (args(protocol), &transcript);
            let (files, on_interactor_end, dismiss_interactor) =
                (&files, &on_interactor_end, &dismiss_interactor);
            let interactor = scope.spawn(move || {
                let call = Call {
                    args: &args,
                    files,
                    ..Call::new(patient, start)
                };
                self.program.converse(
                    call,
                    &|pipes| drop(to_relay.send(pipes)),
                    on_interactor_end,
                    dismiss_interactor,
                )
            });
            let connect = |solution: Pipes| {
                if let Ok(interactor) = interactor_pipes.recv() {
                    scope.spawn(move || transcript.relay(b"> ", solution.output, interactor.input));
                    scope.spawn(move || transcript.relay(b"< ", interactor.output, solution.input));
                }
            };
            let solved = solution.converse(
                Call::new(*limits, start),
                &connect,
                &on_solution_end,
                &dismiss_solution,
            );
            dismiss_interactor.fetch_or(solved.is_err(), Ordering::SeqCst);
            (
                solved,
                interactor
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        });
        let (judged, mut outcome) = (judged?, solved?);

        // Once the solution has failed by itself, what the interactor made of the silence is beside the point.
        let own_failure = Verdict::of(outcome.termination);
        let remark = match own_failure {
            Some(_) if !interactor_first.into_inner() => None,
            _ => read_decision(protocol, &self.program, &judged)?,
        };
        outcome.output = judged.file(RESULT).unwrap_or_default().to_vec();
        self.wrote_result
            .fetch_or(!text::is_blank(&outcome.output), Ordering::Relaxed);
        let verdict = if remark.is_some() {
            Verdict::Wa
        } else {
            own_failure.unwrap_or(Verdict::Ac)
        };
        let transcript = transcript
            .0
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .0;
        Ok(Judgement {
            verdict,
            outcome,
            remark,
            transcript: Some(transcript),
        })
    }
}

/// The lines so far, each after a mark of who sent it, and the mark of a line that is still open.
#[derive(Default)]
struct Transcript(Mutex<(Vec<u8>, Option<&'static [u8]>)>);

impl Transcript {
    fn relay(&self, mark: &'static [u8], mut from: fs::File, mut to: fs::File) {
        let mut buffer = [0; 1 << 14];
        while let Ok(len @ 1..) = from.read(&mut buffer) {
            self.record(mark, &buffer[..len]);
            // If the reader has gone the writer must not find out, or it would die of a broken pipe.
            let _ = to.write_all(&buffer[..len]);
        }
    }

    fn record(&self, mark: &'static [u8], sent: &[u8]) {
        let (text, open) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for line in sent.split_inclusive(|&byte| byte == b'\n') {
            if text.len() > MAX_TRANSCRIPT {
                return;
            }
            if *open != Some(mark) {
                text.extend(open.map(|_| b'\n'));
                text.extend(mark);
            }
            text.extend(line);
            *open = (!line.ends_with(b"\n")).then_some(mark);
        }
    }
}
