//! A program in its role: who it is, and what is known about it.

mod build;
mod run;

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use super::cache::Entry;
use super::job::{Adaptations, Overhead};
use super::trace::{self, Block};
use super::{Builder, FileUse, Mentions, Spec, Variant, file_io};
use crate::exec::{Call, Executable};
use crate::model::{Limits, Message, Outcome, Result, Role};

/// A user's program or a built-in solver. A clone is another handle on the same one.
#[derive(Clone)]
pub struct Program {
    pub executable: Executable,
    /// The names under which it opens the files that its first arguments name, once those are known. All
    /// its builds share them.
    pub argument_files: Arc<OnceLock<Vec<String>>>,
    role: Role,
    /// Whether a file that it looks for stays missing.
    has_stdin_only: bool,
    /// Given in place of those after its name.
    args: Option<Arc<[OsString]>>,
    details: Arc<Details>,
}

#[derive(Default)]
struct Details {
    /// As the user named it.
    name: String,
    /// Of its source or executable.
    hash: Option<String>,
    /// The user's own that went into its build. `None` if its language takes none.
    flags: Option<Vec<String>>,
    overhead: Overhead,
    /// The files that it may read its input from.
    input_names: Vec<String>,
    file_use: OnceLock<FileUse>,
    mentions: Mentions,
    is_linked_twice: bool,
    uninitialised: Vec<String>,
    /// Empty unless it was built from a source.
    text: String,
    blocks: Vec<Block>,
    /// `None` for a built-in solver.
    source: Option<Source>,
    /// Its other builds so far, or why each could not be made.
    variants: Mutex<Variants>,
}

type Variants = HashMap<Variant, Result<Program, Message>>;

/// What it takes to build a program again.
struct Source {
    spec: Spec,
    limits: Limits,
    adaptations: Adaptations,
    builder: Arc<Builder>,
    /// Held so that no other run evicts them.
    _entries: Vec<Entry>,
}

impl Program {
    /// A function inside duipai.
    pub fn builtin(
        name: &str,
        role: Role,
        solve: impl Fn(&Call) -> Result<Outcome> + Send + Sync + 'static,
    ) -> Self {
        let executable = Executable::in_process(role.title(name), solve);
        executable.announce();
        Self {
            executable,
            argument_files: Arc::default(),
            role,
            has_stdin_only: false,
            args: None,
            details: Arc::new(Details {
                name: name.to_owned(),
                ..Details::default()
            }),
        }
    }

    /// As on a judge that gives no input file.
    pub fn with_stdin_only(&self) -> Self {
        Self {
            has_stdin_only: true,
            ..self.clone()
        }
    }

    /// With these in place of the arguments after its name.
    pub fn with_args<T: Into<OsString>>(&self, args: impl IntoIterator<Item = T>) -> Self {
        Self {
            args: Some(args.into_iter().map(Into::into).collect()),
            ..self.clone()
        }
    }

    pub(super) fn omits_seed(&self) -> bool {
        (self.details.source.as_ref()).is_some_and(|it| it.adaptations.omits_seed)
    }

    /// A file that it may have found in this run, and may be able to do without.
    pub fn optional_file(&self, outcome: &Outcome) -> Option<String> {
        if self.file_use() == Some(&FileUse::Needed) {
            return None;
        }
        let laid_out = self.details.input_names.first();
        let missing = file_io::missing_files(outcome).into_iter().next();
        missing.or(laid_out.filter(|_| !outcome.read_stdin).cloned())
    }

    /// A file named like an output that it has tried to read beside its input, as a checker would.
    pub fn output_read_in(&self, outcome: &Outcome) -> Option<String> {
        let missing = file_io::missing_files(outcome);
        let has_input = outcome.read_stdin || !self.details.input_names.is_empty();
        let output = missing.iter().find(|it| file_io::is_output(it))?;
        (has_input || missing.len() > 1).then(|| output.clone())
    }

    pub fn file_use(&self) -> Option<&FileUse> {
        self.details.file_use.get()
    }

    /// The first that is learned stands.
    pub fn learn(&self, file_use: FileUse) {
        self.details.file_use.get_or_init(|| file_use);
    }

    pub fn name(&self) -> &str {
        &self.details.name
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn title(&self) -> Message {
        self.executable.title()
    }

    pub fn hash(&self) -> Option<&str> {
        self.details.hash.as_deref()
    }

    pub fn flags(&self) -> Option<&[String]> {
        self.details.flags.as_deref()
    }

    /// The compiler's warnings of variables that may not be initialised.
    pub fn uninitialised(&self) -> &[String] {
        &self.details.uninitialised
    }

    /// Empty unless it was built from a source.
    pub fn text(&self) -> &str {
        &self.details.text
    }

    /// For a traced build whose runs have `reached` these sites.
    pub fn lines_never_run(&self, reached: &HashSet<u32>) -> Vec<u32> {
        trace::lines_never_run(&self.details.blocks, reached, self.text())
    }

    /// Its source or executable. A built-in solver has neither.
    pub fn path(&self) -> Option<&Path> {
        Some(&self.details.source.as_ref()?.spec.path)
    }

    /// Whether the two are one file, given the same arguments.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.hash().is_some() && self.hash() == other.hash() && self.own_args() == other.own_args()
    }

    /// Whether its shortcuts run another binary than the one that a judge would.
    pub fn is_linked_twice(&self) -> bool {
        self.details.is_linked_twice
    }

    /// All false unless it was built from a source.
    pub fn mentions(&self) -> &Mentions {
        &self.details.mentions
    }

    /// Those that the user wrote after its name.
    pub(super) fn own_args(&self) -> &[OsString] {
        if let Some(args) = &self.args {
            return args;
        }
        self.details
            .source
            .as_ref()
            .map_or(&[], |source| &source.spec.args)
    }
}
