//! Passes an interactive problem's messages on, and keeps the start of the conversation.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const MAX_LEN: usize = 64 << 10;
/// A side that is still running this long after its output closed has closed that on purpose.
const TIME_TO_END: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

/// How far one of the two programs has come.
#[derive(Default)]
pub struct Side {
    pub has_spoken: AtomicBool,
    pub has_ended: AtomicBool,
    pub dismissed: AtomicBool,
}

#[derive(Default)]
pub struct Transcript(Mutex<Lines>);

#[derive(Default)]
struct Lines {
    /// Each line after a sign of who sent it.
    text: Vec<u8>,
    /// Whose line has not ended yet.
    open: Option<Speaker>,
}

impl Transcript {
    pub fn relay(&self, speaker: Speaker, side: &Side, mut from: File, mut to: File) {
        let mut buffer = [0; 1 << 14];
        while let Ok(len @ 1..) = from.read(&mut buffer) {
            side.has_spoken.store(true, SeqCst);
            let sent = &buffer[..len];
            self.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .add(speaker, sent);
            // If the reader has gone the writer must not find out, or it would die of a broken
            // pipe.
            let _ = to.write_all(sent);
        }
        // A peer that learnt of a crash before duipai did could end first, and decide the verdict.
        let closed = Instant::now();
        while !side.has_ended.load(SeqCst) && closed.elapsed() < TIME_TO_END {
            thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn into_text(self) -> Vec<u8> {
        self.0
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .text
    }
}

impl Lines {
    fn add(&mut self, speaker: Speaker, sent: &[u8]) {
        for line in sent.split_inclusive(|&byte| byte == b'\n') {
            if self.text.len() > MAX_LEN {
                return;
            }
            if self.open != Some(speaker) {
                if self.open.is_some() {
                    self.text.push(b'\n');
                }
                self.text.extend(match speaker {
                    Speaker::Solution => b"> ",
                    Speaker::Interactor => b"< ",
                });
            }
            self.text.extend(line);
            self.open = if line.ends_with(b"\n") {
                None
            } else {
                Some(speaker)
            };
        }
    }
}
