//! What building a program needs in every language: tools, the cache, and the step from a build to a [`Program`].

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, UNIX_EPOCH};

use tempfile::TempDir;

use super::cache::{Cache, Entry};
use super::{Language, Overhead, Program, Role, Spec, cpp, file_io, other_compilers, python};
use crate::exec::{Call, Launch, Runner, Scratch};
use crate::model::{Error, Limits, Message, Outcome, Result, Start, msg};
use crate::text::{self, MIB};

const TOOL_LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    memory: 4096 * MIB,
    output: 1024 * MIB,
};
/// A stack may be as large as the memory limit, up to this.
const MAX_STACK: u64 = 1024 * MIB;

#[derive(Debug, Clone, Default)]
pub struct BuildOptions {
    /// Such as `c++14`. With none, the usual ones are tried.
    pub standard: Option<String>,
    /// For C and C++.
    pub flags: Vec<String>,
    pub sanitize: bool,
    pub cxx: Option<String>,
    pub python: Option<String>,
    /// Never use a fork server.
    pub plain: bool,
    /// A file that the programs read their input from, when it cannot be seen in them.
    pub input_file: Option<String>,
}

pub struct Builder {
    pub options: BuildOptions,
    pub(super) cache: Cache,
    pub(super) interpreter: OnceLock<Result<PathBuf, Message>>,
    scratch: Arc<Scratch>,
    notes: Mutex<Vec<Message>>,
    /// Holds the cache when the usual place cannot be written.
    _makeshift: Option<TempDir>,
}

/// A source file and what it is built for.
pub(super) struct Job<'a> {
    pub spec: &'a Spec,
    pub role: Role,
    pub limits: Limits,
    pub sanitize: bool,
    pub bytes: Vec<u8>,
    pub text: String,
}

impl Job<'_> {
    pub fn stack(&self) -> u64 {
        self.limits.memory.clamp(8 * MIB, MAX_STACK)
    }
}

/// What a language makes of a [`Job`].
#[derive(Default)]
pub(super) struct Built {
    pub launch: Launch,
    pub overhead: Overhead,
    /// A native executable in which to look for file names.
    pub binary: Option<PathBuf>,
    pub entries: Vec<Entry>,
}

impl Builder {
    pub fn new(options: BuildOptions) -> Result<Self> {
        let temporary = std::env::temp_dir();
        let scratch = Arc::new(
            Scratch::new(&std::path::absolute(&temporary)?).map_err(Error::writing(&temporary))?,
        );
        let (cache, makeshift) = match Cache::usual_root().and_then(|root| Cache::open(root).ok()) {
            Some(cache) => (cache, None),
            None => scratch
                .folder()
                .and_then(|folder| Ok((Cache::open(folder.path().to_owned())?, Some(folder))))?,
        };
        Ok(Self {
            options,
            cache,
            interpreter: OnceLock::new(),
            scratch,
            notes: Mutex::default(),
            _makeshift: makeshift,
        })
    }

    pub fn build(&self, spec: &Spec, role: Role, limits: Limits) -> Result<Program> {
        let sanitize = self.options.sanitize && matches!(role, Role::Solution | Role::Brute);
        self.build_job(&self.job(spec, role, limits, sanitize)?)
    }

    /// A C or C++ solution under the sanitizers, whatever the options say.
    pub fn build_sanitized(&self, spec: &Spec, limits: Limits) -> Result<Program> {
        self.build_job(&self.job(spec, Role::Solution, limits, true)?)
    }

    pub(super) fn job<'a>(
        &self,
        spec: &'a Spec,
        role: Role,
        limits: Limits,
        sanitize: bool,
    ) -> Result<Job<'a>> {
        let bytes = if spec.language.is_some() {
            crate::files::read(&spec.path, crate::files::MAX_SOURCE)?
        } else {
            Vec::new()
        };
        Ok(Job {
            spec,
            role,
            limits,
            sanitize,
            text: text::decode(&bytes),
            bytes,
        })
    }

    fn build_job(&self, job: &Job) -> Result<Program> {
        let built = match job.spec.language {
            Some(Language::Cpp | Language::C) => cpp::build(self, job)?,
            Some(Language::Python) => python::build(self, job)?,
            Some(Language::Rust) => other_compilers::rust(self, job)?,
            Some(Language::Java) => other_compilers::java(self, job)?,
            Some(Language::Go) => other_compilers::go(self, job)?,
            None => Built {
                launch: Launch {
                    command: vec![job.spec.path.clone().into()],
                    ..Launch::default()
                },
                binary: job.spec.local.then(|| job.spec.path.clone()),
                ..Built::default()
            },
        };
        Ok(self.assemble(job, built))
    }

    pub(super) fn assemble(&self, job: &Job, built: Built) -> Program {
        let Built {
            mut launch,
            overhead,
            binary,
            entries,
        } = built;
        launch.stack = job.stack();
        launch.server = launch.server.filter(|_| !self.options.plain);
        launch
            .environment
            .extend(python::ENVIRONMENT.map(|(name, value)| (name, value.into())));
        launch.environment.push(("ONLINE_JUDGE", "true".into()));
        if let (None, Ok(here)) = (std::env::var_os("CLASSPATH"), std::env::current_dir()) {
            launch.environment.push(("CLASSPATH", here.into()));
        }
        let binary = binary.and_then(|path| crate::files::read(&path, 64 * MIB).ok());
        let content = if job.spec.language.is_some() {
            Some(&job.bytes)
        } else {
            binary.as_ref()
        };
        let mut input_names = Vec::new();
        if matches!(job.role, Role::Solution | Role::Brute) {
            let found = file_io::input_names(job, binary.as_deref());
            found.outside.into_iter().for_each(|path| {
                self.note(msg!("program.outside_file", name = job.spec.text, path))
            });
            input_names = found
                .inside
                .into_iter()
                .chain(self.options.input_file.clone())
                .collect();
        }
        Program {
            spec: job.spec.clone(),
            role: job.role,
            hash: content.map(|content| text::digest([content])),
            flags: if job.spec.language.is_some_and(Language::is_c_family) {
                self.options.flags.clone()
            } else {
                Vec::new()
            },
            overhead,
            input_names,
            runner: Runner::new(launch, Arc::clone(&self.scratch)),
            _built: entries,
        }
    }

    pub(super) fn note(&self, note: Message) {
        self.notes
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(note);
    }

    /// What the user should know about the builds so far.
    pub fn take_notes(&self) -> Vec<Message> {
        std::mem::take(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Runs a compiler in `folder`, watched like any other process.
    pub(super) fn run_tool(&self, command: Vec<OsString>, folder: &Path) -> Result<Outcome> {
        let temporary = self.scratch.folder()?;
        let environment = vec![("TMPDIR", temporary.path().into())];
        let launch = Launch {
            command,
            environment,
            stack: 64 * MIB,
            folder: Some(folder.to_owned()),
            server: None,
        };
        Runner::new(launch, Arc::clone(&self.scratch)).run(&Call::new(TOOL_LIMITS, Start::Plain))
    }

    /// The cached result of `compile`, which fills a folder and returns the other files that it read.
    /// `recipe` holds everything else that the result depends on, apart from the source.
    pub(super) fn compiled(
        &self,
        job: &Job,
        recipe: &[String],
        compile: impl Fn(&Path) -> Result<Vec<String>>,
    ) -> Result<Entry> {
        let name = job.spec.file_name();
        let own = [
            env!("CARGO_PKG_VERSION").as_bytes(),
            name.as_bytes(),
            &job.bytes,
        ];
        let source_key = text::digest(recipe.iter().map(String::as_bytes).chain(own));
        let key = |included: &str| {
            let contents = included
                .lines()
                .map(|name| fs::read(job.spec.folder().join(name)).ok());
            Some(text::digest(
                contents
                    .chain([Some(source_key.clone().into())])
                    .collect::<Option<Vec<_>>>()?,
            ))
        };
        if let Some(entry) = self
            .cache
            .memo(&source_key)
            .and_then(|included| self.cache.get(&key(&included)?))
        {
            return Ok(entry);
        }
        let workshop = self.cache.workshop()?;
        let started = fs::metadata(workshop.path())?.modified()?;
        let included = compile(workshop.path())?.join("\n");
        let now = std::time::SystemTime::now();
        let touched =
            |name| fs::metadata(job.spec.folder().join(name)).and_then(|about| about.modified());
        let header_changed = included
            .lines()
            .any(|name| touched(name).is_ok_and(|time| started < time && time <= now));
        let steady =
            !header_changed && fs::read(&job.spec.path).is_ok_and(|bytes| bytes == job.bytes);
        // What was saved during its own build is used this once, under a key that nothing will ask for.
        let key = key(&included)
            .filter(|_| steady)
            .unwrap_or_else(|| text::digest([workshop.path().as_os_str().as_encoded_bytes()]));
        fs::write(workshop.path().join(INCLUDED), &included)?;
        self.cache.set_memo(&source_key, &included)?;
        Ok(self.cache.put(&key, workshop)?)
    }

    /// The cached folder that `fill` makes from `recipe` alone.
    pub(super) fn cached(
        &self,
        recipe: &[&str],
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Entry> {
        let key = text::digest(recipe);
        if let Some(entry) = self.cache.get(&key) {
            return Ok(entry);
        }
        let workshop = self.cache.workshop()?;
        fill(workshop.path())?;
        Ok(self.cache.put(&key, workshop)?)
    }
}

/// In a compiled entry, the list of the other files that the build read, one a line.
pub(super) const INCLUDED: &str = "included.txt";

/// A compiler or an interpreter.
pub(super) struct Tool {
    pub path: PathBuf,
    /// Changes when the tool is upgraded, and is known without running it.
    pub version: String,
}

impl Tool {
    /// The first of `names` that is installed.
    pub fn find(names: &[&str], advice: Message) -> Result<Self> {
        let found = names.iter().find_map(|name| which::which(name).ok());
        let path = std::path::absolute(
            found.ok_or_else(|| msg!("program.no_tool", tool = names[0], advice))?,
        )?;
        let about = fs::metadata(&path)?;
        let modified = about
            .modified()?
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        let real = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
        Ok(Self {
            version: format!(
                "{} {} {} {modified:?}",
                path.display(),
                real.display(),
                about.len()
            ),
            path,
        })
    }

    pub fn command<T: Into<OsString>>(&self, args: impl IntoIterator<Item = T>) -> Vec<OsString> {
        [self.path.clone().into()]
            .into_iter()
            .chain(args.into_iter().map(Into::into))
            .collect()
    }
}

/// The compiler's own words, unless it succeeded.
pub(super) fn require_success(job: &Job, outcome: &Outcome) -> Result<()> {
    if outcome.termination.is_clean() {
        return Ok(());
    }
    let output =
        text::decode(&[outcome.output.as_slice(), &outcome.stderr].concat()).replace("\r\n", "\n");
    let output = if output.trim().is_empty() {
        outcome.termination.describe(&TOOL_LIMITS).to_string()
    } else {
        output
    };
    Err(msg!(
        "program.compile_error",
        name = job.spec.text,
        output = output.trim_end()
    )
    .into())
}

pub(super) fn executable(folder: &Path) -> PathBuf {
    folder
        .join("program")
        .with_extension(std::env::consts::EXE_EXTENSION)
}

/// The prerequisites of the first rule of a makefile, as compilers write them, without the source itself.
pub(super) fn prerequisites(makefile: &Path) -> Vec<String> {
    let text = text::decode(&fs::read(makefile).unwrap_or_default())
        .replace("\r\n", "\n")
        .replace("\\\n", " ");
    let rule = text
        .lines()
        .next()
        .and_then(|rule| rule.split_once(": "))
        .map_or("", |(_, files)| files);
    let unescape = |name: &str| {
        name.replace('\0', " ")
            .replace("\\#", "#")
            .replace("$$", "$")
    };
    rule.replace("\\ ", "\0")
        .split_ascii_whitespace()
        .skip(1)
        .map(unescape)
        .collect()
}
