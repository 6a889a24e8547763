//! Everything that is shown or written for people. Nothing else prints.
//!
//! The [`RunListener`] turns the engine's events into console output and [`Results`], from which
//! the JSON, JUnit, Markdown and HTML reports are made.

mod console;
mod coverage;
mod drawing;
mod excerpt;
mod expect;
mod failure;
mod grid;
mod hints;
mod html;
pub mod json;
mod junit;
mod listener;
mod markdown;
mod meter;
mod page;
mod reference;
mod reporter;
mod results;
mod sections;
mod table;
mod verbose;
mod write;

pub use self::console::Console;
pub use self::grid::{not_permitted, report as report_grid};
pub use self::listener::RunListener;
pub use self::reference::{completions, listing, manual};
pub use self::reporter::Reporter;
pub use self::results::{Entry, Replay, Replayed, Results, Row, Status};
pub use self::verbose::show_log;
pub use self::write::{check_destinations, check_page, write_page, write_reports};
#[cfg(any(test, fuzzing))]
pub use self::{excerpt::difference, html::render as html_page};

/// See [`crate::text::visible`].
fn visible(text: impl ToString) -> String {
    crate::text::visible(text.to_string().as_bytes())
}
