//! A package's stored tests: making and validating them, running solutions on them, and learning from
//! them how to make more.

mod grid;
mod inputs;
mod suite;

pub use self::grid::{Cell, Grid, Until};
pub use self::inputs::{choose_generators, infer_inputs, validated_format};
pub use self::suite::Suite;
use crate::model::{Error, Message, msg};

/// Told what is going on, from any thread.
pub type Progress<'a> = &'a (dyn Fn(Message) + Sync);

/// Says in an error which test it happened on.
fn on_test(name: &str) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Refused(what) => msg!("stored.on_test", name, what).into(),
        Error::Fault(mut fault) => {
            fault.what = msg!("stored.on_test", name, what = fault.what);
            Error::Fault(fault)
        }
        Error::Interrupted => error,
    }
}
