//! Folders as people leave them, and who is taken to play which role.

use crate::programs::{BUG, FORMAT, c, generator, problem, right, solved_by, summing, wrong};
use crate::support::{Folder, PYTHON, needs};

pub const QUICK: &str = "--seed 1 --iters 300 --no-shrink";

/// It solves another problem on the same inputs.
pub fn stranger() -> String {
    summing("", "sum = most - n;")
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_generator_is_what_reads_nothing_whatever_its_name_and_template() {
    needs!("gcc");
    let template = "int next_number(void) { return getchar(); }\n";
    let makes = generator("srand(time(0));") + template;
    let folder = Folder::new()
        .with("shuju.c", makes)
        .with("data.c", summing("", BUG))
        .with("bf.c", summing("srand(1);", ""));
    let run = folder.run(QUICK);
    run.says("the generator shuju.c, the brute bf.c, the solution data.c")
        .fails("WA");

    // Nor need it draw anything.
    folder.remove("shuju.c");
    folder.write("x.c", summing("", "sum++;"));
    folder.write("data.c", c(r#"puts("1\n1");"#) + template);
    let run = folder.run(&format!("{QUICK} --no-retry"));
    run.says("the generator data.c").fails("WA");
}

#[test]
fn a_driver_is_named_and_never_run_and_says_who_is_compared() {
    needs!("gcc");
    let folder = problem().with("a.c", wrong()).with("b.c", stranger());
    let mark = format!("{:?}", folder.path("mark"));
    folder.write(
        "main.c",
        c(&format!(
            r#"fopen({mark}, "w"); system("./gen | ./a > got");"#
        )),
    );
    folder.write("notes.kt", "");
    let run = folder.run(QUICK).says("start other programs: main.c");
    run.says("Not used: b.c")
        .says("language: notes.kt")
        .fails("WA");
    assert!(!folder.path("mark").exists());
}

#[test]
fn two_solvers_that_cannot_be_told_apart_are_compared() {
    needs!("gcc");
    let folder = problem().with("x.c", right()).with("y.c", wrong());
    folder.remove("brute.c");
    folder
        .run(QUICK)
        .says("x.c was taken as the reference")
        .fails("WA");
    let run = folder.run(&format!("{QUICK} --no-retry --sol x.c"));
    run.says("y.c was taken as the reference").fails("WA");

    // The slower is the brute, however long its source.
    folder.write(
        "y.c",
        summing("while (clock() < CLOCKS_PER_SEC / 3) {}", ""),
    );
    folder
        .run("--iters 1 --no-retry")
        .exits(0)
        .says("y.c was taken as the reference");

    // A name outweighs that.
    folder.write(
        "p1001.c",
        summing("while (clock() < CLOCKS_PER_SEC / 3) {}", ""),
    );
    folder.remove("y.c");
    let run = folder.run("--iters 1 --no-retry");
    run.exits(0).says("x.c was taken as the reference");
}

#[test]
fn a_solver_that_crashes_is_not_guessed_to_be_the_reference() {
    needs!("gcc");
    let folder = problem()
        .with("x.c", c("getchar(); abort();"))
        .with("y.c", right());
    folder.remove("brute.c");
    let run = folder.run(QUICK);
    run.says("y.c was taken as the reference").fails("RE");
}

#[test]
fn what_reads_the_solutions_output_is_not_guessed_to_be_its_reference() {
    needs!("gcc");
    let checks = summing("", r#"freopen("test_out", "r", stdin); puts("fine");"#);
    let folder = problem().with("sol.c", right()).with("look.c", checks);
    folder.remove("brute.c");
    folder.run(QUICK).exits(2).says("look.c reads test_out");
}

#[test]
fn solvers_of_other_problems_are_told_by_their_answers() {
    needs!("gcc");
    let folder = problem().with("a.c", stranger()).with("b.c", wrong());
    folder
        .run(QUICK)
        .says("the solution b.c")
        .says("as the other solvers do: a.c")
        .fails("WA");
    folder.write("b.c", summing("", "sum = -sum - 1;"));
    let run = folder.run(QUICK).exits(2).says("--sol: a.c, b.c");
    run.says("duipai --sol a.c --gen gen.c --brute brute.c");
}

#[test]
fn they_are_told_on_smaller_inputs_if_the_generator_is_at_full_size() {
    needs!("gcc");
    let at_full_size = r#"srand(time(0)); puts("20000");
        for (int n = 20000; n--;) printf("%d%c", rand() % 100, n ? ' ' : '\n');"#;
    let folder = problem()
        .with("gen.c", c(at_full_size))
        .with(
            "brute.c",
            summing("", "for (volatile int on = n > 1000; on;) {}"),
        )
        .with("a.c", stranger())
        .with("b.c", wrong());
    let run = folder.run(&format!("{QUICK} --brute-time-limit 200ms"));
    run.says("the solution b.c").fails("WA");

    // Nor need the brute be named as one.
    let brute = std::fs::read_to_string(folder.path("brute.c")).unwrap();
    folder.remove("brute.c");
    folder.write("p.c", brute);
    let run = folder.run(&format!("{QUICK} --no-retry --brute-time-limit 200ms"));
    run.says("the brute p.c, the solution b.c").fails("WA");
}

#[test]
fn solutions_named_after_the_brutes_problem_are_all_tested() {
    needs!("gcc");
    let folder = problem()
        .with("sum_bf.c", summing("", ""))
        .with("sum_dp.c", stranger())
        .with("sum2.c", summing("", "sum = -1;"))
        .with("next.c", summing("", "sum = -n;"));
    folder.remove("brute.c");
    let run = folder.run(QUICK).exits(1).says("Not used: next.c");
    assert_eq!(run.json["solutions"].as_array().unwrap().len(), 2);

    // Beside one that does agree, the other may be a harder version of the problem.
    folder.write("sum2.c", right());
    let run = folder.run(&format!("{QUICK} --no-retry")).exits(0);
    run.says("as the other solvers do: next.c, sum_dp.c");
}

#[test]
fn solvers_without_a_main_are_linked_with_the_grader_beside_them() {
    needs!("gcc");
    let calls = |call| format!("int total(int, int);\n{}", summing("", call));
    let folder = problem()
        .with("grader.c", calls("sum = total(sum, most);"))
        .with("brute.c", "int total(int sum, int most) { return sum; }")
        .with(
            "a.c",
            "int total(int sum, int most) { return sum + (most >= 90); }",
        );
    let run = folder.run(QUICK);
    run.says("the brute brute.c, the solution a.c")
        .never_says("Not used")
        .fails("WA");
    folder.write("grader.c", calls("sum = total(sum, 0);"));
    folder.run(&format!("{QUICK} --no-retry")).exits(0);
}

#[test]
fn a_source_that_a_script_names_in_another_folder_takes_part() {
    needs!("gcc");
    let script = "gcc gen.c -o gen; gcc a.c -o a; gcc kept/ok.c -o other";
    let folder = problem()
        .with("a.c", wrong())
        .with("b.c", stranger())
        .with("kept/ok.c", right())
        .with("test.sh", script);
    folder.remove("brute.c");
    folder.run(QUICK).says("the brute kept/ok.c").fails("WA");
    folder.write(
        "test.sh",
        "gcc gen.c -o gen; gcc a.c -o a\ncp kept/ok.c next.c",
    );
    folder.run(QUICK).never_says("kept/ok.c");
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_generator_that_asks_for_its_size_is_not_taken_for_a_solver() {
    needs!("gcc");
    let asks = generator(r#"srand(time(0)); int most; assert(scanf("%d", &most) == 1);"#);
    let folder = Folder::new()
        .with("a_gen.c", asks.as_str())
        .with("b_gen.c", asks)
        .with("a.c", wrong())
        .with("b.c", wrong());
    folder.run(QUICK).exits(2).says("--sol: a.c, b.c");
}

#[test]
fn nothing_passes_with_no_reference_while_a_likely_one_lies_unused() {
    needs!("gcc");
    let folder = solved_by(wrong());
    let line = "--gen gen.c --sol sol.c --iters 30";
    folder
        .run(line)
        .exits(2)
        .says("--brute brute.c")
        .never_says("PASSED");
    folder
        .run(&format!("{line} --no-brute"))
        .exits(0)
        .says("only crashes and limits");

    folder.compile("brute");
    folder.run(line).exits(2).says("--brute brute");
    for names in [["brute.pas", "notes.txt"], ["exact.c", "older.c"]] {
        let folder = solved_by(wrong())
            .with(names[0], right())
            .with(names[1], right());
        folder.remove("brute.c");
        folder
            .run(line)
            .exits(2)
            .says(&format!("--brute {}", names[0]));
    }
}

#[test]
fn the_next_problem_of_a_contest_is_no_reference() {
    needs!("gcc");
    let folder = problem().with("A.c", right()).with("B.c", stranger());
    folder.remove("brute.c");
    folder.run("A.c").exits(2).says("B.c hardly ever answers");
}

#[test]
fn naming_a_solution_takes_the_files_and_samples_that_share_its_stem() {
    needs!("gcc");
    let folder = Folder::new();
    for (problem, solution, brute) in [("A", wrong(), right()), ("B", stranger(), stranger())] {
        folder.write(&format!("round/{problem}.c"), solution);
        folder.write(&format!("round/{problem}_brute.c"), brute);
        folder.write(&format!("round/{problem}.format"), "n: 1..8; a[n]: 0..99");
    }
    folder
        .run(&format!("round/A.c {QUICK}"))
        .says("A_brute.c")
        .says("Not used: round/B.c, round/B_brute.c")
        .fails("WA");
    folder.write("round/B1.in", "1\n5\n");
    folder.write("round/B1.ans", "4\n");
    let inside = |line: &str| folder.finish(folder.command(line).current_dir(folder.path("round")));
    inside(&format!("A.c {QUICK}"))
        .exits(1)
        .never_says("sample");
    inside("B.c --iters 9").exits(0).says("1 sample checked");
    inside("").exits(2).says("--sol: A.c, B.c");
}

#[test]
fn what_a_driver_left_behind_is_no_sample() {
    needs!("gcc");
    let folder = solved_by(right())
        .with("run.bat", "gen > data.in\r\nsol < data.in > data.out\r\n")
        .with("data.in", "1\n5\n")
        .with("data.out", "6\n");
    assert_eq!(folder.run("--iters 9").exits(0).count("samples"), 0);
}

#[test]
fn an_invalid_sample_blames_nobody() {
    needs!("gcc");
    let folder = solved_by(right())
        .with("1.in", "1\n500\n")
        .with("1.ans", "500\n");
    let line = format!("{FORMAT} --iters 9");
    folder
        .run(&line)
        .exits(0)
        .says("the sample 1.in is invalid");
    folder.write("sol.c", summing("", "assert(most < 100);"));
    folder
        .run(&line)
        .exits(2)
        .says("outside 0..99")
        .says("proves nothing");
}

#[test]
#[cfg(target_os = "linux")]
fn a_class_folder_loses_no_source_in_silence() {
    use std::os::unix::ffi::OsStrExt;
    needs!("gcc");
    let folder = problem().with("class/a.c", right()).with("class/b.pas", "");
    let in_gbk = std::ffi::OsStr::from_bytes(b"\xd5\xc5\xc8\xfd.c");
    std::fs::write(folder.path("class").join(in_gbk), wrong()).unwrap();
    let run = folder
        .run(&format!("--sol class {QUICK}"))
        .says("class/b.pas");
    run.says("class/张三.c").fails("WA");
    folder.run("replay --sol class/张三.c").exits(1);
}

#[test]
fn every_generator_whose_inputs_the_brute_answers_is_used() {
    needs!("gcc");
    let below = |most| generator("srand(atoi(argv[1]));").replace("% 100", &format!("% {most}"));
    let of_words = c(r#"srand(atoi(argv[1])); printf("1\nword%d\n", rand());"#);
    let folder = solved_by(wrong())
        .with("gen.c", below(90))
        .with("maker.c", below(100))
        .with("data.c", of_words);
    let run = folder.run(QUICK).says("within a second: data.c");
    assert_eq!(run.fails("WA")["programs"]["generator"]["path"], "maker.c");

    // If the two never agree on one, it may be another problem's.
    folder.write(
        "maker.c",
        below(100).replace("rand() % 100", "90 + rand() % 9"),
    );
    folder
        .run(QUICK)
        .exits(2)
        .says("--gen: data.c, gen.c, maker.c");
}

#[test]
fn several_generators_take_turns() {
    needs!("gcc");
    let folder = solved_by(summing("", "sum += n == 9;")).with(
        "nine.c",
        generator("srand(atoi(argv[1]));").replace("rand() % 8 + 1", "9"),
    );
    for generators in ["--gen gen.c --gen nine.c", "--gen nine.c --gen gen.c"] {
        let run = folder.run(&format!(
            "{generators} --brute brute.c --sol sol.c {QUICK} --no-retry"
        ));
        assert_eq!(run.fails("WA")["programs"]["generator"]["path"], "nine.c");
        folder.remove("failures");
    }
}

#[test]
fn no_script_is_tried_while_the_names_suffice_or_if_it_reaches_out() {
    needs!("gcc", PYTHON);
    let folder = solved_by(wrong());
    let script = "import random\ninput_path = __file__ + '.ran'\nopen(input_path, 'w')\n";
    folder.write("make_tests.py", script);
    folder.run(QUICK).fails("WA");
    folder.remove("gen.c");
    folder.run(QUICK).exits(2);
    let drives = "import os\nos.remove(__file__)\nos.system('./a'); os.system('./b')\n";
    folder.write("loop.py", drives.to_owned() + script);
    folder
        .run(QUICK)
        .exits(2)
        .says("If loop.py is the generator");
    assert!(!folder.path("make_tests.py.ran").exists() && folder.path("loop.py").exists());
}

#[test]
fn a_named_solver_may_call_a_command_while_debugging() {
    needs!("gcc");
    let debugging = "\n#ifdef LOCAL\nsystem(\"diff a.out a.ans\");\n#endif\n";
    let folder = solved_by(summing(debugging, BUG)).with("brute.c", summing(debugging, ""));
    folder.with("std.c", right()).run(QUICK).fails("WA");
}

#[test]
fn a_script_that_only_reads_a_sample_leaves_it_one() {
    needs!("gcc");
    let folder = solved_by(right())
        .with("check.sh", "./sol < 1.in | diff - 1.ans\n")
        .with("1.in", "1\n5\n")
        .with("1.ans", "5\n");
    assert_eq!(folder.run("--iters 9").exits(0).count("samples"), 1);
}

#[test]
fn a_solver_that_alone_is_seen_to_go_wrong_is_not_guessed_to_be_the_reference() {
    needs!("gcc");
    let longer = summing(
        "int unused = 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9 + 10 + 11 + 12 + 13;",
        "",
    );
    let folder = problem().with("y.c", longer);
    folder.remove("brute.c");
    let reference = |source: String, name: &str| {
        folder.write("x.c", source);
        let run = folder.run(&format!("{QUICK} --no-retry"));
        run.says(&format!("{name} was taken as the reference"))
            .fails("WA");
    };
    reference(summing("", "sum++;"), "x.c");
    if cfg!(target_os = "linux") {
        reference(summing("", "sum += n + 2147483647;"), "y.c");
    }
    folder.write("1.in", "2\n3 4\n");
    folder.write("1.ans", "7\n");
    reference(summing("", "sum++;"), "y.c");
}

#[test]
fn a_script_names_its_programs_through_variables_whatever_it_is_called() {
    needs!("gcc");
    let folder = problem()
        .with("b.c", stranger())
        .with("d.c", wrong())
        .with("dx.c", right())
        .with(
            "go",
            "#!/bin/sh\nP=d\n./gen >in\n./$P <in\n./${P}x <in\nrm -f a b c",
        );
    folder.remove("brute.c");
    let run = folder.run(QUICK).says("the brute dx.c, the solution d.c");
    run.never_says("duipai b.c").fails("WA");
}
