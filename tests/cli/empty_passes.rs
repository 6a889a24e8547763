//! No pass that proved nothing.

use crate::programs::{BUG, LEAST, c, generator, problem, right, solved_by, summing, wrong};
use crate::support::{Folder, needs};

#[test]
fn a_pass_says_what_it_rests_on() {
    needs!("gcc");
    solved_by(right()).every_way("--iters 200", |run| {
        let run = run
            .exits(0)
            .says("Using the generator gen.c, the brute brute.c, the solution sol.c");
        assert_eq!(run.count("cases"), 200);
        assert_eq!(run.count("distinct_inputs") + run.count("repeats"), 200);
        assert!(
            run.count("distinct_answers") > 100 && run.json["warnings"] == serde_json::json!([]),
            "{run}"
        );
        run.says("slowest case").says("peak memory");
    });
}

#[test]
fn a_generator_that_ignores_its_seed_proves_nothing() {
    needs!("gcc");
    let folder = solved_by(right()).with("gen.c", generator(""));
    folder.every_way("--iters 200", |run| {
        _ = run.exits(2).says("ignores its seed").never_says("PASSED")
    });
}

#[test]
fn a_tiny_domain_passes_with_a_note_and_repeats_are_skipped() {
    needs!("gcc");
    let folder = solved_by(right()).with(
        "gen.c",
        c(r#"srand(atoi(argv[1])); printf("1\n%d\n", rand() % 3 + 1);"#),
    );
    folder.every_way("--iters 200", |run| {
        let run = run.exits(0).says("only 3 of 200 inputs were distinct");
        assert!(
            run.count("repeats") == 197 && run.json["solutions"][0]["cases"] == 3,
            "{run}"
        );
    });
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_source_seeded_from_the_clock_varies_and_replays_without_it() {
    needs!("gcc");
    let folder = solved_by(wrong()).with("gen.c", generator("srand(time(0));"));
    folder.every_way("--iters 500", |run| {
        assert_eq!(run.fails("WA")["input"], LEAST)
    });
    folder.remove("gen.c");
    folder.run("replay failures").exits(1);
}

#[test]
fn an_executable_seeded_from_the_clock_is_called_out() {
    needs!("gcc");
    let folder = solved_by(right()).with("gen.c", generator("srand(time(0));"));
    folder.compile("gen");
    folder.every_way("--gen ./gen --iters 200", |run| {
        _ = run.says("from its first argument")
    });
}

#[test]
fn guarded_freopen_is_compiled_out() {
    needs!("gcc");
    let guarded = "#ifndef ONLINE_JUDGE\nfreopen(\"/none/a.in\", \"r\", stdin); freopen(\"/none/a.out\", \"w\", stdout);\n#endif";
    let folder = solved_by(summing(guarded, BUG)).with("brute.c", summing(guarded, ""));
    folder.every_way("--iters 500", |run| {
        assert_eq!(run.fails("WA")["input"], LEAST)
    });
}

#[test]
fn empty_outputs_and_empty_runs_are_errors() {
    needs!("gcc");
    let folder = solved_by(c("")).with("brute.c", c("/* silent too */"));
    folder.every_way("--iters 50", |run| {
        _ = run.exits(2).says("every output was empty")
    });
    folder.every_way("--iters 0", |run| _ = run.exits(2).says("no case was run"));
}

#[test]
fn unguarded_freopen_works_in_every_role() {
    needs!("gcc");
    let files = |name: &str| {
        format!(r#"freopen("{name}.in", "r", stdin); freopen("{name}.out", "w", stdout);"#)
    };
    let folder = solved_by(summing(&files("a"), ""))
        .with(
            "gen.c",
            generator(r#"srand(atoi(argv[1])); freopen("data.in", "w", stdout);"#),
        )
        .with("brute.c", summing(&files("b"), ""))
        .with("a.out", "stale\n");
    folder.every_way("--iters 200 --jobs 4", |run| {
        assert!(run.exits(0).count("distinct_answers") > 100)
    });
    folder.write("sol.c", summing(&files("a"), BUG));
    folder.every_way("--iters 500 --jobs 4", |run| {
        assert_eq!(run.fails("WA")["input"], LEAST)
    });
    assert_eq!(folder.read("a.out"), "stale\n");
}

#[test]
fn an_earlier_cases_file_is_never_this_cases_answer() {
    needs!("gcc");
    let folder = solved_by(summing(
        "",
        r#"if (most >= 90) return 0; freopen("a.out", "w", stdout);"#,
    ))
    .with("brute.c", c(r#"puts("0");"#))
    .with(
        "checker.c",
        c(r#"return fgetc(fopen(argv[2], "r")) == EOF;"#),
    );
    folder.every_way("--iters 500 --jobs 1", |run| {
        assert_eq!(run.fails("WA")["actual"], "")
    });
}

#[test]
fn a_tolerance_never_excuses_nan_or_a_wrong_integer() {
    needs!("gcc");
    let printing = |text: &str| c(&format!(r#"puts("{text}");"#));
    let folder = problem().with("brute.c", printing("1.5 0.000 inf 1000000007"));
    for (actual, code) in [
        ("1.5000001 -0.000 inf 1000000007", 0),
        ("nan 0.000 inf 1000000007", 1),
        ("inf 0.000 inf 1000000007", 1),
        ("1.5 0.000 1e308 1000000007", 1),
        ("1.5 0.000 inf 1000000008", 1),
    ] {
        folder.write("sol.c", printing(actual));
        folder.every_way("--iters 30 --float 1e-6 --no-shrink", |run| {
            _ = run.exits(code)
        });
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_sanitizers_catch_undefined_behaviour_but_not_a_leak() {
    needs!("gcc");
    let folder = solved_by(summing(
        "",
        "volatile int top = 2147483647 - 89; top += most;",
    ));
    folder.every_way("--iters 500 --sanitize --no-shrink", |run| {
        run.fails("RE");
        run.says("signed integer overflow").says("top += most");
    });
    folder.write(
        "sol.c",
        summing("", "char *volatile lost = malloc(99); lost = 0;"),
    );
    folder.every_way("--iters 20 --sanitize", |run| _ = run.exits(0));
}

#[test]
fn a_rare_failure_is_the_same_case_at_any_number_of_jobs() {
    needs!("gcc");
    let folder = solved_by(summing("", "sum += sum % 211 == 100;"));
    let found = std::cell::RefCell::new(Vec::new());
    for jobs in [1, 2, 7] {
        folder.every_way(&format!("--iters 5000 --jobs {jobs} --no-shrink"), |run| {
            found
                .borrow_mut()
                .push((run.fails("WA")["input"].clone(), run.count("cases")));
        });
    }
    let mut found = found.into_inner();
    found.dedup();
    assert!(found.len() == 1 && found[0].1 > 7, "{found:?}");
}

#[test]
fn weak_passes_come_with_a_warning() {
    needs!("gcc");
    let constant = solved_by(summing("", "sum = -1;")).with("brute.c", c(r#"puts("-1");"#));
    constant
        .run("--iters 100")
        .exits(0)
        .says("had the same answer");
    solved_by(summing("", ""))
        .run("--iters 30")
        .exits(0)
        .says("are the same program");
    let alone = Folder::new()
        .with("gen.c", generator("srand(atoi(argv[1]));"))
        .with("sol.c", wrong());
    alone
        .run("--iters 30")
        .exits(0)
        .says("only crashes and limits were checked");
    alone.write("sol.c", summing("", "assert(most < 90);"));
    assert_eq!(alone.run("--iters 500").fails("RE")["input"], LEAST);
}

#[test]
fn a_failure_that_does_not_repeat_is_saved_and_called_flaky() {
    needs!("gcc");
    let folder = problem();
    let mark = folder.path("mark").display().to_string().replace('\\', "/");
    folder.write(
        "sol.c",
        summing("", &format!(r#"sum += remove("{mark}") == 0;"#)),
    );
    for way in crate::support::WAYS {
        folder.write("mark", "");
        let run = folder
            .run(&format!("--iters 50 --no-retry {way}"))
            .says("--sanitize");
        assert_eq!(run.fails("WA")["flaky"], true);
    }
}
