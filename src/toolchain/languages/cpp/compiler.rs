//! The compiler's command lines, and the attempts that it takes to get a source built.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::linking::{Linking, shims};
use super::port::{self, Setup};
use super::precompile::Header;
use super::shim::Shim;
use super::{Dialect, includes, instrument};
use crate::files;
use crate::model::{Outcome, Result, Role, interrupt, msg};
use crate::text;
use crate::toolchain::cache::Entry;
use crate::toolchain::job::Job;
use crate::toolchain::tool::{Tool, executable, require_success};
use crate::toolchain::{Builder, Variant};

const USUAL_STANDARD: &str = "gnu++17";
/// Tried in turn for a source that the usual standard refuses. `2a` is what older compilers call
/// 20.
const OTHER_STANDARDS: [&str; 4] = ["gnu++2a", "gnu++14", "gnu++2b", "gnu++98"];
/// In an entry, the [`Setup`] that it was built with.
pub const SETUP: &str = "setup.json";
/// Beside a ported copy, what is included before it.
pub const PRELUDE: &str = "duipai_prelude.h";
const OBJECT: &str = "program.o";
const DEPENDENCIES: &str = "program.d";
/// In an entry, the compiler's warnings of uninitialised variables.
pub const UNINITIALISED: &str = "uninitialised.txt";
/// A flag with one of these extensions is one more file to build or link.
const INPUT_EXTENSIONS: [&str; 7] = ["c", "cc", "cpp", "cxx", "o", "a", "so"];

/// A compiler, and the flags that hold for every attempt at one source.
pub(super) struct Compiler<'a> {
    pub builder: &'a Builder,
    pub job: &'a Job<'a>,
    pub dialect: Dialect,
    pub tool: Tool,
    pub flags: Vec<String>,
    /// Further sources, objects and libraries, which go to the linking step.
    pub inputs: Vec<PathBuf>,
    pub shims: Vec<Shim>,
}

impl<'a> Compiler<'a> {
    pub fn new(builder: &'a Builder, job: &'a Job<'a>, dialect: Dialect) -> Result<Self> {
        let mut flags = vec!["-O2", "-DONLINE_JUDGE", "-pipe"];
        flags.extend(instrument::flags(job.variant));
        let makes_warnings_errors = |flag: &String| flag.starts_with("-Werror");
        if job.role == Role::Solution && !builder.options.flags.iter().any(makes_warnings_errors) {
            flags.push("-Wuninitialized");
        }
        let mut flags: Vec<String> = flags.into_iter().map(String::from).collect();
        let mut inputs = Vec::new();
        for flag in builder.options.flags.iter().map(|flag| anchored(flag)) {
            let has_extension = |it: &&str| files::has_extension(Path::new(&flag), it);
            let is_argument = flags.last().is_some_and(|last| last == "-include");
            if INPUT_EXTENSIONS.iter().any(has_extension) && !flag.starts_with('-') && !is_argument
            {
                inputs.push(job.spec.folder().join(flag));
            } else {
                flags.push(flag);
            }
        }
        // A file that `--flags` names may have the `main`, and two would not link.
        if inputs.is_empty() {
            inputs.extend(job.mentions.grader.clone());
        }
        let companions = builder.options.extras.companions_of(&job.spec.path);
        inputs.extend(Vec::from_iter(
            companions.filter(|it| !inputs.contains(it)).cloned(),
        ));
        for folder in builder.include_folders() {
            flags.push(format!("-idirafter{}", folder.display()));
        }
        let tool = find_tool(builder, dialect)?;
        if job.variant == Variant::Traced {
            flags.extend(instrument::last_flags_to_trace(&tool.version).map(String::from));
        }
        Ok(Self {
            builder,
            job,
            dialect,
            tool,
            flags,
            inputs,
            shims: shims(job),
        })
    }

    pub fn add(&mut self, flags: &[&str], shim: Shim) {
        self.flags.extend(flags.iter().copied().map(String::from));
        self.shims.push(shim);
    }

    pub fn build(&self) -> Result<Entry> {
        self.builder
            .compiled(self.job, &self.recipe(), |folder| self.compile(folder))
    }

    /// The build that the run started with, which is in the cache.
    pub fn build_plain(&self) -> Result<Entry> {
        let Job {
            spec, role, limits, ..
        } = *self.job;
        let job = Job::new(spec, role, limits, self.builder.usual_variant(role))?;
        Compiler::new(self.builder, &job, self.dialect)?.build()
    }

    /// Makes sure that an empty program runs with this variant's flags. ASan does not start under a
    /// limit on the address space, and that must not be taken for the program's own crash.
    pub fn try_instrumentation(&self) -> Result<()> {
        let flags = instrument::flags(self.job.variant);
        let recipe = [&[self.tool.version.as_str()], flags].concat();
        let entry = self.builder.cached(&recipe, |folder| {
            fs::write(folder.join("empty.c"), "int main(void) { return 0; }\n")?;
            let mut command = self
                .tool
                .command([flags, &["-x", "c", "empty.c", "-o"]].concat());
            command.push(executable(folder).into());
            require_success(self.job, &self.builder.run_tool(command, folder)?)
        })?;
        let command = vec![executable(&entry.folder).into()];
        let outcome = self.builder.run_tool(command, &entry.folder)?;
        // Leaks are looked for unless the environment says otherwise, which needs `ptrace`.
        if outcome.termination.is_clean() || outcome.complains_of("LeakSanitizer") {
            return Ok(());
        }
        Err(msg!(
            "program.no_sanitizers",
            said = text::decode_start(&outcome.stderr)
        )
        .into())
    }

    /// Everything but the source that decides what is built.
    pub fn recipe(&self) -> Vec<String> {
        let mut recipe = vec![self.tool.version.clone(), self.standards().join(" ")];
        recipe.extend(self.flags.clone());
        recipe.extend(self.inputs.iter().map(|path| path.display().to_string()));
        recipe.extend(includes::search_paths());
        recipe.extend(port::RECIPE.map(String::from));
        let source = self.ported(&Setup::default());
        recipe.push(text::digest([source]));
        recipe.push(format!("{}", self.links_twice()));
        recipe.extend(self.link_flags(Linking::WithShims));
        recipe.extend(self.shims.iter().map(|shim| shim.source.to_owned()));
        recipe
    }

    /// The command line of a finished build, without its paths.
    pub fn describe(&self, standard: &str, serves: bool) -> Vec<OsString> {
        let linking = if serves {
            Linking::WithShims
        } else {
            Linking::Plain
        };
        let standard = vec![format!("-std={standard}")];
        self.tool
            .command([standard, self.flags.clone(), self.link_flags(linking)].concat())
    }

    /// The standards to try, the preferred one first. A solution is held to the one that the user
    /// names.
    pub fn standards(&self) -> Vec<&str> {
        let is_cpp = self.dialect == Dialect::Cpp;
        let named = self.builder.options.standard.as_deref();
        match named.filter(|standard| standard.contains("++") == is_cpp) {
            Some(named) if self.job.role == Role::Solution || !is_cpp => vec![named],
            named if is_cpp => named
                .into_iter()
                .chain([USUAL_STANDARD])
                .chain(OTHER_STANDARDS)
                .collect(),
            _ => vec!["gnu11"],
        }
    }

    /// Tries the quickest build first, then other standards and ported copies.
    fn compile(&self, folder: &Path) -> Result<Vec<String>> {
        let mut setup = Setup {
            standard: self.standards()[0].to_owned(),
            ..Setup::default()
        };
        let header = match self.dialect {
            // Precompiling for each probe would take the cores from the run that it is for.
            Dialect::Cpp if !self.job.variant.is_a_probe() => {
                Header::wanted_by(self.job, &self.tool, &setup.standard, &self.flags)
            }
            _ => None,
        };
        let precompiled = header
            .as_ref()
            .and_then(|header| header.ready(self.builder));
        let include = precompiled
            .as_ref()
            .map(Header::args_for)
            .unwrap_or_default();
        let attempt = |setup: &Setup, before: &[OsString]| {
            let source = self.source_in(folder, setup)?;
            self.compile_to_object(&source, setup, before, folder)
        };

        let mut outcome = attempt(&setup, &include)?;
        if !outcome.termination.is_clean() && port::misses_windows(&outcome.stderr) {
            let ported = Setup {
                windows: true,
                ..setup.clone()
            };
            let again = attempt(&ported, &include)?;
            // The name may only have been on a line with another mistake.
            if port::misses_windows_header(&outcome.stderr)
                || !port::misses_windows(&again.stderr)
                || again.termination.is_clean()
            {
                (setup, outcome) = (ported, again);
            }
        }
        if !outcome.termination.is_clean() {
            // The precompiled header may itself be what the first attempt stumbled over.
            let tried = usize::from(precompiled.is_none());
            let others = self.other_setups(&setup, tried, &outcome);
            if let Some(other) = self.first_that_compiles(others) {
                (outcome, setup) = (attempt(&other, &[])?, other);
            }
        }
        interrupt::check()?;
        require_success(self.job, &outcome)?;
        fs::write(folder.join(UNINITIALISED), self.uninitialised(&outcome))?;
        fs::write(folder.join(SETUP), serde_json::json!(setup).to_string())?;
        self.link_object(&setup.standard, folder)?;

        if let (Some(header), None) = (header, precompiled) {
            header.start_building(self.builder);
        }
        Ok(self.dependencies(&folder.join(DEPENDENCIES)))
    }

    /// What may mend a build that ended in `failure`, the least change first. So many standards
    /// have been `tried`.
    fn other_setups(&self, setup: &Setup, tried: usize, failure: &Outcome) -> Vec<Setup> {
        let with_standard = |standard: &&str| Setup {
            standard: (*standard).to_owned(),
            ..setup.clone()
        };
        let mut others: Vec<Setup> = self.standards()[tried..]
            .iter()
            .map(with_standard)
            .collect();
        let renaming = Setup {
            renamed: port::clashes(&failure.stderr),
            ..setup.clone()
        };
        if !renaming.renamed.is_empty() {
            others.push(renaming.clone());
        }
        if self.dialect == Dialect::Cpp {
            others.push(Setup {
                all_headers: true,
                ..renaming.clone()
            });
        }
        if self.dialect == Dialect::Cpp && failure.complains_of("-fpermissive") {
            others.push(Setup {
                ms_extensions: true,
                ..renaming
            });
        }
        others
    }

    /// The warnings about the source itself. Their tags are the same in every language.
    fn uninitialised(&self, outcome: &Outcome) -> String {
        let (said, name) = (text::decode(&outcome.stderr), self.job.spec.file_name());
        let warnings = said
            .lines()
            .filter(|line| line.starts_with(&name) && line.ends_with("uninitialized]"));
        warnings.collect::<Vec<_>>().join("\n")
    }

    /// Checks only the syntax, of all at once.
    fn first_that_compiles(&self, mut setups: Vec<Setup>) -> Option<Setup> {
        let compiles = |setup: &Setup| -> Result<bool> {
            let folder = self.builder.scratch.folder()?;
            let source = self.source_in(folder.path(), setup)?;
            let quick = ["-fsyntax-only".into(), "-Wfatal-errors".into()];
            let outcome = self.invoke(&source, setup, &quick, Vec::new())?;
            Ok(outcome.termination.is_clean())
        };
        let at = std::thread::scope(|scope| {
            let probes: Vec<_> = setups
                .iter()
                .map(|setup| scope.spawn(|| compiles(setup)))
                .collect();
            probes
                .into_iter()
                .position(|probe| matches!(probe.join(), Ok(Ok(true))))
        })?;
        Some(setups.swap_remove(at))
    }

    pub fn compile_to_object(
        &self,
        source: &Path,
        setup: &Setup,
        before: &[OsString],
        folder: &Path,
    ) -> Result<Outcome> {
        let mut after = vec!["-MD".into(), "-MF".into(), folder.join(DEPENDENCIES).into()];
        after.extend(["-c".into(), "-o".into(), folder.join(OBJECT).into()]);
        self.invoke(source, setup, before, after)
    }

    /// Makes an executable of what [`Compiler::compile_to_object`] left in `folder`.
    pub fn link_object(&self, standard: &str, folder: &Path) -> Result<()> {
        let mut args = vec![format!("-std={standard}").into(), OBJECT.into()];
        args.extend(self.inputs.iter().map(OsString::from));
        args.extend(self.flags.iter().map(OsString::from));
        self.link(&args, folder)?;
        Ok(fs::remove_file(folder.join(OBJECT))?)
    }

    pub fn compile_to_assembly(&self, source: &Path, setup: &Setup, to: &Path) -> Result<()> {
        let after = vec!["-S".into(), "-o".into(), to.into()];
        let outcome = self.invoke(source, setup, &[], after)?;
        require_success(self.job, &outcome)
    }

    /// Runs the compiler beside `source`, with some arguments before and after the usual ones.
    fn invoke(
        &self,
        source: &Path,
        setup: &Setup,
        before: &[OsString],
        after: Vec<OsString>,
    ) -> Result<Outcome> {
        let language = match self.dialect {
            Dialect::Cpp => "c++",
            Dialect::C => "c",
        };
        // A bare name keeps messages short; `./` is only needed so that `-x.cpp` is not taken for a
        // flag.
        let mut name = PathBuf::from(source.file_name().unwrap_or_default());
        if files::name(source).starts_with(['-', '@']) {
            name = Path::new(".").join(name);
        }
        let is_for_linker =
            |flag: &&String| ["-l", "-L", "-Wl,"].iter().any(|it| flag.starts_with(it));
        let flags = self.flags.iter().filter(|flag| !is_for_linker(flag));
        let beside = self.job.spec.folder();

        let mut command = self.tool.command([format!("-std={}", setup.standard)]);
        command.extend(setup.ms_extensions.then(|| "-fms-extensions".into()));
        command.extend_from_slice(before);
        if source != self.job.spec.path {
            command.extend(["-include", PRELUDE].map(OsString::from));
        }
        command.extend(flags.map(OsString::from));
        // After the system's folders, so that `<testlib.h>` is found here but a program named
        // `random` is not.
        command.extend(["-idirafter".into(), beside.into()]);
        command.extend(["-iquote".into(), beside.into()]);
        command.extend(["-x".into(), language.into(), name.into()]);
        command.extend(after);
        self.builder
            .run_tool(command, source.parent().unwrap_or(source))
    }

    fn ported(&self, setup: &Setup) -> Vec<u8> {
        // Compilers do not read UTF-16.
        let source = match self.job.bytes[..] {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => self.job.text.as_bytes(),
            _ => &self.job.bytes,
        };
        port::ported(source, self.job, self.dialect, setup)
    }

    /// The source itself, or a copy in `folder` if it has to be changed.
    pub fn source_in(&self, folder: &Path, setup: &Setup) -> Result<PathBuf> {
        let ported = self.ported(setup);
        let prelude = port::prelude(self.job, self.dialect, setup);
        // In a file of its own, so that the compiler quotes the right lines of the copy.
        fs::write(folder.join(PRELUDE), &prelude)?;
        if ported == self.job.bytes && prelude.is_empty() {
            return Ok(self.job.spec.path.clone());
        }
        let copy = folder.join(self.job.spec.file_name());
        fs::write(&copy, ported)?;
        Ok(copy)
    }
}

/// The one that the flag names, else the one in `$CXX` or `$CC`, else the first of the usual ones.
fn find_tool(builder: &Builder, dialect: Dialect) -> Result<Tool> {
    let (flag, variable, usual) = match dialect {
        Dialect::Cpp => (
            builder.options.cxx.clone(),
            "CXX",
            ["g++", "clang++", "c++"],
        ),
        Dialect::C => (None, "CC", ["gcc", "clang", "cc"]),
    };
    let from_variable = std::env::var(variable)
        .ok()
        .filter(|name| which::which(name).is_ok());
    match flag.or(from_variable) {
        Some(chosen) => Tool::find(&[&chosen], msg!("install.cpp")),
        None => Tool::find(&usual, msg!("install.cpp")),
    }
}

/// The compiler runs beside the source, but the user means `-Ilib` from where they stand.
fn anchored(flag: &str) -> String {
    let takes_a_path = flag.starts_with("-I") || flag.starts_with("-L");
    let (prefix, path) = flag.split_at(if takes_a_path { 2 } else { 0 });
    match std::path::absolute(path) {
        Ok(path) if path.exists() => format!("{prefix}{}", path.display()),
        _ => flag.to_owned(),
    }
}
