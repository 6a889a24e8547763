//! A program in its role: who it is, and what is done around each of its runs.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::cache::Entry;
use super::job::{Adaptations, Built, Job, Overhead};
use super::trace::{self, Block};
use super::{Builder, FileUse, Mentions, Spec, Variant, environment, file_io, input_names};
use crate::exec::{Call, Executable, Launch, Shortcuts, lower_hard_limits};
use crate::files;
use crate::model::{Error, Limits, Message, Outcome, Result, Role, Termination, msg, verbose};
use crate::text::{self, MIB};

/// What a runtime prints when it is refused memory, which is the program's MLE and not a crash.
const OUT_OF_MEMORY: [&str; 5] = [
    "std::bad_alloc",
    "java.lang.OutOfMemoryError",
    "\nMemoryError",
    "memory allocation of",
    "runtime: out of memory",
];
/// A larger executable is neither hashed nor searched for file names.
const MAX_BINARY: u64 = 64 * MIB;

/// A user's program or a built-in solver. A clone is another handle on the same one.
#[derive(Clone)]
pub struct Program {
    pub executable: Executable,
    /// The names under which it opens the files that its first arguments name, once those are known. All
    /// its builds share them.
    pub argument_files: Arc<OnceLock<Vec<String>>>,
    role: Role,
    /// Whether a file that it looks for stays missing.
    has_stdin_only: bool,
    details: Arc<Details>,
}

#[derive(Default)]
struct Details {
    /// As the user named it.
    name: String,
    /// Of its source or executable.
    hash: Option<String>,
    /// The user's own that went into its build. `None` if its language takes none.
    flags: Option<Vec<String>>,
    overhead: Overhead,
    /// The files that it may read its input from.
    input_names: Vec<String>,
    file_use: OnceLock<FileUse>,
    mentions: Mentions,
    is_linked_twice: bool,
    uninitialised: Vec<String>,
    /// Empty unless it was built from a source.
    text: String,
    blocks: Vec<Block>,
    /// `None` for a built-in solver.
    source: Option<Source>,
    /// Its other builds so far, or why each could not be made.
    variants: Mutex<Variants>,
}

type Variants = HashMap<Variant, Result<Program, Message>>;

/// What it takes to build a program again.
struct Source {
    spec: Spec,
    limits: Limits,
    adaptations: Adaptations,
    builder: Arc<Builder>,
    /// Held so that no other run evicts them.
    _entries: Vec<Entry>,
}

impl Program {
    /// A function inside duipai.
    pub fn builtin(
        name: &str,
        role: Role,
        solve: impl Fn(&Call) -> Result<Outcome> + Send + Sync + 'static,
    ) -> Self {
        let executable = Executable::in_process(role.title(name), solve);
        executable.announce();
        Self {
            executable,
            argument_files: Arc::default(),
            role,
            has_stdin_only: false,
            details: Arc::new(Details {
                name: name.to_owned(),
                ..Details::default()
            }),
        }
    }

    pub fn build(builder: &Arc<Builder>, spec: &Spec, role: Role, limits: Limits) -> Result<Self> {
        let variant = builder.usual_variant(role);
        let job = Job::new(spec, role, limits, variant)?;
        if role == Role::Solution {
            for warning in lower_hard_limits(limits, job.stack()) {
                builder.warn(warning);
            }
        }
        Self::from_job(builder, &job)
    }

    pub fn has_variant(&self, variant: Variant) -> bool {
        let language = self.details.source.as_ref().and_then(|it| it.spec.language);
        language.is_some_and(|language| language.has(variant))
    }

    /// Another build of the same source, made when it is first asked for. `None` if its language
    /// has no such build.
    pub fn variant(&self, variant: Variant) -> Result<Option<Self>> {
        let (Some(source), true) = (&self.details.source, self.has_variant(variant)) else {
            return Ok(None);
        };
        let known = self.variants().get(&variant).cloned();
        let built = match known {
            Some(built) => built,
            None => match self.build_again(source, variant, source.adaptations) {
                // Not remembered, since the next try may get through.
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                built => {
                    let built = built.map_err(|error| error.message());
                    self.variants().entry(variant).or_insert(built).clone()
                }
            },
        };
        Ok(Some(Self {
            argument_files: Arc::clone(&self.argument_files),
            ..built?
        }))
    }

    fn variants(&self) -> MutexGuard<'_, Variants> {
        (self.details.variants.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// A generator with one more adaptation. `None` if it cannot be built that way.
    pub(super) fn adapted(&self, adapt: impl Fn(&mut Adaptations)) -> Result<Option<Self>> {
        // The languages whose draws can be hooked are those whose seeds can.
        let (Some(source), true) = (&self.details.source, self.has_variant(Variant::Taped)) else {
            return Ok(None);
        };
        let mut adaptations = source.adaptations;
        adapt(&mut adaptations);
        match self.build_again(source, Variant::Plain, adaptations) {
            Err(Error::Refused(_)) => Ok(None),
            built => built.map(Some),
        }
    }

    fn build_again(
        &self,
        source: &Source,
        variant: Variant,
        adaptations: Adaptations,
    ) -> Result<Self> {
        let job = Job {
            adaptations,
            ..Job::new(&source.spec, self.role, source.limits, variant)?
        };
        // Two builds of two different sources would be compared as if they were one program.
        if self.hash() != Some(&text::digest([&job.bytes])) {
            return Err(msg!("program.changed", name = self.name()).into());
        }
        Self::from_job(&source.builder, &job)
    }

    fn from_job(builder: &Arc<Builder>, job: &Job) -> Result<Self> {
        let Job { spec, role, .. } = *job;
        let built = match spec.language {
            Some(language) => language.build(builder, job)?,
            None => Built {
                command: vec![spec.path.clone().into()],
                recipe: vec![spec.path.clone().into()],
                binary: spec.is_local.then(|| spec.path.clone()),
                ..Built::default()
            },
        };
        verbose!(
            "log.built",
            who = role.title(&spec.text),
            recipe = Path::new(&built.recipe.join(" ".as_ref()))
        );
        let executable = executable(builder, job, &built);
        executable.announce();
        let is_linked_twice =
            built.binary.is_some() && built.fork_server.is_some_and(|it| it != built.command);

        let binary = built
            .binary
            .and_then(|path| files::read(&path, MAX_BINARY).ok());
        let content = if spec.language.is_some() {
            Some(&job.bytes)
        } else {
            binary.as_ref()
        };
        let takes_flags = spec.language.is_some_and(|language| language.takes_flags);
        let details = Details {
            name: spec.text.clone(),
            hash: content.map(|content| text::digest([content])),
            flags: takes_flags.then(|| builder.options.flags.clone()),
            overhead: built.overhead,
            input_names: input_names(builder, job, built.shows_opens, binary.as_deref()),
            file_use: match builder.options.input_file {
                Some(_) => FileUse::Needed.into(),
                None => OnceLock::new(),
            },
            mentions: job.mentions.clone(),
            is_linked_twice,
            uninitialised: built.uninitialised,
            text: job.text.clone(),
            blocks: built.blocks,
            variants: Mutex::default(),
            source: Some(Source {
                spec: spec.clone(),
                limits: job.limits,
                adaptations: job.adaptations,
                builder: Arc::clone(builder),
                _entries: built.entries,
            }),
        };
        Ok(Self {
            executable,
            argument_files: Arc::default(),
            role,
            has_stdin_only: false,
            details: Arc::new(details),
        })
    }

    /// As on a judge that gives no input file.
    pub fn with_stdin_only(&self) -> Self {
        Self {
            has_stdin_only: true,
            ..self.clone()
        }
    }

    /// A file that it may have found in this run, and may be able to do without.
    pub fn optional_file(&self, outcome: &Outcome) -> Option<String> {
        if self.file_use() == Some(&FileUse::Needed) {
            return None;
        }
        let laid_out = self.details.input_names.first();
        let missing = file_io::missing_files(outcome).into_iter().next();
        missing.or(laid_out.filter(|_| !outcome.read_stdin).cloned())
    }

    /// A file named like an output that it has tried to read beside its input, as a checker would.
    pub fn output_read_in(&self, outcome: &Outcome) -> Option<String> {
        let missing = file_io::missing_files(outcome);
        let has_input = outcome.read_stdin || !self.details.input_names.is_empty();
        let output = missing.iter().find(|it| file_io::is_output(it))?;
        (has_input || missing.len() > 1).then(|| output.clone())
    }

    pub fn file_use(&self) -> Option<&FileUse> {
        self.details.file_use.get()
    }

    /// The first that is learned stands.
    pub fn learn(&self, file_use: FileUse) {
        self.details.file_use.get_or_init(|| file_use);
    }

    pub fn name(&self) -> &str {
        &self.details.name
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn title(&self) -> Message {
        self.executable.title()
    }

    pub fn hash(&self) -> Option<&str> {
        self.details.hash.as_deref()
    }

    pub fn flags(&self) -> Option<&[String]> {
        self.details.flags.as_deref()
    }

    /// The compiler's warnings of variables that may not be initialised.
    pub fn uninitialised(&self) -> &[String] {
        &self.details.uninitialised
    }

    /// Empty unless it was built from a source.
    pub fn text(&self) -> &str {
        &self.details.text
    }

    /// For a traced build whose runs have `reached` these sites.
    pub fn lines_never_run(&self, reached: &HashSet<u32>) -> Vec<u32> {
        trace::lines_never_run(&self.details.blocks, reached, self.text())
    }

    /// Its source or executable. A built-in solver has neither.
    pub fn path(&self) -> Option<&Path> {
        Some(&self.details.source.as_ref()?.spec.path)
    }

    /// Whether the two are one file, given the same arguments.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.hash().is_some() && self.hash() == other.hash() && self.own_args() == other.own_args()
    }

    /// Whether its shortcuts run another binary than the one that a judge would.
    pub fn is_linked_twice(&self) -> bool {
        self.details.is_linked_twice
    }

    /// All false unless it was built from a source.
    pub fn mentions(&self) -> &Mentions {
        &self.details.mentions
    }

    /// Those that the user wrote after its name.
    pub(super) fn own_args(&self) -> &[OsString] {
        self.details
            .source
            .as_ref()
            .map_or(&[], |source| &source.spec.args)
    }

    pub fn run(&self, call: Call) -> Result<Outcome> {
        let Details {
            input_names,
            overhead,
            ..
        } = &*self.details;
        let source = self.details.source.as_ref();
        let omits_seed = source.is_some_and(|it| it.adaptations.omits_seed);
        let args = match self.role {
            Role::Generator if !omits_seed => {
                super::generator::with_seed(&[self.own_args(), call.args].concat(), call.seed)
            }
            // Those of a command line such as `python3 check.py` name the program.
            _ if call.own_args_last && self.hash().is_some() => {
                [call.args, self.own_args()].concat()
            }
            _ => [self.own_args(), call.args].concat(),
        };
        let mut files: Vec<(&str, &[u8])> = if self.has_stdin_only {
            vec![(file_io::STDIN_ONLY, b"")]
        } else {
            let with_input = input_names.iter().map(|name| (name.as_str(), call.stdin));
            with_input.collect()
        };
        files.extend_from_slice(call.files);
        for (name, arg) in self
            .argument_files
            .get()
            .into_iter()
            .flatten()
            .zip(call.args)
        {
            if let Some(&(_, content)) = call.files.iter().find(|it| arg == it.0)
                && call.files.iter().all(|it| name != it.0)
            {
                files.push((name, content));
            }
        }
        let limits = overhead.added_to(call.limits);
        match self.executable.run(&Call {
            args: &args,
            files: &files,
            limits,
            ..call
        }) {
            Ok(outcome) => {
                let is_fed_by_stdin =
                    self.role.is_solver() && input_names.is_empty() && !call.stdin.is_empty();
                if is_fed_by_stdin && let Some(path) = file_io::stale_input(&outcome) {
                    return Err(msg!("program.stale_input", who = self.title(), path).into());
                }
                Ok(self.interpret(outcome))
            }
            Err(Error::Refused(cause)) => {
                Err(msg!("program.cannot_run", who = self.title(), cause).into())
            }
            Err(other) => Err(other),
        }
    }

    /// Corrects for how runtimes report trouble, and for answers that are written to a file.
    fn interpret(&self, mut outcome: Outcome) -> Outcome {
        let has_crashed = matches!(
            outcome.termination,
            Termination::Exited(1..) | Termination::Signalled { .. }
        );
        if has_crashed && OUT_OF_MEMORY.iter().any(|sign| outcome.complains_of(sign)) {
            outcome.termination = Termination::OverMemory;
        }
        if !outcome.files.is_empty() && (self.role.is_solver() || self.role == Role::Generator) {
            let drives = self.mentions().generates_and_drives();
            file_io::take_output(&mut outcome, self.role, drives, &self.details.input_names);
        }
        // Otherwise the solution would be blamed for the helper's silence.
        if self.role != Role::Solution && outcome.termination.is_clean() && outcome.lost_a_thread()
        {
            outcome.termination = Termination::Exited(1);
        }
        outcome
    }
}

fn executable(builder: &Builder, job: &Job, built: &Built) -> Executable {
    let mut environment = built.environment.clone();
    environment.extend(environment::fixed());
    environment.extend(environment::for_shims(job));
    let launch = |command: &Vec<OsString>| Launch {
        command: command.clone(),
        environment: environment.clone(),
        withheld: environment::withheld(),
        stack: job.stack(),
        folder: None,
    };
    let mut shortcuts = Shortcuts::default();
    if !builder.options.disable_warm {
        shortcuts.warm = built.warm.as_ref().map(launch);
    }
    if !builder.options.disable_fork_server {
        shortcuts.fork_server = built.fork_server.as_ref().map(launch);
    }
    Executable::process(
        job.role.title(&job.spec.text),
        launch(&built.command),
        shortcuts,
        &builder.scratch,
    )
}

/// The names to lay the input out under.
fn input_names(
    builder: &Builder,
    job: &Job,
    shows_opens: bool,
    binary: Option<&[u8]>,
) -> Vec<String> {
    if !job.role.is_solver() {
        return Vec::new();
    }
    let mut names = Vec::from_iter(builder.options.input_file.clone());
    let mut guessed = input_names::guess(job, binary);
    if shows_opens {
        // A library's own opens are not seen, nor a check that the file is there.
        guessed.inside.retain(|name| file_io::is_input(name));
        guessed.outside.clear();
    }
    for path in guessed.outside {
        builder.warn(msg!("program.outside_file", name = job.spec.text, path));
    }
    names.extend(guessed.inside);
    names
}
