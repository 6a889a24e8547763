//! Generators as people leave them.

use crate::programs::{LEAST, PRINT_INPUT, c, generator, right, solved_by, summing, wrong};
use crate::support::{Folder, PYTHON, needs};

/// Prints `n` numbers, once `first` has set `n`.
fn of_size(first: &str) -> String {
    c(&format!(
        r#"int n = 0; srand(time(0)); {first} printf("%d\n", n);
        while (n--) printf("%d%c", rand() % 100, n ? ' ' : '\n');"#
    ))
}

fn left_at(size: &str, solution: String) -> Folder {
    solved_by(solution)
        .with("gen.c", of_size(&format!("n = {size};")))
        .with(
            "brute.c",
            summing("", "for (volatile int on = n > 1000; on;) {}"),
        )
}

const IMPATIENT: &str = "--seed 1 --iters 300 --brute-time-limit 200ms";

#[test]
fn a_full_size_generator_gives_small_inputs_by_its_draws_or_its_format() {
    needs!("gcc");
    let by_draws = left_at("rand() % 50000 + 1", wrong())
        .run(IMPATIENT)
        .says("kept low")
        .fails("WA");
    assert_eq!(
        [&by_draws["input"], &by_draws["validity"]],
        [LEAST, "generator"]
    );
    let by_format = left_at("20000", wrong())
        .run(IMPATIENT)
        .says("inferred from its own")
        .fails("WA");
    assert_eq!(
        [&by_format["input"], &by_format["validity"]],
        [LEAST, "inferred"]
    );
    assert!(by_format["certain_input"].is_null());
}

#[test]
fn counts_fall_further_for_a_brute_that_needs_it() {
    needs!("gcc");
    let folder = left_at("20000", wrong());
    folder.write(
        "brute.c",
        summing("", "for (volatile int on = n > 4; on;) {}"),
    );
    let run = folder.run(IMPATIENT);
    run.says("inferred from its own").fails("WA");
}

#[test]
fn so_do_values_for_a_brute_that_is_slow_on_those() {
    needs!("gcc");
    let stalls = "for (volatile int on = n > 1000 || most > 9; on;) {}";
    let folder =
        left_at("20000", summing("", "sum += most == 7;")).with("brute.c", summing("", stalls));
    let run = folder.run(IMPATIENT).says("inferred from its own");
    assert_eq!(run.fails("WA")["input"], "1\n7\n");
}

#[test]
fn smaller_inputs_may_have_an_empty_answer_if_the_solution_agrees() {
    needs!("gcc");
    let silent = "if (n == 1) return 0;";
    let folder = left_at("20000", summing("", silent)).with(
        "brute.c",
        summing("", &format!("assert(n < 1000); {silent}")),
    );
    let run = folder.run(IMPATIENT).exits(0);
    run.says("arrays are too short")
        .says("inferred from its own");
    folder.write("sol.c", right());
    folder.run(IMPATIENT).exits(2);
}

#[test]
fn its_own_inputs_are_then_tested_without_the_brute() {
    needs!("gcc");
    let folder = left_at("20000", right());
    folder.run(IMPATIENT).exits(0).says("ran without the brute");
    folder.write("sol.c", summing("", "assert(n < 20000);"));
    folder.run(&format!("{IMPATIENT} --no-shrink")).fails("RE");
}

#[test]
fn a_bare_run_skips_only_the_cases_that_the_brute_is_slow_on() {
    needs!("gcc");
    let folder = left_at("rand() % 300 ? 5 : 2000", summing("", "sum += sum == 430;"));
    let line = "--seed 1 --phases random --time 5m --brute-time-limit 100ms --no-shrink";
    let run = folder.run(line).never_says("kept low");
    // The first large case comes long before the first that fails.
    assert!(run.count("cases") > 1000);
    run.fails("WA");
}

#[test]
fn one_slow_case_does_not_put_every_case_of_its_size_beyond_the_brute() {
    needs!("gcc");
    let makes = c(r#"srand(time(0)); printf("1\n%d\n", 100000 + rand() % 1000);"#);
    let stalls = "for (volatile int on = sum % 20 == 0; on;) {}";
    let folder = solved_by(summing("", "sum += sum % 500 == 7;"))
        .with("gen.c", makes)
        .with("brute.c", summing("", stalls));
    let line = "--seed 1 --phases random --time 20s --brute-time-limit 300ms --no-shrink";
    folder.run(line).never_says("kept low").fails("WA");
}

#[test]
fn a_tiny_case_is_skipped_for_an_exponential_brute_but_not_for_one_that_hangs() {
    needs!("gcc");
    let makes = c(
        r#"srand(time(0)); printf("1\n%d\n", rand() % 8 ? 98 : rand() % 40 ? rand() % 97 : 99);"#,
    );
    let hangs = "for (volatile int on = sum == 99; on;) {}";
    let folder = solved_by(right())
        .with("gen.c", makes)
        .with("brute.c", summing("", hangs));
    let line = "--seed 1 --phases random --time 2s --brute-time-limit 300ms";
    folder
        .run(line)
        .exits(2)
        .says("the brute brute.c used more");
    let labours = format!("{hangs} while (sum == 98 && clock() < CLOCKS_PER_SEC / 10) {{}}");
    folder.write("brute.c", summing("", &labours));
    folder.run(line).exits(0).says("skipped");
}

#[test]
fn one_that_wants_its_size_is_given_a_guess_or_with_iters_refused() {
    needs!("gcc");
    let folder = solved_by(wrong());
    for (first, advice) in [
        (r#"scanf("%d", &n);"#, r#"--gen-stdin "10""#),
        (
            r#"int seed = 0; scanf("%d%d", &seed, &n); srand(seed);"#,
            r#"--gen-stdin "{seed} 10""#,
        ),
        (
            "n = atoi(argv[1]); assert(n < 1000);",
            r#"--gen "gen.c 10""#,
        ),
        (
            "n = atoi(argv[1]); while (atoi(argv[2]) > 999 || n > 999) rand();",
            r#"--gen "gen.c 10 10""#,
        ),
        (
            "srand(atoi(argv[1])); n = atoi(argv[2]); assert(n < 1000);",
            r#"--gen "gen.c {seed} 10""#,
        ),
        (
            r#"n = 5; assert(!strcmp(argv[1], "--seed"));"#,
            r#"--gen "gen.c --seed""#,
        ),
    ] {
        folder.write("gen.c", of_size(first));
        let line = "--seed 1 --no-retry --no-shrink";
        let refused = folder.run(&format!("{line} --iters 300"));
        refused.exits(2).says(advice);
        let guess = format!("as if with {advice}, which is a guess");
        let guessed = folder.run(line).says(&guess).fails("WA");
        let given = folder.run(&format!("{line} {advice}")).never_says("guess");
        assert_eq!(given.fails("WA")["input"], guessed["input"]);
    }
}

#[test]
fn a_huge_size_that_comes_of_an_empty_stdin_is_not_fallen_back_on() {
    needs!("gcc");
    let folder = solved_by(wrong()).with("gen.c", of_size(r#"n = 99999; scanf("%d", &n);"#));
    let run = folder.run("--seed 1 --no-shrink");
    run.says(r#"as if with --gen-stdin "10""#).fails("WA");
}

#[test]
fn a_failure_on_guessed_sizes_says_so_and_is_dropped_once_they_are_given() {
    needs!("gcc");
    let folder =
        solved_by(summing("", "assert(n < 10);")).with("gen.c", of_size(r#"scanf("%d", &n);"#));
    let failure = folder.run("--seed 1 --no-shrink").fails("RE");
    assert_eq!(failure["guessed_sizes"], r#"--gen-stdin "10""#);
    folder.run("replay").exits(1).says("may not be valid");
    folder.run("--gen-stdin 5 --iters 20").exits(0);
}

#[test]
fn one_that_has_a_size_to_fall_back_on_is_given_no_argument() {
    needs!("gcc");
    let first = "n = argc > 1 ? atoi(argv[1]) : rand() % 8 + 1; assert(n < 1000);";
    let folder = solved_by(wrong()).with("gen.c", of_size(first));
    let failure = folder.run("--seed 1 --iters 300").fails("WA");
    assert_eq!(
        [&failure["input"], &failure["validity"]],
        [LEAST, "generator"]
    );
}

#[test]
fn one_that_never_seeds_is_seeded_with_a_warning() {
    needs!("gcc", PYTHON);
    let folder = solved_by(wrong());
    let in_python = "import random\nrandom.seed(7)\nprint(1)\nprint(random.randrange(100))\n";
    for (name, source) in [("gen.c", generator("")), ("gen.py", in_python.to_owned())] {
        folder.write(name, source);
        let run = folder.run(&format!("--seed 1 --no-retry --gen {name}"));
        let failure = run.says("same random numbers on every run").fails("WA");
        assert_eq!(failure["input"], LEAST);
    }
    // One that draws nothing still proves nothing.
    folder.write("gen.c", c(r#"srand(1); puts("1\n5");"#));
    let run = folder.run("--no-retry --gen gen.c --phases random --time 1s");
    run.exits(2).never_says("same random numbers");
}

#[test]
fn a_solver_that_is_named_like_a_generator_is_pointed_out() {
    needs!("gcc");
    let reads = r#"if (!freopen("q.in", "r", stdin)) abort(); srand(1);"#;
    let folder = solved_by(right()).with("gen.c", summing(reads, ""));
    let run = folder.run("--iters 9");
    run.exits(2).says("looking for the file q.in");
}

#[test]
fn a_seed_is_not_taken_for_a_bound_on_the_values() {
    needs!("gcc");
    let printing = |seed: &str| {
        c(&format!(
            r#"srand({seed}); printf("1\n%d\n", rand() % atoi(argv[1]));"#
        ))
    };
    let folder = solved_by(right()).with("gen.c", printing("time(0)"));
    folder.run("--iters 9").exits(2).says(r#"--gen "gen.c 10""#);
    for line in ["gen.c 10", "gen.c {seed}"] {
        folder.run(&format!("--iters 9 --gen '{line}'")).exits(0);
    }
    let by_default = printing("atoi(argv[argc - 1])")
        .replace("% atoi(argv[1])", "% (argc > 2 ? atoi(argv[1]) : 1 << 30)");
    for source in [printing("atoi(argv[1])"), by_default] {
        folder.write("gen.c", source);
        folder.run("--iters 9").exits(0);
    }
    let reads_it = r#"int most; scanf("%d", &most); printf("1\n%d\n", rand() % most);"#;
    folder.write("gen.c", c(reads_it));
    folder.run("--iters 9").exits(2).says("--gen-stdin");
    let varies_widely = r#"int seed = 0; scanf("%d", &seed);
        printf("1\n%d\n", seed % 4 == 2 ? 1 : 1000000 + seed % 1000);"#;
    folder.write("gen.c", c(varies_widely));
    folder.run("--iters 9").exits(0);
}

#[test]
fn one_that_reads_its_seed_or_waits_for_a_key_needs_no_flag() {
    needs!("gcc");
    for source in [
        generator(r#"int seed; scanf("%d", &seed); srand(seed);"#),
        c(&format!("srand(time(0)); {PRINT_INPUT} getchar();")),
    ] {
        let run = solved_by(wrong())
            .with("gen.c", source)
            .run("--seed 1 --iters 300");
        assert_eq!(run.never_says("warning:").fails("WA")["input"], LEAST);
    }
}

#[test]
fn one_that_reads_a_whole_line_for_its_seed_needs_no_flag() {
    needs!("gcc", PYTHON);
    let source = "import random\nrandom.seed(int(input()))\nprint(1, random.randrange(99))\n";
    let folder = solved_by(right()).with("line.py", source);
    folder.run("--gen line.py --iters 20").exits(0);
}

#[test]
fn every_source_of_seeds_follows_the_seed() {
    needs!("g++", PYTHON);
    let engine = "#include <cstdio>\n#include <random>\nint main() { std::mt19937 rng((size_t) new char); printf(\"%u\", (unsigned)rng()); }";
    let clocks = "import datetime, os, time\nprint(os.getpid(), time.perf_counter_ns(), datetime.datetime.now())\n";
    for (name, source) in [
        ("gen.c", generator("srand((size_t)malloc(1) >> 4);")),
        ("gen.cpp", engine.to_owned()),
        ("gen.py", clocks.to_owned()),
        (
            "gen.py",
            "import random\nrandom.seed(id([]))\nprint(random.random())\n".to_owned(),
        ),
    ] {
        let folder = Folder::new().with(name, &source);
        let input = |seed| {
            folder
                .pipe(&format!("gen --gen {name} --seed {seed}"), "")
                .exits(0)
                .stdout
        };
        let first = input(1);
        assert!(first == input(1) && first != input(2), "{source}");
    }
}

#[test]
fn a_driver_that_makes_its_own_inputs_gives_the_first_and_starts_nothing() {
    needs!("gcc", PYTHON);
    let folder = solved_by(wrong());
    folder.remove("gen.c");
    let touch = format!("touch {}", folder.path("mark").display());
    let in_c = c(&format!(
        r#"system("{touch}"); srand(7); for (;;) {{ FILE *to = fopen("case.txt", "w");
        fprintf(to, "1\n%d\n", rand() % 100); fclose(to); system("{touch}"); puts("round agrees"); }}"#
    ));
    let in_python = format!(
        "import os, random\nwhile True:\n print(1, random.randrange(100), sep='\\n', file=open('t', 'w'))\n os.system('{touch}'); os.system('{touch}')\n"
    );
    for (name, source) in [("loop.c", in_c), ("loop.py", in_python)] {
        folder.write(name, source);
        // Its tape is the same as any Python generator's, and slow to explore.
        let shrinks = name == "loop.c";
        let flag = if shrinks { "" } else { "--no-shrink" };
        let failure = folder
            .run(&format!("--seed 1 --no-retry {flag}"))
            .fails("WA");
        let input = failure["input"].as_str().unwrap();
        assert!(
            input.starts_with(if shrinks { LEAST } else { "1\n9" }),
            "{input}"
        );
        folder.remove(name);
    }
    assert!(!folder.path("mark").exists());
}

#[test]
fn rand_has_15_bits_only_where_more_go_wrong() {
    needs!("gcc");
    let positive = summing("", "assert(value >= 0);");
    let printing = |value: &str| c(&format!(r#"srand(time(0)); printf("1\n%d\n", {value});"#));
    let folder = solved_by(positive).with("gen.c", printing("(rand() << 15 | rand()) % 100"));
    folder.run("--iters 100").exits(0).says("15 bits");
    folder.write("gen.c", printing("rand() % 100 * (rand() % 3 - 1) << 15"));
    folder
        .run("--iters 100 --no-shrink")
        .never_says("15 bits")
        .fails("RE");
}

#[test]
fn testlib_hashes_the_seed_and_never_takes_it_for_an_option() {
    needs!("g++");
    let header = "#include <cstdio>\n#include <cstdlib>
        struct { int seed; void setSeed(int argc, char **argv) { seed = atoi(argv[argc - 1]); } } rnd;
        int options;\nvoid registerGen(int argc, char **argv, int) { rnd.setSeed(argc, argv); options = argc - 1; }";
    let source = "#include \"testlib.h\"\nint main(int argc, char **argv) { registerGen(argc, argv, 1); printf(\"%d %d %d\", options, argc - 1, rnd.seed > 99); }";
    let folder = Folder::new()
        .with("testlib.h", header)
        .with("gen.cpp", source);
    for (line, expected) in [("gen.cpp 5", "1 1 1"), ("gen.cpp 5 {seed}", "2 2 1")] {
        assert_eq!(
            folder
                .pipe(&format!("gen --gen '{line}' --seed 1"), "")
                .stdout,
            expected
        );
    }
}
