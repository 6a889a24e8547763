//! What a slot needs of whatever starts and ends its calls.

use std::io;

use super::os::{Launcher, Usage};
use super::streams::Streams;
use super::{Call, Pipes};
use crate::model::Termination;

pub trait Runner {
    /// Returns pipes if the call is a dialogue.
    fn start(&mut self, call: &Call, streams: &mut Streams) -> io::Result<Option<Pipes>>;

    /// Waits one tick for the call to end.
    fn wait(&mut self) -> io::Result<Option<(Termination, Usage)>>;

    /// What the call has used so far.
    fn usage(&mut self) -> Usage;

    fn kill(&mut self);

    /// Leaves a dialogue's pipes to the program, so that they close when it closes them.
    fn release_pipes(&mut self) {}

    /// Ends whatever the call left running.
    fn finish(&mut self, call: &Call, streams: &mut Streams) -> io::Result<Traces>;

    /// Keeps the calls to this core, where that makes them quicker.
    fn move_to(&mut self, core: Option<usize>);
}

/// What a call did besides printing.
pub struct Traces {
    pub read_stdin: bool,
    pub left_files: bool,
}

/// A new process for each call, which shares the positions in its streams with duipai.
impl Runner for Launcher {
    fn start(&mut self, call: &Call, streams: &mut Streams) -> io::Result<Option<Pipes>> {
        streams.rewind()?;
        if call.dialogue.is_some() {
            return self.start_on_pipes(call.args, call.seed).map(Some);
        }
        self.start_process(call.args, call.seed).map(|()| None)
    }

    fn wait(&mut self) -> io::Result<Option<(Termination, Usage)>> {
        self.wait_a_tick()
    }

    fn usage(&mut self) -> Usage {
        self.usage_so_far()
    }

    fn kill(&mut self) {
        self.kill_all();
    }

    fn release_pipes(&mut self) {
        if self.has_opened_pipes() {
            self.let_go_of_pipes();
        }
    }

    fn finish(&mut self, _: &Call, streams: &mut Streams) -> io::Result<Traces> {
        self.clean_up();
        Ok(Traces {
            read_stdin: streams.has_stdin_moved()?,
            left_files: !self.left_no_files(),
        })
    }

    fn move_to(&mut self, core: Option<usize>) {
        self.move_fork_server(core);
    }
}
