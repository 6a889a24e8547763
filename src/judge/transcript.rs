//! Passes an interactive problem's messages on, and keeps the start of the conversation.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::{Mutex, PoisonError};

const MAX_LEN: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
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
    pub fn relay(&self, speaker: Speaker, mut from: File, mut to: &File) {
        let mut buffer = [0; 1 << 14];
        while let Ok(len @ 1..) = from.read(&mut buffer) {
            let sent = &buffer[..len];
            self.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .add(speaker, sent);
            // If the reader has gone the writer must not find out, or it would die of a broken
            // pipe.
            let _ = to.write_all(sent);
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
