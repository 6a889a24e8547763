//! What each variant of a C or C++ build adds: its flags, its environment, and room in its limits.

use std::ffi::OsString;

use crate::exec::{HOST, Host};
use crate::model::Role;
use crate::text::MIB;
use crate::toolchain::Variant;
use crate::toolchain::job::{Job, Overhead};

const ASAN_OPTIONS: &str = "detect_leaks=0:quarantine_size_mb=64:handle_abort=1";

pub fn flags(variant: Variant) -> &'static [&'static str] {
    match (variant, HOST) {
        (Variant::Plain | Variant::Taped, _) => &[],
        // MinGW has no sanitizer runtimes, but it can trap, and check the containers.
        (Variant::Sanitized, Host::Windows) => &[
            "-g",
            "-fsanitize=undefined",
            "-fsanitize-undefined-trap-on-error",
            "-D_GLIBCXX_DEBUG",
        ],
        (Variant::Checked, Host::Windows) => &[
            "-fsanitize=bounds,null,return",
            "-fsanitize-undefined-trap-on-error",
            "-D_GLIBCXX_ASSERTIONS",
        ],
        (Variant::Sanitized, _) => &[
            "-g",
            "-O1",
            "-fsanitize=address,undefined",
            "-fno-sanitize-recover=all",
            "-D_GLIBCXX_ASSERTIONS",
        ],
        (Variant::Checked, _) => &[
            "-g1",
            "-O1",
            "-fsanitize=address,undefined",
            // Arrays of length zero and the like harm no program on a judge.
            "-fno-sanitize=vla-bound,alignment,nonnull-attribute,vptr",
            "-fno-sanitize-recover=bounds,null,object-size",
            "-D_GLIBCXX_ASSERTIONS",
        ],
        // GCC 12 optimizes the junk away at any higher level.
        (Variant::Poisoned, _) => &["-O0", "-ftrivial-auto-var-init=pattern"],
        (Variant::Counted, _) => &["-fsanitize-coverage=trace-pc"],
        (Variant::Traced, _) => &["-g1", "-fsanitize-coverage=trace-pc,trace-cmp"],
    }
}

/// They follow the user's flags, since only unoptimized code keeps each branch on its own line.
/// Clang leaves out the hooks that others imply, unless it is told not to.
pub fn last_flags_to_trace(compiler_version: &str) -> impl Iterator<Item = &'static str> {
    let is_clang = compiler_version.contains("clang");
    let every_block = is_clang.then_some("-fsanitize-coverage=no-prune");
    ["-O0", "-w"].into_iter().chain(every_block)
}

pub fn environment(job: &Job) -> Vec<(&'static str, OsString)> {
    match job.variant {
        // The usual exit code, 1, is a checker's way to reject an answer.
        Variant::Sanitized if matches!(job.role, Role::Checker | Role::Interactor) => vec![
            (
                "ASAN_OPTIONS",
                format!("{ASAN_OPTIONS}:abort_on_error=1:handle_abort=0").into(),
            ),
            ("UBSAN_OPTIONS", "abort_on_error=1".into()),
        ],
        Variant::Sanitized | Variant::Checked => vec![("ASAN_OPTIONS", ASAN_OPTIONS.into())],
        // glibc then fills what `malloc` and `new` return.
        Variant::Poisoned => vec![("MALLOC_PERTURB_", "165".into())],
        _ => Vec::new(),
    }
}

pub fn overhead(job: &Job) -> Overhead {
    let (time, memory) = (job.limits.time, job.limits.memory);
    match job.variant {
        Variant::Sanitized => Overhead {
            time: time * 2,
            memory: memory * 2 + 256 * MIB,
        },
        // Whoever runs these sets their time, since running out of it is no verdict.
        Variant::Checked | Variant::Poisoned | Variant::Counted | Variant::Traced => Overhead {
            memory: memory + 256 * MIB,
            ..Overhead::default()
        },
        Variant::Plain | Variant::Taped => Overhead::default(),
    }
}
