//! Making a program from its source, and its other builds when they are asked for.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Details, Program, Source, Variants};
use crate::exec::{Executable, Launch, Shortcuts, lower_hard_limits};
use crate::files;
use crate::model::{Error, Limits, Result, Role, msg, verbose};
use crate::text::{self, MIB};
use crate::toolchain::job::{Adaptations, Built, Job};
use crate::toolchain::{Builder, FileUse, Spec, Variant, environment, file_io, input_names};

/// A larger executable is neither hashed nor searched for file names.
const MAX_BINARY: u64 = 64 * MIB;

impl Program {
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

    /// A generator whose command lines are complete, and get no seed.
    pub fn build_unseeded(builder: &Arc<Builder>, spec: &Spec) -> Result<Self> {
        let mut job = Job::new(spec, Role::Generator, Limits::HELPER, Variant::Plain)?;
        job.adaptations.omits_seed = true;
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
            args: self.args.clone(),
            ..built?
        }))
    }

    fn variants(&self) -> MutexGuard<'_, Variants> {
        (self.details.variants.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// A generator with one more adaptation. `None` if it cannot be built that way.
    pub(in crate::toolchain) fn adapted(
        &self,
        adapt: impl Fn(&mut Adaptations),
    ) -> Result<Option<Self>> {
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
            args: None,
            details: Arc::new(details),
        })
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
