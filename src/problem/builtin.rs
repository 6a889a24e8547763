//! The built-in problems, as generators and programs like any other.

use std::marker::PhantomData;
use std::sync::Arc;

use duipai_brute::Reference;
use duipai_fast::Solved;
use duipai_generators::{
    Draw, Draws, Flaw, InputError, Phrase, Problem, Steps, Stop, p3208, p3956, p8050,
};

use crate::exec::Call;
use crate::judge::Validation;
use crate::model::{
    Case, CaseId, Error, Generator, Limits, Message, Outcome, Replayed, Result, Role, Taped,
    Termination, msg,
};
use crate::text::MIB;
use crate::toolchain::Program;

pub const PROBLEMS: [&dyn Builtin; 3] = [
    &Of::<p3208::Sums>::NEW,
    &Of::<p8050::Board>::NEW,
    &Of::<p3956::Board>::NEW,
];
/// Every problem has one of this name.
pub const USUAL_SOLVER: &str = "fast";

/// What one second of the time limit is worth to a built-in solver. Far less than a real second, so
/// that a TLE shrinks quickly, and far more than any polynomial solver here spends.
const STEPS_PER_SECOND: f64 = 1e7;

impl PartialEq for dyn Builtin {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

pub fn find(name: &str) -> Result<&'static dyn Builtin> {
    let found = PROBLEMS
        .into_iter()
        .find(|problem| problem.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        let known = Message::list_of(PROBLEMS.map(Builtin::name));
        msg!("builtin.unknown_problem", name, known).into()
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
    fn reference(&self) -> Program;
    fn solvers(&self) -> Vec<Listed>;
    fn solver(&self, name: &str) -> Result<Program>;
    /// It also rejects an input that has no solution.
    fn validator(&self) -> fn(&[u8]) -> Validation;
    fn drawing(&self, input: &[u8]) -> Option<Vec<String>>;

    fn validate(&self, input: &[u8]) -> Validation {
        self.validator()(input)
    }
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

    fn reference(&self) -> Program {
        Program::builtin(P::NAME, Role::Brute, ask_oracles::<P>)
    }

    fn solvers(&self) -> Vec<Listed> {
        let oracles = P::ORACLES.iter().map(|oracle| Listed {
            name: oracle.name,
            about: None,
            planted_bug: false,
        });
        let solvers = P::SOLVERS.iter().map(|solver| Listed {
            name: solver.name,
            about: Some(solver.about),
            planted_bug: solver.planted_bug,
        });
        oracles.chain(solvers).collect()
    }

    fn solver(&self, name: &str) -> Result<Program> {
        let solvers = P::SOLVERS.iter().map(|solver| (solver.name, solver.solve));
        let oracles = P::ORACLES.iter().map(|oracle| (oracle.name, oracle.solve));
        let found = solvers
            .chain(oracles)
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        let Some((name, solve)) = found else {
            let known: Vec<&str> = self.solvers().iter().map(|solver| solver.name).collect();
            return Err(msg!(
                "builtin.unknown_solver",
                problem = P::NAME,
                name,
                known = Message::list_of(known)
            )
            .into());
        };
        Ok(Program::builtin(name, Role::Solution, move |call| {
            run_solver(solve, call)
        }))
    }

    fn validator(&self) -> fn(&[u8]) -> Validation {
        validate::<P>
    }

    fn drawing(&self, input: &[u8]) -> Option<Vec<String>> {
        P::parse(input).ok()?.drawing()
    }
}

impl<P: Problem> Generator for Of<P> {
    fn generate(&self, id: CaseId) -> Result<Case> {
        Ok(generate::<P>(&mut Draws::fresh(id.dice())))
    }

    fn taped(&self) -> Result<&dyn Taped> {
        Ok(self)
    }
}

impl<P: Problem> Taped for Of<P> {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        Ok(play::<P>(Draws::recording(id.dice())))
    }

    fn replay(&self, tape: &[Draw], _: CaseId) -> Result<Replayed> {
        Ok(play::<P>(Draws::replaying(tape)))
    }
}

fn generate<P: Problem>(draws: &mut Draws) -> Case {
    let made = P::generate(draws);
    Case {
        input: made.input.to_string().into(),
        shape: made.shape,
        witness: made.witness.map(|witness| Arc::new(witness) as _),
        ..Case::default()
    }
}

fn play<P: Problem>(mut draws: Draws) -> Replayed {
    Replayed {
        case: Some(generate::<P>(&mut draws)),
        tape: draws.into_tape(),
    }
}

fn validate<P: Solved>(input: &[u8]) -> Validation {
    let input = P::parse(input).map_err(describe)?;
    match (P::SOLVERS[0].solve)(&input, &mut Steps::new(u64::MAX)) {
        Ok(_) => Ok(()),
        Err(_) => Err(msg!("input.unsolvable")),
    }
}

/// Takes the answer of the first oracle that finishes, and checks it against the case's witness.
fn ask_oracles<P: Reference>(call: &Call) -> Result<Outcome> {
    let invalid = |why: Message| Error::fault(msg!("fault.invalid_input", why), &[]);
    let input = P::parse(call.stdin).map_err(|error| invalid(describe(error)))?;
    for oracle in P::ORACLES {
        let answer = match (oracle.solve)(&input, &mut Steps::new(oracle.steps)) {
            Ok(answer) => answer,
            Err(Stop::OutOfSteps) => continue,
            Err(Stop::NoSolution) => return Err(invalid(msg!("input.unsolvable"))),
        };
        let planted = call.witness.and_then(|witness| witness.downcast_ref());
        if planted.is_some_and(|planted| !input.agrees(&answer, planted)) {
            return Err(Error::fault(
                msg!("fault.witness", oracle = oracle.name),
                &[],
            ));
        }
        return Ok(Outcome {
            oracle: oracle.name,
            ..Outcome::of_answer(format!("{answer}\n").into_bytes())
        });
    }
    Ok(Outcome {
        termination: Termination::OverTime,
        ..Outcome::default()
    })
}

fn run_solver<P: Problem>(
    solve: fn(&P, &mut Steps) -> Result<P::Answer, Stop>,
    call: &Call,
) -> Result<Outcome> {
    let input = P::parse(call.stdin).map_err(describe)?;
    let steps = (call.limits.time.as_secs_f64() * STEPS_PER_SECOND) as u64;
    Ok(match solve(&input, &mut Steps::new(steps)) {
        Ok(answer) => Outcome::of_answer(format!("{answer}\n").into_bytes()),
        // The input has a solution, so finding none is a wrong answer.
        Err(Stop::NoSolution) => Outcome::of_answer(b"no solution\n".to_vec()),
        Err(Stop::OutOfSteps) => Outcome {
            termination: Termination::OverSteps(steps),
            ..Outcome::default()
        },
    })
}

fn describe(error: InputError) -> Message {
    let violation = match &error.flaw {
        Flaw::Missing(name) => msg!("input.missing", name),
        Flaw::NotANumber(name, token) => msg!("input.not_a_number", name, token),
        Flaw::OutOfRange(name, token, range) => msg!(
            "input.out_of_range",
            name,
            token,
            low = range.start(),
            high = range.end()
        ),
        Flaw::Extra(token) => msg!("input.extra", token),
        Flaw::Broken(rule) => msg!("common.verbatim", text = rule),
    };
    msg!("input.at_line", line = error.line, violation)
}
