//! Stored tests, each made, validated and answered. They stay on disk, since together they may be
//! gigabytes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use tempfile::TempDir;

use super::{Progress, on_test};
use crate::engine::Evaluator;
use crate::exec::{Call, HOST, Host, Scratch, Workers};
use crate::files::{self, MAX_DATA};
use crate::format::BoundsReached;
use crate::judge::{Judge, Question};
use crate::model::{Error, Limits, Message, Result, interrupt, msg};
use crate::problem::Problem;
use crate::problem::package::{Input, StoredTest};
use crate::text;
use crate::toolchain::Program;

/// A generator of a largest test may be in Python.
const GENERATOR: Limits = Limits {
    time: std::time::Duration::from_secs(60),
    ..Limits::HELPER
};
/// The checker is tried on so many tests.
const CHECKER_TRIALS: usize = 3;

pub struct Suite {
    pub tests: Vec<Prepared>,
    /// By their paths.
    pub(super) generators: BTreeMap<String, Program>,
    /// Hold the inputs and answers that were made.
    _folders: (TempDir, Scratch),
}

pub struct Prepared {
    pub stored: StoredTest,
    pub bytes: usize,
    /// Set if it is invalid.
    pub violation: Option<Message>,
    /// Whether it is tidied as it is read, for CRLF, a BOM or no last line end.
    pub is_untidy: bool,
    input: PathBuf,
    answer: Option<PathBuf>,
}

impl Prepared {
    pub fn input(&self) -> Result<Vec<u8>> {
        match self.is_untidy {
            true => files::read_input(&self.input),
            false => files::read(&self.input, MAX_DATA),
        }
    }

    pub fn answer(&self) -> Result<Option<Vec<u8>>> {
        let saved = self.answer.as_deref().map(|it| files::read(it, MAX_DATA));
        // Nothing else is tidied, since the comparison may be exact.
        Ok(saved
            .transpose()?
            .map(|it| text::without_cr(&text::without_bom(&it))))
    }
}

impl Suite {
    pub fn prepare(
        problem: &Problem,
        tests: &[StoredTest],
        workers: &Workers,
        progress: Progress,
    ) -> Result<Self> {
        let scratch = Scratch::in_temporary_folder()?;
        let folder = scratch.folder()?;
        let generators = problem.generators_of(tests, workers)?;
        let judge = Evaluator::new(problem).trusted().judge;
        let prepare = |(at, test): (usize, &StoredTest)| {
            interrupt::check()?;
            progress(msg!("stored.preparing", done = at, all = tests.len()));
            let place = folder.path().join(at.to_string());
            prepare(test, &test.judge(&judge), &generators, &place).map_err(on_test(&test.name))
        };
        Ok(Self {
            tests: workers.all(tests.iter().enumerate(), prepare)?,
            generators,
            _folders: (folder, scratch),
        })
    }

    pub fn valid(&self) -> impl Iterator<Item = &Prepared> {
        self.tests.iter().filter(|it| it.violation.is_none())
    }

    /// The valid inputs, the smallest first, as far as they fit in so many bytes.
    pub fn smallest_inputs(&self, mut room: usize) -> Result<Vec<Vec<u8>>> {
        let mut tests = Vec::from_iter(self.valid());
        tests.sort_by_key(|it| it.bytes);
        let mut inputs = Vec::new();
        for test in tests {
            let Some(left) = room.checked_sub(test.bytes) else {
                break;
            };
            room = left;
            inputs.push(test.input()?);
        }
        Ok(inputs)
    }

    /// A line that names the bounds of the user's format which no test reaches, if there are any.
    pub fn unreached_bounds(&self, problem: &Problem) -> Result<Option<Message>> {
        let Some(generator) = &problem.format else {
            return Ok(None);
        };
        let mut reached = BoundsReached::new(&generator.format);
        for test in self.valid() {
            reached.add(&test.input()?);
        }
        let bounds = reached.unreached();
        let is_telling = !bounds.is_empty() && self.valid().next().is_some();
        Ok(is_telling.then(|| msg!("stored.unreached", bounds = Message::list(bounds))))
    }

    /// Tries a checker that no manifest vouches for on the stored answers, and returns the warnings.
    pub fn try_checker(&self, problem: &Problem) -> Result<Vec<Message>> {
        let judge = Evaluator::new(problem).trusted().judge;
        if judge.checker.is_none() || judge.interactor.is_some() {
            return Ok(Vec::new());
        }
        let mut answered = Vec::new();
        for test in self.valid().take(CHECKER_TRIALS) {
            if let Some(answer) = test.answer()?.filter(|it| !text::is_blank(it)) {
                answered.push((test.input()?, answer));
            }
        }
        let rights = Vec::from_iter(answered.iter().map(|it| Question::new(&it.0, &it.1, &it.1)));
        match judge.try_checker(&rights, true) {
            // An answer file may hold something else than an output, such as the best score.
            Err(Error::Fault(fault)) => Ok(vec![msg!("stored.checker_untried", what = fault.what)]),
            warnings => warnings,
        }
    }
}

/// What has to be made is written to `place`, with an extension.
fn prepare(
    test: &StoredTest,
    judge: &Judge,
    generators: &BTreeMap<String, Program>,
    place: &Path,
) -> Result<Prepared> {
    let write = |extension, content: &[u8]| {
        let path = place.with_extension(extension);
        fs::write(&path, content).map_err(Error::writing(&path))?;
        Ok::<_, Error>(path)
    };
    let (path, mut input, mut untidy) = match &test.input {
        Input::File(path) => {
            let saved = files::read(path, MAX_DATA)?;
            let clean = text::clean_input(&saved);
            let untidy = (clean != saved).then_some(saved);
            (path.clone(), Bytes::from(clean), untidy)
        }
        Input::Command {
            generator,
            args,
            file,
        } => {
            let input = generate(&generators[generator], args, file.as_deref())?;
            (write("in", &input)?, input, None)
        }
    };
    let mut violation = judge.validate(&input)?.err();
    // A validator may want what looks untidy, such as no last line end.
    if violation.is_some()
        && let Some(saved) = &untidy
        && judge.validate(saved)?.is_ok()
    {
        (input, violation, untidy) = (saved.clone().into(), None, None);
    }
    let mut prepared = Prepared {
        stored: test.clone(),
        bytes: input.len(),
        violation,
        is_untidy: untidy.is_some(),
        input: path,
        answer: test.answer.clone(),
    };
    if prepared.answer.is_none()
        && prepared.violation.is_none()
        && let Some(answer) = judge.run_reference(&input.into())?
    {
        prepared.answer = Some(write("ans", &answer.output)?);
    }
    Ok(prepared)
}

/// `file` is the one among those that it writes, if the input is not what it prints.
pub(super) fn generate(generator: &Program, args: &[String], file: Option<&str>) -> Result<Bytes> {
    let outcome = generator.with_args(args).run(Call::new(GENERATOR))?;
    if !outcome.termination.is_clean() {
        return Err(outcome.fault(generator.title(), &GENERATOR));
    }
    let input = match file.map(|name| (name, outcome.file(name))) {
        Some((name, None)) => {
            return Err(msg!("stored.not_written", who = generator.title(), name).into());
        }
        // One of its files has been taken for its output already.
        None | Some((_, Some([]))) => outcome.output.clone(),
        Some((_, Some(content))) => content.to_vec().into(),
    };
    Ok(match HOST {
        Host::Windows => text::without_cr(&input).into(),
        _ => input,
    })
}
