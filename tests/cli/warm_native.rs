//! C and Python programs that are restored in place. No case may see anything of an earlier one.

use crate::programs::{LEAST, problem, solved_by, summing};
use crate::support::needs;

const LEAKS: &str = include_str!("sources/leaks.c");
/// What `-v` says when a case has left a warm process.
const LEFT: &str = "run again in a new one";
const DEMOTED: &str = "behaved differently from a fresh process";
const ONLY_WARM: &str = "failed only in a warm process";
/// Only a warm process has this descriptor.
const IS_WARM: &str = "(lseek(28, 0, SEEK_CUR) < 0 && errno == ESPIPE)";

fn probing(then: &str) -> String {
    LEAKS.to_owned() + &summing("", then)
}

#[test]
fn memory_registers_descriptors_and_the_clock_start_afresh() {
    needs!("gcc");
    for (tail, linking) in [("", "-static"), ("#include <pthread.h>\n", "-pthread")] {
        let folder = solved_by(probing("sum += has_leaked(sum);") + tail);
        let run = folder
            .run("--iters 1000 --seed 1 --jobs 1 --time-limit 20s -v")
            .exits(0)
            .says("sol.c runs in a warm process")
            .never_says(LEFT)
            .never_says("fallback");
        let is_linked = |line: &str| line.contains("solution sol.c:") && line.contains(linking);
        assert!(run.to_string().lines().any(is_linked), "{run}");
    }
}

#[test]
fn a_program_that_is_right_only_if_state_leaks_fails_without_an_audit() {
    needs!("gcc");
    let folder = solved_by(probing("sum += !has_leaked(sum) && most == 90;"));
    let run = folder.run("--iters 1000 --seed 1 --jobs 1");
    assert_eq!(run.count("audited"), 0);
    assert_eq!(run.never_says(DEMOTED).fails("WA")["input"], LEAST);
}

#[test]
fn what_cannot_be_undone_is_left_to_a_fork() {
    needs!("gcc");
    let head = "#include <pthread.h>\n#include <signal.h>\n#include <sys/stat.h>\n\
                static int runs; static void *work(void *nothing) { runs++; pause(); return nothing; }\n";
    let lasting = r#"pthread_t thread; switch (most % 5) {
        case 0: sum += signal(SIGUSR1, SIG_IGN) == SIG_IGN; break;
        case 1: sum += umask(0777) == 0777; break;
        case 2: sum += alarm(100) != 0; break;
        case 3: sum += access("proc", F_OK) == 0 || chdir("/"); break;
        case 4: sum += runs; pthread_create(&thread, NULL, work, NULL); }"#;
    solved_by(head.to_owned() + &summing("", lasting))
        .run("--iters 200 --seed 1 -v")
        .exits(0)
        .says(LEFT)
        .never_says(DEMOTED);
}

#[test]
fn a_difference_demotes_the_program_and_is_told() {
    needs!("gcc");
    let with = |then: String| solved_by("#include <errno.h>\n".to_owned() + &summing("", &then));
    let hidden = with(format!("sum += most == 90 && !{IS_WARM};")).run("--iters 300 --seed 1");
    assert_eq!(hidden.says(DEMOTED).fails("WA")["input"], LEAST);
    with(format!("sum += most == 90 && {IS_WARM};"))
        .run("--iters 300 --seed 1")
        .exits(0)
        .says("so it now runs by a fork server");
}

#[test]
fn limits_hold_after_many_good_cases() {
    needs!("gcc");
    for (rare, verdict) in [
        ("for (volatile int on = 1; on;) {}", "TLE"),
        (
            "static volatile char all[1 << 26]; for (int at = 0; at < 1 << 26; at += 999) all[at]++;",
            "MLE",
        ),
        ("for (;;) puts(\"more\");", "OLE"),
        ("*(volatile int *)0 = 1;", "RE"),
        ("return 3;", "RE"),
    ] {
        let limits = "--time-limit 400ms --memory-limit 32M --output-limit 1M";
        solved_by(summing("", &format!("if (sum == 333) {{ {rare} }}")))
            .run(&format!("--iters 9000 --seed 1 --no-shrink {limits}"))
            .never_says(DEMOTED)
            .fails(verdict);
    }
}

#[test]
fn python_starts_afresh_and_draws_anew() {
    needs!("gcc", "python3");
    let solution = "import builtins, math, random, sys
has_leaked = hasattr(builtins, 'left') or hasattr(math, 'left') or 'colorsys' in sys.modules
has_leaked |= sys.getrecursionlimit() > 5000
builtins.left = math.left = [0] * 300000
import colorsys
sys.setrecursionlimit(10**6)
sys.stdin.readline(), sys.stdin.seek(0)
print(sum(map(int, open(0).read().split()[1:])) + has_leaked + BUG)";
    let folder = problem().with("sol.py", solution.replace("BUG", "0"));
    let line = "--iters 300 --seed 1 --jobs 1 --time-limit 20s --no-shrink -v";
    folder
        .run(line)
        .exits(0)
        .says("sol.py runs in a warm process")
        .never_says(LEFT)
        .never_says("fallback");
    folder.write(
        "sol.py",
        solution.replace("BUG", "(random.random() < 0.02)"),
    );
    let run = folder.run(&line.replace("300", "3000"));
    assert_eq!(run.count("audited"), 0);
    run.fails("WA");
}

#[test]
fn a_crash_that_comes_by_chance_is_not_lost_in_a_second_try() {
    needs!("gcc");
    for crash in ["abort()", "*(volatile int *)0 = 1"] {
        let folder = problem().with("mark", "");
        let once = format!(
            r#"FILE *mark = fopen({:?}, "r+"); if (sum == 333 && fgetc(mark) == EOF) fputc(1, mark), fclose(mark), {crash};"#,
            folder.path("mark")
        );
        folder.write("sol.c", summing("", &once));
        let run = folder.run("--iters 9000 --seed 1 --no-shrink");
        assert_eq!(run.says(ONLY_WARM).fails("RE")["flaky"], true);
    }
}

#[test]
fn a_flaky_failure_that_recurs_in_a_new_process_is_not_put_down_to_warmth() {
    needs!("gcc");
    let folder = problem().with("count", "");
    let every_other_time = format!(
        r#"FILE *count = fopen({:?}, "a"); if (sum == 333) fputc(1, count), sum += ftell(count) % 2;"#,
        folder.path("count")
    );
    folder.write("sol.c", summing("", &every_other_time));
    let run = folder.run("--iters 9000 --seed 1 --jobs 1 --no-shrink");
    assert_eq!(run.never_says(ONLY_WARM).fails("WA")["flaky"], true);
}

#[test]
fn a_python_template_with_its_own_stdout_stays_warm() {
    needs!("gcc", "python3");
    let solution = "import datetime, os, sys
class Out:
    text = ''
    def write(self, more): self.text += more
    def flush(self): os.write(1, self.text.encode()); self.text = ''
sys.stdout = Out()
print(sum(map(int, sys.stdin.read().split()[1:])))";
    let run = problem()
        .with("sol.py", solution)
        .run("--iters 30 --time-limit 20s -v");
    run.exits(0).never_says(LEFT).never_says("fallback");
}
