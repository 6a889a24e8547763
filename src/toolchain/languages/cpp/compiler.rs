//! The compiler's command lines, and the attempts that it takes to get a source built.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::linking::{Linking, shims};
use super::precompile::Header;
use super::shim::Shim;
use super::{Dialect, instrument};
use crate::files;
use crate::model::{Outcome, Result, Role, interrupt, msg, verbose};
use crate::text;
use crate::toolchain::cache::Entry;
use crate::toolchain::job::Job;
use crate::toolchain::tool::{Tool, executable, prerequisites, require_success};
use crate::toolchain::{Builder, Variant};

const USUAL_STANDARD: &str = "gnu++17";
/// Tried in turn for a source that the usual standard refuses. `2a` is what older compilers call
/// 20.
const OTHER_STANDARDS: [&str; 4] = ["gnu++2a", "gnu++14", "gnu++2b", "gnu++98"];
/// In an entry, the standard that it was built with.
pub const STANDARD: &str = "standard.txt";
const DEPENDENCIES: &str = "program.d";
/// In an entry, the compiler's warnings of uninitialised variables.
pub const UNINITIALISED: &str = "uninitialised.txt";
/// A compiler, and the flags that hold for every attempt at one source.
pub(super) struct Compiler<'a> {
    pub builder: &'a Builder,
    pub job: &'a Job<'a>,
    pub dialect: Dialect,
    pub tool: Tool,
    pub flags: Vec<String>,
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
        flags.extend(builder.options.flags.iter().map(|flag| anchored(flag)));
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

    /// Tries the quickest build first, then gives up shims and static linking, then tries other
    /// standards.
    fn compile(&self, folder: &Path) -> Result<Vec<String>> {
        let source = self.readable_source(folder)?;
        let standards = self.standards();
        let header = match self.dialect {
            // Precompiling for each probe would take the cores from the run that it is for.
            Dialect::Cpp if !self.job.variant.is_a_probe() => {
                Header::wanted_by(self.job, &self.tool, standards[0], &self.flags)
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

        let mut outcome = self.attempt(&source, standards[0], &include, folder)?;
        if !outcome.termination.is_clean() && !failed_to_link(&outcome) {
            // The precompiled header may itself be what the first standard stumbled over.
            let untried = if precompiled.is_some() {
                &standards[..]
            } else {
                &standards[1..]
            };
            if let Some(standard) = self.first_that_accepts(&source, untried) {
                outcome = self.attempt(&source, standard, &[], folder)?;
            }
        }
        interrupt::check()?;
        require_success(self.job, &outcome)?;
        fs::write(folder.join(UNINITIALISED), self.uninitialised(&outcome))?;

        let mut included = self.own_headers(folder);
        if let Some(header) = header {
            included.extend(header.local_name());
            if precompiled.is_none() {
                header.start_building(self.builder);
            }
        }
        Ok(included)
    }

    /// The warnings about the source itself. Their tags are the same in every language.
    fn uninitialised(&self, outcome: &Outcome) -> String {
        let (said, name) = (text::decode(&outcome.stderr), self.job.spec.file_name());
        let warnings = said
            .lines()
            .filter(|line| line.starts_with(&name) && line.ends_with("uninitialized]"));
        warnings.collect::<Vec<_>>().join("\n")
    }

    fn attempt(
        &self,
        source: &Path,
        standard: &str,
        before: &[OsString],
        folder: &Path,
    ) -> Result<Outcome> {
        if let Ok(outcome) = self.link(source, standard, before, Linking::WithShims, folder)
            && (outcome.termination.is_clean() || !failed_to_link(&outcome))
        {
            return Ok(outcome);
        }
        verbose!("log.no_shims", name = self.job.spec.text);
        self.link(source, standard, &[], Linking::Plain, folder)
    }

    /// Checks only the syntax, under all the `standards` at once.
    fn first_that_accepts<'s>(&self, source: &Path, standards: &[&'s str]) -> Option<&'s str> {
        let accepts = |standard: &str| {
            let quick = ["-fsyntax-only".into(), "-Wfatal-errors".into()];
            let outcome = self.invoke(source, standard, &quick, Vec::new());
            outcome.is_ok_and(|outcome| outcome.termination.is_clean())
        };
        let at = std::thread::scope(|scope| {
            let probes: Vec<_> = standards
                .iter()
                .map(|standard| scope.spawn(|| accepts(standard)))
                .collect();
            probes
                .into_iter()
                .position(|probe| probe.join().unwrap_or(false))
        })?;
        Some(standards[at])
    }

    /// Compiles and links `source` into `folder`.
    pub fn link(
        &self,
        source: &Path,
        standard: &str,
        before: &[OsString],
        linking: Linking,
        folder: &Path,
    ) -> Result<Outcome> {
        let compile = |linking_args| {
            let mut after = vec!["-MD".into(), "-MF".into(), folder.join(DEPENDENCIES).into()];
            after.extend::<Vec<OsString>>(linking_args);
            self.invoke(source, standard, before, after)
        };
        self.linked(standard, linking, folder, compile)
    }

    pub fn compile_to_assembly(&self, source: &Path, standard: &str, to: &Path) -> Result<()> {
        let after = vec!["-S".into(), "-o".into(), to.into()];
        let outcome = self.invoke(source, standard, &[], after)?;
        require_success(self.job, &outcome)
    }

    /// Runs the compiler beside `source`, with some arguments before and after the usual ones.
    fn invoke(
        &self,
        source: &Path,
        standard: &str,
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
        let (libraries, flags): (Vec<&String>, _) =
            self.flags.iter().partition(|flag| flag.starts_with("-l"));
        let beside = self.job.spec.folder();

        let mut command = self.tool.command([format!("-std={standard}")]);
        command.extend_from_slice(before);
        command.extend(flags.into_iter().map(OsString::from));
        // After the system's folders, so that `<testlib.h>` is found here but a program named
        // `random` is not.
        command.extend(["-idirafter".into(), beside.into()]);
        command.extend(["-iquote".into(), beside.into()]);
        command.extend(["-x".into(), language.into(), name.into()]);
        command.extend(["-x".into(), "none".into()]);
        command.extend(after);
        command.extend(libraries.into_iter().map(OsString::from));
        self.builder
            .run_tool(command, source.parent().unwrap_or(source))
    }

    /// The source itself, or a copy in `folder` if it was saved as UTF-16, which compilers do not
    /// read.
    pub fn readable_source(&self, folder: &Path) -> Result<PathBuf> {
        if !matches!(self.job.bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return Ok(self.job.spec.path.clone());
        }
        let copy = folder.join(self.job.spec.file_name());
        fs::write(&copy, &self.job.text)?;
        Ok(copy)
    }

    /// The headers that the build read, other than the toolchain's, which change only with the
    /// compiler.
    fn own_headers(&self, folder: &Path) -> Vec<String> {
        // The folder above `bin`, unless that is the root.
        let toolchain = match self.tool.path.ancestors().nth(2) {
            Some(prefix) if prefix.parent().is_some() => prefix,
            _ => Path::new("/usr"),
        };
        let foreign = [
            Path::new("/usr/include"),
            Path::new("/usr/lib"),
            &toolchain.join("include"),
            &toolchain.join("lib"),
            self.builder.cache.root(),
        ];
        let mut headers = Vec::new();
        for name in prerequisites(&folder.join(DEPENDENCIES)) {
            let path = Path::new(&name);
            if !foreign.iter().any(|root| path.starts_with(root)) {
                // Relative, so that a copy of the folder is checked against its own headers.
                let relative = path.strip_prefix(self.job.spec.folder()).unwrap_or(path);
                headers.push(relative.to_string_lossy().into_owned());
            }
        }
        headers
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

fn failed_to_link(outcome: &Outcome) -> bool {
    outcome.complains_of("collect2") || outcome.complains_of("linker command failed")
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
