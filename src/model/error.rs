//! `Err` means that duipai could not test. A solution that fails is an ordinary value.

use std::io;
use std::path::Path;

use super::{CaseId, Message, msg};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    /// Bad usage, a bad file, a compile error, a run that proved nothing.
    Refused(Message),
    Fault(Box<Fault>),
    Interrupted,
}

/// A generator, brute, checker, validator or interactor misbehaved. The solution is never blamed
/// for it.
#[derive(Debug)]
pub struct Fault {
    pub what: Message,
    pub stderr: Vec<u8>,
    /// A busy machine can cause this kind, so it is tried again alone.
    pub timed_out: bool,
    pub input: Option<Vec<u8>>,
    /// The solution's, if a checker was judging it.
    pub output: Option<Vec<u8>>,
    pub case: Option<CaseId>,
}

impl Fault {
    pub fn new(what: Message, stderr: &[u8]) -> Self {
        Self {
            what,
            stderr: stderr.to_vec(),
            timed_out: false,
            input: None,
            output: None,
            case: None,
        }
    }
}

impl Error {
    pub fn fault(what: Message, stderr: &[u8]) -> Self {
        Self::Fault(Box::new(Fault::new(what, stderr)))
    }

    /// Notes on a fault which case it happened on.
    pub fn on_case(mut self, id: Option<CaseId>, input: Option<&[u8]>) -> Self {
        if let Self::Fault(fault) = &mut self {
            fault.case = fault.case.or(id);
            fault.input = fault.input.take().or(input.map(<[u8]>::to_vec));
        }
        self
    }

    pub fn on_output(mut self, output: &[u8]) -> Self {
        if let Self::Fault(fault) = &mut self {
            fault.output = Some(output.to_vec());
        }
        self
    }

    pub fn message(&self) -> Message {
        match self {
            Self::Refused(message) => message.clone(),
            Self::Fault(fault) => fault.what.clone(),
            Self::Interrupted => msg!("error.interrupted"),
        }
    }

    pub fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| msg!("error.read", path, cause).into()
    }

    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| msg!("error.write", path, cause).into()
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::Refused(message)
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        msg!("error.system", cause).into()
    }
}

/// Turns a fault into `None`, for callers to whom it only means that a candidate is lost.
pub fn unless_fault<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Fault(_)) => Ok(None),
        other => other.map(Some),
    }
}
