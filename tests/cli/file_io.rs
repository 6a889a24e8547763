//! Programs that read and write files, under any names.

use crate::programs::{BUG, generator, problem, solved_by, summing};
use crate::support::{Folder, PYTHON, needs};

#[test]
fn whatever_a_program_opens_is_its_input_and_its_answer() {
    needs!("gcc");
    for opens in [
        r#"freopen("route.inp", "r", stdin); freopen("logic.ans", "w", stdout);"#,
        r#"freopen(".in", "r", stdin); freopen(".out", "w", stdout);"#,
        r#"char name[] = "SUM.???"; memcpy(name + 4, "INP", 3); freopen(name, "r", stdin);"#,
        r#"freopen("D:\\oi\\in.txt", "r", stdin); freopen("../out/a.txt", "w", stdout);"#,
        r#"freopen("input.txt", "r", stdin); puts("working"); stdout = fopen("output.txt", "w");"#,
        r#"freopen("a.in", "r", stdin); fputs("junk", fopen("debug.out", "w"));"#,
    ] {
        let folder = solved_by(summing(opens, ""));
        folder.every_way("--iters 20", |run| _ = run.exits(0));
        folder.write("sol.c", summing(opens, BUG));
        folder.run("--seed 1 --iters 300 --no-shrink").fails("WA");
    }
}

#[test]
fn a_full_path_neither_feeds_a_stale_input_nor_overwrites_a_file() {
    needs!("gcc");
    let folder = problem().with("in.txt", "1\n5\n").with("out.txt", "mine");
    let (input, output) = (folder.path("in.txt"), folder.path("out.txt"));
    let opens = format!(r#"freopen({input:?}, "r", stdin); freopen({output:?}, "w", stdout);"#);
    folder.write("sol.c", summing(&opens, ""));
    folder.write(
        "gen.c",
        generator(&format!(
            r#"srand(time(0)); freopen({input:?}, "w", stdout);"#
        )),
    );
    folder.every_way("--iters 30", |run| _ = run.exits(0));
    assert_eq!(
        [folder.read("in.txt"), folder.read("out.txt")],
        ["1\n5\n", "mine"]
    );
}

#[test]
fn a_solver_that_reads_only_a_file_elsewhere_is_refused() {
    needs!("gcc");
    let folder = problem().with("case.txt", "1\n5\n");
    folder.write(
        "sol.c",
        summing(
            &format!(r#"stdin = fopen({:?}, "r");"#, folder.path("case.txt")),
            "",
        ),
    );
    folder
        .run("--iters 9")
        .exits(2)
        .says("and not the input that it is given");
}

#[test]
fn streams_and_python_are_seen_too() {
    needs!("g++", PYTHON);
    let in_cpp = r#"#include <fstream>
        std::ifstream from(std::string("da") + "ta"); std::ofstream to("result");
        int main() { int sum = 0, value; for (from >> value; from >> value;) sum += value; to << sum; }"#;
    let in_python = "name = 'DA' + 'TA'\nprint(sum(map(int, open(name).read().split()[1:])), file=open(name * 2, 'w'))\n";
    for (name, source) in [("sol.cpp", in_cpp), ("sol.py", in_python)] {
        problem()
            .with(name, source)
            .every_way("--iters 5", |run| _ = run.exits(0));
    }
}

#[test]
fn a_file_that_only_switches_on_debugging_blames_nobody() {
    needs!("gcc");
    for (file, first) in [
        ("local", r#"if (fopen("local", "r")) puts("at home");"#),
        (
            "input.txt",
            r#"FILE *from = fopen("input.txt", "r"); if (from) stdin = from, puts("at home");"#,
        ),
    ] {
        let folder = solved_by(summing(first, ""));
        let run = folder.run("--iters 20");
        run.exits(0).says(&format!("add --input-file {file}"));
        let line = format!("--iters 20 --no-shrink --input-file {file}");
        folder.run(&line).fails("WA");
        let folder = solved_by(summing(first, BUG));
        folder.run("--seed 1 --iters 300 --no-shrink").fails("WA");
    }
}

#[test]
fn a_brute_finds_no_hidden_file_that_switches_on_debugging() {
    needs!("gcc");
    let brute = summing(r#"if (fopen(".local", "r")) puts("at home");"#, "");
    let folder = solved_by(summing("", "")).with("brute.c", brute);
    folder.run("--iters 20").exits(0);
}

#[test]
fn a_silent_solutions_file_is_its_answer_unless_that_should_be_empty() {
    needs!("gcc");
    let to_a_file = r#"fprintf(fopen("sum.txt", "w"), "%d", sum); return 0;"#;
    solved_by(summing("", to_a_file)).run("--iters 20").exits(0);
    let silent = "if (n % 2) return 0;";
    let traces = r#"fputs("here", fopen("trace.txt", "w"));"#;
    let folder = solved_by(summing(traces, silent)).with("brute.c", summing("", silent));
    folder.run("--seed 1 --iters 20").exits(0);
    let from_a_file = r#"freopen("sum.in", "r", stdin);"#;
    folder.write("sol.c", summing(from_a_file, to_a_file));
    folder.run("--seed 1 --iters 20 --no-shrink").fails("WA");
}

#[test]
fn a_script_that_goes_to_its_own_folder_changes_nothing_there() {
    needs!("gcc", PYTHON);
    let start = "import os, random\nhere = os.path.dirname(os.path.abspath(__file__))\n";
    let solves = "os.chdir(here)\nprint(sum(map(int, open('in.txt').read().split()[1:])) + int(open('zero').read()))";
    for opens in [
        "os.chdir(here)\nto = open('in.txt', 'w')",
        "to = open(here + '/case', 'w')",
        "open(here + '/case', 'w').close()\nassert not open(here + '/case').read()\nto = open('in.txt', 'w')",
    ] {
        let makes = format!("{start}{opens}\nprint(1, random.randrange(99), file=to)\nto.close()");
        let folder = Folder::new()
            .with("brute.c", summing("", ""))
            .with("gen.py", makes)
            .with("sol.py", format!("{start}{solves}"))
            .with("in.txt", "mine")
            .with("case", "mine")
            .with("zero", "0");
        folder.every_way("--iters 5", |run| _ = run.exits(0));
        assert_eq!([folder.read("in.txt"), folder.read("case")], ["mine"; 2]);
        assert!(!folder.path(".duipai-opened").exists());
    }
}
