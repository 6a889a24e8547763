//! Ctrl-C and SIGTERM ask the run to wind down; a second one ends it at once.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Error, Result};

/// As shells report a program that Ctrl-C ended.
pub const EXIT_CODE: u8 = 130;

static SIGNALLED: AtomicBool = AtomicBool::new(false);
/// Asked for from within, as by `--watch` when a file is saved.
static REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn listen() {
    // Without a handler the signal still ends the run, and the supervisors still clean up.
    let _ = ctrlc::set_handler(|| {
        if SIGNALLED.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
    });
}

pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
}

pub fn withdraw_request() {
    REQUESTED.store(false, Ordering::Relaxed);
}

pub fn signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

pub fn requested() -> bool {
    signalled() || REQUESTED.load(Ordering::Relaxed)
}

pub fn check() -> Result<()> {
    if requested() {
        Err(Error::Interrupted)
    } else {
        Ok(())
    }
}
