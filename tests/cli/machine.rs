//! The machine is never the solution's fault, nor its cover.

use std::fs;

use rustix::process::Signal;

use crate::programs::{FORMAT, problem, right, solved_by, summing};
use crate::support::{Folder, PYTHON, Run, eventually, needs};

fn in_a_shell(folder: &Folder, script: &str) -> Run {
    folder.finish(folder.program("sh").args(["-c", script]))
}

#[test]
fn a_damaged_cache_entry_is_built_again() {
    needs!("gcc");
    let folder = solved_by(right());
    for damage in [
        "true",
        "truncate -s 9000 cache/*/program cache/*/judged",
        "rm cache/*/in-use.lock",
    ] {
        in_a_shell(
            &folder,
            &format!("{damage} && DUIPAI_CACHE=cache duipai --iters 5"),
        )
        .exits(0);
    }
}

#[test]
fn a_build_is_stale_once_any_file_that_it_would_read_has_changed() {
    needs!("gcc");
    let source = format!(
        "#include \"bias.h\"\nint more(void);\n{}",
        summing("", "sum += BIAS + more();")
    );
    let folder = solved_by(source)
        .with("old/bias.h", "#define BIAS 0")
        .with("new/bias.h", "#define BIAS 1")
        .with("lib/more.c", "int more(void) { return 0; }");
    let code = |headers: &str| {
        let mut command = folder.command("--iters 5 --no-shrink --no-retry --flags lib/more.c");
        folder
            .finish(command.env("CPATH", folder.path(headers)))
            .code
            .unwrap()
    };
    assert_eq!([code("old"), code("new")], [0, 1]);
    folder.write("bias.h", "#define BIAS -1");
    assert_eq!(code("old"), 1);
    folder.write("lib/more.c", "int more(void) { return 1; }");
    assert_eq!(code("old"), 0);
}

#[test]
fn a_class_runs_with_few_descriptors() {
    needs!("gcc");
    let folder = problem();
    for student in 0..20 {
        folder.write(&format!("class/{student}/sum.c"), right());
    }
    in_a_shell(
        &folder,
        "ulimit -n 200; duipai --sol class --iters 9 --jobs 2",
    )
    .exits(0);
}

#[test]
fn a_low_hard_stack_limit_is_named_and_blames_nobody() {
    needs!("gcc");
    let descend = "int descend(int depth) { volatile char frame[99] = {1}; return depth ? descend(depth - 1) + frame[1] : 0; }\n";
    let folder = solved_by(descend.to_owned() + &summing("", "sum += descend(300000);"));
    let run = in_a_shell(&folder, "ulimit -s 8192; duipai --iters 3");
    run.exits(2).says("hard stack limit of 8 MiB");
}

#[test]
fn a_crash_under_a_low_hard_limit_on_memory_or_time_blames_nobody() {
    needs!("gcc");
    let folder = solved_by(summing("abort();", ""));
    folder.run("--iters 1 --no-shrink").fails("RE");
    for limit in ["-v 3000000", "-t 60"] {
        let line =
            format!("ulimit {limit}; duipai --iters 1 --jobs 1 --memory-limit 4G --time-limit 2m");
        in_a_shell(&folder, &line)
            .exits(2)
            .says("crashed, and is not blamed");
    }
}

#[test]
fn a_full_disk_is_no_wrong_answer() {
    needs!("gcc", "unshare");
    let folder = solved_by(summing(
        r#"freopen("a.out", "w", stdout); freopen("a.in", "r", stdin);"#,
        "",
    ));
    let mounted = |line: &str| {
        format!("mkdir -p tiny; unshare -Urm sh -c 'mount -t tmpfs -o size=4k none tiny && {line}'")
    };
    // Some machines allow no user namespaces.
    if in_a_shell(&folder, &mounted("true")).code == Some(0) {
        folder.run("--iters 1").exits(0);
        // A second worker could fill the one page first, and then nothing would start.
        in_a_shell(
            &folder,
            &mounted("TMPDIR=$PWD/tiny duipai --iters 3 --jobs 1"),
        )
        .exits(2)
        .says("is full");
    }
}

#[test]
fn programs_see_a_judges_environment_and_dump_no_core() {
    needs!(PYTHON);
    let script = "import os, resource, sys
assert 'JAVA_TOOL_OPTIONS' not in os.environ
assert os.environ['LC_ALL'] == 'C.UTF-8' and resource.getrlimit(resource.RLIMIT_CORE)[0] <= 1
print(input(), sys.flags.optimize)\n";
    let folder = Folder::new()
        .with("sol.py", script)
        .with("brute.py", "print(input(), 0)\n");
    let variables = "TMPDIR= PYTHONOPTIMIZE=1 JAVA_TOOL_OPTIONS=-Xmx1m LC_ALL=de_DE";
    in_a_shell(&folder, &format!("{variables} duipai {FORMAT} --iters 3")).exits(0);
}

#[test]
fn one_java_array_may_take_most_of_the_limit() {
    needs!("javac");
    let source = "class Main { public static void main(String[] args) { System.out.println(new byte[58 << 20].length); } }";
    let folder = Folder::new().with("sol.java", source);
    folder
        .run(&format!(
            "{FORMAT} --iters 1 --memory-limit 64M --time-limit 20s"
        ))
        .exits(0);
}

#[test]
fn a_hang_up_is_ignored_under_nohup() {
    needs!("nohup");
    let folder = Folder::new();
    let mut command = folder.program("nohup");
    let mut running = folder.start(command.args(["duipai", "p8050", "--time", "3s"]), b"");
    running.await_words("jobs", 1);
    running.signal(Signal::HUP);
    running.wait().exits(0);
}

#[test]
fn ctrl_z_stops_the_programs_too() {
    needs!("gcc");
    let folder = problem().with("wait", "");
    let waits = format!(
        r#"FILE *id = fopen({:?}, "w"); fprintf(id, "%d", getpid()); fclose(id); while (!access({:?}, F_OK)) usleep(1000);"#,
        folder.path("id"),
        folder.path("wait")
    );
    folder.write("sol.c", summing(&waits, ""));
    let running = folder.start(&mut folder.command("--iters 1 --time-limit 60s"), b"");
    let id = || fs::read_to_string(folder.path("id")).unwrap_or_default();
    eventually(|| !id().is_empty());
    running.signal(Signal::TSTP);
    let is_stopped = |id: String| {
        fs::read_to_string(format!("/proc/{id}/stat"))
            .unwrap()
            .contains(") T ")
    };
    eventually(|| is_stopped(id()) && is_stopped(running.child.id().to_string()));
    folder.remove("wait");
    running.signal(Signal::CONT);
    running.wait().exits(0);
}

#[test]
fn results_that_cannot_be_written_are_no_pass() {
    let run = in_a_shell(&Folder::new(), "duipai p8050 --iters 5 --json > /dev/full");
    run.exits(2).says("cannot write");
}
