//! A folder with no manifest: inputs beside their answers, and programs among them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{MAX_TESTS, Package, Solution, StoredTest};
use crate::files::{self, files_in};
use crate::model::Verdict::{Ac, Mle, Re, Tle};
use crate::model::{Error, Message, Result, Role, msg};
use crate::problem::discover::{Folder, Hint, Kind, Name};
use crate::problem::expectation::{Expectation, Rule};
use crate::problem::samples::answer_beside;
use crate::toolchain::Language;

const DEPTH: usize = 3;
/// Every source below one of these is a solution. Lemon keeps each contestant's in the last.
const SOLUTION_FOLDERS: [&str; 6] = ["submissions", "solutions", "sols", "sol", "std", "source"];
/// Tests are looked for in the folder itself, and below these. Others may hold other problems.
const TEST_FOLDERS: [&str; 6] = ["test", "tests", "data", "testdata", "testcases", "cases"];
/// And below these, which the contestants get to see.
const SAMPLE_FOLDERS: [&str; 3] = ["sample", "samples", "down"];

/// `named` are the solutions that the user has named.
pub fn read(named: &[String]) -> Result<Package> {
    let here = Folder::read(Path::new("."))?;
    let mut package = Package {
        tests: tests(&here)?,
        ..Package::default()
    };
    add_programs(&mut package, &here)?;
    package.apply_judges_config(Path::new(""))?;
    if package.tests.len() > MAX_TESTS {
        return Err(msg!("package.too_many", limit = MAX_TESTS).into());
    }
    let mut solutions = Vec::from_iter(package.solutions.iter().map(|it| it.path.clone()));
    solutions.extend_from_slice(named);
    keep_problems_apart(&mut package.tests, &solutions);
    let judging = &package.judging;
    let mut helpers = package
        .validators
        .iter()
        .chain(&judging.checker)
        .chain(&judging.interactor);
    if let Some(name) = helpers.next()
        && package.tests.iter().any(|it| it.only_for.is_some())
    {
        return Err(msg!("package.several_problems", name).into());
    }
    // A checker among the tests may want the `testlib.h` at the top.
    if Path::new("testlib.h").is_file() {
        package
            .extras
            .include_folders
            .push(std::env::current_dir()?);
    }
    Ok(package)
}

/// All the files in those of these folders that exist.
fn files_below(folders: &[&str]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for folder in folders.iter().map(Path::new).filter(|it| it.is_dir()) {
        paths.extend(files_in(folder, DEPTH).map_err(Error::reading(folder))?);
    }
    paths.retain(|it| !files::name(it).starts_with('.'));
    Ok(paths)
}

fn tests(here: &Folder) -> Result<Vec<StoredTest>> {
    let mut paths = files_in(Path::new("."), 0)?;
    paths.extend(files_below(&TEST_FOLDERS)?);
    paths.extend(files_below(&SAMPLE_FOLDERS)?);
    let mut tests = Vec::new();
    for path in paths {
        let (name, file) = (files::as_text(&path), files::name(&path));
        let answer = if file.starts_with('.') || here.is_left_over(&name) {
            continue;
        } else if files::has_extension(&path, "in") {
            answer_beside(here, &path).filter(|it| !is_binary(it))
        } else if let Some(answer) = other_spelling(&file).filter(|it| *it != file) {
            Some(path.with_file_name(answer)).filter(|it| it.is_file())
        } else {
            continue;
        };
        // One at the top with no answer is more likely what a program was last tried on.
        if answer.is_some() || (name != file && files::has_extension(&path, "in")) {
            tests.push(StoredTest::of_files(path, answer));
        }
    }
    tests.sort_by(|a, b| natord::compare(&a.name, &b.name));
    tests.sort_by_key(|it| !is_among_samples(Path::new(&it.name)));
    Ok(tests)
}

pub fn is_among_samples(path: &Path) -> bool {
    path.iter()
        .any(|part| SAMPLE_FOLDERS.iter().any(|it| part == *it))
}

/// The answer's name, for an input named as `input1.txt` or `A1.IN` is.
fn other_spelling(input: &str) -> Option<String> {
    if let Some(stem) = input.strip_suffix(".IN") {
        return Some(format!("{stem}.OUT"));
    }
    let is_numbered = input.contains(|it: char| it.is_ascii_digit());
    (is_numbered && input.ends_with(".txt")).then(|| input.replace("input", "output"))
}

/// As `a.out` often is.
fn is_binary(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    crate::text::without_bom(&start).contains(&0)
}

fn add_programs(package: &mut Package, here: &Folder) -> Result<()> {
    let (mut solutions, mut unused) = (Vec::new(), Vec::new());
    // Luogu, Hydro and Lemon keep the checker with the data.
    let mut beside_tests = Vec::new();
    let inputs = package.tests.iter().map(|it| Path::new(&it.name));
    for folder in BTreeSet::from_iter(inputs.filter_map(Path::parent)) {
        if folder != Path::new("") {
            beside_tests.extend(Folder::read(folder)?.sources);
        }
    }
    for source in here.sources.iter().chain(&beside_tests) {
        let (path, judging) = (source.path.clone(), &mut package.judging);
        let slot = match source.kind {
            Kind::Plays(Role::Checker) => &mut judging.checker,
            Kind::Plays(Role::Interactor) => &mut judging.interactor,
            Kind::Plays(Role::Validator) => {
                package.validators.push(path);
                continue;
            }
            Kind::Plays(Role::Solution) | Kind::GeneratorOrSolver => {
                if source.name.hint != Some(Hint::Generator) {
                    solutions.push(path);
                }
                continue;
            }
            Kind::Idle => {
                unused.push(path);
                continue;
            }
            _ => continue,
        };
        slot.get_or_insert(path);
    }
    if !unused.is_empty() {
        let files = Message::list_of(unused);
        package.skipped.push(msg!("package.no_role", files));
    }
    let mut others = Vec::from_iter(here.unknown.iter().map(PathBuf::from));
    others.extend(files_below(&SOLUTION_FOLDERS)?);
    for path in others {
        let is_source = Language::of(&path).is_some() || Language::is_unknown(&path);
        if is_source && package.keeps(&path) {
            solutions.push(files::as_text(&path));
        }
    }
    solutions.sort_by_key(|it| Name::of(it).hint != Some(Hint::Standard));
    package.solutions = solutions.into_iter().map(solution).collect();
    Ok(())
}

fn solution(path: String) -> Solution {
    let expectation = match Expectation::of_folder(&path) {
        Some(declared) => declared,
        // Large tests are not meant for a brute, but it must not be wrong.
        None if Name::of(&path).is_a_brutes() => Rule::new(&[Ac, Tle, Re, Mle], &[]).into(),
        None => Expectation::accepted(),
    };
    Solution::new(path, expectation)
}

/// In a contest's folder, `data/tree/1.in` and `tree1.in` are for `tree.cpp`, and not for `sum.cpp`.
fn keep_problems_apart(tests: &mut [StoredTest], solutions: &[String]) {
    let stem = |solution: &String| Name::of(solution).whole;
    let stems = BTreeSet::from_iter(solutions.iter().map(stem));
    let problem_of = |test: &StoredTest| {
        let name = test.name.to_lowercase();
        let parts = name.split('/').flat_map(|part| {
            [
                part,
                part.trim_end_matches(|it: char| it.is_ascii_digit() || "-_".contains(it)),
            ]
        });
        parts.map(String::from).find(|it| stems.contains(it))
    };
    let problems = BTreeSet::from_iter(tests.iter().filter_map(problem_of));
    if problems.len() < 2 {
        return;
    }
    for test in tests {
        if let Some(own) = problem_of(test) {
            let is_for = |it: &&String| stem(it) == own || !problems.contains(&stem(it));
            test.only_for = Some(solutions.iter().filter(is_for).cloned().collect());
        }
    }
}
