//! Shrinking through a user's own generator.

use crate::programs::{LEAST, c, solved_by, wrong};
use crate::support::{PYTHON, needs};

/// Shrinks to the least input, and makes for a seed what a plain build of `source` makes by hand.
fn is_a_tape(name: &str, source: &str, by_hand: Option<&str>) {
    let folder = solved_by(wrong()).with(name, source);
    let run = folder
        .run(&format!("--gen {name} --seed 1 --iters 500"))
        .never_says("could not be edited");
    let failure = run.fails("WA");
    assert_eq!(
        [&failure["input"], &failure["validity"]],
        [LEAST, "generator"],
        "{source}"
    );
    assert_eq!(folder.read(name), source);
    let seed = failure["generator_seed"].to_string();
    let again = match by_hand {
        None => folder.pipe(
            &format!("gen --gen {name} --seed 1 --index {}", failure["case"]),
            "",
        ),
        Some(PYTHON) => folder.finish(folder.program(PYTHON).args([name, &seed])),
        Some(compiler) => {
            folder
                .finish(folder.program(compiler).args([name, "-O2", "-o", "plain"]))
                .exits(0);
            folder.finish(
                folder
                    .program(folder.path("plain").to_str().unwrap())
                    .arg(&seed),
            )
        }
    };
    assert_eq!(
        failure["original_input"],
        again.stdout.replace('\r', ""),
        "{source}"
    );
}

#[cfg(not(target_os = "macos"))]
fn cpp(setup: &str, count: &str, value: &str, then: &str) -> String {
    let includes = ["algorithm", "chrono", "cstdio", "cstdlib", "random"]
        .map(|name| format!("#include <{name}>\n"));
    format!(
        "{}using namespace std;\nint main(int, char** argv) {{ {setup}\nvector<int> a({count}); for (int& v : a) v = {value}; {then}
        printf(\"%d\\n\", (int) a.size()); for (int& v : a) printf(\"%d%c\", v, &v == &a.back() ? '\\n' : ' '); }}",
        includes.concat()
    )
}

#[test]
#[cfg(not(target_os = "macos"))]
fn c_and_rand() {
    needs!("gcc", "g++");
    is_a_tape(
        "make.c",
        &crate::programs::generator("srand(atoi(argv[1]));"),
        Some("gcc"),
    );
    let shuffled = "random_shuffle(a.begin(), a.end());";
    is_a_tape(
        "make.cpp",
        &cpp(
            "srand(atoi(argv[1]));",
            "1 + std::rand() % 30",
            "rand() % 100",
            shuffled,
        ),
        Some("g++"),
    );
}

#[test]
#[cfg(not(target_os = "macos"))]
fn engines_distributions_and_helpers() {
    needs!("gcc", "g++");
    let helper = "mt19937_64 e(atoi(argv[1])); auto rnd = [&](int l, int r) { return uniform_int_distribution<int>(l, r)(e); };";
    is_a_tape(
        "make.cpp",
        &cpp(
            helper,
            "rnd(1, 30)",
            "rnd(0, 99)",
            "shuffle(a.begin(), a.end(), e);",
        ),
        Some("g++"),
    );
    let real =
        "default_random_engine e(atoi(argv[1])); uniform_real_distribution<double> d(0, 100);";
    is_a_tape(
        "make.cpp",
        &cpp(real, "e() % 30 + 1", "d(e)", ""),
        Some("g++"),
    );
}

#[test]
#[cfg(not(target_os = "macos"))]
fn clocks_and_devices_follow_the_seed() {
    needs!("gcc", "g++");
    for setup in [
        "mt19937 e(chrono::steady_clock::now().time_since_epoch().count());",
        "random_device e;",
    ] {
        is_a_tape(
            "make.cpp",
            &cpp(setup, "e() % 30 + 1", "e() % 100", ""),
            None,
        );
    }
}

#[test]
fn pythons_random_module() {
    needs!("gcc", PYTHON);
    let print = "print(len(a))\nprint(*a)\n";
    let seeded = "import random, sys\nrandom.seed(int(sys.argv[1]))\na = random.sample(range(100), random.randint(1, 8))\nrandom.shuffle(a)\n";
    is_a_tape("make.py", &format!("{seeded}{print}"), Some(PYTHON));
    let unseeded =
        "from random import *\na = [int(random() * 100) for _ in range(choice(range(1, 8)))]\n";
    is_a_tape("make.py", &format!("{unseeded}{print}"), None);
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_loop_or_crash_on_an_edited_tape_only_loses_the_candidate() {
    needs!("gcc");
    // Each loop costs a timeout, so it leaves a mark, and crashes instead once the mark is there.
    let marks = tempfile::tempdir().unwrap();
    let [looped, crashed] = ["looped", "crashed"].map(|name| marks.path().join(name));
    let brittle = format!(
        r#"srand(atoi(argv[1]));
        if (rand() % 1000000 < 2) {{
            if (fopen({looped:?}, "r")) fclose(fopen({crashed:?}, "w")), abort();
            fclose(fopen({looped:?}, "w"));
            for (volatile int stuck = 1; stuck;);
        }}"#
    );
    is_a_tape("make.c", &crate::programs::generator(&brittle), Some("gcc"));
    assert!(looped.exists() && crashed.exists());
}

#[test]
fn a_hand_written_source_of_randomness_falls_back_and_says_so() {
    needs!("gcc");
    let own = r#"unsigned state = atoi(argv[1]); puts("6");
        for (int i = 0; i < 6; i++) printf("%u%c", ((state = state * 69069 + 1) >> 9) % 100, i < 5 ? ' ' : '\n');"#;
    let run = solved_by(wrong())
        .with("gen.c", c(own))
        .run("--seed 1 --iters 500")
        .says("could not be edited");
    assert_eq!(run.fails("WA")["input"], LEAST);
}

#[test]
#[cfg(not(target_os = "macos"))]
fn structure_takes_over_at_the_generators_floor() {
    needs!("gcc");
    let failure = solved_by(wrong())
        .with("gen.c", c(crate::programs::FIXED))
        .run("--seed 1 --iters 500")
        .says("To be sure")
        .fails("WA");
    assert_eq!(
        [&failure["input"], &failure["validity"]],
        [LEAST, "inferred"]
    );
    assert_eq!(
        failure["certain_input"]
            .as_str()
            .unwrap()
            .split_whitespace()
            .count(),
        21
    );
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_contestants_generators_keep_the_promises_of_p3208_and_p8050() {
    needs!("g++");
    for (problem, bug, generator, size) in [
        (
            "p3208",
            "allows-p",
            include_str!("sources/p3208_gen.cpp"),
            7,
        ),
        (
            "p3208",
            "not-least",
            include_str!("sources/p3208_gen.cpp"),
            7,
        ),
        (
            "p8050",
            "restarts-colours",
            include_str!("sources/p8050_gen.cpp"),
            8,
        ),
    ] {
        // Both solvers run as outside programs, so that shrinking knows nothing of the problem.
        let folder = crate::support::Folder::new().with("gen.cpp", generator);
        let programs = format!(
            "--brute 'duipai solve {problem}' --sol 'duipai solve {problem} --solver {bug}'"
        );
        let failure = folder
            .run(&format!("--gen gen.cpp {programs} --seed 1 --iters 500"))
            .fails("WA");
        let input = failure["input"].as_str().unwrap();
        folder.pipe(&format!("validate {problem}"), input).exits(0);
        assert!(input.split_whitespace().count() <= size, "{input}");
    }
}

#[test]
#[cfg(not(target_os = "macos"))]
fn an_engine_in_a_header_elsewhere_is_followed() {
    needs!("gcc");
    // In C, a remainder is only seen in a rewritten file.
    let dice = "#include <stdlib.h>\nstatic int below(int most) { return rand() % most; }\n";
    let body = crate::programs::generator("srand(atoi(argv[1]));")
        .replace("rand() % 8", "below(8)")
        .replace("rand() % 100", "below(100)");
    for (include, flags) in [
        ("<dice.h>", "--flags=-Icommon"),
        ("\"../common/dice.h\"", ""),
    ] {
        let folder = solved_by(wrong())
            .with("common/dice.h", dice)
            .with("makers/make.c", format!("#include {include}\n{body}"));
        let run = folder.run(&format!("--gen makers/make.c --seed 1 --iters 500 {flags}"));
        let failure = run.fails("WA");
        assert_eq!(
            [&failure["input"], &failure["validity"]],
            [LEAST, "generator"]
        );
    }
}
