//! Interactive problems: the interactor sends a number, and wants it back doubled.

use crate::programs::c;
use crate::support::{Folder, WAYS, needs};

const TESTLIB: [i32; 2] = [0, 1];
const KATTIS: [i32; 2] = [42, 43];

fn folder([accept, reject]: [i32; 2], solution: &str) -> Folder {
    let interactor = format!(
        r#"int secret, reply; fscanf(fopen(argv[1], "r"), "%d", &secret); printf("%d\n", secret); fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != 2 * secret) return fputs("not the double", stderr), {reject};
        puts("1"); return {accept};"#
    );
    Folder::new()
        .with("input.format", "secret: 1..1e6")
        .with("interactor.c", c(&interactor))
        .with("sol.c", c(solution))
}

fn replying(reply: &str) -> String {
    format!(
        r#"int x, ok; scanf("%d", &x); printf("%d\n", {reply}); fflush(stdout); if (scanf("%d", &ok) != 1) abort();"#
    )
}

#[test]
fn both_protocols_pass_a_right_solution_and_shrink_a_wrong_one() {
    needs!("gcc");
    for codes in [TESTLIB, KATTIS] {
        folder(codes, &replying("2 * x")).every_way("--iters 50", |run| _ = run.exits(0));
        let wrong = folder(codes, &replying("2 * x + (x >= 40)"));
        wrong.every_way("--iters 500", |run| {
            let failure = run.says("not the double").fails("WA");
            assert_eq!(failure["input"], "40\n");
            assert_eq!(
                failure["transcript"].as_str().unwrap().replace('\r', ""),
                "< 40\n> 81\n"
            );
        });
        wrong.run("replay failures").exits(1);
    }
}

#[test]
fn whoever_ends_first_decides_in_200_of_200_runs() {
    needs!("gcc");
    for (solution, verdict) in [
        (replying("0"), "WA"),
        ("abort();".to_owned(), "RE"),
        (String::new(), "WA"),
    ] {
        for (codes, way) in [TESTLIB, KATTIS].into_iter().zip(&WAYS[1..]) {
            let folder = folder(codes, &solution)
                .with("gen.c", c("puts(argv[1] + 4);"))
                .with("input.format", "");
            let run = folder
                .run(&format!(
                    "--gen gen.c --seed 1 --iters 200 --keep-going --no-shrink {way}"
                ))
                .exits(1);
            let failures = run.json["failures"].as_array().unwrap();
            assert_eq!(failures.len(), 200);
            assert!(
                failures
                    .iter()
                    .all(|failure| failure["verdict"] == verdict && failure["flaky"] == false),
                "{run}"
            );
        }
    }
}

#[test]
fn a_solution_that_never_flushes_or_never_reads_ends_at_the_limit() {
    needs!("gcc");
    for solution in [
        replying("2 * x").replace("fflush(stdout);", ""),
        "sleep(1000);".to_owned(),
    ] {
        folder(TESTLIB, &solution).every_way("--iters 1 --time-limit 100ms --no-shrink", |run| {
            assert!(
                run.says("flush").fails("TLE")["transcript"]
                    .as_str()
                    .unwrap()
                    .starts_with("< ")
            );
        });
    }
}

#[test]
fn an_interactor_that_needs_an_answer_blames_nobody_without_one() {
    needs!("gcc");
    let interactor = r#"int secret, want = -1, reply; fscanf(fopen(argv[1], "r"), "%d", &secret); fscanf(fopen(argv[2], "r"), "%d", &want);
        printf("%d\n1\n", secret); fflush(stdout); return scanf("%d", &reply) == 1 && reply == want ? 42 : 43;"#;
    let folder = folder(KATTIS, &replying("2 * x")).with("interactor.c", c(interactor));
    folder
        .run("--iters 9")
        .exits(2)
        .says("goes by its answer file");
}

#[test]
fn a_side_that_closes_its_output_and_goes_on_is_heard_to() {
    needs!("gcc");
    let interactor = r#"int secret, reply; fscanf(fopen(argv[1], "r"), "%d", &secret);
        if (secret) printf("%d\n%d\n", secret, secret);
        fclose(stdout);
        return scanf("%d", &reply) != 1 || reply != 2 * secret;"#;
    let summing = |start: u32| {
        let solution = format!(
            r#"int x, sum = {start}; while (scanf("%d", &x) == 1) sum += x; printf("%d\n", sum);"#
        );
        folder(TESTLIB, &solution).with("interactor.c", c(interactor))
    };
    summing(0).every_way("--iters 5", |run| _ = run.exits(0));
    let silent = summing(0).with("input.format", "secret: 0..0");
    silent.every_way("--iters 1", |run| _ = run.exits(0));
    summing(1).every_way("--iters 5 --no-shrink", |run| _ = run.fails("WA"));
}

#[test]
fn whoever_ends_first_decides_a_long_conversation_too() {
    needs!("gcc");
    let dawdling = r#"int x; scanf("%d", &x); putchar(' '); fflush(stdout);
        while (clock() < CLOCKS_PER_SEC / 20) {}"#;
    for (ending, verdict) in [
        ("abort();", "RE"),
        (
            "fclose(stdout); while (clock() < CLOCKS_PER_SEC / 4) {} abort();",
            "RE",
        ),
        (
            r#"puts("0"); fflush(stdout); if (scanf("%d", &x) != 1) abort();"#,
            "WA",
        ),
    ] {
        folder(TESTLIB, &format!("{dawdling} {ending}"))
            .every_way("--iters 5 --no-shrink --time-limit 20s", |run| {
                _ = run.fails(verdict)
            });
    }
}
