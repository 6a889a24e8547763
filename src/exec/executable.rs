//! A program's ways of running, from the fastest to the most trusted, and the fall back among them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Call;
use crate::model::{Message, Outcome, Result, msg, verbose};

/// One way to run a program, from any number of threads. It need not start a process, and need not
/// run the same build as the program's other ways.
pub trait Backend: Send + Sync {
    /// "by a fork server"
    fn describe(&self) -> Message;

    fn run(&self, call: &Call) -> Result<Attempt>;
}

pub enum Attempt {
    Ran(Outcome),
    /// This way does not work for this program, and the call has not been started.
    Unavailable(Message),
}

/// A handle on a program. Its clones share their backends, and fall back together.
#[derive(Clone)]
pub struct Executable {
    shared: Arc<Shared>,
    /// This handle always takes the last backend.
    is_trusted: bool,
}

struct Shared {
    /// "the brute bf.cpp"
    title: Message,
    /// The last is the trusted one: it runs the program as a judge would.
    backends: Vec<Box<dyn Backend>>,
    /// The first that has not been given up.
    fastest: AtomicUsize,
}

impl Executable {
    pub(super) fn new(
        title: Message,
        mut shortcuts: Vec<Box<dyn Backend>>,
        trusted: Box<dyn Backend>,
    ) -> Self {
        shortcuts.push(trusted);
        let shared = Shared {
            title,
            backends: shortcuts,
            fastest: AtomicUsize::new(0),
        };
        Self {
            shared: Arc::new(shared),
            is_trusted: false,
        }
    }

    pub fn title(&self) -> Message {
        self.shared.title.clone()
    }

    /// Says under `-v` how it is going to run.
    pub fn announce(&self) {
        verbose!(
            "log.way",
            who = self.title(),
            way = self.shared.backends[self.current()].describe()
        );
    }

    pub fn takes_a_shortcut(&self) -> bool {
        self.current() != self.last()
    }

    /// How many ways it has given up.
    pub fn fallbacks(&self) -> usize {
        self.shared.fastest.load(Ordering::Relaxed)
    }

    /// A handle whose runs are fit to blame a program by.
    pub fn trusted(&self) -> Self {
        Self {
            is_trusted: true,
            ..self.clone()
        }
    }

    pub fn run(&self, call: &Call) -> Result<Outcome> {
        loop {
            let current = self.current();
            match self.shared.backends[current].run(call)? {
                Attempt::Ran(outcome) => return Ok(outcome),
                Attempt::Unavailable(why) if current == self.last() => return Err(why.into()),
                Attempt::Unavailable(why) => self.fall_back(current, why),
            }
        }
    }

    /// Gives `trial` this handle and a trusted one in turn. If the results differ in each of so
    /// many `rounds`, the way of running is to blame, and is given up. Says whether it was.
    pub fn audit<T: PartialEq>(
        &self,
        rounds: usize,
        trial: impl Fn(&Self) -> Result<T>,
    ) -> Result<bool> {
        let current = self.current();
        if current == self.last() {
            return Ok(false);
        }
        let trusted = self.trusted();
        for _ in 0..rounds {
            if trial(self)? == trial(&trusted)? {
                return Ok(false);
            }
        }
        self.fall_back(current, msg!("log.behaves_differently"));
        Ok(true)
    }

    /// Gives up the present shortcut, if there is one, after a timeout that should never happen. An
    /// audit would have to wait for that timeout again.
    pub fn blame_timeout_on_shortcut(&self) {
        let current = self.current();
        if current != self.last() {
            self.fall_back(current, msg!("log.timed_out"));
        }
    }

    fn fall_back(&self, from: usize, why: Message) {
        let Shared {
            title,
            backends,
            fastest,
        } = &*self.shared;
        // Several workers may find out at once, and only one of them should say so.
        if fastest.fetch_max(from + 1, Ordering::Relaxed) == from {
            verbose!(
                "log.fallback",
                who = title,
                from = backends[from].describe(),
                to = backends[from + 1].describe(),
                why
            );
        }
    }

    fn current(&self) -> usize {
        if self.is_trusted {
            self.last()
        } else {
            self.fallbacks()
        }
    }

    fn last(&self) -> usize {
        self.shared.backends.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Limits;

    /// Prints its word, or is unavailable if it has none.
    struct Printing(&'static str);

    impl Backend for Printing {
        fn describe(&self) -> Message {
            msg!("common.verbatim", text = self.0)
        }

        fn run(&self, _: &Call) -> Result<Attempt> {
            Ok(match self.0 {
                "" => Attempt::Unavailable(self.describe()),
                word => Attempt::Ran(Outcome::of_answer(word)),
            })
        }
    }

    fn executable(shortcuts: &[&'static str], trusted: &'static str) -> Executable {
        let shortcuts = shortcuts.iter().map(|&word| Box::new(Printing(word)) as _);
        Executable::new(
            msg!("common.verbatim", text = "it"),
            shortcuts.collect(),
            Box::new(Printing(trusted)),
        )
    }

    fn output(executable: &Executable) -> Result<String> {
        let outcome = executable.run(&Call::new(Limits::HELPER))?;
        Ok(String::from_utf8(outcome.output.into()).unwrap())
    }

    #[test]
    fn the_fastest_available_way_is_taken_unless_trust_is_asked_for() {
        let program = executable(&["", "fast"], "trusted");
        assert_eq!(output(&program).unwrap(), "fast");
        assert_eq!(output(&program.trusted()).unwrap(), "trusted");
        assert_eq!(output(&program).unwrap(), "fast");
        assert!(output(&executable(&[""], "")).is_err());
    }

    #[test]
    fn an_audit_gives_up_one_way_at_a_time_for_every_clone() {
        let program = executable(&["wrong", "right"], "right");
        let clone = program.clone();
        assert!(program.audit(3, output).unwrap());
        assert_eq!(output(&clone).unwrap(), "right");
        assert!(!program.audit(3, output).unwrap());
        assert_eq!(clone.current(), 1);
    }

    #[test]
    fn a_difference_that_comes_and_goes_is_not_blamed_on_the_way() {
        let program = executable(&["fast"], "trusted");
        let trials = AtomicUsize::new(0);
        let differs_once = |_: &Executable| Ok(trials.fetch_add(1, Ordering::Relaxed) == 0);
        assert!(!program.audit(2, differs_once).unwrap());
        assert_eq!(output(&program).unwrap(), "fast");
    }
}
