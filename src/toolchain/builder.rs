//! What building needs in every language: the options, the cache, and a place to run tools.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use tempfile::TempDir;

use super::cache::{Cache, Entry};
use super::job::{Job, Variant};
use super::{Extras, tool};
use crate::exec::{Call, Executable, Launch, Scratch, Shortcuts};
use crate::model::{Message, Outcome, Result, Role, msg, verbose};
use crate::text;

/// In a compiled entry, the other files that the build read or would have read had they been
/// there, one a line.
pub(super) const INCLUDED: &str = "included.txt";

/// An empty folder beside a package's generated headers, from which `../params.h` finds one.
const BELOW_HEADERS: &str = "below";

#[derive(Debug, Clone, Default)]
pub struct BuildOptions {
    /// Such as `c++14`. With none, the usual ones are tried.
    pub standard: Option<String>,
    /// For C and C++.
    pub flags: Vec<String>,
    pub sanitize: bool,
    pub cxx: Option<String>,
    pub python: Option<String>,
    pub disable_warm: bool,
    pub disable_fork_server: bool,
    /// A file that the programs read their input from, when it cannot be seen in them.
    pub input_file: Option<String>,
    pub extras: Extras,
}

pub struct Builder {
    pub(super) options: BuildOptions,
    pub(super) cache: Cache,
    pub(super) interpreter: OnceLock<Result<PathBuf, Message>>,
    /// For solvers, if a package prefers it.
    pub(super) pypy: OnceLock<Result<PathBuf, Message>>,
    /// Holds the headers that a package has not written.
    headers: Option<Entry>,
    pub(super) scratch: Arc<Scratch>,
    warnings: Mutex<Vec<Message>>,
    /// Holds the cache when the usual place cannot be written.
    _temporary_cache: Option<TempDir>,
}

impl Builder {
    pub fn new(options: BuildOptions) -> Result<Self> {
        let scratch = Scratch::in_temporary_folder()?;
        let (cache, temporary_cache) = match Cache::usual_root().map(Cache::open) {
            Some(Ok(cache)) => (cache, None),
            _ => {
                verbose!("log.no_cache");
                let folder = scratch.folder()?;
                (Cache::open(folder.path().to_owned())?, Some(folder))
            }
        };
        let mut builder = Self {
            options,
            cache,
            interpreter: OnceLock::new(),
            pypy: OnceLock::new(),
            headers: None,
            scratch: Arc::new(scratch),
            warnings: Mutex::default(),
            _temporary_cache: temporary_cache,
        };
        builder.headers = builder.write_headers()?;
        Ok(builder)
    }

    fn write_headers(&self) -> Result<Option<Entry>> {
        let headers = &self.options.extras.headers;
        if headers.is_empty() {
            return Ok(None);
        }
        let recipe = Vec::from_iter(headers.iter().flat_map(|it| [it.0.as_str(), &it.1]));
        let entry = self.cached(&recipe, |folder| {
            fs::create_dir(folder.join(BELOW_HEADERS))?;
            for (name, text) in headers {
                fs::write(folder.join(name), text)?;
            }
            Ok(())
        });
        entry.map(Some)
    }

    /// Where else a package's sources find their headers.
    pub(super) fn include_folders(&self) -> Vec<PathBuf> {
        let mut folders = self.options.extras.include_folders.clone();
        if let Some(Entry { folder, .. }) = &self.headers {
            folders.extend([folder.clone(), folder.join(BELOW_HEADERS)]);
        }
        folders
    }

    /// The build that a program in this role is judged in.
    pub(super) fn usual_variant(&self, role: Role) -> Variant {
        if self.options.sanitize && role.is_solver() {
            Variant::Sanitized
        } else {
            Variant::Plain
        }
    }

    fn warnings(&self) -> MutexGuard<'_, Vec<Message>> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn warn(&self, warning: Message) {
        self.warnings().push(warning);
    }

    /// What the user should know about the builds so far.
    pub fn take_warnings(&self) -> Vec<Message> {
        std::mem::take(&mut self.warnings())
    }

    pub(super) fn run_tool(&self, command: Vec<OsString>, folder: &Path) -> Result<Outcome> {
        run_tool(command, folder, &self.scratch)
    }

    /// The cached result of `compile`, which fills a folder and returns the other files that it
    /// read. `recipe` holds everything else that the result depends on, apart from the source.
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
        if let Some(included) = self.cache.memo(&source_key)
            && let Some(entry) = self
                .cache
                .get(&key_with_headers(job, &source_key, &included))
        {
            return Ok(entry);
        }

        let staging = self.cache.staging_folder()?;
        let started = fs::metadata(staging.path())?.modified()?;
        let included = compile(staging.path())?.join("\n");
        let mut key = key_with_headers(job, &source_key, &included);
        if was_saved_since(job, &included, started) {
            // What was saved during its own build is used this once, under a key that nothing will
            // ask for.
            key = text::digest([staging.path().as_os_str().as_encoded_bytes()]);
        }
        fs::write(staging.path().join(INCLUDED), &included)?;
        self.cache.set_memo(&source_key, &included)?;
        Ok(self.cache.put(&key, staging)?)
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
        let staging = self.cache.staging_folder()?;
        fill(staging.path())?;
        Ok(self.cache.put(&key, staging)?)
    }
}

/// Runs a compiler in `folder`, watched like any other process.
pub(super) fn run_tool(
    command: Vec<OsString>,
    folder: &Path,
    scratch: &Arc<Scratch>,
) -> Result<Outcome> {
    let temporary = scratch.folder()?;
    let title = msg!("common.verbatim", text = Path::new(&command[0]));
    let launch = Launch {
        command,
        environment: vec![("TMPDIR", temporary.path().into())],
        withheld: Vec::new(),
        stack: tool::STACK,
        folder: Some(folder.to_owned()),
    };
    Executable::process(title, launch, Shortcuts::default(), scratch).run(&Call::new(tool::LIMITS))
}

fn key_with_headers(job: &Job, source_key: &str, included: &str) -> String {
    let mut parts = vec![source_key.into()];
    for name in included.lines() {
        if let Ok(content) = fs::read(job.spec.folder().join(name)) {
            parts.extend([name.into(), content]);
        }
    }
    text::digest(parts)
}

fn was_saved_since(job: &Job, included: &str, started: SystemTime) -> bool {
    // A time in the future comes from a wrong clock, and would stop the build from ever being kept.
    let now = SystemTime::now();
    let header_was_saved = included.lines().any(|name| {
        let modified =
            fs::metadata(job.spec.folder().join(name)).and_then(|about| about.modified());
        modified.is_ok_and(|time| started < time && time <= now)
    });
    header_was_saved || !fs::read(&job.spec.path).is_ok_and(|bytes| bytes == job.bytes)
}
