//! Sources that were written on another machine.

use crate::programs::{LEAST, PRINT_INPUT, c, problem, solved_by, summing, wrong};
use crate::support::{Folder, PYTHON, needs};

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
        ("sol.py", "print input()\nnonlocal x", "That is Python 2"),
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

#[test]
fn sources_that_only_python_2_compiles_are_run_with_that() {
    needs!("python2");
    let solver = |answer| format!("n = int(raw_input())\nprint {answer}\n");
    let folder = Folder::new()
        .with(
            "gen.py",
            "from random import *\nprint randint(1, 10 ** 6)\n",
        )
        .with(
            "brute.py",
            "import atexit\nn = int(raw_input())\ndef end(): print n / 2\natexit.register(end)",
        )
        .with("sol.py", solver("n >> 1 if n % 3 else 0"));
    let line = "--seed 1 --iters 50 --no-shrink --no-retry";
    let run = folder.run(line).says("gen.py does not compile as Python 3");
    assert_eq!(
        run.fails("WA")["input"],
        folder.run(line).fails("WA")["input"]
    );

    folder.write(
        "gen.py",
        "import sys\nprint 1\nopen(sys.path[0] + '/sol.py', 'w')\n",
    );
    folder
        .run(line)
        .exits(2)
        .says("may not start programs or change");
    assert!(folder.read("sol.py").contains("raw_input"));
    folder.write("gen.py", "if 1:\n\tpass\n        print(1)\n");
    folder.run(line).exits(2).says("TabError");
    folder.write("gen.py", "import os\nprint 1\nos.system('echo')\n");
    folder.run(line).exits(2).says("That is Python 2");
}
