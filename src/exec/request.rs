//! What a waiting process is sent to make it run one call.
//!
//! It is its length as a native `u32`, then strings that each end in NUL: the seed, the paths of
//! pipes for standard input and output (empty to keep the usual files), and the program's arguments.
//! Whoever opens the pipes then removes the output's name, to show that they are open.

use std::ffi::OsString;
use std::path::PathBuf;

pub struct Request<'a> {
    pub seed: u32,
    pub pipes: Option<[PathBuf; 2]>,
    pub args: &'a [OsString],
}

impl Request<'_> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(64);
        bytes.extend([0; 4]);
        let mut push = |string: &[u8]| {
            bytes.extend(string);
            bytes.push(0);
        };
        push(itoa::Buffer::new().format(self.seed).as_bytes());
        for path in self.pipes.clone().unwrap_or_default() {
            push(path.as_os_str().as_encoded_bytes());
        }
        for arg in self.args {
            push(arg.as_encoded_bytes());
        }
        let len = (bytes.len() as u32 - 4).to_ne_bytes();
        bytes[..4].copy_from_slice(&len);
        bytes
    }
}
