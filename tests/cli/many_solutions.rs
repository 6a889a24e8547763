//! Several solutions at once, and the tests that tell them apart.

use std::io::Read;

use crate::programs::{c, problem, right, summing};
use crate::support::{Folder, needs};

fn class() -> Folder {
    problem()
        .with("class/right.c", right())
        .with("class/large.c", summing("", "sum += most >= 90;"))
        .with("class/大数.c", summing("", "sum -= most >= 90;"))
        .with("class/long.c", summing("", "assert(n < 3);"))
        .with("class/broken.c", "int main( {")
}

#[test]
fn each_solution_gets_a_row_and_its_own_counterexample() {
    needs!("gcc");
    let run = class()
        .run("--sol class --seed 1 --iters 200")
        .exits(1)
        .says("1 / 90")
        .says("3 / 1 1 1");
    let row = |name: &str| {
        let rows = run.json["solutions"].as_array().unwrap();
        rows.iter()
            .find(|row| row["name"].as_str().unwrap().ends_with(name))
            .unwrap()
    };
    assert_eq!(
        ["right.c", "large.c", "long.c"].map(|name| &row(name)["verdict"]),
        ["AC", "WA", "RE"]
    );
    assert!(
        row("broken.c")["error"]
            .as_str()
            .unwrap()
            .contains("does not compile")
    );
    assert!(
        row("large.c")["group"] == row("大数.c")["group"]
            && row("large.c")["group"] != row("long.c")["group"]
    );
    assert_eq!(row("right.c")["cases"], run.count("distinct_inputs"));
}

#[test]
fn fifty_solutions_share_one_run_of_the_brute_a_case() {
    needs!("gcc");
    let folder = problem().with("sum.c", summing("", "sum += atoi(argv[1]) == 0;"));
    folder.compile("sum");
    let log = folder.path("log").display().to_string().replace('\\', "/");
    folder.write(
        "brute.c",
        summing("", &format!(r#"fputs("x", fopen("{log}", "a"));"#)),
    );
    let solutions: String = (1..=50)
        .map(|number| format!(" './sum {number}'"))
        .collect();
    let run = folder
        .run(&format!("--iters 10 --seed 1 --sol {solutions}"))
        .exits(0);
    assert_eq!(
        (
            run.json["solutions"].as_array().unwrap().len(),
            folder.read("log").len()
        ),
        (50, 10)
    );
}

#[test]
fn exported_tests_catch_every_wrong_solution() {
    needs!("gcc");
    let folder = class().with("tests/1.in", "mine");
    folder.remove("class/broken.c");
    folder
        .run("export --sol class --seed 1 --iters 200")
        .exits(0);
    assert_eq!(
        folder.files("tests"),
        ["1.in", "2.in", "2.out", "3.in", "3.out"]
    );
    assert_eq!(folder.read("tests/1.in"), "mine");

    folder
        .run("export --sol class --seed 1 --iters 200 --out data.zip")
        .exits(0);
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(folder.path("data.zip")).unwrap()).unwrap();
    for name in ["1.in", "1.out", "2.in", "2.out"] {
        let mut content = String::new();
        archive
            .by_name(name)
            .unwrap()
            .read_to_string(&mut content)
            .unwrap();
        folder.write(name, content);
    }
    // As samples they are all that is run, since the generator now makes only inputs that everyone
    // passes.
    folder.write("gen.c", c(r#"printf("1\n%d\n", atoi(argv[1]) % 50);"#));
    let run = folder
        .run("--sol class --iters 30 --no-retry --no-shrink")
        .exits(1);
    assert_eq!(
        (
            archive.len(),
            run.json["failures"].as_array().unwrap().len()
        ),
        (4, 3)
    );
    folder
        .run("export --sol class --out data.zip")
        .exits(2)
        .says("already exists");
}
