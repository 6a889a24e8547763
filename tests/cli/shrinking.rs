//! Formats, inference, and inputs that came from elsewhere.

use crate::programs::{FIXED, FORMAT, LEAST, c, right, solved_by, summing, wrong};
use crate::support::{Folder, needs};

const VALIDATOR: &str = r#"int n, value, count = 0; if (scanf("%d", &n) != 1) return 3;
    for (; scanf("%d", &value) == 1; count++) if (value < 0 || value > 99) return 3;
    return n >= 2 && count == n ? 0 : 3;"#;

fn with_black_box(generator: &str) -> Folder {
    let folder = solved_by(wrong()).with("gen.c", c(generator));
    folder.compile("gen");
    folder
}

#[test]
fn a_format_generates_validates_and_shrinks() {
    needs!("gcc");
    let folder = Folder::new()
        .with("brute.c", right())
        .with("sol.c", wrong());
    let failure = folder
        .run(&format!("{FORMAT} --seed 1"))
        .says("fits your format")
        .fails("WA");
    assert_eq!([&failure["input"], &failure["validity"]], [LEAST, "format"]);
    let generated = folder
        .pipe(
            &format!("gen {FORMAT} --seed 1 --index {}", failure["case"]),
            "",
        )
        .stdout;
    assert_eq!(failure["original_input"], generated);
    folder
        .pipe(&format!("validate {FORMAT}"), generated)
        .exits(0);
    folder
        .pipe(&format!("validate {FORMAT}"), "2\n5 100\n")
        .exits(1)
        .says("line 2: a is 100, outside 0..99");
}

#[test]
fn a_slow_brute_brings_advice_on_the_size_cap() {
    needs!("gcc");
    let folder = Folder::new()
        .with(
            "brute.c",
            summing("while (clock() < CLOCKS_PER_SEC / 4);", ""),
        )
        .with("sol.c", right());
    folder
        .run(&format!("{FORMAT} --iters 2"))
        .exits(0)
        .says("--max-size");
}

#[test]
fn each_reason_for_validity_is_named() {
    needs!("gcc");
    let folder = with_black_box(FIXED).with("check-input.c", c(VALIDATOR));
    for (flags, least, validity) in [
        ("", LEAST, "inferred"),
        ("--validator check-input.c", "2\n0 90\n", "validator"),
        ("--format 'n: 3..20; a[n]: 0..99'", "3\n0 0 90\n", "format"),
    ] {
        let failure = folder
            .run(&format!("--gen ./gen --seed 1 --no-retry {flags}"))
            .fails("WA");
        assert_eq!([&failure["input"], &failure["validity"]], [least, validity]);
        assert_eq!(
            failure.get("certain_input").is_some(),
            validity == "inferred"
        );
    }
}

#[test]
fn an_inferred_format_can_be_passed_back() {
    needs!("gcc");
    let folder = solved_by(wrong());
    let inferred = folder
        .pipe("infer --gen gen.c", "")
        .exits(0)
        .says("n: 1..8\na[n]: 0..99\n")
        .stdout;
    folder.remove("gen.c");
    assert_eq!(
        folder
            .with("input.format", inferred)
            .run("--seed 1")
            .fails("WA")["input"],
        LEAST
    );
}

#[test]
fn a_huge_input_gives_way_to_a_small_case_of_its_format() {
    needs!("gcc");
    let generator = FIXED.replace("20", "20000").replace("19", "19999");
    let folder = with_black_box(&generator).with("check-input.c", c(VALIDATOR));
    for (flags, least) in [("", LEAST), ("--validator check-input.c", "2\n0 90\n")] {
        let run = folder.run(&format!(
            "--gen ./gen --seed 1 --iters 1 --no-retry -v {flags}"
        ));
        assert_eq!(run.says("pass small-cases").fails("WA")["input"], least);
    }
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_generator_of_huge_inputs_is_given_low_draws() {
    needs!("gcc");
    let generator = crate::programs::generator("srand(atoi(argv[1]));").replace("% 8", "% 50000");
    let run = solved_by(wrong())
        .with("gen.c", generator)
        .run("--seed 1 --iters 1 -v");
    let failure = run.says("pass small-cases").fails("WA");
    assert_eq!(
        [&failure["input"], &failure["validity"]],
        [LEAST, "generator"]
    );
}

#[test]
fn an_input_that_is_already_least_is_said_to_be() {
    needs!("gcc");
    let line = format!("shrink given.txt --brute brute.c --sol sol.c {FORMAT}");
    for (given, words) in [
        (LEAST, "It could not be shrunk"),
        ("1\n95\n", "values were lowered"),
    ] {
        let run = solved_by(wrong()).with("given.txt", given).run(&line);
        run.says(words).never_says("Shrunk from");
    }
}

#[test]
fn a_large_input_from_a_judge_shrinks_by_any_of_three_guides() {
    needs!("gcc");
    let values: Vec<String> = (0..100_000)
        .map(|at| if at == 61_234 { 97 } else { at * 7 % 90 }.to_string())
        .collect();
    let folder = solved_by(wrong())
        .with("big.txt", format!("100000\r\n{}", values.join(" ")))
        .with("check-input.c", c(VALIDATOR));
    for (guide, least) in [
        ("--format 'n: 1..1e5; a[n]: 0..99'", LEAST),
        ("--validator check-input.c", "2\n0 90\n"),
        ("--gen gen.c", "1\n9"),
    ] {
        let failure = folder
            .run(&format!(
                "shrink big.txt --brute brute.c --sol sol.c {guide}"
            ))
            .fails("WA");
        assert!(
            failure["input"].as_str().unwrap().starts_with(least),
            "{guide}: {}",
            failure["input"]
        );
    }
    folder
        .run("shrink big.txt --brute brute.c --sol sol.c")
        .exits(2)
        .says("--validator");
    folder
        .run(&format!(
            "shrink big.txt --brute brute.c --sol sol.c {FORMAT}"
        ))
        .exits(2)
        .says("n is 100000");
    folder
        .with("fine.txt", "1\n5\n")
        .run("shrink fine.txt")
        .exits(2)
        .says("does not fail");
}

#[test]
fn a_crash_may_become_a_smaller_wrong_answer() {
    needs!("gcc");
    let folder = solved_by(summing("", "assert(n < 3); sum++;")).with("given.txt", "3\n1 2 3\n");
    let failure = folder
        .run(&format!(
            "shrink given.txt --brute brute.c --sol sol.c {FORMAT}"
        ))
        .fails("WA");
    assert_eq!(
        [&failure["input"], &failure["original_verdict"]],
        ["1\n0\n", "RE"]
    );
}

#[test]
fn a_users_solution_to_a_built_in_problem_is_held_to_its_limits() {
    needs!("gcc");
    let failure = Folder::new()
        .with("my.c", c(r#"puts("0");"#))
        .run("p3956 --sol my.c --seed 1")
        .fails("WA");
    assert_eq!(
        (&failure["input"], &failure["limits"]["time_ms"]),
        (&"2 1\n1 1 0\n".into(), &1000.into())
    );
}
