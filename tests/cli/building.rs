//! Languages, names and the cache.

use std::fs;

use crate::programs::{BUG, FORMAT, LEAST, c, problem, right, solved_by, summing, wrong};
use crate::support::{Folder, PYTHON, needs};

const CPP: &str = "#include <iostream>\nint main() { int n, value, sum = 0; std::cin >> n;
    while (std::cin >> value) sum += value + (value >= LIMIT); std::cout << sum; }";
const PY: &str = "input()\nprint(sum(v + (v >= LIMIT) for v in map(int, input().split())))\n";
const RUST: &str = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let values = text.split_whitespace().skip(1).map(|v| v.parse::<i32>().unwrap());
    println!(\"{}\", values.map(|v| v + (v >= LIMIT) as i32).sum::<i32>()); }";
const JAVA: &str = "import java.util.*;\npublic class Main { public static void main(String[] args) {
    Scanner in = new Scanner(System.in); int sum = 0;
    for (int n = in.nextInt(); n > 0; n--) { int v = in.nextInt(); sum += v + (v >= LIMIT ? 1 : 0); }
    System.out.println(sum); } }";
const GO: &str = "package main\nimport \"fmt\"\nfunc main() { var n, v, sum int; fmt.Scan(&n)
    for ; n > 0; n-- { fmt.Scan(&v); sum += v; if v >= LIMIT { sum++ } }\nfmt.Println(sum) }";

/// A right and a wrong program, under awkward names and the usual memory limit.
fn judges(source: &str, ending: &str, flags: &str) {
    let name = format!("对拍 测试/快 速.{ending}");
    let folder = problem().with(&name, source.replace("LIMIT", "100"));
    let line = format!("--sol '{name}' --memory-limit 256M --time-limit 20s {flags}");
    folder.every_way(&format!("{line} --iters 3"), |run| _ = run.exits(0));
    folder.write(&name, source.replace("LIMIT", "0"));
    folder.every_way(&format!("{line} --iters 3 --no-shrink"), |run| {
        _ = run.fails("WA")
    });
}

#[test]
fn cpp_runs() {
    needs!("gcc", "g++");
    judges(CPP, "cpp", "");
    judges(CPP, "cc", "");
}

#[test]
fn python_runs() {
    needs!("gcc", PYTHON);
    judges(PY, "py", "");
}

#[test]
fn pypy_runs() {
    needs!("gcc", "pypy3");
    judges(&format!("import __pypy__\n{PY}"), "py", "--pypy");
}

#[test]
fn rust_runs() {
    needs!("gcc", "rustc");
    judges(RUST, "rs", "");
}

#[test]
fn java_runs() {
    needs!("gcc", "javac");
    judges(JAVA, "java", "");
}

#[test]
fn go_runs() {
    needs!("gcc", "go");
    judges(GO, "go", "");
}

#[test]
fn two_java_programs_may_both_be_main() {
    needs!("javac");
    let folder = Folder::new()
        .with("brute.java", JAVA.replace("LIMIT", "100"))
        .with("sol.java", JAVA.replace("LIMIT", "0"));
    folder
        .run(&format!("{FORMAT} --iters 2 --no-shrink --time-limit 20s"))
        .fails("WA");
}

#[test]
fn a_command_line_takes_the_seed_at_its_marker() {
    needs!("gcc", PYTHON);
    let script = "import sys\nassert sys.argv[1:3] == ['$HOME;', '--seed']\nprint(1)\nprint(int(sys.argv[3]) % 100)\n";
    let folder = solved_by(wrong()).with("make.py", script);
    let run = folder.run(&format!(
        "--gen \"{PYTHON} make.py '$HOME;' --seed {{seed}}\" --iters 500 --no-shrink"
    ));
    assert!(
        run.fails("WA")["input"]
            .as_str()
            .unwrap()
            .starts_with("1\n9")
    );
}

#[test]
fn python_programs_end_as_they_would_by_themselves() {
    needs!("gcc", PYTHON);
    let folder = problem();
    let total = "input()\ntotal = sum(map(int, input().split()))\n";
    for ending in [
        "import threading\nthreading.Thread(target=lambda: print(total)).start()",
        "import atexit\natexit.register(print, total)",
        "out = open('sum.out', 'w')\nout.write(str(total))",
        "import os, stat, sys\nassert stat.S_ISREG(os.fstat(0).st_mode)\nif __name__ == '__main__':\n print(total)\n sys.exit()",
    ] {
        folder.write("sol.py", format!("{total}{ending}\n"));
        folder.every_way("--iters 5", |run| _ = run.exits(0));
    }
    folder.write("sol.py", format!("{total}print(total // 0)\n"));
    folder.every_way("--iters 5 --no-shrink", |run| {
        _ = run.says("ZeroDivisionError").says("line 3").fails("RE")
    });
    folder.write("sol.py", "print(\n");
    folder.run("").exits(2).says("SyntaxError");
}

#[test]
fn old_habits_and_encodings_compile() {
    needs!("gcc", "g++");
    let source = "#include <cstdlib>\r\n#include <cstdio>\r\nint main() { register int sum = 0; int n, constexpr;
        scanf(\"%d\", &n); while (n--) scanf(\"%d\", &constexpr), sum += constexpr; printf(\"%d\", sum); system(\"pause\"); }";
    let folder = problem().with(
        "sol.cpp",
        [b"// \xb4\xed\xce\xf3\r\n", source.as_bytes()].concat(),
    );
    folder.run("--iters 20").exits(0).says("built as gnu++98");
    folder
        .run("--iters 20 --std c++17")
        .exits(2)
        .says("does not compile");
}

#[test]
fn a_header_a_flag_or_content_alone_causes_a_rebuild() {
    needs!("gcc");
    let source = |extra: u32| {
        format!(
            "#include \"step.h\"\n{}",
            summing("", &format!("sum += STEP + FLAG + {extra};"))
        )
    };
    let folder = solved_by(source(0)).with("step.h", "#define STEP 0\n");
    let verdict = |flag: u32| {
        folder
            .run(&format!(
                "--iters 5 --no-shrink --no-retry --flags=-DFLAG={flag}"
            ))
            .code
            .unwrap()
    };
    let rewrite = |name: &str, content: &str| {
        let modified = fs::metadata(folder.path(name)).unwrap().modified().unwrap();
        folder.write(name, content);
        fs::File::options()
            .write(true)
            .open(folder.path(name))
            .unwrap()
            .set_modified(modified)
            .unwrap();
    };
    assert_eq!([verdict(0), verdict(1), verdict(0)], [0, 1, 0]);
    rewrite("step.h", "#define STEP 1\n");
    assert_eq!(verdict(0), 1);
    rewrite("step.h", "#define STEP 0\n");
    assert_eq!(verdict(0), 0);
    rewrite("sol.c", &source(1));
    assert_eq!(verdict(0), 1);
    rewrite("sol.c", &c("undeclared_name;"));
    folder
        .run("--iters 5")
        .exits(2)
        .says("sol.c:8:1: error")
        .says("undeclared_name")
        .never_says("PASSED");
}

/// A folder whose `./logged` compiler notes each call in `calls`.
#[cfg(unix)]
fn with_logged_compiler(source: &str) -> Folder {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new().with("sol.cpp", source);
    folder.write(
        "logged",
        format!(
            "#!/bin/sh\necho \"$@\" >> '{}'\nexec g++ \"$@\"\n",
            folder.path("calls").display()
        ),
    );
    fs::set_permissions(folder.path("logged"), fs::Permissions::from_mode(0o755)).unwrap();
    folder
}

#[test]
#[cfg(unix)]
fn no_change_means_no_compiler_call() {
    needs!("g++");
    let folder = with_logged_compiler(&format!("#include <cstdio>\n{}", right()));
    folder
        .run(&format!("{FORMAT} --iters 5 --cxx ./logged"))
        .exits(0);
    assert!(folder.read("calls").contains("sol.cpp"));
    folder.remove("calls");
    folder
        .run(&format!("{FORMAT} --iters 5 --cxx ./logged"))
        .exits(0);
    assert!(!folder.path("calls").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_later_build_uses_the_precompiled_header() {
    needs!("g++");
    let source = |version: u32| {
        format!("#include <bits/stdc++.h>\nint main() {{ std::cout << {version}; }}")
    };
    let folder = with_logged_compiler(&source(0));
    let run = || {
        folder.finish(
            folder
                .command(&format!("{FORMAT} --iters 5 --cxx ./logged"))
                .env("DUIPAI_CACHE", "cache"),
        )
    };
    run().exits(0);
    assert!(!folder.read("calls").contains("-include"));
    crate::support::eventually(|| {
        folder
            .files("cache")
            .iter()
            .any(|name| name.ends_with(".gch") && !name.contains("scratch"))
    });
    folder.write("sol.cpp", source(1));
    run().exits(0);
    assert!(folder.read("calls").contains("-include"));
}

#[test]
fn the_cache_is_shared_safely_and_keeps_to_its_size() {
    needs!("gcc");
    let folder = solved_by(right());
    let command = || {
        let mut command = folder.command("--iters 30");
        command
            .env("DUIPAI_CACHE", "cache")
            .env("DUIPAI_CACHE_SIZE", "1K");
        command
    };
    [(); 3]
        .map(|()| folder.start(&mut command(), b""))
        .into_iter()
        .for_each(|running| _ = running.wait().exits(0));
    for version in 0..4 {
        folder.write("sol.c", summing(&format!("/* {version} */"), ""));
        folder.finish(&mut command()).exits(0);
    }
    let programs = folder
        .files("cache")
        .iter()
        .filter(|name| name.contains("/program") && !name.ends_with(".d"))
        .count();
    assert!((1..=3).contains(&programs), "{:?}", folder.files("cache"));
}

#[test]
fn a_missing_compiler_says_what_to_install() {
    let folder = solved_by(right());
    folder
        .finish(folder.command("").env("PATH", "").env_remove("CC"))
        .exits(2)
        .says("cannot find gcc")
        .says("MinGW-w64");
    folder
        .run("--sol none.cpp")
        .exits(2)
        .says("cannot find none.cpp");
}

#[test]
fn seeds_suit_stoi_and_the_default_engine() {
    needs!("gcc", "g++");
    let generator =
        "#include <cstdio>\n#include <random>\n#include <string>\nint main(int, char** argv) {
        std::default_random_engine engine(std::stoi(argv[1]));
        printf(\"1\\n%d\\n\", std::uniform_int_distribution<int>(1, 10)(engine)); }";
    let folder = solved_by(right()).with("make.cpp", generator);
    folder.every_way("--gen make.cpp --iters 200", |run| {
        assert_eq!(run.exits(0).count("distinct_inputs"), 10)
    });
}

#[test]
fn settings_live_in_a_file_that_the_command_line_overrides() {
    needs!("gcc");
    let settings = "sol = \"a.c\"\nbrute = \"b.c\"\nformat = \"n: 1..8; a[n]: 0..99\"\niters = 500\nflags = [\"-DON=1\"]\n";
    let folder = Folder::new()
        .with("a.c", summing("", &format!("if (ON) {BUG}")))
        .with("b.c", right())
        .with("duipai.toml", settings);
    assert_eq!(folder.run("").fails("WA")["input"], LEAST);
    assert_eq!(
        folder
            .run("--flags=-DON=0 --iters 40")
            .exits(0)
            .count("cases"),
        40
    );
    folder.write("duipai.toml", format!("{settings}time-limt = \"1s\"\n"));
    folder.run("").exits(2).says("Did you mean \"time-limit\"");
}

#[test]
fn an_unclear_folder_asks_for_a_flag() {
    problem()
        .with("a.c", "")
        .with("b.c", "")
        .run("")
        .exits(2)
        .says("a.c, b.c")
        .says("--sol");
    Folder::new().run("").exits(2).says("duipai init");
}
