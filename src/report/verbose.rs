//! `-v`: the lines that the other layers give to `tracing`, shown on the console.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Instant;

use super::Console;

struct Log {
    console: Arc<Console>,
    started: Instant,
}

pub fn show_log(console: &Arc<Console>) {
    let log = Log {
        console: Arc::clone(console),
        started: Instant::now(),
    };
    let subscriber = tracing_subscriber::fmt()
        .with_writer(Arc::new(log))
        .without_time()
        .with_level(false)
        .with_target(false);
    // A program that embeds duipai may have a subscriber of its own, which then gets the lines.
    let _ = subscriber.try_init();
}

impl Write for &Log {
    /// Each line comes in one call.
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.console
            .log(self.started.elapsed(), &String::from_utf8_lossy(line));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
