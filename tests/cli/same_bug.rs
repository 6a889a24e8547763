//! With no validator, shrinking does not slip to a failure on an illegal input.

use crate::programs::c;
#[cfg(not(target_os = "macos"))]
use crate::programs::summing;
use crate::support::{Folder, needs};

/// Always five numbers from 1 to 9. The statement says that there are at least two.
#[cfg(target_os = "linux")]
const FIVE: &str = r#"srand(atoi(argv[1])); puts("5"); for (int i = 0; i < 5; i++) printf("%d%c", rand() % 9 + 1, i < 4 ? ' ' : '\n');"#;

fn folder(generator: &str, brute: String, solution: String) -> Folder {
    Folder::new()
        .with("gen.c", c(generator))
        .with("brute.c", brute)
        .with("sol.c", solution)
}

#[cfg(not(target_os = "macos"))]
fn shrunk(folder: &Folder, flags: &str) -> String {
    let failure = folder
        .run(&format!("--iters 300 --seed 1 {flags}"))
        .fails("WA");
    failure["input"].as_str().unwrap().to_owned()
}

#[test]
#[cfg(target_os = "linux")]
fn an_input_on_which_only_the_sanitizers_are_new_is_refused() {
    needs!("gcc");
    let reads_the_last_but_one = "static volatile int seen[9]; sum += seen[n - 2] + 1;";
    let folder = folder(FIVE, summing("", ""), summing("", reads_the_last_but_one));
    assert_eq!(shrunk(&folder, ""), "2\n1 1\n");
}

#[test]
#[cfg(target_os = "linux")]
fn an_input_that_takes_a_new_branch_of_the_brute_is_refused() {
    needs!("gcc", crate::support::PYTHON);
    // The branch that is new has no line of its own.
    let folder = folder(
        FIVE,
        summing("", "if (n > 2) sum++;"),
        summing("", "sum += 2;"),
    );
    assert_eq!(shrunk(&folder, ""), "3\n1 1 1\n");
    for adding in ["if n > 2:\n    total += 1", "total += 1 if n > 2 else 0"] {
        let reading = "n = int(input())\ntotal = sum(map(int, input().split()))";
        folder.write("brute.py", format!("{reading}\n{adding}\nprint(total)\n"));
        assert_eq!(shrunk(&folder, "--brute brute.py --no-retry"), "3\n1 1 1\n");
    }
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_tape_is_not_lowered_to_a_zero_that_the_generator_almost_never_makes() {
    needs!("gcc");
    let generator = r#"srand(atoi(argv[1])); printf("1\n%d\n", rand() % 1000);"#;
    let folder = folder(generator, summing("", ""), summing("", "sum++;"));
    assert_eq!(shrunk(&folder, ""), "1\n1\n");
}

#[test]
#[cfg(not(target_os = "macos"))]
fn where_there_is_a_hidden_promise_the_certain_input_leads() {
    needs!("gcc");
    // The numbers total 100, and the solution relies on that. Its real bug needs a 7 first.
    let generator = r#"srand(atoi(argv[1])); int n = rand() % 5 + 4, left = 100; printf("%d\n", n);
        for (int value; --n; left -= value) printf("%d ", value = rand() % 12);
        printf("%d\n", left);"#;
    let reads = r#"int n, first, sum = 0, value; scanf("%d %d", &n, &first); while (--n) scanf("%d", &value), sum += value;"#;
    let brute = c(&format!(r#"{reads} printf("%d\n", sum);"#));
    let solution = c(&format!(
        r#"{reads} printf("%d\n", first == 7 ? 0 : 100 - first);"#
    ));
    let folder = folder(generator, brute, solution);
    let run = folder.run("--seed 1 --iters 300").says("keep a promise");
    let (failure, saved) = (run.fails("WA"), run.saved_path(0));
    assert_eq!(
        [&failure["input"], &failure["validity"]],
        ["4\n7 0 0 93\n", "generator"]
    );
    assert_eq!(
        failure["input"],
        folder.read(&saved.replace(".json", ".in"))
    );
}

#[test]
fn a_doubtful_guess_comes_second_and_is_kept_in_the_file() {
    needs!("gcc");
    // Each number is a square, which the brute checks.
    let generator = r#"srand(atoi(argv[1])); puts("5"); for (int i = 0, root; i < 5; i++) root = rand() % 9 + 1, printf("%d%c", root * root, i < 4 ? ' ' : '\n');"#;
    let checks = r#"int n, value, root, most = 0;
        for (scanf("%d", &n); n--; most = root > most ? root : most) {
            for (scanf("%d", &value), root = 1; root * root < value;) root++;
            assert(root * root == value);
        }"#;
    let printing = |what| c(&format!(r#"{checks} printf("%d\n", {what});"#));
    let folder = folder(generator, printing("most"), printing("most % 9"));
    folder.compile("gen");
    for line in ["--gen ./gen --seed 1 --iters 300", "replay failures"] {
        let failure = folder.run(line).says("may be invalid").fails("WA");
        assert_eq!(
            [&failure["validity"], &failure["guessed_input"]],
            ["generator", "1\n81\n"]
        );
        assert!(failure["input"].as_str().unwrap().starts_with("5\n"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_input_that_a_branch_keeps_so_has_a_guess_beside_it() {
    needs!("gcc");
    let generator = FIVE.replace('5', "50").replace("< 4", "< 49");
    let folder = folder(
        &generator,
        summing("", "if (n >= 40) sum++;"),
        summing("", "sum += 2;"),
    );
    let run = folder.run("--seed 1 --iters 10").says("takes a branch");
    let failure = run.fails("WA");
    assert!(failure["input"].as_str().unwrap().starts_with("40\n"));
    assert_eq!(failure["guessed_input"], "1\n1\n");
}
