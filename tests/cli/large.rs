//! The phases that go past the small cases. Their verdicts come from the first few recipes, or from
//! a search that ends when it finds the bug.

use crate::programs::{REJECTS_NONSENSE, brute_up_to, c, generator, right, summing, up_to};
use crate::support::{Folder, PYTHON, needs};

#[test]
fn a_bug_of_middling_size_shrinks_to_that_size() {
    needs!("gcc");
    let folder = up_to("1e5", right(), summing("", "sum += n >= 30;"));
    let run = folder.run("--seed 1 --phases growing");
    let failure = run.fails("WA");
    assert_eq!(failure["input"], format!("30\n{}0\n", "0 ".repeat(29)));
    assert_eq!(failure["original_recipe"], "n = 33, a random");
    assert_eq!(failure["version"], 1);
    run.says("Found with n = 33, a random");
}

#[test]
fn one_side_of_a_grid_rises_so_that_the_other_can_fall() {
    needs!("gcc");
    let printing = |what| {
        c(&format!(
            r#"int n, m; scanf("%d %d", &n, &m); printf("%d\n", {what});"#
        ))
    };
    let folder = up_to("1", printing("0"), printing("n + m >= 130"))
        .with("input.format", "2 <= n, m <= 1000; g[n][m]: \".#\"");
    let failure = folder.run("--seed 1 --phases growing").fails("WA");
    assert!(
        failure["input"].as_str().unwrap().starts_with("2 128\n"),
        "{failure}"
    );
}

#[test]
fn a_crash_at_the_limit_needs_no_brute_and_replays_without_one() {
    needs!("gcc");
    let solution = summing("", "if (n > 25000) abort();");
    let folder = up_to("3e4", brute_up_to(100), solution);
    let run = folder.run("--seed 1 --phases limits");
    let failure = run.fails("RE");
    assert_eq!(failure["recipe"], "n = 25001, every a = 0");
    assert_eq!(failure["has_reference"], false);
    assert_eq!(failure["shrunk"], true);
    run.says("n = 25001, every a = 0");

    folder.run("replay failures").exits(1);
    folder.write("sol.c", right());
    folder.run("replay failures").exits(0);
    assert_eq!(folder.run("--iters 30").exits(0).count("retried"), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_brute_that_is_only_right_on_small_inputs_blames_nobody() {
    needs!("gcc");
    let overflows = summing(
        "",
        "volatile int big = 2147483647 - 25; big += n; sum += big < 0;",
    );
    let gives_up = summing("", "if (n > 25) return 0;");
    for (brute, says) in [
        (overflows, "signed integer overflow"),
        (gives_up, "no answer was known"),
    ] {
        let folder = up_to("33", brute, right());
        let run = folder.run("--seed 1 --phases limits --time 1s -j2");
        run.exits(0).says(says);
    }
}

#[test]
fn a_large_negative_answer_earns_the_brute_more_time() {
    needs!("gcc");
    let slow = "while (n > 2000 && clock() < CLOCKS_PER_SEC / 3) {}";
    let narrow = "if (n > 2000) sum = -5000;";
    let folder = up_to("3000", summing("", slow), summing("", narrow));
    let failure = folder
        .run("--seed 1 --phases limits --time 500ms --no-shrink")
        .fails("WA");
    assert_eq!(failure["actual"].as_str().unwrap().trim(), "-5000");
}

#[test]
fn a_test_must_get_the_answer_that_it_gets_alone() {
    needs!("gcc");
    let each_test = |then: &str| {
        c(&format!(
            r#"int t, n, x, before = 0; scanf("%d", &t);
            while (t--) {{ int sum = 0; scanf("%d", &n);
                for (int i = 0; i < n; i++) scanf("%d", &x), sum += x;
                {then} printf("%d\n", sum); before = n; }}"#
        ))
    };
    let folder = Folder::new()
        .with(
            "input.format",
            "t: 1..9; repeat t { n: 1..900 sum 900; a[n]: 0..9 }",
        )
        .with("brute.c", each_test("if (n > 20) abort();"))
        .with("sol.c", each_test("sum += before > 50;"));
    let run = folder.run("--seed 1 --phases limits --no-shrink");
    assert!(run.fails("WA")["check"]["tests_alone"].is_string());
    run.says("each test alone");
    folder.run("replay failures").exits(1);
    folder.write("sol.c", each_test(""));
    folder.run("replay failures").exits(0);
}

#[test]
fn rows_that_are_no_tests_are_not_taken_apart() {
    needs!("gcc");
    let folder = up_to("", brute_up_to(20), right());
    folder.write("input.format", "n: 1..500; repeat n { a: 0..99 }");
    let run = folder.run("--seed 1 --phases limits --time 500ms");
    run.exits(0).says("only crashes and limits count");
}

#[test]
fn solutions_judge_each_other_only_by_a_majority() {
    needs!("gcc");
    let folder = up_to("500", brute_up_to(20), summing("", "sum += n > 400;"))
        .with("one.c", right())
        .with("other.c", summing("/* another */", ""));
    let line = "--seed 1 --phases limits --time 500ms --no-shrink --no-retry --format input.format --brute brute.c --sol sol.c one.c";
    folder.run(line).exits(2).says("one of them is wrong");
    let failure = folder.run(&format!("{line} other.c")).fails("WA");
    assert_eq!(failure["programs"]["solution"]["path"], "sol.c");
}

#[test]
#[cfg(not(target_os = "macos"))]
fn the_search_by_work_finds_a_pair_of_shapes_that_no_usual_test_has() {
    needs!("gcc");
    let solution = c(
        r#"static int a[50000], b[50000]; int n; volatile int steps = 0; scanf("%d", &n);
        for (int i = 0; i < n; i++) scanf("%d", a + i);
        for (int i = 0; i < n; i++) scanf("%d", b + i);
        for (int i = 0; i < n; i++)
            for (int j = i; j && a[j - 1] < a[j] && b[j - 1] > b[j]; j--) steps++;
        printf("%d\n", n);"#,
    );
    let folder = Folder::new()
        .with("input.format", "n: 1..5e4; a[n]: 1..1e9; b[n]: 1..1e9")
        .with("sol.c", solution);
    let run = folder.run("--seed 1 --phases slowest --time 5m --time-limit 200ms --no-shrink");
    let recipe = run.fails("TLE")["recipe"].to_string();
    assert!(recipe.contains("a ") && recipe.contains("b "), "{recipe}");
}

#[test]
fn time_stands_in_for_work_in_python() {
    needs!(PYTHON);
    let solution =
        "n = int(input())\na = input().split()\nprint(sum(a.index(x) for x in set(a)))\n";
    let folder = Folder::new()
        .with("input.format", "n: 1..1e5; a[n]: 1..1e9")
        .with("sol.py", solution);
    let run = folder.run("--seed 1 --phases slowest --time 5m --time-limit 500ms --no-shrink");
    assert!(run.fails("TLE")["recipe"].is_string());
}

#[test]
fn a_pass_says_what_it_covered_and_its_slowest_input_can_be_written() {
    needs!("gcc");
    let folder = up_to("3000", brute_up_to(100), right());
    let run = folder.run("--seed 1 --phases limits --time 500ms").exits(0);
    let slowest = run.json["solutions"][0]["slowest_input"].clone();
    assert_eq!(run.json["phases"][6]["name"], "limits");
    run.says("up to n = 3000 of 3000")
        .says("undefined, slowest: not tried, since --phases");
    let command = slowest["command"].as_str().unwrap();
    let input = folder.pipe(&command["duipai ".len()..], "").exits(0).stdout;
    let n = input.lines().next().unwrap();
    let about = slowest["about"].as_str().unwrap();
    assert!(about.starts_with(&format!("n = {n},")), "{about}");
    folder
        .run("gen --format input.format --recipe 5:1:most")
        .exits(2)
        .says("makes no input");

    folder
        .run("export --seed 1 --phases limits --time 500ms")
        .exits(0)
        .says("is the slowest")
        .says("nothing has checked it");
    let input = folder.read("tests/1.in");
    let sum: u64 = input
        .split_whitespace()
        .skip(1)
        .map(|it| it.parse::<u64>().unwrap())
        .sum();
    assert_eq!(folder.read("tests/1.out"), format!("{sum}\n"));
}

#[test]
fn a_pass_says_what_it_left_out() {
    needs!("gcc");
    let folder = up_to("2e5", right(), summing("", ""));
    let run = folder.run("--seed 1 --iters 50").exits(0);
    run.says("of 200000")
        .says("--iters runs the random cases only");
    folder.remove("input.format");
    folder.write("gen.c", generator("srand(atoi(argv[1]));"));
    let run = folder.run("--seed 1 --iters 50").exits(0);
    run.says("random: 50 cases, up to 2").says("as in --format");
}

#[test]
fn max_size_caps_every_phase_and_is_reached_early() {
    needs!("gcc");
    let folder = up_to("2e5", summing("", ""), brute_up_to(500));
    let phases = "--seed 1 --no-shrink --phases growing,limits,slowest --time 1s";
    folder
        .run(&format!("{phases} --max-size 500"))
        .exits(0)
        .says("n = 500 of 200000");
    folder
        .run("--seed 1 --no-shrink --iters 200 --max-size 501")
        .fails("RE");
}

#[test]
fn inputs_that_a_validator_rejects_are_skipped() {
    needs!("gcc");
    let folder = up_to(
        "500",
        summing("", ""),
        summing("", "sum += n > 20 && most == 99;"),
    )
    .with(
        "validator.c",
        summing("", "if (n > 20 && most == 99) return 1;"),
    );
    let run = folder.run("--seed 1 --phases limits --time 1s -j2");
    run.exits(0).says("the validator rejected them");
}

#[test]
fn small_cases_that_the_brute_is_too_slow_for_are_skipped() {
    needs!("gcc");
    let folder = up_to("99", summing("", "while (n > 7) {}"), right());
    let line = "--seed 1 --no-shrink --no-retry --brute-time-limit 100ms";
    folder
        .run(&format!("{line} --iters 2000"))
        .exits(2)
        .says("the brute brute.c used more");
    let run = folder.run(&format!("{line} --phases random --time 2s"));
    run.exits(0).says("skipped as too large for the brute");
}

#[test]
fn a_large_input_is_stored_once_in_its_file() {
    needs!("gcc");
    let folder = up_to("5e5", brute_up_to(20), brute_up_to(499_999));
    let failure = folder
        .run("--seed 1 --phases limits --no-shrink")
        .fails("RE");
    assert!(failure["input"].as_str().unwrap().len() > 1 << 20);
    assert!(failure.get("original_input").is_none());
    folder.run("replay failures").exits(1);

    folder.write("input.format", "n: 1..5e5; a[n]: 10..99");
    let failure = folder
        .run("--seed 1 --phases limits --no-retry")
        .fails("RE");
    assert_ne!(failure["recipe"], failure["original_recipe"]);
    assert!(failure.get("original_input").is_none());
}

#[test]
fn rows_that_only_look_like_tests_when_they_are_few_blame_nobody() {
    needs!("gcc");
    let each_row = |first: &str| {
        c(&format!(
            r#"int n, x; scanf("%d", &n); {first}
            for (int i = 0; i < n; i++) scanf("%d", &x), printf("%d\n", x + (i >= 50));"#
        ))
    };
    let folder = Folder::new()
        .with("input.format", "n: 1..900; repeat n { x: 0..9 }")
        .with("brute.c", each_row("if (n > 200) abort();"))
        .with("sol.c", each_row(""));
    let run = folder.run("--seed 1 --phases limits --time 1s -v").exits(0);
    run.says("taken for separate tests")
        .says("only crashes and limits count");
}

#[test]
fn a_brute_that_never_answers_is_no_pass() {
    needs!("gcc");
    let folder = up_to("", summing("", "for (;;) {}"), right());
    folder.write("input.format", "n: 10..99; a[n]: 0..99");
    let run = folder.run("--seed 1 --phases random --brute-time-limit 100ms");
    run.exits(2).says("ran out of time on every random case");
}

#[test]
fn a_checker_gets_an_answer_on_a_large_input_even_with_the_brute_gone() {
    needs!("gcc");
    let needs_answer = c(&format!(
        r#"{REJECTS_NONSENSE} return fscanf(fopen(argv[3], "r"), "%d", &said) == 1 ? 0 : 3;"#
    ));
    let folder = up_to("500", brute_up_to(10), brute_up_to(400)).with("checker.c", needs_answer);
    folder
        .run("--seed 1 --phases limits --no-shrink")
        .fails("RE");
    folder.remove("brute.c");
    folder.write("sol.c", right());
    folder.run("replay failures").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_checker_that_is_only_right_on_small_inputs_blames_nobody() {
    needs!("gcc");
    let overflows = c(&format!(
        r#"{REJECTS_NONSENSE} int n; fscanf(fopen(argv[1], "r"), "%d", &n);
        volatile int big = 2147483647 - 25; big += n; return big < 0;"#
    ));
    let folder = up_to("33", brute_up_to(25), right()).with("checker.c", overflows);
    let run = folder.run("--seed 1 --phases limits --time 1s --protocol testlib");
    run.exits(0)
        .says("is not blamed for its WA on n = 33")
        .says("signed integer overflow");
}

#[test]
fn a_reference_that_is_a_real_solution_is_waited_for_at_the_limits() {
    needs!("gcc");
    let steady = summing("", "while (n > 9e5 && clock() < CLOCKS_PER_SEC / 3) {}");
    let folder = up_to("1e6", steady, summing("", "sum += n > 9e5;"));
    folder
        .run("--seed 1 --phases limits --time 1s --no-shrink")
        .fails("WA");
}

#[test]
fn a_solution_that_is_wrong_only_on_a_piece_is_shown_that_piece() {
    needs!("gcc");
    let each_row = |first: &str, then: &str| {
        c(&format!(
            r#"int n, x; scanf("%d", &n); {first}
            for (int i = 0; i < n; i++) scanf("%d", &x), printf("%d\n", x + ({then}));"#
        ))
    };
    let slow = "while (n > 200 && clock() < CLOCKS_PER_SEC / 3) {}";
    let folder = Folder::new()
        .with("input.format", "n: 1..900; repeat n { x: 0..9 }")
        .with("brute.c", each_row(slow, "0"))
        .with("sol.c", each_row("", "n == 112 || n == 113"));
    let run = folder.run("--seed 1 --phases limits --time 500ms --no-shrink -j1");
    let failure = run.fails("WA");
    assert!(failure["input"].as_str().unwrap().starts_with("11"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_solution_that_is_wrong_by_chance_is_not_excused_by_vetting_the_checker() {
    needs!("gcc");
    let once = r#"if (n > 30 && access(MARK, F_OK)) sum++, fclose(fopen(MARK, "w"));"#;
    let compares = c(
        r#"int first, second; fscanf(fopen(argv[2], "r"), "%d", &first);
        fscanf(fopen(argv[3], "r"), "%d", &second); return first != second;"#,
    );
    let folder = up_to("33", right(), right()).with("checker.c", compares);
    let mark = format!("{:?}", folder.path("mark"));
    folder.write("sol.c", summing("", &once.replace("MARK", &mark)));
    let run = folder.run("--seed 1 --phases limits --time 1s --protocol testlib");
    assert_eq!(run.fails("WA")["flaky"], true);
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactor_that_overflows_is_to_blame_for_the_crash_that_it_causes() {
    needs!("gcc");
    let interactor = c(r#"int n; fscanf(fopen(argv[1], "r"), "%d", &n);
        volatile int big = 2147483647 - 25; big += n; printf("%d\n", big); fflush(stdout);
        scanf("%d", &n);"#);
    let trusting = |name| {
        c(&format!(
            r#"int {name}; scanf("%d", &{name}); assert({name} > 0); puts("1");"#
        ))
    };
    let folder = up_to("33", trusting("a"), trusting("b")).with("interactor.c", interactor);
    let run = folder.run("--seed 1 --phases limits --time 1s --protocol testlib");
    run.exits(0).says("signed integer overflow");
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactor_that_overflows_on_every_input_excuses_no_crash() {
    needs!("gcc");
    let interactor = c(r#"int n; fscanf(fopen(argv[1], "r"), "%d", &n);
        volatile int seed = 2147483647; seed += 5; printf("%d\n", n); fflush(stdout);
        scanf("%d", &n);"#);
    let below = |most| {
        c(&format!(
            r#"int n; scanf("%d", &n); assert(n < {most}); puts("1");"#
        ))
    };
    let folder = up_to("33", below(99), below(30)).with("interactor.c", interactor);
    let run = folder.run("--seed 1 --phases limits --time 1s --protocol testlib --no-shrink");
    run.fails("RE");
}

#[test]
#[cfg(target_os = "linux")]
fn a_checker_that_rejects_by_chance_in_its_plain_build_blames_nobody() {
    needs!("gcc");
    let once = r#"int n; fscanf(fopen(argv[1], "r"), "%d", &n);
        if (n > 30 && access(MARK, F_OK)) return fclose(fopen(MARK, "w")), 1;"#;
    let folder = up_to("33", right(), right());
    let mark = format!("{:?}", folder.path("mark"));
    folder.write(
        "checker.c",
        c(&(REJECTS_NONSENSE.to_owned() + &once.replace("MARK", &mark))),
    );
    let run = folder.run("--seed 1 --phases limits --time 1s --protocol testlib");
    run.exits(0).says("is not blamed for its WA on n = 33");
}

#[test]
fn export_leaves_out_an_answer_that_a_passed_solution_contradicts() {
    needs!("gcc");
    let late_and_wrong = "if (n > 100) for (sum++; clock() < CLOCKS_PER_SEC / 3;) {}";
    let by_size = "while (clock() < n * (CLOCKS_PER_SEC / 100000)) {}";
    let folder = up_to("3000", summing("", late_and_wrong), summing("", by_size));
    let run = folder.run("export --seed 1 --phases limits --time 500ms");
    run.exits(2).says("answer it differently");
}
