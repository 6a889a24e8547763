//! No blame on a right program, and one right verdict on a wrong one.

#[cfg(target_os = "linux")]
use crate::programs::IS_FORKED;
use crate::programs::{c, generator, right, solved_by, summing};
use crate::support::{Folder, needs};

const DESCEND: &str = "int descend(long depth) { volatile char frame[40] = {1}; \
    return depth == 0 ? 0 : descend(depth - 1) + frame[1]; }\n";

#[test]
fn a_megabyte_of_stderr_is_allowed() {
    needs!("gcc");
    let folder = solved_by(summing(
        "static char noise[1 << 20]; fwrite(noise, 1, sizeof noise, stderr);",
        "",
    ));
    folder.every_way("--iters 20", |run| _ = run.exits(0));
}

#[test]
fn line_ends_and_marks_only_count_in_exact_mode() {
    needs!("gcc");
    let folder = solved_by(summing(
        "",
        r#"printf("\xef\xbb\xbf%d \r\n\r\n", sum); return 0;"#,
    ))
    .with("bare.c", summing("", r#"printf("%d", sum); return 0;"#));
    for flags in [
        "--sol sol.c",
        "--sol sol.c --compare lines",
        "--sol bare.c",
        "--sol bare.c --compare lines",
    ] {
        folder.every_way(&format!("--iters 20 {flags}"), |run| _ = run.exits(0));
    }
    folder.every_way("--iters 20 --compare exact --no-shrink", |run| {
        run.fails("WA");
        run.says("\\u{feff}").says("·\\r");
    });
}

#[test]
#[cfg(unix)]
fn deep_recursion_passes_under_a_small_inherited_stack() {
    needs!("gcc");
    let folder = solved_by(DESCEND.to_owned() + &summing("", "sum += descend(1000000);"));
    for way in crate::support::WAYS {
        folder
            .finish(
                folder
                    .program("sh")
                    .args(["-c", &format!("ulimit -Ss 8192; duipai --iters 3 {way}")]),
            )
            .exits(0);
    }
}

#[test]
fn endless_recursion_is_a_crash_or_an_mle() {
    needs!("gcc");
    solved_by(DESCEND.to_owned() + &summing("", "sum += descend(-1);")).every_way(
        "--iters 3 --no-shrink --memory-limit 64M",
        |run| {
            _ = run.fails(if run.json["failures"][0]["verdict"] == "RE" {
                "RE"
            } else {
                "MLE"
            })
        },
    );
}

#[test]
fn a_crowded_machine_causes_no_tle() {
    needs!("gcc");
    let folder = solved_by(summing("while (clock() < CLOCKS_PER_SEC * 3 / 10);", ""));
    folder.every_way("--iters 16 --jobs 16 --time-limit 1s", |run| {
        _ = run.exits(0)
    });
}

#[test]
fn a_sleeper_and_a_spinner_both_get_a_tle() {
    needs!("gcc");
    for (first, words) in [
        ("sleep(1000);", "waiting or sleeping"),
        ("for (volatile int on = 1; on;);", "of CPU time"),
    ] {
        solved_by(summing(first, "")).every_way(
            "--iters 1 --time-limit 100ms --no-shrink",
            |run| {
                run.says(words).fails("TLE");
            },
        );
    }
}

#[test]
fn peak_memory_is_the_programs_own_after_a_huge_case() {
    needs!("gcc");
    let huge = r#"static char line[1 << 20]; memset(line, ' ', sizeof line);
        for (int i = 0; i < 300; i++) fwrite(line, 1, sizeof line, stdout);"#;
    let folder = Folder::new()
        .with("gen.c", c(&format!("puts(argv[1]); {huge}")))
        .with("sol.c", c(r#"puts("1");"#));
    folder.every_way("--iters 2 --jobs 1 --memory-limit 32M", |run| {
        let peak = run.exits(0).json["solutions"][0]["peak_memory_bytes"]
            .as_u64()
            .unwrap();
        assert!((1..16 << 20).contains(&peak), "{peak}");
    });
}

#[test]
fn an_abort_is_an_re_and_a_hog_is_an_mle() {
    needs!("gcc");
    solved_by(summing("assert(0);", "")).every_way("--iters 3 --no-shrink", |run| {
        let failure = run.fails("RE");
        assert!(
            cfg!(windows) || (failure["signal"] == 6 && run.stderr.contains("SIGABRT")),
            "{run}"
        );
    });
    let hog = "volatile char *held = malloc(512 << 20); for (int at = 0; at < 512 << 20; at += 4096) held[at] = 1;";
    solved_by(summing(hog, "")).every_way(
        "--iters 1 --no-shrink --memory-limit 256M --time-limit 20s",
        |run| {
            run.fails("MLE");
        },
    );
}

#[test]
fn a_helpers_fault_is_its_own_and_comes_with_its_case() {
    needs!("gcc");
    let crash = r#"fputs("my last words\n", stderr); return 3;"#;
    let faults = [
        (
            "gen.c",
            generator(crash),
            "the generator gen.c exited with code 3",
        ),
        (
            "brute.c",
            summing("", crash),
            "the brute brute.c exited with code 3",
        ),
        (
            "brute.c",
            c(
                r#"fputs("my last words\n", stderr); fflush(stderr); for (volatile int on = 1; on;);"#,
            ),
            "the brute brute.c used more",
        ),
        (
            "validator.c",
            c(crash),
            "the generator made an invalid input",
        ),
        (
            "checker.c",
            c(crash),
            "the checker checker.c exited with code 3",
        ),
    ];
    for (name, source, words) in faults {
        solved_by(right()).with(name, source).every_way(
            "--iters 9 --jobs 1 --brute-time-limit 200ms",
            |run| {
                let run = run
                    .exits(2)
                    .says(words)
                    .says("my last words")
                    .says("case 0 of seed 1");
                assert_eq!(run.json["failures"], serde_json::json!([]));
                assert!(
                    name == "gen.c" || run.json["fault"]["input"].is_string(),
                    "{run}"
                );
            },
        );
    }
}

#[test]
fn large_inputs_neither_deadlock_nor_break_a_pipe() {
    needs!("gcc");
    let echo = "static char block[4096]; for (size_t got; (got = fread(block, 1, 4096, stdin));) fwrite(block, 1, got, stdout);";
    let folder = Folder::new()
        .with(
            "gen.c",
            c(r#"for (int i = 0; i < 1000000; i++) puts(argv[1]);"#),
        )
        .with("brute.c", c(echo))
        .with("sol.c", c(&format!("{echo} /* alike */")));
    folder.every_way("--iters 2", |run| _ = run.exits(0));
    let deaf = folder
        .with("brute.c", c(r#"puts("1");"#))
        .with("sol.c", c(r#"puts("1 ");"#));
    deaf.every_way("--iters 2", |run| _ = run.exits(0));
}

#[test]
fn endless_output_stays_bounded() {
    needs!("gcc");
    for (stream, verdict, limit) in [("stdout", "OLE", "20s"), ("stderr", "TLE", "200ms")] {
        let folder = solved_by(c(&format!(
            r#"static char block[9999]; memset(block, 'x', 9999); for (;;) fwrite(block, 1, 9999, {stream});"#
        )));
        folder.every_way(
            &format!("--iters 1 --no-shrink --output-limit 4M --time-limit {limit}"),
            |run| {
                assert!(
                    run.fails(verdict).to_string().len() < 100_000 && run.stderr.len() < 20_000
                );
            },
        );
    }
}

#[test]
fn odd_bytes_are_an_ordinary_mismatch() {
    needs!("gcc");
    let folder = solved_by(c(
        r#"fwrite("\xff\0\xb4\xed\x1b[2J", 1, 8, stdout); fputs("\x1b]0;title\a", stderr);"#,
    ));
    folder.every_way("--iters 3 --no-shrink", |run| {
        assert_eq!(run.fails("WA")["actual"]["base64"], "/wC07RtbMko=");
        run.never_says("\x1b").never_says("\0").says("\\xff\\x00");
    });
    folder.run("replay failures").exits(1).says("\\x1b[2J");
}

#[test]
#[cfg(unix)]
fn input_is_a_regular_file_that_can_be_mapped() {
    needs!("gcc");
    let mapped = r#"struct stat about; assert(!fstat(0, &about) && S_ISREG(about.st_mode));
        char *at = mmap(0, about.st_size, PROT_READ, MAP_PRIVATE, 0, 0); long sum = 0;
        for (long n = strtol(at, &at, 10); n--;) sum += strtol(at, &at, 10);
        printf("%ld\n", sum);"#;
    let folder = solved_by(format!(
        "#include <sys/mman.h>\n#include <sys/stat.h>\n{}",
        c(mapped)
    ));
    folder.every_way("--iters 100", |run| _ = run.exits(0));
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_only_fails_when_forked_is_not_blamed() {
    needs!("gcc");
    let folder = crate::programs::problem().with("sol.c", summing("", IS_FORKED));
    assert_eq!(folder.run("--iters 100").exits(0).count("cases"), 100);
}

#[test]
#[cfg(target_os = "linux")]
fn a_brute_that_is_only_wrong_when_forked_is_not_blamed_beside_two_solutions() {
    needs!("gcc");
    let folder = solved_by(right())
        .with("other.c", summing("/* other */", ""))
        .with("brute.c", summing("", IS_FORKED));
    let run = folder.run("--gen gen.c --brute brute.c --sol sol.c --sol other.c --iters 50");
    assert_eq!(run.exits(0).count("cases"), 50);
}

#[test]
#[cfg(target_os = "linux")]
fn a_generator_that_only_hangs_when_forked_is_not_blamed() {
    needs!("gcc");
    let folder = solved_by(right());
    // The first seed that it sees goes well, since that one is compared in both ways.
    let hang = format!(
        r#"int seed = atoi(argv[1]), first, sum = 0; srand(seed); {IS_FORKED}
        FILE *seeds = fopen("{}", "a+"); fprintf(seeds, "%d\n", seed); rewind(seeds);
        fscanf(seeds, "%d", &first);
        while (sum && seed != first) {{}}"#,
        folder.path("seeds").display()
    );
    folder.write("gen.c", crate::programs::generator(&hang));
    // Unlike the search, this command has no second try of its own.
    let run = folder
        .pipe("gen --gen gen.c --seed 1 --index 5 -v", "")
        .exits(0);
    assert_eq!(
        run.says("ran out of time that way").stdout.lines().count(),
        2
    );
}

#[test]
#[cfg(target_os = "linux")]
fn an_ordinary_cpp_program_stays_forked_unless_the_flag_says_otherwise() {
    needs!("gcc", "g++");
    let folder = crate::programs::problem();
    let source = format!(
        r#"#include <cstring>
        #include <iostream>
        #include <unistd.h>
        int main() {{ std::ios::sync_with_stdio(false); int sum = 0, value; {IS_FORKED}
            fputs(sum ? "f" : "p", fopen("{}", "a"));
            for (sum = 0, std::cin >> value; std::cin >> value;) sum += value;
            std::cout << sum; }}"#,
        folder.path("log").display()
    );
    folder.write("sol.cpp", source);
    for way in ["", "--no-fork-server"] {
        folder.run(&format!("--iters 5 {way}")).exits(0);
    }
    // A warm process leaves such a program to the fork server. The first run is audited.
    let log = folder.read("log");
    assert_eq!(log.trim_end_matches('p'), "fffff");
    assert!(log.len() > 10, "{log}");
}

#[test]
fn a_brute_that_dies_in_a_thread_is_at_fault() {
    needs!("gcc", crate::support::PYTHON);
    let folder = solved_by(right()).with(
        "slow.py",
        "import threading\nthreading.Thread(target=lambda: 1 // 0).start()\n",
    );
    folder.every_way("--brute slow.py", |run| {
        _ = run.exits(2).says("ZeroDivisionError")
    });
}

#[test]
fn a_brute_that_crashes_once_is_never_passed_over_in_silence() {
    needs!("gcc");
    let folder = solved_by(right());
    let sign = folder
        .path("crashed")
        .display()
        .to_string()
        .replace('\\', "/");
    let once = format!(r#"if (!fopen("{sign}", "r")) fopen("{sign}", "w"), abort();"#);
    folder.write("brute.c", summing(&once, ""));
    let line = "--iters 20 --jobs 1";
    folder
        .run(&format!("{line} --no-fork-server"))
        .exits(2)
        .says("brute.c");
    if cfg!(target_os = "linux") {
        folder.remove("crashed");
        folder.run(line).exits(0).says("this happened once");
    }
}
