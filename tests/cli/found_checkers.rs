//! Which program in a folder is taken as its checker, and when that is set aside.

use crate::folders::QUICK;
#[cfg(not(target_os = "macos"))]
use crate::folders::stranger;
use crate::programs::{c, right, solved_by, wrong};
#[cfg(not(target_os = "macos"))]
use crate::programs::{problem, summing};
use crate::support::{PYTHON, needs};

#[test]
fn a_checker_that_only_compares_a_drivers_files_is_set_aside() {
    needs!("gcc", PYTHON);
    let script = "import sys\nsys.exit(open('want.txt').read() != open('got.txt').read())\n";
    let folder = solved_by(wrong()).with("checker.py", script);
    folder.run(QUICK).says("checker.py is not used").fails("WA");
    folder
        .run(&format!("{QUICK} --no-retry --checker checker.py"))
        .exits(2);
}

#[test]
fn a_checker_that_the_driver_leaves_out_gets_a_warning() {
    needs!("gcc");
    let folder = solved_by(right()).with("checker.c", c("return 1;")).with(
        "run.sh",
        "./gen > in; ./sol < in > a; ./brute < in > b; diff a b",
    );
    folder
        .run("--iters 30")
        .exits(0)
        .says("--checker checker.c");
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_checker_is_what_reads_the_output_that_it_is_given_whatever_its_name() {
    needs!("gcc");
    let checks = |count| {
        let reads = format!(r#"if (argc != {count}) return 1; freopen(argv[1], "r", stdin);"#);
        let decides = r#"int got; FILE *output = fopen(argv[2], "r");
            return !output || fscanf(output, "%d", &got) != 1 || abs(got) != sum;"#;
        summing(&reads, decides)
    };
    let folder = solved_by(summing("", "sum = -sum;")).with("look.c", checks(4));
    // It may check less than the brute does, unless a driver vouches for it.
    let run = folder.run(QUICK).says("give --checker look.c");
    run.fails("WA");
    folder.write("run.sh", "./look in out answer");
    folder.run(QUICK).says("the checker look.c").exits(0);
    let compares = r#"FILE *a = fopen(argv[1], "r"), *b = fopen(argv[2], "r");
        return !a || !b || fscanf(a, "%*d %*d") != EOF;"#;
    folder.write("look.c", c(compares));
    folder.run(QUICK).says("look.c is not used").fails("WA");
    std::fs::remove_dir_all(folder.path("failures")).unwrap();

    // This one takes no answer, and its driver runs no other solver.
    for name in ["look.c", "brute.c"] {
        folder.remove(name);
    }
    folder.write("validator.c", checks(3));
    folder.write("b.c", stranger());
    folder.write("run.sh", "./gen >in; ./sol <in >out; ./validator in out");
    folder.run(QUICK).never_says("the brute").exits(0);
    folder.write("sol.c", wrong());
    assert_eq!(folder.run(QUICK).fails("WA")["protocol"], "pair");
    folder.write("sol.c", right());
    folder.run("replay failures").exits(0);
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_checker_may_open_its_files_by_name_in_either_order() {
    needs!("gcc");
    let reads =
        |into, name| format!(r#"int {into} = -1; fscanf(fopen("{name}", "r"), "%d", &{into});"#);
    let (got, want) = (reads("got", "myAnswer"), reads("want", "best.ans"));
    for opens in [[&got, &want], [&want, &got]] {
        let decides = format!("{} {} return abs(got) == sum ? 0 : -1;", opens[0], opens[1]);
        let checks = summing(r#"freopen("a.in", "r", stdin);"#, &decides);
        let folder = solved_by(summing("", "sum = -sum;"))
            .with("look.c", checks)
            .with("run.sh", "./look");
        folder.run(QUICK).says("the checker look.c").exits(0);
        folder.write("sol.c", wrong());
        folder.run(QUICK).fails("WA");
        folder.run("replay failures").exits(1);
        folder.write("sol.c", summing("", "sum = -sum;"));
        folder.run("replay failures").exits(0);

        // This one is left over from another problem.
        folder.write(
            "look.c",
            summing(
                r#"freopen("a.in", "r", stdin);"#,
                &format!("{got} return 1;"),
            ),
        );
        let run = folder.run(&format!("{QUICK} --no-retry"));
        run.says("look.c is not used").fails("WA");
    }
}

#[test]
#[cfg(not(target_os = "macos"))]
fn what_only_compares_two_outputs_is_no_solver() {
    needs!("gcc");
    let compares = r#"FILE *a = fopen("1.out", "r"), *b = fopen("2.out", "r");
        puts(a && b && fgetc(a) == fgetc(b) ? "same" : "differ");"#;
    let folder = problem().with("x.c", wrong()).with("cmp.c", c(compares));
    folder.remove("brute.c");
    folder
        .run(QUICK)
        .never_says("the brute cmp.c")
        .says("Not used: cmp.c");
}
