//! Interactive problems. duipai stands between the two programs, which gives the transcript and
//! settles who ended first.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::Judgement;
use super::helper::{self, Helper};
use super::protocol::{ANSWER, Convention, INPUT, OUTPUT, Protocol, kattis};
use super::transcript::{Speaker, Transcript};
use crate::exec::{Call, Dialogue, Pipes};
use crate::model::{Limits, Outcome, Result, Termination, Verdict};
use crate::text;
use crate::toolchain::Program;

/// How long an interactor gets to show its protocol, with silence for a solution.
const PROBE_TIME: Duration = Duration::from_secs(2);
/// It must outlast a solution that stalls, which may take this many wall limits.
const WALL_LIMITS_TO_OUTLAST: u32 = 4;
/// A side that idles this long after its output closed is not on its way out.
const IDLE_TIME: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Interactor {
    pub helper: Helper,
    wrote_result: Arc<AtomicBool>,
}

/// How one conversation went.
struct Conversation {
    solution: Outcome,
    interactor: Outcome,
    interactor_ended_first: bool,
    transcript: Vec<u8>,
}

/// What is known of one of the two programs.
#[derive(Default)]
struct Side {
    was_busy: AtomicBool,
    has_ended: AtomicBool,
    dismissed: AtomicBool,
}

impl Side {
    /// For when its output has closed. A peer that learnt of a crash before duipai did could end
    /// first, and decide the verdict.
    fn wait_until_ended_or_idle(&self, at_most: Duration) {
        let closed = Instant::now();
        let mut last_busy = closed;
        while !self.has_ended.load(SeqCst)
            && last_busy.elapsed() < IDLE_TIME
            && closed.elapsed() < at_most
        {
            thread::sleep(Duration::from_millis(1));
            if self.was_busy.swap(false, SeqCst) {
                last_busy = Instant::now();
            }
        }
    }
}

impl Interactor {
    pub fn new(program: Program, protocol: Option<Protocol>) -> Self {
        let protocol = protocol.filter(|protocol| protocol.convention().interactor_args.is_some());
        Self {
            helper: Helper::new(program, protocol),
            wrote_result: Arc::default(),
        }
    }

    /// Whether it has written something for a checker, so that its exit code may not be the whole
    /// verdict.
    pub fn wrote_result(&self) -> bool {
        self.wrote_result.load(SeqCst)
    }

    /// A Kattis one writes nothing to be compared, and the answer is for its own use.
    pub(super) fn has_the_last_word(&self) -> bool {
        self.helper.protocol() == Some(Protocol::Kattis)
    }

    pub(super) fn interact(
        &self,
        input: &[u8],
        answer: &[u8],
        solution: &Program,
        limits: Limits,
        kept: &[(&str, &[u8])],
    ) -> Result<Judgement> {
        let files = &[&[(INPUT, input), (ANSWER, answer)], kept].concat();
        let convention = self.helper.convention(|program| {
            let call = Call {
                files,
                ..Call::new(Limits::HELPER.with_time(PROBE_TIME))
            };
            let marked = Protocol::by_its_mark(|convention| {
                let run = |args| helper::run(program, convention, args, call);
                convention.interactor_args.map(run).transpose()
            })?;
            Ok(marked.unwrap_or(Protocol::Testlib))
        })?;
        let conversation = self.converse(convention, files, solution, limits)?;

        let own_failure = Verdict::of(conversation.solution.termination);
        let mut judgement = Judgement::of(conversation.solution);
        // Once the solution has failed by itself, what the interactor made of the silence is beside
        // the point.
        if own_failure.is_none() || conversation.interactor_ended_first {
            let decision =
                (convention.decide)(&conversation.interactor, self.helper.program.title())?;
            judgement.follow(decision.unscored());
        }
        let result = conversation.interactor.file(OUTPUT).unwrap_or_default();
        if !text::is_blank(result) {
            self.wrote_result.store(true, SeqCst);
        }
        judgement.outcome.output = result.to_vec().into();
        judgement.transcript = Some(conversation.transcript);
        Ok(judgement)
    }

    /// Runs the two side by side. Whichever fails first has the other dismissed.
    fn converse(
        &self,
        convention: &Convention,
        files: &[(&str, &[u8])],
        solution: &Program,
        limits: Limits,
    ) -> Result<Conversation> {
        let transcript = Transcript::default();
        let (solving, judging) = (&Side::default(), &Side::default());
        let interactor_ended_first = AtomicBool::new(false);
        let run_interactor = |to_relay: mpsc::Sender<Pipes>| {
            let dialogue = Dialogue {
                on_start: &|pipes| drop(to_relay.send(pipes)),
                on_end: &|termination: Termination| {
                    interactor_ended_first.store(!solving.has_ended.load(SeqCst), SeqCst);
                    let has_accepted = termination.is_clean() || termination == kattis::ACCEPTED;
                    solving.dismissed.store(!has_accepted, SeqCst);
                    judging.has_ended.store(true, SeqCst);
                },
                was_busy: &judging.was_busy,
                dismissed: &judging.dismissed,
            };
            let time = Limits::HELPER
                .time
                .max(limits.wall() * WALL_LIMITS_TO_OUTLAST);
            let call = Call {
                files,
                dialogue: Some(&dialogue),
                ..Call::new(Limits::HELPER.with_time(time))
            };
            let args = convention.interactor_args.unwrap_or_default();
            helper::run(&self.helper.program, convention, args, call)
        };

        let (solved, judged) = thread::scope(|scope| {
            let (to_relay, interactor_pipes) = mpsc::channel();
            let interactor = scope.spawn(|| run_interactor(to_relay));
            let transcript = &transcript;
            let dialogue = Dialogue {
                on_start: &|own: Pipes| {
                    // If the interactor could not start, its thread has the error.
                    let Ok(other) = interactor_pipes.recv() else {
                        return;
                    };
                    for (speaker, side, from, to) in [
                        (Speaker::Solution, solving, own.output, other.input),
                        (Speaker::Interactor, judging, other.output, own.input),
                    ] {
                        scope.spawn(move || {
                            transcript.relay(speaker, from, &to);
                            // Any longer, and a solution that waits for the end would stall.
                            side.wait_until_ended_or_idle(limits.wall() / 2);
                            drop(to);
                        });
                    }
                },
                on_end: &|termination: Termination| {
                    solving.has_ended.store(true, SeqCst);
                    judging.dismissed.store(!termination.is_clean(), SeqCst);
                },
                was_busy: &solving.was_busy,
                dismissed: &solving.dismissed,
            };
            let solved = solution.run(Call {
                dialogue: Some(&dialogue),
                ..Call::new(limits)
            });
            if solved.is_err() {
                judging.dismissed.store(true, SeqCst);
            }
            let judged = interactor
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            (solved, judged)
        });
        Ok(Conversation {
            interactor: judged?,
            solution: solved?,
            interactor_ended_first: interactor_ended_first.into_inner(),
            transcript: transcript.into_text(),
        })
    }
}
