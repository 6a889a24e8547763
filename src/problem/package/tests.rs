use std::fs;

use tempfile::TempDir;

use super::*;
use crate::judge::{Mode, Tolerance};
use crate::model::Lang;
use crate::model::Verdict::{Ac, Tle, Wa};

const KATTIS: [(&str, &str); 5] = [
    ("problem.yaml", "problem_format_version: 2025-09"),
    ("data/secret/easy/1.in", ""),
    ("data/secret/easy/1.ans", ""),
    ("data/secret/hard/1.in", ""),
    ("data/secret/hard/1.ans", ""),
];
const POLYGON: &str = r#"<problem><judging><testset>
<time-limit>1000</time-limit><memory-limit>1000000</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><tests><test/></tests></testset></judging>
<assets><solutions><solution tag="main"><source path="a.cpp"/></solution></solutions></assets></problem>"#;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn read(files: &[(&str, &str)]) -> Result<Package, String> {
    match Package::described_in(folder(files).path()) {
        Ok(package) => Ok(package.unwrap()),
        Err(error) => Err(error.message().render(Lang::En)),
    }
}

fn kattis(more: &[(&str, &str)]) -> Result<Package, String> {
    read(&[&KATTIS, more].concat())
}

#[test]
fn a_damaged_manifest_is_named_with_its_field() {
    let yaml = |text| kattis(&[("problem.yaml", text)]);
    let xml = |old, new| {
        let text = POLYGON.replace(old, new);
        read(&[("problem.xml", &text), ("tests/01", ""), ("a.cpp", "")])
    };
    let toml = |text| read(&[("info.toml", text)]);
    assert!(xml("", "").is_ok());
    for (package, words) in [
        (
            yaml("limits: {time_limit: soon}"),
            "problem.yaml: limits.time_limit: ",
        ),
        (yaml("limits: 3"), "problem.yaml: limits: expected keys"),
        (yaml("limits: ["), "problem.yaml: "),
        (yaml("type: submit-answer"), "problem.yaml: type: "),
        (yaml("validation: custom"), "problem.yaml: validation: "),
        (
            yaml("validator_flags: float_tolerance"),
            "problem.yaml: validator_flags: ",
        ),
        (
            yaml("problem_format_version: 2040-01"),
            "problem_format_version: ",
        ),
        (kattis(&[("data/sample/1.in", "")]), "1.ans"),
        (
            xml(">1000<", ">-1<"),
            "problem.xml:1: problem/judging/testset/time-limit: ",
        ),
        (
            xml("\"main\"", "\"odd\""),
            "problem.xml:4: problem/assets/solutions/solution/@tag: ",
        ),
        (xml("a.cpp", "../a.cpp"), "outside the package"),
        (xml("%02d", "%03d"), "tests/001"),
        (xml("</problem>", ""), "problem.xml: "),
        (xml("<test/>", &"<a>".repeat(9999)), "nested"),
        (
            toml("[[tests]]\nname = 'a.cpp'"),
            "info.toml: tests[0].number: ",
        ),
        (
            toml("[[tests]]\nname = 'a.cpp'\nnumber = 1"),
            "info.toml: tests[0].name: ",
        ),
        (
            toml("[[tests]]\nname = 'a.cpp'\nnumber = 999999999"),
            "limit",
        ),
    ] {
        let said = package.unwrap_err().replace('\\', "/");
        assert!(said.contains(words), "{words} in {said}");
    }
}

#[test]
fn a_group_inherits_the_nearest_flags() {
    let package = kattis(&[
        (
            "problem.yaml",
            "\u{feff}validator_flags: case_sensitive\r\n",
        ),
        (
            "data/testdata.yaml",
            "output_validator_flags: float_tolerance 0.5",
        ),
        (
            "data/secret/hard/testdata.yaml",
            "output_validator_flags: float_absolute_tolerance 1",
        ),
    ]);
    let tolerances = package.unwrap().tests.into_iter().map(|test| {
        let comparison = test.comparison.unwrap();
        assert!(!comparison.ignore_case);
        let Tolerance { absolute, relative } = comparison.tolerance.unwrap();
        (absolute, relative)
    });
    assert_eq!(Vec::from_iter(tolerances), [(0.5, 0.5), (1.0, 0.0)]);
}

#[test]
fn submissions_are_declared_by_folder_pattern_and_comment() {
    let declared = "partial/*.{c,py}:\n  secret/easy: {permitted: [AC]}\n  secret/h*: {required: [TLE]}\n\
        accepted/z.py: {model_solution: true}";
    let package = kattis(&[
        ("submissions/submissions.yaml", declared),
        ("submissions/accepted/a.cpp", ""),
        ("submissions/accepted/z.py", ""),
        (
            "submissions/mixed/a.c",
            "// @EXPECTED_RESULTS@: CORRECT, TIMELIMIT\n",
        ),
        ("submissions/partial/a.c", ""),
    ]);
    let solutions = package.unwrap().solutions;
    let labels = solutions
        .iter()
        .map(|it| it.expectation.label().render(Lang::En));
    assert_eq!(Vec::from_iter(labels), ["AC", "AC", "AC/TLE", "TLE"]);
    assert!(solutions[0].path.ends_with("z.py"));
    let is_surprised = |easy, hard| {
        let results = [("secret/easy/1", easy), ("secret/hard/1", hard)];
        solutions[3].expectation.surprise(&results).is_some()
    };
    assert!(!is_surprised(Ac, Tle) && is_surprised(Wa, Tle) && is_surprised(Ac, Ac));
}

#[test]
fn a_time_limit_is_stated_or_follows_from_the_solutions() {
    let limit = |files: &[(&str, &str)], slowest| {
        let package = kattis(files).unwrap();
        let timed = package
            .timing
            .map(|it| it.limit_for(Duration::from_millis(slowest)));
        package.judging.time_limit.xor(timed).unwrap().as_millis()
    };
    assert_eq!(limit(&[], 0), 1000);
    assert_eq!(limit(&[], 700), 2000);
    assert_eq!(limit(&[("problem.yaml", "")], 700), 4000);
    assert_eq!(
        limit(
            &[("domjudge-problem.ini", "name=x\ntimelimit = '1.5'\n")],
            9
        ),
        1500
    );
}

#[test]
fn hydros_and_luogus_limits_are_read_for_each_test() {
    let hydro = "time: 2s\nchecker_type: strict\nsubtasks:\n- memory: 64m\n  cases:\n  - {input: a.txt, output: b.txt, time: 300}";
    let luogu = "a.txt: {timeLimit: 300, memoryLimit: 65536}";
    for (name, config, mode) in [
        ("config.yaml", hydro, Mode::Exact),
        ("config.yml", luogu, Mode::Lines),
    ] {
        let root = folder(&[(name, config), ("a.txt", ""), ("b.txt", "")]);
        let input = Input::File(root.path().join(".").join("a.txt"));
        let mut package = Package::default();
        package
            .tests
            .push(StoredTest::new("a".to_owned(), input, None));
        package.apply_judges_config(root.path()).unwrap();
        let [test] = &package.tests[..] else {
            panic!("{package:?}");
        };
        assert_eq!(test.time_limit, Some(Duration::from_millis(300)));
        assert_eq!(
            (test.memory_limit, package.judging.compare),
            (Some(64 << 20), Some(mode))
        );
    }
}
