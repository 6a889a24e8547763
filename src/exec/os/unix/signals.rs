//! What a terminal's signals do to duipai and to the programs that it runs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::{Pid, Signal};
use signal_hook::consts::SIGTSTP;
use signal_hook::iterator::Signals;

use super::{supervisor, tree};
use crate::model::interrupt;

static SUPERVISORS: Mutex<Vec<i32>> = Mutex::new(Vec::new());

/// The process ids of those that are alive.
pub(super) fn supervisors() -> MutexGuard<'static, Vec<i32>> {
    SUPERVISORS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn listen_for_signals() {
    // SAFETY: neither call installs code of ours. The first only reads what was inherited, and the
    // second puts that back.
    unsafe {
        let is_under_nohup = libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN;
        interrupt::listen();
        if is_under_nohup {
            libc::signal(libc::SIGHUP, libc::SIG_IGN);
        }
    }
    if let Ok(mut signals) = Signals::new([SIGTSTP]) {
        std::thread::spawn(move || signals.forever().for_each(|_| suspend()));
    }
}

/// Ctrl-Z does not reach the programs, which are in groups of their own, and while duipai is stopped
/// nothing holds them to their limits. The supervisors run on, to clean up if duipai is killed.
fn suspend() {
    // Held to the end, so that no new slot starts a program meanwhile.
    let supervisors = supervisors();
    let send = |signal| {
        let servers = supervisors.iter().flat_map(|&id| tree::children(id));
        let processes = supervisor::descendants(servers.collect());
        for id in processes.into_iter().filter_map(Pid::from_raw) {
            // It may have ended since it was listed.
            let _ = rustix::process::kill_process(id, signal);
        }
    };
    // Twice, since a server may have forked between being listed and being stopped.
    send(Signal::STOP);
    send(Signal::STOP);
    let _ = signal_hook::low_level::emulate_default_handler(SIGTSTP);
    send(Signal::CONT);
}
