//! How long work tells the user that it is going on, without knowing how that is shown.

pub trait Progress: Sync {
    /// `cases` have been covered so far.
    fn searching(&self, _cases: u64) {}

    /// The smallest failing input so far has this `size`.
    fn shrinking(&self, _size: usize, _evaluations: u64) {}
}

/// Shows nothing.
impl Progress for () {}
