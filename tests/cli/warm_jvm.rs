//! Java programs that share a JVM from case to case. `.ci/full java` runs these on other versions.

use crate::programs::{FORMAT, problem, right, solved_by};
use crate::support::{Folder, needs};

const LINE: &str = "--seed 1 --jobs 1 --no-shrink -v";
/// What `-v` says when a case has left a warm process.
const LEFT: &str = "run again in a new one";
const DEMOTED: &str = "behaved differently from a fresh process";

/// Reads the input into `sum` from `source`, and runs `then`, which is to print it.
fn java(source: &str, then: &str) -> Folder {
    let program = format!(
        "import java.io.*; import java.util.*;
        public class Main {{
            static int runs;
            static final ThreadLocal<Integer> LOCAL = new ThreadLocal<>();
            public static void main(String[] args) throws Exception {{
                Scanner in = new Scanner({source});
                int total = 0;
                for (int n = in.nextInt(); n > 0; n--) total += in.nextInt();
                int sum = total;
                {then}
            }}
        }}"
    );
    problem().with("Main.java", program)
}

#[test]
fn statics_settings_streams_and_exits_start_afresh() {
    needs!("gcc", "javac");
    let then = r#"boolean hasLeaked = runs++ > 0 || LOCAL.get() != null || System.getProperty("left") != null
            || Locale.getDefault().equals(Locale.GERMANY);
        LOCAL.set(1); System.setProperty("left", ""); Locale.setDefault(Locale.GERMANY); in.close();
        PrintWriter out = new PrintWriter(sum % 2 == 0 ? System.out : new FileOutputStream(FileDescriptor.out));
        System.setOut(null);
        new Thread(null, () -> {
            out.println(hasLeaked ? -1 : sum);
            out.close();
            if (sum % 3 == 0) System.exit(0);
        }, "deep", 1 << 28).start();"#;
    java("new FileInputStream(FileDescriptor.in)", then)
        .run(&format!("{LINE} --iters 200 --time-limit 20s"))
        .exits(0)
        .says("Main.java runs in a warm process")
        .never_says(LEFT)
        .never_says("fallback");
}

#[test]
fn a_case_lasts_until_its_last_thread_has_ended() {
    needs!("gcc", "javac");
    let then = "new Object() { void hop(int left) {
            if (left == 0) System.out.println(sum); else new Thread(() -> hop(left - 1)).start();
        } }.hop(20);";
    java("System.in", then)
        .run("--seed 1 --iters 500 --time-limit 20s -v")
        .exits(0)
        .never_says(LEFT)
        .never_says("fallback");
}

#[test]
fn a_rare_fault_gets_the_verdict_of_a_new_jvm() {
    needs!("gcc", "javac");
    // One build serves for all, since the environment says which fault to have.
    let then = r#"PrintWriter out = new PrintWriter(System.out);
        out.println(sum);
        try {
            if (sum % 40 == 7) switch (System.getenv("FAULT")) {
                case "unflushed": System.exit(0);
                case "code": out.flush(); System.exit(3);
                case "thrown": throw new IllegalStateException("planted");
                case "endless": while (runs == 0) {}
                case "full": for (List<long[]> all = new ArrayList<>(); ; ) all.add(new long[1 << 16]);
            }
        } finally {
            out.flush();
        }"#;
    let folder = java("System.in", then);
    let line = format!("{LINE} --iters 900 --no-retry --time-limit 1s --memory-limit 32M --json");
    for (fault, verdict) in [
        ("unflushed", "WA"),
        ("code", "RE"),
        ("thrown", "RE"),
        ("endless", "TLE"),
        ("full", "MLE"),
    ] {
        let run = folder.finish(folder.command(&line).env("FAULT", fault));
        assert_eq!(run.count("audited"), 0, "{run}");
        assert_eq!(run.never_says(DEMOTED).fails(verdict)["flaky"], false);
    }
}

#[test]
fn a_program_that_could_change_the_jvm_gets_a_new_one_each_time() {
    needs!("gcc", "javac");
    let hook = "Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(sum)));";
    let pool = "System.out.println(Arrays.stream(new int[] {sum}).parallel().sum());";
    let inherited = "class Row extends ArrayList<Integer> {} Row row = new Row();
        System.out.println(sum + row.parallelStream().count());";
    for then in [hook, pool, inherited] {
        java("System.in", then)
            .run(&format!("{LINE} --iters 3"))
            .exits(0)
            .says("Main.java no longer runs in a warm process");
    }
}

#[test]
fn a_leak_neither_hides_a_bug_nor_blames_a_right_program() {
    needs!("gcc", "javac");
    // The JVM numbers its threads, and nothing sets that count back.
    let wrong_if = |condition: &str| {
        let then = format!(
            r#"boolean isFirst = ("" + new Thread()).contains("Thread-0,");
            System.out.println({condition} ? -1 : sum);"#
        );
        let folder = java("System.in", &then);
        folder.remove("gen.c");
        folder.run(&format!("{LINE} {FORMAT} --iters 12 --time-limit 20s"))
    };
    // The one case that has the JVM to itself is spared.
    wrong_if("isFirst && sum != 6").says(DEMOTED).fails("WA");
    wrong_if("!isFirst").exits(0).says(DEMOTED);
}

#[test]
fn a_generator_that_draws_on_chance_stays_warm() {
    needs!("gcc", "javac");
    let source = r#"public class Gen { public static void main(String[] args) {
        System.out.println("1\n" + new java.util.Random().nextInt()); } }"#;
    solved_by(right())
        .with("Gen.java", source)
        .run("--gen Gen.java --brute brute.c --sol sol.c --iters 30 -v")
        .exits(0)
        .says("different inputs for the same seed")
        .never_says("fallback");
}
