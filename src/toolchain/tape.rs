//! A user's generator with its random draws on a tape.
//!
//! The shims look for [`GIVEN`] in the working folder: a line `record`, or `replay` followed by
//! lines of `LANE VALUE`. On exit they write [`MADE`], with lines of `LANE VALUE LOW HIGH`.

use std::fmt::Write;
use std::sync::OnceLock;
use std::time::Duration;

use duipai_generators::Draw;

use super::generator::Runner;
use crate::exec::Call;
use crate::model::{CaseId, Limits, Replayed, Result, Taped};
use crate::text;

const GIVEN: &str = ".duipai-given";
const MADE: &str = ".duipai-made";
/// On an edited tape a generator may well loop, which should cost little. So a replay gets this
/// much time, and [`SLOWDOWN`] times what the first run took.
const REPLAY_TIME: Duration = Duration::from_millis(500);
const SLOWDOWN: u32 = 10;

pub(super) struct TapedProgram {
    runner: Runner,
    first_run: OnceLock<Duration>,
}

impl TapedProgram {
    pub(super) fn new(runner: Runner) -> Self {
        Self {
            runner,
            first_run: OnceLock::new(),
        }
    }

    /// `arguments` are the draws for its command line, with which the tape starts.
    fn run(
        &self,
        id: CaseId,
        arguments: Vec<Draw>,
        given: &str,
        limits: Limits,
    ) -> Result<Replayed> {
        let files = &[(GIVEN, given.as_bytes())];
        let outcome = self.runner.run_drawn(
            id.argument(),
            &arguments,
            Call {
                files,
                ..Call::new(limits)
            },
        )?;
        if !outcome.termination.is_clean() {
            return Ok(Replayed::default());
        }
        self.first_run.get_or_init(|| outcome.time);
        let made = outcome.file(MADE);
        if made.is_none() && arguments.is_empty() {
            return Ok(Replayed::default());
        }
        let mut numbers = text::tokens(made.unwrap_or_default()).filter_map(text::integer);
        let next_draw = || {
            Some(Draw {
                lane: numbers.next()? as u64,
                value: numbers.next()?,
                low: numbers.next()?,
                high: numbers.next()?,
            })
        };
        Ok(Replayed {
            tape: arguments
                .into_iter()
                .chain(std::iter::from_fn(next_draw))
                .collect(),
            case: Some(outcome.output.clone().into()),
        })
    }
}

impl Taped for TapedProgram {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        let arguments = self.runner.ranges.draw(id.argument());
        self.run(id, arguments, "record\n", Limits::HELPER)
    }

    fn replay(&self, tape: &[Draw], id: CaseId) -> Result<Replayed> {
        let mut given = String::from("replay\n");
        for draw in tape.iter().filter(|it| !self.runner.ranges.owns(it)) {
            let _ = writeln!(given, "{} {}", draw.lane, draw.value);
        }
        let limits = match self.first_run.get() {
            Some(&usual) => Limits::HELPER.with_time(REPLAY_TIME + usual * SLOWDOWN),
            None => Limits::HELPER,
        };
        self.run(id, self.runner.ranges.replay(tape), &given, limits)
    }
}
