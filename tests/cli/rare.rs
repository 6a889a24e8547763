//! The phases that look for bugs on a few small inputs. A search that finds its bug ends there, so
//! the times given are only a ceiling.

use crate::programs::{c, right, summing};
use crate::support::{Folder, PYTHON, Run, needs};

/// Reads `a` and `b`, and prints what `answer` says of them.
fn of_two(answer: &str) -> String {
    c(&format!(
        "long long a, b;\nscanf(\"%lld %lld\", &a, &b);\nprintf(\"%d\\n\", {answer});"
    ))
}

fn with_two(format: &str, brute: &str, solution: &str) -> Folder {
    Folder::new()
        .with("input.format", format)
        .with("brute.c", of_two(brute))
        .with("sol.c", of_two(solution))
}

fn summary<'r>(run: &'r Run, phase: &str) -> &'r str {
    let mut phases = run.json["phases"].as_array().unwrap().iter();
    phases.find(|it| it["name"] == phase).unwrap()["summary"]
        .as_str()
        .unwrap()
}

#[test]
fn a_small_domain_is_proved_and_ends_the_run() {
    needs!("gcc");
    let folder = with_two("1 <= a <= b <= 10", "a < b", "a != b");
    let line = "--seed 1 --phases exhaustive,special,limits --time 10m";
    let run = folder.run(line).exits(0).never_says("warning:");
    let proof = "all 55 valid inputs agree, which is a proof against the brute";
    assert_eq!(summary(&run, "exhaustive"), proof);
    assert!(summary(&run, "limits").contains("every valid input had been run"));

    let line = "--seed 1 --phases exhaustive --time 10m";
    let run = folder.run(&format!("{line} --max-value 4")).exits(0);
    assert_eq!(
        summary(&run, "exhaustive"),
        "all 10 inputs with a, b ≤ 4 agree"
    );
    let run = folder.run(&format!("{line} --shard 1/2")).exits(0);
    run.never_says("proof").says("this shard's");

    folder.write("even.c", c("int a;\nscanf(\"%d\", &a);\nreturn a % 2;"));
    let run = folder.run(&format!("{line} --validator even.c")).exits(0);
    run.says("all 25 valid inputs agree").says("30 skipped");
}

#[test]
fn a_proof_leaves_out_the_solutions_that_failed() {
    needs!("gcc");
    let folder =
        with_two("1 <= a <= b <= 10", "a < b", "a != b").with("bad.c", of_two("a < b || a == 10"));
    let run = folder.run("--seed 1 --phases exhaustive --time 10m --sol sol.c --sol bad.c");
    assert_eq!(run.fails("WA")["input"], "10 10\n");
    run.says("for the solutions that passed, all 55 valid inputs agree");
}

#[test]
#[cfg(target_os = "linux")]
fn a_brute_that_overflows_on_steered_values_blames_nobody() {
    needs!("gcc");
    let folder = Folder::new()
        .with(
            "gen.c",
            c("srand(atoi(argv[1]));\nprintf(\"%d 0\\n\", rand() % 1000000001);"),
        )
        .with(
            "brute.c",
            of_two("(long long)(volatile int){(int)a + (int)(1147483648 + b)} > 0"),
        )
        .with("sol.c", of_two("1"));
    let run = folder.run("--seed 1 --phases special --iters 1").exits(0);
    run.says("is not blamed").says("signed integer overflow");
}

#[test]
fn there_is_no_proof_where_the_brute_has_not_answered() {
    needs!("gcc");
    let folder = with_two("1 <= a <= b <= 10", "b == 9 ? abort(), 0 : a < b", "a != b");
    let run = folder.run("--seed 1 --phases exhaustive --time 10m");
    let run = run.exits(0).never_says("proof");
    run.says("all 36 inputs with a, b ≤ 8 agree")
        .says("warning: on the input \"1 9");
}

#[test]
fn the_least_failing_input_is_enumerated_first() {
    needs!("gcc");
    let folder = Folder::new()
        .with("input.format", "n: 1..1e5; a[n]: 0..99")
        .with("brute.c", right())
        .with(
            "sol.c",
            summing("", "sum += n == 3 && sum == 6 && most == 2;"),
        );
    let run = folder.run("--seed 1 --phases exhaustive --time 10m --no-shrink");
    assert_eq!(run.fails("WA")["input"], "3\n2 2 2\n");
}

#[test]
fn constants_and_words_come_from_the_sources() {
    needs!("gcc");
    let line = "--seed 1 --phases special --time 2m --no-shrink";
    let folder = with_two(
        "1 <= a, b <= 1e9",
        "a + b >= 998244353",
        "a + b > 998244353",
    );
    folder.run(line).fails("WA");

    let has = |words| {
        c(&format!(
            "char s[99];\nscanf(\"%s\", s);\nputs({words} ? \"+\" : \"-\");"
        ))
    };
    let folder = Folder::new()
        .with("input.format", "s[1..30]: \"a-z\"")
        .with(
            "brute.c",
            has("strstr(s, \"dream\") && strstr(s, \"erase\")"),
        )
        .with("sol.c", has("0"));
    let failure = folder.run(line).fails("WA");
    assert!(failure["input"].as_str().unwrap().contains("dream"));
}

#[test]
fn a_constant_is_tried_early_and_silence_is_an_answer_there() {
    needs!("gcc");
    let folder = with_two("1 <= a, b <= 1e9", "a == 123456 ? exit(0), 0 : 1", "1");
    let run = folder.run("--seed 1 --phases special --time 2m");
    assert_eq!(run.fails("WA")["input"], "123456 1\n");
    assert!(run.count("cases") < 10);
}

#[test]
fn a_random_fraction_is_not_steered_to_where_it_rounds_up() {
    needs!(PYTHON, "gcc");
    let generator = "import random\nprint(int(random.uniform(1, 5)), random.randint(0, 10**6))";
    let folder = Folder::new()
        .with("gen.py", generator)
        .with("brute.c", of_two("a == 5 || b == 3628800 / 10"))
        .with("sol.c", of_two("0"));
    let run = folder.run("--seed 1 --phases special --time 2m --no-shrink");
    let failure = run.fails("WA");
    assert!(failure["input"].as_str().unwrap().ends_with(" 362880\n"));
}

/// Only its comparisons lead to the one input on which it is true.
#[cfg(not(target_os = "macos"))]
const HIDDEN: &str = "a * 7 + 3 == 864197526 && b - a == a / 3";

#[test]
#[cfg(not(target_os = "macos"))]
fn comparisons_are_solved_in_one_sequence_at_any_jobs() {
    needs!("gcc");
    let folder = with_two("1 <= a, b <= 1e9", HIDDEN, "0");
    let cases = ["-j1", "-j3"].map(|jobs| {
        let line = format!("--seed 1 --phases code --time 2m --no-retry --no-shrink {jobs}");
        let run = folder.run(&line);
        assert_eq!(run.fails("WA")["input"], "123456789 164609052\n");
        run.count("cases")
    });
    assert_eq!(cases[0], cases[1]);
    folder.run("replay failures").exits(1);
}

#[test]
fn python_is_followed_through_its_generators_tape() {
    needs!(PYTHON);
    let folder = Folder::new()
        .with(
            "gen.py",
            "import random\nprint(random.randint(-10**9, 10**9))",
        )
        .with("brute.py", "input()\nprint(0)")
        .with("sol.py", "print(int(int(input()) * 7 + 3 == -864197520))");
    let run = folder.run("--seed 1 --phases code --time 2m");
    let failure = run.fails("WA");
    assert_eq!(failure["input"], "-123456789\n");
    assert_eq!(failure["validity"], "generator");
    run.says("steered the generator's random numbers");
}

#[test]
#[cfg(not(target_os = "macos"))]
fn what_a_generator_keeps_by_chance_is_kept() {
    needs!("gcc");
    let numbers = r#"srand(atoi(argv[1]));
        int n = rand() % 6 + 3;
        printf("%d\n", n);
        while (n--) printf("%d%c", rand() % 1000000000, n ? ' ' : '\n');"#;
    let has_twins =
        "int n, a, b, c;\nscanf(\"%d%d%d%d\", &n, &a, &b, &c);\nprintf(\"%d\\n\", a == b);";
    let folder = Folder::new()
        .with("gen.c", c(numbers))
        .with("brute.c", c(has_twins))
        .with("sol.c", c("puts(\"0\");"))
        .with("accept.c", "int main() {}");
    let line = "--seed 1 --phases special --no-shrink";
    let run = folder.run(&format!("{line} --iters 1")).exits(0);
    assert!(run.count("cases") > 0);
    let validated = format!("{line} --validator accept.c --time 2m");
    folder.run(&validated).fails("WA");
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_pass_lists_the_lines_that_never_ran() {
    needs!("gcc", PYTHON);
    let in_c = "#pragma GCC optimize(\"O3\")
        #include <stdio.h>
        int unused(int x) {
            return x; }
        int main() {
            int n;
            scanf(\"%d\", &n);
            if (n < 0) {
                puts(\"never\");
            }
            if (n > 100)
                fputs(\"only large\", stderr);
            for (int i = 0; i < 2; i++) {
                if (i) continue;
                if (n < 0)
                    n = -1;
            }
            printf(\"%d\\n\", n);
        }";
    let in_python = "def unused(x):\n    return x\nn = int(input())\nif n < 0:\n    n = 0\n    print('never')\nprint(n)";
    let folder = Folder::new()
        .with("input.format", "n: 1..1000; a[n]: 0..9")
        .with("brute.c", in_c.replace("never", "no"))
        .with("题.c", in_c)
        .with("sol.py", in_python);
    let run = folder.run("--seed 1 --phases code --iters 1 --sol 题.c --sol sol.py");
    let run = run.exits(0);
    run.says("lines of 题.c that no fully traced input reached: 9, 16\n")
        .says("lines of sol.py that no fully traced input reached: 5-6\n");
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_source_that_cannot_be_traced_is_only_left_out() {
    needs!("gcc");
    let refuses = "\n#ifndef __OPTIMIZE__\n#error\n#endif\n";
    let folder = Folder::new()
        .with("input.format", "n: 1..9; a[n]: 0..99")
        .with("brute.c", right())
        .with("sol.c", summing(refuses, ""));
    let run = folder
        .run("--seed 1 --phases random,code --iters 20")
        .exits(0);
    assert!(summary(&run, "code").starts_with("not tried"));
    run.says("sol.c could not be built with instrumentation");
}
