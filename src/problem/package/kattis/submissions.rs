//! The solutions under `submissions/`, and what is declared of each.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobMatcher};
use regex::Regex;

use super::Reader;
use super::programs::entries;
use crate::files;
use crate::model::Verdict::{self, Ac, Mle, Ole, Tle, Wa};
use crate::model::{Result, msg};
use crate::problem::expectation::{ANY, CRASHES, Expectation, Rule};
use crate::problem::package::field::Field;
use crate::problem::package::{Solution, below, named_file};

/// In `submissions.yaml`, any other key is a pattern for tests.
const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

impl Reader<'_> {
    pub(super) fn submissions(&mut self) -> Result<()> {
        let submissions = below(self.root, "submissions");
        let mut declared = Vec::new();
        for (pattern, field) in Field::read(&submissions.join("submissions.yaml"))?.entries()? {
            declared.push((glob(&pattern, &field)?, field));
        }
        let mut found = Vec::new();
        for folder in entries(&submissions)? {
            if folder.is_file() {
                (self.package.skipped).push(msg!("package.loose_submission", path = folder));
            }
            for program in entries(&folder)? {
                let name = program.strip_prefix(&submissions).unwrap_or(&program);
                let entry = entry_point(&program, name, &declared)?;
                let Some(source) = self.optional_program(entry.as_ref().unwrap_or(&program))?
                else {
                    continue;
                };
                let (solution, is_model) = self.submission(source, name, &declared)?;
                let is_open = |rule: &Rule| *rule == Rule::new(ANY, &[]);
                if solution.expectation.rules.iter().all(is_open) {
                    (self.package.skipped).push(msg!("package.undeclared", path = program));
                }
                found.push((solution, is_model));
            }
        }
        // A model solution is the most trusted, and then one that is quick to run.
        found.sort_by_key(|(solution, is_model)| {
            let is_slow = [".py", ".java"]
                .iter()
                .any(|it| solution.path.ends_with(it));
            (!solution.expectation.is_accepted(), !is_model, is_slow)
        });
        self.package.solutions = found.into_iter().map(|it| it.0).collect();
        Ok(())
    }

    /// With whether it is a model solution. `name` is its path below `submissions/`.
    fn submission(
        &self,
        path: String,
        name: &Path,
        declared: &[(GlobMatcher, Field)],
    ) -> Result<(Solution, bool)> {
        let folder = files::name(name.parent().unwrap_or(name));
        let mut expectation = self.by_folder(&folder);
        if let Some(rule) = declared_in_source(&files::read_text(Path::new(&path))?) {
            expectation.rules = vec![rule];
        }
        let (mut is_model, mut may_set_limit) = (false, true);
        for (pattern, field) in declared.iter().filter(|it| matches(&it.0, name)) {
            is_model |= field.get("model_solution")?.switch()? == Some(true);
            may_set_limit &= field.get("use_for_time_limit")?.text()?.as_deref() != Some("false");
            // The folder's own name replaces what it would mean, and any other pattern adds to it.
            if pattern.glob().glob() == folder {
                expectation.rules[0] = rule(field, expectation.rules[0].clone())?;
            } else {
                expectation.rules.push(rule(field, Rule::new(ANY, &[]))?);
            }
            expectation.rules.extend(self.rules_for_groups(field)?);
        }
        let sets_time_limit = match self.is_legacy {
            true => expectation.is_accepted(),
            false => expectation.forbids(Tle) && may_set_limit,
        };
        let solution = Solution {
            path,
            expectation,
            sets_time_limit,
        };
        Ok((solution, is_model))
    }

    fn by_folder(&self, folder: &str) -> Expectation {
        let mut rule = Rule::of_folder(folder).unwrap_or(Rule::new(ANY, &[]));
        if self.is_legacy && rule.required == [Tle] {
            rule.permitted.push(Wa);
        } else if self.is_legacy && rule.required == CRASHES {
            rule.permitted = ANY.to_vec();
        }
        Expectation {
            rules: vec![rule],
            first_failure_decides: self.is_legacy,
        }
    }

    fn rules_for_groups(&self, field: &Field) -> Result<Vec<Rule>> {
        let mut rules = Vec::new();
        for (pattern, group) in field.entries()? {
            if KEYS.contains(&pattern.as_str()) {
                continue;
            }
            let pattern = glob(&pattern, &group)?;
            let names = self.package.tests.iter().map(|it| it.name.clone());
            let tests = Vec::from_iter(names.filter(|it| matches(&pattern, Path::new(it))));
            if tests.is_empty() {
                return Err(group.error(msg!("package.matches_no_test")));
            }
            rules.push(Rule {
                tests: Some(tests.into_iter().collect()),
                ..rule(&group, Rule::new(ANY, &[]))?
            });
        }
        Ok(rules)
    }
}

/// The script that a folder of them starts from, if that is declared.
fn entry_point(
    program: &Path,
    name: &Path,
    declared: &[(GlobMatcher, Field)],
) -> Result<Option<PathBuf>> {
    for (_, field) in declared.iter().filter(|it| matches(&it.0, name)) {
        if let Some(entry) = field
            .get("entrypoint")?
            .text()?
            .filter(|it| it.ends_with(".py"))
            && let Ok(path) = named_file(program, &entry)
        {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

fn glob(pattern: &str, field: &Field) -> Result<GlobMatcher> {
    const MAX_LEN: usize = 256;
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    // Compiling a huge one would panic.
    let glob = glob.ok().filter(|_| pattern.len() <= MAX_LEN);
    Ok((glob.ok_or_else(|| field.error(msg!("package.bad_pattern")))?).compile_matcher())
}

/// A pattern for a folder holds for all that is in it.
fn matches(pattern: &GlobMatcher, path: &Path) -> bool {
    let mut paths = path.ancestors().filter(|it| *it != Path::new(""));
    paths.any(|it| pattern.is_match(it))
}

/// `usual`, with what `field` says in its place.
fn rule(field: &Field, mut usual: Rule) -> Result<Rule> {
    for (key, verdicts) in [
        ("permitted", &mut usual.permitted),
        ("required", &mut usual.required),
    ] {
        let list = field.get(key)?;
        if list.is_absent() {
            continue;
        }
        verdicts.clear();
        for value in list.words()? {
            let unknown = || list.error(msg!("package.unknown_value", value));
            verdicts.extend(named(&value).ok_or_else(unknown)?);
        }
    }
    Ok(usual)
}

/// By the format's names, or DOMjudge's.
fn named(verdict: &str) -> Option<&'static [Verdict]> {
    Some(match verdict.to_uppercase().replace('_', "-").as_str() {
        "AC" | "CORRECT" | "ACCEPTED" => &[Ac],
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => &[Wa],
        "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Tle],
        "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => CRASHES,
        "MEMORY-LIMIT" => &[Mle],
        "OUTPUT-LIMIT" => &[Ole],
        _ => return None,
    })
}

/// DOMjudge lets a source list the verdicts of which it gets one.
fn declared_in_source(source: &str) -> Option<Rule> {
    static LIST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"@EXPECTED_RESULTS@:([\w ,-]+)").expect("a fixed pattern"));
    let list = LIST.captures(source)?;
    let mut verdicts = Vec::from_iter(
        list[1]
            .split([' ', ','])
            .filter_map(named)
            .flatten()
            .copied(),
    );
    if verdicts.is_empty() {
        return None;
    }
    let may_pass = verdicts.contains(&Ac);
    verdicts.retain(|&it| it != Ac);
    let mut rule = Rule::fails_by(&verdicts);
    if may_pass {
        rule.required.clear();
    }
    Some(rule)
}
