//! Failures on formats with conditions, words and closing lines shrink to tiny, valid inputs.

use crate::programs::c;
use crate::support::{Folder, needs};

/// Prints whether some token starts with a number that is `wrong`, given as `x`.
fn watching_for(wrong: &str) -> String {
    c(&format!(
        "unsigned long long x;\nint found = 0;\n\
         while (scanf(\"%llu%*[^ \\n]\", &x) == 1) found |= {wrong};\n\
         printf(\"%d\\n\", found);"
    ))
}

#[test]
fn failures_shrink_within_the_format() {
    needs!("gcc");
    let folder = Folder::new()
        .with("brute.c", watching_for("0"))
        .with("sol.c", watching_for("x >= 30"));
    for (format, least) in [
        ("q: 1..9; repeat q { 1 <= u, v <= 1e9, u != v }", "1\n1 30\n"),
        ("a: 1..1e9, b: 7..1e9, a % b == 0", "30 10\n"),
        ("n: 2..9; a[n]: 1..1e9 prime distinct", "2\n2 31\n"),
        ("n: 1..9; a[n]: 0..2^64-1", "1\n30\n"),
        ("word(m: 0..59 pad 2, \":\", s: 0..59 pad 2)", "30:00\n"),
        ("repeat 1..9 { x: 0..1e9 } until 0", "30\n0\n"),
    ] {
        folder.write("input.format", format);
        let failure = folder.run("--seed 1 --no-retry --iters 2000").fails("WA");
        assert_eq!(failure["input"], least, "{format}");
    }
}
