//! What a C or C++ build is linked with, and how.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::compiler::{Compiler, STANDARD};
use super::shim::{CLOCK, PAUSE, SERVER, SERVES, Shim, TRACE, WORK};
use crate::exec::{HOST, Host};
use crate::model::{Outcome, Result, Role};
use crate::text::MIB;
use crate::toolchain::Variant;
use crate::toolchain::job::Job;
use crate::toolchain::tool::{executable, require_success};

/// The starts of those flags that linking needs too.
const LINKER_FLAGS: [&str; 6] = ["-l", "-L", "-Wl,", "-m", "-fsanitize=", "-fopenmp"];
const MAX_MAC_STACK: u64 = 512 * MIB;

#[derive(Clone, Copy, PartialEq)]
pub enum Linking {
    /// And statically, where that helps the fork server.
    WithShims,
    Plain,
}

impl Compiler<'_> {
    pub fn link_flags(&self, linking: Linking) -> Vec<String> {
        // Before glibc 2.34, threads crash in a static program.
        let has_threads = ["thread", "<future>", "omp.h"]
            .iter()
            .any(|word| self.job.text.contains(word));
        let has_sanitizer = self
            .flags
            .iter()
            .any(|flag| flag.starts_with("-fsanitize="));
        let stack = self.job.stack();
        let flags = match HOST {
            Host::Windows => format!("-static -Wl,--stack,{stack}"),
            Host::Mac => format!(
                "-Wl,-stack_size,{:#x}",
                stack.min(MAX_MAC_STACK).next_multiple_of(MIB)
            ),
            // Fewer pages and fewer segments make a fork cheaper.
            Host::Linux if linking == Linking::WithShims && !has_threads && !has_sanitizer => {
                "-static -Wl,--gc-sections,-z,noseparate-code,-z,norelro".to_owned()
            }
            Host::Linux => "-pthread".to_owned(),
        };
        flags.split(' ').chain(["-lm"]).map(String::from).collect()
    }

    /// Links `assembly` and a C file into `folder`, with the shims.
    pub fn link_assembly(
        &self,
        standard: &str,
        assembly: &Path,
        c_file: &Path,
        folder: &Path,
    ) -> Result<()> {
        let assemble = |linking_args| {
            let mut command = self.tool.command([assembly]);
            command.extend(["-x".into(), "c".into(), c_file.into()]);
            command.extend(["-x", "none"].map(OsString::from));
            command.extend::<Vec<OsString>>(linking_args);
            let is_for_linker = |flag: &&String| LINKER_FLAGS.iter().any(|it| flag.starts_with(it));
            command.extend(self.flags.iter().filter(is_for_linker).map(OsString::from));
            self.builder.run_tool(command, folder)
        };
        let outcome = self.linked(standard, Linking::WithShims, folder, assemble)?;
        require_success(self.job, &outcome)
    }

    /// Gives `run` the arguments that make an executable in `folder`, and notes there how it was
    /// made.
    pub fn linked(
        &self,
        standard: &str,
        linking: Linking,
        folder: &Path,
        run: impl FnOnce(Vec<OsString>) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let mut after = Vec::new();
        // Held so that no other run evicts them before the linker has read them.
        let mut objects = Vec::new();
        if linking == Linking::WithShims {
            for shim in &self.shims {
                let entry = shim.compile(self.builder, &self.tool)?;
                after.extend(shim.linker_args(&entry));
                objects.push(entry);
            }
        }
        after.extend(self.link_flags(linking).into_iter().map(OsString::from));
        after.extend(["-o".into(), executable(folder).into()]);
        let outcome = run(after)?;
        if outcome.termination.is_clean() {
            fs::write(folder.join(STANDARD), standard)?;
            if linking == Linking::WithShims && HOST == Host::Linux {
                fs::write(folder.join(SERVES), "")?;
            }
        }
        Ok(outcome)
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
    if job.variant == Variant::Counted {
        shims.push(WORK);
    }
    if job.variant == Variant::Traced {
        shims.push(TRACE);
    }
    if job.role == Role::Generator {
        shims.push(CLOCK);
    }
    if job.text.to_lowercase().contains("\"pause\"") {
        shims.push(PAUSE);
    }
    shims
}
