//! Progress: a bar on a terminal, and elsewhere a plain line now and then.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::Budget;
use crate::model::{Message, PhaseName, msg};
use crate::text;

const BAR: &str = "{bar:24} {percent:>3}% {wide_msg}";
const SPINNER: &str = "{spinner} {wide_msg}";
const STEPS: u64 = 1000;
const UPDATE_INTERVAL: Duration = Duration::from_millis(50);
const TICK: Duration = Duration::from_millis(120);
/// Plain lines come this long after the start, then at twice the interval each time, up to the
/// longest.
const FIRST_LINE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(120);

pub struct Meter(Mutex<State>);

struct State {
    /// `None` while nothing is going on.
    bar: Option<ProgressBar>,
    search: Option<(Budget, Instant)>,
    phase: PhaseName,
    /// What is being shrunk.
    subject: Option<Message>,
    last_update: Instant,
    last_line: Instant,
    silence: Duration,
}

impl State {
    fn show(&mut self, template: &str, share: f64, status: impl FnOnce() -> Message) {
        if self.bar.is_some() && self.last_update.elapsed() < UPDATE_INTERVAL {
            return;
        }
        self.last_update = Instant::now();
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(STEPS));
        let status = text::visible(status().to_string().as_bytes());
        if !bar.is_hidden() {
            bar.set_style(ProgressStyle::with_template(template).expect("a fixed template"));
            bar.set_position((share * STEPS as f64) as u64);
            bar.set_message(status);
            bar.enable_steady_tick(TICK);
        } else if self.last_line.elapsed() > self.silence {
            self.last_line = Instant::now();
            self.silence = (self.silence * 2).min(LONGEST_SILENCE);
            let _ = writeln!(std::io::stderr(), "{status}");
        }
    }
}

impl Meter {
    pub fn new() -> Self {
        let now = Instant::now();
        Self(Mutex::new(State {
            bar: None,
            search: None,
            phase: PhaseName::default(),
            subject: None,
            last_update: now,
            last_line: now,
            silence: FIRST_LINE,
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.state().bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Until there is more progress to show.
    pub fn hide(&self) {
        if let Some(bar) = self.state().bar.take() {
            bar.finish_and_clear();
        }
    }

    pub fn building(&self) {
        self.waiting(msg!("run.building"));
    }

    pub fn waiting(&self, status: Message) {
        self.hide();
        let mut state = self.state();
        state.last_line = Instant::now();
        state.show(SPINNER, 0.0, || status);
    }

    /// As [`Meter::waiting`], for a status that changes often.
    pub fn busy(&self, status: Message) {
        self.state().show(SPINNER, 0.0, || status);
    }

    pub fn begin_search(&self, budget: Budget) {
        self.state().search = Some((budget, Instant::now()));
    }

    pub fn begin_phase(&self, phase: PhaseName) {
        self.state().phase = phase;
    }

    pub fn searching(&self, cases: u64) {
        let mut state = self.state();
        let Some((budget, started)) = state.search else {
            return;
        };
        let by_cases = budget
            .cases()
            .map_or(0.0, |total| cases as f64 / total.max(1) as f64);
        let by_time = budget
            .time
            .map_or(0.0, |time| started.elapsed().div_duration_f64(time));
        let rate = (cases as f64 / started.elapsed().as_secs_f64()) as u64;
        let phase = state.phase.in_words();
        state.show(BAR, by_cases.max(by_time).min(1.0), || {
            msg!("run.progress", phase, cases, rate)
        });
    }

    pub fn begin_shrinking(&self, subject: Message) {
        self.hide();
        let mut state = self.state();
        state.show(SPINNER, 0.0, || subject.clone());
        state.subject = Some(subject);
    }

    pub fn shrinking(&self, size: usize, evaluations: u64) {
        let mut state = self.state();
        if let Some(subject) = state.subject.clone() {
            state.show(SPINNER, 0.0, || {
                msg!("run.shrink_progress", subject, size, evaluations)
            });
        }
    }
}
