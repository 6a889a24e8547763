//! The built-in problems, as generators and solvers like any other.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};
use std::time::Instant;

use duipai_brute::Reference;
use duipai_fast::Solved;
use duipai_generators::{
    Draw, Draws, Flaw, InputError, Phrase, Problem, Steps, Stop, p3208, p3956, p8050,
};

use crate::model::{
    Case, CaseId, Error, Generator, Limits, Message, Outcome, Replayed, Result, Solver, Start,
    Taped, Termination, msg,
};
use crate::text::MIB;

pub const PROBLEMS: [&dyn Builtin; 3] = [
    &Of::<p3208::Sums>::NEW,
    &Of::<p8050::Board>::NEW,
    &Of::<p3956::Board>::NEW,
];

/// What one second of the time limit is worth to a built-in solver. Far less than a real second, so that a TLE
/// shrinks quickly, and far more than any polynomial solver here spends.
const STEPS_PER_SECOND: f64 = 1e7;
/// The exit code of a Rust program that panics.
const PANIC: Termination = Termination::Exited(101);

pub fn find(name: &str) -> Result<&'static dyn Builtin> {
    let found = PROBLEMS
        .into_iter()
        .find(|problem| problem.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        msg!(
            "builtin.unknown_problem",
            name,
            known = PROBLEMS.map(Builtin::name).join(", ")
        )
        .into()
    })
}

/// A row of `duipai list`.
pub struct Listed {
    pub name: &'static str,
    /// `None` for an oracle.
    pub about: Option<Phrase>,
    pub planted_bug: bool,
}

pub trait Builtin: Sync {
    fn name(&self) -> &'static str;
    fn title(&self) -> Phrase;
    fn limits(&self) -> Limits;
    fn generator(&self) -> Box<dyn Generator>;
    /// Asks the oracles in turn, and checks the answer against the case's witness.
    fn reference(&self) -> Box<dyn Solver>;
    fn solvers(&self) -> Vec<Listed>;
    fn solver(&self, name: &str) -> Result<Box<dyn Solver>>;
    /// What is wrong with `input`, if anything, the lack of a solution included.
    fn objection(&self, input: &[u8]) -> Option<Message>;
    fn drawing(&self, input: &[u8]) -> Option<Vec<String>>;
}

struct Of<P>(PhantomData<fn() -> P>);

impl<P> Of<P> {
    const NEW: Self = Self(PhantomData);
}

impl<P: Reference + Solved> Builtin for Of<P> {
    fn name(&self) -> &'static str {
        P::NAME
    }

    fn title(&self) -> Phrase {
        P::TITLE
    }

    fn limits(&self) -> Limits {
        Limits {
            time: P::TIME_LIMIT,
            memory: P::MEMORY_LIMIT_MIB * MIB,
            ..Limits::SOLUTION
        }
    }

    fn generator(&self) -> Box<dyn Generator> {
        Box::new(Self::NEW)
    }

    fn reference(&self) -> Box<dyn Solver> {
        Box::new(Self::NEW)
    }

    fn solvers(&self) -> Vec<Listed> {
        let oracles = P::ORACLES.iter().map(|oracle| Listed {
            name: oracle.name,
            about: None,
            planted_bug: false,
        });
        let solvers = P::SOLVERS.iter().map(|it| Listed {
            name: it.name,
            about: Some(it.about),
            planted_bug: it.planted_bug,
        });
        oracles.chain(solvers).collect()
    }

    fn solver(&self, name: &str) -> Result<Box<dyn Solver>> {
        let solvers = P::SOLVERS.iter().map(|solver| InProcess {
            name: solver.name,
            solve: solver.solve,
        });
        let oracles = P::ORACLES.iter().map(|oracle| InProcess {
            name: oracle.name,
            solve: oracle.solve,
        });
        let Some(solver) = solvers
            .chain(oracles)
            .find(|solver| solver.name.eq_ignore_ascii_case(name))
        else {
            let known = self
                .solvers()
                .iter()
                .map(|solver| solver.name)
                .collect::<Vec<_>>()
                .join(", ");
            return Err(msg!("builtin.unknown_solver", problem = P::NAME, name, known).into());
        };
        Ok(Box::new(solver))
    }

    fn objection(&self, input: &[u8]) -> Option<Message> {
        match P::parse(input) {
            Ok(input) => (P::SOLVERS[0].solve)(&input, &mut Steps::new(u64::MAX))
                .err()
                .map(|_| msg!("input.unsolvable")),
            Err(error) => Some(describe(&error)),
        }
    }

    fn drawing(&self, input: &[u8]) -> Option<Vec<String>> {
        P::parse(input).ok()?.drawing()
    }
}

fn make<P: Problem>(mut draws: Draws) -> Replayed {
    let made = P::generate(&mut draws);
    let witness = made.witness.map(|witness| Arc::new(witness) as _);
    let case = Case {
        input: made.input.to_string().into_bytes(),
        shape: made.shape,
        witness,
    };
    Replayed {
        case: Some(case),
        tape: draws.into_tape(),
    }
}

impl<P: Problem> Generator for Of<P> {
    fn generate(&self, id: CaseId, _: Start) -> Result<Case> {
        Ok(make::<P>(Draws::fresh(id.dice())).case.unwrap_or_default())
    }

    fn taped(&self) -> Result<Result<&dyn Taped, Message>> {
        Ok(Ok(self))
    }
}

impl<P: Problem> Taped for Of<P> {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        Ok(make::<P>(Draws::recording(id.dice())))
    }

    fn replay(&self, tape: &[Draw], _: CaseId) -> Result<Replayed> {
        Ok(make::<P>(Draws::replaying(tape)))
    }
}

impl<P: Reference> Solver for Of<P> {
    fn answer(&self, case: &Case, _: &Limits, _: Start) -> Result<Outcome> {
        let invalid = |why: Message| Error::fault(msg!("fault.invalid_input", why), &[]);
        let input = P::parse(&case.input).map_err(|error| invalid(describe(&error)))?;
        for oracle in P::ORACLES {
            let answer = match catch_panic(|| (oracle.solve)(&input, &mut Steps::new(oracle.steps)))
            {
                Ok(Ok(answer)) => answer,
                Ok(Err(Stop::OutOfSteps)) => continue,
                Ok(Err(Stop::NoSolution)) => return Err(invalid(msg!("input.unsolvable"))),
                Err(stderr) => {
                    return Ok(Outcome {
                        termination: PANIC,
                        stderr,
                        ..Outcome::default()
                    });
                }
            };
            let witness = case
                .witness
                .as_ref()
                .and_then(|witness| witness.downcast_ref());
            if witness.is_some_and(|witness| !input.agrees(&answer, witness)) {
                return Err(Error::fault(
                    msg!("fault.witness", oracle = oracle.name),
                    &[],
                ));
            }
            return Ok(Outcome {
                output: format!("{answer}\n").into_bytes(),
                oracle: oracle.name,
                ..Outcome::default()
            });
        }
        Ok(Outcome {
            termination: Termination::OverTime,
            ..Outcome::default()
        })
    }

    fn name(&self) -> &str {
        P::NAME
    }
}

struct InProcess<P: Problem> {
    name: &'static str,
    solve: fn(&P, &mut Steps) -> Result<P::Answer, Stop>,
}

impl<P: Problem> Solver for InProcess<P> {
    fn answer(&self, case: &Case, limits: &Limits, _: Start) -> Result<Outcome> {
        let started = Instant::now();
        let input = P::parse(&case.input).map_err(|error| describe(&error))?;
        let steps = (limits.time.as_secs_f64() * STEPS_PER_SECOND) as u64;
        let (termination, output, stderr) = match catch_panic(|| {
            (self.solve)(&input, &mut Steps::new(steps))
        }) {
            Ok(Ok(answer)) => (
                Termination::default(),
                format!("{answer}\n").into_bytes(),
                Vec::new(),
            ),
            Ok(Err(Stop::OutOfSteps)) => (Termination::OverSteps(steps), Vec::new(), Vec::new()),
            // The input has a solution, so finding none is a wrong answer.
            Ok(Err(Stop::NoSolution)) => (
                Termination::default(),
                b"no solution\n".to_vec(),
                Vec::new(),
            ),
            Err(stderr) => (PANIC, Vec::new(), stderr),
        };
        Ok(Outcome {
            termination,
            output,
            stderr,
            time: started.elapsed(),
            ..Outcome::default()
        })
    }

    fn name(&self) -> &str {
        self.name
    }
}

/// Runs a solver, and returns what it would have printed to stderr if it panics.
fn catch_panic<T>(solve: impl FnOnce() -> T) -> Result<T, Vec<u8>> {
    thread_local!(static STDERR: RefCell<Option<String>> = const { RefCell::new(None) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            STDERR.with_borrow_mut(|stderr| match stderr {
                Some(stderr) => *stderr = format!("{panic}\n"),
                None => usual(panic),
            });
        }));
    });
    STDERR.set(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(solve));
    let stderr = STDERR.take();
    result.map_err(|_| stderr.unwrap_or_default().into_bytes())
}

pub fn describe(error: &InputError) -> Message {
    let flaw = match &error.flaw {
        Flaw::Missing(name) => msg!("input.missing", name),
        Flaw::NotANumber(name, token) => msg!("input.not_a_number", name, token),
        Flaw::OutOfRange(name, token, range) => {
            msg!(
                "input.out_of_range",
                name,
                token,
                low = range.start(),
                high = range.end()
            )
        }
        Flaw::Extra(token) => msg!("input.extra", token),
        Flaw::Broken(rule) => msg!("common.verbatim", text = rule),
    };
    msg!("input.at_line", line = error.line, violation = flaw)
}
