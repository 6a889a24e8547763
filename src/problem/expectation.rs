//! The verdicts that a solution is declared to get.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::files;
use crate::model::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::model::{Message, msg};

pub const ANY: &[Verdict] = &[Ac, Wa, Re, Tle, Mle, Ole];
pub const FAILURES: &[Verdict] = &[Wa, Re, Tle, Mle, Ole];
/// Judges that set their limits in the kernel see all of these as a crash.
pub const CRASHES: &[Verdict] = &[Re, Mle, Ole];

#[derive(Debug, Clone, PartialEq)]
pub struct Expectation {
    /// All of them have to hold.
    pub rules: Vec<Rule>,
    /// For a judge that stops at the first failure: if that one is required, the later ones do not
    /// count.
    pub first_failure_decides: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Rule {
    /// By name. `None` for all.
    pub tests: Option<BTreeSet<String>>,
    /// Each test gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some test gets one of these, unless there are none.
    pub required: Vec<Verdict>,
}

#[derive(Debug, PartialEq)]
pub enum Surprise {
    /// The result with this index is not permitted.
    Got(usize),
    /// No test got any of these.
    Lacks(Vec<Verdict>),
}

impl Rule {
    pub fn new(permitted: &[Verdict], required: &[Verdict]) -> Self {
        Self {
            tests: None,
            permitted: permitted.to_vec(),
            required: required.to_vec(),
        }
    }

    /// It fails in one of these ways, and in no other.
    pub fn fails_by(verdicts: &[Verdict]) -> Self {
        Self::new(&[&[Ac], verdicts].concat(), verdicts)
    }

    /// What a folder of this name declares, by Kattis's names or a verdict's own.
    pub fn of_folder(name: &str) -> Option<Self> {
        Some(
            match name.to_lowercase().replace(['-', ' '], "_").as_str() {
                "accepted" | "ac" => Self::fails_by(&[]),
                "wrong_answer" | "wa" => Self::fails_by(&[Wa]),
                "time_limit_exceeded" | "time_limit" | "tle" => Self::fails_by(&[Tle]),
                "memory_limit_exceeded" | "mle" => Self::fails_by(&[Mle]),
                "run_time_error" | "runtime_error" | "rte" | "re" => Self::fails_by(CRASHES),
                "brute_force" => Self::fails_by(&[Tle, Re, Mle, Ole]),
                "rejected" | "partially_accepted" => Self::fails_by(FAILURES),
                _ => return None,
            },
        )
    }

    fn covers(&self, test: &str) -> bool {
        self.tests.as_ref().is_none_or(|tests| tests.contains(test))
    }
}

impl From<Rule> for Expectation {
    fn from(rule: Rule) -> Self {
        Self {
            rules: vec![rule],
            first_failure_decides: false,
        }
    }
}

impl Expectation {
    pub fn accepted() -> Self {
        Rule::fails_by(&[]).into()
    }

    /// By the nearest folder that names a verdict, on the way to `solution` from the current one.
    pub fn of_folder(solution: &str) -> Option<Self> {
        let mut path = PathBuf::from(solution);
        if path.is_absolute() {
            path = files::relative(&path, &std::env::current_dir().ok()?);
        }
        let mut folders = path.iter().rev().skip(1);
        folders
            .find_map(|it| Rule::of_folder(it.to_str()?))
            .map(Self::from)
    }

    /// As [`Expectation::of_folder`], and otherwise AC.
    pub fn by_folder(solution: &str) -> Self {
        Self::of_folder(solution).unwrap_or_else(Self::accepted)
    }

    pub fn permits(&self, test: &str, verdict: Verdict) -> bool {
        let mut rules = self.rules.iter().filter(|rule| rule.covers(test));
        rules.all(|rule| rule.permitted.contains(&verdict))
    }

    /// Whether `verdict` is ruled out on every input, stored or not.
    pub fn forbids(&self, verdict: Verdict) -> bool {
        let mut rules = self.rules.iter().filter(|rule| rule.tests.is_none());
        rules.any(|rule| !rule.permitted.contains(&verdict))
    }

    pub fn is_accepted(&self) -> bool {
        FAILURES.iter().all(|&verdict| self.forbids(verdict))
    }

    /// The failures of which it has to show one.
    pub fn required_failures(&self) -> Option<&[Verdict]> {
        let mut required = self.rules.iter().map(|rule| rule.required.as_slice());
        required.find(|it| !it.is_empty() && !it.contains(&Ac))
    }

    /// `results` are the tests' names and verdicts, in order.
    pub fn surprise(&self, results: &[(&str, Verdict)]) -> Option<Surprise> {
        let first_failure = results.iter().find(|it| it.1 != Ac);
        if let (Some((_, verdict)), Some(required)) = (first_failure, self.required_failures())
            && self.first_failure_decides
            && required.contains(verdict)
        {
            return None;
        }
        if let Some(at) = results.iter().position(|it| !self.permits(it.0, it.1)) {
            return Some(Surprise::Got(at));
        }
        let is_unmet = |rule: &&Rule| {
            let meets = |it: &(&str, Verdict)| rule.covers(it.0) && rule.required.contains(&it.1);
            !rule.required.is_empty() && !results.iter().any(meets)
        };
        let unmet = self.rules.iter().find(is_unmet)?;
        Some(Surprise::Lacks(unmet.required.clone()))
    }

    /// The declaration that `verdict` on this test goes against.
    pub fn label_against(&self, test: &str, verdict: Verdict) -> Message {
        if self.forbids(verdict) {
            return self.label();
        }
        label(&Vec::from_iter(
            ANY.iter().copied().filter(|&it| self.permits(test, it)),
        ))
    }

    /// "WA", "AC/TLE", "any"
    pub fn label(&self) -> Message {
        match self.required_failures() {
            Some(required) => label(required),
            None => label(&Vec::from_iter(
                ANY.iter().copied().filter(|&it| !self.forbids(it)),
            )),
        }
    }
}

pub fn label(verdicts: &[Verdict]) -> Message {
    let mut verdicts = BTreeSet::from_iter(verdicts.iter().copied());
    if FAILURES.iter().all(|it| verdicts.contains(it)) {
        return match verdicts.contains(&Ac) {
            true => msg!("expect.any"),
            false => msg!("expect.any_failure"),
        };
    }
    if CRASHES.iter().all(|it| verdicts.contains(it)) {
        verdicts.retain(|it| !matches!(it, Mle | Ole));
    }
    let names = Vec::from_iter(verdicts.iter().map(Verdict::to_string));
    msg!("common.verbatim", text = names.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn surprise(expectation: &Expectation, verdicts: &[Verdict]) -> Option<Surprise> {
        let names = ["a", "b", "c"].into_iter();
        expectation.surprise(&Vec::from_iter(names.zip(verdicts.iter().copied())))
    }

    #[test]
    fn a_declared_failure_has_to_come_and_no_other() {
        let mut wrong = Expectation::by_folder("submissions/wrong_answer/old/a.cpp");
        assert_eq!(surprise(&wrong, &[Ac, Wa]), None);
        assert_eq!(surprise(&wrong, &[Ac, Ac]), Some(Surprise::Lacks(vec![Wa])));
        assert_eq!(surprise(&wrong, &[Wa, Ac, Tle]), Some(Surprise::Got(2)));
        wrong.first_failure_decides = true;
        assert_eq!(surprise(&wrong, &[Wa, Ac, Tle]), None);
        assert_eq!(surprise(&wrong, &[Tle, Wa]), Some(Surprise::Got(0)));
    }

    #[test]
    fn a_files_own_name_declares_nothing() {
        assert!(Expectation::by_folder("wa").is_accepted());
        assert!(Expectation::by_folder("solutions/wa.cpp").is_accepted());
    }

    #[test]
    fn a_rule_for_some_tests_leaves_the_others_alone() {
        let slow = Expectation::from(Rule {
            tests: Some(BTreeSet::from(["b".to_owned()])),
            ..Rule::fails_by(&[Tle])
        });
        assert_eq!(surprise(&slow, &[Wa, Tle]), None);
        assert_eq!(
            surprise(&slow, &[Tle, Ac]),
            Some(Surprise::Lacks(vec![Tle]))
        );
    }
}
