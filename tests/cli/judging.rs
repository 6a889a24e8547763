//! Checkers and validators, each by its own protocol.

use crate::programs::{LEAST, c, problem, right, solved_by, summing, wrong};
use crate::support::needs;

/// Reads the two answers into `got` and `want`, from the streams given, and then decides.
fn checker(got: &str, want: &str, decide: &str) -> String {
    c(&format!(
        r#"int got = -1, want = -2; fscanf({got}, "%d", &got); fscanf({want}, "%d", &want); {decide}"#
    ))
}

fn judges_by(source: String, protocol: &str) {
    // Only a checker would accept this.
    let folder = solved_by(summing("", r#"printf("%d and more\n", sum); return 0;"#))
        .with("checker.c", source);
    for flag in [String::new(), format!("--protocol {protocol}")] {
        folder.both_ways(&format!("--iters 30 {flag}"), |run| _ = run.exits(0));
    }
    folder.write("sol.c", wrong());
    folder.both_ways("--iters 500", |run| {
        let failure = run.says("not the sum").fails("WA");
        assert_eq!([&failure["input"], &failure["protocol"]], [LEAST, protocol]);
    });
    folder.run("replay failures").exits(1).says("not the sum");
}

const OUTPUT: &str = r#"fopen(argv[2], "r")"#;
const ANSWER: &str = r#"fopen(argv[3], "r")"#;

#[test]
fn testlib_checkers() {
    needs!("gcc");
    let decide = r#"if (argc > 5) return 3; if (got != want) return fputs("wrong answer not the sum", stderr), 1;"#;
    judges_by(checker(OUTPUT, ANSWER, decide), "testlib");
}

#[test]
fn testlib_partial_scores_exit_with_zero() {
    needs!("gcc");
    judges_by(
        checker(
            OUTPUT,
            ANSWER,
            r#"if (got != want) fputs("partially correct (0) not the sum", stderr);"#,
        ),
        "testlib",
    );
}

#[test]
fn kattis_checkers() {
    needs!("gcc");
    let decide = r#"char path[999]; sprintf(path, "%sjudgemessage.txt", argv[3]);
        if (got == want) return 42; return fputs("not the sum", fopen(path, "w")), 43;"#;
    judges_by(checker("stdin", OUTPUT, decide), "kattis");
}

#[test]
fn lemon_checkers() {
    needs!("gcc");
    let decide = r#"fputs(got == want ? argv[4] : "0", fopen(argv[5], "w")); fputs("not the sum", fopen(argv[6], "w"));"#;
    judges_by(checker(OUTPUT, ANSWER, decide), "lemon");
}

#[test]
fn a_checker_must_accept_the_brute_and_reject_something() {
    needs!("gcc");
    let folder = solved_by(right()).with("checker.c", c("return 1;"));
    folder.both_ways("--iters 9", |run| {
        _ = run.exits(2).says("rejects the brute's own answer")
    });
    folder.write("checker.c", c(""));
    folder.both_ways("--iters 9", |run| _ = run.says("may accept anything"));
}

#[test]
fn a_checker_can_judge_with_no_brute() {
    needs!("gcc");
    let decide = r#"FILE *in = fopen(argv[1], "r"); int n, value, got = -1; fscanf(in, "%d", &n); fscanf(fopen(argv[2], "r"), "%d", &got);
        while (n-- && fscanf(in, "%d", &value)) got -= value; return got != 0;"#;
    let folder = solved_by(wrong()).with("checker.c", c(decide));
    folder.remove("brute.c");
    folder.both_ways("--iters 500", |run| {
        assert_eq!(run.fails("WA")["input"], LEAST)
    });
}

#[test]
fn validators_speak_either_protocol() {
    needs!("gcc");
    for (valid, invalid) in [(0, 3), (42, 43)] {
        let validator = |least: u32| {
            summing(
                "",
                &format!("return most >= {least} && n > 0 ? {valid} : {invalid};"),
            )
        };
        let folder = problem()
            .with("sol.c", right())
            .with("validator.c", validator(0));
        folder.both_ways("--iters 30", |run| _ = run.exits(0));
        folder.write("validator.c", validator(50));
        folder.both_ways("--iters 300", |run| _ = run.exits(2).says("invalid input"));
    }
}

#[test]
fn a_checker_that_only_prints_its_verdict_is_heard() {
    needs!("gcc");
    judges_by(
        checker(
            OUTPUT,
            ANSWER,
            r#"puts(got == want ? "AC" : "WA: not the sum");"#,
        ),
        "testlib",
    );
}

#[test]
fn a_checker_or_tolerance_that_was_left_out_is_pointed_to() {
    needs!("gcc");
    let folder =
        solved_by(summing("", r#"printf("%d.0", sum); return 0;"#)).with("checker.c", c(""));
    let run = folder
        .run("--gen gen.c --brute brute.c --sol sol.c --no-shrink")
        .exits(1);
    run.says("the checker checker.c is in this folder")
        .says("--float 1e-6");
}
