//! A program's ways of running, from the fastest to the most trusted, and the fall back among them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::Call;
use crate::model::{Message, Outcome, Result, msg, verbose};

/// One way to run a program, from any number of threads. It need not start a process, and need not
/// run the same build as the program's other ways.
pub trait Backend: Send + Sync {
    /// "by a fork server"
    fn describe(&self) -> Message;

    fn run(&self, call: &Call) -> Result<Attempt>;

    /// Frees what it holds, once it has been given up.
    fn close(&self) {}

    fn reuses_processes(&self) -> bool {
        false
    }

    /// Makes it try the next call, if it has been declining them to save time or memory.
    fn insist(&self) {}
}

pub enum Attempt {
    Ran(Outcome),
    /// The next way is to run this one call.
    Declined,
    /// This way does not work for this program, and the next is to run every call.
    Unavailable(Message),
}

/// A handle on a program. Its clones share their backends, and fall back together.
#[derive(Clone)]
pub struct Executable {
    shared: Arc<Shared>,
    /// This handle never takes a backend before that one.
    first: usize,
}

struct Shared {
    /// "the brute bf.cpp"
    title: Message,
    /// The last is the trusted one: it runs the program as a judge would.
    backends: Vec<Box<dyn Backend>>,
    /// The first that has not been given up.
    fastest: AtomicUsize,
    /// Whether an audit has given a way up since the user was last told.
    has_news: AtomicBool,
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
            has_news: AtomicBool::new(false),
        };
        Self {
            shared: Arc::new(shared),
            first: 0,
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

    pub fn reuses_processes(&self) -> bool {
        self.shared.backends[self.current()].reuses_processes()
    }

    /// How many ways it has given up.
    pub fn fallbacks(&self) -> usize {
        self.shared.fastest.load(Ordering::Relaxed)
    }

    /// A handle whose runs are fit to blame a program by.
    pub fn trusted(&self) -> Self {
        self.starting_at(self.last())
    }

    /// A handle whose times can be compared, which those of warm and new processes cannot.
    pub fn steady(&self) -> Self {
        let backends = self.shared.backends.iter();
        self.starting_at(backends.take_while(|it| it.reuses_processes()).count())
    }

    fn starting_at(&self, first: usize) -> Self {
        Self {
            first: first.max(self.first),
            ..self.clone()
        }
    }

    pub fn run(&self, call: &Call) -> Result<Outcome> {
        for way in self.current()..self.last() {
            match self.shared.backends[way].run(call)? {
                Attempt::Ran(outcome) => return Ok(outcome),
                Attempt::Declined => {}
                Attempt::Unavailable(why) => self.fall_back(way, why),
            }
        }
        match self.shared.backends[self.last()].run(call)? {
            Attempt::Ran(outcome) => Ok(outcome),
            Attempt::Unavailable(why) => Err(why.into()),
            Attempt::Declined => unreachable!("only a shortcut declines a call"),
        }
    }

    /// Gives `trial` this handle and a trusted one in turn. If the results differ in each of so
    /// many `rounds`, the way of running is to blame, and is given up; then the next is tried
    /// likewise. Says whether any was.
    pub fn audit<T: PartialEq>(
        &self,
        rounds: usize,
        trial: impl Fn(&Self) -> Result<T>,
    ) -> Result<bool> {
        let (trusted, at_first) = (self.trusted(), self.current());
        for way in at_first..self.last() {
            let backend = &self.shared.backends[way];
            // What one run leaves behind can only show in the next.
            if backend.reuses_processes() {
                backend.insist();
                trial(self)?;
            }
            for _ in 0..rounds {
                backend.insist();
                if trial(self)? == trial(&trusted)? {
                    return Ok(way != at_first);
                }
            }
            self.fall_back(way, msg!("log.behaves_differently"));
            self.shared.has_news.store(true, Ordering::Relaxed);
        }
        Ok(at_first != self.last())
    }

    /// A warning, once, that an audit has slowed it down.
    pub fn take_news(&self) -> Option<Message> {
        if !self.shared.has_news.swap(false, Ordering::Relaxed) {
            return None;
        }
        let way = self.shared.backends[self.fallbacks()].describe();
        Some(msg!("caveat.demoted", who = self.title(), way))
    }

    /// Gives up every shortcut after a timeout that should never happen. To find the one to blame,
    /// an audit would have to wait for that timeout again.
    pub fn blame_timeout_on_shortcut(&self) {
        for way in self.current()..self.last() {
            self.fall_back(way, msg!("log.timed_out"));
        }
    }

    fn fall_back(&self, from: usize, why: Message) {
        let Shared {
            title,
            backends,
            fastest,
            ..
        } = &*self.shared;
        // Several workers may find out at once, and only one of them should say so.
        if fastest.fetch_max(from + 1, Ordering::Relaxed) == from {
            backends[from].close();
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
        self.fallbacks().max(self.first)
    }

    fn last(&self) -> usize {
        self.shared.backends.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Limits;

    /// Prints its word. It is unavailable if it has none, and declines if that is "no".
    struct Printing(&'static str);

    impl Backend for Printing {
        fn describe(&self) -> Message {
            msg!("common.verbatim", text = self.0)
        }

        fn run(&self, _: &Call) -> Result<Attempt> {
            Ok(match self.0 {
                "" => Attempt::Unavailable(self.describe()),
                "no" => Attempt::Declined,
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
    fn a_way_that_declines_a_call_is_kept_for_the_next() {
        let program = executable(&["no", "fast"], "trusted");
        assert_eq!(output(&program).unwrap(), "fast");
        assert_eq!(program.fallbacks(), 0);
    }

    #[test]
    fn an_audit_gives_up_the_ways_that_differ_for_every_clone() {
        let program = executable(&["wrong", "worse", "right"], "right");
        let clone = program.clone();
        assert!(program.audit(3, output).unwrap());
        assert_eq!(output(&clone).unwrap(), "right");
        assert!(!program.audit(3, output).unwrap());
        assert_eq!(clone.current(), 2);
        assert!(clone.take_news().is_some() && program.take_news().is_none());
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
