//! Undefined behaviour that a plain build gets away with.

use crate::programs::{REJECTS_NONSENSE, brute_up_to, c, right, solved_by, summing, up_to};
use crate::support::needs;

const PHASE: &str = "--seed 1 --phases undefined";
const ONE_SHORT: &str = "static volatile int cells[2][4];\ncells[0][n % 5] = 1;";
const HASH: &str = "volatile int hash = 2000000000;\nhash += hash;";

#[test]
fn a_memory_error_quotes_its_line_and_replays() {
    needs!("gcc");
    let folder = solved_by(summing("", ONE_SHORT));
    let run = folder.run(PHASE);
    let failure = run.fails("RE");
    assert_eq!(failure["input"], "4\n1 1 1 1\n");
    assert_eq!(failure["check"]["undefined"]["build"], "checked");
    run.says("undefined behaviour")
        .says(": cells[0][n % 5] = 1;")
        .says("The plain build answered rightly");

    folder.run("replay failures").exits(1).says("cells[0]");
    let run = folder.run("--seed 1 --no-undefined --time 300ms");
    run.exits(0).says("--no-undefined turns it off");
    folder.write("sol.c", right());
    folder.run("replay failures").exits(0);
}

#[test]
fn an_answer_that_depends_on_the_build_fails_with_the_compilers_warning() {
    needs!("gcc");
    let folder = solved_by(summing("", "int carry;\nsum += carry;"));
    let run = folder.run(&format!("{PHASE} --no-shrink"));
    assert_eq!(run.fails("WA")["check"]["undefined"]["build"], "poisoned");
    run.says("depends on the build").says("uninitialized]");
}

#[test]
fn an_overflow_is_a_warning_where_answers_are_right_and_a_failure_where_nobody_knows() {
    needs!("gcc");
    let line = format!("{PHASE} --no-shrink --no-retry");
    let late = format!("{HASH}\nvolatile int total = 2147483647 - 400;\ntotal += n;");
    let folder = up_to("500", brute_up_to(100), summing("", &late));
    let run = folder.run(&line);
    let failure = run.fails("RE");
    assert_eq!(
        failure["check"]["undefined"]["harmless"][0],
        "hash += hash;"
    );
    run.says("warning: sol.c has undefined arithmetic")
        .says(": total += n;")
        .says("could not be checked");

    folder.write("sol.c", summing("", HASH));
    folder.run("replay failures").exits(0);
}

#[test]
fn a_built_in_problem_gets_this_phase_too() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() {\nstatic volatile int cells[2][1];\nvolatile int at = 1;\ncells[0][at] = 1;\nputs(\"0\");\n}\n";
    let folder = solved_by(source.to_owned()).with("accept.c", c(REJECTS_NONSENSE));
    let run = folder.run(&format!(
        "p3956 --sol sol.c --checker accept.c {PHASE} --no-shrink"
    ));
    run.exits(1).says("sol.c:5");
}

#[test]
fn a_source_that_cannot_be_instrumented_is_only_left_out() {
    needs!("gcc");
    let refuses = "\n#ifdef __SANITIZE_ADDRESS__\n#error\n#endif\n";
    let run = solved_by(summing(refuses, "")).run(&format!("{PHASE} --iters 20"));
    run.exits(0).says("could not be built with instrumentation");
}

#[test]
fn sanitizers_that_cannot_start_blame_nobody() {
    needs!("gcc");
    let folder = solved_by(right());
    let script = format!("ulimit -v 8000000; duipai {PHASE} --iters 20");
    let run = folder.finish(folder.program("bash").args(["-c", &script]));
    run.exits(0).says("could not be built with instrumentation");
}
