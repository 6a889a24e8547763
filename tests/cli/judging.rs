//! Checkers and validators, each by its own protocol.

use crate::programs::{LEAST, c, problem, right, solved_by, summing, wrong};
use crate::support::{PYTHON, needs};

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
        folder.every_way(&format!("--iters 30 {flag}"), |run| _ = run.exits(0));
    }
    folder.write("sol.c", wrong());
    folder.every_way("--iters 500", |run| {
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
fn cms_and_syzoj_checkers() {
    needs!("gcc");
    let scoring = |full: u32| {
        format!(r#"printf("%d", got == want ? {full} : 0); fputs("not the sum", stderr);"#)
    };
    judges_by(checker(ANSWER, OUTPUT, &scoring(1)), "cms");
    judges_by(
        checker(
            r#"fopen("user_out", "r")"#,
            r#"fopen("answer", "r")"#,
            &scoring(100),
        ),
        "syzoj",
    );
}

#[test]
fn the_file_that_a_checker_scrutinises_is_the_solutions() {
    needs!("gcc");
    // The second number is only read from the solution's.
    let decide = |output: &str| {
        format!(
            r#"int twice = -1; fscanf({output}, "%*d %d", &twice); return got != want || twice != 2 * got;"#
        )
    };
    let doubling = |bug: &str| summing("", &format!(r#"printf("%d ", sum); sum *= 2; {bug}"#));
    for (output, answer, protocol) in [(OUTPUT, ANSWER, "testlib"), (ANSWER, OUTPUT, "hustoj")] {
        let folder = solved_by(doubling("sum++;"))
            .with("brute.c", doubling(""))
            .with("checker.c", checker(output, answer, &decide(output)));
        assert_eq!(
            folder.run("--iters 9 --no-shrink").fails("WA")["protocol"],
            protocol
        );
    }
}

#[test]
fn a_checker_that_asserts_on_the_output_is_not_taken_for_one_of_hustojs() {
    needs!("gcc");
    let decide = format!(
        r#"int twice = -1; fscanf({OUTPUT}, "%*d %d", &twice); assert(twice == 2 * got); return got != want;"#
    );
    let doubling = |bug: &str| summing("", &format!(r#"printf("%d ", sum); sum *= 2; {bug}"#));
    let folder = solved_by(doubling("sum++;"))
        .with("brute.c", doubling(""))
        .with("checker.c", checker(OUTPUT, ANSWER, &decide));
    folder
        .run("--iters 9")
        .exits(2)
        .says("the solution's output");
}

#[test]
fn a_checker_whose_verdict_is_only_a_word_is_refused() {
    needs!("gcc");
    let judged_by = |says: &str| {
        let decide = format!("if (got < 0) return 1; {says}");
        solved_by(wrong()).with("checker.c", checker(OUTPUT, ANSWER, &decide))
    };
    for says in [
        r#"puts(got == want ? "Correct" : "Incorrect");"#,
        r#"puts(got == want ? "Answer is correct" : "Answer is wrong");"#,
        r#"if (got != want) puts("Mismatch");"#,
    ] {
        let folder = judged_by(says);
        // One of the answers that the checker is tried on is 0.
        let run = folder.run("--iters 300 --seed 486610614");
        run.exits(2).says("Make it exit with 1");
    }
    let folder = judged_by("");
    let run = folder.run("--iters 5");
    run.exits(0).says("it rejects too little");

    let remarks = r#"if (abs(got - want) > 1) return 1; if (got != want) puts("Close");"#;
    let folder = judged_by(remarks).with("sol.c", right());
    folder.run("--iters 5").exits(0).never_says("too little");
}

#[test]
fn a_checkers_verdict_is_seen_though_it_is_a_word_of_the_answer() {
    needs!("gcc", PYTHON);
    let decides = summing("", r#"puts(sum % 2 ? "YES" : "NO"); return 0;"#);
    let checks = "import sys\ngot, want = (open(it).read().split() for it in sys.argv[2:4])\nprint('YES' if got == want else 'NO')\nsys.exit(len(got) != 1)";
    let folder = solved_by(decides.clone())
        .with("brute.c", decides)
        .with("checker.py", checks);
    let run = folder.run("--seed 1 --iters 5");
    run.exits(2).says(r#""YES" for a right output and "NO""#);
}

#[test]
fn full_points_are_what_the_brutes_answer_gets() {
    needs!("gcc");
    let decide =
        r#"fprintf(stderr, "debug\npoints %d not the sum", got == want ? 25 : 1); return 7;"#;
    judges_by(checker(OUTPUT, ANSWER, decide), "testlib");
}

#[test]
fn a_kattis_checker_gets_its_flags_last_and_may_ask_for_another_pass() {
    needs!("gcc");
    let decide = r#"if (strcmp(argv[4], "twice")) return 1;
        if (!access("feedback/seen", F_OK)) return got == 91 ? 42 : 43;
        fputs("1", fopen("feedback/seen", "w")); fputs("1 91", fopen("feedback/nextpass.in", "w")); return 42;"#;
    let folder = solved_by(right())
        .with("gen.c", c(r#"printf("1 %d", atoi(argv[1]) % 80);"#))
        .with("passes.c", checker("stdin", OUTPUT, decide));
    let line = "--checker 'passes.c twice' --iters 9 --no-shrink";
    folder.every_way(line, |run| _ = run.exits(0));
    folder.write("sol.c", wrong());
    folder.every_way(line, |run| _ = run.fails("WA"));
}

#[test]
fn a_checkers_crash_is_a_fault_that_shows_the_output() {
    needs!("gcc");
    let decide = r#"if (got == want + 1) { for (int i = 0; i < 99; i++) fputs("debug\n", stderr); assert(!"expected"); }
        return got != want;"#;
    let folder =
        solved_by(summing("", "sum++;")).with("checker.c", checker(OUTPUT, ANSWER, decide));
    let run = folder
        .run("--iters 9")
        .exits(2)
        .says("the solution's output")
        .says("expected");
    assert!(run.json["fault"]["output"].is_string(), "{run}");
}

#[test]
fn a_checker_that_needs_an_answer_blames_nobody_without_one() {
    needs!("gcc");
    let folder =
        solved_by(right()).with("checker.c", checker(OUTPUT, ANSWER, "return got != want;"));
    folder.remove("brute.c");
    folder
        .run("--iters 9")
        .exits(2)
        .says("goes by its answer file");
}

#[test]
fn letter_case_can_be_ignored_also_in_a_replay() {
    needs!("gcc");
    let folder = solved_by(summing(r#"puts("Yes");"#, crate::programs::BUG))
        .with("brute.c", summing(r#"puts("YES");"#, ""));
    folder
        .run("--seed 1 --failures minding")
        .exits(1)
        .says("--ignore-case");
    assert_eq!(
        folder.run("--seed 1 --ignore-case").fails("WA")["input"],
        LEAST
    );
    folder.write("sol.c", summing(r#"puts("yes");"#, ""));
    folder.run("replay").exits(0);
}

#[test]
fn a_checker_must_accept_the_brute_and_reject_something() {
    needs!("gcc");
    let folder = solved_by(right()).with("checker.c", c("return 1;"));
    folder.every_way("--iters 9", |run| {
        _ = run.exits(2).says("rejects the brute's own answer")
    });
    folder.write("checker.c", c(""));
    folder.every_way("--iters 9", |run| {
        _ = run.exits(2).says("would accept anything")
    });
}

#[test]
fn a_checker_can_judge_with_no_brute() {
    needs!("gcc");
    let decide = r#"FILE *in = fopen(argv[1], "r"); int n, value, got = -1; fscanf(in, "%d", &n); fscanf(fopen(argv[2], "r"), "%d", &got);
        while (n-- && fscanf(in, "%d", &value)) got -= value; return got != 0;"#;
    let folder = solved_by(wrong()).with("checker.c", c(decide));
    folder.remove("brute.c");
    folder.every_way("--iters 500", |run| {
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
        folder.every_way("--iters 30", |run| _ = run.exits(0));
        folder.write("validator.c", validator(50));
        folder.every_way("--iters 300", |run| _ = run.exits(2).says("invalid input"));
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

#[test]
#[cfg(not(target_os = "macos"))]
fn a_checker_that_parses_each_file_before_it_opens_the_next_gets_them_by_their_names() {
    needs!("gcc", PYTHON);
    for [input, answer, output] in [
        ["data.in", "std.out", "my.out"],
        ["input.txt", "answer.txt", "output.txt"],
    ] {
        let script = format!(
            "n, *a = map(int, open('{input}').read().split())\nassert len(a) == n\n\
             best = int(open('{answer}').read())\nexit(not 0 <= int(open('{output}').read()) <= best)"
        );
        let folder = solved_by(summing("", "sum /= 2;")).with("checker.py", script);
        let line = "--seed 1 --iters 50 --no-shrink --checker checker.py --protocol testlib";
        folder.run(line).exits(0);
        folder.write("sol.c", wrong());
        folder.run(line).fails("WA");
    }
}

#[test]
fn minus_one_and_fail_reject_only_if_that_is_what_nonsense_gets() {
    needs!("gcc");
    let folder = solved_by(wrong());
    let line = "--seed 1 --iters 300 --no-shrink --no-retry";
    for doubtful in ["-1", r#"(puts("FAIL"), 1)"#] {
        for (for_nonsense, exit) in [(doubtful, 1), ("1", 2)] {
            let decide = format!("return got < 0 ? {for_nonsense} : got != want ? {doubtful} : 0;");
            folder.write("checker.c", checker(OUTPUT, ANSWER, &decide));
            folder.run(line).exits(exit);
        }
    }
}
