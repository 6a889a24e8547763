//! Sources that were written on another machine.

use crate::programs::{LEAST, PRINT_INPUT, c, problem, solved_by, summing, wrong};
use crate::support::{PYTHON, needs};

#[test]
fn a_generator_from_windows_builds_and_follows_the_seed() {
    needs!("gcc");
    for (header, seed) in [
        ("windows.h", "srand(GetTickCount());"),
        (
            "sys/timeb.h",
            "struct _timeb now; _ftime(&now); srand(now.millitm);",
        ),
    ] {
        let source = format!(
            "#include <{header}>\n{}",
            c(&format!("{seed} {PRINT_INPUT}"))
        );
        let run = solved_by(wrong())
            .with("gen.c", source)
            .run("--seed 1 --iters 300");
        assert_eq!(run.never_says("warning:").fails("WA")["input"], LEAST);
    }
}

#[test]
fn a_solution_is_ported_with_a_warning() {
    needs!("g++");
    for (first, then, warning) in [
        (
            "",
            r#"printf("%I64d", sum * (1LL << 32)); return 0;"#,
            "%I64d",
        ),
        (
            "__int64 unused;",
            r#"printf("%lld", sum * (1LL << 32)); return 0;"#,
            "of Windows",
        ),
        (
            "",
            r#"std::cout << sum * (1LL << 32); return 0;"#,
            "lacks an #include",
        ),
    ] {
        let folder = problem()
            .with(
                "brute.c",
                summing("", r#"printf("%lld", sum * (1LL << 32)); return 0;"#),
            )
            .with("sol.cpp", summing(first, then));
        folder
            .run("--iters 20")
            .exits(0)
            .says(warning)
            .says("Linux judge");
    }
    let void = summing("", r#"if (n % 2) { printf("%d", sum); return 0; }"#)
        .replace("int main", "void main")
        .replace("return 0", "return");
    problem()
        .with("sol.c", void.replace("return;\n}", "}"))
        .run("--iters 20")
        .exits(0)
        .says("void main");
    let clash = summing("", "") + "long long random() { return 4; }\n";
    problem()
        .with("sol.cpp", clash)
        .run("--iters 20")
        .exits(0)
        .says("declares random");
    let untyped = summing("", "") + "struct S { operator<(S) const { return 0; } };\n";
    let run = problem().with("sol.cpp", untyped).run("--iters 20");
    run.exits(0).says("-fms-extensions");
}

#[test]
fn a_missing_library_gets_a_line_of_advice() {
    needs!("gcc", "rustc", PYTHON);
    for (name, source, advice) in [
        (
            "sol.c",
            "#include \"testlib.h\"",
            "--flags=-Ipath/to/testlib",
        ),
        ("sol.c", "#include <atcoder/all>", "AtCoder Library"),
        ("sol.py", "print input()", "That is Python 2"),
        (
            "sol.c",
            "int solve(void);\nint main() { return solve(); }",
            "If a grader calls",
        ),
        (
            "sol.rs",
            "use proconio::input;\nfn main() {}",
            "cargo build",
        ),
    ] {
        problem().with(name, source).run("").exits(2).says(advice);
    }
}
