//! `duipai test`, and runs in a package.

use serde_json::Value;

use crate::programs::{BUG, FORMAT, c, summing};
use crate::support::{Folder, Run, needs};

/// Accepts what `FORMAT` does, with this exit code.
fn validator(valid: i32) -> String {
    c(&format!(
        r#"int n, value;
        if (scanf("%d", &n) != 1 || n < 1 || n > 8) return 43;
        while (n--) if (scanf("%d", &value) != 1 || value < 0 || value > 99) return 43;
        return {valid};"#
    ))
}

fn kattis() -> Folder {
    Folder::new()
        .with("problem.yaml", "problem_format_version: 2025-09\n")
        .with("data/sample/1.in", "2\n1 2\n")
        .with("data/sample/1.ans", "3\n")
        .with("data/secret/big.in", "1\n95\n")
        .with("data/secret/big.ans", "95\n")
        .with("input_validators/check/check.c", validator(42))
        .with("submissions/accepted/sum.c", summing("", ""))
        .with("submissions/wrong_answer/bug.c", summing("", BUG))
}

/// Each solution's verdicts, test by test.
fn grid(run: &Run) -> Vec<String> {
    let verdicts = |test: &Value| {
        let results = test["results"].as_array().unwrap().iter();
        Vec::from_iter(results.map(|it| it["verdict"].as_str().unwrap())).join(" ")
    };
    let tests = run.json["tests"].as_array().unwrap().iter();
    Vec::from_iter(tests.map(|it| format!("{}: {}", it["name"].as_str().unwrap(), verdicts(it))))
}

#[test]
fn a_healthy_package_passes_in_every_report_and_is_left_alone() {
    needs!("gcc");
    let folder = kattis().with("submissions/accepted/Sum.kt", "");
    let before = folder.files("");
    let run = folder
        .run("test")
        .exits(0)
        .says("skipped submissions/accepted/Sum.kt");
    assert_eq!(grid(&run), ["sample/1: AC AC", "secret/big: AC WA"]);
    assert_eq!(run.json["test_limits"]["time_limit_ms"], 1000.0);
    assert_eq!(folder.files(""), before);

    folder.write("kept/run.json", &run.stdout);
    folder
        .run("report kept --junit out.xml --markdown out.md")
        .exits(0);
    assert!(
        folder
            .read("report.html")
            .contains(r#"<td class="verdict WA">WA "#)
    );
    assert!(folder.read("out.xml").contains(r#"tests="2""#));
    assert!(folder.read("out.xml").contains(r#"failures="0""#));
    assert!(folder.read("out.md").contains(r"| secret\/big | AC "));
}

#[test]
fn each_surprise_and_invalid_test_is_named() {
    needs!("gcc");
    let folder = kattis()
        .with("submissions/accepted/bug.c", summing("", BUG))
        .with("submissions/run_time_error/sum.c", summing("", ""))
        .with("data/secret/wide.in", "1\n100\n")
        .with("data/secret/wide.ans", "100\n");
    let run = folder
        .run("test --junit out.xml")
        .exits(1)
        .says(
            r#"accepted/bug.c is declared AC, but gets WA on secret/big: line 1 should have "95""#,
        )
        .says("run_time_error/sum.c is declared RE, but passes every test")
        .says("The test secret/wide is invalid");
    assert_eq!(grid(&run)[2], "secret/wide: ");
    assert!(folder.read("out.xml").contains(r#"failures="3""#));
}

#[test]
fn a_groups_arguments_reach_the_output_validator() {
    needs!("gcc");
    let within = r#"int said, right; scanf("%d", &said); fscanf(fopen(argv[2], "r"), "%d", &right);
        return abs(said - right) <= atoi(argv[4]) ? 42 : 43;"#;
    let folder = kattis()
        .with("output_validator/within.c", c(within))
        .with("data/test_group.yaml", "output_validator_args: ['0']");
    folder.run("test").exits(0);
    folder.write(
        "data/secret/test_group.yaml",
        "output_validator_args: ['1']",
    );
    folder.run("test").exits(1).says("bug.c is declared WA");
}

#[test]
fn weak_tests_are_named_and_export_mends_them() {
    needs!("gcc");
    let folder = kattis();
    folder.write("data/secret/big.in", "3\n5 0 5\n");
    folder.write("data/secret/big.ans", "10\n");
    folder.run("test").exits(1);
    // No stored value is above 5, so the bound of 99 has to come from the validator.
    let run = folder
        .run("--seed 1 --iters 300")
        .exits(1)
        .says("tests are weak");
    let failure = run.fails("WA");
    assert_eq!(
        (&failure["input"], &failure["validity"]),
        (&"1\n90\n".into(), &"validator".into())
    );
    folder.run("--seed 1 --iters 300 --expect").exits(0);
    folder.run("export --seed 1 --iters 300").exits(0);
    assert_eq!(folder.read("data/secret/duipai-1.ans"), "90\n");
    folder.run("test").exits(0);
    folder
        .run("export --seed 1 --iters 300")
        .exits(2)
        .says("cover already");
}

#[test]
fn polygons_command_lines_get_no_seed_until_a_run_wants_new_inputs() {
    needs!("gcc");
    let xml = r#"<problem><judging><testset name="tests">
        <time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <tests><test cmd="gen 7" method="generated"/></tests></testset></judging>
        <files><executables><executable><source path="files/gen.c"/></executable></executables></files>
        <assets><solutions><solution tag="accepted"><source path="bug.c"/></solution>
        <solution tag="main"><source path="sum.c"/></solution></solutions></assets></problem>"#;
    let generator = r#"printf("1\n%d\n", argc > 2 ? atoi(argv[2]) % 100 : atoi(argv[1]));"#;
    let folder = Folder::new()
        .with("p/problem.xml", xml)
        .with("p/files/gen.c", c(generator))
        .with("p/sum.c", summing("", ""))
        .with("p/bug.c", summing("", BUG))
        .with("mine.c", c(r#"puts("7");"#));
    assert_eq!(grid(&folder.run("test p").exits(0)), ["tests/01: AC AC"]);
    folder.run("test p --sol mine.c --html page.html").exits(0);
    assert!(folder.path("page.html").exists());
    let mut inside = folder.command("--seed 1 --iters 200 --expect --no-shrink");
    folder
        .finish(inside.current_dir(folder.path("p")))
        .exits(1)
        .says("the generator files/gen.c 7")
        .says("bug.c is declared AC, but gets WA");
}

#[test]
fn library_checkers_params_and_common_headers_are_found() {
    needs!("gcc");
    let info = "timelimit = 1.5\nchecker = 'check.c'\nverifier = 'verify.c'\n\
        [[tests]]\nname = 'up.c'\nnumber = 2\n[params]\nMOST = 9_0";
    let generator = c(r#"printf("%d\n%lld\n", ONE, MOST + atoi(argv[1]));"#);
    let checker = r#"int said; fscanf(fopen(argv[2], "r"), "%d", &said); return said != 90;"#;
    let folder = Folder::new()
        .with("common/one.h", "#define ONE 1\n")
        .with("a/b/info.toml", info)
        .with(
            "a/b/gen/up.c",
            format!("#include \"one.h\"\n#include \"../params.h\"\n{generator}"),
        )
        .with("a/b/verify.c", validator(0))
        .with("a/b/check.c", c(checker))
        .with("a/b/sol/correct.cpp", summing("", ""));
    let run = folder.run("test a/b").exits(1);
    assert_eq!(grid(&run), ["up_00: AC", "up_01: WA"]);
    assert!(!folder.path("a/b/params.h").exists());
}

#[test]
fn a_plain_folder_needs_only_tests_and_a_solution() {
    needs!("gcc");
    let folder = Folder::new().with("sol.c", summing("", BUG));
    folder.run("test").exits(2).says("no stored tests");
    folder.write("data/2.in", "\u{feff}1\r\n9\r\n");
    folder.write("data/2.out", "9\r\n");
    folder.write("data/10.in", "2\n0 3\n");
    folder.write("data/10.ans", "3");
    let run = folder
        .run(&format!("test {FORMAT}"))
        .exits(0)
        .says("never reaches 99");
    assert_eq!(grid(&run), ["data/2: AC", "data/10: AC"]);
    folder.pipe("infer", "").exits(0).says("a[n]: 0..9");

    folder.write("brute.c", summing("", ""));
    let line = format!("{FORMAT} --seed 1 --iters 200 --no-shrink");
    folder.run(&line).exits(1).says("tests are weak");
}

#[test]
fn a_contests_solutions_get_only_their_own_problems_tests() {
    needs!("gcc");
    let folder = Folder::new()
        .with("source/one/sum.c", summing("", ""))
        .with("source/one/seven.c", c(r#"puts("7");"#))
        .with("data/sum/sum1.in", "1\n2\n")
        .with("data/sum/sum1.out", "2\n")
        .with("data/seven/1.in", "1\n2\n")
        .with("data/seven/1.out", "7\n");
    let run = folder.run("test").exits(0);
    assert_eq!(grid(&run), ["data/seven/1: AC", "data/sum/sum1: AC"]);
}

#[test]
fn a_failure_under_one_groups_rules_is_not_lost_in_a_run() {
    needs!("gcc");
    let says = |word| c(&format!(r#"puts("{word}");"#));
    let folder = Folder::new()
        .with("problem.yaml", "limits: {time_limit: 1}")
        .with(
            "data/secret/a/testdata.yaml",
            "output_validator_flags: case_sensitive",
        )
        .with("submissions/accepted/a.c", says("YES"))
        .with("submissions/accepted/b.c", says("yes"));
    for group in ["a", "b"] {
        folder.write(&format!("data/secret/{group}/1.in"), "1\n");
        folder.write(&format!("data/secret/{group}/1.ans"), "YES\n");
    }
    let run = folder.run("--format 'n: 1..9' --iters 9 --expect").exits(1);
    run.says("b.c is declared AC, but gets WA on secret/a/1");
}

#[test]
fn two_accepted_solutions_that_disagree_are_not_exported() {
    needs!("gcc");
    let folder = kattis().with("submissions/accepted/bug.c", summing("", BUG));
    folder.write("data/secret/big.in", "3\n5 0 5\n");
    folder.write("data/secret/big.ans", "10\n");
    let line = "export --seed 1 --iters 300 --no-shrink";
    folder.run(line).exits(2).says("both declared right");
    assert_eq!(folder.files("data/secret"), ["big.ans", "big.in"]);
}

#[test]
fn nothing_but_the_package_declares_or_answers_for_a_named_solution() {
    needs!("gcc");
    let folder = Folder::new()
        .with("wa/sol.c", summing("", BUG))
        .with("wa/p/tests/1.in", "1\n95\n")
        .with("wa/p/tests/1.out", "95\n");
    let test = |line: &str| folder.finish(folder.command(line).current_dir(folder.path("wa")));
    test("test p --sol sol.c --format 'n: 1 .. 5; a[n]: 0..99'").exits(1);
    folder.remove("wa/p/tests/1.out");
    folder.write("wa/p/checker.c", c(""));
    test("test p --sol sol.c").exits(2).says("no answer");
}

#[test]
fn a_named_solution_is_never_skipped() {
    needs!("gcc");
    let folder = kattis().with("mine.cpp", "int main() {}");
    for command in ["test", "run --iters 5"] {
        let line = format!("{command} --sol mine.cpp --cxx no-such-compiler");
        folder
            .run(&line)
            .exits(2)
            .says("cannot find no-such-compiler");
    }
}

#[test]
fn a_plain_folder_that_declares_verdicts_is_stressed_as_a_package() {
    needs!("gcc");
    let folder = Folder::new()
        .with("std.c", summing("", ""))
        .with("solutions/wa/bug.c", summing("", BUG))
        .with("testdata/1.in", "3\n5 0 5\n")
        .with("testdata/1.out", "10\n");
    folder
        .run(&format!("export {FORMAT} --seed 1 --iters 300"))
        .exits(0)
        .says("tests are weak");
    assert_eq!(folder.read("testdata/2.in"), "1\n90\n");
    folder.run("test").exits(0);
}

#[test]
fn a_guessed_format_blames_no_accepted_solution() {
    needs!("gcc");
    let promised = summing("", "sum += n == 1 && most < 95;");
    let folder = kattis().with("submissions/accepted/z.c", promised);
    folder.remove("input_validators");
    let run = folder.run("--seed 1 --iters 300 --expect --no-shrink");
    run.exits(0).says("is a guess");
}

#[test]
fn a_brute_that_crashes_on_one_stored_test_is_still_checked_on_later_ones() {
    needs!("gcc");
    let brute = summing("", &format!("if (n == 3) abort(); {BUG}"));
    Folder::new()
        .with("brute.c", brute)
        .with("solutions/ac/sum.c", summing("", ""))
        .with("tests/1.in", "3\n5 0 5\n")
        .with("tests/1.out", "10\n")
        .with("tests/2.in", "1\n95\n")
        .with("tests/2.out", "95\n")
        .run(&format!("{FORMAT} --seed 1 --iters 300 --jobs 1"))
        .exits(2)
        .says("tests/2");
}

#[test]
fn an_export_is_never_put_among_the_samples() {
    needs!("gcc");
    for (stored, written) in [("data/1", "data/2.in"), ("down/1", "tests/1.in")] {
        let folder = Folder::new()
            .with("std.c", summing("", ""))
            .with("solutions/wa/bug.c", summing("", BUG))
            .with("sample/1.in", "1\n5\n")
            .with("sample/1.out", "5\n")
            .with(&format!("{stored}.in"), "3\n5 0 5\n")
            .with(&format!("{stored}.out"), "10\n");
        let run = folder.run(&format!("export {FORMAT} --seed 1 --iters 300"));
        run.exits(0);
        assert_eq!(folder.read(written), "1\n90\n");
    }
}

#[test]
fn a_test_stays_untidy_if_the_validator_wants_it_so() {
    needs!("gcc");
    let validator = c(r#"int n, value; scanf("%d %d", &n, &value); return getchar() != EOF;"#);
    let folder = Folder::new()
        .with("validator.c", validator)
        .with("std.c", summing("", ""))
        .with("1.in", "1\n5")
        .with("1.out", "5\n");
    folder.run("test").exits(0);
    let folder = folder.with("2.in", "1\n5\n").with("2.out", "5\n");
    folder.run("test").exits(1).says("The test 2 is invalid");
}

#[test]
fn luogus_limits_by_answer_and_lemons_hold() {
    needs!("gcc");
    let slow = summing("", "while (clock() < CLOCKS_PER_SEC / 4) {}");
    let folder = || {
        Folder::new()
            .with("sum.c", &slow)
            .with("data/sum/1.in", "1\n5\n")
            .with("data/sum/1.out", "5\n")
    };
    let lemon = r#"{"tasks": [{"testCases": [{"inputFiles": ["sum\\1.in"], "timeLimit": 50, "memoryLimit": 512}]}]}"#;
    for (name, config) in [
        ("data/config.yml", "sum/1.out: {timeLimit: 50}"),
        ("day1.cdf", lemon),
    ] {
        let run = folder().with(name, config).run("test").exits(1);
        assert_eq!(grid(&run), ["data/sum/1: TLE"]);
    }
    let binary = folder().with("day1.cdf", "\0\u{1}\u{2}");
    binary.run("test").exits(0).says("its limits are not used");
}

#[test]
fn listed_tests_that_differ_only_by_extension_keep_their_names() {
    needs!("gcc");
    let cases = "cases:\n- {input: A.I1, output: A.O}\n- {input: A.I2, output: A.O}";
    let folder = Folder::new()
        .with("config.yaml", cases)
        .with("std.c", summing("", ""))
        .with("A.I1", "1\n5\n")
        .with("A.I2", "2\n2 3\n")
        .with("A.O", "5\n");
    assert_eq!(grid(&folder.run("test").exits(0)), ["A.I1: AC", "A.I2: AC"]);
}
