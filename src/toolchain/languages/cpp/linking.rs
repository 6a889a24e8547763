//! What a C or C++ build is linked with, and how.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::compiler::Compiler;
use super::shim::{
    CAN_RESTORE, CLOCK, IO, RESEED, RESTORE, SERVER, SERVES, SHORT_RAND, Shim, TRACE, WORK,
};
use crate::exec::{HOST, Host};
use crate::model::{Outcome, Result, Role, verbose};
use crate::text::{self, MIB};
use crate::toolchain::Variant;
use crate::toolchain::job::Job;
use crate::toolchain::tool::{executable, require_success};

/// In an entry, the solution as a judge would link it.
pub const AS_A_JUDGE: &str = "judged";
/// The starts of those flags that linking needs too.
const LINKER_FLAGS: [&str; 6] = ["-l", "-L", "-Wl,", "-m", "-fsanitize=", "-fopenmp"];
const MAX_MAC_STACK: u64 = 512 * MIB;

#[derive(Clone, Copy, PartialEq)]
pub enum Linking {
    /// And statically, where that helps the fork server.
    WithShims,
    /// Dynamically, and with no fork server. The loader's work leaves junk on the stack and moves the
    /// heap, and a static fork server hides the bugs that this brings out.
    AsAJudge,
    Plain,
}

impl Compiler<'_> {
    pub fn link_flags(&self, linking: Linking) -> Vec<String> {
        // Before glibc 2.34, threads crash in a static program.
        let has_threads = ["thread", "<future>", "omp.h"]
            .iter()
            .any(|word| self.job.text.contains(word));
        let stack = self.job.stack();
        let flags = match HOST {
            Host::Windows => format!("-static -Wl,--stack,{stack}"),
            Host::Mac => format!(
                "-Wl,-stack_size,{:#x}",
                stack.min(MAX_MAC_STACK).next_multiple_of(MIB)
            ),
            // Fewer pages and fewer segments make a fork cheaper.
            Host::Linux
                if linking == Linking::WithShims && !has_threads && !self.has_sanitizer() =>
            {
                "-static -Wl,--gc-sections,-z,noseparate-code,-z,norelro".to_owned()
            }
            Host::Linux => "-pthread".to_owned(),
        };
        flags.split(' ').chain(["-lm"]).map(String::from).collect()
    }

    fn has_sanitizer(&self) -> bool {
        self.flags
            .iter()
            .any(|flag| flag.starts_with("-fsanitize="))
    }

    /// A sanitizer's shadow memory is far too large to look through after each case.
    pub fn can_be_restored(&self) -> bool {
        self.shims.contains(&RESTORE) && !self.has_sanitizer()
    }

    /// Links `assembly` and a C file into `folder`.
    pub fn link_assembly(&self, assembly: &Path, c_file: &Path, folder: &Path) -> Result<()> {
        let mut args = vec![assembly.into(), "-x".into(), "c".into(), c_file.into()];
        args.extend(["-x", "none"].map(OsString::from));
        args.extend(self.inputs.iter().map(OsString::from));
        let is_for_linker = |flag: &&String| LINKER_FLAGS.iter().any(|it| flag.starts_with(it));
        args.extend(self.flags.iter().filter(is_for_linker).map(OsString::from));
        self.link(&args, folder)
    }

    pub fn links_twice(&self) -> bool {
        HOST == Host::Linux && self.job.role == Role::Solution && self.job.variant == Variant::Plain
    }

    /// Makes the executables in `folder` from `args`, and notes there whether they have the shims.
    pub fn link(&self, args: &[OsString], folder: &Path) -> Result<()> {
        let link = |linking, to: &Path| self.link_to(args, linking, to, folder);
        let succeeded =
            |outcome: Result<Outcome>| outcome.is_ok_and(|it| it.termination.is_clean());
        let has_shims = std::thread::scope(|scope| {
            // If this one fails, the other takes its place.
            if self.links_twice() {
                scope.spawn(|| {
                    let judged = folder.join(AS_A_JUDGE);
                    if !succeeded(link(Linking::AsAJudge, &judged)) || self.lacks_a_library(&judged)
                    {
                        let _ = fs::remove_file(judged);
                    }
                });
            }
            succeeded(link(Linking::WithShims, &executable(folder)))
        });
        if has_shims {
            if HOST == Host::Linux {
                fs::write(folder.join(SERVES), "")?;
            }
            return Ok(());
        }
        verbose!("log.no_shims", name = self.job.spec.text);
        // Such a build is of no use without its shim.
        let linking = match self.job.variant {
            Variant::Taped | Variant::Traced | Variant::Counted => Linking::WithShims,
            _ => Linking::Plain,
        };
        require_success(self.job, &link(linking, &executable(folder))?)
    }

    /// The linker may have found a shared library where the loader does not look.
    fn lacks_a_library(&self, program: &Path) -> bool {
        let listed = self
            .builder
            .run_tool(vec!["ldd".into(), program.into()], Path::new("/"));
        listed.is_ok_and(|it| {
            it.complains_of("not found") || text::decode(&it.output).contains("not found")
        })
    }

    fn link_to(
        &self,
        args: &[OsString],
        linking: Linking,
        to: &Path,
        folder: &Path,
    ) -> Result<Outcome> {
        let mut command = self.tool.command(args);
        // Held so that no other run evicts them before the linker has read them.
        let mut objects = Vec::new();
        for &shim in &self.shims {
            let is_a_shortcut = shim == SERVER || shim == RESTORE;
            if linking == Linking::WithShims || (linking == Linking::AsAJudge && !is_a_shortcut) {
                let entry = shim.compile(self.builder, &self.tool)?;
                command.extend(shim.linker_args(&entry));
                objects.push(entry);
            }
        }
        command.extend(self.link_flags(linking).into_iter().map(OsString::from));
        command.extend(["-o".into(), to.into()]);
        self.builder.run_tool(command, folder)
    }
}

pub fn shims(job: &Job) -> Vec<Shim> {
    let mut shims = Vec::new();
    if HOST == Host::Mac {
        return shims;
    }
    if HOST == Host::Linux {
        shims.push(SERVER);
    }
    if CAN_RESTORE {
        shims.push(RESTORE);
    }
    if job.variant == Variant::Counted {
        shims.push(WORK);
    }
    if job.variant == Variant::Traced {
        shims.push(TRACE);
    }
    if job.role == Role::Generator {
        shims.push(CLOCK);
    }
    if job.adaptations.reseeds {
        shims.push(RESEED);
    }
    if job.adaptations.short_rand && job.variant != Variant::Taped {
        shims.push(SHORT_RAND);
    }
    shims.push(IO);
    shims
}
