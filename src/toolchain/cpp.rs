//! Builds C and C++ as a judge would, with duipai's shims linked in where the toolchain allows.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::builder::{Builder, Built, Job, Tool, executable, prerequisites, require_success};
use super::cache::Entry;
use super::{Language, Overhead, Role, precompile};
use crate::exec::{HOST, Host, Launch};
use crate::model::{Outcome, Result, msg};
use crate::text::MIB;

const USUAL_STANDARD: &str = "gnu++17";
/// Tried in turn for a source that the usual standard refuses. `2a` is what older compilers call 20.
const OTHER_STANDARDS: [&str; 4] = ["gnu++2a", "gnu++14", "gnu++2b", "gnu++98"];
/// In an entry, the standard that it was built with.
pub(super) const STANDARD: &str = "standard.txt";
/// In an entry, present if the fork server is linked in.
pub(super) const SERVES: &str = "serves";

const SANITIZERS: [&str; 5] = [
    "-g",
    "-O1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
];
/// MinGW has no sanitizer runtimes, but it can trap on undefined behaviour and check the containers.
const MINGW_SANITIZERS: [&str; 4] = [
    "-g",
    "-fsanitize=undefined",
    "-fsanitize-undefined-trap-on-error",
    "-D_GLIBCXX_DEBUG",
];

/// A C file that is linked into users' programs.
#[derive(Clone, Copy)]
pub(super) struct Shim {
    source: &'static str,
    /// The symbols whose calls it takes over.
    wraps: &'static [&'static str],
}

pub(super) const SERVER: Shim = Shim {
    source: include_str!("../../shims/server.c"),
    wraps: &[],
};
pub(super) const TAPE: Shim = Shim {
    source: include_str!("../../shims/tape.c"),
    wraps: &["rand", "random"],
};
const PAUSE: Shim = Shim {
    source: include_str!("../../shims/pause.c"),
    wraps: &["system"],
};
const CLOCK: Shim = Shim {
    source: include_str!("../../shims/clock.c"),
    wraps: &[
        "time",
        "_time64",
        "clock",
        "gettimeofday",
        "clock_gettime",
        "getpid",
        "_ZNSt6chrono3_V212steady_clock3nowEv",
        "_ZNSt6chrono3_V212system_clock3nowEv",
        "_ZNSt13random_device9_M_getvalEv",
    ],
};

impl Shim {
    /// The linker's arguments for it, and the entry that holds its object file.
    pub(super) fn object(
        self,
        builder: &Builder,
        compiler: &Tool,
    ) -> Result<(Vec<OsString>, Entry)> {
        let entry = builder.cached(&[&compiler.version, self.source], |folder| {
            fs::write(folder.join("shim.c"), self.source)?;
            let command = compiler.command([
                "-x",
                "c",
                "-std=gnu11",
                "-O1",
                "-fPIC",
                "-fno-omit-frame-pointer",
                "-c",
                "shim.c",
            ]);
            let outcome = builder.run_tool(command, folder)?;
            if outcome.termination.is_clean() {
                Ok(())
            } else {
                Err(msg!("tape.build_failed").into())
            }
        })?;
        let wraps = self
            .wraps
            .iter()
            .map(|symbol| format!("-Wl,--wrap={symbol}").into());
        Ok((
            wraps.chain([entry.folder.join("shim.o").into()]).collect(),
            entry,
        ))
    }
}

/// A compiler, and the flags that hold for every attempt at one source.
pub(super) struct Compiler<'a> {
    builder: &'a Builder,
    job: &'a Job<'a>,
    tool: Tool,
    flags: Vec<String>,
    shims: Vec<Shim>,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(builder: &'a Builder, job: &'a Job<'a>) -> Result<Self> {
        let is_cpp = job.spec.language == Some(Language::Cpp);
        let variable = std::env::var(if is_cpp { "CXX" } else { "CC" })
            .ok()
            .filter(|name| which::which(name).is_ok());
        let chosen = builder.options.cxx.clone().filter(|_| is_cpp).or(variable);
        let usual: &[&str] = if is_cpp {
            &["g++", "clang++", "c++"]
        } else {
            &["gcc", "clang", "cc"]
        };
        let tool = Tool::find(
            chosen
                .as_deref()
                .as_ref()
                .map_or(usual, std::slice::from_ref),
            msg!("install.cpp"),
        )?;

        let mut flags = vec!["-O2", "-DONLINE_JUDGE", "-pipe"];
        if job.sanitize {
            flags.extend(if HOST == Host::Windows {
                &MINGW_SANITIZERS[..]
            } else {
                &SANITIZERS
            });
        }
        let mut flags: Vec<String> = flags.into_iter().map(String::from).collect();
        flags.extend(
            builder
                .options
                .flags
                .iter()
                .map(|flag| anchor_include(flag)),
        );
        let mut shims = Vec::new();
        shims.extend((HOST == Host::Linux).then_some(SERVER));
        shims.extend((HOST != Host::Mac && job.role == Role::Generator).then_some(CLOCK));
        shims.extend(
            (HOST != Host::Mac && job.text.to_lowercase().contains("\"pause\"")).then_some(PAUSE),
        );
        Ok(Self {
            builder,
            job,
            tool,
            flags,
            shims,
        })
    }

    pub(super) fn with(mut self, flags: &[&str], shim: Shim) -> Self {
        self.flags
            .extend(flags.iter().map(|flag| (*flag).to_owned()));
        self.shims.push(shim);
        self
    }

    /// Everything but the source that decides what is built.
    pub(super) fn recipe(&self) -> Vec<String> {
        let shims = self.shims.iter().map(|shim| shim.source.to_owned());
        let own = [self.tool.version.clone(), self.standards().join(" ")];
        own.into_iter()
            .chain(self.flags.clone())
            .chain(self.link_flags(true))
            .chain(shims)
            .collect()
    }

    /// The standards to try, the preferred one first. A solution is held to the one that the user names.
    fn standards(&self) -> Vec<&str> {
        let is_cpp = self.job.spec.language == Some(Language::Cpp);
        let named = self
            .builder
            .options
            .standard
            .as_deref()
            .filter(|standard| standard.contains("++") == is_cpp);
        match named {
            Some(named) if self.job.role == Role::Solution || !is_cpp => vec![named],
            _ if is_cpp => named
                .into_iter()
                .chain([USUAL_STANDARD])
                .chain(OTHER_STANDARDS)
                .collect(),
            _ => vec!["gnu11"],
        }
    }

    fn link_flags(&self, with_shims: bool) -> Vec<String> {
        // Before glibc 2.34, threads crash in a static program.
        let threads = ["thread", "<future>", "omp.h"]
            .iter()
            .any(|word| self.job.text.contains(word));
        let own_sanitizer = self.flags.iter().any(|flag| flag.starts_with("-fsanitize"));
        let flags = match HOST {
            Host::Windows => format!("-static -Wl,--stack,{}", self.job.stack()),
            Host::Mac => format!(
                "-Wl,-stack_size,{:#x}",
                self.job.stack().min(512 * MIB).next_multiple_of(MIB)
            ),
            // Fewer pages and fewer segments make a fork cheaper.
            Host::Linux if with_shims && !threads && !own_sanitizer => {
                "-static -Wl,--gc-sections,-z,noseparate-code,-z,norelro".to_owned()
            }
            Host::Linux => "-pthread".to_owned(),
        };
        flags.split(' ').chain(["-lm"]).map(String::from).collect()
    }

    fn invoke(
        &self,
        source: &Path,
        standard: &str,
        before: Vec<OsString>,
        after: Vec<OsString>,
    ) -> Result<Outcome> {
        let language = if self.job.spec.language == Some(Language::Cpp) {
            "c++"
        } else {
            "c"
        };
        let name = Path::new(".").join(source.file_name().unwrap_or_default());
        // A bare name keeps messages short; `./` is only needed so that `-x.cpp` is not taken for a flag.
        let name = source
            .file_name()
            .filter(|name| !name.to_string_lossy().starts_with(['-', '@']))
            .unwrap_or(name.as_os_str());
        let mut command = self.tool.command([format!("-std={standard}")]);
        command.extend(before);
        let (libraries, flags): (Vec<&String>, _) =
            self.flags.iter().partition(|flag| flag.starts_with("-l"));
        command.extend(flags.into_iter().map(OsString::from));
        // After the system's folders, so that `<testlib.h>` is found here but a program named `random` is not.
        command.extend([
            "-idirafter".into(),
            self.job.spec.folder().into(),
            "-iquote".into(),
            self.job.spec.folder().into(),
        ]);
        command.extend([
            "-x".into(),
            language.into(),
            name.to_owned(),
            "-x".into(),
            "none".into(),
        ]);
        command.extend(
            after
                .into_iter()
                .chain(libraries.into_iter().map(OsString::from)),
        );
        self.builder
            .run_tool(command, source.parent().unwrap_or(source))
    }

    /// Compiles and links `source` into `folder`.
    pub(super) fn link(
        &self,
        source: &Path,
        standard: &str,
        before: Vec<OsString>,
        with_shims: bool,
        folder: &Path,
    ) -> Result<Outcome> {
        let mut after: Vec<OsString> =
            vec!["-MD".into(), "-MF".into(), folder.join("program.d").into()];
        let mut objects = Vec::new();
        for shim in self.shims.iter().filter(|_| with_shims) {
            let (args, entry) = shim.object(self.builder, &self.tool)?;
            after.extend(args);
            objects.push(entry);
        }
        after.extend(self.link_flags(with_shims).into_iter().map(OsString::from));
        after.extend(["-o".into(), executable(folder).into()]);
        let outcome = self.invoke(source, standard, before, after)?;
        if outcome.termination.is_clean() {
            fs::write(folder.join(STANDARD), standard)?;
            if with_shims && HOST == Host::Linux {
                fs::write(folder.join(SERVES), "")?;
            }
        }
        Ok(outcome)
    }

    /// Tries the quickest build first, then gives up shims and static linking, then tries other standards.
    fn compile(&self, folder: &Path) -> Result<Vec<String>> {
        let source = self.readable_source(folder)?;
        let standards = self.standards();
        let header = precompile::Header::wanted_by(self.job, &self.tool, standards[0], &self.flags);
        let precompiled = header
            .as_ref()
            .and_then(|header| header.ready(self.builder));
        let attempt = |standard: &str, before: Vec<OsString>| match self
            .link(&source, standard, before, true, folder)
        {
            Ok(outcome) if outcome.termination.is_clean() || !failed_to_link(&outcome) => {
                Ok(outcome)
            }
            _ => self.link(&source, standard, Vec::new(), false, folder),
        };
        let mut outcome = attempt(
            standards[0],
            precompiled
                .as_ref()
                .map(|(args, _)| args.clone())
                .unwrap_or_default(),
        )?;
        if !outcome.termination.is_clean() && !failed_to_link(&outcome) {
            let accepts = |standard: &&str| {
                let quick = ["-fsyntax-only", "-Wfatal-errors"]
                    .map(OsString::from)
                    .to_vec();
                self.invoke(&source, standard, quick, Vec::new())
                    .is_ok_and(|outcome| outcome.termination.is_clean())
            };
            let untried = &standards[usize::from(precompiled.is_none())..];
            let accepted = std::thread::scope(|scope| {
                let probes: Vec<_> = untried
                    .iter()
                    .map(|standard| scope.spawn(move || accepts(standard)))
                    .collect();
                probes
                    .into_iter()
                    .position(|probe| probe.join().unwrap_or(false))
            });
            if let Some(at) = accepted {
                outcome = attempt(untried[at], Vec::new())?;
            }
        }
        crate::model::interrupt::check()?;
        require_success(self.job, &outcome)?;
        if let Some(header) = header.as_ref().filter(|_| precompiled.is_none()) {
            header.start_building(self.builder);
        }
        Ok(self.own_headers(folder, header.and_then(|header| header.local_name())))
    }

    /// The source itself, or a copy in `folder` if it was saved as UTF-16, which compilers do not read.
    fn readable_source(&self, folder: &Path) -> Result<PathBuf> {
        if !matches!(
            self.job.bytes.as_slice(),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..]
        ) {
            return Ok(self.job.spec.path.clone());
        }
        let copy = folder.join(self.job.spec.file_name());
        fs::write(&copy, &self.job.text)?;
        Ok(copy)
    }

    /// The headers that the build read, other than the toolchain's, which change only with the compiler.
    fn own_headers(&self, folder: &Path, precompiled: Option<String>) -> Vec<String> {
        let toolchain = self
            .tool
            .path
            .ancestors()
            .nth(2)
            .filter(|root| root.parent().is_some())
            .unwrap_or(Path::new("/usr"));
        let system = [
            Path::new("/usr/include"),
            Path::new("/usr/lib"),
            &toolchain.join("include"),
            &toolchain.join("lib"),
        ];
        let own = |name: String| match Path::new(&name).strip_prefix(self.job.spec.folder()) {
            _ if Path::new(&name).starts_with(self.builder.cache.root()) => None,
            _ if system.iter().any(|root| Path::new(&name).starts_with(root)) => None,
            // Relative, so that a copy of the folder is checked against its own headers.
            Ok(relative) => Some(relative.to_string_lossy().into_owned()),
            Err(_) => Some(name),
        };
        prerequisites(&folder.join("program.d"))
            .into_iter()
            .filter_map(own)
            .chain(precompiled)
            .collect()
    }

    pub(super) fn finish(&self, entry: Entry) -> Built {
        let binary = executable(&entry.folder);
        let command = vec![OsString::from(&binary)];
        let mut launch = Launch {
            server: entry.folder.join(SERVES).exists().then(|| command.clone()),
            command,
            ..Launch::default()
        };
        let mut overhead = Overhead::default();
        if self.job.sanitize {
            launch.environment.push((
                "ASAN_OPTIONS",
                "detect_leaks=0:quarantine_size_mb=64:handle_abort=1".into(),
            ));
            overhead = Overhead {
                time: self.job.limits.time * 2,
                memory: self.job.limits.memory * 2 + 256 * MIB,
            };
        }
        Built {
            launch,
            overhead,
            binary: Some(binary),
            entries: vec![entry],
        }
    }

    pub(super) fn build(&self) -> Result<Entry> {
        self.builder
            .compiled(self.job, &self.recipe(), |folder| self.compile(folder))
    }
}

pub(super) fn build(builder: &Builder, job: &Job) -> Result<Built> {
    let compiler = Compiler::new(builder, job)?;
    let entry = compiler.build()?;
    let (standard, preferred) = (
        fs::read_to_string(entry.folder.join(STANDARD))?,
        compiler.standards()[0],
    );
    if standard != preferred && job.role == Role::Solution {
        builder.note(msg!(
            "program.other_standard",
            name = job.spec.text,
            standard,
            preferred
        ));
    }
    Ok(compiler.finish(entry))
}

fn failed_to_link(outcome: &Outcome) -> bool {
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    ["collect2", "linker command failed"]
        .iter()
        .any(|sign| stderr.contains(sign))
}

/// The compiler runs beside the source, but the user means `-Ilib` from where they stand.
fn anchor_include(flag: &str) -> String {
    let (prefix, path) = ["-I", "-L"]
        .into_iter()
        .find_map(|prefix| Some((prefix, flag.strip_prefix(prefix)?)))
        .unwrap_or(("", flag));
    let anchored = std::path::absolute(path).ok().filter(|path| path.exists());
    anchored.map_or_else(
        || flag.to_owned(),
        |path| format!("{prefix}{}", path.display()),
    )
}
