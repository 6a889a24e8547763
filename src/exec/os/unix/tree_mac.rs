//! The process tree, from macOS's libproc.

use std::time::Duration;

use crate::exec::os::Usage;

/// macOS cannot adopt orphans. The server kills the program's process group instead, which only a
/// daemon escapes.
pub fn adopt_orphans() {}

pub struct Children(i32);

impl Children {
    pub fn of(parent: i32) -> Self {
        Self(parent)
    }

    pub fn list(&self) -> Vec<i32> {
        children(self.0)
    }
}

pub fn children(parent: i32) -> Vec<i32> {
    let mut ids = [0; 1024];
    // SAFETY: the buffer is as long as the call is told, and outlives it.
    unsafe { libc::proc_listchildpids(parent, ids.as_mut_ptr().cast(), size_of_val(&ids) as i32) };
    ids.into_iter().take_while(|&id| id > 0).collect()
}

#[allow(
    deprecated,
    reason = "libc points to another crate for the one Mach call made here"
)]
pub fn usage(id: i32) -> Option<Usage> {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: both structures are plain data for which zero is valid, and each call gets the size
    // of its own.
    let (task, tick) = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let mut tick: libc::mach_timebase_info = std::mem::zeroed();
        libc::mach_timebase_info(&raw mut tick);
        (libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) == size)
            .then_some((task, tick))?
    };
    // Apple's own processors count Mach ticks here, not nanoseconds.
    let nanos = (task.pti_total_user + task.pti_total_system) * u64::from(tick.numer)
        / u64::from(tick.denom.max(1));
    Some(Usage {
        time: Duration::from_nanos(nanos),
        memory: task.pti_resident_size,
    })
}
