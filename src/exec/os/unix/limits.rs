//! The limits that duipai inherits, which must not pass for a program's fault.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{HOST, Host};
use crate::model::{Limits, Message, msg};
use crate::text;

/// macOS refuses more than the second.
const MAX_OPEN_FILES: u64 = if matches!(HOST, Host::Linux) {
    65_536
} else {
    10_240
};
const FILES_A_SLOT: u64 = 9;
/// Only a backstop, for when duipai has been stopped by a signal that it cannot catch.
const MAX_FILE_SIZE: u64 = 4 << 30;
/// Linux pipes a core to a collector such as apport even at a limit of 0, but not at 1.
const NO_CORE: u64 = 1;

/// Sets a soft limit to `wanted`, or as near as the hard limit allows.
fn set_soft_limit(resource: Resource, wanted: Option<u64>) {
    let maximum = getrlimit(resource).maximum;
    let current = wanted.into_iter().chain(maximum).min();
    // A refusal leaves the inherited limit, which is the next best thing.
    let _ = setrlimit(resource, Rlimit { current, maximum });
}

/// For this process and the programs below it.
pub(super) fn set_for_programs(stack: u64) {
    set_soft_limit(Resource::Stack, Some(stack));
    set_soft_limit(Resource::Core, Some(NO_CORE));
    set_soft_limit(Resource::Fsize, Some(MAX_FILE_SIZE));
    for resource in [Resource::Cpu, Resource::Data, Resource::As] {
        set_soft_limit(resource, None);
    }
}

/// How many slots may be kept open. Half of the descriptors are left for all else.
pub fn max_slots() -> usize {
    static MOST: LazyLock<u64> = LazyLock::new(|| {
        set_soft_limit(Resource::Nofile, Some(MAX_OPEN_FILES));
        getrlimit(Resource::Nofile)
            .current
            .unwrap_or(MAX_OPEN_FILES)
            / 2
            / FILES_A_SLOT
    });
    *MOST as usize
}

/// The most stack that a program can be given, if the machine limits that.
pub fn max_stack() -> Option<u64> {
    match HOST {
        Host::Linux => getrlimit(Resource::Stack).maximum,
        _ => None,
    }
}

/// A warning for each hard limit that is below what a program is promised.
pub fn lower_hard_limits(limits: Limits, stack: u64) -> Vec<Message> {
    let hard = |resource| getrlimit(resource).maximum;
    let mut warnings = Vec::new();
    for (flag, hard, promised) in [
        ("-s", max_stack(), stack),
        ("-v", hard(Resource::As), limits.memory),
        ("-d", hard(Resource::Data), limits.memory),
        ("-f", hard(Resource::Fsize), limits.output),
    ] {
        if let Some(hard) = hard.filter(|&hard| hard < promised) {
            let [hard, promised] = [hard, promised].map(text::size);
            warnings.push(msg!("machine.low_limit", flag, hard, promised));
        }
    }
    let seconds = hard(Resource::Cpu).map(Duration::from_secs);
    if let Some(hard) = seconds.filter(|&hard| hard < limits.time) {
        warnings.push(msg!(
            "machine.low_limit",
            flag = "-t",
            hard,
            promised = limits.time
        ));
    }
    warnings
}

pub fn disk_is_full(folder: &Path) -> bool {
    // Some virtual file systems report no blocks at all.
    rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail == 0)
}
